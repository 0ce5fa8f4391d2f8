//! The user's personal skills and installed plugins.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use skill_analysis::installed::Plugin;
use skill_analysis::{FoundIn, HOST_FOLDERS, HostFolder, HostSettings, Manifest, PluginStore};

use super::walk::Base;
use super::{paths, read_text};

/// The folders to search, and a manifest for each plugin in case it has none.
pub fn find(root: &Path, settings: &HostSettings) -> (Vec<Base>, Vec<Manifest>) {
    let mut bases = Vec::new();
    let mut manifests = Vec::new();
    for &known in HOST_FOLDERS.iter() {
        let Some(home) = personal_folder(known) else { continue };
        for name in known.skills.iter().chain(&known.commands) {
            let folder = home.join(name);
            bases.push(Base { folder, origin: FoundIn::Personal(known), shallow: false });
        }
    }
    for Plugin { host, id, folder } in plugins(root) {
        if settings.of(host).plugins.get(&id) == Some(&false) {
            continue;
        }
        let name = id.split('@').next().unwrap_or(&id);
        manifests.push(Manifest::implied(host, name, &paths::slashed(&folder)));
        bases.push(Base { folder, origin: FoundIn::InstalledPlugin(host), shallow: false });
    }
    bases.retain(|base| base.folder.is_dir());
    (bases, manifests)
}

/// Every host's plugins for the project at `root`, whether on or off.
pub fn plugins(root: &Path) -> Vec<Plugin> {
    let mut plugins = Vec::new();
    for &known in HOST_FOLDERS.iter() {
        let Some(home) = personal_folder(known) else { continue };
        let host = known.owners().main();
        let found = match host.table().plugins.store {
            PluginStore::Record => recorded_plugins(&home, root),
            PluginStore::Extensions => subfolders(&home.join("extensions")).map(named).collect(),
            PluginStore::Cache => cached_plugins(&home),
        };
        plugins.extend(found.into_iter().map(|(id, folder)| Plugin { host, id, folder }));
    }
    plugins
}

pub fn personal_folder(host: &HostFolder) -> Option<PathBuf> {
    let moved = host.variable.and_then(env::var_os).filter(|value| !value.is_empty());
    let folder = moved.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(host.personal)))?;
    Some(paths::absolute(&folder))
}

/// The plugins on the host's record that are installed for this project, by `name@marketplace`.
/// With no record, those in its cache.
fn recorded_plugins(home: &Path, root: &Path) -> Vec<(String, PathBuf)> {
    let record = json(&home.join("plugins").join("installed_plugins.json"));
    let Some(plugins) = record["plugins"].as_object() else { return cached_plugins(home) };
    let mut found = Vec::new();
    for (id, installs) in plugins {
        let installs = installs.as_array().map_or(std::slice::from_ref(installs), Vec::as_slice);
        let here =
            |install: &&Value| install["projectPath"].as_str().is_none_or(|p| root.starts_with(p));
        let folder =
            installs.iter().filter(here).find_map(|install| install["installPath"].as_str());
        found.extend(folder.map(|folder| (id.clone(), paths::absolute(&home.join(folder)))));
    }
    found
}

/// The newest version of each plugin in `plugins/cache/<marketplace>/<plugin>/<version>`.
fn cached_plugins(home: &Path) -> Vec<(String, PathBuf)> {
    let newest = |(name, folder): (String, PathBuf)| {
        if folder.join("skills").is_dir() {
            return Some((name, folder));
        }
        let numbers = |version: &PathBuf| -> Vec<u64> {
            paths::name(version).split('.').map_while(|part| part.parse().ok()).collect()
        };
        let age = |version: &PathBuf| fs::metadata(version).and_then(|m| m.modified()).ok();
        Some((name, subfolders(&folder).max_by_key(|v| (numbers(v), age(v), v.clone()))?))
    };
    let marketplaces = subfolders(&home.join("plugins").join("cache"));
    let with_id = |folder: PathBuf| {
        (format!("{}@{}", paths::name(&folder), paths::name(paths::parent(&folder))), folder)
    };
    marketplaces.flat_map(|folder| subfolders(&folder)).map(with_id).filter_map(newest).collect()
}

fn named(folder: PathBuf) -> (String, PathBuf) {
    (paths::name(&folder).to_owned(), folder)
}

fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|c| c.path()).filter(|p| p.is_dir())
}

/// A host's own record; null when it is absent or unreadable.
fn json(file: &Path) -> Value {
    let text = read_text(file).map(|(text, _)| text).unwrap_or_default();
    serde_json::from_str(&text).unwrap_or_default()
}
