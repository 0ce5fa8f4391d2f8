//! One reading of the disk: every skill with its place and its tests.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use skill_analysis::{
    Entry, EntryKind, FoundFile, FoundIn, HostSet, Layout, Manifest, Place, SKILLS_PER_TASK, Skill,
    SkillId, SuiteFile, SuiteOwners, built_ins, forbids_implicit_use, hosts_in_use,
    is_skill_file_name,
};

use super::filter::Excludes;
use super::read::{FILE_LIMIT, Parsed, SKILL_LIMIT, read_text};
use super::walk::{self, Base, Found, MOST_SKILLS, SkillPath};
use super::{Scope, installed, manifests, parse, paths};
use crate::io::files::is_linked_out;

/// Up to this many broken links in one folder are each an unreadable skill.
const MOST_BROKEN_LINKS: usize = 5;

/// A manifest, with its text for findings to point into.
type ManifestFile = Arc<(Manifest, Arc<Skill>)>;

type Cache<T> = FxHashMap<PathBuf, Parsed<T>>;

/// What was on disk. It never changes, so workspaces share it.
#[derive(Debug, Default)]
pub struct Scan {
    /// Sorted by path.
    pub entries: Vec<Entry>,
    /// Each entry by its real path.
    pub ids: FxHashMap<PathBuf, SkillId>,
    pub layout: Layout,
    pub owners: SuiteOwners,
    /// The path that each test file is known by, from its real path.
    pub suite_paths: FxHashMap<PathBuf, PathBuf>,
    pub folders: FxHashSet<PathBuf>,
    pub links: Vec<PathBuf>,
    pub problems: Vec<String>,
    /// The layout of each folder that has a config of its own, outermost first.
    own_layouts: Vec<(PathBuf, Layout)>,
    skills: Cache<Arc<Skill>>,
    manifests: Cache<Result<Option<ManifestFile>, String>>,
    suites: Cache<Result<Option<Arc<SuiteFile>>, String>>,
}

impl Scan {
    /// Reads what has changed since `before`. `outside` are open skills that no folder holds.
    pub fn new(scope: &Scope, outside: &[&Path], before: &Self, on_large: &dyn Fn()) -> Self {
        let mut scan = Self::default();
        let mut excludes = Excludes::new(&scope.root, &scope.exclude, &mut scan.problems);
        for (folder, config) in &scope.own_configs {
            excludes.replace_in(folder, &config.exclude, &mut scan.problems);
        }
        let (settings, problems) = manifests::settings(&scope.root, scope.installed);
        let settings = Arc::new(settings);
        for (path, cause) in problems {
            scan.report(&scope.root, &path, &cause);
        }
        let (mut bases, implied) = if scope.installed {
            installed::find(&scope.root, &settings)
        } else {
            Default::default()
        };
        let beside = outside.iter().map(|file| paths::parent(paths::parent(file))).unique();
        let base = |folder: &Path, origin, shallow| Base { folder: folder.into(), origin, shallow };
        bases.extend(scope.folders.iter().map(|folder| base(folder, FoundIn::Workspace, false)));
        bases.extend(beside.map(|folder| base(folder, FoundIn::Outside, true)));
        let above = bases.iter().flat_map(|base| {
            let files = manifests::above(base, &scope.root).into_iter();
            files.map(|file| SkillPath::of(file, Arc::new(base.clone())))
        });
        let above = above.collect_vec();

        let Found { mut skills, markdown, mut manifests, suites, folders, links, problems } =
            walk::walk(&scope.root, bases, &excludes, on_large);
        manifests.extend(above);
        scan.folders.extend(folders);
        scan.links = links;
        for (path, cause) in problems {
            scan.report(&scope.root, &path, &cause);
        }
        let manifests = scan.read_manifests(&scope.root, manifests, before);
        let files = skills.iter().map(|found| paths::slashed(&found.file)).collect_vec();
        let layout = |hosts| {
            let manifests = manifests.iter().map(|(_, file)| &file.0).chain(&implied);
            Layout::new(files.iter().map(String::as_str), manifests, HostSet::of(hosts))
                .with_settings(settings.clone())
        };
        scan.layout = layout(&scope.hosts);
        for (folder, config) in &scope.own_configs {
            scan.own_layouts.push((folder.clone(), layout(&config.hosts)));
        }
        let known: FxHashSet<&Path> = skills.iter().map(|found| &*found.real).collect();
        let others = markdown.into_par_iter().filter(|found| {
            scan.layout.may_list(&paths::slashed(&found.file)) && !known.contains(&*found.real)
        });
        let others: Vec<_> = others.collect();
        skills.extend(others);

        let mut entries = scan.read_skills(scope, skills, outside, before);
        let own =
            manifests.into_iter().filter(|(found, _)| found.base.origin == FoundIn::Workspace);
        let own = own.sorted_by_key(|(found, _)| found.linked).unique_by(|(it, _)| it.real.clone());
        entries.extend(own.map(|(found, file)| {
            (scan.manifest_entry(&scope.root, &found, file.1.clone()), Some(found.real))
        }));
        let hosts = hosts_in_use(entries.iter().map(|(entry, _)| entry), HostSet::of(&scope.hosts));
        entries.extend(built_ins(hosts, &settings).into_iter().map(|entry| (entry, None)));
        entries.sort_by(|a, b| a.0.path.cmp(&b.0.path));
        for (id, (entry, real)) in entries.into_iter().enumerate() {
            scan.ids.extend(real.map(|real| (real, id)));
            scan.entries.push(entry);
        }
        scan.read_suites(&scope.root, suites, before);
        scan.problems.sort();
        scan.problems.dedup();
        scan
    }

