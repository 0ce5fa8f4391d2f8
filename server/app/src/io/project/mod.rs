//! What a command works on: the skills that its paths and flags name, as a library.

mod earlier;
mod items;
mod list;
mod location;
mod machine;
pub mod saved;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::io::verdicts;
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use skill_analysis::{
    Analysis, Assessment, Config, Depth, Entry, EntryKind, HostSet, Library, Position, RuleLevel,
    SkillId, VerdictFile, is_skill_file_name, prose, rules,
};

use self::list::{List, Listed};
pub use self::location::{Excerpt, Range};
pub use self::machine::Machine;
use crate::io::options::{Common, existing};
use crate::io::workspace::{self, Workspace};
use crate::io::{config, model, output};

/// The skills, before they are scored.
pub struct Sources {
    pub root: PathBuf,
    pub config: Config,
    pub entries: Vec<Entry>,
    /// The files and folders to report on.
    paths: Vec<PathBuf>,
    /// By id, the skills that come from a list. They are before all others.
    listed: Vec<Listed>,
}

pub struct Project {
    pub root: PathBuf,
    pub analysis: Analysis,
    /// The skills to report on, in path order.
    pub reported: Vec<SkillId>,
    /// The commands and manifests to report on, in path order.
    pub other_files: Vec<SkillId>,
    /// The folders that were searched.
    folders: Vec<PathBuf>,
    listed: Vec<Listed>,
}

impl Sources {
    /// Finds the skills. A folder in `paths` is a workspace. One skill's file or folder is judged
    /// against the workspace around it. With no paths, the root is the workspace. Any other file,
    /// or `-`, is a list of skills.
    pub fn find(common: &Common, paths: &[PathBuf]) -> Result<Self> {
        let sources = Self::gather(common, paths)?;
        sources.require(Entry::is_own_skill)?;
        Ok(sources)
    }

    /// Fails unless some entry is `wanted`.
    pub fn require(&self, wanted: impl Fn(&Entry) -> bool) -> Result<()> {
        let folders = self.paths.iter().map(|path| workspace_of(path, &self.root)).unique();
        let folders = folders.map(|folder| folder.display().to_string()).join(", ");
        let nor_installed = if self.config.installed { ", and none is installed" } else { "" };
        ensure!(
            self.entries.iter().any(wanted) || self.has_only_installed(),
            "no SKILL.md found in {folders}{nor_installed}"
        );
        Ok(())
    }

    /// With no skill of its own, a workspace is reported on by the user's installed ones.
    fn has_only_installed(&self) -> bool {
        self.entries.iter().all(|entry| entry.place.read_only)
            && self.entries.iter().any(Entry::is_installed)
    }

    /// As [`find`](Self::find), where having no skills is no error.
    pub fn gather(common: &Common, paths: &[PathBuf]) -> Result<Self> {
        let (lists, others): (Vec<_>, Vec<_>) = paths.iter().partition(|path| is_list(path));
        match (lists.first(), others.first()) {
            (None, _) => Self::on_disk(common, paths),
            (Some(_), None) => Self::in_lists(common, paths),
            (Some(list), Some(other)) => {
                existing(other)?;
                bail!(
                    "{} is not a SKILL.md or a folder, and a list of skills can't be checked \
                     together with those",
                    list.display()
                )
            }
        }
    }

    fn in_lists(common: &Common, given: &[PathBuf]) -> Result<Self> {
        let root = common.root()?;
        let resolved =
            |path: &PathBuf| if path.is_file() { existing(path) } else { Ok(path.clone()) };
        let paths: Vec<PathBuf> = given.iter().map(resolved).try_collect()?;
        let folder = if paths[0].is_file() { paths[0].parent() } else { None };
        let mut config = config::for_command(common, folder.unwrap_or(&root))?;
        let of_files = rules::all().filter(|rule| rule.needs_file);
        config.rules.extend(of_files.map(|rule| (rule.id.to_string(), RuleLevel::Off)));

        let hosts = HostSet::of(&config.hosts);
        let skills = paths.iter().unique().map(|path| List::read(path, &root)?.skills(hosts));
        let skills: Vec<(Entry, Listed)> = skills.flatten_ok().try_collect()?;
        ensure!(
            !skills.is_empty(),
            "no skills found in {}",
            given.iter().map(|path| path.display()).join(", ")
        );
        let (mut entries, listed): (Vec<_>, _) = skills.into_iter().unzip();
        if config.installed {
            entries.extend(Workspace::scan(&root, &[], &config).entries());
        }
        Ok(Self { root, config, entries, paths, listed })
    }

