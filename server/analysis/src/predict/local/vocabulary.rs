//! What is known of words outside any one library: how rare they are.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::keys::{Key, key};
use crate::base::text::lexicon::lines;
use crate::base::text::{self, Language};
use crate::syntax::skill::Skill;

/// The share of descriptions that have a word of rarity 1.
const RAREST: f32 = 1e-4;

/// A word is listed only if this many libraries use it.
const LIBRARIES: usize = 4;

/// Added to a library's size, so that a small one doesn't make its words look common.
const PADDING: f32 = 30.0;

static TABLE: LazyLock<FxHashMap<Key, u8>> = LazyLock::new(|| {
    let mut table = FxHashMap::default();
    for mut row in lines(include_str!("../../../data/scores/rarity.txt")).map(str::split_whitespace)
    {
        let level: u8 = row.next().and_then(|level| level.parse().ok()).expect("a level");
        table.extend(row.map(|stem| (key(stem), level)));
    }
    table
});

/// From 0 for a word that every description has, to 1 for one that next to none has.
pub fn rarity(stem: &str) -> f32 {
    f32::from(rarity_percent(key(stem))) / 100.0
}

pub fn rarity_percent(stem: Key) -> u8 {
    TABLE.get(&stem).copied().unwrap_or(100)
}

/// Whether any description might have this word, as with "use", "user" and "says".
pub fn is_stock(stem: &str) -> bool {
    let rarity = rarity(stem);
    rarity <= 0.2 || (rarity <= 0.4 && text::is_everyday(stem)) || text::is_filler(stem)
}

/// The share of descriptions that have a word of this rarity.
pub fn frequency(rarity: f32) -> f32 {
    libm::expf(rarity * libm::logf(RAREST))
}

/// The text of `rarity.txt`, counted from the English descriptions of these libraries.
pub fn rarity_table(libraries: &[Vec<&Skill>]) -> String {
    let mut shares: BTreeMap<text::Stem, Vec<f32>> = BTreeMap::new();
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
