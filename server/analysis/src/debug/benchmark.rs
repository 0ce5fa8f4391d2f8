//! Measures `rewrite --iterate` on requests that it never saw.

use serde::Serialize;

use super::holdout;
use super::rewrite::{Bystanders, Options, Rewrite};
use super::run::{Run, Score};
use crate::context::Context;
use crate::install::SkillId;
use crate::library::Library;
use crate::queries;

/// The fewest authored requests of a skill that is measured.
const ENOUGH: usize = 10;

/// One skill's rewrite, judged.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Measurement {
    pub skill: String,
    /// On the hidden requests.
    pub before: Score,
    pub after: Score,
    /// How many tests the skills that compete with it have.
    pub other_tests: usize,
    /// How many of those passed before and fail after, and the reverse.
    pub others_broken: usize,
    pub others_mended: usize,
    /// The rewritten description.
    pub description: String,
}

/// Hides 40% of a skill's requests from the whole library, iterates on what is left, and scores
/// the result on the hidden ones. `None` for a skill with too few requests.
pub fn measure(library: &Library, id: SkillId, seed: u64) -> Option<Measurement> {
    let authored = queries::authored(library.entry(id));
    if authored.len() < ENOUGH || !Context::new(library, id).is_offered() {
        return None;
    }
    let hidden = holdout::choose(&authored, seed);
    let options = Options { iterate: true, ..Options::default() };
    let rewrite = Rewrite::with(&holdout::hide(library, &hidden), id, &options);
    let rewritten = library.with_edits(&Vec::from_iter(rewrite.edit.map(|edit| (id, edit))));
    let [before, after] =
        [library, &rewritten].map(|library| Run::new(library, id, hidden.clone(), None).score());
    let others = Bystanders::new(library, id);
    let (mended, broken): (Vec<_>, Vec<_>) =
        others.flipped(&rewritten, None).into_iter().partition(|flip| flip.passes);
    Some(Measurement {
        skill: library.skill(id).name.clone(),
        before,
        after,
        other_tests: others.len(),
        others_broken: broken.len(),
        others_mended: mended.len(),
        description: rewrite.after,
    })
}
