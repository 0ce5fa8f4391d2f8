//! The word lists of `data/words`, each read on first use.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Language, Stem, stem};

/// The text of a file in `data/words`.
macro_rules! word_file {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/words/", $name))
    };
}
pub(crate) use word_file;

pub(crate) type WordSet = LazyLock<FxHashSet<&'static str>>;
type StemSet = LazyLock<FxHashSet<Stem>>;

/// A word file's lines, without comments and blanks.
pub(crate) fn lines(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// A word file's words.
pub(crate) fn entries(file: &'static str) -> impl Iterator<Item = &'static str> {
    lines(file).flat_map(str::split_whitespace)
}

/// The lines under `[name]` in a word file.
pub(crate) fn section(file: &'static str, name: &str) -> impl Iterator<Item = &'static str> {
    let heading = format!("[{name}]");
    lines(file)
        .skip_while(move |line| *line != heading)
        .skip(1)
        .take_while(|line| !line.starts_with('['))
}

fn stems(file: &'static str) -> FxHashSet<Stem> {
    entries(file).map(|word| stem(word, Language::English)).collect()
}

/// Each language that is written with spaces, and its function words.
pub(super) const STOP_LISTS: [(Language, &str); 8] = [
    (Language::English, word_file!("stop/english.txt")),
    (Language::French, word_file!("stop/french.txt")),
    (Language::Spanish, word_file!("stop/spanish.txt")),
    (Language::German, word_file!("stop/german.txt")),
    (Language::Portuguese, word_file!("stop/portuguese.txt")),
    (Language::Italian, word_file!("stop/italian.txt")),
    (Language::Dutch, word_file!("stop/dutch.txt")),
    (Language::Russian, word_file!("stop/russian.txt")),
];

static STOP_WORDS: LazyLock<FxHashMap<&str, u16>> = LazyLock::new(|| {
    let mut table = FxHashMap::default();
    for (language, file) in STOP_LISTS {
        for word in entries(file) {
            *table.entry(word).or_default() |= language.bit();
        }
    }
    table
});

pub(super) static CJK_STOP_WORDS: WordSet =
    LazyLock::new(|| entries(word_file!("stop/cjk.txt")).collect());

pub(super) static KOREAN_ENDINGS: LazyLock<Vec<&str>> =
    LazyLock::new(|| entries(word_file!("korean-endings.txt")).collect());

/// From an irregular or regional form to the word that stands for it.
pub(super) static FORMS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let families = lines(word_file!("forms.txt")).filter_map(|line| line.split_once(' '));
    families.flat_map(|(word, forms)| forms.split(' ').map(move |form| (form, word))).collect()
});

/// The languages in which a lower-case word is a function word, as `Language::bit`s.
pub(super) fn stop_languages(word: &str) -> u16 {
    STOP_WORDS.get(word).copied().unwrap_or(0)
}

/// Is this lower-case word a function word? English ones count in every language, since
/// descriptions in other languages quote English requests.
pub(crate) fn is_stop(word: &str, language: Language) -> bool {
    stop_languages(word) & (language.bit() | Language::English.bit()) != 0
}

/// Is this the stem of an English verb that names a concrete job, unlike "help" or "handle"?
pub fn is_action_verb(stem: &str) -> bool {
    static STEMS: StemSet = LazyLock::new(|| stems(word_file!("verbs.txt")));
    STEMS.contains(stem)
}

/// Is this the stem of an English word too general to be a domain noun?
pub fn is_everyday(stem: &str) -> bool {
    static STEMS: StemSet = LazyLock::new(|| stems(word_file!("everyday.txt")));
    STEMS.contains(stem) || is_filler(stem)
}

/// Is this the stem of an English word that pads a request, such as "please" or "want"?
pub fn is_filler(stem: &str) -> bool {
    static STEMS: StemSet = LazyLock::new(|| stems(word_file!("filler.txt")));
    STEMS.contains(stem)
}

/// Is this the stem of a word that comes up in any conversation, such as "tell" or "news"?
pub(crate) fn is_small_talk(stem: &str) -> bool {
    static STEMS: StemSet = LazyLock::new(|| stems(word_file!("small-talk.txt")));
    STEMS.contains(stem) || is_filler(stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_looked_up_by_stem() {
        let of = |word| stem(word, Language::English);
        assert!(is_action_verb(&of("deploys")) && is_action_verb(&of("summarising")));
        assert!(!is_action_verb(&of("helps")) && !is_action_verb(&of("handles")));
        assert!(is_everyday(&of("things")) && !is_everyday(&of("invoices")));
        assert!(is_filler(&of("please")) && !is_filler(&of("review")));
    }
}
