//! Matches the patterns of `data/words/markers.txt` against tokens.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::lexicon::{section, word_file};
use super::tokens::{Token, tokens};

/// Bounds the work of a slot that repeats.
const MOST_REPEATS: usize = 6;

/// The patterns of one section of the file.
pub(crate) struct Markers {
    patterns: Vec<Vec<Slot>>,
    /// The patterns that can start with each word.
    by_first_word: FxHashMap<String, Vec<usize>>,
}

struct Slot {
    /// Each choice is a row of token keys.
    choices: Vec<Vec<String>>,
    optional: bool,
    repeats: bool,
}

macro_rules! markers {
    ($($name:ident = $section:literal,)*) => {
        $(pub(crate) static $name: LazyLock<Markers> = LazyLock::new(|| Markers::read($section));)*
    };
}

markers! {
    TRIGGER = "trigger",
    TRIGGER_ANYWHERE = "trigger-anywhere",
    TRIGGER_END = "trigger-end",
    EXCLUSION = "exclusion",
    EXCLUSION_ANYWHERE = "exclusion-anywhere",
    EXCLUSION_END = "exclusion-end",
    HANDOFF = "handoff",
    HANDOFF_END = "handoff-end",
    DISTINCTION = "distinction",
    OWNER = "owner",
    POINTER = "pointer",
    CONDITION = "condition",
    AFTER_NAME = "after-name",
    FIRST_RESPONSE = "first-response",
    SAYS = "says",
    INSTANCES = "instances",
    ASKS = "asks",
    SITUATION = "situation",
    CONJUNCTION = "conjunction",
    REMARK = "remark",
    CONTRAST = "contrast",
    REQUESTS_HEADING = "requests-heading",
    EXAMPLES_HEADING = "examples-heading",
    SPEAKER = "speaker",
    STANDING_RULE = "standing-rule",
    QUALIFIER = "qualifier",
    ROUTER = "router",
    ROUTES = "routes",
    SKILLS = "skills",
    ORDERS = "orders",
    EVERY_REQUEST = "every-request",
    NO_LIMIT = "no-limit",
}

impl Markers {
    fn read(name: &str) -> Self {
        let patterns: Vec<Vec<Slot>> = section(word_file!("markers.txt"), name)
            .map(|line| line.split(' ').map(Slot::read).collect())
            .collect();
        let mut by_first_word: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (id, slots) in patterns.iter().enumerate() {
            let openers = slots.iter().take_while(|slot| slot.optional).count() + 1;
            for choice in slots.iter().take(openers).flat_map(|slot| &slot.choices) {
                let ids = by_first_word.entry(choice[0].clone()).or_default();
                if ids.last() != Some(&id) {
                    ids.push(id);
                }
            }
        }
        Self { patterns, by_first_word }
    }

    /// How many tokens the longest marker at the start of `tokens` takes.
    pub fn opening(&self, tokens: &[Token]) -> Option<usize> {
        let ids = self.by_first_word.get(&*tokens.first()?.key)?;
        ids.iter().filter_map(|&id| longest(&self.patterns[id], tokens, 0)).max()
    }

    pub fn opens(&self, tokens: &[Token]) -> bool {
        self.opening(tokens).is_some()
    }

    /// `tokens` without the marker that opens them, if one does.
    pub fn strip<'t, 'a>(&self, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
        &tokens[self.opening(tokens).unwrap_or(0)..]
    }

    /// Where the first marker outside brackets starts.
    pub fn find(&self, tokens: &[Token]) -> Option<usize> {
        (0..tokens.len()).find(|&i| tokens[i].depth == 0 && self.opens(&tokens[i..]))
    }
}

impl Slot {
    fn read(slot: &str) -> Self {
        let keys = |choice: &str| {
            let words = choice.replace('_', " ");
            tokens(&words, 0..words.len()).into_iter().map(|t| t.key.into_owned()).collect()
        };
        Self {
            choices: slot.trim_end_matches(['?', '*']).split('|').map(keys).collect(),
            optional: slot.ends_with(['?', '*']),
            repeats: slot.ends_with('*'),
        }
    }
}

fn longest(slots: &[Slot], tokens: &[Token], repeated: usize) -> Option<usize> {
    let Some((slot, later)) = slots.split_first() else { return Some(0) };
    let skipped = if slot.optional { longest(later, tokens, 0) } else { None };
    let again = slot.repeats && repeated < MOST_REPEATS;
    let fits = |choice: &&Vec<String>| {
        choice.len() <= tokens.len() && choice.iter().zip(tokens).all(|(key, token)| token.is(key))
    };
    let taken = slot.choices.iter().filter(fits).filter_map(|choice| {
        let rest = &tokens[choice.len()..];
        let more = if again { longest(slots, rest, repeated + 1) } else { longest(later, rest, 0) };
        Some(choice.len() + more?)
    });
    taken.max().max(skipped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_longest_marker() {
        let length = |text: &str| TRIGGER.opening(&tokens(text, 0..text.len()));
        assert_eq!(length("Also USE this\u{a0}skill  when: packing"), Some(6));
        assert_eq!(length("触发词：打包"), Some(4));
        assert_eq!(length("Uses boxes"), None);
    }
}
