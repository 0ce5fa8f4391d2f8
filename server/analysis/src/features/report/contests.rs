//! The pairs of skills past the pass band that their author hasn't accepted.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::library::SkillId;
use crate::lint::context::{Context, RIVALS_SHOWN};
use crate::lint::rules::RuleId;
use crate::predict::Analysis;
use crate::predict::conflict::Band;

/// A pair, without the details of a [`Conflict`](crate::predict::conflict::Conflict).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Contest {
    pub a: SkillId,
    pub b: SkillId,
    pub overlap: u8,
    pub band: Band,
    /// Whether it is among either skill's five worst, and so has a finding.
    pub is_shown: bool,
}

/// The pairs of `skills`, which are one copy each with their rivals. Worst first.
pub fn of(analysis: &Analysis, skills: &[(SkillId, &[(SkillId, u8)])]) -> Vec<Contest> {
    let chosen: FxHashMap<SkillId, SkillId> =
        skills.iter().map(|&(id, _)| (analysis.standing_copy(id), id)).collect();
    let chosen = |id| {
        let group = analysis.standing_copy(id);
        chosen.get(&group).copied().unwrap_or(group)
    };
    let contests = skills.par_iter().flat_map_iter(|&(id, rivals)| {
        let cx = Context::new(analysis, id);
        let open = rivals.iter().filter(move |&&(rival, _)| {
            !cx.accepts(rival) && !cx.silences(RuleId::OVERLAP, Some(rival))
        });
        open.enumerate().map(move |(rank, &(rival, overlap))| Contest {
            a: id.min(chosen(rival)),
            b: id.max(chosen(rival)),
            overlap,
            band: Band::of(overlap, &analysis.config().bands),
            is_shown: rank < RIVALS_SHOWN,
        })
    });
    let mut contests: Vec<Contest> = contests.filter(|pair| pair.band > Band::Pass).collect();
    contests.sort_by_key(|pair| (Reverse(pair.overlap), pair.a, pair.b, !pair.is_shown));
    contests.into_iter().unique_by(|pair| (pair.a, pair.b)).collect()
}

/// The pairs of these skills, from their descriptions alone.
pub fn among(analysis: &Analysis, ids: &[SkillId]) -> Vec<Contest> {
    let rivals = ids.par_iter().map(|&id| Context::new(analysis, id).rivals().to_vec());
    let rivals: Vec<Vec<(SkillId, u8)>> = rivals.collect();
    of(analysis, &ids.iter().copied().zip(rivals.iter().map(Vec::as_slice)).collect_vec())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::config::Config;
    use crate::testing::{self, skill_text};

    const TIDES: &str = "Looks up tide times for a harbour. Use when asked for high or low water.";

    fn twins(count: usize, config: &str) -> Vec<Contest> {
        let entry = |number: usize| {
            // Lone digits say nothing that could tell the skills apart.
            let name = format!("tides-{}", number.to_string().chars().join("-"));
            testing::entry(&format!("{name}/SKILL.md"), &skill_text(&name, TIDES), &[])
        };
        let entries = (0..count).map(entry).collect();
        let analysis = testing::analysis_of(entries, Config::parse(config).unwrap());
        among(&analysis, &analysis.ids().collect_vec())
    }

    #[test]
    fn each_pair_comes_once_unless_it_is_accepted() {
        let found = twins(3, "accepted-pairs = [[\"tides-2\", \"tides-0\"]]");
        let pairs = found.iter().map(|pair| (pair.a, pair.b)).sorted().collect_vec();
        assert_eq!(pairs, [(0, 1), (1, 2)]);
    }

    #[test]
    fn pairs_grow_in_step_with_the_skills() {
        let found = twins(200, "");
        assert!((200..=200 * 20).contains(&found.len()), "{}", found.len());
        assert!(found.iter().filter(|pair| pair.is_shown).count() <= 200 * RIVALS_SHOWN);
    }
}
