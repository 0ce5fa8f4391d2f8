//! Who wins a request, and which skills overlap.
//!
//! Everything after this layer asks through [`Predictor`], and never reaches into a model.

mod analysis;
pub mod conflict;
pub mod embedding;
pub mod fit;
mod local;
pub mod trials;
mod verdicts;

pub use self::analysis::Analysis;
pub use self::local::{Collision, Explanation, Pair, Query, Route, Shape, rarity};
pub use self::verdicts::VerdictState;
use crate::library::SkillId;
pub use crate::syntax::verdicts::Evidence;

/// Answers about one library's skills.
pub trait Predictor: Send + Sync {
    /// The `top` likeliest skills for a request (0 for all), best first, with one copy of each.
    ///
    /// With `among`, the contest is between that skill and those it competes with, and it is
    /// always in the result. Without, it is between all the skills that the main library offers.
    fn route(&self, query: &Query, among: Option<SkillId>, top: usize) -> Vec<Route>;

    /// The words for and against a skill taking a request.
    fn explain(&self, query: &Query, id: SkillId) -> Explanation;

    /// The competing skills nearest to `id` with their overlap: worst first, and one copy of each.
    fn rivals(&self, id: SkillId) -> Vec<(SkillId, u8)>;

    /// From 0 to 100, and the same both ways round.
    fn overlap(&self, a: SkillId, b: SkillId) -> u8;

    /// The overlap of two skills, with what they share and the reasons.
    fn pair(&self, a: SkillId, b: SkillId) -> Pair;
}
