//! Fixes of wording that several rules share. Each is tried on the library before it is offered.

pub mod exclusion;
#[cfg(test)]
mod tests;
pub mod triggers;

use crate::context::Context;
use crate::library::Library;
use crate::queries::{self, Trial};

/// The skill's trials, run again in a changed library, if every one that went right still does.
fn retried(cx: &Context<'_>, after: &Library) -> Option<Vec<Trial>> {
    let requests = cx.trials().iter().map(|trial| trial.request.clone()).collect();
    let trials = queries::try_requests(after, cx.id, requests);
    let broken = |(old, new): (&Trial, &Trial)| {
        old.request.should_fire && !old.goes_wrong() && new.goes_wrong()
    };
    (!cx.trials().iter().zip(&trials).any(broken)).then_some(trials)
}
