//! Fixes of wording that several rules share. Each is tried on the library before it is offered.

pub mod exclusion;
#[cfg(test)]
mod tests;
pub mod triggers;

use crate::context::Context;
use crate::library::Library;
use crate::queries::{FIRES, probability};

/// Whether each request that rightly fires the skill still does in a changed library.
fn keeps_requests(cx: &Context<'_>, after: &Library) -> bool {
    cx.won().iter().all(|query| probability(after, cx.id, query) >= FIRES)
}
