//! `--against`: what changed since an earlier report.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::document::{Document, Totals};
use crate::io::output::{self, JSON_VERSION};
use crate::io::project::saved;

/// The parts of an earlier report's JSON that are compared.
#[derive(Deserialize)]
pub struct Earlier {
    health: f64,
    semantic: bool,
    totals: Totals,
    skills: Vec<EarlierSkill>,
    heatmap: EarlierHeatmap,
}

#[derive(Deserialize)]
struct EarlierSkill {
    path: String,
    health: Option<u32>,
}

#[derive(Deserialize)]
struct EarlierHeatmap {
    skills: Vec<String>,
    cells: Vec<(usize, usize, u8)>,
}

#[derive(Serialize)]
pub struct Comparison {
    pub health_before: f64,
    pub totals_before: Totals,
    /// The pairs that came, went or changed band. The largest move is first.
    pub pairs: Vec<PairChange>,
    /// The skills that came, went or changed health. The largest move is first.
    pub skills: Vec<SkillChange>,
}

/// An overlap is absent where the pair passed, or one of its skills wasn't there.
#[derive(Serialize)]
pub struct PairChange {
    pub a: String,
    pub b: String,
    pub before: Option<u8>,
    pub after: Option<u8>,
}

#[derive(Serialize)]
pub struct SkillChange {
    pub path: String,
    pub before: Option<u32>,
    pub after: Option<u32>,
}

impl Earlier {
    pub fn read(file: &Path) -> Result<Self> {
        saved::read(file, "the output of `report --format json`", JSON_VERSION)
    }

    pub fn compared_with(&self, now: &Document<'_>) -> Comparison {
        if self.semantic != now.semantic {
            output::warning(
                "only one of the two reports used the embedding model, so their scores differ for that reason too",
            );
        }
        let band = |overlap: Option<u8>| {
            overlap.map(|overlap| now.heatmap.bands.iter().filter(|&&top| overlap > top).count())
        };
        let pairs = side_by_side(
            overlaps(&self.heatmap.skills, &self.heatmap.cells),
            overlaps(&now.heatmap.skills, &now.heatmap.cells),
        );
        let pairs = pairs
            .filter(|&(_, before, after)| band(before) != band(after))
            .sorted_by_key(|(_, before, after)| !before.unwrap_or(0).abs_diff(after.unwrap_or(0)))
            .map(|([a, b], before, after)| PairChange { a: a.into(), b: b.into(), before, after });

        let skills = side_by_side(
            self.skills.iter().filter_map(|skill| Some((&*skill.path, skill.health?))).collect(),
            now.skills.iter().filter_map(|skill| Some((skill.path, skill.health?))).collect(),
        );
        let skills = skills
            .filter(|(_, before, after)| before != after)
            .sorted_by_key(|(_, before, after)| {
                !before.unwrap_or(100).abs_diff(after.unwrap_or(100))
            })
            .map(|(path, before, after)| SkillChange { path: path.into(), before, after });
        Comparison {
            health_before: self.health,
            totals_before: self.totals,
            pairs: pairs.collect(),
            skills: skills.collect(),
        }
    }
}

fn overlaps<'a>(
    skills: &'a [impl AsRef<str>],
    cells: &[(usize, usize, u8)],
) -> FxHashMap<[&'a str; 2], u8> {
    let pair = |&(a, b, overlap): &(usize, usize, u8)| {
        let a = skills.get(a)?.as_ref();
        let b = skills.get(b)?.as_ref();
        Some(([a.min(b), a.max(b)], overlap))
    };
    cells.iter().filter_map(pair).collect()
}

/// Each key of either map, in order, with its value in both.
fn side_by_side<K: Copy + Ord + std::hash::Hash, V: Copy>(
    before: FxHashMap<K, V>,
    after: FxHashMap<K, V>,
) -> impl Iterator<Item = (K, Option<V>, Option<V>)> {
    let keys = before.keys().chain(after.keys()).copied().sorted().dedup();
    keys.map(move |key| (key, before.get(&key).copied(), after.get(&key).copied()))
}
