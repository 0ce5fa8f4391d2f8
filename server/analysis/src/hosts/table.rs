//! All that is known about one host.

use super::discovery::Discovery;
use super::listing::ListingRules;
use super::parsing::{Flaw, Outcome, Parser};
use super::plugins::PluginRules;
use super::settings::SettingsFiles;
use super::switches::Switches;

/// One host's facts. Rules ask a table, and never which host it is.
pub struct Table {
    /// Its name in config files and flags.
    pub id: &'static str,
    /// Its name in messages.
    pub name: &'static str,
    /// Other spellings of the id.
    pub aliases: &'static [&'static str],
    /// The version that was run. `None` when the facts come from documents alone.
    pub version: Option<&'static str>,
    pub discovery: Discovery,
    pub plugins: PluginRules,
    /// The frontmatter fields that it acts on, beside `name` and `description`.
    pub fields: &'static [&'static str],
    /// How it reads a file. Without this, it is taken to read what the author meant.
    pub parser: Option<Parser>,
    /// What it does about each flaw. Where it has a parser, that decides for broken YAML.
    pub outcome: fn(Flaw) -> Outcome,
    /// It holds a skill to the letter of the Agent Skills spec.
    pub validates: bool,
    /// What it refuses in a skill that is uploaded to it.
    pub upload: Option<Upload>,
    /// The setting, and the file beside a skill, that make the skill manual-only.
    pub manual_switch: Option<SideSwitch>,
    /// It puts a skill's arguments in place of `$0` to `$9` in the body.
    pub fills_in_arguments: bool,
    /// It runs each `` !`command` `` in the body, and puts the output in its place.
    pub runs_commands: bool,
    pub listing: ListingRules,
    pub settings: Option<SettingsFiles>,
    pub switches: Switches,
}

/// The rules of a host that takes one skill's folder at a time. It refuses a second `SKILL.md`,
/// and XML tags in a description.
pub struct Upload {
    /// Words that a name can't hold.
    pub reserved_words: &'static [&'static str],
}

/// A setting in a file beside the skill.
pub struct SideSwitch {
    pub file: &'static str,
    pub setting: &'static str,
}

impl Table {
    /// What a table starts from: a host of which nothing is known.
    pub(super) const UNKNOWN: Self = Self {
        id: "",
        name: "",
        aliases: &[],
        version: None,
        discovery: Discovery::USUAL,
        plugins: PluginRules::USUAL,
        fields: &[],
        parser: None,
        outcome: |_| Outcome::Unknown,
        validates: false,
        upload: None,
        manual_switch: None,
        fills_in_arguments: false,
        runs_commands: false,
        listing: ListingRules::UNLIMITED,
        settings: None,
        switches: Switches::UNKNOWN,
    };
}
