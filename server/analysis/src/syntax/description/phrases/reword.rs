//! Writes a cut phrase out, as it was said or as the name of a kind of request.

use super::cut::{is_function_word, verb_run};
use crate::base::text::grammar::{
    DEICTICS, DETERMINERS, Form, MASS_NOUNS, QUESTIONS, gerund, is_adjective, is_plural, verb,
};
use crate::base::text::tokens::Token;
use crate::base::text::{Language, is_everyday, one_line, stem};

/// The phrase in its own words, without the capital that opened its sentence.
pub(super) fn as_written(text: &str, phrase: &[Token]) -> String {
    join(text, phrase, |i| (i == 0).then(|| opening_word(text, phrase)))
}

/// "Scan my diff" as "scanning a diff".
pub(super) fn as_action(text: &str, phrase: &[Token]) -> String {
    let phrase = &phrase[usize::from(is_starting(phrase))..];
    let verbs = verb_run(phrase);
    join(text, phrase, |i| {
        let token = &phrase[i];
        if i >= verbs {
            let is_dropped = i == verbs && token.is_any(&["me", "us"]);
            return if is_dropped { Some(String::new()) } else { general_word(text, phrase, i) };
        }
        match verb(&token.key) {
            Some((base, _)) => Some(gerund(&base)),
            None => (i == 0).then(|| gerund(&token.key)),
        }
    })
}

/// "Scanning a diff" as "scan a diff".
pub(super) fn as_command(text: &str, phrase: &[Token]) -> String {
    let verbs = verb_run(phrase);
    join(text, phrase, |i| verb(&phrase[i].key).filter(|_| i < verbs).map(|(base, _)| base))
}

/// "start building", which has no gerund that reads well.
fn is_starting(phrase: &[Token]) -> bool {
    matches!(phrase, [first, second, ..]
        if first.is_any(&["start", "begin"]) && matches!(verb(&second.key), Some((_, Form::Gerund))))
}

/// "My packing list" as "a packing list".
pub(super) fn as_thing(text: &str, phrase: &[Token]) -> String {
    join(text, phrase, |i| {
        general_word(text, phrase, i).or((i == 0).then(|| opening_word(text, phrase)))
    })
}

/// The first word of a phrase, in lower case unless it may be a name.
fn opening_word(text: &str, phrase: &[Token]) -> String {
    let (first, key) = (&phrase[0], &*phrase[0].key);
    let written = &text[first.span.clone()];

    let takes_object = phrase.get(1).is_some_and(|next| DETERMINERS.contains(&*next.key));
    let is_action = verb(key).is_some() || takes_object;
    let is_common = is_function_word(first)
        || is_action
        || is_adjective(key)
        || is_everyday(&stem(key, Language::English))
        || key.contains("-to-")
        || text.contains(&format!(" {key} "));
    let opens_title = !is_action
        && !is_function_word(first)
        && !is_adjective(key)
        && phrase
            .get(1)
            .is_some_and(|next| text[next.span.clone()].starts_with(char::is_uppercase));
    let is_name = opens_title
        || written.chars().skip(1).any(char::is_uppercase)
        || key == "i"
        || key.starts_with("i'");
    if is_common && !is_name { key.to_owned() } else { written.to_owned() }
}

/// What stands for a word that only makes sense in a conversation.
fn general_word(text: &str, phrase: &[Token], i: usize) -> Option<String> {
    let (token, later) = (&phrase[i], &phrase[i + 1..]);
    let in_clause = phrase[..i]
        .iter()
        .any(|t| QUESTIONS.contains(&*t.key) || t.is_any(&["if", "that", "sure"]));
    let is_pronoun = token.is_any(&["it", "them", "this", "that", "these"])
        && later.first().is_none_or(is_function_word);
    let has_subject = || phrase[1..i].iter().any(|token| !is_function_word(token));
    let word = match &*token.key {
        _ if is_pronoun && i > 0 && !has_subject() => "something",
        "it" if !in_clause && later.is_empty() => "something",
        "that" if later.len() > 2 => return None,
        key if !DEICTICS.contains(key) || (is_pronoun && key != "my") => return None,
        _ if later.first().is_some_and(|next| next.is("own")) => "your",
        _ if in_clause => "the",
        "these" | "those" => "",
        _ => article(text, later),
    };
    Some(word.to_owned())
}

/// The article, perhaps none, that the noun phrase opening `tokens` takes when meant generally.
pub(crate) fn article(text: &str, tokens: &[Token]) -> &'static str {
    let noun_phrase = tokens.iter().take_while(|token| !is_function_word(token));
    let mut nouns = noun_phrase.filter(|token| !token.key.ends_with("ly") && !token.is_mark());
    let Some(next) = nouns.next() else { return "the" };
    let (mut noun, mut has_plural) = (next, is_plural(&next.key));
    for token in nouns {
        if noun.key.ends_with("'s") {
            break;
        }
        (noun, has_plural) = (token, has_plural || is_plural(&token.key));
    }
    if is_plural(&noun.key) || MASS_NOUNS.contains(&*noun.key) {
        return "";
    }
    // "the" is never wrong, so it serves where the head of the phrase is in doubt.
    if has_plural
        || noun.key.ends_with("ing")
        || is_adjective(&noun.key)
        || !next.key.starts_with(char::is_alphabetic)
    {
        return "the";
    }
    let written = &text[next.span.clone()];
    let capitals = written.chars().take_while(char::is_ascii_uppercase).count();
    match capitals {
        4.. if next.key.starts_with(['f', 'h', 'l', 'm', 'n', 'r', 's']) => "the",
        2.. if next
            .key
            .starts_with(['a', 'e', 'f', 'h', 'i', 'l', 'm', 'n', 'o', 'r', 's', 'x']) =>
        {
            "an"
        }
        2.. => "a",
        _ if ["us", "uni", "ut", "one", "eu"].iter().any(|start| next.key.starts_with(start)) => {
            "a"
        }
        _ if next.key.starts_with(['a', 'e', 'i', 'o', 'u']) || next.key.starts_with("hour") => {
            "an"
        }
        _ => "a",
    }
}

/// The phrase, spaced as it was written, with each word that `replacement` gives changed.
fn join(text: &str, phrase: &[Token], replacement: impl Fn(usize) -> Option<String>) -> String {
    let mut joined = String::new();
    for (i, token) in phrase.iter().enumerate() {
        if text[..token.span.start].ends_with(char::is_whitespace) {
            joined.push(' ');
        }
        joined += replacement(i).as_deref().unwrap_or(&text[token.span.clone()]);
    }
    one_line(&joined)
}
