//! Groups of skills that are confused with each other, and an order that keeps each together.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::contests::Contest;
use crate::library::SkillId;
use crate::predict::Analysis;
use crate::predict::conflict::Band;

/// How many of a cluster's pairs are read for its words, and how many words each gives.
const PAIRS_READ: usize = 40;
const WORDS: usize = 6;

/// Skills that are connected by pairs in the fail band or worse.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cluster {
    /// The closest are next to each other.
    pub skills: Vec<SkillId>,
    pub pairs: usize,
    pub worst: u8,
    /// What they fight over, most contested first.
    pub keywords: Vec<String>,
}

/// The clusters, largest first. `contests` are worst first.
pub fn of(analysis: &Analysis, contests: &[Contest]) -> Vec<Cluster> {
    let failing = || contests.iter().filter(|contest| contest.band >= Band::Fail);
    let groups = link(failing());
    let numbered = groups.iter().enumerate();
    let number: FxHashMap<SkillId, usize> =
        numbered.flat_map(|(number, ids)| ids.iter().map(move |&id| (id, number))).collect();
    let pairs = failing().into_group_map_by(|contest| number[&contest.a]);
    let clusters = groups.into_iter().enumerate().map(|(number, skills)| {
        let pairs = &pairs[&number];
        let keywords = keywords(analysis, pairs);
        Cluster { skills, pairs: pairs.len(), worst: pairs[0].overlap, keywords }
    });
    clusters.sorted_by_key(|cluster| Reverse((cluster.skills.len(), cluster.worst))).collect()
}

/// The rows of a heatmap: each cluster in turn, then the other skills that are in a pair.
pub fn order(clusters: &[Cluster], contests: &[Contest]) -> Vec<SkillId> {
    let clustered = clusters.iter().flat_map(|cluster| &cluster.skills).copied().collect_vec();
    let placed: FxHashSet<SkillId> = clustered.iter().copied().collect();
    let free = |contest: &&Contest| !placed.contains(&contest.a) && !placed.contains(&contest.b);
    let groups = link(contests.iter().filter(free)).into_iter();
    let linked = groups.sorted_by_key(|group| Reverse(group.len())).flatten();
    let loose = contests.iter().flat_map(|contest| [contest.a, contest.b]);
    clustered.into_iter().chain(linked).chain(loose).unique().collect()
}

/// Single linkage: each pair in turn joins the lists that its two skills are in.
fn link<'a>(contests: impl Iterator<Item = &'a Contest>) -> Vec<Vec<SkillId>> {
    let mut groups: Vec<Vec<SkillId>> = Vec::new();
    let mut group_of = FxHashMap::<SkillId, usize>::default();
    for contest in contests {
        let [a, b] = [contest.a, contest.b].map(|id| {
            *group_of.entry(id).or_insert_with(|| {
                groups.push(vec![id]);
                groups.len() - 1
            })
        });
        if a != b {
            let (large, small) = if groups[a].len() >= groups[b].len() { (a, b) } else { (b, a) };
            let moved = std::mem::take(&mut groups[small]);
            group_of.extend(moved.iter().map(|&id| (id, large)));
            groups[large].extend(moved);
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}

fn keywords(analysis: &Analysis, pairs: &[&Contest]) -> Vec<String> {
    let mut votes = FxHashMap::<String, usize>::default();
    for contest in pairs.iter().take(PAIRS_READ) {
        let shared = analysis.predictor().pair(contest.a, contest.b).shared_keywords;
        for (rank, word) in shared.into_iter().take(WORDS).enumerate() {
            *votes.entry(word).or_default() += 2 * WORDS - rank;
        }
    }
    let ranked = votes.into_iter().map(|(word, votes)| (Reverse(votes), word)).sorted();
    let language = analysis.skill(pairs[0].a).language;
    let words = ranked.map(|(_, word)| word);
    words.unique_by(|word| crate::base::text::content_stems(word, language)).take(WORDS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::config::Bands;
    use crate::testing;

    #[test]
    fn failing_pairs_make_clusters_and_warnings_do_not() {
        let analysis = testing::described(&[
            ("a", "Bakes sourdough."),
            ("b", "Reads tides."),
            ("c", "Proves sourdough."),
            ("d", "Charts tides."),
            ("e", "Predicts tides."),
            ("f", "Sails."),
            ("g", "Rows."),
            ("h", "Swims."),
        ]);
        let contests = [(0, 2, 95), (1, 4, 80), (3, 4, 51), (2, 3, 50), (3, 7, 40), (5, 6, 30)];
        let contests = contests.map(|(a, b, overlap)| Contest {
            a,
            b,
            overlap,
            band: Band::of(overlap, &Bands::default()),
            is_shown: true,
        });
        let clusters = of(&analysis, &contests);
        let cluster = |skills: &[SkillId], pairs, worst, word: &str| Cluster {
            skills: skills.into(),
            pairs,
            worst,
            keywords: vec![word.into()],
        };
        assert_eq!(
            clusters,
            [cluster(&[1, 4, 3], 2, 80, "tides"), cluster(&[0, 2], 1, 95, "sourdough")]
        );
        assert_eq!(order(&clusters, &contests), [1, 4, 3, 0, 2, 5, 6, 7]);
    }
}
