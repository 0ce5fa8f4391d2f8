//! Short phrases cut from requests and descriptions, fit to be written into a description.
//!
//! A phrase is always a stretch of the original words, cut where a person would pause. Only a
//! verb's form and a word such as "my" are ever changed.

mod cut;
mod request;
mod reword;
mod topics;

pub use request::{as_exclusion, as_request, heart};
pub(crate) use reword::article;
pub use topics::topics;

use crate::base::text::lexicon::is_small_talk;
use crate::base::text::{Language, content_stems, one_line, sentences, word_count};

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

/// In other languages nothing is cut: a short first sentence is taken whole.
fn whole(text: &str) -> Option<String> {
    let sentence = sentences(text).into_iter().next()?;
    let text = text[sentence].trim_end_matches(['.', '?', '!', '。', '？', '！']).trim_end();
    let is_plain = !text.contains([',', '，', '、', ':', '：', '"', '(', '（', '—', '…']);
    (is_plain && word_count(text) <= cut::LONGEST && !is_generic(text)).then(|| one_line(text))
}

#[cfg(test)]
mod tests {
    use super::*;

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
