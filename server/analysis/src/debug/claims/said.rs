//! Claims that are a user's own words.

use super::is_function_word;
use crate::text::grammar::{AUXILIARIES, Form, PREPOSITIONS, PRONOUNS, QUESTIONS, verb};
use crate::text::tokens::{tokens, trim_marks};

/// Whether a phrase is a whole request, and no keyword, template or opening of one. One that
/// `is_quoted` is trusted to be a user's words.
pub(in crate::debug) fn is_whole_request(said: &str, is_quoted: bool) -> bool {
    let all = tokens(said, 0..said.len());
    let tokens = trim_marks(&all);
    let [first, second, .., last] = tokens else { return false };
    let key = &*first.key;
    let opens_sentence = QUESTIONS.contains(key)
        || AUXILIARIES.contains(key)
        || PRONOUNS.contains(key)
        || first.is_any(&["let's", "please", "help"])
        || (matches!(verb(key), Some((_, Form::Base))) && is_function_word(second));
    let is_long = tokens.len() > 6
        || tokens.iter().any(|token| AUXILIARIES.contains(&*token.key) || token.is("keeps"));
    let is_fragment = first.is_any(&["whether", "when", "you"])
        && !AUXILIARIES.contains(&*second.key)
        || (PREPOSITIONS.contains(&*last.key) && !QUESTIONS.contains(key))
        || last.is_any(&["a", "an", "the", "my", "our", "and", "or", "i"]);
    (opens_sentence || (is_quoted && is_long)) && !is_fragment && !is_template(said)
}

pub(in crate::debug) fn is_question(said: &str) -> bool {
    let tokens = tokens(said, 0..said.len());
    let [first, second, ..] = &tokens[..] else { return false };
    let is_command = first.is_any(&["do", "don't", "can't"]) && !PRONOUNS.contains(&*second.key);
    (QUESTIONS.contains(&*first.key) && !second.is("to"))
        || (AUXILIARIES.contains(&*first.key) && !is_command)
}

/// Whether a phrase has a blank to fill in.
pub(in crate::debug) fn is_template(phrase: &str) -> bool {
    phrase.contains(['[', '{', '<', '…', '*', '|', '$', '"'])
        || phrase.contains("...")
        || phrase.split([' ', '?', '.', ',']).any(|word| matches!(word, "X" | "Y" | "N"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_requests_are_kept_as_they_are() {
        assert!(is_whole_request("who owes what", false));
        assert!(is_whole_request("my oven keeps tripping", true));
        for fragment in ["bill splitting", "write a toast for", "split the bill for [names]"] {
            assert!(!is_whole_request(fragment, true), "{fragment}");
        }
    }
}
