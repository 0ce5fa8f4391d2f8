//! Cuts text into sentences.

use super::{is_cjk, quotations, trim_span};
use crate::base::span::Span;

/// A full stop after one of these ends no sentence.
const ABBREVIATIONS: [&str; 14] = [
    "e.g", "i.e", "eg", "vs", "cf", "incl", "approx", "esp", "ex", "z.b", "bzw", "u.s", "dr", "mr",
];

/// The sentences of `text`, trimmed. A stop inside a quotation or a file name ends none, and
/// neither does a line break that only wraps a sentence.
pub fn sentences(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut cut = |end: usize| {
        let span = trim_span(text, start..end, char::is_whitespace);
        if text[span.clone()].contains(char::is_alphanumeric) {
            found.push(span);
        }
        start = end;
    };
    let mut quotes = quotations(text).into_iter().peekable();
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let before = &text[..at];
        let after = &text[end..];
        let ends = if let Some(quote) = quotes.next_if(|quote| quote.outer.end == end) {
            let inner = &text[quote.inner];
            inner.ends_with(['.', '?', '!'])
                && after.starts_with(char::is_whitespace)
                && opens(after)
        } else if quotes.peek().is_some_and(|quote| quote.outer.start <= at) {
            false
        } else {
            match c {
                '。' | '！' | '？' => true,
                '.' => full_stop_ends(before, after),
                '!' | '?' => after.starts_with(char::is_whitespace) && opens(after),
                '\n' => line_break_ends(before, after),
                _ => false,
            }
        };
        if ends {
            cut(end);
        }
    }
    cut(text.len());
    found
}

/// Does the next word look like the first of a sentence?
fn opens(after: &str) -> bool {
    after.trim_start().starts_with(|c: char| c.is_uppercase() || is_cjk(c))
}

fn full_stop_ends(before: &str, after: &str) -> bool {
    if !after.starts_with(char::is_whitespace) {
        return false;
    }
    let word = before.rsplit(|c: char| c.is_whitespace() || c == '(').next().unwrap_or("");
    if word.ends_with("etc") || word.ends_with('.') {
        return opens(after);
    }
    !ABBREVIATIONS.iter().any(|short| word.eq_ignore_ascii_case(short))
}

fn line_break_ends(before: &str, after: &str) -> bool {
    let line = before.trim_end_matches([' ', '\t', '\r']);
    let next = after.trim_start_matches([' ', '\t', '\r']);
    if line.ends_with([':', '：', ',', '，', '、', '\n']) || next.starts_with(['-', '*', '•'])
    {
        return false;
    }
    let last_word = line.rsplit(char::is_whitespace).next().unwrap_or("");
    let wraps = super::lexicon::is_stop(last_word, super::Language::English);
    next.starts_with('\n') || (!wraps && next.starts_with(char::is_uppercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> Vec<&str> {
        sentences(text).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn stops_inside_names_and_quotations_end_nothing() {
        assert_eq!(
            cut("Reads .env, e.g. Node.js ones. Say \"why? Tell me\" or 'go.' Done"),
            ["Reads .env, e.g. Node.js ones.", "Say \"why? Tell me\" or 'go.'", "Done"]
        );
    }

    #[test]
    fn only_some_line_breaks_end_a_sentence() {
        assert_eq!(
            cut("Plans trips to\nRome and\nback\nUse when:\n- packing\n\nkeywords"),
            ["Plans trips to\nRome and\nback", "Use when:\n- packing", "keywords"]
        );
    }

    #[test]
    fn reads_full_width_stops() {
        assert_eq!(cut("查询票价。比较车次！"), ["查询票价。", "比较车次！"]);
    }
}
