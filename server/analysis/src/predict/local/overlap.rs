//! Overlap: how likely a request is to fit two skills, with nothing to say which wins.

use std::cmp::Reverse;

use itertools::Itertools;

use super::index::Index;
use super::keys::ramp;
use super::pair_signals::{OverlapSignals, PairMeasure};
use super::shape::Shape;
use super::shortlist::Search;
use super::weights::{Signals, Weights, sigmoid};
use crate::base::compact;
use crate::library::SkillId;

/// The most rivals that a skill keeps, and how many it keeps however far they are.
const RIVALS: usize = 20;
const FEWEST: usize = 8;

/// The cheap score below which a further rival is not measured, unless the last few overlapped.
const NEAR: f32 = 0.45;

/// The weight of meaning against wording in the cheap pass.
const MEANING: f32 = 0.7;

/// The score at some fitted probabilities, with straight lines between. A false alarm costs more
/// than a miss, so passing 50 takes more than even odds.
const SCALE: [(f32, f32); 5] = [(0.0, 0.0), (0.21, 20.0), (0.67, 50.0), (0.93, 80.0), (1.0, 100.0)];

/// The least score of two listings that say the same.
const SAME_SCORE: f32 = 85.0;

/// The highest score to which a paraphrase alone can lift a pair.
const PARAPHRASE_SCORE: f32 = 50.0;

/// What is left of a score when the pair's shape tells the two apart.
const TOLD_APART: f32 = 0.2;

impl PairMeasure {
    /// From 0 to 100.
    pub fn overlap(&self, weights: &Weights) -> u8 {
        // The table can't tell a paraphrase from a near neighbour well enough to be loud about it.
        let in_words = OverlapSignals { paraphrase: 0.0, ..self.signals };
        let fitted =
            scaled(&self.signals, weights).min(PARAPHRASE_SCORE).max(scaled(&in_words, weights));
        let score = if self.shape.is_some_and(Shape::tells_apart) {
            fitted * TOLD_APART
        } else {
            fitted.max(SAME_SCORE * self.sameness)
        };
        score.round() as u8
    }
}

fn scaled(signals: &OverlapSignals, weights: &Weights) -> f32 {
    let probability = sigmoid(signals.weighed(&weights.overlap));
    let steps = SCALE.iter().tuple_windows();
    steps.map(|(a, b)| (b.1 - a.1) * ramp(probability, a.0, b.0)).sum()
}

impl Index {
    /// See [`Predictor::rivals`](crate::predict::Predictor::rivals).
    pub fn rivals(&self, id: SkillId) -> Vec<(SkillId, u8)> {
        if self.changed().all(|changed| changed == id) {
            self.doc(id).rivals.get_or_init(|| compact(&self.find_rivals(id))).clone()
        } else {
            self.find_rivals(id)
        }
    }

    fn find_rivals(&self, id: SkillId) -> Vec<(SkillId, u8)> {
        let doc = self.doc(id);
        let corpus = self.corpus_of(id);
        let claimants = doc.fingerprint.claims.iter().filter_map(|c| corpus.claimants.get(&c.key));
        let search = Search {
            corpus,
            probe: doc.probe(),
            meaning: MEANING,
            claimants: claimants.filter(|slots| slots.len() <= RIVALS).flatten().copied().collect(),
            hosts: doc.visibility.hosts,
            apart: Some(doc.visibility.group),
        };
        let near = search.best(self, RIVALS);
        let mut rivals: Vec<(SkillId, u8)> = Vec::with_capacity(near.len());
        for (other, score) in near {
            let is_harmless = |rival: &(SkillId, u8)| f32::from(rival.1) <= SCALE[1].1;
            if rivals.len() >= FEWEST
                && score < NEAR
                && rivals.iter().rev().take(2).all(is_harmless)
            {
                break;
            }
            rivals.push((other, self.overlap(id, other)));
        }
        rivals.sort_by_key(|&(_, overlap)| Reverse(overlap));
        rivals
    }

    /// From 0 to 100, and the same both ways round.
    pub fn overlap(&self, a: SkillId, b: SkillId) -> u8 {
        let listed = |own, other| {
            if self.is_changed(other) {
                return None;
            }
            let rivals = self.doc(own).rivals.get()?;
            Some(rivals.iter().find(|rival| rival.0 == other)?.1)
        };
        listed(a, b).or_else(|| listed(b, a)).unwrap_or_else(|| {
            let measure = self.measure_pair(a, b);
            measure.overlap(Weights::shipped(measure.semantic))
        })
    }
}