    fn report(&mut self, root: &Path, path: &Path, cause: &str) {
        let shown = if path == root { paths::slashed(path) } else { paths::shown(root, path) };
        self.problems.push(format!("{shown}: {cause}"));
    }

    fn read_manifests(
        &mut self,
        root: &Path,
        mut files: Vec<SkillPath>,
        before: &Self,
    ) -> Vec<(SkillPath, ManifestFile)> {
        files.sort_by_cached_key(|found| {
            (found.file.clone(), found.base.origin != FoundIn::Workspace)
        });
        files.dedup_by(|a, b| a.file == b.file);
        let mut manifests = Vec::new();
        for found in files {
            let file = found.file.clone();
            let parsed = Parsed::refresh(before.manifests.get(&file), &file, FILE_LIMIT, |read| {
                let (text, encoding) = read.map_err(|error| error.to_string())?;
                if file.file_name() != found.real.file_name() && is_linked_out(&file) {
                    return Err("a link to another kind of file, outside the workspace".to_owned());
                }
                let parse = |kind| Manifest::parse(kind, &paths::slashed(&file), &text);
                let manifest = manifests::kind(&file).and_then(parse);
                Ok(manifest.map(|it| Arc::new((it, Arc::new(Skill::data_file(&text, encoding))))))
            });
            match &parsed.value {
                Ok(manifest) => manifests.extend(manifest.clone().map(|it| (found, it))),
                Err(cause) => self.report(root, &file, cause),
            }
            self.manifests.insert(file, parsed);
        }
        manifests
    }

    fn manifest_entry(&self, root: &Path, found: &SkillPath, skill: Arc<Skill>) -> Entry {
        let texts = found.texts(root);
        let place = self.layout.manifest_place(&found.as_found(&texts));
        Entry {
            path: paths::shown(root, &found.file),
            file: found.file.clone(),
            missing: parse::missing(&skill, &place, &found.file, root),
            skill,
            place: Arc::new(place),
            suites: Vec::new(),
        }
    }

