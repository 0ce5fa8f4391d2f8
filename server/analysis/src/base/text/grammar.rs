//! The little English grammar that reading a list of triggers needs. Words are in lower case.

use std::sync::LazyLock;

use super::lexicon::{WordSet, entries, section, word_file};

macro_rules! classes {
    ($($name:ident = $section:literal,)*) => {
        $(pub(crate) static $name: WordSet = LazyLock::new(|| {
            section(word_file!("grammar.txt"), $section).flat_map(str::split_whitespace).collect()
        });)*
    };
}

classes! {
    DETERMINERS = "determiner",
    PRONOUNS = "pronoun",
    QUESTIONS = "question",
    AUXILIARIES = "auxiliary",
    PARTICLES = "particle",
    NOUN_VERBS = "noun-verb",
    DOUBLING = "doubling",
    UNNAMED = "unnamed",
}

static VERBS: WordSet = LazyLock::new(|| {
    entries(word_file!("verbs.txt")).chain(entries(word_file!("light-verbs.txt"))).collect()
});

/// The form that a verb stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Base,
    /// "checks"
    Third,
    /// "checking"
    Gerund,
}

/// The base and form of a word that can be a verb.
pub(crate) fn verb(word: &str) -> Option<(String, Form)> {
    if is_base(word) {
        return Some((word.to_owned(), Form::Base));
    }
    if let Some(root) = word.strip_suffix("ing") {
        let undoubled = root.char_indices().last().map_or("", |(last, _)| &root[..last]);
        let bases = [root.to_owned(), format!("{root}e"), undoubled.to_owned()];
        let base = bases.into_iter().find(|base| is_base(base) && gerund(base) == word)?;
        return Some((base, Form::Gerund));
    }
    let root = word.strip_suffix('s')?;
    let bases = [
        Some(root.to_owned()),
        root.strip_suffix('e').map(str::to_owned),
        root.strip_suffix("ie").map(|root| format!("{root}y")),
    ];
    Some((bases.into_iter().flatten().find(|base| is_base(base))?, Form::Third))
}

/// A known verb, one with a prefix ("re-run"), or one with a verb's ending ("tokenize").
fn is_base(word: &str) -> bool {
    let root = ["re-", "auto-", "cross-", "double-", "de-", "fact-", "stress-", "sanity-"]
        .iter()
        .find_map(|prefix| word.strip_prefix(prefix))
        .unwrap_or(word);
    VERBS.contains(root)
        || root.strip_suffix("ise").is_some_and(|root| VERBS.contains(&*format!("{root}ize")))
        || (root.len() > 6
            && !root.contains('-')
            && (root.ends_with("ize") || root.ends_with("ify")))
}

/// "plan" to "planning".
pub(crate) fn gerund(base: &str) -> String {
    let root = base.rsplit('-').next().unwrap_or(base);
    let is_vowel = |c: &u8| b"aeiou".contains(c);
    let short = match root.as_bytes() {
        [onset @ .., vowel, last] => {
            !onset.iter().any(is_vowel) && is_vowel(vowel) && !b"aeiouwxy".contains(last)
        }
        _ => false,
    };
    if short || DOUBLING.contains(root) {
        format!("{base}{}ing", base.chars().last().unwrap_or_default())
    } else if base.len() > 2 && base.ends_with('e') && !base.ends_with("ee") {
        format!("{}ing", &base[..base.len() - 1])
    } else {
        format!("{base}ing")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn makes_gerunds() {
        let made = ["plan", "write", "debug", "fix", "see", "edit", "re-run", "clean"].map(gerund);
        assert_eq!(
            made.join(" "),
            "planning writing debugging fixing seeing editing re-running cleaning"
        );
    }

    #[test]
    fn finds_a_verbs_base() {
        assert_eq!(verb("verifies"), Some(("verify".into(), Form::Third)));
        assert_eq!(verb("mapping"), Some(("map".into(), Form::Gerund)));
        assert_eq!(verb("string"), None);
    }
}
