//! The settings of `skill-analyzer.toml`, which editors can also send.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::prose;
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::hosts::Host;

/// The name of the config file.
pub const FILE_NAME: &str = "skill-analyzer.toml";

/// The newest config format that this release reads.
const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The format's version. Absent means 1.
    pub version: Option<u32>,
    pub profile: Profile,
    /// Empty means that each skill's host is inferred from where it lives.
    pub hosts: Vec<Host>,
    /// The model's context in tokens, which sets the room in a listing. Absent means each host's
    /// default model.
    pub context_window: Option<usize>,
    /// Patterns, as in `.gitignore`, for what to leave out.
    pub exclude: Vec<String>,
    /// Whether the user's personal and plugin skills count as rivals.
    pub installed: bool,
    pub semantic: Semantic,
    pub model: ModelChoice,
    /// A local folder that holds the model.
    pub model_path: Option<PathBuf>,
    /// Whether editors show the line-level findings of `review`.
    pub review_hints: bool,
    /// Pairs of skill names that are meant to overlap.
    pub accepted_pairs: Vec<[String; 2]>,
    pub rules: BTreeMap<String, Level>,
    pub bands: Bands,
}

/// How loudly the six trigger tests are reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    #[default]
    Recommended,
    Strict,
}

/// Whether the embedding model is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Semantic {
    #[default]
    Auto,
    Required,
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ModelChoice {
    #[default]
    English,
    Multilingual,
}

/// What the config makes of one rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Low,
    Medium,
    High,
    Critical,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Low => Some(Severity::Low),
            Self::Medium => Some(Severity::Medium),
            Self::High => Some(Severity::High),
            Self::Critical => Some(Severity::Critical),
        }
    }
}

/// Where one band of a pair's scores ends and the next begins.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bands {
    /// The highest overlap that is pass, warn and fail.
    pub overlap: [u8; 3],
    /// The lowest collision score that is medium, high and critical.
    pub collision: [f32; 3],
}

impl Default for Bands {
    fn default() -> Self {
        Self { overlap: [20, 50, 80], collision: [0.22, 0.38, 0.55] }
    }
}

/// Why a config can't be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ConfigError {
    /// The line, from 1.
    pub line: usize,
    pub message: String,
}

impl ConfigError {
    fn at(text: &str, span: Option<Span>, message: &str) -> Self {
        let before = &text.as_bytes()[..span.map_or(0, |span| span.start.min(text.len()))];
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        Self { line, message: message.trim().replace('\n', ": ") }
    }
}

impl Config {
    /// Reads a config file's text.
    pub(crate) fn from_toml(text: &str, rule_ids: &[&str]) -> Result<Self, ConfigError> {
        let config: Self = toml::from_str(text).or_else(|_| {
            // Format 1 takes a word processor's quotes and spaces for the plain ones.
            let plain = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'");
            let plain = plain.replace(['\u{a0}', '\u{202f}'], " ");
            toml::from_str(&plain)
                .map_err(|error| ConfigError::at(&plain, error.span(), error.message()))
        })?;
        match config.fault(rule_ids) {
            Some((key, message)) => {
                Err(ConfigError::at(text, text.find(key).map(|at| at..at), &message))
            }
            None => Ok(config),
        }
    }

    /// This config with `settings` laid over it: an object with the file's keys, in which a null
    /// leaves a key as it is.
    pub(crate) fn merged(&self, settings: &Value, rule_ids: &[&str]) -> Result<Self, String> {
        let mut merged = serde_json::to_value(self).map_err(|error| error.to_string())?;
        overlay(&mut merged, settings);
        let mut config: Self = serde_json::from_value(merged).map_err(|error| error.to_string())?;
        // Null can't unset a key, so an empty path does.
        config.model_path.take_if(|path| path.as_os_str().is_empty());
        match config.fault(rule_ids) {
            Some((_, message)) => Err(message),
            None => Ok(config),
        }
    }

    /// Whether the two skills are listed as meant to overlap.
    pub fn accepts(&self, a: &str, b: &str) -> bool {
        self.accepted_pairs.iter().any(|[x, y]| (x == a && y == b) || (x == b && y == a))
    }

    /// A sentence on each name in `accepted-pairs` that is none of `names`.
    pub fn unknown_pair_names(&self, names: &[&str]) -> Vec<String> {
        let listed = self.accepted_pairs.iter().flatten();
        let unknown: BTreeSet<_> = listed.filter(|name| !names.contains(&name.as_str())).collect();
        let complaint = |name: &String| {
            let hint = match prose::closest(name, names.iter().copied()) {
                _ if name.contains('*') => "; it takes no patterns".to_owned(),
                Some(near) => format!("; did you mean `{near}`?"),
                None => String::new(),
            };
            format!("{FILE_NAME}: `accepted-pairs` has `{name}`, which is no skill's name{hint}")
        };
        unknown.into_iter().map(complaint).collect()
    }

