//! Runs trigger tests, and says whether a description is ready.

use std::fmt;

use serde::Serialize;

use crate::base::prose::{and_list, count};
use crate::library::SkillId;
use crate::library::requests::{Origin, Request};
use crate::predict::trials::{self, FIRES, Trial};
use crate::predict::{Analysis, Evidence};

/// The fewest requests from which a description can be called ready.
const ENOUGH: usize = 10;

/// Decides in the router's place whether requests fire a skill.
pub trait Judge {
    /// One answer for each request, given `id` and its competitors as `analysis` lists them.
    /// An error is a sentence on why there is no answer; it never counts as a miss.
    fn decide(
        &self,
        analysis: &Analysis,
        id: SkillId,
        requests: &[&str],
    ) -> Vec<Result<Observation, String>>;
}

/// What a [`Judge`] saw.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observation {
    /// The share of tries in which the skill fired.
    pub rate: f32,
    /// The skill that was chosen most often, if any was.
    pub winner: Option<SkillId>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub outcomes: Vec<Outcome>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    pub request: Request,
    pub status: Status,
    /// The router's probability that the skill fires.
    pub probability: f32,
    /// The share of a real model's answers that chose the skill, if one has answered.
    pub observed: Option<f32>,
    pub evidence: Evidence,
    /// Whether the status rests on more than the router's word.
    pub is_verified: bool,
    /// It has a verdict that no longer decides.
    pub is_stale: bool,
    pub winner: Option<SkillId>,
    /// The words and phrases that decided the prediction, or why there is no result.
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    /// The router can't judge the request's language.
    Skipped,
    /// The judge gave no answer.
    Error,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pass", "fail", "skipped", "error"][*self as usize])
    }
}

/// How a run went. Only requests that passed or failed are counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
pub struct Score {
    pub passed: usize,
    pub total: usize,
    pub misses: usize,
    pub false_positives: usize,
    pub should_fire: usize,
    pub authored: usize,
    /// Requests that a judge left unanswered, which are in no other count.
    pub errors: usize,
    /// The results that are only predicted, and how many of those are failures.
    pub unverified: usize,
    pub unverified_failures: usize,
}

impl Run {
    /// Tries `requests` on a skill. With no `judge`, a fresh verdict decides, or else the router.
    pub fn new(
        analysis: &Analysis,
        id: SkillId,
        requests: Vec<Request>,
        judge: Option<&dyn Judge>,
    ) -> Self {
        let texts: Vec<&str> = requests.iter().map(|request| request.text.as_str()).collect();
        let answers = judge.map(|judge| judge.decide(analysis, id, &texts));
        let mut answers = answers.into_iter().flatten();
        let trials = trials::try_requests(analysis, id, requests).into_iter();
        Self {
            outcomes: trials.map(|trial| outcome(analysis, id, trial, answers.next())).collect(),
        }
    }

    pub fn score(&self) -> Score {
        Score::of(&self.outcomes)
    }

    pub fn failures(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(|outcome| outcome.status == Status::Fail)
    }

    /// Why the judge gave no answer, the first time that it didn't.
    pub fn error(&self) -> Option<&str> {
        let failed = self.outcomes.iter().find(|outcome| outcome.status == Status::Error);
        failed.map(|outcome| outcome.reason.as_str())
    }
}

fn outcome(
    analysis: &Analysis,
    id: SkillId,
    trial: Trial,
    answer: Option<Result<Observation, String>>,
) -> Outcome {
    let should_fire = trial.request.should_fire;
    let status = |fires: bool| if fires == should_fire { Status::Pass } else { Status::Fail };
    let mut outcome = Outcome {
        request: trial.request.clone(),
        status: status(trial.wins()),
        probability: trial.probability,
        observed: None,
        evidence: trial.evidence,
        is_verified: trial.evidence > Evidence::Predicted || trial.is_excluded,
        is_stale: trial.is_stale,
        winner: trial.lost_to().map(|route| route.skill).or(trial.fires().then_some(id)),
        reason: analysis.predictor().explain(&trial.query, id).to_string(),
    };
    let verdict = analysis.verdict(&trial.request.text, Some(id)).fresh();
    if let Some(verdict) = verdict {
        let votes = verdict.votes(analysis.stamp(id));
        outcome.observed = Some(votes as f32 / verdict.answers.len() as f32);
        outcome.probability = trials::probability(analysis, id, &trial.query);
    }
    match (answer, analysis.listed(id)) {
        (Some(Ok(seen)), _) => Outcome {
            status: status(seen.rate >= FIRES),
            observed: Some(seen.rate),
            evidence: Evidence::Judged,
            is_verified: true,
            winner: seen.winner,
            ..outcome
        },
        (Some(Err(reason)), _) => {
            Outcome { status: Status::Error, observed: None, winner: None, reason, ..outcome }
        }
        (None, Err(absence)) if trial.request.origin == Origin::Authored => Outcome {
            status: status(false),
            is_verified: true,
            winner: outcome.winner.filter(|&winner| winner != id),
            reason: format!("isn't listed: {absence}"),
            ..outcome
        },
        (None, _) if !trial.reliable => Outcome {
            status: Status::Skipped,
            winner: None,
            reason: "the request and the description differ in language".into(),
            ..outcome
        },
        (None, _) => outcome,
    }
}

