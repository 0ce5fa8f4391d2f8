//! All that is reported about one skill.

use std::panic::{self, AssertUnwindSafe};

use rayon::prelude::*;

use crate::base::severity::Severity;
use crate::base::{SKILLS_PER_TASK, compact};
use crate::library::{EntryKind, SkillId};
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::heuristics::Heuristics;
use crate::lint::risks::Risk;
use crate::lint::rules::{RuleId, heuristics};
use crate::predict::Analysis;

#[derive(Debug, Clone, PartialEq)]
pub struct Assessment {
    pub id: SkillId,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub health: u32,
    /// The rivals past the pass band and their overlap, worst first.
    pub rivals: Vec<(SkillId, u8)>,
    /// Absent unless asked for, and when the analysis itself failed, which `findings` then says.
    pub details: Option<Box<(Heuristics, [Risk; 6])>>,
}

/// How much of an assessment is worked out. The six tests' hints take a third of its time, and
/// the details take more memory than the findings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    WithoutHints,
    Findings,
    Details,
}

impl Analysis {
    fn assess(&self, id: SkillId, depth: Depth) -> Assessment {
        let assess = || {
            let cx = Context::new(self, id);
            let findings = match depth {
                Depth::WithoutHints => cx.findings_without_hints(),
                Depth::Findings | Depth::Details => cx.findings(),
            };
            let pass = self.config().bands.overlap[0];
            let is_skill = cx.entry.kind() == EntryKind::Skill;
            let rivals = if is_skill { cx.rivals() } else { &[] };
            let rivals = rivals[..rivals.partition_point(|(_, overlap)| *overlap > pass)].to_vec();
            let details = (depth == Depth::Details)
                .then(|| Box::new((cx.heuristics().clone(), cx.risks(&findings))));
            compact(&Assessment { id, health: health(&findings), findings, rivals, details })
        };
        guarded(assess).unwrap_or_else(|findings| Assessment {
            id,
            health: health(&findings),
            findings,
            rivals: Vec::new(),
            details: None,
        })
    }

    /// The assessments of `ids`, in their order, worked out on all cores.
    pub fn assess_all(
        &self,
        ids: &[SkillId],
        depth: Depth,
        each_done: impl Fn() + Sync,
    ) -> Vec<Assessment> {
        let ids = ids.par_iter().with_max_len(SKILLS_PER_TASK);
        ids.map(|&id| self.assess(id, depth)).inspect(|_| each_done()).collect()
    }

    /// One skill's findings, worst first.
    pub fn findings(&self, id: SkillId) -> Vec<Finding> {
        guarded(|| Context::new(self, id).findings()).unwrap_or_else(|findings| findings)
    }
}

/// From 100 down to 0.
pub fn health(findings: &[Finding]) -> u32 {
    let lost = findings
        .iter()
        .filter(|finding| !heuristics::is_hint(finding))
        .map(|finding| finding.severity.cost());
    100_u32.saturating_sub(lost.sum())
}

/// Turns a panic into a finding, so that the other skills are still analysed.
fn guarded<T>(analysis: impl FnOnce() -> T) -> Result<T, Vec<Finding>> {
    panic::catch_unwind(AssertUnwindSafe(analysis)).map_err(|_| {
        let message = "skill-analyzer failed on this file, which is a bug in skill-analyzer. Its log has the cause.";
        vec![Finding { rule: RuleId::UNREADABLE, ..Finding::new(Severity::High, 0..0, message) }]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn health_loses_each_findings_cost_but_not_a_hints() {
        let finding = |rule, severity| Finding { rule, ..Finding::new(severity, 0..0, "") };
        let findings = Severity::WORST_FIRST.map(|severity| finding(RuleId::OVERLAP, severity));
        assert_eq!(health(&findings), 30);
        assert_eq!(health(&[findings.clone(), findings].concat()), 0);
        assert_eq!(
            health(&[
                finding(RuleId::SPECIFICITY, Severity::Low),
                finding(RuleId::SPECIFICITY, Severity::Medium)
            ]),
            92
        );
    }

    #[test]
    fn a_panic_becomes_a_finding() {
        assert_eq!(guarded::<()>(|| panic!("a bug")).unwrap_err()[0].rule, RuleId::UNREADABLE);
    }
}