    fn on_disk(common: &Common, paths: &[PathBuf]) -> Result<Self> {
        let mut paths: Vec<PathBuf> = paths.iter().map(|path| existing(path)).try_collect()?;
        let mut root = common.root()?;
        if let Some(outside) =
            paths.first().filter(|path| common.root.is_none() && !path.starts_with(&root))
        {
            root = workspace::find_root(
                skill_folder(outside).and_then(Path::parent).unwrap_or(outside),
            );
        }
        if paths.is_empty() {
            paths.push(root.clone());
        }
        // With no repository the root is the current folder, which may be one skill's own.
        if common.root.is_none() && !root.join(".git").exists() && skill_file(&root).is_some() {
            root.pop();
        }
        let folders = paths.iter().map(|path| workspace_of(path, &root)).unique().collect_vec();
        let config = config::for_command(common, &folders[0])?;

        let mut workspace = Workspace::scan(&root, &folders, &config);
        let found = workspace.entries();
        let passed_over = paths
            .iter()
            .filter(|path| path.is_file() && !found.iter().any(|entry| is_within(entry, path)));
        for file in passed_over {
            let (text, _) = workspace::read_text(file)
                .with_context(|| format!("cannot read {}", file.display()))?;
            workspace.set_buffer(file, Some(&text));
        }
        workspace.problems().iter().for_each(output::warning);
        let entries = workspace.entries();
        // In a part of the workspace, an accepted pair may be of skills that weren't read.
        if folders.contains(&root) {
            let names = entries.iter().map(|entry| entry.skill.name.as_str()).collect_vec();
            config.unknown_pair_names(&names).iter().for_each(output::warning);
        }
        Ok(Self { root, config, entries, paths, listed: Vec::new() })
    }

    /// Whether the skills come from lists, and so have no files to edit.
    pub fn are_listed(&self) -> bool {
        !self.listed.is_empty()
    }

    /// Whether the command was asked to report on this file.
    pub fn covers(&self, entry: &Entry) -> bool {
        !entry.place.read_only && self.paths.iter().any(|path| is_within(entry, path))
    }

    /// Scores the skills, with the model if the config wants it and it can be had.
    pub fn score(self, common: &Common) -> Result<Project> {
        let embedder = model::for_command(&self.config, !common.no_cache)?;
        let only_installed = self.has_only_installed();
        let is_covered =
            |entry: &Entry| self.covers(entry) || (only_installed && entry.is_installed());
        let covered = self.entries.iter().positions(is_covered);
        let (reported, other_files) =
            covered.partition(|&id| self.entries[id].kind() == EntryKind::Skill);
        let verdicts = verdicts::read(&self.root).unwrap_or_else(|error| {
            output::error(format_args!("{error:#}; going on with no verdicts"));
            VerdictFile::default()
        });
        if let Some(damage) = verdicts::damage(&verdicts) {
            output::warning(damage);
        }
        let folders = self.paths.iter().map(|path| workspace_of(path, &self.root));
        let folders = folders.unique().collect();
        let analysis = Analysis::new(self.entries, self.config, embedder);
        if only_installed {
            note_installed(&analysis);
        }
        Ok(Project {
            root: self.root,
            analysis: analysis.with_verdicts(Arc::new(verdicts)),
            reported,
            other_files,
            folders,
            listed: self.listed,
        })
    }
}

impl Project {
    /// See [`Sources::find`].
    pub fn open(common: &Common, paths: &[PathBuf]) -> Result<Self> {
        Sources::find(common, paths)?.score(common)
    }

    /// The workspace around the skills that `wanted` names, and each of them.
    pub fn with_skills(common: &Common, wanted: &[&str]) -> Result<(Self, Vec<SkillId>)> {
        let paths: Option<Vec<PathBuf>> =
            wanted.iter().map(|wanted| skill_file(Path::new(wanted))).collect();
        let project = Self::open(common, &paths.unwrap_or_default())?;
        let ids: Vec<SkillId> = wanted.iter().map(|wanted| project.skill(wanted)).try_collect()?;
        // The first is the subject. A later one may be only a rival to compare it with.
        if let Some(&id) = ids.first()
            && project.analysis.entry(id).kind() == EntryKind::BuiltIn
        {
            bail!("`{}` comes with {}, and has no file", wanted[0], project.analysis.main_host(id));
        }
        Ok((project, ids))
    }

    /// The skill that a name, folder or file stands for.
    pub fn skill(&self, wanted: &str) -> Result<SkillId> {
        let analysis = &self.analysis;
        let files = [PathBuf::from(wanted), self.root.join(wanted)].map(|path| skill_file(&path));
        let at = |file: &PathBuf| analysis.ids().find(|&id| is_within(analysis.entry(id), file));
        if let Some(id) = files.iter().flatten().find_map(at) {
            return Ok(id);
        }
        let (plugin, name) =
            wanted.rsplit_once(':').map_or((None, wanted), |(plugin, name)| (Some(plugin), name));
        let in_plugin = |&id: &SkillId| {
            plugin.is_none() || analysis.entry(id).place.plugin.as_deref() == plugin
        };
        let named = analysis
            .named(wanted)
            .iter()
            .copied()
            .chain(analysis.named(name).iter().copied().filter(in_plugin));
        let standing = named.map(|id| analysis.standing_copy(id)).unique();
        let nearest = standing.min_set_by_key(|&id| {
            let entry = analysis.entry(id);
            let is_apart = analysis.installs().visibility(id).corpus != 0;
            (entry.place.read_only, entry.kind() != EntryKind::Skill, is_apart)
        });
        match nearest[..] {
            [id] => Ok(id),
            [] => {
                match prose::closest(
                    name,
                    analysis.ids().map(|id| analysis.skill(id).name.as_str()),
                ) {
                    Some(near) => bail!("no skill is called `{wanted}`; did you mean `{near}`?"),
                    None => bail!("no skill is called `{wanted}` in {}", self.root.display()),
                }
            }
            _ => {
                let paths = nearest.iter().take(5).map(|&id| &analysis.entry(id).path).join(", ");
                bail!("several skills are called `{wanted}`; give one's path: {paths}")
            }
        }
    }

