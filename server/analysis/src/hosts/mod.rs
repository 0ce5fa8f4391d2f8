//! The agents that load skills, as tables of what each one does.

pub mod discovery;
pub mod listing;
pub mod parsing;

use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A program that loads skills, or the specification that they share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub enum Host {
    Spec,
    ClaudeCode,
    ClaudeAi,
    Codex,
    GeminiCli,
    VsCode,
    Cursor,
    OpenCode,
}

/// Each host with its id, its name in messages, and other spellings that are accepted.
const NAMES: [(Host, &str, &str, &[&str]); 8] = [
    (Host::Spec, "spec", "the Agent Skills spec", &["agent-skills", "agentskills"]),
    (Host::ClaudeCode, "claude-code", "Claude Code", &["claude"]),
    (Host::ClaudeAi, "claude-ai", "claude.ai", &["claude.ai", "upload"]),
    (Host::Codex, "codex", "Codex", &[]),
    (Host::GeminiCli, "gemini-cli", "Gemini CLI", &["gemini"]),
    (Host::VsCode, "vscode", "VS Code", &["vs-code", "copilot"]),
    (Host::Cursor, "cursor", "Cursor", &[]),
    (Host::OpenCode, "opencode", "OpenCode", &["open-code"]),
];

impl Host {
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|row| row.0)
    }

    /// The host's name in config files and flags.
    pub fn id(self) -> &'static str {
        NAMES[self as usize].1
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].2)
    }
}

impl FromStr for Host {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wanted = text.trim().to_lowercase();
        let row = NAMES.iter().find(|row| row.1 == wanted || row.3.contains(&wanted.as_str()));
        row.map(|row| row.0).ok_or_else(|| {
            format!("unknown host `{text}`; the hosts are {}", Self::all().map(Self::id).join(", "))
        })
    }
}

impl TryFrom<String> for Host {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Host> for &'static str {
    fn from(host: Host) -> Self {
        host.id()
    }
}

/// A set of hosts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct HostSet(u32);

impl HostSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    pub const fn of(hosts: &[Host]) -> Self {
        let mut bits = 0;
        let mut at = 0;
        while at < hosts.len() {
            bits |= 1 << hosts[at] as u8;
            at += 1;
        }
        Self(bits)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, host: Host) -> bool {
        self.intersects(Self::of(&[host]))
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Host> {
        Host::all().filter(move |&host| self.contains(host))
    }
}

impl FromIterator<Host> for HostSet {
    fn from_iter<I: IntoIterator<Item = Host>>(hosts: I) -> Self {
        hosts.into_iter().fold(Self::NONE, |set, host| set.union(Self::of(&[host])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_id_names_its_host() {
        for host in Host::all() {
            assert_eq!(host.id().parse(), Ok(host));
        }
        assert!("emacs".parse::<Host>().unwrap_err().contains("claude-code"));
    }
}
