//! How much of each host's listing the skills that install together take up.

use std::{cmp::Reverse, collections::BTreeMap};

use itertools::Itertools;
use serde::Serialize;

use super::listing::{self, Absence, Cut};
use super::{Entry, EntryKind, Load, Scope, SkillId, Visibility, paths};
use crate::hosts::{Host, HostSet};

/// How many of the largest descriptions a budget names.
const LARGEST: usize = 3;

/// One install set in one host's listing. Sizes are in the host's own unit: about a character.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Budget {
    pub host: Host,
    /// What installs together, for a reader: ``plugin `tides` `` or `` `.claude/skills` ``.
    pub set: String,
    /// The skills and commands that are listed, the installed ones included.
    pub skills: usize,
    /// How many of them are the user's installed ones.
    pub installed: usize,
    /// Names, descriptions and markup.
    pub used: usize,
    /// The part of `used` that the host's own skills take.
    pub built_in: usize,
    pub limit: usize,
    /// The context that `limit` assumes, in tokens, if it depends on one.
    pub context_window: Option<usize>,
    /// The host lists no descriptions, so only names count.
    pub names_only: bool,
    /// The entries that lose some or all of their text, or their place.
    #[serde(skip)]
    pub losers: Vec<SkillId>,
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

/// An entry, with its host's way to it.
type Member<'a> = (SkillId, Option<&'a Load>);

/// The budget of each install set, for each host that limits its listing.
pub fn budgets(
    entries: &[Entry],
    visibilities: &[Visibility],
    in_use: HostSet,
    context_window: Option<usize>,
) -> Vec<Budget> {
    let unplaced = Scope::Project(String::new());
    let limited = in_use.filter(|host| host.table().listing.room.is_some());
    let mut sets: BTreeMap<(&Scope, Host), Vec<Member>> = BTreeMap::new();
    let mut guests: BTreeMap<Host, Vec<Member>> = BTreeMap::new();
    for (id, Entry { place, .. }) in entries.iter().enumerate() {
        if place.apart.is_some() {
            continue;
        }
        for load in place.loads.iter().filter(|load| limited.contains(load.host)) {
            if place.read_only {
                guests.entry(load.host).or_default().push((id, Some(load)));
            } else if load.obstacle.is_none() {
                sets.entry((&load.scope, load.host)).or_default().push((id, Some(load)));
            }
        }
        let is_loose = place.loads.is_empty() && place.plugin.is_none();
        for host in place.hosts.intersection(limited).iter() {
            if place.kind == EntryKind::BuiltIn {
                guests.entry(host).or_default().push((id, None));
            } else if is_loose && visibilities[id].group == id {
                sets.entry((&unplaced, host)).or_default().push((id, None));
            }
        }
    }

    let budget = |((scope, host), own): ((&Scope, Host), Vec<Member>)| {
        let &(anchor, first_load) = own.iter().find(|(id, _)| {
            entries[*id].place.hosts.contains(host) && entries[*id].kind() == EntryKind::Skill
        })?;
        // A plugin is judged without the installed skills: its users have others than its author.
        let guests = guests.get(&host).into_iter().flatten().filter(|(id, _)| {
            matches!(scope, Scope::Project(_)) || entries[*id].kind() == EntryKind::BuiltIn
        });
        let members = own.iter().chain(guests).unique_by(|(id, _)| visibilities[*id].group);
        let mut lengths = Vec::new();
        let offers = members.filter_map(|&(id, load)| {
            let offer = listing::offer(id, &entries[id], host, load).ok()?;
            if offer.waits_for_paths {
                return None;
            }
            if offer.entry.kind() != EntryKind::BuiltIn {
                lengths.push((id, offer.listed.text.chars().count()));
            }
            Some((id, Ok(offer)))
        });
        let listing = listing::list(host, offers, context_window);
        let usage = listing.usage?;
        let names_only = listing.names_only;
        let cut = listing.entries.iter().filter(|it| it.cut == Some(Cut::NoRoom) && !names_only);
        let dropped = listing.left_out.iter().filter(|(_, why)| *why == Absence::NoRoom);
        let losers = cut.map(|listed| listed.id).chain(dropped.map(|(id, _)| *id));
        let editable = lengths.iter().filter(|(id, _)| !entries[*id].place.read_only);
        let largest = editable.clone().map(|&(id, length)| (visibilities[id].group, length));
        Some(Budget {
            host,
            set: label(scope, first_load.map_or(&entries[anchor].path, |load| &load.path)),
            skills: lengths.len(),
            installed: lengths.len() - editable.count(),
            used: if names_only { usage.names } else { usage.used },
            built_in: if names_only { 0 } else { usage.built_in },
            limit: usage.limit,
            context_window: usage.context_window,
            names_only,
            losers: losers.filter(|&id| entries[id].kind() != EntryKind::BuiltIn).collect(),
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
