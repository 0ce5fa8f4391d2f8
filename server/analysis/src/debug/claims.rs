//! Cuts what a description claims into pieces that can stand in a request.
//!
//! A piece is a stretch of the author's words. Only a verb's form and "your" are ever changed, and
//! whatever can't be cut cleanly is left out.

use std::sync::LazyLock;

use itertools::Itertools;

use crate::text::grammar::{
    AUXILIARIES, DETERMINERS, Form, MASS_NOUNS, NOUN_VERBS, PARTICLES, PREPOSITIONS, PRONOUNS,
    QUESTIONS, SUBORDINATORS, verb,
};
use crate::text::lexicon::{WordSet, is_stop, section};
use crate::text::tokens::{Kind, Token, tokens, trim_marks};
use crate::text::{self, Language};

macro_rules! classes {
    ($($name:ident = $section:literal,)*) => {
        $(static $name: WordSet = LazyLock::new(|| {
            let file = include_str!("../../data/debug/claims.txt");
            section(file, $section).flat_map(str::split_whitespace).collect()
        });)*
    };
}

classes! {
    LEAD_IN = "lead-in",
    AFTERTHOUGHT = "afterthought",
    OUTSIDE = "outside",
    NO_REQUEST = "no-request",
    GENRE = "genre",
    TWO_PLACES = "two-places",
    LIST_LEAD = "list-lead",
}

/// Where a claim stands, which says how to read a first word that may be a verb or a noun.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// A sentence on what the skill does.
    Statement,
    /// After "when" or "asks to".
    Situation,
    /// In a list of keywords or phrases.
    List,
}

/// The actions in a claim, each as a command of at most `most` words: "writing or fixing tests,
/// and tuning your build" gives "write tests" and "tune my build".
pub(super) fn actions(claim: &str, place: Place, most: usize) -> Vec<String> {
    let all = outside_brackets(claim);
    let is_lead_in = |token: &&Token| {
        LEAD_IN.contains(&*token.key) || (token.key.ends_with("ly") && verb(&token.key).is_none())
    };
    let tokens = &all[all.iter().take_while(is_lead_in).count()..];
    let Some(form) = opening_form(tokens, place) else { return Vec::new() };
    let (mut found, mut rest) = (Vec::new(), tokens);
    while !rest.is_empty() {
        let (head, object) = (verb_length(rest), verb_run(rest, form));
        let end = (object + 1..rest.len()).find(|&at| opens_action(rest, at, form));
        let (piece, next) = rest.split_at(end.unwrap_or(rest.len()));
        found.extend(command(claim, &piece[..head], &piece[object..], most));
        rest = if piece.iter().any(ends_claim) { &[] } else { next };
    }
    found
}

/// A claim that names a thing, such as "cross-browser testing", with the article that it needs.
pub(super) fn topic(claim: &str) -> Option<String> {
    let all = outside_brackets(claim);
    let tokens = trim_marks(&all);
    let (first, last) = (tokens.first()?, tokens.last()?);
    let has_article = first.is_any(&["a", "an"]);
    let words = &tokens[usize::from(has_article)..];
    let is_plain = |token: &Token| {
        let key = &*token.key;
        token.kind == Kind::Word
            && !is_function_word(token)
            && !OUTSIDE.contains(key)
            && !key.contains('/')
            && !token.is_any(&["help", "skill", "user", "tasks", "requests", "questions"])
    };
    let is_verb = |token: &Token| matches!(verb(&token.key), Some((_, Form::Base)));
    let is_fit = (2..=4).contains(&words.len())
        && words.iter().all(is_plain)
        && !is_verb(first)
        && !(is_verb(last) && !NOUN_VERBS.contains(&*last.key))
        && !["ed", "ly", "ble", "ful"].iter().any(|end| last.key.ends_with(end));
    if !is_fit {
        return None;
    }
    let written = render(claim, tokens);
    let article = if has_article || stands_alone(claim, last) { "" } else { "the " };
    Some(format!("{article}{}", lower_first(&written)))
}

/// The things that a statement lists, as in "Patterns for retries, rate limits and dead letters".
pub(super) fn listed_topics(statement: &str) -> Vec<String> {
    let tokens = outside_brackets(statement);
    let Some(comma) = tokens.iter().position(|token| token.is(",")) else { return Vec::new() };
    let lead = tokens[..comma].iter().rposition(|token| LIST_LEAD.contains(&*token.key));
    let Some(lead) = lead else { return Vec::new() };
    let items = tokens[lead + 1..].split(|token| token.is_any(&[",", "and", "or"]));
    let named = items.map(trim_marks).filter(|item| {
        item.last().is_some_and(|last| stands_alone(statement, last))
            && !matches!(verb(&item[0].key), Some((_, Form::Third)))
    });
    named.filter_map(|item| topic(&render(statement, item))).collect()
}

