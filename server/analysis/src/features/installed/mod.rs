//! A user's installed skills as one host lists them: what clashes, and what to switch off.

mod advice;
mod clashes;
mod vetting;

use std::path::PathBuf;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use self::advice::{Reason, Step, Uses};
pub use self::clashes::{Clash, ClashKind};
pub use self::vetting::{Vetting, install};
use crate::hosts::Host;
use crate::library::{Absence, Cut, EntryKind, Library, Listing, SkillId};
use crate::predict::Analysis;

/// A plugin that a host has installed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plugin {
    pub host: Host,
    /// What its host calls it, such as `name@marketplace`.
    pub id: String,
    pub folder: PathBuf,
}

/// What a user installs or switches off as one: a plugin, or a skill or command that is in none.
#[derive(Debug, Clone)]
pub struct Source {
    /// A plugin's id, or an entry's listed name.
    pub name: String,
    pub kind: SourceKind,
    pub entries: Vec<SkillId>,
    /// The room that its entries ask for.
    pub size: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SourceKind {
    Plugin,
    Personal,
    Project,
    BuiltIn,
}

/// One host's list, by source.
pub struct Survey<'a> {
    pub analysis: &'a Analysis,
    pub listing: Listing,
    pub sources: Vec<Source>,
    /// The entries that lose some or all of their text, or their place, for want of room.
    pub losers: Vec<SkillId>,
    /// Between sources, worst first.
    pub clashes: Vec<Clash>,
    names: FxHashMap<SkillId, String>,
    /// Positions in `sources`.
    owners: FxHashMap<SkillId, usize>,
}

impl<'a> Survey<'a> {
    pub fn new(analysis: &'a Analysis, host: Host, plugins: &[Plugin]) -> Self {
        let listing = analysis.listing(host);
        let mut names: FxHashMap<SkillId, String> =
            listing.entries.iter().map(|listed| (listed.id, listed.name.clone())).collect();
        for &(id, _) in &listing.left_out {
            let name = analysis.listed(id).map(|listed| listed.name);
            names.insert(id, name.unwrap_or_else(|_| analysis.skill(id).name.clone()));
        }

        let mut sources: Vec<Source> = Vec::new();
        let mut owners = FxHashMap::default();
        let mut by_plugin = FxHashMap::default();
        for &(id, size) in &listing.sizes {
            let entry = analysis.entry(id);
            let installed = plugins.iter().find(|plugin| entry.file.starts_with(&plugin.folder));
            let declared = entry.place.load(host).and_then(|load| load.plugin());
            let plugin = installed.map(|plugin| plugin.id.as_str()).or(declared);
            let at = match plugin {
                Some(plugin) => *by_plugin.entry(plugin).or_insert(sources.len()),
                None => sources.len(),
            };
            if at == sources.len() {
                let kind = match entry.kind() {
                    EntryKind::BuiltIn => SourceKind::BuiltIn,
                    _ if plugin.is_some() => SourceKind::Plugin,
                    _ if entry.place.read_only => SourceKind::Personal,
                    _ => SourceKind::Project,
                };
                let name = plugin.unwrap_or(&names[&id]).to_owned();
                sources.push(Source { name, kind, entries: Vec::new(), size: 0 });
            }
            sources[at].entries.push(id);
            sources[at].size += size;
            owners.insert(id, at);
        }
        let losers = losers(analysis, &listing);
        let mut survey =
            Self { analysis, listing, sources, losers, clashes: Vec::new(), names, owners };
        survey.clashes = clashes::find(&survey);
        survey
    }

    /// The name by which the host lists an entry, or would.
    pub fn name(&self, id: SkillId) -> &str {
        self.names.get(&id).unwrap_or(&self.analysis.skill(id).name)
    }

    /// `None` for an entry that the host would leave out even with room.
    pub fn source(&self, id: SkillId) -> Option<&Source> {
        self.owners.get(&id).map(|&at| &self.sources[at])
    }

    /// The user's skills and commands that the host lists, or would with room.
    pub fn entries(&self) -> impl Iterator<Item = SkillId> {
        let own = self.sources.iter().filter(|source| source.kind != SourceKind::BuiltIn);
        own.flat_map(|source| source.entries.iter().copied())
    }
}

impl Listing {
    /// The room that the list asks for and the room that it has, where the host has a limit.
    pub fn demand(&self) -> Option<(usize, usize)> {
        let usage = self.usage?;
        Some((if self.names_only { usage.names } else { usage.used }, usage.limit))
    }
}

fn losers(library: &Library, listing: &Listing) -> Vec<SkillId> {
    let cut =
        listing.entries.iter().filter(|it| it.cut == Some(Cut::NoRoom) && !listing.names_only);
    let dropped = listing.left_out.iter().filter(|(_, why)| *why == Absence::NoRoom);
    let all = cut.map(|listed| listed.id).chain(dropped.map(|(id, _)| *id));
    // The user's own matter most to them.
    all.sorted_by_key(|&id| library.entry(id).kind() == EntryKind::BuiltIn).collect()
}
