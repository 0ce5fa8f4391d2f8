//! The findings as people are shown them: once, however many copies a skill has.

use itertools::Itertools;
use skill_analysis::{Analysis, Assessment, Entry, Finding, SkillId};

/// A finding, and how many further copies of its skill have it too.
pub struct Shown<'a> {
    pub id: SkillId,
    pub finding: &'a Finding,
    pub copies: usize,
}

/// Whether a finding on one of the workspace's skills is about one of the user's installed ones.
pub fn meets_installed(analysis: &Analysis, id: SkillId, finding: &Finding) -> bool {
    let winner = finding.related.first().map(|related| related.skill);
    let other = finding.rival.or(winner).map(|other| analysis.entry(other));
    !analysis.entry(id).is_installed() && other.is_some_and(Entry::is_installed)
}

/// Each finding once, on the first copy that has it, in path order.
pub fn fold_copies<'a>(analysis: &Analysis, assessments: &'a [Assessment]) -> Vec<Shown<'a>> {
    let standing_first = assessments
        .iter()
        .sorted_by_key(|assessment| analysis.standing_copy(assessment.id) != assessment.id);
    let findings = standing_first.flat_map(|assessment| {
        assessment.findings.iter().enumerate().map(|found| (assessment.id, found))
    });
    let alike = findings.into_group_map_by(|(id, (_, finding))| {
        (analysis.standing_copy(*id), finding.rule, &finding.message)
    });
    let folded = alike.into_values().sorted_by_key(|same| (same[0].0, same[0].1.0));
    let shown = |same: Vec<(SkillId, (usize, &'a Finding))>| {
        let (id, (_, finding)) = same[0];
        Shown { id, finding, copies: same.iter().map(|(id, _)| id).unique().count() - 1 }
    };
    folded.map(shown).collect()
}
