//! Finds skills that one host would load under one name.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Entry, EntryKind, Load, Scope, Setting, SkillId, Visibility, listing};
use crate::hosts::discovery::{NamedBy, Precedence};
use crate::hosts::{Host, HostSet};

/// A clash names at most this many of the other skills.
const MOST_NAMED: usize = 5;

/// One skill's part in a fight over a name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clash {
    pub host: Host,
    pub name: String,
    /// The first few of the other skills, the host's favourite first.
    pub others: Vec<SkillId>,
    /// How many others there are.
    pub count: usize,
    pub outcome: Outcome,
    /// The host's rule is confirmed, and the skills are known to load together.
    pub certain: bool,
}

/// What the host does with this skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Wins,
    /// The host uses the first of the others.
    Loses,
    BothListed,
    /// The host keeps one, and nothing says which.
    Unpredictable,
}

/// A skill under the name that one host gives it.
#[derive(Clone, Copy)]
struct Holder<'a> {
    id: SkillId,
    /// The lowest wins.
    order: (u8, usize, usize),
    /// Where it was put, when that alone doesn't show that it loads with the others.
    collection: Option<&'a str>,
}

/// The names that must differ for one host.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Namespace<'a> {
    Scope(&'a Scope),
    /// Folders that no host is known to read.
    Unplaced,
}

/// The worst clash of each skill that has one.
pub fn clashes(
    entries: &[Entry],
    visibilities: &[Visibility],
    in_use: HostSet,
) -> FxHashMap<SkillId, Clash> {
    let mut holders: FxHashMap<(Host, u32, Namespace, String), Vec<Holder>> = FxHashMap::default();
    let mut everywhere: FxHashMap<(Host, String), Vec<Holder>> = FxHashMap::default();
    for (id, entry) in entries.iter().enumerate() {
        let Entry { skill, place, .. } = entry;
        let corpus = visibilities[id].corpus;
        if skill.refusal.is_some() || (place.is_shelved() && corpus != 0) {
            continue;
        }
        for load in &place.loads {
            if load.obstacle.is_some() || !in_use.contains(load.host) {
                continue;
            }
            // A command that the model isn't told of leaves the skill of its name in the list.
            let is_unlisted = || listing::offer(id, entry, load.host, Some(load)).is_err();
            if entry.kind() == EntryKind::Command && is_unlisted() {
                continue;
            }
            let name = listing::bare_name(entry, load.host, Some(load), &skill.name);
            // A skill that is linked in from another plugin may keep that plugin's prefix.
            let has_other_prefix = load.prefix.is_some() && load.plugin().is_none();
            let collection = has_other_prefix.then_some(&*place.collection);
            let holder = Holder { id, order: order(entry, load), collection };
            if place.read_only && load.prefix.is_none() {
                everywhere.entry((load.host, name)).or_default().push(holder);
            } else {
                let key = (load.host, corpus, Namespace::Scope(&load.scope), name);
                holders.entry(key).or_default().push(holder);
            }
        }
        if place.loads.is_empty()
            && place.setting == Setting::Plain
            && place.kind == EntryKind::Skill
        {
            let holder = Holder { id, order: (0, 0, 0), collection: Some(&place.collection) };
            let hosts =
                if place.hosts.is_empty() { HostSet::of(&[Host::Spec]) } else { place.hosts };
            for host in hosts.iter() {
                let by_folder = host.table().discovery.identity == NamedBy::Folder;
                let name = if by_folder { &skill.folder } else { &skill.name };
                holders
                    .entry((host, corpus, Namespace::Unplaced, name.clone()))
                    .or_default()
                    .push(holder);
            }
        }
    }

    let mut worst: FxHashMap<SkillId, Clash> = FxHashMap::default();
    let contested = holders.into_iter().filter_map(|(key, mut holders)| {
        if matches!(key.2, Namespace::Scope(Scope::Project(_))) {
            let installed = everywhere.get(&(key.0, key.3.clone())).into_iter().flatten();
            holders.extend(installed.take(MOST_NAMED));
        }
        (holders.len() > 1).then_some((key, holders))
    });
    for ((host, _, _, name), mut holders) in contested.sorted_by(|a, b| a.0.cmp(&b.0)) {
        holders.sort_by_key(|holder| (holder.order, visibilities[holder.id].group != holder.id));
        let holders =
            holders.into_iter().unique_by(|holder| visibilities[holder.id].group).collect_vec();
        for (id, clash) in judge(host, &name, &holders) {
            let weight = |clash: &Clash| (clash.certain, clash.outcome == Outcome::Loses);
            if worst.get(&id).is_none_or(|known| weight(known) < weight(&clash)) {
                worst.insert(id, clash);
            }
        }
    }
    worst
}

/// The host's order, as far as it is sure to keep to it.
fn order(entry: &Entry, load: &Load) -> (u8, usize, usize) {
    let discovery = &load.host.table().discovery;
    let (group, scope, rank) = listing::order(entry, load.host, Some(load));
    match discovery.precedence {
        Precedence::KeepsBoth | Precedence::Unpredictable => (0, 0, 0),
        _ => (group, scope, if discovery.precedence_confirmed { rank } else { 0 }),
    }
}

/// `holders` are different skills, the host's favourite first.
fn judge(host: Host, name: &str, holders: &[Holder]) -> Vec<(SkillId, Clash)> {
    let [first, second, ..] = holders else { return Vec::new() };
    let discovery = &host.table().discovery;
    let neighbours = holders.iter().counts_by(|holder| holder.collection);
    let clash = |holder: &Holder| {
        let outcome = if discovery.precedence == Precedence::KeepsBoth {
            Outcome::BothListed
        } else if holder.order > first.order {
            Outcome::Loses
        } else if holder.order < second.order {
            Outcome::Wins
        } else {
            Outcome::Unpredictable
        };
        let others = holders.iter().map(|other| other.id).filter(|&other| other != holder.id);
        Clash {
            host,
            name: name.to_owned(),
            others: others.take(MOST_NAMED).collect(),
            count: holders.len() - 1,
            outcome,
            certain: discovery.precedence_confirmed && neighbours[&holder.collection] > 1,
        }
    };
    holders.iter().map(|holder| (holder.id, clash(holder))).collect()
}
