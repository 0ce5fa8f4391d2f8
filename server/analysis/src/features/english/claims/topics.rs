//! Claims that are things to ask about.

use super::{
    GENRE, LEAD_IN, can_be_said, ends_claim, is_function_word, is_joint, outside_brackets, render,
    stands_alone,
};
use crate::base::text::grammar::{Form, NOUN_VERBS, is_adjective, verb};
use crate::base::text::lexicon::is_stop_anywhere;
use crate::base::text::tokens::{Token, trim_marks};
use crate::base::text::{Language, stem};
use crate::predict::rarity;
use crate::syntax::description::phrases::article;

/// How a verb that no list has may end.
const VERB_ENDINGS: [&str; 6] = ["s", "ate", "ble", "ish", "en", "ise"];

/// A claim that names a thing, such as "cross-browser testing", with the article that it needs.
pub(crate) fn topic(claim: &str) -> Option<String> {
    let all = outside_brackets(claim);
    let tokens = trim_marks(&all);
    let words = &tokens[usize::from(tokens.first()?.is_any(&["a", "an"]))..];
    let last = words.last().filter(|_| words.len() <= 4 && is_noun_phrase(words))?;
    let article = match () {
        () if words.len() < tokens.len() => article(claim, words),
        () if stands_alone(claim, last) => "",
        // Unlike "a", this suits a noun that can't be counted too.
        () if words.len() > 1 && words.iter().all(is_common) => "my",
        () => return None,
    };
    Some(format!("{article} {}", render(claim, words)).trim_start().to_owned())
}

/// The subject that a statement opens with, as in "Sourdough baking guide for beginners".
pub(crate) fn opening_topic(statement: &str) -> Option<String> {
    let tokens = outside_brackets(statement);
    let goes_on = |token: &&Token| {
        !is_function_word(token)
            && !ends_claim(token)
            && !is_joint(token)
            && !GENRE.contains(&*token.key)
    };
    let words = &tokens[..tokens.iter().take_while(goes_on).count()];
    let is_subject = words.len() > 1
        && verb(&words[0].key).is_none()
        && !VERB_ENDINGS.iter().any(|end| words[0].key.ends_with(end))
        && !LEAD_IN.contains(&*words[0].key)
        && !tokens.get(words.len()).is_some_and(|next| next.is_any(&["a", "an", "the"]))
        && stands_alone(statement, &words[words.len() - 1]);
    topic(&render(statement, words)).filter(|_| is_subject)
}

/// Whether many descriptions have this word, so that it is no keyword of one author's.
fn is_common(word: &Token) -> bool {
    word.key.len() > 3 && rarity(&stem(&word.key, Language::English)) < 1.0
}

fn is_noun_phrase(words: &[Token]) -> bool {
    let is_noun = |(at, word): (usize, &Token)| {
        let is_verb = verb(&word.key).is_some_and(|(base, form)| match form {
            Form::Gerund => false,
            Form::Base => !NOUN_VERBS.contains(&*base),
            Form::Third => at + 1 < words.len() || !NOUN_VERBS.contains(&*base),
        });
        can_be_said(word)
            && !is_verb
            && !is_function_word(word)
            && !word.key.contains(['/', ':', '_', '\''])
            && !is_stop_anywhere(&word.key)
            && word.key.contains(char::is_alphabetic)
            && !word.is_any(&["help", "setup", "skill", "user", "tasks", "requests", "questions"])
    };
    let [first, .., last] = words else { return words.iter().enumerate().all(is_noun) };
    words.iter().enumerate().all(is_noun)
        && !matches!(verb(&first.key), Some((_, Form::Base)))
        && !is_adjective(&last.key)
        && !["ed", "ly"].iter().any(|end| last.key.ends_with(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_topic_gets_the_article_that_it_needs() {
        assert_eq!(topic("product strategy").as_deref(), Some("my product strategy"));
        assert_eq!(topic("soil preparation").as_deref(), Some("soil preparation"));
        assert_eq!(topic("nobody finishes breakfast"), None);
        assert_eq!(topic("compost tumbler"), None);
        assert_eq!(topic("harvest delayed"), None);
    }

    #[test]
    fn a_statement_yields_its_subject() {
        let statement = "Sourdough baking guide for starters, oven temperatures, and crumb.";
        assert_eq!(opening_topic(statement).as_deref(), Some("Sourdough baking"));
    }
}
