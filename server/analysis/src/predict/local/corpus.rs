//! The skills that can load together, and the cheap pass over them all.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::bag::Bag;
use super::keys::{Key, common, ratio};
use super::packed::{self, Signs};
use super::statistics::{Statistics, Weighing};
use super::wording::damped;
use crate::hosts::HostSet;
use crate::library::{SkillId, Visibility};
use crate::predict::local::fingerprint::Fingerprint;

/// The cosine between whole texts when either has no vector: about what chance gives.
const UNKNOWN_COSINE: f32 = 0.2;

/// A skill, weighed in its library.
#[derive(Debug)]
pub struct Doc {
    pub fingerprint: Arc<Fingerprint>,
    pub visibility: Visibility,
    pub weighing: Weighing,
    /// The length of the TF-IDF vector of its character runs.
    gram_length: OnceLock<f32>,
    /// Its rivals among unchanged skills, with their overlap.
    pub rivals: OnceLock<Vec<(SkillId, u8)>>,
}

impl Doc {
    pub fn new(
        fingerprint: Arc<Fingerprint>,
        visibility: Visibility,
        statistics: &Statistics,
    ) -> Self {
        let weighing = statistics.weigh(&fingerprint.bag);
        Self {
            fingerprint,
            visibility,
            weighing,
            gram_length: OnceLock::new(),
            rivals: OnceLock::new(),
        }
    }

    pub fn probe(&self) -> Probe<'_> {
        Probe::new(&self.fingerprint.bag, &self.weighing)
    }

    /// The TF-IDF cosine with a text's terms.
    pub fn cosine(&self, keys: &[Key], unit: &[f32]) -> f32 {
        let shared = common(keys, &self.fingerprint.bag.keys);
        shared.fold(0.0, |sum, (theirs, own)| sum + unit[theirs] * self.weighing.unit[own])
    }

    pub fn gram_length(&self, statistics: &Statistics) -> f32 {
        *self.gram_length.get_or_init(|| {
            let grams = self.fingerprint.grams.iter().zip(&self.fingerprint.gram_counts);
            let values = grams.map(|(&key, &count)| statistics.gram_idf(key) * damped(count));
            values.map(|value| value * value).sum::<f32>().sqrt()
        })
    }

    /// The TF-IDF cosine of two skills' character runs.
    pub fn letter_cosine(&self, other: &Self, statistics: &Statistics) -> f32 {
        let [p, q] = [&self.fingerprint, &other.fingerprint];
        let products = common(&p.grams, &q.grams).map(|(own, theirs)| {
            let idf = statistics.gram_idf(p.grams[own]);
            idf * idf * damped(p.gram_counts[own]) * damped(q.gram_counts[theirs])
        });
        ratio(products.sum(), self.gram_length(statistics) * other.gram_length(statistics))
    }
}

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

    /// What [`Corpus::scan`] would give for one skill.
    pub fn score(&self, doc: &Doc, meaning: f32) -> f32 {
        let mut cosine = [0.0];
        self.start(&[doc.probe().topic], meaning, &mut cosine);
        cosine[0] + doc.cosine(self.keys, self.unit)
    }

    fn start(&self, topics: &[Option<Signs>], meaning: f32, scores: &mut [f32]) {
        if let Some(topic) = &self.topic {
            packed::cosines(topic, topics, UNKNOWN_COSINE, scores);
            scores.iter_mut().for_each(|score| *score *= meaning);
        }
    }
}

/// A skill file that some host offers in place of its copies.
#[derive(Debug, Clone, Copy)]
pub struct Member {
    pub id: SkillId,
    pub group: SkillId,
    pub hosts: HostSet,
    /// The hosts that offer a copy which comes before this one.
    pub taken: HostSet,
}

impl Member {
    /// Whether this is its group's one copy for a contest on any of `hosts`.
    pub fn stands_for(&self, hosts: HostSet) -> bool {
        self.hosts.intersects(hosts) && !self.taken.intersects(hosts)
    }
}

/// The skills of one tree that loads alone.
#[derive(Debug)]
pub struct Corpus {
    pub statistics: Statistics,
    /// Sorted by id.
    pub members: Vec<Member>,
    /// For each stem, the members that have it and its share of their TF-IDF vectors.
    postings: FxHashMap<Key, Vec<(u32, f32)>>,
    /// For each claimed phrase, the members that claim it.
    pub claimants: FxHashMap<Key, Vec<u32>>,
    topics: Vec<Option<Signs>>,
}

impl Corpus {
    pub fn new(statistics: Statistics, members: Vec<Member>, docs: &[Doc]) -> Self {
        let mut postings: FxHashMap<Key, Vec<_>> = FxHashMap::default();
        let mut claimants: FxHashMap<Key, Vec<_>> = FxHashMap::default();
        for (slot, member) in (0..).zip(&members) {
            let doc = &docs[member.id];
            for (&key, &value) in doc.fingerprint.bag.keys.iter().zip(&doc.weighing.unit) {
                postings.entry(key).or_default().push((slot, value));
            }
            for claim in &doc.fingerprint.claims {
                claimants.entry(claim.key).or_default().push(slot);
            }
        }
        let topic = |member: &Member| docs[member.id].probe().topic;
        let topics = members.iter().map(topic).collect();
        Self { statistics, members, postings, claimants, topics }
    }

    /// For each member: its TF-IDF cosine, plus `meaning` times its rough topic cosine.
    pub fn scan(&self, probe: &Probe, meaning: f32) -> Vec<f32> {
        let mut scores = vec![0.0; self.members.len()];
        probe.start(&self.topics, meaning, &mut scores);
        for (key, weight) in probe.keys.iter().zip(probe.unit) {
            for &(slot, value) in self.postings.get(key).map_or(&[][..], Vec::as_slice) {
                scores[slot as usize] += weight * value;
            }
        }
        scores
    }

    pub fn slot(&self, id: SkillId) -> Option<usize> {
        self.members.binary_search_by_key(&id, |member| member.id).ok()
    }

    /// The `count` best of the members that stand for `hosts`, outside the group `apart`.
    /// Best first; the lower id wins a tie.
    pub fn best(
        &self,
        scores: &[f32],
        hosts: HostSet,
        apart: Option<SkillId>,
        count: usize,
    ) -> Vec<(SkillId, f32)> {
        let stands = |member: &Member| member.stands_for(hosts) && Some(member.group) != apart;
        let all = self.members.iter().zip(scores);
        if count >= scores.len() {
            let mut all: Vec<_> = all.filter(|e| stands(e.0)).map(|(m, &s)| (m.id, s)).collect();
            all.sort_by(|a, b| b.1.total_cmp(&a.1));
            return all;
        }
        let mut best: Vec<(SkillId, f32)> = Vec::with_capacity(count + 1);
        let mut floor = f32::NEG_INFINITY;
        for (member, &score) in all {
            if score > floor && stands(member) {
                best.insert(best.partition_point(|kept| kept.1 >= score), (member.id, score));
                best.truncate(count);
                floor = if best.len() == count { best[count - 1].1 } else { floor };
            }
        }
        best
    }
}
