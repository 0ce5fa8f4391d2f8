//! Overlap: how likely a request is to fit two skills, with nothing to say which wins.

use std::cmp::Reverse;
use std::sync::LazyLock;

use itertools::Itertools;

use super::bag::{common, jaccard, ratio};
use super::index::Index;
use super::profile::Profile;
use super::weights::{Weights, sigmoid};
use super::world::sentence_cosine;
use crate::description::TriggerKind;
use crate::install::SkillId;

/// How many rivals a skill keeps.
const RIVALS: usize = 20;

/// The weight of meaning against wording in the cheap pass.
const MEANING: f32 = 0.7;

/// What a phrase that both claim adds in the cheap pass.
const SHARED_CLAIM: f32 = 0.2;

/// How many near skills say how crowded a skill's corner of the library is.
const NEIGHBOURS: usize = 4;

const NAMES: [&str; 11] = [
    "bias",
    "wording",
    "unanchored",
    "meaning",
    "trigger",
    "handoff",
    "phrases",
    "template",
    "anchored",
    "names",
    "crowd",
];

static WEIGHTS: LazyLock<Weights<11>> = LazyLock::new(|| Weights::load("overlap", NAMES));

/// What is known of a pair.
pub(super) struct Verdict {
    pub overlap: u8,
    pub wording: f32,
    pub same_intent: bool,
    pub templated: bool,
}

impl Index {
    /// The competing skills nearest to `id` with their overlap: worst first, at most twenty,
    /// and one copy of each.
    pub fn rivals(&self, id: SkillId) -> Vec<(SkillId, u8)> {
        let (doc, world) = (self.doc(id), self.world_of(id));
        let mut scores = self.scan(world, &doc.probe(), MEANING);
        let claimants = doc.profile.claims.iter().filter_map(|c| world.claimants.get(&c.key));
        for &slot in claimants.filter(|slots| slots.len() <= RIVALS).flatten() {
            scores[slot as usize] += SHARED_CLAIM;
        }
        let near = world.best(&scores, doc.seat.hosts, Some(doc.seat.group), RIVALS);
        let scored = near.into_iter().map(|(other, _)| (other, self.overlap(id, other)));
        scored.sorted_by_key(|&(_, overlap)| Reverse(overlap)).collect()
    }

    /// From 0 to 100, and the same both ways round.
    pub fn overlap(&self, a: SkillId, b: SkillId) -> u8 {
        self.verdict(a, b).overlap
    }

    pub(super) fn verdict(&self, a: SkillId, b: SkillId) -> Verdict {
        let (a, b) = (a.min(b), a.max(b));
        let statistics = &self.world_of(a).statistics;
        let (p, q) = (&*self.doc(a).profile, &*self.doc(b).profile);
        let wording = self.doc(a).cosine(&q.bag.keys, &self.doc(b).weighing.unit);
        let meaning = sentence_cosine(p.sentence.as_ref(), q.sentence.as_ref());
        let anchored = is_anchored(p, q) && is_anchored(q, p);
        let quoted = p.claims.iter().filter(|claim| claim.kind == TriggerKind::Quoted);
        let trigger = quoted.cartesian_product(&q.claims).any(|(x, y)| x.key == y.key);
        let bigrams = common(&p.bigrams, &q.bigrams);
        let phrases = bigrams.filter(|at| statistics.bigrams.get(p.bigrams[at.0]) <= 2).count();
        let trigrams = common(&p.trigrams, &q.trigrams).map(|at| p.trigrams[at.0]).collect_vec();
        let stock = trigrams.iter().filter(|&&key| statistics.trigrams.get(key) >= 3).count();
        let crowd = |id: SkillId, other: SkillId| {
            let group = self.doc(other).seat.group;
            let near = self.neighbours(id, NEIGHBOURS + 1).iter();
            let near = near.filter(|near| self.doc(near.0).seat.group != group).take(NEIGHBOURS);
            let total: f32 = near.map(|near| near.1).sum();
            (total / NEIGHBOURS as f32).min(0.5)
        };
        let same_intent = wording >= 0.65 || meaning.is_some_and(|cosine| cosine >= 0.85);
        let handoffs = u8::from(p.hands_to(q)) + u8::from(q.hands_to(p));
        let copy = wording >= 0.85;
        let signals = [
            1.0,
            wording,
            if anchored { 0.0 } else { wording },
            meaning.unwrap_or(0.0),
            f32::from(trigger),
            f32::from(handoffs > 0),
            (phrases as f32).ln_1p(),
            if copy { 0.0 } else { ratio(stock as f32, trigrams.len() as f32) },
            f32::from(anchored),
            jaccard(&p.name_keys, &q.name_keys),
            (crowd(a, b) + crowd(b, a)) / 2.0,
        ];
        let shorter = p.trigrams.len().min(q.trigrams.len());
        let templated = anchored && trigrams.len() * 4 > shorter;
        let mut probability = sigmoid(WEIGHTS.apply(meaning.is_some(), &signals));
        if templated || (handoffs == 2 && !same_intent) {
            probability *= 0.2;
        }
        Verdict { overlap: (probability * 100.0).round() as u8, wording, same_intent, templated }
    }
}

/// Whether `own`'s name has a word that its description uses and `other` lacks.
fn is_anchored(own: &Profile, other: &Profile) -> bool {
    own.name_keys.iter().any(|&key| {
        !other.bag.has(key) && own.bag.find(key).is_some_and(|at| own.bag.terms[at].count > 1)
    })
}
