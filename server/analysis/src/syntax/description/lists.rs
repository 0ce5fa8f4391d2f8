//! Cuts a list into its items, keeping together what shares a verb or an object.

use std::ops::Range;

use crate::base::text::grammar::{
    AUXILIARIES, DETERMINERS, Form, NOUN_VERBS, PARTICLES, PRONOUNS, QUESTIONS, verb,
};
use crate::base::text::is_cjk;
use crate::base::text::markers::{ASKS, CONJUNCTION, INSTANCES, REMARK, SAYS, SITUATION};
use crate::base::text::tokens::{Kind, Token, trim_marks};

/// What the words before a list say that its items are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    /// After "says:" or "Keywords:", each item stands as it is.
    Verbatim,
    /// After "mentions" or "for": topics and phrases.
    Topics,
    /// After "asks to": requests, each of which may list several objects.
    Requests,
    /// After "such as".
    Instances,
    /// After "when".
    Situations,
}

pub(super) struct Item {
    pub tokens: Range<usize>,
    pub lead: Lead,
    /// Has its own "mentions", "when" or the like.
    led: bool,
    /// Follows "or" or "and".
    joined: bool,
}

/// The lead that opens `tokens`, and its length.
fn lead(tokens: &[Token]) -> Option<(Lead, usize)> {
    let (lead, length) = [
        (Lead::Situations, &SITUATION),
        (Lead::Requests, &ASKS),
        (Lead::Topics, &SAYS),
        (Lead::Instances, &INSTANCES),
    ]
    .into_iter()
    .filter_map(|(lead, markers)| Some((lead, markers.opening(tokens)?)))
    .max_by_key(|&(_, length)| length)?;
    let lead = match (lead, &*tokens[length - 1].key) {
        (Lead::Topics | Lead::Requests, ":") => Lead::Verbatim,
        (Lead::Requests, last) if last != "to" => Lead::Topics,
        (Lead::Topics, "for") => Lead::Requests,
        _ => lead,
    };
    Some((lead, length))
}

/// The lead that a clause's marker gives, and where the list starts. The two may share words,
/// as in "Use when the user asks to".
fn opening_lead(tokens: &[Token], content: &Range<usize>) -> (Lead, usize) {
    let from = content.start.saturating_sub(4);
    let shared = (from..=content.start).filter_map(|i| {
        let (lead, length) = lead(&tokens[i..content.end])?;
        (i + length >= content.start).then_some((lead, i + length))
    });
    let marker = &tokens[from..content.start];
    let ends_with =
        |keys: &[&str]| marker.iter().rev().find(|t| !t.is(":")).is_some_and(|t| t.is_any(keys));
    let has_colon = marker.last().is_some_and(|token| token.is(":"));
    match shared.max_by_key(|&(_, end)| end) {
        Some(found) if !has_colon || found.1 == content.start => found,
        _ if has_colon && !ends_with(&["when", "if"]) => (Lead::Verbatim, content.start),
        _ if has_colon || ends_with(&["for", "on", "with", "avec", "sur", "include"]) => {
            (Lead::Topics, content.start)
        }
        _ if ends_with(&["to"]) => (Lead::Requests, content.start),
        // "before" and "after" belong to the situation.
        _ if ends_with(&["before", "after", "during", "at"]) => {
            (Lead::Situations, content.start - 1)
        }
        _ => (Lead::Situations, content.start),
    }
}

/// The items of the list in `tokens[content]`.
pub(super) fn items(tokens: &[Token], content: Range<usize>) -> Vec<Item> {
    let (mut current, start) = opening_lead(tokens, &content);
    let mut items: Vec<Item> = Vec::new();
    for piece in pieces(tokens, start..content.end) {
        let words = &tokens[piece.clone()];
        let conjunction = CONJUNCTION.opening(words).unwrap_or(0);
        let rest = &words[conjunction..];
        let may_lead = piece.start > start && (current != Lead::Verbatim || conjunction > 0);
        // "when should I prune" is a request of its own, not a new situation.
        let is_question = rest.get(1).is_some_and(|next| AUXILIARIES.contains(&*next.key));
        let own = lead(rest).filter(|&(_, length)| may_lead && !is_question && length < rest.len());
        if own.is_none() && may_lead && REMARK.opens(rest)
            || rest.first().is_some_and(|t| t.is("even"))
        {
            continue;
        }
        let is_timing = may_lead
            && rest.first().is_some_and(|t| t.is_any(&["before", "after", "during"]))
            && conjunction > 0;
        current = own.map_or(if is_timing { Lead::Situations } else { current }, |(lead, _)| lead);
        let repeated = may_lead && rest.first().is_some_and(|token| token.is_any(&["for", "to"]));
        let skip = conjunction + own.map_or(usize::from(repeated), |(_, length)| length);
        if skip < words.len() {
            let led = own.is_some()
                || is_timing
                || repeated
                || tokens[..piece.start].last().is_none_or(|t| !t.is(","));
            items.push(Item {
                tokens: piece.start + skip..piece.end,
                lead: current,
                led,
                joined: conjunction > 0,
            });
        }
    }
    join_objects(tokens, join_verbs(tokens, items))
}

