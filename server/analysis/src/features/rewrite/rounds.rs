//! The rounds of a rewrite, and the choice between them.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{MOST_ROUNDS, Options, Round, Work, exclusions, obstacle, structure, triggers};
use crate::features::trigger_tests::run::{Outcome, Run, Score};
use crate::library::requests::Request;

/// The description as it was, then after each round, each with its run of the suite.
pub(super) fn rounds<'a>(
    mut work: Work<'a>,
    suite: &[Request],
    held_out: &[Request],
    options: &Options<'_>,
) -> Vec<(Work<'a>, Run)> {
    let test = |work: Work<'a>| {
        let run = Run::new(&work.analysis, work.id, suite.to_vec(), options.judge);
        (work, run)
    };
    let mut history = vec![test(work.clone())];
    if obstacle(&work.context()).is_some() {
        return history;
    }
    for round in 1..=if options.iterate { MOST_ROUNDS } else { 1 } {
        let last = &history[round - 1].1;
        let failing =
            last.failures().filter(|outcome| !held_out.contains(&outcome.request)).collect_vec();
        if last.error().is_some() || (round > 1 && failing.is_empty()) {
            break;
        }
        for lesson in &mut work.lessons {
            let is_seen = |outcome: &&Outcome| {
                outcome.observed.is_some() && outcome.request == lesson.request
            };
            lesson.seen_failing = failing.iter().any(is_seen);
        }
        let made = work.changes.len();
        if round == 1 {
            structure::reorder(&mut work);
            triggers::remove_faulty(&mut work);
        }
        triggers::add_for_requests(&mut work, options);
        triggers::add_everyday(&mut work);
        exclusions::add_for_requests(&mut work);
        if round == 1 {
            triggers::add_from_body(&mut work);
            exclusions::add_for_rivals(&mut work);
        } else if work.changes.len() == made {
            break;
        }
        // The First response line takes only the room that nothing else needs.
        let mut finished = work.clone();
        structure::add_first_response(&mut finished);
        history.push(test(finished));
    }
    history
}

impl Round {
    pub(super) fn of(work: &Work<'_>, run: &Run, held_out: &[Request]) -> Self {
        let (held, learned): (Vec<_>, Vec<_>) =
            run.outcomes.iter().partition(|outcome| held_out.contains(&outcome.request));
        Self { learned: Score::of(learned), held_out: Score::of(held), changes: work.changes.len() }
    }
}

/// The round that does best on the held-out requests, then on the others. Of equals it is the
/// earliest rewrite, since a rewrite also answers findings that no request shows.
pub(super) fn best(rounds: &[Round]) -> usize {
    let merit = |at: usize| {
        let Round { learned, held_out, .. } = rounds[at];
        let held_out = held_out.balanced_accuracy().map_or(0, |share| (share * 1e4) as usize);
        (held_out, rounds.len() == 2 && at == 1, learned.passed, at > 0, Reverse(at))
    };
    (0..rounds.len()).max_by_key(|&at| merit(at)).unwrap_or(0)
}
