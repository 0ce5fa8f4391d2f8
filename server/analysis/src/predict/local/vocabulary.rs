//! What is known of words outside any one library: how rare they are, and their synonyms.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::keys::{Key, key};
use crate::base::text::{self, Language};
use crate::syntax::skill::Skill;

/// The share of descriptions that have a word of rarity 1.
const RAREST: f32 = 1e-4;

/// A word is listed only if this many libraries use it.
const LIBRARIES: usize = 4;

/// Added to a library's size, so that a small one doesn't make its words look common.
const PADDING: f32 = 30.0;

/// What is known of one stem.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lore {
    /// From 0 for a word that every description has, to 1 for one that next to none has.
    pub rarity: f32,
    /// Synonyms have the same one.
    pub sense: Option<NonZeroU8>,
}

const UNKNOWN: Lore = Lore { rarity: 1.0, sense: None };

static TABLE: LazyLock<FxHashMap<Key, Lore>> = LazyLock::new(|| {
    let rows = |file: &'static str| file.lines().filter(|l| !l.is_empty() && !l.starts_with('#'));
    let mut table = FxHashMap::default();
    for mut row in rows(include_str!("../../../data/scores/rarity.txt")).map(str::split_whitespace)
    {
        let level: f32 = row.next().and_then(|level| level.parse().ok()).expect("a level");
        table.extend(row.map(|stem| (key(stem), Lore { rarity: level / 100.0, ..UNKNOWN })));
    }
    for (row, sense) in rows(include_str!("../../../data/scores/synonyms.txt")).zip(1..=u8::MAX) {
        for stem in text::content_stems(row, Language::English) {
            table.entry(key(&stem)).or_insert(UNKNOWN).sense = NonZeroU8::new(sense);
        }
    }
    table
});

pub fn lore(stem: Key) -> Lore {
    TABLE.get(&stem).copied().unwrap_or(UNKNOWN)
}

/// From 0 for an everyday word to 1 for a very distinctive one.
pub fn rarity(stem: &str) -> f32 {
    lore(key(stem)).rarity
}

/// Whether any description might have this word, as with "use", "user" and "says".
pub fn is_stock(stem: &str) -> bool {
    let rarity = lore(key(stem)).rarity;
    rarity <= 0.2 || (rarity <= 0.4 && text::is_everyday(stem)) || text::is_filler(stem)
}

/// The share of descriptions that have a word of this rarity.
pub fn frequency(rarity: f32) -> f32 {
    libm::expf(rarity * libm::logf(RAREST))
}

/// The text of `rarity.txt`, counted from the English descriptions of these libraries.
pub fn rarity_table(libraries: &[Vec<&Skill>]) -> String {
    let mut shares: BTreeMap<String, Vec<f32>> = BTreeMap::new();
    for skills in libraries {
        let english = skills.iter().filter(|skill| skill.language == Language::English);
        let texts = english.map(|skill| skill.parts.positive_text(&skill.listing)).unique();
        let stems = texts.map(|text| text::content_stems(&text, Language::English)).collect_vec();
        for (stem, count) in stems.iter().flat_map(|stems| stems.iter().unique()).counts() {
            let share = count as f32 / (stems.len() as f32 + PADDING);
            shares.entry(stem.clone()).or_default().push(share);
        }
    }
    let mut levels: BTreeMap<u32, Vec<&str>> = BTreeMap::new();
    for (stem, shares) in shares.iter().filter(|entry| entry.1.len() >= LIBRARIES) {
        let share = shares.iter().sum::<f32>() / libraries.len() as f32;
        let level = 5 * (20.0 * libm::logf(share) / libm::logf(RAREST)).round() as u32;
        levels.entry(level.clamp(5, 95)).or_default().push(stem);
    }
    let rows = levels.iter().flat_map(|(level, stems)| {
        stems.chunks(12).map(move |stems| format!("{level} {}\n", stems.join(" ")))
    });
    let head = "# Stems by rarity in skill descriptions, from 0 (in all) to 100 (in 1 of 10,000).\n\
                # Written by `skill-analyzer fit DATA --rarity FILE`.\n";
    head.to_owned() + &rows.collect::<String>()
}
