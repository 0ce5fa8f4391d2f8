//! Reading settings, with the names in `[rules]` checked against the rules that exist.

use serde_json::Value;

use super::rules;
use crate::library::config::{Config, ConfigError};

impl Config {
    /// Reads a config file's text.
    pub fn parse(text: &str) -> Result<Self, ConfigError> {
        Self::from_toml(text, &rule_ids())
    }

    /// This config with an editor's settings or a command's flags laid over it.
    pub fn overridden(&self, settings: &Value) -> Result<Self, String> {
        self.merged(settings, &rule_ids())
    }
}

fn rule_ids() -> Vec<&'static str> {
    rules::all().map(|rule| rule.id.as_str()).collect()
}
