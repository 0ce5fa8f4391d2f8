//! Finds where an English phrase can end.

use crate::base::text::grammar::{
    AUXILIARIES, DETERMINERS, Form, OCCASIONS, PARTICLES, PREPOSITIONS, PRONOUNS, QUESTIONS,
    SUBORDINATORS, TWO_PART_VERBS, is_adjective, is_plural, verb,
};
use crate::base::text::lexicon::{is_small_talk, is_stop};
use crate::base::text::tokens::{Kind, Token};
use crate::base::text::{Language, is_everyday, stem};

/// A phrase that already says enough stops within this many words.
pub(super) const SHORT: usize = 8;
/// No phrase has more words than this, beyond its verbs.
pub(super) const LONGEST: usize = 12;

pub(super) fn is_pause(token: &Token) -> bool {
    token.is_any(&[",", ";", ":", "—", ".", "?", "!", "(", ")", "•", "→"])
}

pub(super) fn is_function_word(token: &Token) -> bool {
    let is_name = token.capital && token.is("vs");
    !is_name && (is_stop(&token.key, Language::English) || PREPOSITIONS.contains(&*token.key))
}

fn content_stems(tokens: &[Token]) -> impl Iterator<Item = String> {
    let content =
        tokens.iter().filter(|token| token.kind == Kind::Word && !is_function_word(token));
    content.map(|token| stem(&token.key, Language::English))
}

pub(super) fn says_something(tokens: &[Token]) -> bool {
    content_stems(tokens).any(|stem| !is_small_talk(&stem))
}

/// How many of the words belong to some subject.
pub(super) fn substance(tokens: &[Token]) -> usize {
    content_stems(tokens).filter(|stem| !is_everyday(stem)).count()
}

pub(super) fn is_noun_phrase(tokens: &[Token]) -> bool {
    let is_clausal =
        |key| AUXILIARIES.contains(key) || PRONOUNS.contains(key) || QUESTIONS.contains(key);
    let opens_badly = |key| PREPOSITIONS.contains(key) || SUBORDINATORS.contains(key);
    !tokens.iter().any(|token| is_clausal(&*token.key))
        && tokens.first().is_some_and(|first| !opens_badly(&*first.key))
}

/// A verb, or several, with the object.
pub(super) fn action<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let verbs = verb_run(tokens);
    let phrase = cut(tokens, verbs).filter(|phrase| !phrase[verbs].is_any(&["and", "or"]))?;
    let needs_more = verb(&tokens[verbs - 1].key)
        .is_some_and(|(base, _)| TWO_PART_VERBS.contains(&*base))
        && !PARTICLES.contains(&*tokens[verbs].key)
        && !tokens[verbs].is_any(&["a", "an"])
        && !phrase.iter().any(|token| token.is_any(&["into", "to", "in", "on"]))
        && tokens[phrase.len()..].iter().any(|token| token.is("into"));
    (!needs_more && substance(phrase) > 0).then_some(phrase)
}

/// How many tokens the verbs take in "find, rank and fix bugs".
pub(super) fn verb_run(tokens: &[Token]) -> usize {
    let form = |token: &Token| verb(&token.key).map(|(_, form)| form);
    let mut length = 1;
    loop {
        let joints = tokens[length..].iter().take_while(|t| t.is_any(&[",", "and", "or"])).count();
        match tokens.get(length + joints) {
            Some(next) if joints > 0 && form(next).is_some() && form(next) == form(&tokens[0]) => {
                length += joints + 1;
            }
            _ => return length,
        }
    }
}

/// The best stretch from the start of `tokens` that ends where a person could stop. It keeps
/// the first `head` tokens, and says something beyond them.
pub(super) fn cut<'t, 'a>(tokens: &'t [Token<'a>], head: usize) -> Option<&'t [Token<'a>]> {
    let mut best: Option<&[Token]> = None;
    let extra = head.saturating_sub(1);
    for end in head + 1..=tokens.len().min(LONGEST + extra) {
        let (phrase, rest) = tokens.split_at(end);
        let last = &phrase[end - 1];
        if last.is(",") && end > head + 1 && joins_adjectives(&phrase[end - 2], &tokens[end - 1..])
        {
            continue;
        }
        if last.kind != Kind::Word || (best.is_some() && is_particular(last)) {
            break;
        }
        let Some(stop) = stop(last, rest) else { continue };
        let object = &phrase[head..];
        // A clause inside the phrase can't be left half said.
        let is_open = object
            .iter()
            .any(|t| QUESTIONS.contains(&*t.key) || t.is_any(&["if", "between", "sure"]));
        let is_half = best.is_some_and(|best| {
            rest.first().is_some_and(|next| completes(phrase, next))
                || opens_list(&phrase[best.len()..], rest)
        });
        if !dangles(phrase, rest)
            && !is_half
            && says_something(object)
            && (!is_open || stop == Stop::Full)
        {
            let is_enough = |best: &[Token]| {
                substance(&best[head..]) >= 2 && !completes(best, &tokens[best.len()])
            };
            if end > SHORT + extra && best.is_some_and(is_enough) {
                break;
            }
            best = Some(phrase);
        }
        if stop == Stop::Full {
            break;
        }
    }
    best
}

