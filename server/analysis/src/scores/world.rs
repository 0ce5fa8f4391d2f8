//! The skills that can load together: their word statistics, and the cheap pass over them all.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::bag::{Bag, Key, common, ratio};
use super::profile::Profile;
use super::signs::{self, Signs};
use crate::hosts::HostSet;
use crate::install::{Seat, SkillId};
use crate::vectors::Vector;

/// The cosine between whole texts when either has no vector: about what chance gives.
pub const UNKNOWN_COSINE: f32 = 0.2;

/// How many skills have each key.
#[derive(Debug, Default)]
pub struct Counts(FxHashMap<Key, u32>);

impl Counts {
    fn of<'a>(sets: impl Iterator<Item = &'a Vec<Key>>) -> Self {
        let mut counts = FxHashMap::default();
        for &key in sets.flatten() {
            *counts.entry(key).or_default() += 1;
        }
        Self(counts)
    }

    pub fn get(&self, key: Key) -> u32 {
        self.0.get(&key).copied().unwrap_or(0)
    }
}

/// Word statistics, with each group of copies counted once.
#[derive(Debug)]
pub struct Statistics {
    pub skills: usize,
    pub stems: Counts,
    pub grams: Counts,
    pub bigrams: Counts,
    pub trigrams: Counts,
    /// The inverse document frequency for each count.
    idf: Vec<f32>,
}

impl Statistics {
    pub fn new(profiles: &[&Profile]) -> Self {
        let skills = profiles.len();
        let idf = |count: usize| ((1 + skills) as f32 / (1 + count) as f32).ln() + 1.0;
        Self {
            skills,
            stems: Counts::of(profiles.iter().map(|profile| &profile.bag.keys)),
            grams: Counts::of(profiles.iter().map(|profile| &profile.grams)),
            bigrams: Counts::of(profiles.iter().map(|profile| &profile.bigrams)),
            trigrams: Counts::of(profiles.iter().map(|profile| &profile.trigrams)),
            idf: (0..=skills).map(idf).collect(),
        }
    }

    pub fn stem_idf(&self, key: Key) -> f32 {
        self.idf[self.stems.get(key) as usize]
    }

    pub fn gram_idf(&self, key: Key) -> f32 {
        self.idf[self.grams.get(key) as usize]
    }

    pub fn weigh(&self, bag: &Bag) -> Weighing {
        let idfs: Vec<f32> = bag.keys.iter().map(|&key| self.stem_idf(key)).collect();
        let terms = || bag.terms.iter().zip(&idfs);
        let mut unit: Vec<f32> =
            terms().map(|(term, idf)| (1.0 + (term.count.min(3) as f32).ln()) * idf).collect();
        let length = unit.iter().map(|value| value * value).sum::<f32>().sqrt();
        unit.iter_mut().for_each(|value| *value = ratio(*value, length));
        Weighing { unit, weights: terms().map(|(term, idf)| (idf * term.rarity).sqrt()).collect() }
    }
}

/// How much each word of a bag counts in one library.
#[derive(Debug)]
pub struct Weighing {
    /// The TF-IDF vector, of length 1.
    pub unit: Vec<f32>,
    /// How telling each word is, both here and at large.
    pub weights: Vec<f32>,
}

/// A skill, weighed in its library.
#[derive(Debug)]
pub struct Doc {
    pub profile: Arc<Profile>,
    pub seat: Seat,
    pub weighing: Weighing,
    /// The length of the TF-IDF vector of its character runs.
    pub gram_length: OnceLock<f32>,
    /// The competing skills nearest in wording, with their cosines.
    pub neighbours: OnceLock<Vec<(SkillId, f32)>>,
}

impl Doc {
    pub fn new(profile: Arc<Profile>, seat: Seat, statistics: &Statistics) -> Self {
        let weighing = statistics.weigh(&profile.bag);
        Self { profile, seat, weighing, gram_length: OnceLock::new(), neighbours: OnceLock::new() }
    }

    pub fn probe(&self) -> Probe<'_> {
        let profile = &self.profile;
        let sentence = profile.sentence.as_ref().map(Signs::of);
        Probe { keys: &profile.bag.keys, unit: &self.weighing.unit, sentence }
    }

    /// The TF-IDF cosine with a text's terms.
    pub fn cosine(&self, keys: &[Key], unit: &[f32]) -> f32 {
        let shared = common(keys, &self.profile.bag.keys);
        shared.fold(0.0, |sum, (theirs, own)| sum + unit[theirs] * self.weighing.unit[own])
    }
}

/// What the cheap pass needs of a request or a skill.
pub struct Probe<'a> {
    pub keys: &'a [Key],
    pub unit: &'a [f32],
    pub sentence: Option<Signs>,
}

impl Probe<'_> {
    /// What [`World::scan`] would give for one skill.
    pub fn score(&self, doc: &Doc, meaning: f32) -> f32 {
        let mut cosine = [0.0];
        self.start(&[doc.profile.sentence.as_ref().map(Signs::of)], meaning, &mut cosine);
        cosine[0] + doc.cosine(self.keys, self.unit)
    }

    fn start(&self, sentences: &[Option<Signs>], meaning: f32, scores: &mut [f32]) {
        if let Some(sentence) = &self.sentence {
            signs::cosines(sentence, sentences, UNKNOWN_COSINE, scores);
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
pub struct World {
    pub statistics: Statistics,
    /// Sorted by id.
    pub members: Vec<Member>,
    /// For each stem, the members that have it and its share of their TF-IDF vectors.
    postings: FxHashMap<Key, Vec<(u32, f32)>>,
    /// For each claimed phrase, the members that claim it.
    pub claimants: FxHashMap<Key, Vec<u32>>,
    sentences: Vec<Option<Signs>>,
}

impl World {
    pub fn new(statistics: Statistics, members: Vec<Member>, docs: &[Doc]) -> Self {
        let mut postings: FxHashMap<Key, Vec<_>> = FxHashMap::default();
        let mut claimants: FxHashMap<Key, Vec<_>> = FxHashMap::default();
        for (slot, member) in (0..).zip(&members) {
            let doc = &docs[member.id];
            for (&key, &value) in doc.profile.bag.keys.iter().zip(&doc.weighing.unit) {
                postings.entry(key).or_default().push((slot, value));
            }
            for claim in &doc.profile.claims {
                claimants.entry(claim.key).or_default().push(slot);
            }
        }
        let sentence = |member: &Member| docs[member.id].profile.sentence.as_ref().map(Signs::of);
        let sentences = members.iter().map(sentence).collect();
        Self { statistics, members, postings, claimants, sentences }
    }

    /// For each member: its TF-IDF cosine, plus `meaning` times its rough sentence cosine.
    pub fn scan(&self, probe: &Probe, meaning: f32) -> Vec<f32> {
        let mut scores = vec![0.0; self.members.len()];
        probe.start(&self.sentences, meaning, &mut scores);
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

/// The cosine of two whole texts, if both have vectors.
pub fn sentence_cosine(a: Option<&Vector>, b: Option<&Vector>) -> Option<f32> {
    Some(a?.cosine(b?))
}
