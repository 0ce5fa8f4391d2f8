//! The short pairs of `written-pairs.txt`, as examples for the fit.

use itertools::Itertools;

use super::data;
use super::regression::Choice;
use crate::base::text::lexicon::lines;
use crate::predict::embedding::Embedder;
use crate::predict::local::{Fingerprint, OverlapSignals};
use crate::syntax::skill::Skill;

/// What one counts for, beside a labelled pair from a real library.
const WEIGHT: f64 = 0.6;

/// Each pair, measured in a library of two to five skills.
pub fn gather(embedder: &dyn Embedder) -> Vec<Choice<OverlapSignals>> {
    let mut labels = Vec::new();
    let mut skills = Vec::new();
    for line in lines(include_str!("../../../data/scores/written-pairs.txt")) {
        let (label, first, second) = line.split(" | ").collect_tuple().expect("three columns");
        labels.push(label);
        for skill in [first, second] {
            let (name, description) = skill.split_once(": ").expect("a name and a description");
            skills.push(Skill::from_description(name, description));
        }
    }
    let fingerprints = Fingerprint::build(&skills.iter().collect_vec(), embedder);
    let mut choices = Vec::new();
    for (at, (label, size)) in labels.into_iter().zip([2, 3, 5].into_iter().cycle()).enumerate() {
        let measure = data::sample(&fingerprints, &[2 * at, 2 * at + 1], size).measure_pair(0, 1);
        // Words alone can't find a paraphrase, and shouldn't be taught to guess.
        let is_fair = measure.semantic || label != "PARAPHRASE";
        if is_fair && measure.semantic == embedder.available() {
            choices.push(Choice::whether(measure.signals, label != "DISTINCT", WEIGHT));
        }
    }
    choices
}
