//! GitHub Copilot CLI.

use itertools::Itertools;

use super::discovery::{Commands, Discovery, HostFolder};
use super::listing::{BuiltIn, Limit, ListingRules, Overflow, Room, SPEC_LIMIT, Unit};
use super::parsing::Type::{Absent, Boolean, List, Null, Text};
use super::parsing::{Fence, Flaw, Outcome, Parser};
use super::plugins::{ManifestFile, PluginRules, Prefix};
use super::{Host, Table};

pub const FOLDER: HostFolder = HostFolder { personal: ".copilot", ..HostFolder::new(".github") };

pub static TABLE: Table = Table {
    id: "copilot-cli",
    name: "Copilot CLI",
    version: Some("1.0.102"),
    discovery: Discovery {
        owns: &[FOLDER],
        reads: &[".github", ".agents", ".claude"],
        reads_personal: &[".github", ".agents"],
        stops_at_skill: true,
        skips_hidden: true,
        commands: Commands::TopLevel,
        ..Discovery::USUAL
    },
    plugins: PluginRules {
        manifests: &[
            ManifestFile::plugin(".github/plugin/plugin.json"),
            ManifestFile::marketplace(".github/plugin/marketplace.json"),
        ],
        also_loads: &[Host::ClaudeCode, Host::Codex],
        listed_skills_replace: true,
        stops_at_skill: true,
        prefix: Prefix::Never,
        ..PluginRules::USUAL
    },
    fields: &["allowed-tools", "disable-model-invocation", "user-invocable", "argument-hint"],
    parser: Some(Parser {
        largest_file: Some(1 << 20),
        plain_utf8_only: false,
        reads_utf16: false,
        fence: Fence::Line,
        allows_margin: true,
        allows_tags: true,
        allows_twice: |_| false,
        types: &[
            ("name", &[Absent, Text]),
            ("description", &[Absent, Text]),
            ("allowed-tools", &[Absent, Text, List]),
            ("argument-hint", &[Absent, Null, Text]),
            ("user-invocable", &[Absent, Boolean]),
            ("disable-model-invocation", &[Absent, Boolean]),
        ],
        repair: None,
        survives: false,
        name,
        allows_empty_description: true,
        describe: Some(first_lines),
    }),
    outcome: |flaw| match flaw {
        Flaw::NoFrontmatter => Outcome::Skips,
        Flaw::NoDescription => Outcome::UsesBody,
        _ => Outcome::Accepts,
    },
    listing: ListingRules {
        render: escape_xml,
        per_skill: Some(Limit { unit: Unit::Utf16, ..Limit::SPEC }),
        room: Some(Room {
            default_window: None,
            size: |_| 15_000,
            unit: Unit::Utf16,
            markup: 94,
            text_markup: 0,
            lists_path: false,
            lists_other_name: false,
            overflow: Overflow::NamesTheRest { room: 5_000 },
        }),
        built_ins: BUILT_INS,
        ..ListingRules::UNLIMITED
    },
    ..Table::UNKNOWN
};

#[rustfmt::skip]
const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("customize-cloud-agent", 329,
        "Sets up the machine that Copilot's cloud agent works on. Use when someone edits copilot-setup-steps.yml."),
    BuiltIn::new("github-pr-media", 216,
        "Attaches pictures and videos on GitHub. Use when someone wants a screenshot or recording shown in a pull request."),
];

/// Spaces become hyphens. A name is ASCII, and starts with a letter or digit.
fn name(field: Option<&str>, folder: &str) -> Option<String> {
    let name = field.unwrap_or(folder).split_whitespace().join("-");
    let is_valid = name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._:-".contains(c));
    is_valid.then_some(name)
}

/// The body's first three lines that aren't headings.
fn first_lines(body: &str) -> String {
    let lines = body.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    Unit::Utf16.prefix(&lines.take(3).join(" "), SPEC_LIMIT).to_owned()
}

fn escape_xml(text: &str) -> String {
    let escapes = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&apos;")];
    escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(*from, to))
}
