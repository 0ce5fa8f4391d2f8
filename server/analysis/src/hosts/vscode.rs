//! GitHub Copilot in VS Code, from its documents and source.

use super::discovery::{Discovery, NamedBy};
use super::listing::{Limit, ListingRules, Overflow, Room, Unit};
use super::parsing::{Flaw, Outcome};
use super::{Table, copilot_cli};

pub static TABLE: Table = Table {
    id: "vscode",
    name: "VS Code",
    aliases: &["vs-code", "copilot"],
    discovery: Discovery {
        owns: &[copilot_cli::FOLDER],
        reads: &[".github", ".claude", ".agents"],
        reads_personal: &[".github", ".claude", ".agents"],
        depth: Some(1),
        identity: NamedBy::Folder,
        precedence_confirmed: false,
        ..Discovery::USUAL
    },
    fields: &["disable-model-invocation", "user-invocable", "context", "argument-hint"],
    outcome: |flaw| match flaw {
        Flaw::NoDescription | Flaw::NoName | Flaw::BadName => Outcome::Skips,
        Flaw::NoFrontmatter | Flaw::NameMismatch => Outcome::MaySkip,
        Flaw::UnknownField => Outcome::Accepts,
        _ => Outcome::Unknown,
    },
    listing: ListingRules {
        per_skill: Some(Limit { cut_mark: Some(""), ..Limit::SPEC }),
        room: Some(Room {
            default_window: None,
            size: |_| 15_000,
            unit: Unit::Utf16,
            markup: 60,
            text_markup: 0,
            lists_path: false,
            lists_other_name: false,
            overflow: Overflow::NamesTheRest { room: 5_000 },
        }),
        ..ListingRules::UNLIMITED
    },
    ..Table::UNKNOWN
};