    /// The skills and commands, each with its real path.
    fn read_skills(
        &mut self,
        scope: &Scope,
        mut found: Vec<SkillPath>,
        open: &[&Path],
        before: &Self,
    ) -> Vec<(Entry, Option<PathBuf>)> {
        // A file's main path is the one in the workspace that takes no link.
        let order = |path: &SkillPath| {
            let origin = match path.base.origin {
                FoundIn::Workspace => 0,
                FoundIn::Personal(_) | FoundIn::InstalledPlugin(_) => 1,
                FoundIn::Outside => 2,
            };
            (origin, path.linked)
        };
        found.par_sort_by(|a, b| {
            let by_real = a.real.as_os_str().cmp(b.real.as_os_str());
            let innermost_base = || b.base.folder.cmp(&a.base.folder);
            by_real.then_with(|| {
                (order(a), &a.file).cmp(&(order(b), &b.file)).then_with(innermost_base)
            })
        });
        found.dedup_by(|a, b| a.file == b.file);
        self.drop_stale_mirrors(&scope.root, &mut found);
        let mut files = found.chunk_by(|a, b| a.real == b.real).collect_vec();
        if files.len() > MOST_SKILLS {
            files.truncate(MOST_SKILLS);
            let cause = format!("more than {MOST_SKILLS} skills; the rest weren't read");
            self.report(&scope.root, &scope.root, &cause);
        }

        let read = |paths: &[SkillPath]| {
            let main = &paths[0];
            let mut place = self.place(&scope.root, paths);
            place.read_only &= !paths.iter().any(|path| open.contains(&path.file.as_path()));
            let is_loaded = place.loads.iter().any(|load| load.obstacle.is_none());
            if place.read_only && (place.apart.is_some() || !is_loaded) {
                return None;
            }
            let has_folder = is_skill_file_name(paths::name(&main.file));
            if !has_folder && (place.loads.is_empty() || !main.real.is_file()) {
                return None;
            }
            let parsed =
                Parsed::refresh(before.skills.get(&main.file), &main.file, SKILL_LIMIT, |read| {
                    parse::skill(
                        &main.file,
                        read.as_ref().map(|(text, encoding)| (&**text, *encoding)),
                    )
                });
            // A folder of skills may hold notes too. Only a file that is written as a skill is one.
            let is_skill =
                ["name", "description"].map(|key| parsed.value.frontmatter.text(key).is_some());
            if !has_folder && place.kind == EntryKind::Skill && is_skill.contains(&false) {
                return None;
            }
            // Any Markdown can be a command, but a link mustn't bring in a private note as one.
            let is_in_workspace = main.base.origin == FoundIn::Workspace;
            let is_described = parsed.value.frontmatter.text("description").is_some();
            if !has_folder && !is_described && is_in_workspace && is_linked_out(&main.file) {
                return None;
            }
            let missing = parse::missing(&parsed.value, &place, &main.file, &scope.root);
            let known = before.ids.get(&main.real).map(|&id| &before.entries[id].place);
            let entry = Entry {
                path: paths::shown(&scope.root, &main.file),
                file: main.file.clone(),
                skill: place.adapt(parsed.value.clone()),
                place: known
                    .filter(|known| ***known == place)
                    .cloned()
                    .unwrap_or_else(|| place.into()),
                suites: Vec::new(),
                missing,
            };
            Some((entry, main.real.clone(), parsed))
        };
        let read: Vec<_> =
            files.into_par_iter().with_max_len(SKILLS_PER_TASK).filter_map(read).collect();
        let mut entries = Vec::new();
        for (entry, real, parsed) in read {
            self.skills.insert(entry.file.clone(), parsed);
            entries.push((entry, Some(real)));
        }
        let linked = found.iter().filter(|path| path.linked_file && path.real.is_file());
        self.folders.extend(linked.map(|path| paths::parent(&path.real).to_owned()));
        entries
    }

