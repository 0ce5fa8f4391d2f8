//! The settings of a host that change what it lists.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Host;

/// Where one host keeps its settings.
#[derive(Debug, Clone, Copy)]
pub struct SettingsFiles {
    /// A host folder's name, and a file in the user's own copy of that folder.
    pub personal: (&'static str, &'static str),
    /// From the project's root. A later file overrides an earlier one, and all override the user's.
    pub project: &'static [&'static str],
    /// Lays one file's content over the settings so far.
    pub read: fn(&Value, &mut HostSettings),
}

/// What one host's settings say.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct HostSettings {
    /// By a skill's listed name.
    pub switches: BTreeMap<String, Switch>,
    /// Whether each plugin is on, by `name@marketplace`.
    pub plugins: BTreeMap<String, bool>,
    /// The plugins' names, in the order in which they get their room.
    pub plugin_order: Vec<String>,
    /// The host's own skills are turned off.
    pub no_built_ins: bool,
    /// A host that lists names only is told to list descriptions too.
    pub lists_descriptions: bool,
    /// The model's context, in tokens.
    pub context_window: Option<usize>,
    /// The room for the whole list, whatever the context.
    pub room: Option<usize>,
    /// The room, as a percentage of the usual.
    pub room_percent: Option<usize>,
    /// Where one description is cut.
    pub per_skill: Option<usize>,
}

/// How much of one skill the settings let the model see.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Switch {
    On,
    NameOnly,
    Off,
}

/// Every host's settings.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Settings(BTreeMap<Host, HostSettings>);

impl Settings {
    pub fn of(&self, host: Host) -> &HostSettings {
        static NONE: std::sync::LazyLock<HostSettings> =
            std::sync::LazyLock::new(HostSettings::default);
        self.0.get(&host).unwrap_or(&NONE)
    }

    /// Whether `host` shows its model no descriptions at all.
    pub fn lists_names_only(&self, host: Host) -> bool {
        host.table().listing.names_only_unless.is_some() && !self.of(host).lists_descriptions
    }

    /// Lays one of a host's settings files over those read before. It is TOML or JSON, by its name.
    pub fn add(&mut self, host: Host, file_name: &str, text: &str) -> Result<(), String> {
        let Some(files) = host.table().settings else { return Ok(()) };
        let content: Value = if file_name.ends_with(".toml") {
            toml::from_str(text).map_err(|error| format!("not valid TOML: {}", error.message()))?
        } else {
            jsonc_parser::parse_to_serde_value(text, &Default::default())
                .map_err(|error| format!("not valid JSON: {error}"))?
        };
        (files.read)(&content, self.0.entry(host).or_default());
        Ok(())
    }
}

/// The members of an object. Any other value has none.
pub(super) fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// A whole number above zero, which may be written as text.
pub(super) fn size(value: &Value) -> Option<usize> {
    let number = value.as_u64().or_else(|| value.as_str()?.trim().parse().ok())?;
    u32::try_from(number).ok().filter(|&number| number > 0).map(|number| number as usize)
}