/// The stretches between commas and the like.
fn pieces(tokens: &[Token], within: Range<usize>) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = within.start;
    let depth = tokens[within.clone()].iter().map(|token| token.depth).min().unwrap_or(0);
    for i in within.clone().filter(|&i| tokens[i].depth == depth) {
        let rest = &tokens[i..within.end];
        if rest[0].is_any(&[",", ";", "—", "•", "|"]) {
            pieces.push(start..i);
            start = i + 1;
        } else if let Some(length) = CONJUNCTION.opening(rest)
            && i > start
            && (rest[0].key.starts_with(is_cjk)
                || tokens[i - 1].kind == Kind::Quote
                || tokens[i - 1].is(")")
                || (rest[0].is("or") && opens_with_lead(&rest[length..])))
        {
            pieces.push(start..i);
            start = i;
        }
    }
    pieces.push(start..within.end);
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

fn opens_with_lead(tokens: &[Token]) -> bool {
    lead(tokens).is_some_and(|(_, length)| {
        length < tokens.len() && !tokens[0].is_any(&["type", "requests"])
    })
}

pub(super) fn verb_form(token: &Token) -> Option<Form> {
    let gerund = (token.key.len() > 5 && token.key.ends_with("ing")).then_some(Form::Gerund);
    verb(&token.key).map(|(_, form)| form).or(gerund)
}

/// Makes one item of "create, edit, or delete a page".
fn join_verbs(tokens: &[Token], items: Vec<Item>) -> Vec<Item> {
    let mut joined: Vec<Item> = Vec::new();
    for mut item in items {
        let words = trim_marks(&tokens[item.tokens.clone()]);
        let shares_object = words.len() > 1
            && (item.joined || words[1].is_any(&["or", "and"]))
            && item.lead != Lead::Verbatim;
        let form = if shares_object { verb_form(&words[0]) } else { None };
        while !item.led
            && shares_object
            && let Some(last) = joined.pop_if(|last| {
                (last.tokens.len() == 1
                    || last.tokens.len() == 2
                        && PARTICLES.contains(&*tokens[last.tokens.end - 1].key))
                    && (last.lead == Lead::Requests && tokens[last.tokens.start - 1].is("to")
                        || form.is_some() && (verb_form(&tokens[last.tokens.start]) == form))
            })
        {
            item = Item { tokens: last.tokens.start..item.tokens.end, ..last };
        }
        joined.push(item);
    }
    joined
}

/// Makes one item of "writing a memo, letter, or report".
fn join_objects(tokens: &[Token], items: Vec<Item>) -> Vec<Item> {
    let mut joined: Vec<Item> = Vec::new();
    for item in items {
        let words = trim_marks(&tokens[item.tokens.clone()]);
        match joined.last_mut() {
            Some(last)
                if !item.led
                    && last.tokens.end + 2 >= item.tokens.start
                    && is_another_object(&tokens[last.tokens.clone()], last.lead, words) =>
            {
                last.tokens.end = item.tokens.end;
            }
            _ => joined.push(item),
        }
    }
    joined
}

fn is_another_object(before: &[Token], lead: Lead, words: &[Token]) -> bool {
    let (Some(first), Some(opener)) = (words.first(), before.first()) else { return false };
    let in_prose = matches!(lead, Lead::Requests | Lead::Situations);
    if !in_prose || first.kind == Kind::Quote || first.key.starts_with(is_cjk) || before.len() > 40
    {
        return false;
    }
    if before.last().is_some_and(|token| token.kind == Kind::Quote || token.is(")")) {
        return false;
    }
    let key = &*first.key;
    let is_clause = QUESTIONS.contains(key)
        || PRONOUNS.contains(key)
        || words.iter().any(|token| AUXILIARIES.contains(&*token.key));
    let has_object = words.iter().skip(1).take(2).any(|token| DETERMINERS.contains(&*token.key));
    match verb_form(opener) {
        Some(form) => {
            // In "push a report, design doc", "design" is no verb.
            let is_noun = NOUN_VERBS.contains(key)
                && words.len() <= 3
                && before.iter().take(3).any(|t| t.is_any(&["a", "an"]));
            let is_parallel = verb_form(first) == Some(form) && words.len() > 1 && !is_noun;
            !is_clause && !is_parallel && !has_object
        }
        None => words.len() == 1,
    }
}
