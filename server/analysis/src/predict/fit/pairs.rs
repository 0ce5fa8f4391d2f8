//! Fits overlap, and measures it.

use itertools::Itertools;
use serde::Serialize;

use super::Folds;
use super::data::{self, Labelled, LabelledPair, PairLabel};
use super::metrics::{Scored, average_precision, share, table};
use super::regression::{self, Choice};
use crate::predict::embedding::Embedder;
use crate::predict::local::{OverlapSignals, PairMeasure};

const RIDGE: f64 = 15.0;

/// What a pair in a cut-down library counts for, beside one in its own.
const SMALL_WEIGHT: f64 = 0.1;

/// The overlap above which a pair is reported, and above which it is a high finding.
const FLOORS: [f32; 2] = [20.0, 50.0];

#[derive(Serialize)]
pub struct Example {
    pub library: String,
    pub names: [String; 2],
    pub label: PairLabel,
    weight: f64,
    /// Whether it was measured in a library of two to five skills.
    pub small: bool,
    pub measure: PairMeasure,
    /// Whether the cheap pass finds it.
    shortlisted: bool,
    collision: f32,
}

impl Example {
    fn collides(&self) -> bool {
        self.label != PairLabel::Distinct
    }
}

pub fn gather(sets: &[Labelled<LabelledPair>], embedder: &dyn Embedder) -> Vec<Example> {
    let mut examples = Vec::new();
    for set in sets {
        let fingerprints = set.fingerprints(embedder);
        let whole = data::index_of(fingerprints.iter().cloned());
        for (pair, size) in set.labels.iter().zip([2, 3, 5].into_iter().cycle()) {
            let cut = data::sample(&fingerprints, &pair.skills, size);
            let in_cut = [0, usize::from(pair.skills[0] != pair.skills[1])];
            for (index, [a, b], small) in [(&whole, pair.skills, false), (&cut, in_cut, true)] {
                let finds = |own, other| index.rivals(own).iter().any(|rival| rival.0 == other);
                examples.push(Example {
                    library: set.name.clone(),
                    names: pair.skills.map(|id| set.skills[id].folder.clone()),
                    label: pair.label,
                    weight: pair.weight,
                    small,
                    measure: index.measure_pair(a, b),
                    shortlisted: finds(a, b) || finds(b, a),
                    collision: index.pair(a, b).collision.score,
                });
            }
        }
    }
    examples
}

pub fn fit<'a>(
    examples: impl Iterator<Item = &'a Example>,
    written: &[Choice<OverlapSignals>],
) -> OverlapSignals {
    let choices = examples.map(|example| {
        let weight = example.weight * if example.small { SMALL_WEIGHT } else { 1.0 };
        Choice::whether(example.measure.signals, example.collides(), weight)
    });
    regression::fit(&choices.chain(written.iter().cloned()).collect_vec(), RIDGE)
}

pub fn report(
    passes: &[Vec<Example>; 2],
    folds: &Folds,
    sets: &[Labelled<LabelledPair>],
    model: &dyn Embedder,
) -> String {
    let scored = |pass: usize, small: bool, score: &dyn Fn(&Example) -> f32| -> Vec<Scored> {
        let examples = passes[pass].iter().filter(|it| it.small == small && it.weight >= 1.0);
        examples.map(|example| (score(example), example.collides())).collect()
    };
    // As `check` reports it: a pair that passes is not listed.
    let overlap = |example: &Example| {
        let weights = folds.get(&example.library, example.measure.semantic);
        let overlap = f32::from(example.measure.overlap(weights));
        if example.shortlisted && overlap > FLOORS[0] { overlap } else { 0.0 }
    };
    let cosines = sets.iter().flat_map(|set| {
        let texts = set.plain_texts(model);
        set.labels.iter().filter(|pair| pair.weight >= 1.0).map(
            move |LabelledPair { skills: [a, b], label, .. }| {
                let vectors = texts[*a].sentence().zip(texts[*b].sentence());
                (vectors.map_or(0.0, |(a, b)| a.cosine(b)), *label != PairLabel::Distinct)
            },
        )
    });
    let plain =
        |scored: Vec<Scored>| [vec![average_precision(&scored)], vec![f32::NAN; 4]].concat();
    let banded = |scored: Vec<Scored>| {
        let at = |floor: f32| {
            let precision = share(scored.iter().filter(|c| c.0 > floor).map(|case| case.1));
            [precision, share(scored.iter().filter(|case| case.1).map(|case| case.0 > floor))]
        };
        [&[average_precision(&scored)][..], &at(FLOORS[1]), &at(FLOORS[0])].concat()
    };
    let lighter = passes[1].iter().filter(|example| !example.small && example.weight < 1.0);
    let lighter = lighter.map(|example| (overlap(example), example.collides())).collect();
    let methods = [
        ("Collision score", plain(scored(1, false, &|example| example.collision))),
        ("TF-IDF cosine", plain(scored(1, false, &|example| example.measure.wording))),
        ("Sentence cosine", plain(cosines.collect())),
        ("Overlap, without the model", banded(scored(0, false, &overlap))),
        ("Overlap, in libraries of 2 to 5", banded(scored(1, true, &overlap))),
        ("Overlap", banded(scored(1, false, &overlap))),
        ("Overlap, on the labels of less weight", banded(lighter)),
    ];
    let whole = scored(1, false, &overlap);
    let bands = [(0, 20), (21, 35), (36, 50), (51, 80), (81, 100)].map(|(low, high)| {
        let within = whole.iter().filter(|case| (low..=high).contains(&(case.0 as u8)));
        let figures = vec![within.clone().count() as f32, share(within.map(|case| case.1))];
        (format!("{low} to {high}"), figures)
    });
    let head = [
        "Pairs",
        "Average precision",
        "Precision above 50",
        "Recall above 50",
        "Precision above 20",
        "Recall above 20",
    ];
    table(&head, methods.map(|(name, figures)| (name.to_owned(), figures)))
        + &table(&["Overlap", "Pairs", "Collide"], bands)
}
