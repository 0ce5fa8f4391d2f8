//! Finds skills that one host would load under one name.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Entry, Load, Scope, Setting, SkillId, Visibility};
use crate::hosts::discovery::{Discovery, NamedBy, Precedence};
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
    order: (u8, usize),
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
    let mut holders: FxHashMap<(Host, u32, Namespace, &str), Vec<Holder>> = FxHashMap::default();
    let mut everywhere: FxHashMap<(Host, &str), Vec<Holder>> = FxHashMap::default();
    for (id, Entry { skill, place, .. }) in entries.iter().enumerate() {
        let corpus = visibilities[id].corpus;
        if skill.refusal.is_some() || (place.is_shelved() && corpus != 0) {
            continue;
        }
        for load in &place.loads {
            if load.obstacle.is_some() || !in_use.contains(load.host) {
                continue;
            }
            let discovery = Discovery::of(load.host);
            let by_folder = discovery.identity == NamedBy::Folder && load.plugin().is_none();
            let name = if by_folder { load.folder() } else { &skill.name };
            // A skill that is linked in from another plugin may keep that plugin's prefix.
            let may_get_prefix =
                !by_folder && place.plugin.as_deref().is_some_and(|own| load.plugin() != Some(own));
            let collection =
                (may_get_prefix && discovery.prefixes_plugins).then_some(&*place.collection);
            let holder = Holder { id, order: order(load, &discovery), collection };
            if place.read_only && (load.plugin().is_none() || !discovery.prefixes_plugins) {
                everywhere.entry((load.host, name)).or_default().push(holder);
            } else {
                let key = (load.host, corpus, Namespace::Scope(&load.scope), name);
                holders.entry(key).or_default().push(holder);
            }
        }
        if place.loads.is_empty() && place.setting == Setting::Plain {
            let holder = Holder { id, order: (0, 0), collection: Some(&place.collection) };
            let hosts =
                if place.hosts.is_empty() { HostSet::of(&[Host::Spec]) } else { place.hosts };
            for host in hosts.iter() {
                let by_folder = Discovery::of(host).identity == NamedBy::Folder;
                let name = if by_folder { &skill.folder } else { &skill.name };
                holders.entry((host, corpus, Namespace::Unplaced, name)).or_default().push(holder);
            }
        }
    }

    let mut worst: FxHashMap<SkillId, Clash> = FxHashMap::default();
    let contested = holders.into_iter().filter_map(|(key, mut holders)| {
        if matches!(key.2, Namespace::Scope(Scope::Project(_))) {
            let installed = everywhere.get(&(key.0, key.3)).into_iter().flatten();
            holders.extend(installed.take(MOST_NAMED));
        }
        (holders.len() > 1).then_some((key, holders))
    });
    for ((host, _, _, name), mut holders) in contested.sorted_by_key(|(key, _)| *key) {
        holders.sort_by_key(|holder| (holder.order, visibilities[holder.id].group != holder.id));
        let holders =
            holders.into_iter().unique_by(|holder| visibilities[holder.id].group).collect_vec();
        for (id, clash) in judge(host, name, &holders) {
            let weight = |clash: &Clash| (clash.certain, clash.outcome == Outcome::Loses);
            if worst.get(&id).is_none_or(|known| weight(known) < weight(&clash)) {
                worst.insert(id, clash);
            }
        }
    }
    worst
}

fn order(load: &Load, discovery: &Discovery) -> (u8, usize) {
    let scope = match (discovery.precedence, &load.scope) {
        (Precedence::KeepsBoth | Precedence::Unpredictable, _) => return (0, 0),
        (_, Scope::Plugin(_)) => 2,
        (Precedence::PersonalFirst, scope) => u8::from(*scope != Scope::Personal),
        (Precedence::ProjectFirst, scope) => u8::from(*scope == Scope::Personal),
    };
    (scope, if discovery.precedence_confirmed { load.rank } else { 0 })
}

/// `holders` are different skills, the host's favourite first.
fn judge(host: Host, name: &str, holders: &[Holder]) -> Vec<(SkillId, Clash)> {
    let [first, second, ..] = holders else { return Vec::new() };
    let discovery = Discovery::of(host);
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
