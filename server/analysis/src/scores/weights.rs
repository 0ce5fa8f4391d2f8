//! The fitted weights.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Weights by table and signal name.
type Tables = BTreeMap<String, BTreeMap<String, f32>>;

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/scores/weights.toml")).expect("the weights are valid")
});

/// One set of weights for texts that have vectors, and one for those that don't.
pub struct Weights<const N: usize> {
    model: [f32; N],
    words: [f32; N],
}

impl<const N: usize> Weights<N> {
    /// A signal that a table doesn't list has no weight.
    pub fn load(table: &str, names: [&str; N]) -> Self {
        let read = |kind: &str| {
            let table = &TABLES[&format!("{table}-{kind}")];
            names.map(|name| table.get(name).copied().unwrap_or(0.0))
        };
        Self { model: read("model"), words: read("words") }
    }

    pub fn get(&self, semantic: bool) -> &[f32; N] {
        if semantic { &self.model } else { &self.words }
    }

    pub fn apply(&self, semantic: bool, signals: &[f32; N]) -> f32 {
        self.get(semantic).iter().zip(signals).map(|(weight, signal)| weight * signal).sum()
    }
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
