//! What one finding means for the skill's user, what to do about it, and how that is known.

use super::{Level, Mode};
use crate::base::severity::Severity;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::rules::{RuleId, form, placement};
use crate::predict::conflict::Conflict;
use crate::predict::trials::Trial;
use crate::predict::{Evidence, VerdictState};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Consequence {
    /// `None` for a fault that doesn't bear on when the skill loads.
    pub mode: Option<Mode>,
    pub level: Level,
    /// What to do, in one sentence.
    pub advice: String,
    pub basis: Basis,
}

/// Where the evidence comes from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Basis {
    /// The files show it, and nothing is predicted.
    Files,
    /// A prediction from the wording, which no verdict can settle.
    Wording,
    /// A prediction that a verdict would settle.
    Unverified,
    /// The same, where the last verdict no longer holds.
    Stale,
    Verdict {
        evidence: Evidence,
        by: String,
    },
}

impl Context<'_> {
    /// Its level follows the finding's severity, so the two never disagree.
    pub fn consequence(&self, finding: &Finding) -> Consequence {
        let level = match finding.severity {
            Severity::Critical | Severity::High => Level::High,
            Severity::Medium => Level::Medium,
            Severity::Low => Level::Low,
        };
        if let Some(trial) = finding.trial {
            return Consequence { level, ..self.consequence_of_trial(&self.trials()[trial]) };
        }
        let is_about_pair = [RuleId::OVERLAP, RuleId::NO_BOUNDARY].contains(&finding.rule);
        let conflict = self.conflicts().iter().find(|conflict| Some(conflict.b) == finding.rival);
        if is_about_pair && let Some(conflict) = conflict {
            let basis = match self.analysis.pair_verdict(self.id, conflict.b) {
                VerdictState::Open => Basis::Unverified,
                VerdictState::Stale => Basis::Stale,
                VerdictState::Fresh(verdict) => {
                    Basis::Verdict { evidence: Evidence::Judged, by: verdict.by.clone() }
                }
            };
            let advice = advice_on_conflict(self, conflict);
            return Consequence { mode: Some(Mode::F3), level, advice, basis };
        }
        let Some(failure) = &finding.rule.rule().failure else {
            let fixes = (finding.rule.rule().fix)(self, finding);
            let advice = fixes.first().map_or("Correct it, or silence it", |fix| &fix.title);
            let advice = format!("{advice}.");
            return Consequence { mode: None, level, advice, basis: Basis::Files };
        };
        let is_fact = form::RULES.iter().chain(placement::RULES).any(|it| it.id == finding.rule);
        Consequence {
            mode: Some(failure.mode),
            level,
            advice: failure.advice.to_owned(),
            basis: if is_fact { Basis::Files } else { Basis::Wording },
        }
    }

    /// For a request that goes wrong.
    pub fn consequence_of_trial(&self, trial: &Trial) -> Consequence {
        let mode = match (trial.request.should_fire, trial.lost_to()) {
            (false, _) => Mode::F2,
            (true, None) => Mode::F1,
            (true, Some(_)) => Mode::F4,
        };
        let (level, advice) = if self.is_alarming(trial) {
            (Level::High, advice_on_trial(self, trial))
        } else {
            (Level::Low, "Verify the skill before you change it: most of these go right.".into())
        };
        let basis = match self.analysis.verdict(&trial.request.text, Some(self.id)) {
            _ if trial.is_excluded => Basis::Files,
            VerdictState::Open => Basis::Unverified,
            VerdictState::Stale => Basis::Stale,
            VerdictState::Fresh(verdict) => {
                Basis::Verdict { evidence: verdict.evidence, by: verdict.by.clone() }
            }
        };
        Consequence { mode: Some(mode), level, advice, basis }
    }
}

pub(super) fn advice_on_conflict(cx: &Context<'_>, conflict: &Conflict) -> String {
    let name = cx.label_of(conflict.b);
    if conflict.class.is_some() && conflict.pair.is_duplicate() {
        format!("Merge it with `{name}`, or give each a job of its own.")
    } else {
        format!("Give the requests that it shares with `{name}` to one of the two.")
    }
}

pub(super) fn advice_on_trial(cx: &Context<'_>, trial: &Trial) -> String {
    if trial.is_excluded {
        return "Take that request out of the exclusions, or change its test.".into();
    }
    match (trial.request.should_fire, trial.lost_to()) {
        (false, _) => "Name that kind of request after \"Do NOT activate for:\".".into(),
        (true, None) => "Add the phrases that users type to the description.".into(),
        (true, Some(winner)) => {
            let winner = cx.label_of(winner.skill);
            format!("Claim that request's phrase here, and exclude it in `{winner}`.")
        }
    }
}
