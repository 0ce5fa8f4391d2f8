//! Cuts a sentence into clauses, and says what each is for.

use std::ops::Range;

use super::handoffs;
use crate::base::span::Span;
use crate::base::text::markers::{
    CONDITION, CONJUNCTION, CONTRAST, EXCLUSION, EXCLUSION_ANYWHERE, EXCLUSION_END, FIRST_RESPONSE,
    SAYS, TRIGGER, TRIGGER_ANYWHERE, TRIGGER_END,
};
use crate::base::text::tokens::{Kind, Token, span_of, trim_marks};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Statement,
    /// Says when to use the skill.
    Occasion,
    Exclusion,
    Handoff,
    FirstResponse,
}

pub(super) struct Clause<'t, 'a> {
    pub role: Role,
    /// Never empty.
    pub tokens: &'t [Token<'a>],
    /// The tokens that are not its marker.
    pub content: Range<usize>,
}

impl<'t, 'a> Clause<'t, 'a> {
    pub fn span(&self) -> Span {
        span_of(self.tokens).unwrap_or_default()
    }

    pub fn marker(&self) -> &'t [Token<'a>] {
        &self.tokens[..self.content.start]
    }

    pub fn content(&self) -> &'t [Token<'a>] {
        &self.tokens[self.content.clone()]
    }
}

/// The clauses of one sentence. `previous` is the role of the clause before it.
pub(super) fn read<'t, 'a>(
    text: &str,
    sentence: &'t [Token<'a>],
    previous: Option<Role>,
) -> Vec<Clause<'t, 'a>> {
    let mut clauses: Vec<(usize, Clause)> = Vec::new();
    for piece in pieces(text, sentence) {
        let tokens = &sentence[piece.clone()];
        let whole = 0..tokens.len();
        let before = clauses.last().map(|(_, clause)| clause.role);
        let opens_listing = previous.is_none() && before.is_none();
        let hands_off =
            before != Some(Role::Exclusion) && handoffs::is_clause(text, tokens, opens_listing);
        let (role, content) = match marked(tokens) {
            Some((Role::Occasion, _)) if hands_off && CONDITION.opens(tokens) => {
                (Role::Handoff, whole)
            }
            Some(marked) => marked,
            None if hands_off => (Role::Handoff, whole),
            None if before.is_none()
                && previous == Some(Role::Occasion)
                && is_quotations(tokens) =>
            {
                (Role::Occasion, whole)
            }
            None => match clauses.last_mut() {
                Some((start, last)) if continues(last, tokens) => {
                    if last.content.end == last.tokens.len() {
                        last.content.end = piece.end - *start;
                    }
                    last.tokens = &sentence[*start..piece.end];
                    continue;
                }
                _ => (Role::Statement, whole),
            },
        };
        // In "If it is a refund — use other-skill", the case came first.
        if role == Role::Handoff
            && previous.is_some()
            && handoffs::case(text, tokens).is_empty()
            && let Some((start, last)) = clauses.last_mut()
            && (last.role == Role::Statement || CONDITION.opens(last.tokens))
        {
            let tokens = &sentence[*start..piece.end];
            *last = Clause { role, tokens, content: 0..tokens.len() };
            continue;
        }
        clauses.push((piece.start, Clause { role, tokens, content }));
    }
    let last = clauses.len().saturating_sub(1);
    let trimmed = clauses
        .into_iter()
        .enumerate()
        .map(|(i, (_, clause))| if i < last { without_joint(clause) } else { clause });
    trimmed.collect()
}

/// The clause without the comma, dash or semicolon that joins it to the next.
fn without_joint<'t, 'a>(clause: Clause<'t, 'a>) -> Clause<'t, 'a> {
    match clause.tokens {
        [rest @ .., joint] if !rest.is_empty() && joint.is_any(&[",", ";", "—"]) => {
            let content = clause.content.start.min(rest.len())..clause.content.end.min(rest.len());
            Clause { role: clause.role, tokens: rest, content }
        }
        _ => clause,
    }
}

/// The stretches of a sentence that could each be a clause.
fn pieces(text: &str, sentence: &[Token]) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    let mut marker_end = marker_length(sentence);
    for i in 1..sentence.len() {
        let before = &sentence[i - 1];
        let rest = &sentence[i..];
        if i <= marker_end || rest[0].depth > 0 || rest[0].is_mark() {
            continue;
        }
        let start = starts[starts.len() - 1];
        let in_exclusion = || EXCLUSION.opens(&sentence[start..]);
        let has_marker = marker_end > start;
        let after_comma = before.is(",");
        if before.is_any(&[";", "—"])
            || EXCLUSION_ANYWHERE.opens(rest)
            || (after_comma && EXCLUSION.opens(rest) && !in_exclusion())
            || (!has_marker && TRIGGER_ANYWHERE.opens(rest) && !CONDITION.opens(&sentence[start..]))
            || (after_comma && handoffs::is_afterthought(text, &sentence[start..], i - start))
        {
            starts.push(i);
            marker_end = i + marker_length(rest);
        }
    }
    starts.push(sentence.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).filter(|piece| !piece.is_empty()).collect()
}

