//! Measures `rewrite --iterate` on requests that it never saw.

use itertools::Itertools;
use serde::Serialize;

use crate::features::rewrite::{Bystanders, Options, Rewrite};
use crate::features::trigger_tests::holdout;
use crate::features::trigger_tests::run::{Run, Score};
use crate::library::{SkillId, requests};
use crate::lint::context::Context;
use crate::predict::Analysis;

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
pub fn measure(analysis: &Analysis, id: SkillId, seed: u64) -> Option<Measurement> {
    let authored = requests::authored(analysis.entry(id));
    if authored.len() < ENOUGH || !Context::new(analysis, id).is_offered() {
        return None;
    }
    let hidden = holdout::choose(&authored, seed);
    let options = Options { iterate: true, ..Options::default() };
    let rewrite = Rewrite::with(&holdout::hide(analysis, &hidden), id, &options);
    let rewritten = analysis.with_edits(&Vec::from_iter(rewrite.edit.map(|edit| (id, edit))));
    let [before, after] =
        [analysis, &rewritten].map(|analysis| Run::new(analysis, id, hidden.clone(), None).score());
    let others = Bystanders::new(analysis, id);
    let (mended, broken): (Vec<_>, Vec<_>) =
        others.flipped(&rewritten).into_iter().partition(|flip| flip.passes);
    Some(Measurement {
        skill: analysis.skill(id).name.clone(),
        before,
        after,
        other_tests: others.len(),
        others_broken: broken.len(),
        others_mended: mended.len(),
        description: rewrite.after,
    })
}

/// Means over skills, in points.
#[derive(Serialize)]
pub struct Summary {
    pub skills: usize,
    /// Balanced accuracy on the hidden requests.
    pub before: f32,
    pub after: f32,
    pub better: usize,
    pub worse: usize,
    /// The share of other skills' tests that one rewrite breaks, whatever it mends.
    pub others_lost: f32,
}

impl Summary {
    pub fn of<'a>(skills: impl Iterator<Item = &'a Measurement>) -> Self {
        let skills = skills.filter(|skill| skill.before.total > 0).collect_vec();
        let accuracy = |score: &Score| score.balanced_accuracy().unwrap_or(0.0);
        let mean = |value: &dyn Fn(&Measurement) -> f32| {
            100.0 * skills.iter().map(|skill| value(skill)).sum::<f32>()
                / skills.len().max(1) as f32
        };
        let gains = || skills.iter().map(|skill| accuracy(&skill.after) - accuracy(&skill.before));
        Self {
            skills: skills.len(),
            before: mean(&|skill| accuracy(&skill.before)),
            after: mean(&|skill| accuracy(&skill.after)),
            better: gains().filter(|gain| *gain > 0.0).count(),
            worse: gains().filter(|gain| *gain < 0.0).count(),
            others_lost: mean(&|skill| {
                skill.others_broken as f32 / skill.other_tests.max(1) as f32
            }),
        }
    }
}
