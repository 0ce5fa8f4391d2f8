//! The phrases that can be quoted in a description. One is taken whole and unchanged, or not at all.

use super::{Parts, Trigger, TriggerKind};
use crate::base::text::grammar::{self, Form, PRONOUNS};
use crate::base::text::lexicon::is_small_talk;
use crate::base::text::{Language, content_stems, normalise, one_line, sentences, word_count};

/// What a fix leaves where it has no phrase to quote.
pub const BLANK: &str = "[FILL-IN]";

/// The most words of a phrase that is quoted.
const LONGEST: usize = 12;

/// A longer phrase says something, even in plain words.
const LONGEST_GENERIC: usize = 4;

/// Could this be said in any conversation, like "help" or "tell me more"?
pub fn is_generic(phrase: &str) -> bool {
    let is_name = |(i, word): (usize, &str)| {
        let capitals = word.chars().skip(usize::from(i == 0)).any(char::is_uppercase);
        (capitals && !matches!(word.split(['\'', '’']).next(), Some("I" | "OK")))
            || word.contains(|c: char| c.is_ascii_digit() || "/-_[<{:$@".contains(c))
    };
    // Alone and with a capital, these are a language and a build tool.
    !matches!(phrase, "Go" | "Make" | "C" | "R")
        && (1..=LONGEST_GENERIC).contains(&word_count(phrase))
        && !phrase.split_whitespace().enumerate().any(is_name)
        && content_stems(phrase, Language::English).iter().all(|stem| is_small_talk(stem))
}

/// A request as it was typed, without its full stop, if it is one short and plain sentence.
pub fn whole(request: &str) -> Option<String> {
    let line = one_line(request);
    let phrase = line.trim_end_matches(['.', '。']).trim_end();
    let is_plain = sentences(phrase).len() == 1
        && !request.contains("...")
        && !phrase.contains(|c: char| c.is_control() || "\"“”`<>[]{}()（）;:：—…\\".contains(c));
    let is_short = (2..=LONGEST).contains(&word_count(phrase));
    (is_plain && is_short && !is_generic(phrase)).then(|| phrase.to_owned())
}

/// A short request in quotation marks, as an exclusion lists it.
pub fn as_exclusion(request: &str) -> Option<String> {
    whole(request).map(|phrase| format!("\"{phrase}\""))
}

/// The triggers that mean the same outside their sentence.
pub fn whole_triggers(parts: &Parts) -> impl Iterator<Item = String> {
    let alone = parts.triggers.iter().filter(|trigger| stands_alone(trigger));
    alone.filter_map(|trigger| whole(&trigger.text)).filter(|phrase| !is_unfinished(phrase))
}

/// The triggers that are given as a user's words: quoted, or listed after "says".
pub fn spoken_triggers(listing: &str, parts: &Parts) -> impl Iterator<Item = String> {
    let is_spoken = |trigger: &&Trigger| {
        let clause = parts.occasions.iter().find(|clause| clause.contains(&trigger.span.start));
        let lead = clause.map_or("", |clause| &listing[clause.start..trigger.span.start]);
        trigger.kind == TriggerKind::Quoted || lead.contains("says:")
    };
    let spoken = parts.triggers.iter().filter(is_spoken);
    spoken.filter_map(|trigger| whole(&trigger.text)).filter(|phrase| !is_unfinished(phrase))
}

/// Whether a trigger is only the start of a request, as "write copy for" and "notes about X" are.
fn is_unfinished(phrase: &str) -> bool {
    let last = phrase.rsplit(' ').next().unwrap_or_default();
    ["for", "to", "about", "of", "with", "a", "an", "the", "my"].contains(&last)
        || phrase.split(' ').any(|word| ["X", "Y"].contains(&word))
}

/// An unquoted trigger may lean on the words before it, as "wants their code checked" does.
fn stands_alone(trigger: &Trigger) -> bool {
    let words = normalise(&trigger.text);
    let form = words.split(' ').next().and_then(grammar::verb).map(|(_, form)| form);
    let leans = trigger.text.contains(',')
        || words
            .split(' ')
            .any(|word| PRONOUNS.contains(word) || ["their", "user"].contains(&word));
    match trigger.kind {
        TriggerKind::Quoted => true,
        TriggerKind::Command => false,
        TriggerKind::Listed => !leans && form != Some(Form::Third),
        TriggerKind::Clause => !leans && matches!(form, Some(Form::Base | Form::Gerund)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_quoted_whole_or_not_at_all() {
        assert_eq!(whole("Can you  check the depth?").unwrap(), "Can you check the depth?");
        assert_eq!(whole("Check the depth.").unwrap(), "Check the depth");
        let long = "check the depth ".repeat(5);
        for request in ["We sail at noon. Check the depth.", "run `sound`", "tell me more", &long] {
            assert_eq!(whole(request), None, "{request}");
        }
    }

    #[test]
    fn generic_phrases_name_no_task() {
        for phrase in ["help", "Tell me more", "any news?", "give me an update", "帮助"] {
            assert!(is_generic(phrase), "{phrase}");
        }
        for phrase in ["update the rota", "/help", "Go", "what's new in CSS", "it doesn't work", ""]
        {
            assert!(!is_generic(phrase), "{phrase}");
        }
    }
}
