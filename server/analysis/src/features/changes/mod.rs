//! What a change did to a library: two versions of it, compared.

mod matching;
mod requests;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::matching::Matching;
use self::requests::Versions;
pub use self::requests::{EarlierOutcome, StaleQuestion, StaleVerdict, TestChange};
use crate::base::prose::{count, quote};
use crate::base::severity::Severity;
pub use crate::features::baseline::past::Change;
use crate::features::baseline::{Baseline, Comparison};
use crate::hosts::Host;
use crate::library::{Entry, SkillId};
use crate::lint::assessment::{Assessment, Depth};
use crate::lint::finding::Finding;
use crate::lint::rules::RuleId;
use crate::predict::{Analysis, Evidence};

pub struct Changes<'a> {
    before: &'a Analysis,
    after: &'a Analysis,
    matching: Matching,
    /// In path order.
    pub tests: Vec<TestChange>,
    pub stale: Vec<StaleVerdict>,
    pub pushed_out: Vec<PushedOut>,
}

/// The skills of one install set that newly lose text, or their place, in a host's list.
pub struct PushedOut {
    pub host: Host,
    pub skills: Vec<SkillId>,
    /// The skill that carries the set's `listing-budget` finding.
    anchor: SkillId,
}

impl<'a> Changes<'a> {
    /// Both versions must have the same config and model.
    pub fn new(before: &'a Analysis, after: &'a Analysis) -> Self {
        let matching = Matching::new(before, after);
        let versions = Versions { before, after, matching: &matching };
        let tests = versions.test_changes();
        let stale = versions.stale_verdicts();
        let pushed_out = pushed_out(before, after, &matching);
        Self { before, after, matching, tests, stale, pushed_out }
    }

    pub fn change(&self, id: SkillId) -> Change {
        self.matching.change(id)
    }

    /// What an entry was before, under any name or path.
    pub fn earlier(&self, id: SkillId) -> Option<&'a Entry> {
        self.matching.earlier[id].map(|old| self.before.entry(old))
    }

    pub fn removed(&self) -> impl Iterator<Item = &'a Entry> {
        self.matching.removed.iter().map(|&old| self.before.entry(old))
    }

    /// Every checked file, with only its new findings and its new or worse pairs.
    pub fn assess(&self, depth: Depth) -> Vec<Assessment> {
        let assess = |analysis: &Analysis, depth| {
            analysis.assess_all(&analysis.checked_ids().collect_vec(), depth, || ())
        };
        let old = assess(self.before, Depth::Findings);
        let baseline = Baseline::labelled(self.before, &old, |id| matching::label(self.before, id));
        let comparison = Comparison::new(&baseline, self.after, &self.matching.pasts);

        let mut assessments = assess(self.after, depth);
        let mut wanted = FxHashSet::default();
        wanted.extend(self.pushed_out.iter().map(|set| (set.anchor, RuleId::LISTING_BUDGET)));
        for Assessment { id, findings, rivals, .. } in &mut assessments {
            rivals.retain(|&(rival, _)| comparison.pair_is_worse(*id, rival));
            wanted.extend(self.restate_broken_tests(*id, findings).map(|rule| (*id, rule)));
        }
        comparison.keep_new(&mut assessments, |id, finding| wanted.contains(&(id, finding.rule)));
        assessments
    }

    /// A skill has one finding for all its failing tests, so an old failure could hide a new one.
    /// This makes the finding speak of the tests that the change broke, and returns its rule.
    fn restate_broken_tests(&self, id: SkillId, findings: &mut [Finding]) -> Option<RuleId> {
        let is_confirmed = |test: &&TestChange| test.is_broken() && test.after.is_verified;
        let broken = self.tests.iter().filter(|it| it.skill == id).filter(is_confirmed);
        let broken = broken.collect_vec();
        let TestChange { after, cause, .. } = broken.first()?;
        let rules: &[RuleId] = if after.request.should_fire {
            &[RuleId::KEYWORD_COVERAGE, RuleId::TRIGGER_COVERAGE]
        } else {
            &[RuleId::NEGATIVE_GAP]
        };
        // Findings come worst first.
        let finding = findings.iter_mut().find(|finding| rules.contains(&finding.rule))?;
        if finding.severity == Severity::Low || after.evidence == Evidence::Predicted {
            return None;
        }
        let outcome = match after.winner {
            Some(winner) if winner == id => "fires this skill, and shouldn't".to_owned(),
            Some(winner) => format!("goes to `{}`", self.after.skill(winner).name),
            None => "fires no skill".to_owned(),
        };
        let request = quote(&after.request.text);
        finding.message = format!("The test {request} {outcome} ({}).", after.evidence);
        if broken.len() > 1 {
            finding.message += &format!(" It fails {}.", count(broken.len() - 1, "more test"));
        }
        finding.related.clear();
        if *cause != id {
            let anchor = self.after.skill(*cause).anchor();
            *finding = finding.clone().related(*cause, anchor, "This changed");
        }
        Some(finding.rule)
    }
}

fn pushed_out(before: &Analysis, after: &Analysis, matching: &Matching) -> Vec<PushedOut> {
    let mut lost_before = FxHashSet::default();
    for budget in before.installs().budgets() {
        lost_before.extend(budget.losers.iter().map(|&id| (budget.host, before.standing_copy(id))));
    }
    let mut sets = Vec::new();
    for budget in after.installs().budgets() {
        let had_room = |&id: &SkillId| {
            let earlier = matching.earlier[id].map(|old| before.standing_copy(old));
            earlier.is_none_or(|old| !lost_before.contains(&(budget.host, old)))
        };
        let skills = budget.losers.iter().copied().filter(had_room).collect_vec();
        if !skills.is_empty() {
            sets.push(PushedOut { host: budget.host, skills, anchor: budget.anchor });
        }
    }
    sets
}
