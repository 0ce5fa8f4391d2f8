//! OpenAI's Codex.

use itertools::Itertools;
use serde_json::Value;

use super::discovery::{Discovery, HostFolder, Precedence};
use super::listing::{BuiltIn, Limit, ListingRules, Overflow, Room, Unit};
use super::parsing::Type::{Absent, Boolean, Map, Null, Number, Text};
use super::parsing::{Fence, Flaw, Outcome, Parser, quoted};
use super::plugins::{ManifestFile, PluginRules, Prefix};
use super::settings::{HostSettings, SettingsFiles, Switch, members, size};
use super::table::SideSwitch;
use super::{Host, Table};
use super::switches::{PluginSwitch, Switches, string};

pub static TABLE: Table = Table {
    id: "codex",
    name: "Codex",
    version: Some("0.177.3"),
    discovery: Discovery {
        owns: &[
            HostFolder::new(".agents"),
            HostFolder { variable: Some("CODEX_HOME"), ..HostFolder::new(".codex") },
        ],
        reads: &[".agents", ".codex"],
        reads_personal: &[".agents", ".codex"],
        depth: Some(6),
        skips_hidden: true,
        skips_linked_file: true,
        precedence: Precedence::KeepsBoth,
        ..Discovery::USUAL
    },
    plugins: PluginRules {
        manifests: &[
            ManifestFile::plugin(".codex-plugin/plugin.json"),
            ManifestFile::marketplace(".codex-plugin/marketplace.json"),
            ManifestFile::marketplace(".agents/plugins/marketplace.json"),
            ManifestFile {
                marker: Some("agent-plugins.org"),
                ..ManifestFile::plugin("plugin.json")
            },
        ],
        also_loads: &[Host::ClaudeCode, Host::Cursor],
        prefix: Prefix::InsidePlugin,
        ..PluginRules::USUAL
    },
    fields: &["metadata"],
    parser: Some(Parser {
        largest_file: None,
        plain_utf8_only: true,
        reads_utf16: false,
        fence: Fence::IndentedLine,
        allows_margin: true,
        allows_tags: true,
        allows_twice: |key| !matches!(key, "name" | "description" | "metadata"),
        types: &[
            ("name", &[Absent, Null, Text, Number, Boolean]),
            ("description", &[Absent, Null, Text, Number, Boolean]),
            ("metadata", &[Absent, Null, Map]),
        ],
        repair: Some(repair),
        survives: false,
        name: |name, folder| {
            let name = one_line(name.filter(|name| !name.is_empty()).unwrap_or(folder));
            (name.chars().count() <= 64).then_some(name)
        },
        allows_empty_description: false,
        describe: None,
    }),
    outcome: |flaw| match flaw {
        Flaw::NoFrontmatter | Flaw::NoDescription => Outcome::Skips,
        _ => Outcome::Accepts,
    },
    manual_switch: Some(SideSwitch {
        file: "agents/openai.yaml",
        setting: "policy.allow_implicit_invocation: false",
    }),
    listing: ListingRules {
        render: one_line,
        per_skill: Some(Limit { cut_mark: Some("..."), ..Limit::SPEC }),
        room: Some(Room {
            default_window: Some(272_000),
            // 2% of the context, at 4 bytes a token.
            size: |tokens| tokens / 50 * 4,
            unit: Unit::TokenBytes,
            markup: 16,
            text_markup: 1,
            lists_path: true,
            lists_other_name: false,
            overflow: Overflow::ShortensTexts,
        }),
        names_only_unless: Some(
            "`omit_skill_descriptions = false` under `[features]` in its config.toml",
        ),
        built_ins: BUILT_INS,
        ..ListingRules::UNLIMITED
    },
    settings: Some(SettingsFiles {
        personal: (".codex", "config.toml"),
        project: &[".codex/config.toml"],
        read: read_settings,
    }),
    switches: Switches {
        skills: Some(|names| {
            let names = names.iter().map(|name| string(name));
            names.map(|it| format!("[[skills.config]]\nname = {it}\nenabled = false")).join("\n")
        }),
        plugin: Some(PluginSwitch::Setting(|id| {
            format!("[plugins.{}]\nenabled = false", string(id))
        })),
        room: None,
    },
    ..Table::UNKNOWN
};

#[rustfmt::skip]
const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("imagegen", 570,
        "Makes and alters pictures with an image model. Use when someone wants a photo, illustration or other bitmap image generated or edited."),
    BuiltIn::new("openai-docs", 624,
        "Answers from OpenAI's own documentation. Use when someone asks how to set up or use Codex or ChatGPT, or is new to OpenAI's API."),
    BuiltIn::new("skill-creator", 106,
        "Writes a new agent skill, or revises one. Use when someone wants to create a skill."),
    BuiltIn::new("skill-installer", 225,
        "Fetches agent skills for Codex. Use when someone wants to install a skill from GitHub, or to see which are on offer."),
];

fn one_line(text: &str) -> String {
    text.split_whitespace().join(" ")
}

/// Outside block scalars, quotes each value that holds a colon or opens as YAML doesn't allow.
fn repair(yaml: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut repaired = Vec::new();
    let mut lines = yaml.lines().peekable();
    while let Some(line) = lines.next() {
        let (key, rest) = line.split_once(": ").unwrap_or((line, ""));
        let value = format!(" {rest}");
        let value = value.split(" #").next().unwrap_or_default().trim();
        if value.starts_with(['|', '>']) {
            repaired.push(line.to_owned());
            let is_inside = |next: &&str| next.trim().is_empty() || indent(next) > indent(line);
            repaired.extend(lines.peeking_take_while(is_inside).map(str::to_owned));
        } else if needs_quotes(value) {
            repaired.push(format!("{key}: {}", quoted(value)));
        } else {
            repaired.push(line.to_owned());
        }
    }
    repaired.join("\n")
}

fn needs_quotes(value: &str) -> bool {
    let has_colon = value.contains(": ") || value.contains(":\t");
    let opens_badly = value.starts_with(['[', '{', '@', '`']) && !is_one_collection(value);
    (has_colon || opens_badly) && !value.starts_with(['"', '\''])
}

/// Whether the bracket that opens `value` is closed by its last character, and no sooner.
fn is_one_collection(value: &str) -> bool {
    let mut depth = 0;
    let end = value.bytes().position(|byte| {
        depth += i32::from(b"[{".contains(&byte)) - i32::from(b"]}".contains(&byte));
        depth == 0
    });
    value.starts_with(['[', '{']) && end == Some(value.len() - 1)
}

fn read_settings(file: &Value, settings: &mut HostSettings) {
    if let Some(omits) = file["features"]["omit_skill_descriptions"].as_bool() {
        settings.lists_descriptions = !omits;
    }
    settings.context_window = size(&file["model_context_window"]).or(settings.context_window);
    for skill in file["skills"]["config"].as_array().into_iter().flatten() {
        if let Some(name) = skill["name"].as_str() {
            let switch = if skill["enabled"] == false { Switch::Off } else { Switch::On };
            settings.switches.insert(name.to_owned(), switch);
        }
    }
    for (id, plugin) in members(&file["plugins"]) {
        settings.plugins.insert(id.clone(), plugin["enabled"] != false);
    }
}
