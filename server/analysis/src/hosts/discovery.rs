//! Where a host looks for skills, and which of two namesakes it keeps.

use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;

use super::{Host, HostSet};
use crate::base::prose::count;

/// The only spelling that every host finds on every file system.
pub const SKILL_FILE: &str = "SKILL.md";

/// Whether a file is a skill, in any letter case.
pub fn is_skill_file(file_name: &str) -> bool {
    file_name.eq_ignore_ascii_case(SKILL_FILE)
}

/// A hidden folder that holds a host's skills.
#[derive(Debug, PartialEq, Eq)]
pub struct HostFolder {
    /// Its name in a project.
    pub name: &'static str,
    /// Its path under the user's home.
    pub personal: &'static str,
    /// The environment variable that moves the personal folder.
    pub variable: Option<&'static str>,
    /// Its subfolders of skills.
    pub skills: &'static [&'static str],
    /// Its subfolder of commands.
    pub commands: Option<&'static str>,
}

/// Every host's folders.
pub static HOST_FOLDERS: LazyLock<Vec<&HostFolder>> = LazyLock::new(|| {
    let owned = Host::all().flat_map(|host| host.table().discovery.owns);
    owned.unique_by(|folder| folder.name).collect()
});

impl HostFolder {
    /// A folder that has the same name in a project and under the user's home.
    pub(super) const fn new(name: &'static str) -> Self {
        Self { name, personal: name, variable: None, skills: &["skills"], commands: None }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        HOST_FOLDERS.iter().copied().find(|folder| folder.name == name)
    }

    /// Whether the subfolder `child` is where the skills are.
    pub fn keeps_skills_in(&self, child: &str) -> bool {
        self.skills.contains(&child)
    }

    /// The hosts that an author who uses this folder writes for.
    pub fn owners(&self) -> HostSet {
        HostSet::ALL.filter(|host| host.table().discovery.owns.contains(self))
    }
}

/// What a host calls a skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NamedBy {
    Name,
    Folder,
}

/// Which of two namesakes a host keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Precedence {
    PersonalFirst,
    ProjectFirst,
    KeepsBoth,
    Unpredictable,
}

/// How one host finds skills and tells them apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Discovery {
    /// The folders that say a skill is written for this host.
    pub owns: &'static [HostFolder],
    /// The folders that it reads in a project. The earlier wins a name.
    pub reads: &'static [&'static str],
    /// The folders that it reads under the user's home, by their names in a project.
    pub reads_personal: &'static [&'static str],
    /// How many folders down it looks; `None` for any depth, or when that isn't known.
    pub depth: Option<usize>,
    /// It passes over a `SKILL.md` that has no folder of its own.
    pub needs_folder: bool,
    /// It looks no further down in a folder that holds a `SKILL.md`.
    pub stops_at_skill: bool,
    pub skips_hidden: bool,
    /// It follows a linked folder, but not a linked `SKILL.md`.
    pub skips_linked_file: bool,
    /// Names of a skill's folder that it passes over.
    pub reserved: &'static [&'static str],
    pub commands: Commands,
    pub identity: NamedBy,
    pub precedence: Precedence,
    /// The identity and precedence come from the host itself, or its own documents or code.
    pub precedence_confirmed: bool,
}

/// Which command files a host lists among its skills.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Commands {
    None,
    /// Those directly in a folder of commands, unless they are hidden.
    TopLevel,
    /// Those at any depth: `sea/flow.md` is `sea:flow`.
    Nested,
}

/// Why a host passes over a file in a folder that it reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    NoFolder,
    TooDeep {
        limit: usize,
    },
    /// A folder above it holds a `SKILL.md`.
    BelowSkill,
    Hidden,
    Reserved,
    LinkedFile,
    /// It is `skill.md`, or some other spelling.
    FileName,
    /// It is `tides.md`, and not `tides/SKILL.md`.
    Flat,
    /// A manifest names the skills to load, and not this one.
    NotInManifest,
    /// A fault in a manifest keeps the whole plugin from loading.
    PluginFails,
}

/// The cause, as a clause with no capital or full stop.
impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoFolder | Self::Flat => "each skill needs a folder of its own",
            Self::TooDeep { limit } => {
                return write!(f, "the host looks only {} deep", count(*limit, "folder"));
            }
            Self::BelowSkill => "the host looks no further down than a SKILL.md above it",
            Self::Hidden => "the host skips hidden folders",
            Self::Reserved => "the host skips a folder of that name",
            Self::LinkedFile => "the host skips a SKILL.md that is a link",
            Self::FileName => "the file isn't spelt SKILL.md",
            Self::NotInManifest => "the manifest's `skills` list leaves it out",
            Self::PluginFails => "the host refuses its plugin's manifest",
        })
    }
}

impl Discovery {
    pub(super) const USUAL: Self = Self {
        owns: &[],
        reads: &[],
        reads_personal: &[],
        depth: None,
        needs_folder: false,
        stops_at_skill: false,
        skips_hidden: false,
        skips_linked_file: false,
        reserved: &[],
        commands: Commands::None,
        identity: NamedBy::Name,
        precedence: Precedence::ProjectFirst,
        precedence_confirmed: true,
    };

    /// What hides a skill whose folder is `below` one that the host reads, as in `kitchen/spices`.
    pub fn obstacle(&self, below: &str, linked_file: bool) -> Option<Obstacle> {
        let folders = || below.split('/').filter(|folder| !folder.is_empty());
        if self.needs_folder && below.is_empty() {
            Some(Obstacle::NoFolder)
        } else if let Some(limit) = self.depth.filter(|&limit| folders().count() > limit) {
            Some(Obstacle::TooDeep { limit })
        } else if self.skips_hidden && folders().any(|folder| folder.starts_with('.')) {
            Some(Obstacle::Hidden)
        } else if self.reserved.contains(&below) {
            Some(Obstacle::Reserved)
        } else {
            (self.skips_linked_file && linked_file).then_some(Obstacle::LinkedFile)
        }
    }

    /// Whether it lists the command that is `below` a folder of commands, as in `sea/flow`.
    pub fn finds_command(&self, below: &str) -> bool {
        match self.commands {
            Commands::None => false,
            Commands::TopLevel => !below.contains('/') && !below.starts_with('.'),
            Commands::Nested => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Host::{ClaudeCode, Codex, Cursor, GeminiCli};
    use super::*;

    #[test]
    fn each_host_has_its_own_obstacles() {
        let obstacle = |host: Host, below, linked| host.table().discovery.obstacle(below, linked);
        assert_eq!(obstacle(ClaudeCode, "a/b", false), Some(Obstacle::TooDeep { limit: 1 }));
        assert_eq!(obstacle(ClaudeCode, "", false), Some(Obstacle::NoFolder));
        assert_eq!(obstacle(ClaudeCode, "synced", false), Some(Obstacle::Reserved));
        assert_eq!(obstacle(ClaudeCode, "a", true), None);
        assert_eq!(obstacle(GeminiCli, "", false), None);
        assert_eq!(obstacle(Codex, "a/b", false), None);
        assert_eq!(obstacle(Codex, ".a/b", false), Some(Obstacle::Hidden));
        assert_eq!(obstacle(Codex, "a", true), Some(Obstacle::LinkedFile));
        assert_eq!(obstacle(Cursor, "a/b/c/d/e/f/g", true), None);
    }
}
