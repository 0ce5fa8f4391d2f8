//! Cursor, from its documents.

use super::Table;
use super::discovery::{Discovery, HostFolder, NamedBy, Precedence};
use super::parsing::{Flaw, Outcome};
use super::plugins::{ManifestFile, PluginRules};

pub static TABLE: Table = Table {
    id: "cursor",
    name: "Cursor",
    discovery: Discovery {
        owns: &[HostFolder::new(".cursor")],
        reads: &[".cursor", ".agents", ".claude", ".codex"],
        reads_personal: &[".cursor", ".agents", ".claude", ".codex"],
        identity: NamedBy::Folder,
        precedence: Precedence::Unpredictable,
        precedence_confirmed: false,
        ..Discovery::USUAL
    },
    plugins: PluginRules {
        manifests: &[
            ManifestFile::plugin(".cursor-plugin/plugin.json"),
            ManifestFile::marketplace(".cursor-plugin/marketplace.json"),
        ],
        ..PluginRules::USUAL
    },
    fields: &["disable-model-invocation", "paths", "globs", "icon", "color"],
    outcome: |flaw| match flaw {
        Flaw::NoDescription | Flaw::NoName => Outcome::Skips,
        Flaw::NoFrontmatter | Flaw::NameMismatch => Outcome::MaySkip,
        Flaw::UnknownField => Outcome::Accepts,
        _ => Outcome::Unknown,
    },
    ..Table::UNKNOWN
};
