//! The library as an agent was offered it.

use std::sync::Arc;

use itertools::Itertools;

use super::listing::{self, Listing};
use crate::library::{Entry, Place, SkillId};
use crate::predict::Analysis;
use crate::syntax::skill::Skill;

/// A library of one skill and the others in `list`, with that skill's id in it. A listed skill
/// that the workspace lacks is a read-only rival.
pub fn as_offered(analysis: &Analysis, id: SkillId, list: &Listing) -> (Analysis, SkillId) {
    let own = analysis.entry(id);
    let others = list.skills.iter().filter(|(name, _)| !listing::is_named(own, name, Some(list)));
    let rivals = others.filter_map(|(name, description)| {
        let known = listing::find(analysis, name, Some(list));
        match known.filter(|&other| other != analysis.standing_copy(id)) {
            Some(other) => Some(analysis.entry(other).clone()),
            None => (!description.is_empty()).then(|| stranger(own, name, description)),
        }
    });
    let entries = rivals.chain([own.clone()]).sorted_by(|a, b| a.path.cmp(&b.path));
    let entries = entries.dedup_by(|a, b| a.path == b.path).collect_vec();
    let id = entries.partition_point(|entry| entry.path < own.path);
    (analysis.rebuilt(entries, analysis.config().clone(), analysis.shared_embedder()), id)
}

fn stranger(beside: &Entry, name: &str, description: &str) -> Entry {
    let path = format!("transcript#{name}");
    Entry {
        file: path.clone().into(),
        path,
        skill: Arc::new(Skill::from_description(name, description)),
        place: Arc::new(Place { read_only: true, hosts: beside.place.hosts, ..Place::default() }),
        suites: Vec::new(),
        missing: Vec::new(),
    }
}
