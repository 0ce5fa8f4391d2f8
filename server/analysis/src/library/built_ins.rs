//! The skills that come with a host, as entries of a library.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::{Entry, EntryKind, Place};
use crate::hosts::settings::Settings;
use crate::hosts::{Host, HostSet};
use crate::syntax::skill::Skill;

/// The hosts that the workspace's own skills and commands are written for, and the `configured`.
pub fn hosts_in_use<'a>(
    entries: impl IntoIterator<Item = &'a Entry>,
    configured: HostSet,
) -> HostSet {
    let main = subjects(entries).into_iter().filter(|entry| entry.place.apart.is_none());
    main.fold(configured, |hosts, entry| hosts.union(entry.place.hosts))
}

/// The workspace's own entries. With none, the installed ones are what is being looked at.
pub(super) fn subjects<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a Entry> {
    let files = entries.into_iter().filter(|entry| entry.kind() != EntryKind::BuiltIn);
    let (installed, own): (Vec<_>, Vec<_>) = files.partition(|entry| entry.place.read_only);
    if own.is_empty() { installed } else { own }
}

/// The built-ins of `hosts`. Their `path` and `file` name them, and lead to nothing on disk.
pub fn built_ins(hosts: HostSet, settings: &Arc<Settings>) -> Vec<Entry> {
    static PARSED: LazyLock<FxHashMap<Host, Vec<Arc<Skill>>>> = LazyLock::new(|| {
        let parsed = |host: Host| {
            let own = host.table().listing.built_ins.iter();
            own.map(|it| Arc::new(Skill::from_description(it.name, it.ground))).collect()
        };
        Host::all().map(|host| (host, parsed(host))).collect()
    });
    let mut entries = Vec::new();
    for host in hosts.iter() {
        let place = Arc::new(Place {
            kind: EntryKind::BuiltIn,
            hosts: HostSet::of(&[host]),
            read_only: true,
            settings: settings.clone(),
            ..Place::default()
        });
        for skill in &PARSED[&host] {
            let path = format!("built-in:{}/{}", host.id(), skill.name);
            entries.push(Entry {
                file: path.clone().into(),
                path,
                skill: skill.clone(),
                place: place.clone(),
                suites: Vec::new(),
                missing: Vec::new(),
            });
        }
    }
    entries
}