    /// A value that has the right type and is still wrong, with the key to point at.
    fn fault(&self, rule_ids: &[&str]) -> Option<(&str, String)> {
        if let Some(version) = self.version.filter(|version| !(1..=VERSION).contains(version)) {
            return Some((
                "version",
                format!("this release reads config version {VERSION}, not {version}"),
            ));
        }
        if self.context_window.is_some_and(|tokens| tokens < 1000) {
            let message = "`context-window` is a number of tokens, such as 200000";
            return Some(("context-window", message.into()));
        }
        let Bands { overlap, collision } = self.bands;
        if !overlap.is_sorted() || overlap[2] > 100 {
            return Some((
                "bands",
                "`bands.overlap` needs three rising numbers from 0 to 100".into(),
            ));
        }
        if !collision.is_sorted() || collision[0] < 0.0 || collision[2] > 1.0 {
            return Some((
                "bands",
                "`bands.collision` needs three rising numbers from 0 to 1".into(),
            ));
        }
        let unknown = self.rules.keys().find(|id| !rule_ids.contains(&id.as_str()))?;
        let near = prose::closest(unknown, rule_ids.iter().copied());
        let hint = near.map_or_else(String::new, |near| format!("; did you mean `{near}`?"));
        Some((unknown, format!("no rule is called `{unknown}`{hint}")))
    }
}

fn overlay(base: &mut Value, over: &Value) {
    match (base, over) {
        (_, Value::Null) => {}
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over.iter().filter(|(_, value)| !value.is_null()) {
                overlay(base.entry(key).or_insert(Value::Null), value);
            }
        }
        // Lua has one empty table, which arrives as a list.
        (Value::Object(_), Value::Array(list)) if list.is_empty() => {}
        (base, over) => *base = over.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reads_every_key() {
        let config = Config::parse(
            r#"version = 1
profile = "strict"
hosts = ["codex"]
context-window = 200000
exclude = ["drafts/"]
installed = true
semantic = "off"
model = "multilingual"
model-path = "models/mini"
review-hints = true
accepted-pairs = [["a", "b"]]
[rules]
overlap = "off"
[bands]
overlap = [30, 60, 90]
"#,
        );
        let expected = Config {
            version: Some(1),
            profile: Profile::Strict,
            hosts: vec![Host::Codex],
            context_window: Some(200_000),
            exclude: vec!["drafts/".into()],
            installed: true,
            semantic: Semantic::Off,
            model: ModelChoice::Multilingual,
            model_path: Some("models/mini".into()),
            review_hints: true,
            accepted_pairs: vec![["a".into(), "b".into()]],
            rules: [("overlap".into(), Level::Off)].into(),
            bands: Bands { overlap: [30, 60, 90], ..Bands::default() },
        };
        assert!(expected.accepts("b", "a"));
        assert_eq!(config, Ok(expected));
    }

    #[test]
    fn reads_a_word_processors_quotes_and_spaces() {
        let config = Config::parse("profile\u{a0}= “strict”  \r\n").unwrap();
        assert_eq!(config.profile, Profile::Strict);
    }

    #[test]
    fn errors_give_the_line_and_cause() {
        for (text, line, cause) in [
            ("\nprofile = \"loud\"", 2, "recommended"),
            ("profil = \"strict\"", 1, "profil"),
            ("\n\nhosts = [\"emacs\"]", 3, "unknown host"),
            ("\n[bands]\noverlap = [50, 20, 80]", 2, "rising"),
            ("[rules]\novrelap = \"off\"", 2, "did you mean `overlap`"),
            ("version = 2", 1, "version 1"),
        ] {
            let error = Config::parse(text).unwrap_err();
            assert_eq!(error.line, line, "{text}");
            assert!(error.message.contains(cause), "{error}");
        }
    }

    #[test]
    fn settings_override_only_what_they_name() {
        let file = Config::parse("profile = \"strict\"\n[rules]\noverlap = \"low\"").unwrap();
        let settings = json!({"profile": null, "installed": true, "bands": [], "rules": {"no-boundary": "off"}});
        let config = file.overridden(&settings).unwrap();
        assert_eq!(
            (config.profile, config.installed, config.rules.len()),
            (Profile::Strict, true, 2)
        );
        assert!(file.overridden(&json!({"profile": 3})).is_err());
    }
}
