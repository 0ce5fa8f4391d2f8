//! What installing a plugin or a skill would do.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Clash, ClashKind, Survey, losers};
use crate::hosts::{Host, HostSet};
use crate::library::config::Config;
use crate::library::{Entry, EntryKind, Library, Load, Place, Scope, SkillId};

/// The entries that `host` would get by installing what was `found` in a folder: its plugins, or
/// else its skills as personal ones. `beside` is what is installed already.
pub fn install(found: Vec<Entry>, host: Host, beside: &[Entry]) -> Vec<Entry> {
    let found = Library::new(found, Config::default());
    let is_main = |&id: &SkillId| found.installs().visibility(id).corpus == 0;
    let main = found.checked_ids().filter(is_main).collect_vec();
    let plugin_loads = |id: SkillId| {
        let loads = found.entry(id).place.loads.iter();
        loads.filter(|load| load.host == host && load.plugin().is_some()).cloned().collect_vec()
    };
    let is_plugin = main.iter().any(|&id| !plugin_loads(id).is_empty());
    let installed = |id: SkillId| {
        let entry = found.entry(id);
        let path = entry.file.to_string_lossy().replace('\\', "/");
        let loads = if is_plugin {
            plugin_loads(id)
        } else if entry.kind() == EntryKind::Skill && found.standing_copy(id) == id {
            let load = Load::new(host, Scope::Personal, &path, "", "");
            vec![Load { below: entry.skill.folder.clone(), ..load }]
        } else {
            Vec::new()
        };
        if loads.is_empty() {
            return None;
        }
        let place = Place {
            hosts: HostSet::of(&[host]),
            plugin: loads[0].plugin().map(str::to_owned),
            read_only: true,
            apart: None,
            loads,
            settings: beside.first().map(|it| it.place.settings.clone()).unwrap_or_default(),
            ..(*entry.place).clone()
        };
        Some(Entry { path, place: Arc::new(place), suites: Vec::new(), ..entry.clone() })
    };
    main.into_iter().filter_map(installed).collect()
}

/// How a list differs with the newcomers in it.
pub struct Vetting<'a> {
    /// The newcomers that the host would list, given room.
    pub added: Vec<SkillId>,
    /// Between a newcomer, which is first unless it is shadowed, and what is there already.
    pub clashes: Vec<Clash>,
    /// The installed entries that would newly lose text, or their place.
    pub pushed_out: Vec<SkillId>,
    /// The newcomers that would have no room for their own text.
    pub without_room: Vec<SkillId>,
    /// The room that the list asks for today.
    pub demand_before: Option<usize>,
    pub after: &'a Survey<'a>,
}

impl<'a> Vetting<'a> {
    /// `newcomers` are files in `after`.
    pub fn new(before: &Library, after: &'a Survey<'a>, newcomers: &FxHashSet<&Path>) -> Self {
        let listing = before.listing(after.listing.host);
        let lost_before: FxHashSet<&str> =
            losers(before, &listing).into_iter().map(|id| before.entry(id).path.as_str()).collect();
        let is_new = |id: &SkillId| newcomers.contains(after.analysis.entry(*id).file.as_path());
        let (without_room, mut pushed_out): (Vec<_>, Vec<_>) =
            after.losers.iter().copied().partition(is_new);
        pushed_out.retain(|&id| !lost_before.contains(after.analysis.entry(id).path.as_str()));

        let mut clashes = after.clashes.clone();
        clashes
            .retain(|Clash { a, b, .. }| if a == b { is_new(a) } else { is_new(a) != is_new(b) });
        for clash in clashes.iter_mut().filter(|it| it.kind != ClashKind::Shadows) {
            if is_new(&clash.b) {
                std::mem::swap(&mut clash.a, &mut clash.b);
            }
        }
        Self {
            added: after.entries().filter(is_new).collect(),
            clashes,
            pushed_out,
            without_room,
            demand_before: listing.demand().map(|(demand, _)| demand),
            after,
        }
    }
}
