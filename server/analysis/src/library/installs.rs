//! Who loads with whom, for a whole library.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Budget, Clash, Entry, EntryKind, Load, Place, Setting, SkillId, Visibility, budget, copies,
    hosts_in_use, listing, namesakes,
};
use crate::hosts::discovery::{Obstacle, Precedence};
use crate::hosts::settings::Switch;
use crate::hosts::{Host, HostSet};
use crate::library::config::Config;

/// The install sets of a library. Building it is linear in the entries, and each query is cheap.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Installs {
    visibilities: Vec<Visibility>,
    /// Every id, with each group's together and its standing copy first.
    by_group: Vec<SkillId>,
    /// For each standing copy, the plugins that ship a copy, as sorted numbers.
    plugins: FxHashMap<SkillId, Vec<usize>>,
    clashes: FxHashMap<SkillId, Clash>,
    budgets: Vec<Budget>,
    in_use: HostSet,
    /// The first skill that is written for each host.
    first_skills: FxHashMap<Host, SkillId>,
}

impl Installs {
    pub fn new(entries: &[Entry], config: &Config) -> Self {
        let in_use = hosts_in_use(entries, HostSet::of(&config.hosts));
        let groups = copies::groups(entries);
        let corpora = corpora(entries, &groups, in_use);
        let replaced = replaced_built_ins(entries, in_use);
        let visibility = |(id, entry): (SkillId, &Entry)| {
            let is_replaced = |host| {
                entry.kind() == EntryKind::BuiltIn && replaced.contains(&(host, &*entry.skill.name))
            };
            let hosts = offered_by(entry, in_use).filter(|host| !is_replaced(host));
            Visibility { group: groups[id], corpus: corpora[id], hosts }
        };
        let mut visibilities = entries.iter().enumerate().map(visibility).collect_vec();
        // The standing copy answers for its mirrors, so it meets their rivals too.
        for id in 0..visibilities.len() {
            let copy = visibilities[id];
            let standing = &mut visibilities[copy.group];
            if standing.corpus == copy.corpus && !standing.hosts.is_empty() {
                standing.hosts = standing.hosts.union(copy.hosts);
            }
        }
        Self {
            by_group: (0..visibilities.len())
                .sorted_by_key(|&id| (groups[id], groups[id] != id))
                .collect(),
            plugins: plugins(entries, &groups),
            clashes: namesakes::clashes(entries, &visibilities, in_use),
            budgets: budget::budgets(entries, &visibilities, in_use, config.context_window),
            first_skills: first_skills(entries, &groups),
            in_use,
            visibilities,
        }
    }

    /// The hosts that the workspace has a skill or a command for, and the configured ones.
    pub fn hosts_in_use(&self) -> HostSet {
        self.in_use
    }

    /// Where to report what is true of all the skills that are written for `host`.
    pub fn first_skill(&self, host: Host) -> Option<SkillId> {
        self.first_skills.get(&host).copied()
    }

    pub fn visibility(&self, id: SkillId) -> Visibility {
        self.visibilities[id]
    }

    /// Every copy of this skill, itself included. The standing copy is first.
    pub fn copies(&self, id: SkillId) -> &[SkillId] {
        let group = self.visibilities[id].group;
        let start = self.by_group.partition_point(|&other| self.visibilities[other].group < group);
        let end = self.by_group.partition_point(|&other| self.visibilities[other].group <= group);
        &self.by_group[start..end]
    }

    /// Whether the two skills meet only for a user who installs two plugins.
    pub fn needs_both_plugins(&self, a: SkillId, b: SkillId) -> bool {
        let of = |id: SkillId| self.plugins.get(&self.visibilities[id].group);
        let (Some(a), Some(b)) = (of(a), of(b)) else { return false };
        let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
        few.iter().all(|plugin| many.binary_search(plugin).is_err())
    }

    /// Each install set's use of each host's listing, within the limit or not.
    pub fn budgets(&self) -> &[Budget] {
        &self.budgets
    }

    /// The fight over this skill's name, if a host would load another under it.
    pub fn clash(&self, id: SkillId) -> Option<&Clash> {
        self.clashes.get(&id)
    }
}

/// The hosts that can offer an entry to a model.
fn offered_by(entry: &Entry, in_use: HostSet) -> HostSet {
    let place = &entry.place;
    let is_off =
        |host| listing::switch(entry, host, place.load(host), &entry.skill.name) != Switch::On;
    let hosts = match place.kind {
        _ if entry.skill.refusal.is_some() => HostSet::NONE,
        EntryKind::Manifest => HostSet::NONE,
        EntryKind::BuiltIn => place.hosts,
        EntryKind::Command if entry.skill.listing.is_empty() => HostSet::NONE,
        EntryKind::Skill | EntryKind::Command => readers(place, in_use),
    };
    // Where its own hosts hide it, it competes only on a host that is known to be in use.
    let is_hidden = entry.manual_only() || place.hosts.iter().any(is_off);
    if place.hosts.is_empty() && entry.manual_only() {
        return HostSet::NONE;
    }
    let hosts = if is_hidden { hosts.intersection(in_use) } else { hosts };
    hosts.filter(|host| !entry.is_manual_on(host) && !is_off(host))
}

