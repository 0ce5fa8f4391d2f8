//! Cuts text into words, and reduces each to the stem that it is matched by.

use std::borrow::Cow;
use std::cell::RefCell;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::language::{Language, Script};
use super::lexicon::{CJK_STOP_WORDS, FORMS, KOREAN_ENDINGS, is_stop};
use crate::base::span::Span;

/// Anything longer is a hash or an address, and is not stemmed.
const LONGEST_WORD: usize = 64;

/// How many stems each thread remembers.
const STEMS_KEPT: usize = 14_000;

/// A word, or in Chinese, Japanese and Korean a pair of characters. Pairs overlap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub span: Span,
    pub stem: String,
    /// A function word, such as "the".
    pub stop: bool,
}

/// The words of `text`, in order.
pub fn words(text: &str, language: Language) -> Vec<Word> {
    let mut words = Vec::with_capacity(text.len() / 6);
    for (span, script) in runs(text) {
        match script {
            Script::Han => push_han(text, span, &mut words),
            Script::Hangul => push_hangul(text, span, &mut words),
            Script::Hiragana | Script::Katakana => {
                let stem = fold(&text[span.clone()]).trim_end_matches('ー').to_owned();
                let stop = script == Script::Hiragana || stem.is_empty();
                words.push(Word { span, stem, stop });
            }
            _ => push_spaced(text, span, language, &mut words),
        }
    }
    words
}

/// The stems of the words that carry meaning, in order, repeats included.
pub fn content_stems(text: &str, language: Language) -> Vec<String> {
    words(text, language).into_iter().filter(|word| !word.stop).map(|word| word.stem).collect()
}

/// `text` without its case, punctuation, extra spacing and Unicode form.
pub fn normalise(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    let mut after_spaced = false;
    for (span, script) in runs(text) {
        if after_spaced && !script.is_cjk() {
            key.push(' ');
        }
        key.extend(fold(&text[span]).chars().filter(|&c| c != '\''));
        after_spaced = !script.is_cjk();
    }
    key
}

/// How many words a person would count. Two Chinese or Japanese characters make one.
pub fn word_count(text: &str) -> usize {
    let in_token = |token: &str| {
        if token.is_ascii() {
            return usize::from(token.bytes().any(|b| b.is_ascii_alphanumeric()));
        }
        let unspaced = |script: Script| script.is_cjk() && script != Script::Hangul;
        let characters: usize = runs(token)
            .filter(|(_, script)| unspaced(*script))
            .map(|(span, _)| fold(&token[span]).chars().count())
            .sum();
        let others = runs(token).filter(|(_, script)| !unspaced(*script)).count();
        if characters == 0 { others.min(1) } else { characters.div_ceil(2) + others }
    };
    text.split_whitespace().map(in_token).sum()
}

/// The stem of one lower-case word.
pub fn stem(word: &str, language: Language) -> String {
    let algorithm = match language {
        _ if word.len() > LONGEST_WORD => return word.to_owned(),
        _ if word.chars().next().and_then(Script::of) == Some(Script::Cyrillic) => {
            Algorithm::Russian
        }
        Language::French => Algorithm::French,
        Language::German => Algorithm::German,
        Language::Spanish => Algorithm::Spanish,
        Language::Portuguese => Algorithm::Portuguese,
        Language::Italian => Algorithm::Italian,
        Language::Dutch => Algorithm::Dutch,
        _ => return english_stem(word),
    };
    Stemmer::create(algorithm).stem(word).into_owned()
}

/// Stemming is the dearest step of reading a text, and a library repeats a few thousand words.
fn english_stem(word: &str) -> String {
    thread_local!(static KNOWN: RefCell<FxHashMap<Box<str>, Box<str>>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        if let Some(stem) = known.get(word) {
            return String::from(&**stem);
        }
        if known.len() == STEMS_KEPT {
            known.clear();
        }
        let stem = Stemmer::create(Algorithm::English).stem(&usual_form(word)).into_owned();
        known.insert(word.into(), stem.as_str().into());
        stem
    })
}

/// Brings "wrote" to "write", and "optimised" to "optimized".
fn usual_form(word: &str) -> Cow<'_, str> {
    if let Some(form) = FORMS.get(word) {
        return Cow::Borrowed(form);
    }
    match word.rsplit_once("is") {
        Some((root, ending @ ("e" | "es" | "ed" | "er" | "ers" | "ing" | "ation" | "ations")))
            if root.len() >= 5 && !root.ends_with(['v', 'c', 'w', 'a']) =>
        {
            Cow::Owned(format!("{root}iz{ending}"))
        }
        _ => Cow::Borrowed(word),
    }
}

/// A word in lower case, with composed accents and a straight apostrophe.
pub(crate) fn fold(word: &str) -> Cow<'_, str> {
    if !word.is_ascii() {
        let straight = word.chars().map(|c| if is_apostrophe(c) { '\'' } else { c });
        Cow::Owned(straight.nfkc().flat_map(char::to_lowercase).collect())
    } else if word.bytes().any(|b| b.is_ascii_uppercase()) {
        Cow::Owned(word.to_ascii_lowercase())
    } else {
        Cow::Borrowed(word)
    }
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | 'ʼ')
}

