//! A library's profiles, set against each other.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::packed;
use super::profile::Profile;
use super::statistics::Statistics;
use super::world::{Doc, Member, Probe, World};
use crate::hosts::HostSet;
use crate::install::{Seat, SkillId};

/// Up to this many skills, one edit moves the word statistics enough to recount them.
const SMALL: usize = 64;

const NEIGHBOURS: usize = 6;

/// Scores for one library. It is a pure function of its skills, and cheap to clone.
#[derive(Debug, Clone)]
pub struct Index {
    base: Arc<Base>,
    /// Skills that stand in for those of the base, weighed by its statistics.
    changes: BTreeMap<SkillId, Arc<Doc>>,
}

#[derive(Debug)]
struct Base {
    docs: Vec<Doc>,
    worlds: BTreeMap<u32, World>,
}

impl Index {
    /// A skill's id is its position in `docs`.
    pub fn new(docs: Vec<(Arc<Profile>, Seat)>) -> Self {
        let rosters = rosters(&docs);
        let counted = |members: &[Member]| {
            let firsts = members.iter().filter(|member| member.taken.is_empty());
            Statistics::new(&firsts.map(|member| &*docs[member.id].0).collect_vec())
        };
        let statistics: BTreeMap<u32, Statistics> =
            rosters.iter().map(|(&world, members)| (world, counted(members))).collect();
        let docs = docs
            .into_iter()
            .map(|(profile, seat)| Doc::new(profile, seat, &statistics[&seat.world]))
            .collect_vec();
        let worlds = statistics
            .into_iter()
            .zip(rosters.into_values())
            .map(|((world, statistics), members)| (world, World::new(statistics, members, &docs)))
            .collect();
        Self { base: Arc::new(Base { docs, worlds }), changes: BTreeMap::new() }
    }

    /// The library as it would be with these profiles. In a large library the word statistics
    /// stay as they were, so scores may differ slightly from those of a new index.
    pub fn with(&self, changes: Vec<(SkillId, Arc<Profile>)>) -> Self {
        if self.base.docs.len() <= SMALL {
            let mut docs = self.base.docs.iter().map(|d| (d.profile.clone(), d.seat)).collect_vec();
            for (id, profile) in changes {
                docs[id].0 = profile;
            }
            return Self::new(docs);
        }
        let mut next = self.clone();
        for (id, profile) in changes {
            let doc = Doc::new(profile, self.doc(id).seat, &self.world_of(id).statistics);
            next.changes.insert(id, Arc::new(doc));
        }
        next
    }

    pub fn profile(&self, id: SkillId) -> &Arc<Profile> {
        &self.doc(id).profile
    }

    /// Whether no skill stands in for one of the base.
    pub(super) fn is_settled(&self) -> bool {
        self.changes.is_empty()
    }

    pub(super) fn is_changed(&self, id: SkillId) -> bool {
        self.changes.contains_key(&id)
    }

    pub(super) fn doc(&self, id: SkillId) -> &Doc {
        self.changes.get(&id).map_or(&self.base.docs[id], |doc| doc)
    }

    pub(super) fn world(&self, world: u32) -> &World {
        &self.base.worlds[&world]
    }

    pub(super) fn world_of(&self, id: SkillId) -> &World {
        self.world(self.base.docs[id].seat.world)
    }

    /// The cheap pass over a world, with the changed skills as they now are.
    pub(super) fn scan(&self, world: &World, probe: &Probe, meaning: f32) -> Vec<f32> {
        let mut scores = world.scan(probe, meaning);
        for (&id, doc) in &self.changes {
            if let Some(slot) = world.slot(id) {
                scores[slot] = probe.score(doc, meaning);
            }
        }
        scores
    }

    /// The few competing groups nearest to `id` in meaning, nearest first, with their cosines.
    /// Like the word statistics, they are found among the skills of the base.
    pub(super) fn neighbours(&self, id: SkillId) -> &[(SkillId, f32)] {
        let (doc, world) = (self.doc(id), self.world_of(id));
        doc.neighbours.get_or_init(|| {
            let scores = world.scan(&Probe { keys: &[], ..doc.probe() }, 1.0);
            let near = world.best(&scores, doc.seat.hosts, Some(doc.seat.group), NEIGHBOURS);
            let exact = near.iter().map(|near| &self.base.docs[near.0]).filter_map(|other| {
                let cosine = packed::cosine(&doc.profile.bag.topic, &other.profile.bag.topic)?;
                Some((other.seat.group, cosine))
            });
            exact.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect()
        })
    }
}

/// Each world's members. A copy is one only if it reaches a host that no earlier copy does.
fn rosters(docs: &[(Arc<Profile>, Seat)]) -> BTreeMap<u32, Vec<Member>> {
    let mut rosters = BTreeMap::from([(0, Vec::new())]);
    let mut reached: BTreeMap<(u32, SkillId), HostSet> = BTreeMap::new();
    let seats = docs.iter().map(|doc| doc.1).enumerate();
    for (id, Seat { group, world, hosts }) in seats.sorted_by_key(|(id, seat)| seat.group != *id) {
        let roster = rosters.entry(world).or_default();
        let taken = reached.entry((world, group)).or_default();
        if taken.union(hosts) != *taken {
            roster.push(Member { id, group, hosts, taken: *taken });
            *taken = taken.union(hosts);
        }
    }
    rosters.values_mut().for_each(|roster| roster.sort_by_key(|member| member.id));
    rosters
}
