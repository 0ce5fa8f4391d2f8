//! The skills that can load together, indexed for the cheap pass.

use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::keys::{Filter, Key, ratio};
use super::packed::Signs;
use super::query::Query;
use super::shortlist::Probe;
use super::statistics::{Statistics, Weighing};
use super::wording::damped;
use crate::hosts::HostSet;
use crate::library::{SkillId, Visibility};
use crate::predict::local::fingerprint::Fingerprint;

/// Past this many members, comparing each with every other would take most of a run.
const HUGE: usize = 4000;

/// A skill, weighed in its library.
#[derive(Debug)]
pub struct Doc {
    pub fingerprint: Arc<Fingerprint>,
    pub visibility: Visibility,
    pub weighing: Weighing,
    pub topic: Option<Signs>,
    /// The length of the TF-IDF vector of its character runs.
    gram_length: OnceLock<f32>,
    /// Its rivals among unchanged skills, with their overlap.
    pub rivals: OnceLock<Vec<(SkillId, u8)>>,
    /// The requests that its later drafts were tried on, by their text.
    pub queries: Mutex<FxHashMap<String, Arc<Query>>>,
}

impl Doc {
    pub fn new(
        fingerprint: Arc<Fingerprint>,
        visibility: Visibility,
        statistics: &Statistics,
    ) -> Self {
        let weighing = statistics.weigh(&fingerprint.bag);
        Self {
            topic: fingerprint.bag.topic.as_ref().map(Signs::of),
            fingerprint,
            visibility,
            weighing,
            gram_length: OnceLock::new(),
            rivals: OnceLock::new(),
            queries: Mutex::default(),
        }
    }

    pub fn probe(&self) -> Probe<'_> {
        Probe { keys: &self.fingerprint.bag.keys, unit: &self.weighing.unit, topic: self.topic }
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
        let filter = Filter::of(&p.grams);
        let products = filter.common(&p.grams, &q.grams).map(|(own, theirs)| {
            let idf = statistics.gram_idf(p.grams[own]);
            idf * idf * damped(p.gram_counts[own]) * damped(q.gram_counts[theirs])
        });
        ratio(products.sum(), self.gram_length(statistics) * other.gram_length(statistics))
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
    postings: FxHashMap<Key, Vec<(u32, f32)>>,
    /// For each claimed phrase, the members that claim it.
    pub claimants: FxHashMap<Key, Vec<u32>>,
    /// What each member is about.
    pub topics: Vec<Option<Signs>>,
}

impl Corpus {
    pub fn new(statistics: Statistics, members: Vec<Member>, docs: &[Doc]) -> Self {
        let mut postings: FxHashMap<Key, Vec<_>> = FxHashMap::default();
        let mut claimants: FxHashMap<Key, Vec<_>> = FxHashMap::default();
        for (slot, member) in (0..).zip(&members) {
            let doc = &docs[member.id];
            for (&key, &value) in doc.fingerprint.bag.keys.iter().zip(&doc.weighing.unit) {
                let room = || Vec::with_capacity(statistics.stems.get(key) as usize);
                postings.entry(key).or_insert_with(room).push((slot, value));
            }
            for claim in &doc.fingerprint.claims {
                claimants.entry(claim.key).or_default().push(slot);
            }
        }
        if members.len() > HUGE {
            postings.par_iter_mut().for_each(|(_, list)| list.sort_by(|a, b| b.1.total_cmp(&a.1)));
        }
        let topics = members.iter().map(|member| docs[member.id].topic).collect();
        Self { statistics, members, postings, claimants, topics }
    }

    pub fn is_huge(&self) -> bool {
        self.members.len() > HUGE
    }

    /// The members that have a stem, with its share of their TF-IDF vectors. In a huge corpus,
    /// the largest share is first.
    pub fn postings(&self, stem: Key) -> &[(u32, f32)] {
        self.postings.get(&stem).map_or(&[], Vec::as_slice)
    }

    pub fn slot(&self, id: SkillId) -> Option<usize> {
        self.members.binary_search_by_key(&id, |member| member.id).ok()
    }
}
