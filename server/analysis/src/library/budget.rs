//! How much of each host's listing the skills that install together take up.

use std::{cmp::Reverse, collections::BTreeMap};

use itertools::Itertools;
use serde::Serialize;

use super::{Entry, Scope, SkillId, Visibility, paths};
use crate::hosts::listing::Listing;
use crate::hosts::{Host, HostSet};

/// How many of the largest descriptions a budget names.
const LARGEST: usize = 3;

/// One install set in one host's listing. Sizes are in characters.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Budget {
    pub host: Host,
    /// What installs together, for a reader: ``plugin `tides` `` or `` `.claude/skills` ``.
    pub set: String,
    /// The skills that are listed, the installed ones included.
    pub skills: usize,
    /// How many of them are the user's installed skills.
    pub installed: usize,
    /// Names, descriptions and markup.
    pub used: usize,
    pub limit: usize,
    /// The set's own longest descriptions, longest first, with their lengths.
    #[serde(skip)]
    pub largest: Vec<(SkillId, usize)>,
    /// Where to report an overflow: the standing copy of the set's first skill, which stays put.
    #[serde(skip)]
    pub anchor: SkillId,
}

impl Budget {
    pub fn overflows(&self) -> bool {
        self.used > self.limit
    }
}

/// The budget of each install set, for each host that limits its listing.
pub fn budgets(entries: &[Entry], visibilities: &[Visibility], in_use: HostSet) -> Vec<Budget> {
    let unplaced = Scope::Project(String::new());
    let mut sets: BTreeMap<(&Scope, Host), Vec<(SkillId, &str)>> = BTreeMap::new();
    let mut installed: BTreeMap<Host, Vec<(SkillId, &str)>> = BTreeMap::new();
    for (id, entry) in entries.iter().enumerate() {
        let place = &entry.place;
        if place.apart.is_some() || entry.manual_only() || entry.skill.refusal.is_some() {
            continue;
        }
        for load in place.loads.iter().filter(|load| load.obstacle.is_none()) {
            if place.read_only {
                installed.entry(load.host).or_default().push((id, &load.path));
            } else if in_use.contains(load.host) {
                sets.entry((&load.scope, load.host)).or_default().push((id, &load.path));
            }
        }
        if place.loads.is_empty() && place.plugin.is_none() && visibilities[id].group == id {
            for host in place.hosts.iter() {
                sets.entry((&unplaced, host)).or_default().push((id, &entry.path));
            }
        }
    }

    let budget = |((scope, host), own): ((&Scope, Host), Vec<(SkillId, &str)>)| {
        let listing = Listing::of(host);
        let total = listing.total?;
        let intended = |&(id, _): &(SkillId, &str)| entries[id].place.hosts.contains(host);
        let &(anchor, first_path) = own.iter().find(|member| intended(member))?;
        let length = |id: SkillId| {
            let skill = &entries[id].skill;
            let text =
                if listing.lists_when_to_use { Some(&*skill.listing) } else { skill.description() };
            text.map_or(0, |text| text.chars().count()).min(listing.per_skill.unwrap_or(usize::MAX))
        };
        // A plugin is judged alone: its users have other skills than its author has.
        let guests = installed.get(&host).filter(|_| matches!(scope, Scope::Project(_)));
        let listed = own.iter().chain(guests.into_iter().flatten());
        let listed = listed.unique_by(|(id, _)| visibilities[*id].group).collect_vec();
        let sizes = listed.iter().map(|&&(id, path)| (id, path, length(id))).collect_vec();
        let cost = |&(id, path, length): &(SkillId, &str, usize)| {
            let path = if total.lists_path { path.len() } else { 0 };
            length + entries[id].skill.name.chars().count() + path + total.markup
        };
        let editable = sizes.iter().filter(|size| !entries[size.0].place.read_only);
        let largest = editable.clone().map(|size| (visibilities[size.0].group, size.2));
        Some(Budget {
            host,
            set: label(scope, first_path),
            skills: sizes.len(),
            installed: sizes.len() - editable.count(),
            used: sizes.iter().map(cost).sum(),
            limit: total.limit,
            largest: largest.k_smallest_by_key(LARGEST, |&(id, n)| (Reverse(n), id)).collect(),
            anchor: visibilities[anchor].group,
        })
    };
    sets.into_iter().filter_map(budget).collect()
}

fn label(scope: &Scope, first_path: &str) -> String {
    let skills = paths::ancestors(first_path).find(|at| paths::name(at) == "skills");
    match (scope, skills) {
        (Scope::Plugin(name), _) => format!("plugin `{name}`"),
        (_, Some(skills)) => format!("`{skills}`"),
        (_, None) => "this library".to_owned(),
    }
}
