//! Fixes of wording that several rules share.
//!
//! A fix quotes a whole phrase that an author or a user wrote, and is tried on the library before
//! it is offered. Where there is no such phrase, it leaves a blank for the author.

pub mod exclusion;
pub mod ownership;
#[cfg(test)]
mod tests;
pub mod triggers;

use crate::base::span::Edit;
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::predict::Analysis;
use crate::predict::trials::{FIRES, probability};
use crate::syntax::description::phrases::BLANK;

/// What a title adds when its fix copies a trigger test into the description.
const SPOILS_TEST: &str = " (as a test, it then proves nothing)";

/// A request, and the edit that quotes it in a description.
pub struct Quoted {
    pub phrase: String,
    pub edit: Edit,
}

/// Whether each request that rightly fires the skill is still predicted to in a changed
/// library, if it was before.
fn keeps_requests(cx: &Context<'_>, after: &Analysis) -> bool {
    cx.won().iter().all(|query| {
        probability(after, cx.id, query) >= FIRES || probability(cx.analysis, cx.id, query) < FIRES
    })
}

/// The fix that makes the listing read `new`, which has a blank. One blank at a time is enough.
fn with_blank(cx: &Context<'_>, title: &str, new: &str) -> Option<Fix> {
    if cx.skill.listing.contains(BLANK) || !new.contains(BLANK) {
        return None;
    }
    Some(Fix { kind: FixKind::Blank, ..cx.wording_fix(title, new)? })
}
