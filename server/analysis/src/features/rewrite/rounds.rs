//! The rounds of a rewrite, and the choice between them.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Flip, Options, Round, Work};
use crate::features::trigger_tests::run::{Judge, Outcome, Run, Score, Status};
use crate::library::config::Profile;
use crate::library::requests::{Origin, Request};
use crate::lint::fixes::exclusion::AT_RISK;
use crate::lint::rules::RuleId;

/// The description after one round, and how it did.
pub(super) struct Step {
    pub work: Work,
    pub run: Run,
    /// Other skills' tests that a model saw it take.
    pub taken: Vec<Flip>,
}

impl Step {
    pub fn of(work: Work, suite: &[Request], judge: Option<&dyn Judge>) -> Self {
        let run = Run::new(&work.analysis, work.id, suite.to_vec(), judge);
        Self { work, run, taken: Vec::new() }
    }
}

/// The description as it was, then after each round of quoting.
pub(super) fn by_quoting(mut work: Work, suite: &[Request], options: &Options<'_>) -> Vec<Step> {
    let test = |work| Step::of(work, suite, options.judge);
    let is_strict = work.analysis.config().profile == Profile::Strict;
    let mut history = vec![test(work.clone())];
    for round in 1..=options.most_rounds() {
        let last = &history[round - 1].run;
        if last.error().is_some() {
            break;
        }
        let made = work.changes.len();
        let due = last.outcomes.iter().filter(|outcome| is_due(outcome, is_strict));
        let due = due.filter(|outcome| work.requests.contains(&outcome.request)).collect_vec();
        for outcome in due {
            work.quote(&outcome.request);
        }
        if round == 1 {
            work.apply_fixes(RuleId::GENERIC_TRIGGER);
            work.apply_fixes(RuleId::TRIGGERS_IN_BODY);
            work.yield_to_rivals();
        } else if work.changes.len() == made {
            break;
        }
        // The First response line takes only the room that nothing else needs.
        let mut finished = work.clone();
        if options.first_response || is_strict {
            finished.add_first_response();
        }
        history.push(test(finished));
    }
    history
}

/// Whether a request calls for a change. What only the router expects to fail is a hint, unless
/// the user brought the request or the profile is strict.
fn is_due(outcome: &Outcome, is_strict: bool) -> bool {
    let Outcome { request, probability, .. } = outcome;
    if request.origin != Origin::Authored {
        return false;
    }
    if request.is_reported && !outcome.is_verified {
        let error = if request.should_fire { 1.0 - probability } else { *probability };
        return error >= AT_RISK;
    }
    outcome.status == Status::Fail && (outcome.is_verified || is_strict)
}

impl Round {
    pub(super) fn of(step: &Step, held_out: &[Request]) -> Self {
        let (held, learned): (Vec<_>, Vec<_>) =
            step.run.outcomes.iter().partition(|outcome| held_out.contains(&outcome.request));
        Self {
            learned: Score::of(learned),
            held_out: Score::of(held),
            changes: step.work.changes.len(),
            breaks: step.taken.len(),
        }
    }
}

/// The round from `first` on that does best on the held-out requests and other skills' tests, then on the rest.
/// Of equals it is the earliest rewrite, since a rewrite also answers findings that no request shows.
pub(super) fn best(rounds: &[Round], first: usize) -> usize {
    let merit = |at: usize| {
        let Round { learned, held_out, breaks, .. } = rounds[at];
        (held_out.passed as isize - breaks as isize, learned.passed, at > 0, Reverse(at))
    };
    (first..rounds.len()).max_by_key(|&at| merit(at)).unwrap_or(0)
}
