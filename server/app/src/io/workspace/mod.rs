//! The skills on disk, with an editor's unsaved text laid over them.

mod filter;
mod installed;
mod manifests;
mod parse;
mod paths;
mod plugin_eval;
mod read;
mod scan;
#[cfg(test)]
mod tests;
mod walk;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use itertools::Itertools;
use skill_analysis::{
    Config, Encoding, Entry, EntryKind, FoundIn, Host, HostSet, Layout, Skill, SkillId, SuiteFile,
    is_skill_file_name, may_hold_trigger_tests,
};

pub use self::filter::SKIPPED as SKIPPED_FOLDERS;
pub use self::installed::{personal_folder, plugins as installed_plugins};
pub use self::manifests::kind as manifest_kind;
pub use self::paths::{find_root, real as real_path};
use self::read::SKILL_LIMIT;
pub use self::read::{FILE_LIMIT, input_text, read_input, read_text};
use self::scan::Scan;
pub use self::walk::MOST_SKILLS;
use self::walk::{Base, SkillPath};
use crate::io::files;

/// What to search, and by which settings.
#[derive(Debug, Clone)]
struct Scope {
    root: PathBuf,
    folders: Vec<PathBuf>,
    hosts: Vec<Host>,
    exclude: Vec<String>,
    installed: bool,
    /// The folders whose own `hosts` and `exclude` replace those above, outermost first.
    own_configs: Vec<(PathBuf, Config)>,
}

/// An open skill, command or manifest.
#[derive(Debug, Clone)]
struct OpenSkill {
    /// The path that the editor opened.
    file: PathBuf,
    skill: Arc<Skill>,
}

/// An open file that may hold trigger tests.
#[derive(Debug, Clone)]
struct OpenSuite {
    file: PathBuf,
    suite: Option<Arc<SuiteFile>>,
}

/// Every skill under some folders.
///
/// Cloning costs only the open buffers. To scan without holding up edits, [`rescan`](Self::rescan)
/// a clone in the background, then [`adopt`](Self::adopt) it.
#[derive(Debug, Clone)]
pub struct Workspace {
    scope: Arc<Scope>,
    scan: Arc<Scan>,
    /// Both kinds of buffer are keyed by their real path.
    open_skills: BTreeMap<PathBuf, OpenSkill>,
    open_suites: BTreeMap<PathBuf, OpenSuite>,
}

impl Workspace {
    /// Reads every skill under `folders`. Entries' paths are relative to `root`.
    pub fn scan(root: &Path, folders: &[PathBuf], config: &Config) -> Self {
        let mut workspace = Self::empty(root, folders, config);
        workspace.rescan();
        workspace
    }

    /// A workspace that hasn't looked at the disk yet.
    pub fn empty(root: &Path, folders: &[PathBuf], config: &Config) -> Self {
        let root = paths::absolute(root);
        let real_root = paths::real(&root);
        // The root and a folder may be spelt through different links.
        let under_root = |folder: PathBuf| match paths::real(&folder).strip_prefix(&real_root) {
            Ok(rest) if !folder.starts_with(&root) => root.join(rest).components().collect(),
            _ => folder,
        };
        let folders = folders.iter().map(|f| under_root(paths::absolute(f))).unique().collect_vec();
        files::confine_to(folders.iter().chain([&root]));
        let scope = Scope {
            root,
            folders,
            hosts: config.hosts.clone(),
            exclude: config.exclude.clone(),
            installed: config.installed,
            own_configs: Vec::new(),
        };
        let mut scan = Scan::default();
        scan.layout = Layout::new([], [], HostSet::of(&config.hosts));
        Self {
            scope: Arc::new(scope),
            scan: Arc::new(scan),
            open_skills: BTreeMap::new(),
            open_suites: BTreeMap::new(),
        }
    }

    /// Gives some of the folders their own `hosts` and `exclude`, from the next scan on.
    pub fn set_own_configs(&mut self, mut own_configs: Vec<(PathBuf, Config)>) {
        own_configs.sort_by(|a, b| a.0.cmp(&b.0));
        Arc::make_mut(&mut self.scope).own_configs = own_configs;
    }

    /// Walks the folders again, and reads only the files that have changed.
    pub fn rescan(&mut self) {
        self.rescan_with(&|| ());
    }

    /// As [`rescan`](Self::rescan), and calls `on_large` as soon as the workspace proves to be.
    pub fn rescan_with(&mut self, on_large: &dyn Fn()) {
        let real_folders =
            self.scope.folders.iter().map(|folder| paths::real(folder)).collect_vec();
        let is_outside = |(real, open): &(&PathBuf, &OpenSkill)| {
            self.folder_of(&open.file).is_none()
                && !real_folders.iter().any(|at| real.starts_with(at))
        };
        let outside = self.open_skills.iter().filter(is_outside);
        let outside = outside.map(|(_, open)| open.file.as_path()).collect_vec();
        self.scan = Arc::new(Scan::new(&self.scope, &outside, &self.scan, on_large));
    }