/// The hosts that come to a file in this place.
fn readers(place: &Place, in_use: HostSet) -> HostSet {
    let is_found = is_found(place, in_use);
    let loads = place.loads.iter().filter(|load| !is_found || !is_misplaced(load));
    let readers: HostSet = loads.map(|load| load.host).collect();
    match place.setting {
        Setting::OtherHost if readers.is_empty() => HostSet::of(&[Host::Spec]),
        _ if readers.is_empty() => HostSet::ALL,
        Setting::Plain if !place.read_only => HostSet::ALL,
        _ if readers.intersects(in_use) => readers.intersection(in_use),
        _ => place.loads.iter().filter(|load| load.intended).map(|load| load.host).collect(),
    }
}

/// Whether the host passes over the file for where it is. A slip in a manifest or in the file's
/// name doesn't count: it is mended in place, and the skill then meets the same rivals.
fn is_misplaced(load: &Load) -> bool {
    !matches!(load.obstacle, None | Some(Obstacle::PluginFails | Obstacle::FileName))
}

/// Whether some host in use finds a file in this place, or none is known to look.
fn is_found(place: &Place, in_use: HostSet) -> bool {
    let mut loads = place.loads.iter().filter(|load| in_use.contains(load.host)).peekable();
    loads.peek().is_none() || loads.any(|load| !is_misplaced(load))
}

/// The built-ins whose names a skill or a command takes.
fn replaced_built_ins(entries: &[Entry], in_use: HostSet) -> FxHashSet<(Host, &'static str)> {
    let mut replaced = FxHashSet::default();
    for host in in_use.iter() {
        if host.table().discovery.precedence == Precedence::KeepsBoth {
            continue;
        }
        let placed = entries.iter().filter(|entry| entry.place.apart.is_none());
        let names = placed.filter_map(|entry| entry.unprefixed_name(host));
        let taken = names.filter_map(|name| host.table().listing.built_in(&name));
        replaced.extend(taken.map(|built_in| (host, built_in.name)));
    }
    replaced
}

impl Entry {
    /// The name by which `host` loads this skill or command, if it does so with no plugin's prefix.
    pub fn unprefixed_name(&self, host: Host) -> Option<String> {
        let load = self.place.load(host);
        let is_loaded = match load {
            Some(load) => load.obstacle.is_none() && load.prefix.is_none(),
            None => self.kind() == EntryKind::Skill && self.place.hosts.contains(host),
        };
        is_loaded.then(|| listing::bare_name(self, host, load, &self.skill.name))
    }
}

fn first_skills(entries: &[Entry], groups: &[SkillId]) -> FxHashMap<Host, SkillId> {
    let mut first = FxHashMap::default();
    for (entry, &group) in entries.iter().zip(groups) {
        let place = &entry.place;
        if entry.is_own_skill() && place.apart.is_none() {
            for host in place.hosts.iter().filter(|&host| !entry.is_manual_on(host)) {
                first.entry(host).or_insert(group);
            }
        }
    }
    first
}

/// Numbers the trees that load alone, and the skills that no host finds, which are one more such
/// tree. With no main library, the largest of them is it.
fn corpora(entries: &[Entry], groups: &[SkillId], in_use: HostSet) -> Vec<u32> {
    const NOT_FOUND: &str = "";
    let found = entries
        .iter()
        .zip(groups)
        .filter(|(entry, _)| entry.place.apart.is_none() && is_found(&entry.place, in_use));
    let found: FxHashSet<SkillId> = found.map(|(_, &group)| group).collect();
    let trees = || {
        entries.iter().zip(groups).map(|(entry, group)| match &entry.place.apart {
            _ if entry.kind() == EntryKind::Manifest => None,
            Some(apart) => Some(apart.tree.as_str()),
            None => (!found.contains(group)).then_some(NOT_FOUND),
        })
    };
    let mut numbers: FxHashMap<&str, u32> = FxHashMap::default();
    if entries.iter().zip(trees()).all(|(entry, tree)| tree.is_some() || !entry.is_own_skill()) {
        let sizes = trees().flatten().counts();
        let largest = sizes.into_iter().max_by_key(|&(tree, size)| (size, Reverse(tree)));
        numbers.extend(largest.map(|(tree, _)| (tree, 0)));
    }
    let number = |tree| {
        let next = numbers.len() as u32 + 1;
        Option::map_or(tree, 0, |tree| *numbers.entry(tree).or_insert(next))
    };
    trees().map(number).collect()
}

fn plugins(entries: &[Entry], groups: &[SkillId]) -> FxHashMap<SkillId, Vec<usize>> {
    let mut numbers: FxHashMap<&str, usize> = FxHashMap::default();
    let mut plugins: FxHashMap<SkillId, Vec<usize>> = FxHashMap::default();
    for (entry, &group) in entries.iter().zip(groups) {
        // An installed plugin is there already, so meeting it takes no second install.
        if entry.place.read_only || entry.place.apart.is_some() {
            continue;
        }
        for name in entry.place.plugins() {
            let next = numbers.len();
            plugins.entry(group).or_default().push(*numbers.entry(name).or_insert(next));
        }
    }
    for numbers in plugins.values_mut() {
        numbers.sort_unstable();
        numbers.dedup();
    }
    plugins
}
