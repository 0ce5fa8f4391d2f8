//! The fitted weights, and the names of the signals that they weigh.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

/// How well a listing fits a request. See [`Measure`](super::Measure).
pub const FIT: [&str; 8] =
    ["letters", "covered", "covers", "topic", "lead", "phrases", "trigger", "refused"];

/// Whether a skill fires. See [`Contest::signals`](super::Contest::signals).
pub const FIRE: [&str; 11] = [
    "bias", "fit", "margin", "behind", "few", "alone", "chance", "refused", "excluded", "named",
    "nearer",
];

/// Whether two skills overlap. See [`PairSignals`](super::PairSignals).
pub const OVERLAP: [&str; 18] = [
    "bias",
    "best-trigger",
    "best-triggers",
    "pull",
    "name-pull",
    "core",
    "claims",
    "phrases",
    "wording",
    "other-names",
    "same-names",
    "subject",
    "template",
    "length",
    "commands",
    "stages",
    "handoffs",
    "excluded",
];

/// One set of weights. There is one for texts that have vectors, and one for those that don't.
#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    pub fit: [f32; FIT.len()],
    /// The fit that a skill must beat to lead a contest: the choice of no skill at all.
    pub none: f32,
    pub fire: [f32; FIRE.len()],
    pub overlap: [f32; OVERLAP.len()],
}

type Tables = BTreeMap<String, BTreeMap<String, f32>>;

static SHIPPED: LazyLock<[Weights; 2]> = LazyLock::new(|| {
    let file: BTreeMap<String, Tables> =
        toml::from_str(include_str!("../../../data/scores/weights.toml")).expect("valid weights");
    [false, true].map(|semantic| {
        let tables = &file[section(semantic)];
        // A signal that the file doesn't list has no weight until the next fit.
        let get = |table: &str, name: &str| tables[table].get(name).copied().unwrap_or(0.0);
        Weights {
            fit: FIT.map(|name| get("fit", name)),
            none: get("fit", "none"),
            fire: FIRE.map(|name| get("fire", name)),
            overlap: OVERLAP.map(|name| get("overlap", name)),
        }
    })
});

impl Weights {
    pub(super) fn shipped(semantic: bool) -> &'static Self {
        &SHIPPED[usize::from(semantic)]
    }

    /// This set's part of `weights.toml`.
    pub fn to_toml(&self, semantic: bool) -> String {
        let fit = FIT.iter().zip(self.fit).chain([(&"none", self.none)]).collect();
        let fire = FIRE.iter().zip(self.fire).collect();
        let overlap: Vec<_> = OVERLAP.iter().zip(self.overlap).collect();
        let mut text = String::new();
        for (table, weights) in [("fit", fit), ("fire", fire), ("overlap", overlap)] {
            let _ = writeln!(text, "\n[{}.{table}]", section(semantic));
            for (name, weight) in weights.iter().filter(|entry| entry.1 != 0.0) {
                let _ = writeln!(text, "{name} = {weight:.3}");
            }
        }
        text
    }
}

fn section(semantic: bool) -> &'static str {
    if semantic { "model" } else { "words" }
}

pub fn dot(weights: &[f32], signals: &[f32]) -> f32 {
    weights.iter().zip(signals).map(|(weight, signal)| weight * signal).sum()
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}
