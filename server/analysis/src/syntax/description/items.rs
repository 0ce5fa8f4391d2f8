//! Cuts a clause into its triggers or exclusions.

use super::clauses::{Clause, Role};
use super::lists::{Lead, items, verb_form};
use super::{Trigger, TriggerKind, handoffs};
use crate::base::span::{Phrase, Span};
use crate::base::text::grammar::Form;
use crate::base::text::lexicon::is_stop;
use crate::base::text::markers::{ASKS, CONDITION, CONJUNCTION, QUALIFIER, SAYS};
use crate::base::text::tokens::{Kind, Token, span_of, trim_marks};
use crate::base::text::{Language, is_cjk, one_line, trim_span, word_count};

/// A list's item of more words than this is a situation.
const LONGEST_LISTED: usize = 10;

/// A quotation of more words than this is a request by itself.
const LONGEST_QUALIFIED: usize = 2;

pub(super) fn triggers(text: &str, clause: &Clause) -> Vec<Trigger> {
    let mut found = Vec::new();
    let mut add = |span: Span, kind, qualifier: &str| {
        let written = &text[span.clone()];
        if written.contains(char::is_alphanumeric) {
            found.push(Trigger { text: one_line(&format!("{written} {qualifier}")), span, kind });
        }
    };
    let content = clause.content();
    for (at, token) in content.iter().enumerate() {
        let span = inside(text, token);
        // "Deeper than a plain /plan" names what the skill is not.
        let mut before = content[..at].iter().rev().take_while(|word| !word.is_mark()).take(3);
        if before.any(|word| word.is_any(&["than", "unlike"])) {
            continue;
        }
        if is_command(&text[span.clone()]) {
            add(span, TriggerKind::Command, "");
        } else if token.kind == Kind::Quote {
            let is_short = word_count(&text[span.clone()]) <= LONGEST_QUALIFIED;
            let qualifier = if is_short { qualifier(&content[at..]) } else { None };
            add(span, TriggerKind::Quoted, qualifier.map_or("", |span| &text[span]));
        }
    }
    for item in items(clause.tokens, clause.content.clone()) {
        let tokens = unquoted(text, &clause.tokens[item.tokens]);
        let Some(span) = span_of(tokens) else { continue };
        let is_listed = !matches!(item.lead, Lead::Situations | Lead::Instances)
            && (item.lead == Lead::Verbatim
                || tokens.len() == 1
                || verb_form(&tokens[0]) != Some(Form::Gerund))
            && word_count(&text[span.clone()]) <= LONGEST_LISTED
            && !tokens.iter().any(|token| token.is(","));
        let span = if let [only] = tokens { only.inner.clone() } else { span };
        add(span, if is_listed { TriggerKind::Listed } else { TriggerKind::Clause }, "");
    }
    found.sort_by_key(|trigger| trigger.span.start);
    found
}

/// The words that follow a list of quotations and limit them all. `tokens` start in the list.
fn qualifier(tokens: &[Token]) -> Option<Span> {
    let in_list =
        |token: &&Token| token.kind == Kind::Quote || token.is_any(&[",", "/", "or", "and"]);
    let (list, rest) = tokens.split_at(tokens.iter().take_while(in_list).count());
    if list.last()?.kind != Kind::Quote {
        return None;
    }
    let length =
        rest.iter().take_while(|token| !token.is_mark() && token.kind != Kind::Quote).count();
    let words = &rest[..length.min(LONGEST_LISTED)];
    let is_empty = |token: &Token| {
        is_stop(&token.key, Language::English)
            || token.is_any(&["language", "form", "wording", "way"])
    };
    let subject = &words[QUALIFIER.opening(words)?..];
    let end = words.len() - subject.iter().rev().take_while(|token| is_empty(token)).count();
    if subject.iter().all(is_empty) { None } else { span_of(&words[..end]) }
}

pub(super) fn exclusions(text: &str, clause: &Clause) -> Vec<Phrase> {
    let phrase = |span: Span| Phrase { text: one_line(&text[span.clone()]), span };
    if clause.role == Role::Handoff {
        let case = handoffs::case(text, clause.content());
        return span_of(handoffs::before(text, case)).map(phrase).into_iter().collect();
    }
    let mut found = Vec::new();
    let mut start = clause.content.start;
    let has_colon = clause.marker().last().is_some_and(|token| token.is(":"));
    // What follows a dash explains the item before it.
    for stretch in
        clause.content().split_inclusive(|token| token.depth == 0 && token.is_any(&["—", ";"]))
    {
        let is_remark = start > clause.content.start
            && !(clause.tokens[start - 1].is(";")
                && (has_colon || CONJUNCTION.opens(stretch) || CONDITION.opens(stretch))
                && !handoffs::is_clause(text, stretch, false));
        let end = start + stretch.len();
        for item in if is_remark { Vec::new() } else { items(clause.tokens, start..end) } {
            let tokens = handoffs::before(text, &clause.tokens[item.tokens]);
            let is_quotation = |token: &Token| token.kind == Kind::Quote;
            if tokens.first().is_some_and(is_quotation)
                && without_brackets(tokens).last().is_some_and(is_quotation)
            {
                found.extend(
                    tokens.iter().filter(|t| is_quotation(t)).map(|t| phrase(inside(text, t))),
                );
            } else {
                found.extend(span_of(without_brackets(tokens)).map(phrase));
            }
        }
        start = end;
    }
    found
}

pub(super) fn first_response(text: &str, clause: &Clause) -> Option<Phrase> {
    let span = match trim_marks(clause.content()) {
        [only] => only.inner.clone(),
        tokens => span_of(tokens)?,
    };
    Some(Phrase { text: one_line(&text[span.clone()]), span })
}

/// A token without its quotation marks, and without the comma or stop tucked inside them.
fn inside(text: &str, token: &Token) -> Span {
    let span = trim_span(text, token.inner.clone(), |c| c.is_whitespace() || ",;，。".contains(c));
    span.start..span.start + text[span].trim_end_matches('.').len()
}

fn is_command(word: &str) -> bool {
    word.strip_prefix('/')
        .is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains(['/', '.']))
}

/// What an item says beyond its quotations and commands, if that can stand alone.
fn unquoted<'t, 'a>(text: &str, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let tokens = without_brackets(trim_marks(tokens));
    let is_spoken =
        |token: &Token| token.kind == Kind::Quote || is_command(&text[token.inner.clone()]);
    let Some(at) = tokens.iter().position(|token| token.depth == 0 && is_spoken(token)) else {
        let says_nothing =
            |token: &Token| token.is_mark() || is_stop(&token.key, Language::English);
        return if tokens.iter().all(says_nothing) { &[] } else { tokens };
    };
    let before = &tokens[..at];
    let lead = (0..at)
        .find(|&i| before[i].is(":") || SAYS.opens(&before[i..]) || ASKS.opens(&before[i..]));
    match lead {
        Some(end) if end >= 3 => trim_marks(&before[..end]),
        None if at >= 3 && !text[before[at - 1].span.clone()].starts_with(is_cjk) => tokens,
        _ => &[],
    }
}

/// `tokens` without the brackets that end them.
fn without_brackets<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let Some(last) = tokens.last().filter(|token| token.is(")")) else { return tokens };
    let open = tokens.iter().rposition(|token| token.is("(") && token.depth == last.depth);
    trim_marks(&tokens[..open.unwrap_or(tokens.len() - 1)])
}
