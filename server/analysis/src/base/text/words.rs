//! Cuts text into words, and reduces each to the stem that it is matched by.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::LazyLock;

use compact_str::CompactString;
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use itertools::Itertools;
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

/// What a word is matched by. A short one needs no allocation.
pub type Stem = CompactString;

/// A word. A Korean one is without its particle or ending.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub span: Span,
    pub stem: Stem,
    /// A function word, such as "the".
    pub stop: bool,
}

/// The words of `text`, in order.
pub fn words(text: &str, language: Language) -> Vec<Word> {
    let mut words = Vec::with_capacity(text.len() / 6);
    // A Japanese word may start in Han and end in Hiragana.
    let is_mixed = |script| matches!(script, Script::Han | Script::Hiragana);
    let runs = runs(text).coalesce(|first, next| {
        if first.0.end == next.0.start && is_mixed(first.1) && is_mixed(next.1) {
            Ok((first.0.start..next.0.end, Script::Han))
        } else {
            Err((first, next))
        }
    });
    for (span, script) in runs {
        match script {
            Script::Han | Script::Hiragana => push_unspaced(text, span, &mut words),
            Script::Hangul => words.push(hangul_word(text, span)),
            Script::Katakana => {
                let stem = Stem::new(fold(&text[span.clone()]).trim_end_matches('ー'));
                words.push(Word { span, stop: stem.is_empty(), stem });
            }
            _ => push_spaced(text, span, language, &mut words),
        }
    }
    words
}

/// The stems of the words that carry meaning, in order, repeats included.
pub fn content_stems(text: &str, language: Language) -> Vec<Stem> {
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
pub fn stem(word: &str, language: Language) -> Stem {
    let algorithm = match language {
        _ if word.len() > LONGEST_WORD => return word.into(),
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
    Stemmer::create(algorithm).stem(word).into()
}

/// Stemming is the dearest step of reading a text, and a library repeats a few thousand words.
fn english_stem(word: &str) -> Stem {
    thread_local!(static KNOWN: RefCell<FxHashMap<CompactString, Stem>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        if let Some(stem) = known.get(word) {
            return stem.clone();
        }
        if known.len() == STEMS_KEPT {
            known.clear();
        }
        let stem = Stem::new(Stemmer::create(Algorithm::English).stem(&usual_form(word)));
        known.insert(word.into(), stem.clone());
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
        // Most words are ASCII throughout, and bytes are quicker to test than characters.
        let is_plain = |byte: &u8| script == Script::Latin && byte.is_ascii_alphanumeric();
        let plain = rest.bytes().take_while(is_plain).count();
        let end = rest[plain..].char_indices().find(|&(i, c)| !goes_on(plain + i, c));
        let mut length = end.map_or(rest.len(), |(i, _)| plain + i);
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
        let stem = fold(head).into();
        words.push(Word { span: span.start..span.start + head.len(), stem, stop: true });
        span.start = span.end - tail.len();
    }
    let written = &text[span.clone()];
    let word = fold(written);
    let is_acronym = matches!(written, "IT" | "US" | "WHO");
    let stop = !is_acronym && is_stop(&word, language)
        || (word.len() == 1 && !matches!(written, "C" | "R"));
    let stem = if stop { word.into() } else { stem(&word, language) };
    words.push(Word { span, stem, stop });
}

/// Cuts Chinese or Japanese by a dictionary. Hiragana is grammar, so it is left out of a stem.
fn push_unspaced(text: &str, run: Span, words: &mut Vec<Word>) {
    static SEGMENTER: LazyLock<WordSegmenterBorrowed<'static>> =
        LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));
    for (start, end) in SEGMENTER.segment_str(&text[run.clone()]).tuple_windows() {
        let span = run.start + start..run.start + end;
        let written = &text[span.clone()];
        let han: Stem = written.chars().filter(|&c| Script::of(c) == Some(Script::Han)).collect();
        let stop = han.is_empty() || CJK_STOP_WORDS.contains(han.as_str());
        words.push(Word { span, stem: if stop { written.into() } else { han }, stop });
    }
}

fn hangul_word(text: &str, mut span: Span) -> Word {
    let word = fold(&text[span.clone()]);
    let root = KOREAN_ENDINGS
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|root| root.chars().count() >= 2))
        .unwrap_or(&word);
    // Decomposed syllables keep the whole word's span.
    if text[span.clone()].starts_with(root) {
        span.end = span.start + root.len();
    }
    Word { span, stem: root.into(), stop: CJK_STOP_WORDS.contains(root) }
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
        assert_eq!(stems("查询火车的时间"), "查询 火车 时间");
        assert_eq!(stems("サーバーの在庫をAPIで調べる"), "サーバ 在庫 api 調");
        assert_eq!(stems("재고를 정리합니다"), "재고 정리");
        assert_eq!(stems(&"재고를 정리합니다".nfd().collect::<String>()), "재고 정리");
    }

    #[test]
    fn chinese_japanese_and_korean_words_are_whole() {
        let shown = |text: &str| {
            let words = words(text, language(text)).into_iter().filter(|word| !word.stop);
            words.map(|word| &text[word.span]).join(" ")
        };
        assert_eq!(shown("整理会议记录"), "整理 会议 记录");
        assert_eq!(shown("時刻表を調べる"), "時刻表 調べる");
        assert_eq!(shown("데이터베이스를 정리합니다"), "데이터베이스 정리");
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
