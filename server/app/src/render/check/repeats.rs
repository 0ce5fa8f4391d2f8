//! What the terminal says only once: a pair, and a message that many skills share.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use skill_analysis::{Finding, RuleId};

use super::shown::Shown;

/// Leaves out each finding that another of the same rule already points at, from the other side.
pub fn once_per_pair(mut findings: Vec<Shown<'_>>) -> Vec<Shown<'_>> {
    let mut pairs = FxHashSet::default();
    let mut pointed_at = FxHashSet::default();
    let mut is_repeat = vec![false; findings.len()];
    for at in (0..findings.len()).sorted_by_key(|&at| Reverse(findings[at].finding.severity)) {
        let Shown { id, finding, .. } = findings[at];
        let Some(rival) = finding.rival else { continue };
        if finding.rule == RuleId::OVERLAP {
            // One sentence may overlap with several rivals, so its place doesn't tell which is meant.
            is_repeat[at] = !pairs.insert((id.min(rival), id.max(rival)));
        } else if pointed_at.contains(&(finding.rule, id, &finding.span)) {
            is_repeat[at] = true;
        } else {
            pointed_at.extend(finding.related.iter().map(|it| (finding.rule, it.skill, &it.span)));
        }
    }
    let mut is_repeat = is_repeat.into_iter();
    findings.retain(|_| is_repeat.next() == Some(false));
    findings
}

/// The findings in groups that have one rule, severity and message, in the order of each group's
/// first.
pub fn by_message<'a, 'b>(findings: &[&'a Shown<'b>]) -> Vec<Vec<&'a Shown<'b>>> {
    let mut groups: Vec<Vec<&Shown>> = Vec::new();
    let mut places = FxHashMap::default();
    for &shown in findings {
        let Finding { rule, severity, message, .. } = shown.finding;
        let place = *places.entry((rule, severity, message)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(shown),
            None => groups.push(vec![shown]),
        }
    }
    groups
}
