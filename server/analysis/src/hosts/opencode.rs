//! OpenCode.

use itertools::Itertools;
use serde_json::Value;

use super::Table;
use super::discovery::{Discovery, HostFolder, Precedence};
use super::listing::{BuiltIn, ListingRules};
use super::parsing::Type::{Absent, Text};
use super::parsing::{Fence, Flaw, Outcome, Parser};
use super::plugins::{PluginRules, Prefix};
use super::settings::{HostSettings, SettingsFiles, Switch, members};
use super::switches::{Switches, object};

pub static TABLE: Table = Table {
    id: "opencode",
    name: "OpenCode",
    aliases: &["open-code"],
    version: Some("1.19.5"),
    discovery: Discovery {
        owns: &[HostFolder {
            personal: ".config/opencode",
            skills: &["skills", "skill"],
            ..HostFolder::new(".opencode")
        }],
        reads: &[".opencode", ".agents", ".claude"],
        reads_personal: &[".opencode", ".agents", ".claude"],
        skips_hidden: true,
        // It reads all files at once, and keeps the namesake that it finishes last.
        precedence: Precedence::Unpredictable,
        ..Discovery::USUAL
    },
    plugins: PluginRules { prefix: Prefix::Never, ..PluginRules::USUAL },
    parser: Some(Parser {
        largest_file: None,
        plain_utf8_only: false,
        reads_utf16: false,
        fence: Fence::LineStart,
        allows_margin: true,
        allows_tags: false,
        allows_twice: |_| false,
        types: &[("name", &[Absent, Text]), ("description", &[Absent, Text])],
        repair: Some(repair),
        survives: false,
        name: |name, _| name.map(str::to_owned),
        allows_empty_description: true,
        describe: None,
    }),
    outcome: |flaw| match flaw {
        Flaw::NoFrontmatter | Flaw::NoName => Outcome::Skips,
        Flaw::NoDescription => Outcome::Hides,
        _ => Outcome::Accepts,
    },
    listing: ListingRules { built_ins: BUILT_INS, ..ListingRules::UNLIMITED },
    settings: Some(SettingsFiles {
        personal: (".opencode", "opencode.json"),
        project: &["opencode.json", "opencode.jsonc"],
        read: read_settings,
    }),
    switches: Switches {
        skills: Some(|names| format!(r#""permission": {{"skill": {}}}"#, object(names, "deny"))),
        ..Switches::UNKNOWN
    },
    ..Table::UNKNOWN
};

#[rustfmt::skip]
const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("customize-opencode", 386,
        "Configures OpenCode itself. Use when someone changes opencode.json, or OpenCode's agents, plugins or permissions."),
];

/// Makes a block scalar of each unquoted top-level value that holds a colon. Its parser also takes
/// a key or list item that is indented with a tab.
fn repair(yaml: &str) -> String {
    let mended = |line: &str| {
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.trim();
        let is_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if is_key && value.contains(':') && !value.starts_with(['"', '\'']) {
            format!("{key}: |-\n  {value}")
        } else if line.starts_with('\t') && (line.contains(':') || key.trim().starts_with("- ")) {
            line.replace('\t', "  ")
        } else {
            line.to_owned()
        }
    };
    yaml.lines().map(mended).join("\n")
}

fn read_settings(file: &Value, settings: &mut HostSettings) {
    for (name, action) in members(&file["permission"]["skill"]) {
        let switch = if action == "deny" { Switch::Off } else { Switch::On };
        settings.switches.insert(name.clone(), switch);
    }
}
