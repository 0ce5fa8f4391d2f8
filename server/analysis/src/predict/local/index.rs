//! A library's fingerprints, set against each other.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, Weak};

use itertools::Itertools;
use rayon::prelude::*;

use super::statistics::Statistics;
use super::{Explanation, Pair, Query, Route};
use crate::hosts::HostSet;
use crate::library::{SkillId, Visibility};
use crate::predict::Predictor;
use crate::predict::embedding::Embedder;
use crate::predict::local::corpus::{Corpus, Doc, Member};
use crate::predict::local::fingerprint::Fingerprint;

/// Up to this many skills, one edit moves the word statistics enough to recount them.
const SMALL: usize = 64;

/// Scores for one library. It is a pure function of its skills, and cheap to clone.
#[derive(Debug, Clone)]
pub struct Index {
    base: Arc<Base>,
    /// Skills that stand in for those of the base, weighed by its statistics.
    changes: BTreeMap<SkillId, Arc<Doc>>,
}

#[derive(Debug)]
pub(super) struct Base {
    docs: Vec<Doc>,
    corpora: BTreeMap<u32, Corpus>,
}

impl Index {
    /// A skill's id is its position in `docs`.
    pub fn new(docs: Vec<(Arc<Fingerprint>, Visibility)>) -> Self {
        let rosters = rosters(&docs);
        let counted = |members: &[Member]| {
            let firsts = members.iter().filter(|member| member.taken.is_empty());
            Statistics::new(&firsts.map(|member| &*docs[member.id].0).collect_vec())
        };
        let statistics: BTreeMap<u32, Statistics> =
            rosters.iter().map(|(&corpus, members)| (corpus, counted(members))).collect();
        let docs = docs
            .into_par_iter()
            .with_min_len(SMALL)
            .map(|(fingerprint, visibility)| {
                Doc::new(fingerprint, visibility, &statistics[&visibility.corpus])
            })
            .collect::<Vec<_>>();
        let corpora = statistics
            .into_iter()
            .zip(rosters.into_values())
            .map(|((corpus, statistics), members)| {
                (corpus, Corpus::new(statistics, members, &docs))
            })
            .collect();
        Self { base: Arc::new(Base { docs, corpora }), changes: BTreeMap::new() }
    }

    /// The library as it would be with these fingerprints. In a large library the word statistics
    /// stay as they were, so scores may differ slightly from those of a new index.
    pub fn with(&self, changes: Vec<(SkillId, Arc<Fingerprint>)>) -> Self {
        if self.base.docs.len() <= SMALL {
            let mut docs =
                self.base.docs.iter().map(|d| (d.fingerprint.clone(), d.visibility)).collect_vec();
            for (id, fingerprint) in changes {
                docs[id].0 = fingerprint;
            }
            return Self::new(docs);
        }
        let mut next = self.clone();
        for (id, fingerprint) in changes {
            let doc =
                Doc::new(fingerprint, self.doc(id).visibility, &self.corpus_of(id).statistics);
            next.changes.insert(id, Arc::new(doc));
        }
        next
    }

    pub fn fingerprint(&self, id: SkillId) -> &Arc<Fingerprint> {
        &self.doc(id).fingerprint
    }

    pub(super) fn is_changed(&self, id: SkillId) -> bool {
        self.changes.contains_key(&id)
    }

    pub(super) fn changed(&self) -> impl Iterator<Item = SkillId> {
        self.changes.keys().copied()
    }

    /// What tells this index, and those laid over it, from any other.
    pub(super) fn base(&self) -> Weak<Base> {
        Arc::downgrade(&self.base)
    }

    /// A query for each text, to try the skill `id` on. While that skill is being edited they are
    /// kept, with the scores of its rivals, so that a keystroke only has to score the skill itself.
    pub fn queries(&self, id: SkillId, texts: &[&str], embedder: &dyn Embedder) -> Vec<Arc<Query>> {
        let build = |texts: &[&str]| Query::build(texts, embedder).into_iter().map(Arc::new);
        if !self.is_changed(id) || !embedder.is_instant() {
            return build(texts).collect();
        }
        let kept = || self.base.docs[id].queries.lock().unwrap_or_else(PoisonError::into_inner);
        let found = {
            let kept = kept();
            texts.iter().map(|&text| kept.get(text).cloned()).collect_vec()
        };
        let lacking = texts.iter().zip(&found).filter(|(_, query)| query.is_none());
        let built = build(&lacking.map(|(&text, _)| text).collect_vec()).collect_vec();
        kept().extend(built.iter().map(|query| (query.text.clone(), query.clone())));
        let mut built = built.into_iter();
        found.into_iter().filter_map(|query| query.or_else(|| built.next())).collect()
    }

    pub(super) fn doc(&self, id: SkillId) -> &Doc {
        self.changes.get(&id).map_or(&self.base.docs[id], |doc| doc)
    }

    pub(super) fn corpus(&self, corpus: u32) -> &Corpus {
        &self.base.corpora[&corpus]
    }

    /// The corpus of the skill `among`, or else the main one.
    pub(super) fn corpus_for(&self, among: Option<SkillId>) -> &Corpus {
        among.map_or_else(|| self.corpus(0), |id| self.corpus_of(id))
    }

    pub(super) fn corpus_of(&self, id: SkillId) -> &Corpus {
        self.corpus(self.base.docs[id].visibility.corpus)
    }
}

impl Predictor for Index {
    fn route(&self, query: &Query, among: Option<SkillId>, top: usize) -> Vec<Route> {
        Index::route(self, query, among, top)
    }

    fn explain(&self, query: &Query, id: SkillId) -> Explanation {
        Index::explain(self, query, id)
    }

    fn rivals(&self, id: SkillId) -> Vec<(SkillId, u8)> {
        Index::rivals(self, id)
    }

    fn overlap(&self, a: SkillId, b: SkillId) -> u8 {
        Index::overlap(self, a, b)
    }

    fn pair(&self, a: SkillId, b: SkillId) -> Pair {
        Index::pair(self, a, b)
    }
}

/// Each corpus's members. A copy is one only if it reaches a host that no earlier copy does.
fn rosters(docs: &[(Arc<Fingerprint>, Visibility)]) -> BTreeMap<u32, Vec<Member>> {
    let mut rosters = BTreeMap::from([(0, Vec::new())]);
    let mut reached: BTreeMap<(u32, SkillId), HostSet> = BTreeMap::new();
    let visibilities = docs.iter().map(|doc| doc.1).enumerate();
    for (id, Visibility { group, corpus, hosts }) in
        visibilities.sorted_by_key(|(id, visibility)| visibility.group != *id)
    {
        let roster = rosters.entry(corpus).or_default();
        let taken = reached.entry((corpus, group)).or_default();
        if taken.union(hosts) != *taken {
            roster.push(Member { id, group, hosts, taken: *taken });
            *taken = taken.union(hosts);
        }
    }
    rosters.values_mut().for_each(|roster| roster.sort_by_key(|member| member.id));
    rosters
}
