//! The phrase lists of `data/review/cues.toml`, all searched in one pass.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::base::text::Language;

/// From a cue's name and a language's to phrases with commas between.
type Lists = BTreeMap<String, BTreeMap<String, String>>;

static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/review/cues.toml")).expect("the cue lists are valid")
});

struct Pattern {
    cue: Cue,
    /// Written `^phrase`: it counts only at the start.
    opens: bool,
    /// Written `phrase*`: its last word may go on.
    is_prefix: bool,
}

static SEARCH: LazyLock<(AhoCorasick, Vec<Pattern>)> = LazyLock::new(|| {
    let (phrases, patterns): (Vec<_>, Vec<_>) = Cue::all()
        .zip(LISTS.values())
        .flat_map(|((_, cue), lists)| {
            let phrases = lists.values().flat_map(|list| list.split(',')).map(str::trim);
            phrases.filter(|phrase| !phrase.is_empty()).map(move |phrase| {
                let opens = phrase.starts_with('^');
                let is_prefix = phrase.ends_with('*');
                (phrase.trim_matches(['^', '*']), Pattern { cue, opens, is_prefix })
            })
        })
        .unzip();
    (AhoCorasick::new(phrases).expect("the cue lists are small"), patterns)
});

/// One list of phrases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cue(usize);

impl Cue {
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        LISTS.keys().enumerate().map(|(at, name)| (name.as_str(), Self(at)))
    }

    pub fn named(name: &str) -> Self {
        Self(LISTS.keys().position(|key| key == name).expect("a cue of the data file"))
    }

    /// Whether it has phrases for a language, so that finding none means something.
    pub fn covers(self, language: Language) -> bool {
        LISTS.values().nth(self.0).is_some_and(|lists| lists.contains_key(&language.to_string()))
    }
}

/// The lists that a piece of text has a phrase of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Cues(u128);

impl Cues {
    pub fn of(text: &str) -> Self {
        let text = text.to_lowercase().replace('’', "'");
        let (search, patterns) = &*SEARCH;
        let in_word = |c: char| c.is_alphanumeric() && !crate::base::text::is_cjk(c);
        let mut bits = 0;
        for found in search.find_overlapping_iter(&text) {
            let pattern = &patterns[found.pattern()];
            let before = &text[..found.start()];
            let phrase = &text[found.range()];
            let starts = if pattern.opens {
                !before.contains(char::is_alphabetic)
            } else {
                !(before.ends_with(in_word) && phrase.starts_with(in_word))
            };
            let goes_on = phrase.ends_with(in_word) && text[found.end()..].starts_with(in_word);
            if starts && (pattern.is_prefix || !goes_on) {
                bits |= 1 << pattern.cue.0;
            }
        }
        Self(bits)
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0 >> cue.0 & 1 == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_match_whole_words() {
        let has = |text, name| Cues::of(text).has(Cue::named(name));
        assert!(has("Known Pitfalls", "heading.pitfalls") && has("常见错误", "heading.pitfalls"));
        assert!(has("It may be, perhaps.", "says.hedge") && !has("Perhapsy", "says.hedge"));
        assert!(has("Never guess", "says.rule") && !has("It never rains", "says.rule"));
        assert!(Cue::all().count() <= u128::BITS as usize);
    }
}
