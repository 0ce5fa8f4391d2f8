//! Finds skills, manifests and trigger-test files on disk, in parallel.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use skill_analysis::suite::Format;
use skill_analysis::{FoundIn, HostFolder, SKILL_FILE, is_skill_file_name, may_hold_trigger_tests};

use super::filter::{Excludes, Ignores, SKIPPED};
use super::{manifests, paths};

/// The most skills that are read.
pub const MOST_SKILLS: usize = 200_000;
/// A workspace with this many folders side by side takes a noticeable time to index.
const MANY_FOLDERS: usize = 50;
/// How often one folder is entered by links. Links that fan out can't multiply the work past this.
const MOST_VISITS: usize = 32;

/// A folder to search.
#[derive(Debug, Clone)]
pub struct Base {
    pub folder: PathBuf,
    pub origin: FoundIn,
    /// Only the skills directly in it are wanted, with their tests.
    pub shallow: bool,
}

/// One path to a `SKILL.md`, or to another file that can be an entry.
#[derive(Debug, Clone)]
pub struct SkillPath {
    pub file: PathBuf,
    pub real: PathBuf,
    pub base: Arc<Base>,
    pub linked_file: bool,
    /// A link was followed on the way, to the file or to a folder.
    pub linked: bool,
    /// It has an `agents` folder, where Codex's side file may be.
    pub has_agents: bool,
}

/// What a walk found, in no order.
#[derive(Debug, Default)]
pub struct Found {
    pub skills: Vec<SkillPath>,
    /// The other Markdown files, among which the commands are.
    pub markdown: Vec<SkillPath>,
    pub manifests: Vec<SkillPath>,
    /// Files that may hold trigger tests, each with its real path.
    pub suites: Vec<(PathBuf, PathBuf)>,
    pub folders: Vec<PathBuf>,
    pub links: Vec<PathBuf>,
    pub problems: Vec<(PathBuf, String)>,
}

/// How the rules of `.gitignore` apply in a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Zone {
    Open,
    /// An ignored host folder, entered only to reach its skills.
    Passage,
    /// A host's skills, down to each skill's own folder: nothing is ignored.
    HostSkills,
}

/// A folder that is yet to be read.
struct Visit {
    path: PathBuf,
    real: PathBuf,
    base: Arc<Base>,
    ignores: Ignores,
    zone: Zone,
    /// The real folders of the links that were followed to get here.
    links: Vec<PathBuf>,
}

/// Searches `bases`, a level at a time. It calls `on_large` before a level of many folders.
pub fn walk(root: &Path, bases: Vec<Base>, excludes: &Excludes, on_large: &dyn Fn()) -> Found {
    let start = |base: Base| {
        let is_workspace = base.origin == FoundIn::Workspace;
        let in_host_skills =
            matches!(base.origin, FoundIn::Personal(_)) || is_host_skills(&base.folder);
        let honours_git = is_workspace && !in_host_skills;
        Visit {
            path: base.folder.clone(),
            real: paths::real(&base.folder),
            ignores: if honours_git {
                Ignores::above(&base.folder, root)
            } else {
                Ignores::default()
            },
            zone: if in_host_skills { Zone::HostSkills } else { Zone::Open },
            links: Vec::new(),
            base: Arc::new(base),
        }
    };
    let mut level: Vec<Visit> = bases.into_iter().map(start).collect();
    let mut visits: FxHashMap<PathBuf, usize> = FxHashMap::default();
    let mut all = Found::default();
    while !level.is_empty() {
        if all.skills.len() > MOST_SKILLS {
            break;
        }
        if level.len() > MANY_FOLDERS {
            on_large();
        }
        let read: Vec<_> = level.into_par_iter().map(|visit| visit.read(excludes)).collect();
        level = Vec::new();
        for (found, next) in read {
            all.skills.extend(found.skills);
            all.markdown.extend(found.markdown);
            all.manifests.extend(found.manifests);
            all.suites.extend(found.suites);
            all.folders.extend(found.folders);
            all.links.extend(found.links);
            all.problems.extend(found.problems);
            level.extend(next.into_iter().filter(|visit| {
                visit.links.is_empty() || {
                    let count = visits.entry(visit.real.clone()).or_default();
                    *count += 1;
                    *count <= MOST_VISITS
                }
            }));
        }
    }
    all
}

/// Whether a folder holds a host's skills or its commands.
fn is_host_skills(folder: &Path) -> bool {
    let host = HostFolder::named(paths::name(paths::parent(folder)));
    let name = paths::name(folder);
    host.is_some_and(|host| host.keeps_skills_in(name) || host.commands == Some(name))
}

impl SkillPath {
    /// A file that no walk came to.
    pub fn of(file: PathBuf, base: Arc<Base>) -> Self {
        let linked_file = file.is_symlink();
        Self { real: paths::real(&file), file, base, linked_file, linked: false, has_agents: true }
    }
}

