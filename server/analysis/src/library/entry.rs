//! One skill file, with all that was found around it.

use std::{path::PathBuf, sync::Arc};

use super::Place;
use crate::base::decode::Encoding;
use crate::syntax::skill::Skill;
use crate::syntax::suite::{Suite, SuiteError};

/// One real `SKILL.md`, however many paths lead to it.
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
    /// The body's references that aren't on disk.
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
}

impl Entry {
    pub fn kind(&self) -> EntryKind {
        self.place.kind
    }

    /// Whether only the user can start this skill, by its frontmatter or a host's side file.
    pub fn manual_only(&self) -> bool {
        self.place.manual_only || self.skill.manual_only()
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
