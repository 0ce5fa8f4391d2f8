//! How likely a skill is to fail in each of six ways.

pub mod consequence;
mod signs;

use std::fmt;

use serde::Serialize;

/// The share of a skill's keywords from which another that has them is an umbrella over it.
pub const UMBRELLA: f32 = 0.75;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Mode {
    F1,
    F2,
    F3,
    F4,
    F5,
    F6,
}

impl Mode {
    pub fn name(self) -> &'static str {
        ["Miss", "False positive", "Collision", "Hijack", "Dropout", "Delayed load"][self as usize]
    }

    /// What the user sees.
    pub fn symptom(self) -> &'static str {
        [
            "it doesn't load",
            "it loads for something unrelated",
            "two skills load, and disagree",
            "another skill loads in its place",
            "it loads, then stops applying",
            "it loads some turns late",
        ][self as usize]
    }

    /// Whether the risk is only a guess from the file's shape.
    pub fn is_heuristic(self) -> bool {
        self >= Self::F5
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "F{}", *self as usize + 1)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Low,
    Medium,
    High,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["low", "medium", "high"][*self as usize])
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Risk {
    pub mode: Mode,
    pub level: Level,
    /// Sentences, strongest first.
    pub evidence: Vec<String>,
    /// What to do about the strongest evidence.
    pub fix: Option<String>,
    pub heuristic: bool,
}