impl Visit {
    /// What is in this folder, and the folders to read next.
    fn read(mut self, excludes: &Excludes) -> (Found, Vec<Visit>) {
        let mut found = Found::default();
        let mut next = Vec::new();
        let mut children: Vec<_> = match fs::read_dir(&self.path) {
            Ok(list) => list
                .flatten()
                .filter_map(|child| Some((child.file_name(), child.file_type().ok()?)))
                .collect(),
            Err(error) => {
                found.problems.push((self.path, format!("can't read this folder: {error}")));
                return (found, next);
            }
        };
        children.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let has = |name: &str| children.iter().any(|child| child.0 == name);
        let is_skill =
            children.iter().any(|child| child.0.to_str().is_some_and(is_skill_file_name));
        if is_skill && self.zone == Zone::HostSkills && !is_host_skills(&self.path) {
            self.zone = Zone::Open;
        }
        let outer_ignores = self.ignores.clone();
        if self.zone == Zone::Open && has(".gitignore") {
            self.ignores = self.ignores.with_own(&self.path);
        }

        for (os_name, kind) in &children {
            let name = os_name.to_string_lossy();
            let path = self.path.join(os_name);
            let target = kind.is_symlink().then(|| dunce::canonicalize(&path));
            let is_dir = match &target {
                Some(Ok(target)) => target.is_dir(),
                _ => kind.is_dir(),
            };
            let real = || match &target {
                Some(Ok(target)) => target.clone(),
                _ => self.real.join(os_name),
            };
            if self.base.origin == FoundIn::Workspace && excludes.hides(&path, is_dir) {
                continue;
            }
            if kind.is_symlink() {
                found.links.push(path.clone());
            }
            let file = |file| SkillPath {
                real: real(),
                file,
                base: self.base.clone(),
                linked_file: kind.is_symlink(),
                linked: kind.is_symlink() || !self.links.is_empty(),
                has_agents: false,
            };
            if is_dir {
                let Some(mut visit) = self.child(&name, path, real(), is_skill) else { continue };
                if kind.is_symlink() {
                    visit.links.push(self.real.clone());
                    if visit.links.iter().any(|from| from.starts_with(&visit.real)) {
                        let link = if self.links.is_empty() {
                            visit.path
                        } else {
                            self.real.join(os_name)
                        };
                        found.problems.push((link, "a link loop; it wasn't followed".into()));
                        continue;
                    }
                }
                next.push(visit);
            } else if self.zone == Zone::Passage {
                continue;
            } else if is_skill_file_name(&name) {
                // A skill's own `.gitignore` may list everything; it is still a skill.
                if !outer_ignores.hides(&path, false) {
                    found.skills.push(SkillPath { has_agents: has("agents"), ..file(path) });
                }
            } else if manifests::kind(&path).is_some() {
                found.manifests.push(file(path));
            } else if name.ends_with(".md") && !self.may_hold_tests(&path, is_skill) {
                if !self.ignores.hides(&path, false) {
                    found.markdown.push(file(path));
                }
            } else if self.may_hold_tests(&path, is_skill) {
                found.suites.push((path, real()));
            } else if let Some(Err(error)) = &target
                && error.kind() != std::io::ErrorKind::NotFound
                && !self.ignores.hides(&path, true)
            {
                found.problems.push((path, format!("can't follow this link: {error}")));
            }
        }
        found.folders.push(self.path);
        (found, next)
    }

    fn may_hold_tests(&self, file: &Path, beside_skill: bool) -> bool {
        matches!(self.base.origin, FoundIn::Workspace | FoundIn::Outside)
            && Format::of(paths::name(file)).is_some()
            && may_hold_trigger_tests(&paths::shown(&self.base.folder, file), beside_skill)
            && !self.ignores.hides(file, false)
    }

    /// The visit to a subfolder, unless it is left out.
    fn child(&self, name: &str, path: PathBuf, real: PathBuf, in_skill: bool) -> Option<Visit> {
        if SKIPPED.contains(&name) && !path.join(SKILL_FILE).is_file() {
            return None;
        }
        if self.base.shallow
            && self.path != self.base.folder
            && !(in_skill && ["evals", "tests"].contains(&name))
        {
            return None;
        }
        let (zone, ignores) = if is_host_skills(&path) {
            (Zone::HostSkills, Ignores::default())
        } else if self.zone == Zone::Passage {
            return None;
        } else if self.ignores.hides(&path, true) {
            let is_manifests = manifests::is_manifest_folder(name);
            let zone = HostFolder::named(name).map(|_| Zone::Passage);
            (zone.or(is_manifests.then_some(Zone::Open))?, Ignores::default())
        } else {
            (self.zone, self.ignores.clone())
        };
        Some(Visit {
            path,
            real,
            base: self.base.clone(),
            ignores,
            zone,
            links: self.links.clone(),
        })
    }
}
