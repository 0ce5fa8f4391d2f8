//! The exclusions that a description lacks.

use super::rewrite::{Bystanders, Change, Work, exclusions};
use crate::features::english::vocabulary;
use crate::features::trigger_tests::draft;
use crate::features::trigger_tests::run::Run;
use crate::lint::context::Context;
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
        let bystanders = Bystanders::new(cx.analysis, cx.id);
        let mut work = Work::new(cx.analysis.clone(), cx.id, requests, &bystanders);
        exclusions::add_for_requests(&mut work);
        exclusions::add_for_rivals(&mut work);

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
                "Some requests still fire it. No phrase of theirs can be excluded without \
                 excluding what the description claims, so narrow the claim itself."
                    .into(),
            );
        }
        notes.extend(vocabulary::help_for_misfire(cx.skill));
        let description = (!work.changes.is_empty()).then(|| work.skill().listing.clone());
        Self { runs, missing: work.changes, description, notes }
    }
}

/// The risk that a request which fires a skill with this probability does so by mistake.
pub fn risk(probability: f32) -> Level {
    match probability {
        FIRES.. => Level::High,
        exclusions::AT_RISK.. => Level::Medium,
        _ => Level::Low,
    }
}