    /// Many broken links in one folder have one cause, so they are one problem rather than skills.
    fn drop_stale_mirrors(&mut self, root: &Path, found: &mut Vec<SkillPath>) {
        let mirror = |path: &SkillPath| {
            let is_broken = path.linked_file
                && is_skill_file_name(paths::name(&path.file))
                && !path.file.exists();
            is_broken.then(|| paths::parent(paths::parent(&path.file)).to_owned())
        };
        let mut stale = found.iter().filter_map(mirror).counts();
        stale.retain(|_, links| *links > MOST_BROKEN_LINKS);
        found.retain(|path| mirror(path).is_none_or(|folder| !stale.contains_key(&folder)));
        for (folder, links) in stale {
            self.report(root, &folder, &format!("{links} skills link to files that don't exist"));
        }
    }

    /// The place of one real file, from all the paths to it.
    pub fn place(&self, root: &Path, found: &[SkillPath]) -> Place {
        let texts = found.iter().map(|found| found.texts(root)).collect_vec();
        let found_files = found.iter().zip(&texts).map(|(found, texts)| found.as_found(texts));
        let is_manual = found.iter().filter(|path| path.has_agents).any(|path| {
            let side_file = paths::parent(&path.file).join("agents").join("openai.yaml");
            read_text(side_file).is_ok_and(|(text, _)| forbids_implicit_use(&text))
        });
        let own = self.own_layouts.iter().rfind(|(folder, _)| found[0].file.starts_with(folder));
        let layout = own.map_or(&self.layout, |(_, layout)| layout);
        layout.place(&found_files.collect_vec(), is_manual)
    }

    fn read_suites(&mut self, root: &Path, files: Vec<(PathBuf, PathBuf)>, before: &Self) {
        self.owners = SuiteOwners::new(&self.entries);
        // The walk goes a level at a time, so a path without links isn't always the first.
        let real_root = paths::real(root);
        let is_linked = |(file, real): &(PathBuf, PathBuf)| {
            file.strip_prefix(root).ok() != real.strip_prefix(&real_root).ok()
        };
        let files = files.into_iter().sorted_by_key(is_linked).unique_by(|file| file.1.clone());
        let read = |(file, real): (PathBuf, PathBuf)| {
            let known =
                if super::plugin_eval::is_part(&file) { None } else { before.suites.get(&file) };
            let parsed = Parsed::refresh(known, &file, FILE_LIMIT, |read| {
                let (text, encoding) = read.map_err(|error| error.to_string())?;
                Ok(parse::suite(root, &file, text, encoding))
            });
            (file, real, parsed)
        };
        let read: Vec<_> = files.collect_vec().into_par_iter().map(read).collect();
        for (file, real, parsed) in read {
            match &parsed.value {
                Ok(Some(suite)) => {
                    let shares = self.share(suite);
                    for (id, own) in shares.files {
                        self.entries[id].suites.push(own);
                    }
                    for warning in shares.warnings {
                        let line =
                            skill_analysis::Position::of(&suite.text, warning.span.start).line;
                        self.problems.push(format!("{}:{}: {warning}", suite.path, line + 1));
                    }
                }
                Ok(None) => {}
                Err(cause) => self.report(root, &file, cause),
            }
            self.suite_paths.insert(real, file.clone());
            self.suites.insert(file, parsed);
        }
        for entry in &mut self.entries {
            entry.suites.sort_by(|a, b| a.path.cmp(&b.path));
        }
    }

    /// The trigger tests that are saved in `file`.
    pub fn suite(&self, file: &Path) -> Option<&Arc<SuiteFile>> {
        self.suites.get(file)?.value.as_ref().ok()?.as_ref()
    }

    pub fn share(&self, file: &Arc<SuiteFile>) -> skill_analysis::SuiteShares {
        self.owners.share(&self.entries, file)
    }
}

impl SkillPath {
    /// Its whole path, its path as shown, and its base.
    fn texts(&self, root: &Path) -> [String; 3] {
        [
            paths::slashed(&self.file),
            paths::shown(root, &self.file),
            paths::slashed(&self.base.folder),
        ]
    }

    fn as_found<'a>(&self, [path, shown, base]: &'a [String; 3]) -> FoundFile<'a> {
        FoundFile { path, shown, base, origin: self.base.origin, linked_file: self.linked_file }
    }
}
