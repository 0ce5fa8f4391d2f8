//! Where each host looks for skills, and which of two namesakes it keeps.

use super::Host::{self, ClaudeAi, ClaudeCode, Codex, Cursor, GeminiCli, OpenCode, Spec, VsCode};
use super::HostSet;

/// The only spelling that every host finds on every file system.
pub const SKILL_FILE: &str = "SKILL.md";

/// Whether a file is a skill, in any letter case.
pub fn is_skill_file(file_name: &str) -> bool {
    file_name.eq_ignore_ascii_case(SKILL_FILE)
}

/// A hidden folder whose `skills` subfolder hosts read.
#[derive(Debug, PartialEq, Eq)]
pub struct HostFolder {
    /// Its name in a project.
    pub name: &'static str,
    /// Its path under the user's home.
    pub personal: &'static str,
    /// The environment variable that moves the personal folder.
    pub variable: Option<&'static str>,
    /// The host that an author who uses this folder writes for.
    pub owner: Host,
    /// Every host that reads it.
    pub readers: HostSet,
}

const fn folder(
    name: &'static str,
    personal: &'static str,
    variable: Option<&'static str>,
    readers: &[Host],
) -> HostFolder {
    HostFolder { name, personal, variable, owner: readers[0], readers: HostSet::of(readers) }
}

/// Each folder's first reader is its owner. Gemini CLI prefers the earlier of its two folders.
pub static HOST_FOLDERS: [HostFolder; 7] = [
    folder(
        ".claude",
        ".claude",
        Some("CLAUDE_CONFIG_DIR"),
        &[ClaudeCode, VsCode, Cursor, OpenCode],
    ),
    folder(".agents", ".agents", None, &[Codex, GeminiCli, VsCode, Cursor, OpenCode]),
    folder(".codex", ".codex", Some("CODEX_HOME"), &[Codex, Cursor]),
    folder(".gemini", ".gemini", None, &[GeminiCli]),
    folder(".github", ".copilot", None, &[VsCode]),
    folder(".cursor", ".cursor", None, &[Cursor]),
    folder(".opencode", ".config/opencode", None, &[OpenCode]),
];

impl HostFolder {
    pub fn named(name: &str) -> Option<&'static Self> {
        HOST_FOLDERS.iter().find(|folder| folder.name == name)
    }

    /// Whether the subfolder `child` is where the skills are.
    pub fn keeps_skills_in(&self, child: &str) -> bool {
        child == "skills" || (self.owner == OpenCode && child == "skill")
    }
}

/// The folders that hold `plugin.json` and `marketplace.json`, and whose they are.
pub const MANIFEST_FOLDERS: [(&str, Host); 3] =
    [(".claude-plugin", ClaudeCode), (".codex-plugin", Codex), (".cursor-plugin", Cursor)];

/// The skills that come with Claude Code. A personal or project skill of that name replaces one.
pub const CLAUDE_CODE_BUNDLED: [&str; 10] = [
    "batch",
    "claude-api",
    "code-review",
    "dataviz",
    "debug",
    "doctor",
    "loop",
    "run",
    "simplify",
    "verify",
];

/// What a host calls a skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NamedBy {
    Name,
    /// The folder's name, except in a plugin.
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
    /// How many folders down it looks; `None` for any depth, or when that isn't known.
    pub depth: Option<usize>,
    /// It passes over a `SKILL.md` that has no folder of its own.
    pub needs_folder: bool,
    pub skips_hidden: bool,
    /// It follows a linked folder, but not a linked `SKILL.md`.
    pub skips_linked_file: bool,
    /// A folder name that it keeps for itself.
    pub reserved: Option<&'static str>,
    pub identity: NamedBy,
    pub precedence: Precedence,
    /// The identity and precedence come from the host's own documents or code.
    pub precedence_confirmed: bool,
    /// A plugin's skills are called `plugin:skill`, so they clash with none outside it.
    pub prefixes_plugins: bool,
}

const USUAL: Discovery = Discovery {
    depth: None,
    needs_folder: false,
    skips_hidden: false,
    skips_linked_file: false,
    reserved: None,
    identity: NamedBy::Name,
    precedence: Precedence::ProjectFirst,
    precedence_confirmed: true,
    prefixes_plugins: true,
};

/// Why a host passes over a skill in a folder that it reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    NoFolder,
    TooDeep { limit: usize },
    Hidden,
    Reserved,
    LinkedFile,
}

impl Discovery {
    pub const fn of(host: Host) -> Self {
        match host {
            Spec | ClaudeAi => USUAL,
            ClaudeCode => Self {
                depth: Some(1),
                needs_folder: true,
                reserved: Some("synced"),
                identity: NamedBy::Folder,
                precedence: Precedence::PersonalFirst,
                ..USUAL
            },
            Codex => Self {
                depth: Some(6),
                skips_hidden: true,
                skips_linked_file: true,
                precedence: Precedence::KeepsBoth,
                ..USUAL
            },
            GeminiCli => Self { depth: Some(1), prefixes_plugins: false, ..USUAL },
            VsCode => Self { identity: NamedBy::Folder, precedence_confirmed: false, ..USUAL },
            Cursor => Self {
                identity: NamedBy::Folder,
                precedence: Precedence::Unpredictable,
                precedence_confirmed: false,
                ..USUAL
            },
            OpenCode => {
                Self { precedence: Precedence::Unpredictable, prefixes_plugins: false, ..USUAL }
            }
        }
    }

    /// What hides a skill whose folder is `below` one that the host reads, as in `kitchen/spices`.
    pub fn obstacle(&self, below: &str, linked_file: bool) -> Option<Obstacle> {
        let folders = || below.split('/').filter(|folder| !folder.is_empty());
        if self.needs_folder && below.is_empty() {
            Some(Obstacle::NoFolder)
        } else if let Some(limit) = self.depth.filter(|&limit| folders().count() > limit) {
            Some(Obstacle::TooDeep { limit })
        } else if self.skips_hidden && folders().any(|folder| folder.starts_with('.')) {
            Some(Obstacle::Hidden)
        } else if self.reserved == Some(below) {
            Some(Obstacle::Reserved)
        } else {
            (self.skips_linked_file && linked_file).then_some(Obstacle::LinkedFile)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_has_its_own_obstacles() {
        let obstacle = |host, below, linked| Discovery::of(host).obstacle(below, linked);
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
