//! Google's Gemini CLI.

use itertools::Itertools;
use serde_json::Value;

use super::Table;
use super::discovery::{Discovery, HostFolder};
use super::listing::{BuiltIn, ListingRules};
use super::parsing::{Fence, Flaw, Outcome, Parser, Type, is_quoted, quoted};
use super::plugins::{ManifestFile, PluginRules, Prefix, Store};
use super::settings::{HostSettings, SettingsFiles, Switch};
use super::switches::{PluginSwitch, Switches};

pub static TABLE: Table = Table {
    id: "gemini-cli",
    name: "Gemini CLI",
    aliases: &["gemini"],
    version: Some("0.72.0"),
    discovery: Discovery {
        owns: &[HostFolder::new(".gemini")],
        reads: &[".agents", ".gemini"],
        reads_personal: &[".agents", ".gemini"],
        depth: Some(1),
        skips_hidden: true,
        reserved: &["node_modules"],
        ..Discovery::USUAL
    },
    plugins: PluginRules {
        manifests: &[ManifestFile::plugin("gemini-extension.json")],
        prefix: Prefix::Never,
        store: Store::Extensions,
        ..PluginRules::USUAL
    },
    parser: Some(Parser {
        largest_file: None,
        plain_utf8_only: false,
        reads_utf16: true,
        fence: Fence::Line,
        allows_margin: true,
        allows_tags: false,
        allows_twice: |_| false,
        types: &[("name", &[Type::Text]), ("description", &[Type::Text])],
        repair: Some(pick_out_fields),
        survives: false,
        name: |name, _| Some(name?.replace(|c| r#":\/<>*?"|"#.contains(c), "-")),
        allows_empty_description: true,
        describe: None,
    }),
    outcome: |flaw| match flaw {
        Flaw::NoFrontmatter | Flaw::NoDescription | Flaw::NoName => Outcome::Skips,
        _ => Outcome::Accepts,
    },
    listing: ListingRules { built_ins: BUILT_INS, ..ListingRules::UNLIMITED },
    settings: Some(SettingsFiles {
        personal: (".gemini", "settings.json"),
        project: &[".gemini/settings.json"],
        read: read_settings,
    }),
    switches: Switches {
        skills: Some(|names| format!(r#""skills": {{"disabled": {}}}"#, Value::from(names))),
        plugin: Some(PluginSwitch::Command("gemini extensions disable")),
        room: None,
    },
    ..Table::UNKNOWN
};

#[rustfmt::skip]
const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("skill-creator", 230,
        "Writes a new agent skill, or revises one. Use when someone wants to create a skill."),
    BuiltIn::new("antigravity-support", 273,
        "Helps with Antigravity CLI. Use when someone wants to install it, or to move over to it."),
];

/// The last `name` and `description` lines, at any depth and in any letter case, as sound YAML.
fn pick_out_fields(yaml: &str) -> String {
    let lines = yaml.lines().collect_vec();
    let field = |wanted: &str| {
        lines.iter().enumerate().rev().find_map(|(at, line)| {
            let (key, value) = line.split_once(':')?;
            key.trim().eq_ignore_ascii_case(wanted).then_some((at, value.trim()))
        })
    };
    let (Some((_, name)), Some((at, first))) = (field("name"), field("description")) else {
        return String::new();
    };
    let is_header = matches!(first, ">" | ">-" | ">+" | "|" | "|-" | "|+");
    let rest = lines[at + 1..].iter().take_while(|line| continues(lines[at], line));
    let pieces = [if is_header { "" } else { first }].into_iter().chain(rest.map(|it| it.trim()));
    let description = pieces.filter(|piece| !piece.is_empty()).join(" ");
    let value = |text: &str| quoted(if is_quoted(text) { &text[1..text.len() - 1] } else { text });
    format!("name: {}\ndescription: {}", value(name), value(&description))
}

/// Whether `line` goes on with the description that starts on `first`.
fn continues(first: &str, line: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_word = |key: &&str| {
        !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    let key = line.split_once(':').map(|(key, _)| key.trim()).filter(is_word);
    let is_field =
        key.is_some_and(|key| indent(line) <= indent(first) || key.eq_ignore_ascii_case("name"));
    !is_field && !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

fn read_settings(file: &Value, settings: &mut HostSettings) {
    let names = file["skills"]["disabled"].as_array().into_iter().flatten();
    settings.switches.extend(names.filter_map(Value::as_str).map(|it| (it.into(), Switch::Off)));
}
