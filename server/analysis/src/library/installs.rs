//! Who loads with whom, for a whole library.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Budget, Clash, Entry, Place, Setting, SkillId, Visibility, budget, copies, namesakes};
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
}

impl Installs {
    pub fn new(entries: &[Entry], config: &Config) -> Self {
        let own = entries.iter().filter(|e| !e.place.read_only && e.place.apart.is_none());
        let configured = HostSet::of(&config.hosts);
        let in_use = own.fold(configured, |hosts, entry| hosts.union(entry.place.hosts));

        let groups = copies::groups(entries);
        let corpora = corpora(entries);
        let visibility = |(id, entry): (SkillId, &Entry)| {
            let offered = !entry.manual_only() && entry.skill.refusal.is_none();
            let hosts = if offered { offered_by(&entry.place, in_use) } else { HostSet::NONE };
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
            budgets: budget::budgets(entries, &visibilities, in_use),
            visibilities,
        }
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

/// The hosts that can offer a file in this place to a model.
fn offered_by(place: &Place, in_use: HostSet) -> HostSet {
    let readers: HostSet = place.loads.iter().map(|load| load.host).collect();
    match place.setting {
        Setting::OtherHost if readers.is_empty() => HostSet::of(&[Host::Spec]),
        _ if readers.is_empty() => HostSet::ALL,
        Setting::Plain if !place.read_only => HostSet::ALL,
        _ if readers.intersects(in_use) => readers.intersection(in_use),
        _ => place.loads.iter().filter(|load| load.intended).map(|load| load.host).collect(),
    }
}

/// Numbers the trees that load alone. With no main library, the largest of them is it.
fn corpora(entries: &[Entry]) -> Vec<u32> {
    let trees = || entries.iter().map(|entry| entry.place.apart.as_ref().map(|a| a.tree.as_str()));
    let mut numbers: FxHashMap<&str, u32> = FxHashMap::default();
    if entries.iter().all(|entry| entry.place.apart.is_some() || entry.place.read_only) {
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