    /// Whether the command was asked to report on this file.
    pub fn covers(&self, id: SkillId) -> bool {
        [&self.reported, &self.other_files].iter().any(|ids| ids.binary_search(&id).is_ok())
    }

    pub fn warn_of_broken_suites(&self) {
        let suites = self.reported.iter().flat_map(|&id| &self.analysis.entry(id).suites);
        for file in suites.unique_by(|file| &file.path) {
            if let Err(error) = &file.suite {
                let line = Position::of(&file.text, error.span.start).line + 1;
                output::warning(format_args!(
                    "{}:{line}: {}; its tests are left out",
                    file.path, error.message
                ));
            }
        }
    }

    /// Assesses the reported skills, with progress on a terminal.
    pub fn assess(&self, depth: Depth) -> Vec<Assessment> {
        self.warn_of_broken_suites();
        let bar = output::progress_bar("Checking skills", self.reported.len());
        self.analysis.assess_all(&self.reported, depth, || bar.inc(1))
    }

    /// Assesses the reported skills, commands and manifests, in path order.
    pub fn assess_files(&self, depth: Depth) -> Vec<Assessment> {
        let others = self.analysis.assess_all(&self.other_files, Depth::Findings, || ());
        self.assess(depth).into_iter().merge_by(others, |a, b| a.id < b.id).collect()
    }

    /// Whether the results use the embedding model.
    pub fn semantic(&self) -> bool {
        self.analysis.embedder().available()
    }
}

/// Findings are about single skills and pairs, so a list that overflows needs a word of its own.
fn note_installed(library: &Library) {
    output::note("there are no skills here, so this is about your installed ones");
    for host in library.installs().hosts_in_use().iter() {
        if let Some((demand, limit)) = library.listing(host).demand()
            && demand > limit
        {
            output::warning(format_args!(
                "they ask for {} of the room in {host}'s list; `installed` says what to switch off",
                prose::fullness(demand, limit)
            ));
        }
    }
}

fn is_within(entry: &Entry, path: &Path) -> bool {
    // A skill that a link leads to is listed by one of its paths, which may not be the one given.
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let is_linked = || {
        !entry.place.other_paths.is_empty()
            && real(&entry.file).zip(real(path)).is_some_and(|(file, path)| file.starts_with(path))
    };
    entry.file.starts_with(path) || is_linked()
}

/// The `SKILL.md` that `path` is, or that it holds.
fn skill_file(path: &Path) -> Option<PathBuf> {
    let path = existing(path).ok()?;
    if !path.is_dir() {
        return is_skill_file(&path).then_some(path);
    }
    let files = path.read_dir().ok()?.flatten().map(|found| found.path());
    files.filter(|file| is_skill_file(file)).min()
}

pub fn is_skill_file(file: &Path) -> bool {
    file.file_name().and_then(|name| name.to_str()).is_some_and(is_skill_file_name)
}

fn skill_folder(path: &Path) -> Option<&Path> {
    skill_file(path).and(if path.is_dir() { Some(path) } else { path.parent() })
}

fn is_list(path: &Path) -> bool {
    path == Path::new(list::STDIN)
        || (path.exists() && !path.is_dir() && !is_skill_file(path) && !is_checked_file(path))
}

/// Whether `file` looks like a command or a manifest.
fn is_checked_file(file: &Path) -> bool {
    let Ok(file) = std::path::absolute(file) else { return false };
    let is_command = file.extension().is_some_and(|extension| extension == "md")
        && file.ancestors().any(|folder| folder.ends_with("commands"));
    is_command || workspace::manifest_kind(&file).is_some_and(|kind| kind.file.marker.is_none())
}

/// The folder whose skills `path` is judged against.
fn workspace_of(path: &Path, root: &Path) -> PathBuf {
    let workspace = match skill_folder(path) {
        Some(folder) if folder.starts_with(root) => root,
        Some(folder) => folder.parent().unwrap_or(folder),
        None if path.is_file() && is_checked_file(path) => {
            return if path.starts_with(root) {
                root.to_owned()
            } else {
                workspace::find_root(path)
            };
        }
        None => path,
    };
    workspace.to_owned()
}