    /// Takes the folders, settings and disk of `scanned`, and keeps this workspace's buffers.
    pub fn adopt(&mut self, scanned: Self) {
        (self.scope, self.scan) = (scanned.scope, scanned.scan);
    }

    /// Every entry, sorted by path, with buffers over disk. Unchanged files keep their `Arc`s.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = self.scan.entries.clone();
        let open = self.open_skills.keys().map(|real| self.scan.ids.get(real).copied());
        let tested = self.open_suites.values().flat_map(|open| self.owners_of(open));
        let changed: Vec<SkillId> = open.flatten().chain(tested).unique().collect();
        for id in changed {
            entries[id] = self.entry(id);
        }
        let unsaved = self.open_skills.iter().filter(|(real, open)| {
            !self.scan.ids.contains_key(*real) && is_skill_file_name(paths::name(&open.file))
        });
        entries.extend(unsaved.map(|(real, open)| self.unscanned_entry(real, open)));
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries
    }

    /// "file: cause" for each trouble that belongs to no entry, such as a link loop.
    pub fn problems(&self) -> &[String] {
        &self.scan.problems
    }

    /// Lays an editor's text over an entry's file or a trigger-test file; `None` closes it.
    ///
    /// Returns the entry that the file belongs to, whose own `file` differs if a link was opened.
    /// That is `None` for any other file, and for a closed skill that isn't on disk.
    pub fn set_buffer(&mut self, file: &Path, text: Option<&str>) -> Option<Entry> {
        let file = paths::absolute(file);
        let real = paths::real(&file);
        if is_skill_file_name(paths::name(&file)) || self.scan.ids.contains_key(&real) {
            self.set_skill(file, real, text)
        } else {
            // It may have been a command or a manifest until the last scan.
            self.open_skills.remove(&real);
            self.set_suite(file, real, text)
        }
    }

    fn set_skill(&mut self, file: PathBuf, real: PathBuf, text: Option<&str>) -> Option<Entry> {
        let id = self.scan.ids.get(&real).copied();
        let Some(text) = text else {
            self.open_skills.remove(&real);
            return id.map(|id| self.entry(id));
        };
        let saved = id.map(|id| &self.scan.entries[id]);
        // The editor will save in the file's encoding, so a host will still meet UTF-16.
        let encoding = saved.map(|entry| entry.skill.encoding);
        let encoding = encoding.filter(|e| matches!(e, Encoding::Utf16Le | Encoding::Utf16Be));
        let refusal = (text.len() as u64 > SKILL_LIMIT).then(|| read::too_large(SKILL_LIMIT));
        let text = refusal.as_ref().map_or(Ok((text, encoding.unwrap_or_default())), Err);
        let skill = match (saved, text) {
            (Some(saved), Ok((text, encoding))) if saved.kind() == EntryKind::Manifest => {
                Arc::new(Skill::data_file(text, encoding))
            }
            _ => parse::skill(saved.map_or(&file, |entry| &entry.file), text),
        };
        let open = OpenSkill { file, skill };
        self.open_skills.insert(real.clone(), open.clone());
        Some(id.map_or_else(|| self.unscanned_entry(&real, &open), |id| self.entry(id)))
    }

    fn set_suite(&mut self, file: PathBuf, real: PathBuf, text: Option<&str>) -> Option<Entry> {
        let file = self.scan.suite_paths.get(&real).cloned().unwrap_or(file);
        let path = paths::shown(&self.scope.root, &file);
        if !may_hold_trigger_tests(&path, self.scan.owners.is_beside_a_skill(&path)) {
            return None;
        }
        let parse = |text: &str| parse::suite(&self.scope.root, &file, text.into(), Encoding::Utf8);
        let open = OpenSuite { suite: text.and_then(parse), file };
        let owners = self.owners_of(&open);
        let before = match text {
            Some(_) => self.open_suites.insert(real, open),
            None => self.open_suites.remove(&real),
        };
        let before = before.iter().flat_map(|before| self.owners_of(before));
        owners.into_iter().chain(before).next().map(|id| self.entry(id))
    }

    /// The skills that an open test file is about now, then those that it is about on disk.
    fn owners_of(&self, open: &OpenSuite) -> Vec<SkillId> {
        let both = open.suite.iter().chain(self.scan.suite(&open.file));
        both.flat_map(|suite| self.scan.share(suite).files).map(|(id, _)| id).collect()
    }

    /// For an open test file, each skill's share of it and why any cases were left out.
    pub fn open_tests(&self, file: &Path) -> Option<skill_analysis::SuiteShares> {
        let suite = self.open_suites.get(&paths::real(file))?.suite.as_ref()?;
        Some(self.scan.share(suite))
    }

    /// A scanned entry, with the buffers that bear on it.
    fn entry(&self, id: SkillId) -> Entry {
        let mut entry = self.scan.entries[id].clone();
        let open = self.open_skills.iter().find(|(real, _)| self.scan.ids.get(*real) == Some(&id));
        if let Some((_, open)) = open {
            entry.missing =
                parse::missing(&open.skill, &entry.place, &entry.file, &self.scope.root);
            entry.skill = entry.place.adapt(open.skill.clone());
        }
        for open in self.open_suites.values() {
            entry.suites.retain(|suite| suite.file != open.file);
            let shares = open.suite.iter().flat_map(|suite| self.scan.share(suite).files);
            entry.suites.extend(shares.filter(|share| share.0 == id).map(|share| share.1));
        }
        entry.suites.sort_by(|a, b| a.path.cmp(&b.path));
        entry
    }

    /// The entry of a buffer that the last scan didn't find: unsaved, ignored or outside.
    fn unscanned_entry(&self, real: &Path, OpenSkill { file, skill }: &OpenSkill) -> Entry {
        let (folder, origin) = match self.folder_of(file) {
            Some(folder) => (folder, FoundIn::Workspace),
            None => (paths::parent(paths::parent(file)), FoundIn::Outside),
        };
        let base = Arc::new(Base { folder: folder.to_owned(), origin, shallow: false });
        let path = SkillPath { real: real.to_owned(), ..SkillPath::of(file.clone(), base) };
        let place = self.scan.place(&self.scope.root, &[path]);
        Entry {
            path: paths::shown(&self.scope.root, file),
            file: file.clone(),
            skill: place.adapt(skill.clone()),
            suites: Vec::new(),
            missing: parse::missing(skill, &place, file, &self.scope.root),
            place: Arc::new(place),
        }
    }

    /// The innermost workspace folder that holds `file`.
    fn folder_of(&self, file: &Path) -> Option<&Path> {
        let folders = self.scope.folders.iter().filter(|folder| file.starts_with(folder));
        folders.max().map(PathBuf::as_path)
    }

    /// Every folder that the last scan read, sorted, for a watcher that doesn't recurse.
    pub fn watched_folders(&self) -> Vec<PathBuf> {
        self.scan.folders.iter().cloned().sorted().collect()
    }

    /// Every link that the last scan met, whether or not it leads anywhere.
    pub fn links(&self) -> &[PathBuf] {
        &self.scan.links
    }

    /// Whether a JSON or YAML file is one that a scan uses. Most are some other tool's.
    fn uses_data_file(&self, file: &Path) -> bool {
        let name = paths::name(file);
        if name == "openai.yaml" || manifests::kind(file).is_some() || manifests::is_settings(file)
        {
            return true;
        }
        if plugin_eval::is_part(file) {
            return true;
        }
        let path = paths::shown(&self.scope.root, file);
        if !may_hold_trigger_tests(&path, self.scan.owners.is_beside_a_skill(&path)) {
            return false;
        }
        let holds_tests = |(text, encoding)| parse::suite(&self.scope.root, file, text, encoding);
        self.scan.suite(file).is_some() || read_text(file).ok().and_then(holds_tests).is_some()
    }

    /// Whether a change to this file or folder could alter the entries.
    pub fn matters(&self, changed: &Path) -> bool {
        let name = paths::name(changed);
        let watched = &self.scan.folders;
        let is_seen = watched.contains(paths::parent(changed)) || self.folder_of(changed).is_some();
        let unread = changed.ancestors().take_while(|at| !watched.contains(*at));
        let is_skipped = unread.map(paths::name).any(|name| filter::SKIPPED.contains(&name));
        let refers_to_it = |skill: &Arc<Skill>| {
            skill.body.references.iter().any(|to| to.text.trim_end_matches('/').ends_with(name))
        };
        let open = self.open_skills.values().map(|open| &open.skill);
        let mut skills = open.chain(self.scan.entries.iter().map(|entry| &entry.skill));
        watched.contains(changed)
            || self.scan.ids.contains_key(changed)
            || (is_seen && !is_skipped)
                && (is_skill_file_name(name)
                    || name == ".gitignore"
                    || (name.ends_with(".md")
                        && self.scan.layout.may_list(&paths::slashed(changed)))
                    || self.uses_data_file(changed)
                    || changed.is_dir()
                    || skills.any(refers_to_it))
    }
}
