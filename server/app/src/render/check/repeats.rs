//! What the terminal says only once: a pair, and a message that many skills share.

use std::cmp::Reverse;
use std::collections::HashSet;

use itertools::Itertools;
use skill_analysis::RuleId;

use super::shown::Shown;

/// Leaves out each finding that another of the same rule already points at, from the other side.
pub fn once_per_pair(findings: Vec<Shown<'_>>) -> Vec<Shown<'_>> {
    let mut pairs = HashSet::new();
    let mut pointed_at = HashSet::new();
    let mut kept = Vec::new();
    let worst_first =
        findings.into_iter().enumerate().sorted_by_key(|(_, it)| Reverse(it.finding.severity));
    for (order, shown) in worst_first {
        let Shown { id, finding, .. } = shown;
        let is_repeat = match finding.rival {
            None => false,
            // One sentence may overlap with several rivals, so its place doesn't tell which is meant.
            Some(rival) if finding.rule == RuleId::OVERLAP => {
                !pairs.insert((id.min(rival), id.max(rival)))
            }
            Some(_) => pointed_at.contains(&(finding.rule, id, &finding.span)),
        };
        if !is_repeat {
            pointed_at.extend(finding.related.iter().map(|it| (finding.rule, it.skill, &it.span)));
            kept.push((order, shown));
        }
    }
    kept.into_iter().sorted_by_key(|(order, _)| *order).map(|(_, shown)| shown).collect()
}

/// The findings in groups that have one rule, severity and message, in the order of each group's
/// first.
pub fn by_message<'a, 'b>(findings: &[&'a Shown<'b>]) -> Vec<Vec<&'a Shown<'b>>> {
    let groups = findings.iter().copied().enumerate().into_group_map_by(|(_, shown)| {
        (shown.finding.rule, shown.finding.severity, &shown.finding.message)
    });
    let groups = groups.into_values().sorted_by_key(|group| group[0].0);
    groups.map(|group| group.into_iter().map(|(_, shown)| shown).collect()).collect()
}
