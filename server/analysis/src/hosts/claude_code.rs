//! Claude Code.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use super::Table;
use super::discovery::{Commands, Discovery, HostFolder, NamedBy, Precedence};
use super::listing::{BuiltIn, Limit, ListingRules, Overflow, Room, Unit};
use super::parsing::{Fence, Flaw, Outcome, Parser, is_quoted, quoted};
use super::plugins::{ManifestFile, PluginRules, Store};
use super::settings::{HostSettings, SettingsFiles, Switch, members, size};
use super::switches::{PluginSwitch, Switches, object};

pub static TABLE: Table = Table {
    id: "claude-code",
    name: "Claude Code",
    aliases: &["claude"],
    version: Some("2.1.358"),
    discovery: Discovery {
        owns: &[HostFolder {
            variable: Some("CLAUDE_CONFIG_DIR"),
            commands: Some("commands"),
            ..HostFolder::new(".claude")
        }],
        reads: &[".claude"],
        reads_personal: &[".claude"],
        depth: Some(1),
        needs_folder: true,
        reserved: &["synced"],
        commands: Commands::Nested,
        identity: NamedBy::Folder,
        precedence: Precedence::PersonalFirst,
        ..Discovery::USUAL
    },
    plugins: PluginRules {
        manifests: &[
            ManifestFile::plugin(".claude-plugin/plugin.json"),
            ManifestFile::marketplace(".claude-plugin/marketplace.json"),
        ],
        checks_manifests: true,
        stops_at_skill: true,
        needs_description: true,
        command_wins: true,
        store: Store::Record,
        ..PluginRules::USUAL
    },
    fields: &[
        "allowed-tools",
        "when_to_use",
        "disable-model-invocation",
        "user-invocable",
        "paths",
        "context",
        "argument-hint",
        "arguments",
        "disallowed-tools",
        "agent",
        "background",
        "model",
        "effort",
        "hooks",
        "shell",
    ],
    parser: Some(Parser {
        largest_file: Some(1_000_000),
        plain_utf8_only: false,
        reads_utf16: false,
        fence: Fence::Anywhere,
        allows_margin: false,
        allows_tags: true,
        allows_twice: |_| true,
        types: &[],
        repair: Some(repair),
        survives: true,
        name: |name, folder| Some(name.filter(|name| !name.is_empty()).unwrap_or(folder).into()),
        allows_empty_description: false,
        describe: Some(first_line),
    }),
    outcome: |flaw| match flaw {
        Flaw::NoFrontmatter | Flaw::NoDescription => Outcome::UsesBody,
        _ => Outcome::Accepts,
    },
    fills_in_arguments: true,
    runs_commands: true,
    listing: ListingRules {
        render,
        per_skill: Some(Limit { size: 1536, unit: Unit::Utf16, cut_mark: Some("…") }),
        room: Some(Room {
            default_window: Some(1_000_000),
            // 1% of the context, at 4 characters a token on the smaller models and 3 on the larger.
            size: |tokens| tokens / 100 * if tokens <= 200_000 { 4 } else { 3 },
            unit: Unit::Columns,
            markup: 3,
            text_markup: 2,
            lists_path: false,
            lists_other_name: true,
            overflow: Overflow::DropsTexts,
        }),
        built_ins: BUILT_INS,
        unlisted_built_ins: &[
            "batch",
            "debug",
            "deep-research",
            "doctor",
            "run-skill-generator",
            "verify",
        ],
        ..ListingRules::UNLIMITED
    },
    settings: Some(SettingsFiles {
        personal: (".claude", "settings.json"),
        project: &[".claude/settings.json", ".claude/settings.local.json"],
        read: read_settings,
    }),
    switches: Switches {
        // Such a skill can still be typed as a command.
        skills: Some(|names| {
            format!(r#""skillOverrides": {}"#, object(names, "user-invocable-only"))
        }),
        plugin: Some(PluginSwitch::Command("claude plugin disable")),
        room: Some(|size| format!(r#""env": {{"SLASH_COMMAND_TOOL_CHAR_BUDGET": "{size}"}}"#)),
    },
    ..Table::UNKNOWN
};

#[rustfmt::skip]
const BUILT_INS: &[BuiltIn] = &[
    BuiltIn::new("dataviz", 1436,
        "Designs charts, plots and dashboards, whichever library or format draws them. Use when someone wants data visualized, or asks about a chart's type, colours, axes or legend.").kept(),
    BuiltIn::new("update-config", 690,
        "Edits Claude Code's settings.json. Use when someone wants a permission granted, an environment variable set, or a hook that runs by itself on an event.").kept(),
    BuiltIn::new("keybindings-help", 228,
        "Changes Claude Code's keyboard shortcuts. Use when someone wants a key or chord bound to another action.").kept(),
    BuiltIn::new("code-review", 1060,
        "Looks for bugs in a diff, branch or pull request. Use when someone asks for a review of their code changes.").kept(),
    BuiltIn::new("simplify", 176,
        "Tidies code that was just changed, so that it is simpler and repeats less. Use when someone wants their changes cleaned up. Not for finding bugs.").kept(),
    BuiltIn::new("fewer-permission-prompts", 163,
        "Allows the harmless commands that past Claude Code sessions kept asking about. Use when someone is tired of approving tool calls.").kept(),
    BuiltIn::new("loop", 336,
        "Repeats a prompt every few minutes. Use when someone wants something polled or run again on a timer.").kept(),
    BuiltIn::new("claude-api", 1172,
        "Explains Anthropic's API and SDKs. Use when someone writes code that calls Claude models, or asks about their prices, limits or upgrades.").kept(),
    BuiltIn::new("workflow-authoring", 230,
        "Documents the scripts that Claude Code's Workflow tool runs. Use when such a script is about to be written.").kept(),
    BuiltIn::new("run", 361,
        "Starts the project's application and tries it out. Use when someone wants to see the app running, or a screenshot of it.").kept(),
    BuiltIn::new("plugin-authoring", 255,
        "Builds mods for Claude Code's own interface. Use when someone wants a new theme, pane or status line in it, or a mod mended.").kept(),
    BuiltIn::new("init", 59,
        "Writes a repository's first CLAUDE.md, which describes its code."),
    BuiltIn::new("security-review", 71,
        "Looks for security vulnerabilities in a branch's unmerged changes."),
];

/// Turns tab indents into spaces, and quotes each top-level value that holds one of YAML's signs.
fn repair(yaml: &str) -> String {
    let mended = |line: &str| {
        let rest = line.trim_start_matches('\t');
        if rest.len() < line.len() {
            return "  ".repeat(line.len() - rest.len()) + rest;
        }
        let Some((key, value)) = line.split_once(": ") else { return line.to_owned() };
        let value = value.trim();
        let is_key = key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
        let has_sign = value.contains(|c| "{}[]*&#!|>%@`".contains(c))
            || value.contains(": ")
            || value.starts_with(',');
        if is_key && has_sign && !is_quoted(value) {
            format!("{key}: {}", quoted(value))
        } else {
            line.to_owned()
        }
    };
    yaml.lines().map(mended).join("\n")
}

/// The body's first line, without a heading's marks.
fn first_line(body: &str) -> String {
    let line = body.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or("Skill");
    let title = line.trim_start_matches('#');
    let line = if title.starts_with([' ', '\t']) { title.trim_start() } else { line };
    if Unit::Utf16.measure(line) > 100 {
        format!("{}...", Unit::Utf16.prefix(line, 97))
    } else {
        line.to_owned()
    }
}

/// One line, with no invisible characters and no tags.
fn render(text: &str) -> String {
    static INVISIBLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]+").unwrap());
    INVISIBLE.replace_all(text, " ").replace('<', "&lt;").replace('>', "&gt;")
}

fn read_settings(file: &Value, settings: &mut HostSettings) {
    for (name, value) in members(&file["skillOverrides"]) {
        let switch = match value.as_str() {
            Some("off" | "user-invocable-only") => Switch::Off,
            Some("name-only") => Switch::NameOnly,
            _ => Switch::On,
        };
        settings.switches.insert(name.clone(), switch);
    }
    for (id, value) in members(&file["enabledPlugins"]) {
        settings.plugins.insert(id.clone(), value != false);
        settings.plugin_order.push(id.split('@').next().unwrap_or(id).to_owned());
    }
    if let Some(off) = file["disableBundledSkills"].as_bool() {
        settings.no_built_ins = off;
    }
    let fraction = file["skillListingBudgetFraction"].as_f64().filter(|it| *it > 0.0 && *it <= 1.0);
    let percent_of_usual = fraction.map(|fraction| (fraction * 10_000.0).round() as usize);
    settings.room_percent = percent_of_usual.or(settings.room_percent);
    settings.room = size(&file["env"]["SLASH_COMMAND_TOOL_CHAR_BUDGET"]).or(settings.room);
    settings.per_skill = size(&file["skillListingMaxDescChars"]).or(settings.per_skill);
}
