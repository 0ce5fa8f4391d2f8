//! The findings as people are shown them: once, however many copies a skill has.

use itertools::Itertools;
use rustc_hash::FxHashMap;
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
    let group = |assessment: &Assessment| analysis.standing_copy(assessment.id);
    let standing_first =
        assessments.iter().sorted_by_key(|it| (group(it), group(it) != it.id)).collect_vec();
    let mut shown = Vec::new();
    for copies in standing_first.chunk_by(|a, b| group(a) == group(b)) {
        // Each finding's place in `shown`, and the last copy that had it.
        let mut seen = FxHashMap::default();
        for Assessment { id, findings, .. } in copies {
            for finding in findings {
                let key = (finding.rule, &finding.message);
                let (at, last_copy) = seen.entry(key).or_insert_with(|| {
                    shown.push(Shown { id: *id, finding, copies: 0 });
                    (shown.len() - 1, id)
                });
                if *last_copy != id {
                    *last_copy = id;
                    shown[*at].copies += 1;
                }
            }
        }
    }
    shown.sort_by_key(|shown| shown.id);
    shown
}