/// Whether quoted words are a whole request, and no keyword, template or opening of one.
pub(super) fn is_whole_request(said: &str) -> bool {
    let all = tokens(said, 0..said.len());
    let tokens = trim_marks(&all);
    let [first, second, .., last] = tokens else { return false };
    let key = &*first.key;
    let is_sentence = QUESTIONS.contains(key)
        || AUXILIARIES.contains(key)
        || PRONOUNS.contains(key)
        || first.is_any(&["let's", "please", "help"])
        || (matches!(verb(key), Some((_, Form::Base))) && is_function_word(second))
        || tokens[1..].iter().any(|token| AUXILIARIES.contains(&*token.key) || token.is("keeps"))
        || tokens.len() > 6;
    let dangles = (PREPOSITIONS.contains(&*last.key) && !QUESTIONS.contains(key))
        || last.is_any(&["a", "an", "the", "my", "our", "and", "or", "i"]);
    is_sentence && !dangles && !is_template(said)
}

pub(super) fn is_question(said: &str) -> bool {
    let tokens = tokens(said, 0..said.len());
    let [first, second, ..] = &tokens[..] else { return false };
    let is_command = first.is_any(&["do", "don't", "can't"]) && !PRONOUNS.contains(&*second.key);
    (QUESTIONS.contains(&*first.key) && !second.is("to"))
        || (AUXILIARIES.contains(&*first.key) && !is_command)
}

/// Whether a phrase has a blank to fill in.
pub(super) fn is_template(phrase: &str) -> bool {
    phrase.contains(['[', '{', '<', '…', '*', '|', '$', '"'])
        || phrase.contains("...")
        || phrase.split([' ', '?', '.', ',']).any(|word| matches!(word, "X" | "Y" | "N"))
}

/// `phrase` without the capital that opened its sentence, unless it opens with a name.
pub(super) fn lower_first(phrase: &str) -> String {
    let first = phrase.split([' ', '-']).next().unwrap_or(phrase);
    let key = first.to_lowercase();
    let is_common = is_stop(&key, Language::English)
        || verb(&key).is_some()
        || text::is_everyday(&text::stem(&key, Language::English));
    let is_name =
        first.chars().skip(1).any(char::is_uppercase) || key == "i" || key.starts_with("i'");
    if is_common && !is_name { key + &phrase[first.len()..] } else { phrase.to_owned() }
}

fn outside_brackets(text: &str) -> Vec<Token<'_>> {
    let mut tokens = tokens(text, 0..text.len());
    tokens.retain(|token| token.depth == 0 && !token.is_any(&["(", ")"]));
    tokens
}

/// The form of the verb that opens a claim, if it is sure to be a verb.
fn opening_form(tokens: &[Token], place: Place) -> Option<Form> {
    let [first, second, ..] = tokens else { return None };
    let (base, form) = verb(&first.key)?;
    let may_be_noun = form == Form::Gerund || NOUN_VERBS.contains(&*base);
    let has_object = DETERMINERS.contains(&*second.key) || PARTICLES.contains(&*second.key);
    let mut words =
        tokens[1..].iter().take(3).take_while(|token| !DETERMINERS.contains(&*token.key));
    let is_sure = match place {
        Place::Statement if form == Form::Third => true,
        _ if form == Form::Third => false,
        _ if has_object || !may_be_noun => true,
        Place::Statement => form == Form::Base && !words.any(|word| GENRE.contains(&*word.key)),
        Place::Situation => !words.any(|word| AUXILIARIES.contains(&*word.key)),
        Place::List => false,
    };
    is_sure.then_some(form)
}

/// How many tokens the first verb takes: two in "set up".
fn verb_length(tokens: &[Token]) -> usize {
    1 + usize::from(tokens.get(1).is_some_and(|token| PARTICLES.contains(&*token.key)))
}

