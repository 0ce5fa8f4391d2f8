//! How rare a word is in skill descriptions at large.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::bag::{Key, key};

static TABLE: LazyLock<FxHashMap<Key, f32>> = LazyLock::new(|| {
    let lines = include_str!("../../data/scores/rarity.txt").lines();
    let rows = lines.filter_map(|line| {
        let (level, stems) = line.split_once(' ')?;
        let rarity = level.parse::<f32>().ok()? / 100.0;
        Some(stems.split(' ').map(move |stem| (key(stem), rarity)))
    });
    rows.flatten().collect()
});

/// From 0 for a word that most descriptions use, to 1 for one that the table lacks.
pub fn general(stem: Key) -> f32 {
    TABLE.get(&stem).copied().unwrap_or(1.0)
}
