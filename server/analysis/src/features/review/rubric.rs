//! The dimensions and their checks, from `data/review/rubric.toml`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::kind::Kind;

pub static RUBRIC: LazyLock<Rubric> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/review/rubric.toml")).expect("the rubric is valid")
});

#[derive(Deserialize)]
pub struct Rubric {
    #[serde(rename = "dimension")]
    pub dimensions: Vec<Dimension>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Universal,
    #[default]
    Type,
    Tone,
}

/// The data file's header says what each key means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dimension {
    pub name: String,
    #[serde(default)]
    pub group: Group,
    #[serde(rename = "type")]
    pub kind: Option<Kind>,
    #[serde(default)]
    pub weak: bool,
    pub criterion: String,
    pub needs: Option<String>,
    #[serde(rename = "check")]
    pub checks: Vec<Check>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub signal: String,
    pub cost: f64,
    pub range: Ramp,
    pub met: Option<String>,
    pub unmet: String,
    pub change: String,
    pub near: Option<String>,
    pub hint: Option<String>,
    pub sure: Option<f64>,
}

impl Check {
    /// Whether the signal is so far gone that the fault is a fact, and earns a finding.
    pub fn is_sure(&self, value: f64) -> bool {
        self.sure.is_some_and(|sure| if self.range.rises() { value >= sure } else { value <= sure })
    }
}

/// The values at which something counts for nothing, and in full. Either may be the larger.
#[derive(Clone, Copy, Deserialize)]
pub struct Ramp(f64, f64);

impl Ramp {
    /// From 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        ((value - self.0) / (self.1 - self.0)).clamp(0.0, 1.0)
    }

    /// Whether it counts for more as the value grows.
    pub fn rises(self) -> bool {
        self.0 < self.1
    }
}
