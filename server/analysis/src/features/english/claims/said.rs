//! Claims that are a user's own words.

use super::{STATES, can_be_said, ends_claim, is_function_word, outside_brackets, render};
use crate::base::text::grammar::{
    AUXILIARIES, Form, PREPOSITIONS, PRONOUNS, QUESTIONS, TROUBLE, verb,
};
use crate::base::text::tokens::{tokens, trim_marks};

/// Whether a phrase is a whole request, and no keyword, template or opening of one. One that
/// `is_quoted` is trusted to be a user's words.
pub(crate) fn is_whole_request(said: &str, is_quoted: bool) -> bool {
    let all = tokens(said, 0..said.len());
    let tokens = trim_marks(&all);
    let [first, second, .., last] = tokens else { return false };
    let key = &*first.key;
    let opens_sentence = QUESTIONS.contains(key)
        || (AUXILIARIES.contains(key) && !PREPOSITIONS.contains(&*second.key))
        || PRONOUNS.contains(key)
        || first.is_any(&["let's", "please", "help"])
        || (matches!(verb(key), Some((_, Form::Base))) && is_function_word(second));
    let is_long = tokens.len() > 6
        || tokens.iter().any(|token| AUXILIARIES.contains(&*token.key) || token.is("keeps"));
    let is_fragment = first.is_any(&["whether", "when", "you"])
        && !AUXILIARIES.contains(&*second.key)
        || (first.is("is") && second.is("about"))
        || (PREPOSITIONS.contains(&*last.key) && !said.ends_with('?'))
        || second.is("to")
        || (QUESTIONS.contains(key) && second.is_any(&["a", "an", "the", "their", "your"]))
        || said.split(' ').any(|word| word.matches('/').count() > 1 || word == "their")
        || said.contains(" / ")
        || said.ends_with(':')
        || last.is_any(&["a", "an", "the", "my", "our", "and", "or", "i"]);
    (opens_sentence || (is_quoted && is_long)) && !is_fragment && !is_template(said)
}

/// A situation that a user could report as it stands: "you have a flat tyre" gives "I have a flat
/// tyre", and "the tap keeps dripping" stays.
pub(crate) fn remark(situation: &str) -> Option<String> {
    let all = outside_brackets(situation);
    let tokens = match &all[all.iter().take_while(|word| word.is_any(&["when", "you"])).count()..] {
        [_, user, rest @ ..]
            if user.is("user") && rest.first().is_some_and(|word| word.is("has")) =>
        {
            rest
        }
        tokens => tokens,
    };
    let tokens = &tokens[..tokens.iter().position(ends_claim).unwrap_or(tokens.len())];
    let is_plain = (4..=18).contains(&tokens.len())
        && tokens.iter().all(|word| {
            can_be_said(word) && !word.is_any(&["user", "users", "skill", "agent", "request"])
        })
        && !is_function_word(&tokens[tokens.len() - 1]);
    let (first, rest) = tokens.split_first().filter(|_| is_plain)?;
    if first.is_any(&["have", "has"]) {
        return Some(format!("I have {}", render(situation, rest)));
    }
    let state = rest.iter().take(4).position(|word| STATES.contains(&*word.key))?;
    // "Sowing is possible" is no one's problem.
    let is_trouble = !rest[state].is_any(&["is", "are"])
        || rest[state..]
            .iter()
            .any(|word| TROUBLE.contains(&*word.key) || word.is_any(&["too", "not"]));
    let is_subject = is_trouble
        && rest[..state].iter().all(|word| !is_function_word(word))
        && !rest.iter().any(|word| word.is("or"))
        && (first.is_any(&["a", "an", "the", "your"])
            || (!is_function_word(first)
                && verb(&first.key).is_none_or(|(_, form)| form == Form::Third)));
    let subject =
        if first.is_any(&["a", "an"]) { "my".into() } else { render(situation, &tokens[..1]) };
    is_subject.then(|| format!("{subject} {}", render(situation, rest)))
}

pub(crate) fn is_question(said: &str) -> bool {
    let tokens = tokens(said, 0..said.len());
    let [first, second, ..] = &tokens[..] else { return false };
    let is_command = first.is_any(&["do", "don't", "can't"]) && !PRONOUNS.contains(&*second.key);
    (QUESTIONS.contains(&*first.key) && !second.is("to"))
        || (AUXILIARIES.contains(&*first.key) && !is_command)
}

/// Whether a phrase has a blank to fill in.
pub(crate) fn is_template(phrase: &str) -> bool {
    phrase.contains(['[', '{', '<', '…', '*', '|', '$', '"'])
        || phrase.contains("...")
        || phrase.split([' ', '?', '.', ',']).any(|word| matches!(word, "X" | "Y" | "Z" | "N"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_situation_is_reported_in_the_first_person() {
        assert_eq!(remark("you have a flat tyre").as_deref(), Some("I have a flat tyre"));
        assert_eq!(
            remark("a tap keeps dripping at night").as_deref(),
            Some("my tap keeps dripping at night")
        );
        assert_eq!(remark("early sowing is possible"), None);
        assert_eq!(remark("the user is unsure of the route"), None);
    }

    #[test]
    fn only_whole_requests_are_kept_as_they_are() {
        assert!(is_whole_request("who owes what", false));
        assert!(is_whole_request("my oven keeps tripping", true));
        for fragment in ["bill splitting", "write a toast for", "split the bill for [names]"] {
            assert!(!is_whole_request(fragment, true), "{fragment}");
        }
    }
}
