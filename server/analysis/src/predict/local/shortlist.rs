//! The cheap pass: the skills that are nearest to a request, or to another skill.
//!
//! A skill's cheap score is its TF-IDF cosine, plus a share of its rough topic cosine.

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bag::Bag;
use super::corpus::{Corpus, Doc, Member};
use super::index::Index;
use super::keys::{Key, common};
use super::packed::{self, Signs};
use super::statistics::Weighing;
use crate::hosts::HostSet;
use crate::library::SkillId;

/// The cosine between whole texts when either has no vector: about what chance gives.
const UNKNOWN_COSINE: f32 = 0.2;

/// In a huge corpus, each word puts forward this many skills: those that it matters most to.
const FOR_EACH_WORD: usize = 64;

/// How many of those are then scored.
const CANDIDATES: usize = 48;

/// What a phrase that both claim adds to a cheap score.
const SHARED_CLAIM: f32 = 0.2;

/// What the cheap pass needs of a request or a skill.
pub struct Probe<'a> {
    pub keys: &'a [Key],
    pub unit: &'a [f32],
    pub topic: Option<Signs>,
}

impl<'a> Probe<'a> {
    pub fn new(bag: &'a Bag, weighing: &'a Weighing) -> Self {
        Self { keys: &bag.keys, unit: &weighing.unit, topic: bag.topic.as_ref().map(Signs::of) }
    }

    /// One skill's cheap score. `meaning` is the share of the topic cosine.
    pub fn score(&self, doc: &Doc, meaning: f32) -> f32 {
        let mut start = [0.0];
        self.start(&[doc.topic], meaning, &mut start);
        self.add_cosine(start[0], doc)
    }

    /// `start` plus the TF-IDF cosine with a skill, summed in the order that a full pass sums it.
    pub fn add_cosine(&self, start: f32, doc: &Doc) -> f32 {
        let shared = common(self.keys, &doc.fingerprint.bag.keys);
        shared.fold(start, |sum, (own, theirs)| sum + self.unit[own] * doc.weighing.unit[theirs])
    }

    fn start(&self, topics: &[Option<Signs>], meaning: f32, scores: &mut [f32]) {
        if let Some(topic) = &self.topic {
            packed::cosines(topic, topics, UNKNOWN_COSINE, scores);
            scores.iter_mut().for_each(|score| *score *= meaning);
        }
    }
}

/// A search of one corpus for the members that are nearest to a probe.
pub struct Search<'a> {
    pub corpus: &'a Corpus,
    pub probe: Probe<'a>,
    /// The weight of meaning against wording.
    pub meaning: f32,
    /// The slots of the members that claim a phrase of the probe's, once for each phrase.
    pub claimants: Vec<u32>,
    /// Only the members that stand for these hosts are wanted.
    pub hosts: HostSet,
    /// A group of copies that is left out.
    pub apart: Option<SkillId>,
}

impl Search<'_> {
    /// The `count` best, with their cheap scores. Best first; the lower id wins a tie.
    pub fn best(&self, index: &Index, count: usize) -> Vec<(SkillId, f32)> {
        if self.corpus.is_huge() && count <= CANDIDATES {
            let score = |slot: u32| {
                let member = &self.corpus.members[slot as usize];
                let claims = self.claimants.iter().filter(|&&claimant| claimant == slot).count();
                let score = self.probe.score(index.doc(member.id), self.meaning);
                (member, score + SHARED_CLAIM * claims as f32)
            };
            let best = self.top(self.candidates(index).into_iter().map(score), count);
            // Too few share a word with it, so the rest have to be found by meaning.
            if best.len() == count {
                return best;
            }
        }
        self.top(self.corpus.members.iter().zip(self.all_scores(index)), count)
    }

    /// Every member's cheap score, with the changed skills as they now are.
    fn all_scores(&self, index: &Index) -> Vec<f32> {
        let Self { corpus, probe, .. } = self;
        let mut scores = vec![0.0; corpus.members.len()];
        probe.start(&corpus.topics, self.meaning, &mut scores);
        for (&key, weight) in probe.keys.iter().zip(probe.unit) {
            for &(slot, value) in corpus.postings(key) {
                scores[slot as usize] += weight * value;
            }
        }
        for slot in index.changed().filter_map(|id| corpus.slot(id)) {
            scores[slot] = probe.score(index.doc(corpus.members[slot].id), self.meaning);
        }
        for &slot in &self.claimants {
            scores[slot as usize] += SHARED_CLAIM;
        }
        scores
    }

    /// The slots of the members that are likely to score best, in order. Finding them costs the
    /// same however large the corpus is, and misses a rival that is near in meaning alone.
    fn candidates(&self, index: &Index) -> Vec<u32> {
        let Self { corpus, probe, .. } = self;
        let room = probe.keys.len() * FOR_EACH_WORD;
        let mut sums = FxHashMap::<u32, f32>::with_capacity_and_hasher(room, FxBuildHasher);
        for (&key, weight) in probe.keys.iter().zip(probe.unit) {
            for &(slot, value) in corpus.postings(key).iter().take(FOR_EACH_WORD) {
                *sums.entry(slot).or_default() += weight * value;
            }
        }
        let mut sums = sums.into_iter().collect_vec();
        if sums.len() > CANDIDATES {
            sums.select_nth_unstable_by(CANDIDATES, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            sums.truncate(CANDIDATES);
        }
        let changed = index.changed().filter_map(|id| corpus.slot(id)).map(|slot| slot as u32);
        let slots = sums.into_iter().map(|(slot, _)| slot).chain(changed);
        slots.chain(self.claimants.iter().copied()).sorted_unstable().dedup().collect()
    }

    /// The `count` best of the wanted members. They come in order of id.
    fn top<'m>(
        &self,
        scored: impl ExactSizeIterator<Item = (&'m Member, f32)>,
        count: usize,
    ) -> Vec<(SkillId, f32)> {
        let is_wanted =
            |member: &Member| member.stands_for(self.hosts) && Some(member.group) != self.apart;
        if count >= scored.len() {
            let wanted = scored.filter(|(member, _)| is_wanted(member));
            let wanted = wanted.map(|(member, score)| (member.id, score));
            return wanted.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect();
        }
        let mut best: Vec<(SkillId, f32)> = Vec::with_capacity(count + 1);
        let mut floor = f32::NEG_INFINITY;
        for (member, score) in scored {
            if score > floor && is_wanted(member) {
                best.insert(best.partition_point(|kept| kept.1 >= score), (member.id, score));
                best.truncate(count);
                floor = if best.len() == count { best[count - 1].1 } else { floor };
            }
        }
        best
    }
}