fn marker_length(tokens: &[Token]) -> usize {
    opening_marker(tokens).map_or(0, |(_, length)| length)
}

fn opening_marker(tokens: &[Token]) -> Option<(Role, usize)> {
    let skip = tokens.iter().take(4).take_while(|token| token.is_any(&["*", "•", "#"])).count();
    [
        (Role::FirstResponse, &FIRST_RESPONSE),
        (Role::Exclusion, &EXCLUSION),
        (Role::Occasion, &TRIGGER),
        (Role::Occasion, &TRIGGER_ANYWHERE),
    ]
    .into_iter()
    .find_map(|(role, markers)| Some((role, skip + markers.opening(&tokens[skip..])?)))
}

/// The role that a marker at either end gives a clause, and the rest of it.
fn marked(tokens: &[Token]) -> Option<(Role, Range<usize>)> {
    let opening = opening_marker(tokens);
    let start = opening.map_or(0, |(_, length)| length);
    let closing = [(Role::Exclusion, &EXCLUSION_END), (Role::Occasion, &TRIGGER_END)]
        .into_iter()
        .find_map(|(role, markers)| Some((role, start + markers.find(&tokens[start..])?)));
    match (opening, closing) {
        (Some((Role::Occasion, _)) | None, Some((role, end))) => Some((role, start..end)),
        (Some((role, _)), _) => Some((role, start..tokens.len())),
        (None, None) => None,
    }
}

fn is_quotations(tokens: &[Token]) -> bool {
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
    count(Kind::Quote) >= 2 && count(Kind::Quote) * 3 >= count(Kind::Word)
}

/// Does an unmarked piece go on with the clause before it?
fn continues(last: &Clause, piece: &[Token]) -> bool {
    let after_semicolon = last.tokens.last().is_some_and(|token| token.is(";"));
    match last.role {
        Role::Occasion if after_semicolon => {
            last.marker().last().is_some_and(|token| token.is(":"))
                || CONJUNCTION.opens(piece)
                || CONDITION.opens(piece)
                || SAYS.opens(piece)
                || piece[0].key.ends_with("ing")
                || piece.iter().any(|token| token.kind == Kind::Quote)
        }
        Role::Handoff => !after_semicolon,
        _ => true,
    }
}

/// Exclusions and hand-offs in brackets, inside a clause that is otherwise positive.
pub(super) fn asides<'t, 'a>(text: &str, clause: &Clause<'t, 'a>) -> Vec<Clause<'t, 'a>> {
    let brackets = clause.tokens.chunk_by(|a, b| a.depth > 0 || b.depth > 0);
    let aside = |tokens: &'t [Token<'a>]| {
        let inside = tokens.get(1..tokens.len() - 1)?;
        if let Some(length) = EXCLUSION.opening(inside) {
            return Some(Clause {
                role: Role::Exclusion,
                tokens,
                content: 1 + length..1 + inside.len(),
            });
        }
        let content = 1..1 + inside.len();
        handoffs::is_clause(text, inside, false).then_some(Clause {
            role: Role::Handoff,
            tokens,
            content,
        })
    };
    brackets.filter_map(aside).collect()
}

/// Passing contrasts in a positive clause: ", not legal advice", "rather than guessing".
pub(super) fn contrasts(clause: &Clause) -> Vec<Span> {
    let mut found = Vec::new();
    let mut rest = clause.tokens;
    let mut after_pause = true;
    while let [token, later @ ..] = rest {
        let is_denial = after_pause
            && token.is_any(&["not", "never"])
            && !later.first().is_some_and(|next| {
                next.is_any(&["just", "only", "merely", "sure", "found", "working", "yet"])
            });
        let is_pause = |token: &Token| token.is_any(&[",", ";", "—", "(", ")", ":"]);
        let mut length = 1;
        if is_denial || CONTRAST.opens(rest) {
            length = rest.iter().take_while(|token| !is_pause(token)).count();
            found.extend(span_of(trim_marks(&rest[..length])));
        }
        after_pause = is_pause(token);
        rest = &rest[length..];
    }
    found
}
