//! Fixes of wording that several rules share. Each is tried on the library before it is offered.

pub mod exclusion;
#[cfg(test)]
mod tests;
pub mod triggers;

use crate::lint::context::Context;
use crate::predict::Analysis;
use crate::predict::trials::{FIRES, probability};

/// Whether each request that rightly fires the skill is still predicted to in a changed
/// library, if it was before.
fn keeps_requests(cx: &Context<'_>, after: &Analysis) -> bool {
    cx.won().iter().all(|query| {
        probability(after, cx.id, query) >= FIRES || probability(cx.analysis, cx.id, query) < FIRES
    })
}
