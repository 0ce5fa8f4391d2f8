//! Words, stems, sentences and languages. Spans are in the text given.

pub(crate) mod grammar;
mod language;
pub(crate) mod lexicon;
pub(crate) mod markers;
mod quotes;
mod sentences;
pub(crate) mod tokens;
mod words;

pub use language::{Language, is_cjk, language};
pub use lexicon::{is_action_verb, is_everyday, is_filler};
pub use quotes::{Quotation, quotations};
pub use sentences::sentences;
pub use words::{Stem, Word, content_stems, normalise, stem, word_count, words};

use crate::base::span::Span;

/// `span` without the characters at either end that `strip` accepts.
pub(crate) fn trim_span(text: &str, span: Span, strip: impl Fn(char) -> bool) -> Span {
    let rest = text[span.clone()].trim_start_matches(&strip);
    let start = span.end - rest.len();
    start..start + rest.trim_end_matches(&strip).len()
}

/// `text` on one line, with one space between words.
pub fn one_line(text: &str) -> String {
    itertools::join(text.split_whitespace(), " ")
}
