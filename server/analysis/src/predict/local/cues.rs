//! What a listing's form says about its place among other skills.

use std::sync::LazyLock;

use super::keys::{Key, key, key_set};
use super::vocabulary::is_stock;
use super::wording::Wording;
use crate::base::text::lexicon::lines;
use crate::base::text::{self, Language, Word};
use crate::syntax::skill::Skill;

/// Words that place a skill in a sequence, as in "use after the plan is signed".
const SEQUENCE: [&str; 4] = ["after", "before", "once", "following"];

/// How many words after one of those may name the other stage.
const REACH: usize = 7;

/// File types that a skill's name gives without a dot.
const FORMATS: [&str; 12] =
    ["csv", "docx", "epub", "gif", "json", "pdf", "png", "pptx", "svg", "xlsx", "xml", "yaml"];

/// Whether a listing names a slash command. Such a skill is mostly asked for by name.
pub fn has_command(listing: &str) -> bool {
    listing.split([' ', '`', '"', '\'', '(', '\n']).any(|word| {
        let name = word.strip_prefix('/').unwrap_or("");
        name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.contains('/')
    })
}

/// The words for what comes before or after the skill's own work.
pub fn other_stages(wording: &Wording) -> Vec<Key> {
    let is_marker = |word: &&Word| {
        SEQUENCE.iter().any(|marker| wording.text[word.span.clone()].eq_ignore_ascii_case(marker))
    };
    let named = wording.phrases.iter().flat_map(|words| {
        let markers = words.iter().enumerate().filter(|(_, word)| is_marker(word));
        markers.flat_map(|(at, _)| words[at + 1..].iter().take(REACH))
    });
    key_set(named.filter(|word| !word.stop).map(|word| key(&word.stem)))
}

/// The file types in a skill's name, and those that its triggers give as an extension: ".mid".
pub fn file_types(skill: &Skill) -> Vec<Key> {
    let named = skill.name.split(['-', '_', ' ']).filter(|word| FORMATS.contains(word));
    let words = skill
        .parts
        .triggers
        .iter()
        .flat_map(|trigger| trigger.text.split([' ', '/', '(', ')', '`', ',']));
    let extensions = words.filter_map(|word| word.trim_start_matches('*').strip_prefix('.'));
    // ".NET" is a product, and ".github" a folder.
    let is_extension = |word: &&str| {
        (2..=4).contains(&word.len())
            && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    };
    let types = named.chain(extensions.filter(is_extension));
    key_set(types.map(|word| key(text::stem(word, skill.language))))
}

/// From what to what the name and the opening phrase convert: the nearest words around "to".
pub fn directions(wording: &Wording) -> Vec<[Key; 2]> {
    let is_telling = |word: &&Word| !word.stop && !is_stock(&word.stem);
    let mut found = Vec::new();
    for words in wording.phrases.iter().take(2) {
        let Some(at) = words.iter().position(|word| word.stem == "to" || word.stem == "into")
        else {
            continue;
        };
        let from = words[..at].iter().rev().filter(is_telling).take(2);
        let to = words[at..].iter().filter(is_telling).take(2);
        found.extend(from.flat_map(|from| to.clone().map(|to| [key(&from.stem), key(&to.stem)])));
    }
    found
}

/// Whether two stems name actions that undo each other.
pub fn are_opposites(a: Key, b: Key) -> bool {
    static PAIRS: LazyLock<Vec<[Key; 2]>> = LazyLock::new(|| {
        let rows = lines(include_str!("../../../data/scores/opposites.txt"));
        let stem = |word| key(text::stem(word, Language::English));
        rows.filter_map(|row| row.split_once(' ')).map(|(a, b)| [stem(a), stem(b)]).collect()
    });
    PAIRS.contains(&[a, b]) || PAIRS.contains(&[b, a])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_no_command() {
        assert!(has_command("Use when the user invokes `/sow`."));
        assert!(!has_command("Reads /etc/beds and rows and/or columns."));
    }

    #[test]
    fn a_stage_is_named_after_its_marker() {
        let wording = Wording::of("Waters beds after the sowing, and weeds.", Language::English);
        assert_eq!(other_stages(&wording), [key("sow")]);
    }
}