/// How many tokens all the verbs take in "find, rank and fix bugs".
fn verb_run(tokens: &[Token], form: Form) -> usize {
    let mut length = verb_length(tokens);
    loop {
        let rest = &tokens[length..];
        let joints = rest.iter().take_while(|token| token.is_any(&[",", "and", "or"])).count();
        let is_verb = |token: &Token| match form {
            Form::Base => token.kind == Kind::Word,
            Form::Third => token.key.ends_with('s'),
            Form::Gerund => token.key.ends_with("ing"),
        };
        if joints == 0 || !rest.get(joints).is_some_and(is_verb) {
            return length;
        }
        length += joints + verb_length(&rest[joints..]);
    }
}

/// Whether the next action of a list starts at `at`.
fn opens_action(tokens: &[Token], at: usize, form: Form) -> bool {
    let Some(((base, own), next)) = verb(&tokens[at].key).zip(tokens.get(at + 1)) else {
        return false;
    };
    let has_object = DETERMINERS.contains(&*next.key) || PARTICLES.contains(&*next.key);
    let may_have_object = next.kind == Kind::Word && !is_function_word(next);
    own == form
        && tokens[at - 1].is_any(&[",", "and", "or"])
        && (has_object
            || (may_have_object && (form == Form::Gerund || !NOUN_VERBS.contains(&*base))))
}

fn ends_claim(token: &Token) -> bool {
    token.is_any(&[";", ":", "—", ".", "?", "!", "→", "•"]) || AFTERTHOUGHT.contains(&*token.key)
}

/// A verb and as much of its object as reads whole in `most` words.
fn command(text: &str, head: &[Token], object: &[Token], most: usize) -> Option<String> {
    let (base, _) = verb(&head[0].key).filter(|(base, _)| !NO_REQUEST.contains(&**base))?;
    let mut object = &object[..object.iter().position(ends_claim).unwrap_or(object.len())];
    while let [rest @ .., last] = object
        && last.is_any(&[",", "and", "or"])
    {
        object = rest;
    }
    let list = object.iter().position(|token| token.is_any(&[",", "or"])).unwrap_or(object.len());
    let can_end = |&end: &usize| {
        let (kept, last) = (&object[..end], &object[end - 1]);
        let has = |words: &[&str]| kept.iter().any(|token| token.is_any(words));
        let is_open = has(&["whether", "why", "how", "what", "that", "between", "both", "who"])
            || (TWO_PLACES.contains(&*base) && !has(&["to", "into", "with", "against"]));
        let is_boundary = match object.get(end) {
            None => true,
            Some(_) if is_open || last.key.ends_with("ed") => false,
            Some(next) if end == list => {
                stands_alone(text, last) && (next.is(",") || last.key.ends_with('s'))
            }
            Some(next) => {
                next.is("that")
                    || (PREPOSITIONS.contains(&*next.key) && !next.is_any(&["of", "to"]))
            }
        };
        is_boundary && !is_function_word(last) && kept.iter().all(can_be_said)
    };
    let end = (1..=list.min(most.saturating_sub(head.len()))).rev().find(can_end)?;
    let words = [base, render(text, &head[1..]), render(text, &object[..end])];
    let speaks_of_user = object[..end].windows(2).any(|pair| {
        pair[0].is_any(&["the", "a", "this"]) && pair[1].is_any(&["user", "skill", "agent"])
    });
    (!speaks_of_user).then(|| words.iter().filter(|word| !word.is_empty()).join(" "))
}

fn can_be_said(token: &Token) -> bool {
    token.kind == Kind::Word && !OUTSIDE.contains(&*token.key)
}

fn is_function_word(token: &Token) -> bool {
    let key = &*token.key;
    is_stop(key, Language::English) || PREPOSITIONS.contains(key) || SUBORDINATORS.contains(key)
}

/// Whether a word is a noun that needs no article: a plural, a name or an abstraction.
fn stands_alone(text: &str, token: &Token) -> bool {
    const ENDINGS: [&str; 8] = ["s", "ing", "tion", "sion", "ment", "ity", "ance", "ency"];
    let key = &*token.key;
    text[token.span.clone()].contains(char::is_uppercase)
        || MASS_NOUNS.contains(key)
        || (ENDINGS.iter().any(|end| key.ends_with(end))
            && !["ous", "less"].iter().any(|end| key.ends_with(end)))
}

/// The tokens as they were written and spaced, but in a user's own person.
fn render(text: &str, tokens: &[Token]) -> String {
    let word = |token: &Token| {
        let space = if text[..token.span.start].ends_with(char::is_whitespace) { " " } else { "" };
        let word = if token.is_any(&["your", "their"]) { "my" } else { &text[token.span.clone()] };
        format!("{space}{word}")
    };
    tokens.iter().map(word).join("").trim_start().to_owned()
}