/// Runs of letters and digits in one script. "don't" and "C++" are one run each.
fn runs(text: &str) -> impl Iterator<Item = (Span, Script)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (offset, script) =
            text[at..].char_indices().find_map(|(i, c)| Some((i, Script::of(c)?)))?;
        let start = at + offset;
        let rest = &text[start..];
        let goes_on = |i: usize, c: char| {
            Script::of(c) == Some(script)
                || (!c.is_ascii() && is_combining_mark(c))
                || (is_apostrophe(c)
                    && script == Script::Latin
                    && rest[i + c.len_utf8()..].chars().next().and_then(Script::of) == Some(script))
        };
        let mut length =
            rest.char_indices().find(|&(i, c)| !goes_on(i, c)).map_or(rest.len(), |x| x.0);
        if length == 1 && rest.starts_with(char::is_alphabetic) {
            length +=
                ["++", "#"].iter().find(|s| rest[1..].starts_with(**s)).map_or(0, |s| s.len());
        }
        at = start + length;
        Some((start..at, script))
    })
}

fn push_spaced(text: &str, mut span: Span, language: Language, words: &mut Vec<Word>) {
    // "l'horaire" is two words.
    if matches!(language, Language::French | Language::Italian)
        && let Some((head, tail)) = text[span.clone()].split_once(is_apostrophe)
        && is_stop(&fold(head), language)
    {
        let stem = fold(head).into_owned();
        words.push(Word { span: span.start..span.start + head.len(), stem, stop: true });
        span.start = span.end - tail.len();
    }
    let written = &text[span.clone()];
    let word = fold(written);
    let is_acronym = matches!(written, "IT" | "US" | "WHO");
    let stop = !is_acronym && is_stop(&word, language)
        || (word.len() == 1 && !matches!(written, "C" | "R"));
    let stem = if stop { word.into_owned() } else { stem(&word, language) };
    words.push(Word { span, stem, stop });
}

fn push_han(text: &str, span: Span, words: &mut Vec<Word>) {
    let mut start = span.start;
    for (i, c) in text[span.clone()].char_indices() {
        let character = span.start + i..span.start + i + c.len_utf8();
        if CJK_STOP_WORDS.contains(&text[character.clone()]) {
            push_pairs(text, start..character.start, words);
            start = character.end;
            words.push(Word { span: character, stem: c.to_string(), stop: true });
        }
    }
    push_pairs(text, start..span.end, words);
}

fn push_hangul(text: &str, span: Span, words: &mut Vec<Word>) {
    let word = fold(&text[span.clone()]);
    let root = KOREAN_ENDINGS
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|root| root.chars().count() >= 2))
        .unwrap_or(&word);
    if text[span.clone()].starts_with(root) {
        push_pairs(text, span.start..span.start + root.len(), words);
    } else {
        // Decomposed syllables: each pair takes the whole word's span.
        let first = words.len();
        push_pairs(root, 0..root.len(), words);
        words[first..].iter_mut().for_each(|word| word.span = span.clone());
    }
}

/// Each pair of neighbouring characters, or a lone character.
fn push_pairs(text: &str, span: Span, words: &mut Vec<Word>) {
    let starts = text[span.clone()].char_indices().map(|(i, _)| span.start + i);
    let edges: Vec<usize> = starts.chain([span.end]).collect();
    for window in edges.windows(edges.len().clamp(2, 3)) {
        let span = window[0]..window[window.len() - 1];
        let stem = &text[span.clone()];
        words.push(Word { stop: CJK_STOP_WORDS.contains(stem), stem: stem.to_owned(), span });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::language;

    fn stems(text: &str) -> String {
        content_stems(text, language(text)).join(" ")
    }

    #[test]
    fn stems_english() {
        assert_eq!(stems("Don’t deploy the user's C++ builds"), "deploy user c++ build");
        assert_eq!(stems("optimised colours, wrote"), stems("Optimizing color; writes"));
    }

    #[test]
    fn folds_accents_and_elision() {
        assert_eq!(stems("l'horaire des mare\u{301}es"), stems("l’horaire des marées"));
        assert_eq!(stems("l'horaire du port"), "horair port");
    }

    #[test]
    fn segments_unspaced_scripts() {
        assert_eq!(stems("查询火车的票价"), "查询 询火 火车 票价");
        assert_eq!(stems("サーバーの在庫をAPIで調べる"), "サーバ 在庫 api 調");
        assert_eq!(stems("재고를 정리합니다"), "재고 정리");
        assert_eq!(stems(&"재고를 정리합니다".nfd().collect::<String>()), "재고 정리");
    }

    #[test]
    fn spans_are_exact() {
        let text = "😀 café\u{a0}menu";
        let found: Vec<_> =
            words(text, Language::English).into_iter().map(|word| &text[word.span]).collect();
        assert_eq!(found, ["café", "menu"]);
    }

    #[test]
    fn normalises_a_trigger() {
        assert_eq!(normalise("  What’s   the Follow-up?"), "whats the follow up");
        assert_eq!(normalise("优化 Prompt。"), normalise("优化prompt"));
    }

    #[test]
    fn counts_words() {
        assert_eq!(word_count("A well-known tool — it's quick."), 5);
        assert_eq!(word_count("查询火车票价，用 API"), 5);
    }
}
