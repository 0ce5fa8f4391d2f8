//! Why one skill goes wrong: one failure mode, and one root cause before any others.

mod diagnosis;

use itertools::Itertools;
use serde::Serialize;

use self::diagnosis::{blocked, failure, is_authored, root_cause};
use super::rewrite::{Options, Rewrite};
use crate::base::severity::Severity;
use crate::features::compare::Resolution;
use crate::features::verify::Tally;
use crate::features::vocabulary;
use crate::library::SkillId;
use crate::library::requests::Request;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::heuristics::{Heuristics, NAMES};
use crate::lint::risks::{Mode, Risk};
use crate::lint::rules::RuleId;
use crate::predict::Analysis;

/// The most conflict reports in an audit.
const CONFLICTS: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub struct Audit {
    pub id: SkillId,
    /// Absent when nothing is wrong.
    pub diagnosis: Option<Diagnosis>,
    pub secondary: Vec<Cause>,
    /// How the skill's trigger tests stand with the verdicts.
    pub verdicts: Tally,
    /// A sentence on each authored request that only the router expects to go wrong, worst first.
    pub unverified: Vec<String>,
    /// How users of the skill's domain talk, where that bears on the failure.
    pub hint: Option<String>,
    pub tests: Heuristics,
    pub risks: [Risk; 6],
    pub conflicts: Vec<Resolution>,
    pub rewrite: Rewrite,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnosis {
    pub mode: Mode,
    /// What shows the failure, in a sentence or two.
    pub evidence: String,
    pub cause: Cause,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Cause {
    /// `T1` to `T6`, a rule's id, or `exclusion` or `manual-only`.
    pub id: String,
    pub explanation: String,
}

/// What was seen to happen, which overrules any prediction.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Observed {
    /// `None` when the skill was seen to work.
    pub mode: Option<Mode>,
    pub evidence: String,
    /// `None` leaves the root cause for the audit to work out.
    pub cause: Option<Cause>,
}

impl Cause {
    /// A cause that no rule finds.
    pub fn new(id: &str, explanation: impl Into<String>) -> Self {
        Self { id: id.to_owned(), explanation: explanation.into() }
    }

    /// One of the six heuristics goes by its number, and any other rule by its id.
    pub fn by_rule(rule: RuleId, explanation: impl Into<String>) -> Self {
        let heuristic = NAMES.iter().find(|(_, id)| *id == rule);
        Self::new(heuristic.map_or(rule.as_str(), |(number, _)| number), explanation)
    }

    fn of(finding: &Finding) -> Self {
        Self::by_rule(finding.rule, &finding.message)
    }
}

impl Audit {
    pub fn new(analysis: &Analysis, id: SkillId) -> Self {
        Self::with(analysis, id, Vec::new(), None)
    }

    /// An audit of what happens to the `given` requests, or with none, to the skill's own.
    pub fn with(
        analysis: &Analysis,
        id: SkillId,
        given: Vec<Request>,
        observed: Option<Observed>,
    ) -> Self {
        let cx = if given.is_empty() {
            Context::new(analysis, id)
        } else {
            let reported = |request: &Request| Request { is_reported: true, ..request.clone() };
            Context::with_requests(analysis, id, given.iter().map(reported).collect())
        };
        let findings = cx.findings();
        let risks = cx.risks(&findings);
        // A request that was seen to go right needs no mending.
        let went_wrong = observed.as_ref().is_none_or(|seen| seen.mode.is_some());
        let diagnosis = match observed {
            Some(Observed { mode, evidence, cause }) => mode.map(|mode| {
                let cause = cause
                    .or_else(|| match mode {
                        Mode::F2 => None,
                        _ => blocked(&cx, &findings, true).map(|found| found.cause),
                    })
                    .unwrap_or_else(|| root_cause(&cx, &findings, mode));
                Diagnosis { mode, evidence, cause }
            }),
            None => blocked(&cx, &findings, given.iter().any(|request| request.should_fire))
                .or_else(|| failure(&cx, &findings, &risks, !given.is_empty())),
        };
        let hint = match diagnosis.as_ref().map(|found| found.mode) {
            Some(Mode::F1 | Mode::F4 | Mode::F6) => vocabulary::help_for_miss(cx.skill),
            Some(Mode::F2) => vocabulary::help_for_misfire(cx.skill),
            _ => None,
        };
        let root = diagnosis.as_ref().map(|found| &found.cause);
        let takers =
            cx.trials().iter().filter(|trial| is_authored(trial) && trial.request.should_fire);
        let takers = takers
            .filter(|trial| cx.is_alarming(trial))
            .filter_map(|trial| Some(trial.lost_to()?.skill));
        let rivals = takers.take(1).chain(cx.contested()).unique().take(CONFLICTS);
        let given = given.into_iter().map(|it| Request { is_reported: went_wrong, ..it }).collect();
        Self {
            id,
            secondary: secondary(&findings, root),
            verdicts: Tally::of(analysis, [id]),
            unverified: unverified(&cx),
            diagnosis,
            hint,
            tests: cx.heuristics().clone(),
            risks,
            conflicts: rivals.map(|rival| Resolution::new(analysis, id, rival)).collect(),
            rewrite: Rewrite::with(analysis, id, &Options { given, ..Options::default() }),
        }
    }
}

fn unverified(cx: &Context<'_>) -> Vec<String> {
    let wrong = cx.trials().iter().filter(|trial| is_authored(trial) && trial.goes_wrong());
    let hints = wrong.filter(|trial| !cx.is_alarming(trial));
    let worst_first = hints.sorted_by(|a, b| b.error().total_cmp(&a.error()));
    worst_first.map(|trial| trial.summary(cx.analysis)).collect()
}

/// The other findings that bear on the skill, worst first, one for each rule.
fn secondary(findings: &[Finding], root: Option<&Cause>) -> Vec<Cause> {
    let loud = findings.iter().filter(|finding| finding.severity >= Severity::Medium);
    let causes = loud.map(Cause::of).filter(|cause| root.is_none_or(|root| root.id != cause.id));
    causes.unique_by(|cause| cause.id.clone()).collect()
}
