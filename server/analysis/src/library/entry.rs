//! One skill file, with all that was found around it.

use std::{path::PathBuf, sync::Arc};

use super::Place;
use crate::base::decode::Encoding;
use crate::hosts::Host;
use crate::syntax::skill::Skill;
use crate::syntax::suite::{Suite, SuiteError};

/// One real file, however many paths lead to it, or a skill that comes with a host.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// Relative to the root, with `/`. A file outside the root has its whole path.
    pub path: String,
    /// Absolute: the key that editors use.
    pub file: PathBuf,
    pub skill: Arc<Skill>,
    pub place: Arc<Place>,
    /// Its trigger-test files, sorted by path.
    pub suites: Vec<Arc<SuiteFile>>,
    /// The paths in its body, or in a manifest, that aren't on disk.
    pub missing: Vec<String>,
}

/// What an entry of a library is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum EntryKind {
    #[default]
    Skill,
    /// A command's Markdown file, which its host lists among the skills.
    Command,
    /// A skill that comes with a host. It has no file.
    BuiltIn,
    /// A plugin's or a marketplace's manifest. It has findings, and is in no list.
    Manifest,
}

impl Entry {
    pub fn kind(&self) -> EntryKind {
        self.place.kind
    }

    /// Whether it is one of the workspace's own skills: no command, manifest or read-only rival.
    pub fn is_own_skill(&self) -> bool {
        self.kind() == EntryKind::Skill && !self.place.read_only
    }

    /// Whether it is one of the user's personal or plugin skills or commands.
    pub fn is_installed(&self) -> bool {
        self.place.read_only && self.kind() != EntryKind::BuiltIn
    }

    /// Whether only the user can start this skill, on every host that it is written for.
    pub fn manual_only(&self) -> bool {
        let hosts = self.place.hosts;
        self.is_manual_on(hosts.main()) && hosts.iter().all(|host| self.is_manual_on(host))
    }

    /// Whether `host` heeds a switch that the author set. For the spec, any host's switch counts.
    pub fn is_manual_on(&self, host: Host) -> bool {
        let heeds_any = host == Host::Spec;
        (self.place.manual_only && (heeds_any || host.table().manual_switch.is_some()))
            || (self.skill.manual_only() && (heeds_any || host.reads("disable-model-invocation")))
    }
}

/// A trigger-test file.
#[derive(Debug, Clone, PartialEq)]
pub struct SuiteFile {
    pub path: String,
    pub file: PathBuf,
    pub text: String,
    pub encoding: Encoding,
    pub suite: Result<Suite, SuiteError>,
}
