//! Watching the disk. Editors' own watchers miss checkouts and deleted folders.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use notify::event::ModifyKind;
use notify::{
    ErrorKind, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{DiskChange, Event, Events};
use super::settings::Settings;
use crate::io::workspace::{Workspace, real_path};

/// inotify takes a watch for each folder, so only those that the scan entered are watched, and
/// `node_modules` costs none. Elsewhere one watch covers a tree, and many are slow.
const BY_FOLDER: bool = cfg!(target_os = "linux");

/// How many links in a row are followed.
const LONGEST_CHAIN: usize = 8;

/// Watches are on real paths, because two paths to one folder would share a watch and end it for
/// each other.
pub struct Watcher {
    system: notify::Result<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    /// The paths that the workspace knows a real folder by, where links make them differ.
    spellings: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// Paths that matter whether or not they exist, and though the scan may not read their folder.
    awaited: BTreeSet<PathBuf>,
}

impl Watcher {
    pub fn new(events: Events) -> Self {
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let listener = move |event| {
            if let Some(change) = disk_change(event) {
                events.send(Event::Disk(change));
            }
        };
        Self {
            system: RecommendedWatcher::new(listener, config),
            watched: BTreeSet::new(),
            spellings: FxHashMap::default(),
            awaited: BTreeSet::new(),
        }
    }

    /// Whether a change could alter the config or the skills.
    pub fn matters(&self, change: &DiskChange, workspace: &Workspace) -> bool {
        let matters = |path: &PathBuf| {
            at_or_below(&self.awaited, path).next().is_some()
                || workspace.matters(path)
                || self.other_spellings(path).any(|path| workspace.matters(&path))
        };
        change.unknown || change.paths.iter().unique().any(matters)
    }

    fn other_spellings(&self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let folders = path.parent().and_then(|folder| self.spellings.get(folder));
        folders.into_iter().flatten().filter_map(|folder| Some(folder.join(path.file_name()?)))
    }

    /// Forgets the watches that a change has ended, so that a folder made again gets a new one.
    pub fn forget(&mut self, change: &DiskChange) {
        let mut ended = Vec::new();
        if change.unknown {
            ended.extend(self.watched.iter().cloned());
        }
        for path in &change.removed {
            ended.extend(at_or_below(&self.watched, path).cloned());
        }
        for folder in ended {
            self.unwatch(&folder);
        }
    }

    /// Watches what the workspace's last scan depends on, and nothing else. Says whether any
    /// folder is new. After an error, some folder isn't watched.
    pub fn follow(&mut self, workspace: &Workspace, settings: &Settings) -> Result<bool, String> {
        let real_folders = real_folders(workspace);
        self.spellings.clear();
        for (folder, real) in real_folders.iter().filter(|(folder, real)| folder != real) {
            self.spellings.entry(real.clone()).or_default().push(folder.clone());
        }
        let mut wanted: BTreeSet<PathBuf> = real_folders.values().cloned().collect();
        self.awaited = awaited(workspace, settings, real_folders);
        let parents: FxHashSet<&Path> = self.awaited.iter().filter_map(|at| at.parent()).collect();
        for parent in parents {
            let existing = parent.ancestors().find(|at| wanted.contains(*at) || at.is_dir());
            wanted.extend(existing.map(Path::to_owned));
        }
        let mut trees = Vec::new();
        if !BY_FOLDER {
            trees.extend(settings.folders.iter().map(|folder| real_path(folder)));
        }
        wanted
            .retain(|folder| !trees.iter().any(|tree| folder.starts_with(tree) && folder != tree));

        for folder in self.watched.difference(&wanted).cloned().collect_vec() {
            self.unwatch(&folder);
        }
        let system = self.system.as_mut().map_err(|error| error.to_string())?;
        let mut any_new = false;
        for folder in wanted.difference(&self.watched).cloned().collect_vec() {
            let is_tree = trees.contains(&folder);
            let mode = if is_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            match system.watch(&folder, mode) {
                Ok(()) => any_new |= self.watched.insert(folder),
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    return Err(error.to_string());
                }
                Err(error) => tracing::debug!("cannot watch {}: {error}", folder.display()),
            }
        }
        Ok(any_new)
    }

    fn unwatch(&mut self, folder: &Path) {
        if self.watched.remove(folder)
            && let Ok(system) = &mut self.system
        {
            // A deleted folder has lost its watch already.
            let _ = system.unwatch(folder);
        }
    }
}

fn disk_change(event: notify::Result<notify::Event>) -> Option<DiskChange> {
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
        return Some(DiskChange { unknown: true, ..DiskChange::default() });
    };
    match event.kind {
        EventKind::Access(_) => None,
        EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
            Some(DiskChange { removed: event.paths.clone(), ..DiskChange::of(event.paths) })
        }
        _ => Some(DiskChange::of(event.paths)),
    }
}

fn at_or_below<'a>(all: &'a BTreeSet<PathBuf>, top: &Path) -> impl Iterator<Item = &'a PathBuf> {
    all.range(top.to_owned()..).take_while(move |path| path.starts_with(top))
}

/// The real path of each folder that the scan read.
fn real_folders(workspace: &Workspace) -> FxHashMap<PathBuf, PathBuf> {
    let links: FxHashSet<&PathBuf> = workspace.links().iter().collect();
    let mut reals: FxHashMap<PathBuf, PathBuf> = FxHashMap::default();
    // They are sorted, so a folder's parent comes before it.
    for folder in workspace.watched_folders() {
        let real_parent = folder.parent().and_then(|parent| reals.get(parent));
        let real = match real_parent.zip(folder.file_name()) {
            Some((parent, name)) if !links.contains(&folder) => parent.join(name),
            _ => real_path(&folder),
        };
        reals.insert(folder, real);
    }
    reals
}

/// The config files, each link and what it leads to, and the files that skills refer to.
fn awaited(
    workspace: &Workspace,
    settings: &Settings,
    mut real_folders: FxHashMap<PathBuf, PathBuf>,
) -> BTreeSet<PathBuf> {
    let mut in_real_folder = |path: &Path| {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else {
            return path.to_owned();
        };
        real_folders.entry(folder.into()).or_insert_with(|| real_path(folder)).join(name)
    };
    let mut awaited = BTreeSet::new();
    for start in workspace.links().iter().chain(&settings.watched_files) {
        let mut path = in_real_folder(start);
        for _ in 0..LONGEST_CHAIN {
            awaited.insert(path.clone());
            let Ok(target) = fs::read_link(&path) else { break };
            path.pop();
            path = in_real_folder(&path.join(target));
        }
    }
    for entry in workspace.entries().iter().filter(|entry| !entry.place.read_only) {
        let Some(own) = entry.file.parent() else { continue };
        for reference in entry.skill.body.references.iter().map(|to| &to.text).unique() {
            // A reference is looked for from the skill's folder, and then from each above it.
            for folder in
                own.ancestors().take_while(|at| *at == own || at.starts_with(&settings.root))
            {
                let path = folder.join(reference);
                awaited.insert(in_real_folder(&path));
                if path.exists() {
                    break;
                }
            }
        }
    }
    awaited
}
