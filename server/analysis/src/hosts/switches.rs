//! How a user tells a host to list less, or to make more room.

/// A text here is a part of the host's personal settings file.
#[derive(Debug, Clone, Copy)]
pub struct Switches {
    /// The setting that keeps the skills of these names from the model.
    pub skills: Option<fn(&[&str]) -> String>,
    pub plugin: Option<PluginSwitch>,
    /// The setting that gives the list room for so many characters.
    pub room: Option<fn(usize) -> String>,
}

#[derive(Debug, Clone, Copy)]
pub enum PluginSwitch {
    /// A command, which takes the plugin's id after it.
    Command(&'static str),
    /// The setting for the plugin of this id.
    Setting(fn(&str) -> String),
}

impl Switches {
    pub(super) const UNKNOWN: Self = Self { skills: None, plugin: None, room: None };
}

/// `text` in quotes, as both JSON and TOML write it.
pub(super) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A JSON object that gives each of `names` this value, one on a line.
pub(super) fn object(names: &[&str], value: &str) -> String {
    let members: Vec<String> =
        names.iter().map(|name| format!("  {}: {}", string(name), string(value))).collect();
    format!("{{\n{}\n}}", members.join(",\n"))
}