/// "tomorrow" or "Friday's", but not the "Next" of a product's name.
fn is_occasion(token: &Token) -> bool {
    let key = token.key.trim_end_matches("'s");
    OCCASIONS.contains(key) && (!token.capital || key.ends_with("day"))
}

/// A number, a path or a day: true of one request only.
fn is_particular(token: &Token) -> bool {
    let key = &*token.key;
    is_occasion(token)
        || (key.starts_with(|c: char| c.is_ascii_digit()) && !key.contains(char::is_alphabetic))
        || (key.contains('/') && key.contains('.'))
}

/// Is `tail` only the first item of a list, as "for roses" is in "for roses, peas and beans"?
fn opens_list(tail: &[Token], rest: &[Token]) -> bool {
    let is_item = |token: &Token| token.kind == Kind::Word && !is_function_word(token);
    !tail[0].is("into")
        && content_stems(tail).count() == 1
        && matches!(rest, [comma, next, ..] if comma.is(",") && is_item(next) && !next.is("please"))
}

/// Is `next` the second half of "turn A into B" or "from A to B"?
fn completes(phrase: &[Token], next: &Token) -> bool {
    next.is("into") || (next.is("to") && phrase.iter().any(|token| token.is("from")))
}

/// Does the phrase end on a word that wants more?
fn dangles(phrase: &[Token], rest: &[Token]) -> bool {
    match phrase {
        [.., to, last] if to.is("to") && matches!(verb(&last.key), Some((_, Form::Base))) => {
            !rest.first().is_none_or(|next| next.is_any(&[".", "?", "!", "—"]))
        }
        [.., before, last] if PREPOSITIONS.contains(&*before.key) && last.key.ends_with("ed") => {
            true
        }
        [.., before, last] if before.is_any(&["without", "by"]) && last.key.ends_with("ing") => {
            rest.first().is_some_and(|next| !is_pause(next))
        }
        [.., before, last] if DETERMINERS.contains(&*before.key) && is_adjective(&last.key) => {
            rest.first().is_some_and(|next| next.is_any(&["(", "and", "but", "or"]))
        }
        [.., last] => {
            let can_end = PARTICLES.contains(&*last.key) || last.is_any(&["it", "them"]);
            (is_function_word(last) && !can_end)
                || is_particular(last)
                || last.is_any(&["way", "ways"])
        }
        [] => true,
    }
}

/// Is `rest` the comma and second adjective of "a short, clear note"?
fn joins_adjectives(last: &Token, rest: &[Token]) -> bool {
    let is_content = |token: &Token| token.kind == Kind::Word && !is_function_word(token);
    matches!(rest, [comma, next, ..] if comma.is(",") && is_content(next))
        && is_adjective(&last.key)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    /// The phrase may end here, or go on.
    Optional,
    /// The thought ends here.
    Full,
}

/// Can a phrase end between `last` and `rest`?
fn stop(last: &Token, rest: &[Token]) -> Option<Stop> {
    let Some(next) = rest.first() else { return Some(Stop::Full) };
    let (key, after) = (&*next.key, rest.get(1).map_or("", |token| &token.key));
    if is_pause(next) {
        return (!joins_adjectives(last, rest)).then_some(Stop::Full);
    }
    if is_function_word(last) && !last.is_any(&["it", "them"]) {
        return None;
    }
    let is_past = |word: &str| word.len() > 4 && word.ends_with("ed") && !word.ends_with("eed");
    let is_verbal = matches!(verb(&last.key), Some((_, Form::Base))) || is_past(&last.key);
    let is_doing = key.ends_with("ing") && is_plural(&last.key);
    let opens_remark = ((is_past(key) || is_doing) && PREPOSITIONS.contains(after))
        || ((is_past(key) || key.ends_with("ing"))
            && (DETERMINERS.contains(after) || QUESTIONS.contains(after))
            && after != "that");
    if key == "that" && is_verbal && !AUXILIARIES.contains(after) && verb(after).is_none() {
        Some(Stop::Optional)
    } else if SUBORDINATORS.contains(key)
        || PRONOUNS.contains(key)
        || key == "#"
        || (key == "one" && matches!(after, "at" | "by"))
    {
        Some(Stop::Full)
    } else if is_occasion(next) || (key == "this" && rest.len() <= 3 && !is_verbal) {
        (!last.is("right")).then_some(Stop::Full)
    } else if matches!(key, "and" | "or") {
        let takes_object = rest.get(2).is_some_and(|token| token.kind == Kind::Word);
        let opens_clause =
            (verb(after).is_some() && takes_object) || is_stop(after, Language::English);
        opens_clause.then_some(Stop::Full)
    } else if is_past(&last.key) || last.is("based") {
        None
    } else if opens_remark {
        Some(Stop::Full)
    } else {
        let is_break = PREPOSITIONS.contains(key) && key != "of";
        (is_break || (key == "right" && after == "now")).then_some(Stop::Optional)
    }
}
