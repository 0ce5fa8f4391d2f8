//! The few skills nearest to a request, which its verdict depends on.
//!
//! The router can't say which these are: its scores move with every description in the library,
//! and with the model in use. This measure takes one request and one skill, in whole numbers, so
//! it is the same on every machine and no third skill can change it.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::text;
use crate::library::SkillId;
use crate::predict::rarity;
use crate::syntax::skill::Stems;
use crate::syntax::verdicts::Stamp;

/// Added to a description's length in words, so that a very short one isn't near to everything.
const PADDING: u32 = 40;

/// A request's content words, each with how rare it is among skills at large.
pub struct Words(Vec<(u64, u32)>);

impl Words {
    pub fn of(request: &str) -> Self {
        let stems = text::content_stems(request, text::language(request));
        let weighed = stems.iter().unique().map(|stem| {
            let rarity = (rarity(stem) * 100.0).round() as u32;
            (Stems::key(stem), rarity * rarity)
        });
        Self(weighed.collect())
    }

    /// 0 when the skill has none of these words.
    pub fn nearness(&self, skill: &Stems) -> u32 {
        let shared = self.0.iter().filter(|(key, _)| skill.keys().binary_search(key).is_ok());
        shared.map(|(_, weight)| weight).sum::<u32>() / (skill.len() as u32 + PADDING)
    }
}

/// The skills that have each word.
#[derive(Default)]
pub struct Postings {
    skills: FxHashMap<u64, Vec<SkillId>>,
    lengths: FxHashMap<SkillId, u32>,
}

impl Postings {
    pub fn add(&mut self, id: SkillId, stems: &Stems) {
        self.lengths.insert(id, stems.len() as u32);
        for &key in stems.keys() {
            self.skills.entry(key).or_default().push(id);
        }
    }

    /// What [`Words::nearness`] gives for each skill that has any of the words.
    pub fn nearness(&self, words: &Words) -> impl Iterator<Item = (SkillId, u32)> {
        let mut sums: FxHashMap<SkillId, u32> = FxHashMap::default();
        for (key, weight) in &words.0 {
            for &id in self.skills.get(key).into_iter().flatten() {
                *sums.entry(id).or_default() += weight;
            }
        }
        sums.into_iter().map(|(id, sum)| (id, sum / (self.lengths[&id] + PADDING)))
    }
}

/// The `count` nearest, nearest first. A tie goes by the stamp, so a file's path plays no part.
pub fn best<'a>(
    scored: impl Iterator<Item = (SkillId, u32, &'a Stamp)>,
    count: usize,
) -> Vec<(SkillId, u32, &'a Stamp)> {
    let near = scored.filter(|&(_, nearness, _)| nearness > 0);
    near.k_smallest_by_key(count, |&(id, nearness, stamp)| (Reverse(nearness), stamp, id)).collect()
}
