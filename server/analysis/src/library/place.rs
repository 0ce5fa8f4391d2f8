//! What a skill's location says about it.

use std::fmt;
use std::sync::Arc;

use super::{EntryKind, FoundFile, FoundIn, Layout, paths};
use crate::hosts::discovery::{NamedBy, Obstacle};
use crate::hosts::listing::Limit;
use crate::hosts::settings::Settings;
use crate::hosts::{Host, HostSet};
use crate::syntax::skill::{Skill, View};

/// Where a skill lives. The default is a plain folder that gives no clue.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Place {
    pub kind: EntryKind,
    /// The hosts that it is written for, inferred or configured. None means no clue.
    pub hosts: HostSet,
    /// The plugin that it belongs to; `loads` has them all when there are several.
    pub plugin: Option<String>,
    /// It is one of the user's installed skills: a rival, never reported on or edited.
    pub read_only: bool,
    /// A side file keeps it from the model, on the host that reads that file.
    pub manual_only: bool,
    /// The other paths that links give the same file.
    pub other_paths: Vec<String>,
    pub setting: Setting,
    /// The folder of skills that it is in, above any category folders.
    pub collection: String,
    /// Set when it is in a tree that never loads with the main library.
    pub apart: Option<Apart>,
    /// It is in a build's output, so an author would edit another copy.
    pub generated: bool,
    /// Each way that a host comes to it, by any of its paths.
    pub loads: Vec<Load>,
    /// The folder of the first skill inside this one's, from there.
    pub nested_skill: Option<String>,
    /// The hosts' settings that apply here.
    pub settings: Arc<Settings>,
}

impl Place {
    /// The place of a lone file, by its path from the workspace folder. `hosts` are the configured ones.
    pub fn of(path: &str, hosts: &[Host]) -> Self {
        let found_file = FoundFile {
            path,
            shown: path,
            base: "",
            origin: FoundIn::Workspace,
            linked_file: false,
        };
        Layout::new([], [], HostSet::of(hosts)).place(&[found_file], false)
    }

    /// Whether it is in a tree that no host is meant to load, such as a backup or a fixture.
    pub fn is_shelved(&self) -> bool {
        self.apart.as_ref().is_some_and(|apart| apart.reason != Reason::Outside)
    }

    /// The way by which `host` comes to it: one that works, if there is one.
    pub fn load(&self, host: Host) -> Option<&Load> {
        let loads = self.loads.iter().filter(|load| load.host == host);
        loads.min_by_key(|it| {
            (it.obstacle.is_some(), it.in_subproject, it.rank, it.plugin().is_some(), it.folder())
        })
    }

    /// `skill` with only what counts here: a command's own name, and what its main host lists.
    pub fn adapt(&self, skill: Arc<Skill>) -> Arc<Skill> {
        let host = self.hosts.main();
        let is_command = self.kind == EntryKind::Command;
        let load = self.load(host).filter(|load| is_command && load.named_by == NamedBy::Folder);
        let limit = host.table().listing.per_skill.filter(|limit| limit.cut_mark.is_some());
        let size = self.settings.of(host).per_skill;
        let view = View {
            name: load.map(|load| load.below.replace('/', ":")),
            ignores_when_to_use: !self.hosts.is_empty() && !host.reads("when_to_use"),
            limit: limit.map(|limit| Limit { size: size.unwrap_or(limit.size), ..limit }),
            is_command,
            is_data: false,
        };
        if skill.looks_the_same_in(&view) { skill } else { Arc::new((*skill).clone().seen(view)) }
    }

    /// The plugins that it comes with. A name may repeat.
    pub fn plugins(&self) -> impl Iterator<Item = &str> {
        let shipped = self.loads.iter().filter(|it| it.obstacle != Some(Obstacle::NotInManifest));
        self.plugin.as_deref().into_iter().chain(shipped.filter_map(Load::plugin))
    }
}

/// The kind of folder that a skill is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Setting {
    #[default]
    Plain,
    Plugin,
    /// A known host's folder, such as `.claude/skills`.
    HostFolder,
    /// The hidden folder of a host that isn't in the table.
    OtherHost,
}

/// A tree that loads alone, if at all.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Apart {
    pub reason: Reason,
    pub tree: String,
}

/// Why a tree is no part of the main library.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Translation,
    /// Backups, archives, drafts and other checkouts.
    Backup,
    /// Test fixtures, templates and examples.
    Sample,
    /// It is among another skill's bundled files.
    Bundled,
    /// It was opened from outside the workspace.
    Outside,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Translation => "a translation",
            Self::Backup => "a backup, archive or draft",
            Self::Sample => "a test fixture, template or example",
            Self::Bundled => "bundled inside another skill",
            Self::Outside => "outside the workspace",
        })
    }
}

/// One host's way to one skill.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Load {
    pub host: Host,
    pub scope: Scope,
    /// The path by which the host comes to the file, as it is shown.
    pub path: String,
    /// The folders from the one that the host reads down to the skill's own. For a command, its
    /// path from there without `.md`.
    pub below: String,
    /// The location itself names this host; other hosts merely read it too.
    pub intended: bool,
    /// Among one host's folders in one scope, the lowest wins a name.
    pub rank: usize,
    pub named_by: NamedBy,
    /// The plugin's name that the host puts before the skill's.
    pub prefix: Option<String>,
    /// It is in the host's folder of a project further down than the one that was searched.
    pub in_subproject: bool,
    /// Why the host passes over the file.
    pub obstacle: Option<Obstacle>,
}

impl Load {
    /// The way from the folder `from` down to `path`, for the file that is shown as `shown`.
    pub(crate) fn new(host: Host, scope: Scope, shown: &str, path: &str, from: &str) -> Self {
        Self {
            host,
            scope,
            path: shown.to_owned(),
            below: paths::below(path, from).unwrap_or_default().to_owned(),
            intended: true,
            rank: 0,
            named_by: host.table().discovery.identity,
            prefix: None,
            in_subproject: false,
            obstacle: None,
        }
    }

    pub fn plugin(&self) -> Option<&str> {
        match &self.scope {
            Scope::Plugin(name) => Some(name),
            _ => None,
        }
    }

    /// The skill's folder name on this path, which a link may change.
    pub fn folder(&self) -> &str {
        paths::name(&self.below)
    }
}

/// What installs together.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    /// The host folders of the project in this folder.
    Project(String),
    Personal,
    Plugin(String),
}
