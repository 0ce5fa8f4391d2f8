//! Overlap: how likely a request is to fit two skills, with nothing to say which wins.

use std::cmp::Reverse;

use itertools::Itertools;

use super::index::Index;
use super::keys::ramp;
use super::weights::{Weights, dot, sigmoid};
use crate::library::SkillId;
use crate::predict::local::pair_signals::{PairSignals, sameness};

/// The most rivals that a skill keeps, and how many it keeps however far they are.
const RIVALS: usize = 20;
const FEWEST: usize = 8;

/// The cheap score below which a further rival is not measured, unless the last few overlapped.
const NEAR: f32 = 0.45;

/// The weight of meaning against wording in the cheap pass.
const MEANING: f32 = 0.7;

/// What a phrase that both claim adds in the cheap pass.
const SHARED_CLAIM: f32 = 0.2;

/// The score at some fitted probabilities, with straight lines between. A false alarm costs more
/// than a miss, so passing 50 takes more than even odds.
const SCALE: [(f32, f32); 5] = [(0.0, 0.0), (0.21, 20.0), (0.59, 50.0), (0.9, 80.0), (1.0, 100.0)];

/// The least score of two listings that say the same.
const SAME_SCORE: f32 = 85.0;

/// The least score of a contested trigger, and the fitted probability from which it holds.
const CONTESTED: (f32, f32) = (55.0, 0.2);

/// The score of a plain paraphrase, and the range of evidence over which it rises to that.
const PARAPHRASE: (f32, f32, f32) = (50.0, 0.3, 0.9);

/// What is left of a score once each skill hands the other's requests over.
const SETTLED: f32 = 0.2;

impl PairSignals {
    /// From 0 to 100.
    pub fn overlap(&self, weights: &Weights) -> u8 {
        let probability = sigmoid(dot(&weights.overlap, &self.values));
        let steps = SCALE.iter().tuple_windows();
        let fitted: f32 = steps.map(|(a, b)| (b.1 - a.1) * ramp(probability, a.0, b.0)).sum();
        let contested =
            f32::from(self.contested) * CONTESTED.0 * ramp(probability, 0.0, CONTESTED.1);
        let score = fitted.max(contested).max(self.paraphrase_score());
        let score = if self.settled && !self.same_intent() { score * SETTLED } else { score };
        score.max(SAME_SCORE * sameness(self.likeness)).round() as u8
    }

    /// Whether the two do the same job, rather than share a part of one.
    pub fn same_intent(&self) -> bool {
        sameness(self.likeness) > 0.0
    }

    /// Labelled pairs are look-alikes, so the fit learns nothing of those with no word in common.
    pub(super) fn paraphrase_score(&self) -> f32 {
        PARAPHRASE.0 * ramp(self.paraphrase, PARAPHRASE.1, PARAPHRASE.2)
    }
}

impl Index {
    /// See [`Predictor::rivals`](crate::predict::Predictor::rivals).
    pub fn rivals(&self, id: SkillId) -> Vec<(SkillId, u8)> {
        match self.is_settled() {
            true => self.doc(id).rivals.get_or_init(|| self.find_rivals(id)).clone(),
            false => self.find_rivals(id),
        }
    }

    fn find_rivals(&self, id: SkillId) -> Vec<(SkillId, u8)> {
        let doc = self.doc(id);
        let corpus = self.corpus_of(id);
        let mut scores = self.scan(corpus, &doc.probe(), MEANING);
        let claimants = doc.fingerprint.claims.iter().filter_map(|c| corpus.claimants.get(&c.key));
        for &slot in claimants.filter(|slots| slots.len() <= RIVALS).flatten() {
            scores[slot as usize] += SHARED_CLAIM;
        }
        let near = corpus.best(&scores, doc.visibility.hosts, Some(doc.visibility.group), RIVALS);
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
            let rivals = self.doc(own).rivals.get().filter(|_| !self.is_changed(other))?;
            Some(rivals.iter().find(|rival| rival.0 == other)?.1)
        };
        listed(a, b).or_else(|| listed(b, a)).unwrap_or_else(|| {
            let signals = self.pair_signals(a, b);
            signals.overlap(Weights::shipped(signals.semantic))
        })
    }
}
