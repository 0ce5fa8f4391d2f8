//! The agents that load skills. Each is one [`Table`], in a file of its own.

pub mod discovery;
pub mod hooks;
pub mod listing;
pub mod parsing;
pub mod plugins;
pub mod settings;
pub mod switches;
mod table;

use std::{fmt, str::FromStr};

use enumset::{EnumSet, EnumSetType};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use self::table::Table;

macro_rules! hosts {
    ($($host:ident: $file:ident,)*) => {
        $(mod $file;)*

        /// A program that loads skills, or the specification that they share.
        #[derive(Debug, EnumSetType, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "&'static str")]
        pub enum Host {
            $($host,)*
        }

        impl Host {
            pub fn table(self) -> &'static Table {
                match self {
                    $(Self::$host => &$file::TABLE,)*
                }
            }
        }
    };
}

// Every host, with the file that holds its table.
hosts! {
    Spec: spec,
    ClaudeCode: claude_code,
    ClaudeAi: claude_ai,
    Codex: codex,
    GeminiCli: gemini_cli,
    CopilotCli: copilot_cli,
    VsCode: vscode,
    Cursor: cursor,
    OpenCode: opencode,
}

impl Host {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        EnumSet::all().iter()
    }

    /// The host's name in config files and flags.
    pub fn id(self) -> &'static str {
        self.table().id
    }

    /// Whether the host acts on this frontmatter field.
    pub fn reads(self, key: &str) -> bool {
        matches!(key, "name" | "description") || self.table().fields.contains(&key)
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.table().name)
    }
}

impl FromStr for Host {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wanted = text.trim().to_lowercase();
        let is_meant =
            |host: &Self| host.id() == wanted || host.table().aliases.contains(&&*wanted);
        Self::all().find(is_meant).ok_or_else(|| {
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
pub struct HostSet(EnumSet<Host>);

impl HostSet {
    pub const NONE: Self = Self(EnumSet::empty());
    pub const ALL: Self = Self(EnumSet::all());

    pub fn of(hosts: &[Host]) -> Self {
        hosts.iter().copied().collect()
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(self, host: Host) -> bool {
        self.0.contains(host)
    }

    pub fn intersects(self, other: Self) -> bool {
        !self.0.is_disjoint(other.0)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Host> + Clone {
        self.0.iter()
    }

    /// Those of these hosts that pass a test.
    pub fn filter(self, keep: impl Fn(Host) -> bool) -> Self {
        self.iter().filter(|&host| keep(host)).collect()
    }

    /// The host that stands for the set: the first that was run, or else the first, or the spec.
    pub fn main(self) -> Host {
        self.iter().min_by_key(|host| host.table().version.is_none()).unwrap_or(Host::Spec)
    }
}

impl FromIterator<Host> for HostSet {
    fn from_iter<I: IntoIterator<Item = Host>>(hosts: I) -> Self {
        Self(hosts.into_iter().collect())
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

    #[test]
    fn tables_name_only_known_fields_and_folders() {
        for table in Host::all().map(Host::table) {
            assert!(table.fields.iter().all(|key| parsing::field(key).is_some()), "{}", table.id);
            let mut folders = table.discovery.reads.iter().chain(table.discovery.reads_personal);
            assert!(
                folders.all(|name| discovery::HostFolder::named(name).is_some()),
                "{}",
                table.id
            );
        }
    }
}
