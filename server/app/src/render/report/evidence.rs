//! The trigger tests that fail, and how much of a report rests on more than a prediction.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use skill_analysis::{Analysis, Evidence, SkillId, Trial, authored_requests, try_requests};

/// Counts of what has a fresh verdict.
#[derive(Serialize)]
pub struct Verified {
    /// Pairs that a model says do overlap.
    pub pairs_confirmed: usize,
    /// Pairs that it says don't, which are nowhere else in the report.
    pub pairs_dismissed: usize,
    pub tests: usize,
    pub tests_judged: usize,
    pub tests_observed: usize,
}

/// A trigger test that goes wrong, or is predicted to.
#[derive(Serialize)]
pub struct Failure<'a> {
    pub path: &'a str,
    pub query: String,
    pub should_trigger: bool,
    /// What happens to the request, in words.
    pub outcome: String,
    pub evidence: Evidence,
    /// False for a hint, which has only the router's word.
    pub verified: bool,
    /// It has a verdict that no longer decides.
    pub stale: bool,
}

/// The verified failures come first.
pub fn of<'a>(analysis: &'a Analysis, ids: &[SkillId]) -> (Verified, Vec<Failure<'a>>) {
    let tests = ids.par_iter().flat_map_iter(|&id| {
        let trials = try_requests(analysis, id, authored_requests(analysis.entry(id)));
        trials.into_iter().map(move |trial| (trial.evidence, Failure::of(analysis, id, trial)))
    });
    let (evidence, failures): (Vec<Evidence>, Vec<Option<Failure<'a>>>) = tests.unzip();
    let failures = failures.into_iter().flatten();
    let failures = failures.sorted_by_key(|failure| Reverse((failure.verified, failure.evidence)));

    let pairs = ids.iter().flat_map(|&id| {
        let own = analysis.standing_copy(id);
        let judged = analysis.judged_rivals(id);
        judged.map(move |(rival, verdict)| (own.min(rival), own.max(rival), &verdict.both_claim))
    });
    let pairs = pairs.unique_by(|&(a, b, _)| (a, b)).collect_vec();
    let pairs_confirmed = pairs.iter().filter(|(.., request)| request.is_some()).count();
    let tests_with = |wanted| evidence.iter().filter(|&&found| found == wanted).count();
    let verified = Verified {
        pairs_confirmed,
        pairs_dismissed: pairs.len() - pairs_confirmed,
        tests: evidence.len(),
        tests_judged: tests_with(Evidence::Judged),
        tests_observed: tests_with(Evidence::Observed),
    };
    (verified, failures.collect())
}

impl<'a> Failure<'a> {
    fn of(analysis: &'a Analysis, id: SkillId, trial: Trial) -> Option<Self> {
        trial.goes_wrong().then(|| Self {
            path: &analysis.entry(id).path,
            should_trigger: trial.request.should_fire,
            outcome: trial.outcome(analysis),
            evidence: trial.evidence,
            verified: trial.is_confirmed_wrong(),
            stale: trial.is_stale,
            query: trial.request.text,
        })
    }
}