impl Score {
    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        let mut score = Self::default();
        for Outcome { request, status, is_verified, .. } in outcomes {
            match (status, request.should_fire) {
                (Status::Pass, _) => score.passed += 1,
                (Status::Fail, true) => score.misses += 1,
                (Status::Fail, false) => score.false_positives += 1,
                (Status::Skipped, _) => continue,
                (Status::Error, _) => {
                    score.errors += 1;
                    continue;
                }
            }
            score.total += 1;
            score.unverified += usize::from(!is_verified);
            score.unverified_failures += usize::from(!is_verified && *status == Status::Fail);
            score.should_fire += usize::from(request.should_fire);
            score.authored += usize::from(request.origin == Origin::Authored);
        }
        score
    }

    /// Nine of ten or better, with no false positive.
    pub fn is_ready(&self) -> bool {
        self.total >= ENOUGH && self.errors == 0 && self.is_clean()
    }

    fn is_clean(&self) -> bool {
        self.false_positives == 0 && self.passed * 10 >= self.total * 9
    }

    /// The mean of the pass rates of the two sides, or of the one that has requests.
    pub fn balanced_accuracy(&self) -> Option<f32> {
        let sides = [
            (self.misses, self.should_fire),
            (self.false_positives, self.total - self.should_fire),
        ];
        let rates = sides.iter().filter(|(_, all)| *all > 0);
        let rates: Vec<f32> = rates.map(|&(wrong, all)| 1.0 - wrong as f32 / all as f32).collect();
        (!rates.is_empty()).then(|| rates.iter().sum::<f32>() / rates.len() as f32)
    }

    /// "ready" or "not ready", with what that rests on.
    pub fn verdict(&self) -> String {
        if self.errors > 0 {
            format!("no verdict: the judge gave no answer on {}", count(self.errors, "request"))
        } else if self.total == 0 {
            "no verdict: there is no request to judge by".into()
        } else if !self.is_clean() && self.unverified_failures == self.total - self.passed {
            format!(
                "unverified: only the router expects {}",
                count(self.unverified_failures, "failure")
            )
        } else if !self.is_clean() {
            let faults =
                [(self.misses, "missed request"), (self.false_positives, "false positive")];
            let faults = faults.iter().filter(|(number, _)| *number > 0);
            format!("not ready: {}", and_list(faults.map(|&(n, noun)| count(n, noun))))
        } else if !self.is_ready() {
            "too few requests to call it ready: that takes ten".into()
        } else if self.authored == 0 {
            "ready, but only on derived or generated requests, which prove little".into()
        } else if self.authored < self.total {
            format!("ready, though only {} of the requests are authored", self.authored)
        } else if self.unverified > 0 {
            format!(
                "ready, though {} only predicted",
                match self.unverified {
                    1 => "1 result is".to_owned(),
                    many => format!("{many} results are"),
                }
            )
        } else {
            "ready".into()
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.passed, self.total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ready_takes_nine_of_ten_and_no_false_positive() {
        let score = |misses, false_positives, total| Score {
            passed: total - misses - false_positives,
            total,
            misses,
            false_positives,
            should_fire: total / 2,
            authored: total,
            ..Score::default()
        };
        assert_eq!(score(1, 0, 10).verdict(), "ready");
        assert_eq!(score(0, 1, 10).verdict(), "not ready: 1 false positive");
        assert_eq!(score(2, 0, 10).verdict(), "not ready: 2 missed requests");
        assert!(!score(0, 0, 4).is_ready());
        assert!(!Score { errors: 1, ..score(0, 0, 10) }.is_ready());
        assert!(Score { authored: 0, ..score(0, 0, 10) }.verdict().contains("only on derived"));
        assert_eq!(score(2, 0, 8).balanced_accuracy(), Some(0.75));
    }
}
