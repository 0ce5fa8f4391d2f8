//! The folders that manifests give to each plugin.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::{DeclaredPath, Manifest, Plugin};
use super::paths;
use crate::hosts::discovery::{Commands, Obstacle};
use crate::hosts::{Host, HostSet};

/// A plugin's claim on a skill or a command, or on a folder of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Claim {
    /// The name that it is installed by.
    pub plugin: String,
    /// The name in its own manifest, which a host puts before its skills' names.
    pub prefix: String,
    pub host: Host,
    /// The manifest is this host's own.
    pub intended: bool,
    /// The folder of the plugin or marketplace that makes the claim.
    pub declared_in: String,
    /// The claim is on the skill in this very folder, and none below it.
    pub alone: bool,
    /// What keeps the host from loading anything by this claim.
    pub obstacle: Option<Obstacle>,
}

/// Which plugins claim which folders.
#[derive(Debug, Clone, Default)]
pub(super) struct Plugins {
    pub skills: FxHashMap<String, Vec<Claim>>,
    pub commands: FxHashMap<String, Vec<Claim>>,
    /// The name of the plugin in each plugin's own folder.
    pub roots: FxHashMap<String, String>,
}

/// A plugin, with its own manifest and its marketplace's entry taken together.
struct Declared<'a> {
    manifest: &'a Manifest,
    root: String,
    own: Option<&'a Plugin>,
    entry: Option<&'a Plugin>,
}

impl Plugins {
    /// `skills` are the folders that hold a `SKILL.md`.
    pub fn new(manifests: &[&Manifest], skills: &FxHashSet<String>) -> Self {
        let occupied: FxHashSet<&str> = skills.iter().flat_map(|at| paths::ancestors(at)).collect();
        let declared = declared(manifests);
        let mut owners: FxHashMap<&str, HostSet> = FxHashMap::default();
        for plugin in &declared {
            let hosts = owners.entry(&plugin.root).or_default();
            *hosts = hosts.union(HostSet::of(&[plugin.manifest.host]));
        }
        let mut found = Self::default();
        for plugin in &declared {
            let owner = plugin.manifest.host;
            let guests = Host::all().filter(|&host| {
                let also_loads = host.table().plugins.also_loads;
                let chosen =
                    also_loads.iter().find(|&&other| owners[&*plugin.root].contains(other));
                chosen == Some(&owner) && !owners[&*plugin.root].contains(host)
            });
            for host in [owner].into_iter().chain(guests) {
                found.claim(plugin, host, skills, &occupied);
            }
        }
        found
    }

    fn claim(
        &mut self,
        plugin: &Declared,
        host: Host,
        skills: &FxHashSet<String>,
        occupied: &FxHashSet<&str>,
    ) {
        let Declared { manifest, root, own, entry } = plugin;
        let rules = &host.table().plugins;
        let parts = || own.iter().chain(entry);
        let whole = |path: &DeclaredPath| paths::join(root, &path.text);
        let Some(first) = parts().next() else { return };
        // Entries that share the marketplace's folder split its skills between them.
        let splitting = entry.filter(|entry| {
            *root == manifest.root && entry.skills.iter().any(|it| occupied.contains(&*whole(it)))
        });
        let conflicts = own.is_some() && entry.is_some_and(|entry| entry.claims_whole.is_some());
        let intended = host == manifest.host;
        let fails = intended && (conflicts || parts().any(|part| part.is_refused));
        let claim = Claim {
            plugin: splitting.unwrap_or(first).name.clone(),
            prefix: first.name.clone(),
            host,
            intended,
            declared_in: manifest.root.clone(),
            alone: false,
            obstacle: fails.then_some(Obstacle::PluginFails),
        };

        let listed = parts().flat_map(|part| &part.skills).map(whole).collect_vec();
        let usual = paths::join(root, "skills");
        let mut add =
            |folder: &str, claim| self.skills.entry(folder.into()).or_default().push(claim);
        for folder in &listed {
            add(folder, Claim { alone: skills.contains(folder), ..claim.clone() });
        }
        if splitting.is_some() || (rules.listed_skills_replace && !listed.is_empty()) {
            add(&usual, Claim { obstacle: Some(Obstacle::NotInManifest), ..claim.clone() });
        } else {
            add(&usual, claim.clone());
        }
        if listed.is_empty() && !occupied.contains(usual.as_str()) {
            add(root, Claim { alone: true, ..claim.clone() });
        }
        if splitting.is_none() {
            self.roots.entry(root.clone()).or_insert_with(|| claim.plugin.clone());
        }

        if host.table().discovery.commands != Commands::None {
            let listed = parts().filter_map(|part| part.commands.as_ref()).collect_vec();
            let usual = listed.is_empty().then(|| paths::join(root, "commands"));
            for path in listed.into_iter().flatten().map(whole).chain(usual) {
                self.commands.entry(path).or_default().push(claim.clone());
            }
        }
    }
}

/// Every marketplace's entries, then the plugins that are in no marketplace.
fn declared<'a>(manifests: &[&'a Manifest]) -> Vec<Declared<'a>> {
    let (marketplaces, plugins): (Vec<&Manifest>, Vec<_>) =
        manifests.iter().partition(|manifest| manifest.is_marketplace);
    let own: FxHashMap<(Host, &str), &Plugin> =
        plugins.iter().filter_map(|it| Some(((it.host, &*it.root), it.plugins.first()?))).collect();
    let mut declared = Vec::new();
    let mut listed = FxHashSet::default();
    for manifest in marketplaces {
        for entry in manifest.plugins.iter().unique_by(|entry| &entry.name) {
            let root = paths::join(&manifest.root, &entry.source);
            let own = own.get(&(manifest.host, &*root)).copied();
            listed.insert((manifest.host, root.clone()));
            declared.push(Declared { manifest, root, own, entry: Some(entry) });
        }
    }
    for manifest in plugins {
        let root = manifest.root.clone();
        if !listed.contains(&(manifest.host, root.clone())) {
            declared.push(Declared { manifest, root, own: manifest.plugins.first(), entry: None });
        }
    }
    declared
}
