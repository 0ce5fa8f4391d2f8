//! The exclusions that a description lacks.

use super::rewrite::{Change, Work};
use crate::features::trigger_tests::draft;
use crate::features::trigger_tests::run::Run;
use crate::features::vocabulary;
use crate::library::requests::Origin;
use crate::lint::context::Context;
use crate::lint::fixes::exclusion::AT_RISK;
use crate::lint::risks::Level;
use crate::predict::trials::FIRES;

#[derive(Debug, Clone, PartialEq)]
pub struct Negative {
    /// The requests that shouldn't fire the skill, before and after the missing exclusions are added.
    pub runs: [Run; 2],
    pub missing: Vec<Change>,
    /// The listing with them, if there are any.
    pub description: Option<String>,
    pub notes: Vec<String>,
}

impl Negative {
    pub fn new(cx: &Context<'_>) -> Self {
        let requests: Vec<_> = cx.trials().iter().map(|trial| trial.request.clone()).collect();
        let adjacent: Vec<_> =
            requests.iter().filter(|request| !request.should_fire).cloned().collect();
        let mut work = Work::new(cx.analysis.clone(), cx.id, requests);
        for trial in cx.trials().iter().filter(|trial| !trial.request.should_fire) {
            let is_authored = trial.request.origin == Origin::Authored;
            if cx.is_suspect(trial) || (is_authored && trial.probability >= AT_RISK) {
                work.quote(&trial.request);
            }
        }

        let runs = [cx.analysis, &work.analysis]
            .map(|analysis| Run::new(analysis, cx.id, adjacent.clone(), None));
        let mut notes = Vec::new();
        if !cx.is_offered() {
            notes.push(draft::why_not_offered(cx).into());
        } else if adjacent.is_empty() {
            notes.push(
                "No other skill's requests come near it. Try some of your own with `--not`.".into(),
            );
        }
        if runs[1].failures().next().is_some() {
            notes.push(
                "Some requests may still fire it. They are too long to quote, or are in the words of \
                 its own job: write the exclusion yourself, or have a model rewrite it."
                    .into(),
            );
        }
        notes.extend(vocabulary::help_for_misfire(cx.skill));
        let description = (!work.changes.is_empty()).then(|| work.listing().to_owned());
        Self { runs, missing: work.changes, description, notes }
    }
}

/// The risk that a request which fires a skill with this probability does so by mistake.
pub fn risk(probability: f32) -> Level {
    match probability {
        FIRES.. => Level::High,
        AT_RISK.. => Level::Medium,
        _ => Level::Low,
    }
}
