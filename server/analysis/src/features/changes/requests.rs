//! The trigger tests that a change bears on, and the verdicts that it makes stale.

use itertools::Itertools;
use rayon::prelude::*;

use super::matching::Matching;
use crate::features::baseline::past::Change;
use crate::features::trigger_tests::run::{Outcome, Run, Status};
use crate::library::SkillId;
use crate::library::requests::{self, Request};
use crate::predict::{Analysis, Evidence};

/// A reworded skill's predicted probability must move this far to be more than drift.
const LEAST_MOVE: f32 = 0.1;

/// A trigger test that is new, or that goes another way than it did.
pub struct TestChange {
    /// The skill that it tests.
    pub skill: SkillId,
    /// The file whose change did it. For a skill that was removed, it is the tested one.
    pub cause: SkillId,
    /// `None` for a new test.
    pub before: Option<EarlierOutcome>,
    pub after: Outcome,
}

pub struct EarlierOutcome {
    pub status: Status,
    /// By name, as the skill may be gone.
    pub winner: Option<String>,
}

impl TestChange {
    /// Whether it fails now, and didn't before.
    pub fn is_broken(&self) -> bool {
        let did_fail = self.before.as_ref().is_some_and(|before| before.status == Status::Fail);
        self.after.status == Status::Fail && !did_fail
    }
}

/// A verdict that was fresh, and no longer decides.
pub struct StaleVerdict {
    /// The file whose change did it, or else the tested skill.
    pub cause: SkillId,
    pub question: StaleQuestion,
}

pub enum StaleQuestion {
    Request {
        skill: SkillId,
        text: String,
    },
    /// The pair of the cause and this skill.
    Pair(SkillId),
}

pub(super) struct Versions<'a> {
    pub before: &'a Analysis,
    pub after: &'a Analysis,
    pub matching: &'a Matching,
}

impl Versions<'_> {
    pub fn test_changes(&self) -> Vec<TestChange> {
        let predicted = self.before.without_verdicts();
        let tested = self.after.own_ids().filter(|&id| !self.after.entry(id).suites.is_empty());
        let tested = tested.collect_vec().into_par_iter();
        tested.flat_map_iter(|id| self.changes_to(id, &predicted)).collect()
    }

    /// `predicted` is the earlier library with no verdicts.
    fn changes_to(&self, id: SkillId, predicted: &Analysis) -> Vec<TestChange> {
        let earlier = self.matching.earlier[id];
        let old_tests = earlier.map(|old| requests::authored(self.before.entry(old)));
        let old_tests = old_tests.unwrap_or_default();
        let run = Run::new(self.after, id, requests::authored(self.after.entry(id)), None);
        let change = |after: Outcome| {
            let (Some(old), true) = (earlier, old_tests.contains(&after.request)) else {
                return Some(TestChange { skill: id, cause: id, before: None, after });
            };
            // A prediction is set against a prediction, or a verdict going stale would be a change.
            let is_predicted = after.evidence == Evidence::Predicted;
            let analysis = if is_predicted { predicted } else { self.before };
            let mut before = outcome(analysis, old, &after.request)?;
            let cause = self.cause(id, &before, &after);
            // The router may have expected this failure all along. Now it is known.
            let is_confirmed = after.is_verified && !before.is_verified;
            if is_confirmed && before.status == Status::Fail {
                before.status = Status::Skipped;
            }
            let winner = before.winner.map(|old| self.before.skill(old).name.clone());
            let before = Some(EarlierOutcome { status: before.status, winner });
            Some(TestChange { skill: id, cause: cause?, before, after })
        };
        run.outcomes.into_iter().filter_map(change).collect()
    }

    /// The skill whose change made a test go another way. `None` if it didn't, or only drifted.
    fn cause(&self, id: SkillId, before: &Outcome, after: &Outcome) -> Option<SkillId> {
        let Matching { earlier, removed, .. } = self.matching;
        let group = |old| self.before.standing_copy(old);
        let is_same_winner = match (before.winner, after.winner) {
            (Some(old), Some(new)) => earlier[new].map(group) == Some(group(old)),
            (old, new) => old.is_none() && new.is_none(),
        };
        let is_newly_verified = after.is_verified && !before.is_verified;
        let is_news = if is_newly_verified {
            after.status == Status::Fail
        } else {
            !is_same_winner || before.status != after.status
        };
        if !is_news {
            return None;
        }
        let former = before.winner.and_then(|old| earlier.iter().position(|it| *it == Some(old)));
        let suspects = [Some(id), after.winner, former].into_iter().flatten().rev();
        let cause = suspects.max_by_key(|&suspect| self.matching.change(suspect))?;
        let has_moved = (after.probability - before.probability).abs() >= LEAST_MOVE;
        match self.matching.change(cause) {
            Change::Added => Some(cause),
            Change::Reworded if after.is_verified || has_moved => Some(cause),
            Change::Edited if after.is_verified => Some(cause),
            _ => before.winner.is_some_and(|old| removed.contains(&old)).then_some(id),
        }
    }

    pub fn stale_verdicts(&self) -> Vec<StaleVerdict> {
        let Self { before, after, matching } = *self;
        let mut stale = Vec::new();
        if before.verdict_file().is_empty() {
            return stale;
        }
        let changed = after.ids().filter(|&id| matching.change(id) > Change::None).collect_vec();
        let old_stamp = |id: SkillId| before.stamp(matching.earlier[id]?);
        let restamped = changed.iter().copied().filter(|&id| old_stamp(id) != after.stamp(id));
        let restamped = restamped.collect_vec();
        for id in after.own_ids().filter(|&id| after.standing_copy(id) == id) {
            let Some(old) = matching.earlier[id] else { continue };
            for Request { text, .. } in requests::authored(after.entry(id)) {
                let Some(verdict) = before.verdict(&text, Some(old)).fresh() else { continue };
                if !after.verdict(&text, Some(id)).is_stale() {
                    continue;
                }
                let nearest = after.nearest_stamps(&text, after.main_host(id));
                let bears_on_it = |&other: &SkillId| {
                    old_stamp(other).is_some_and(|stamp| verdict.listings.contains(stamp))
                        || after.stamp(other).is_some_and(|stamp| nearest.contains(&stamp))
                };
                let causes = restamped.iter().copied().filter(bears_on_it);
                let cause = causes.min_by_key(|&other| other != id).unwrap_or(id);
                let question = StaleQuestion::Request { skill: id, text };
                stale.push(StaleVerdict { cause, question });
            }
            if !restamped.contains(&id) {
                continue;
            }
            for (old_rival, _) in before.judged_rivals(old) {
                let rival = matching.earlier.iter().position(|it| *it == Some(old_rival));
                let Some(rival) = rival else { continue };
                let is_counted = rival < id && restamped.contains(&rival);
                if !is_counted && after.pair_verdict(id, rival).fresh().is_none() {
                    stale.push(StaleVerdict { cause: id, question: StaleQuestion::Pair(rival) });
                }
            }
        }
        stale
    }
}

fn outcome(analysis: &Analysis, id: SkillId, request: &Request) -> Option<Outcome> {
    Run::new(analysis, id, vec![request.clone()], None).outcomes.pop()
}
