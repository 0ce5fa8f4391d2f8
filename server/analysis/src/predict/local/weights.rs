//! The fitted weights. Each set has the same named fields as the signals that it weighs.

use std::sync::LazyLock;

use serde::Deserialize;

use super::fitness::FitSignals;
use super::pair_signals::OverlapSignals;
use super::route::FireSignals;

/// A struct of named numbers, which a regression can read and write as a row.
pub trait Signals: Copy + Default {
    const NAMES: &[&str];

    fn values(&self) -> impl Iterator<Item = f32>;

    fn from_values(values: impl IntoIterator<Item = f32>) -> Self;

    /// The sum of these signals, each times its weight.
    fn weighed(&self, weights: &Self) -> f32 {
        self.values().zip(weights.values()).map(|(value, weight)| value * weight).sum()
    }
}

/// Declares a struct of `f32` fields that implements [`Signals`].
macro_rules! signals {
    ($(#[$about:meta])* $name:ident { $($(#[$meaning:meta])* $field:ident,)* }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Default, serde::Serialize, serde::Deserialize)]
        // A signal that `weights.toml` doesn't list has no weight until the next fit.
        #[serde(default)]
        pub struct $name {
            $($(#[$meaning])* pub $field: f32,)*
        }

        impl $crate::predict::local::weights::Signals for $name {
            const NAMES: &[&str] = &[$(stringify!($field)),*];

            fn values(&self) -> impl Iterator<Item = f32> {
                [$(self.$field),*].into_iter()
            }

            fn from_values(values: impl IntoIterator<Item = f32>) -> Self {
                let mut values = values.into_iter();
                Self { $($field: values.next().unwrap_or(0.0),)* }
            }
        }
    };
}
pub(super) use signals;

/// One set of weights. There is one for texts that have vectors, and one for those that don't.
#[derive(Debug, Clone, PartialEq, Default, Deserialize)]
pub struct Weights {
    /// The fit that a skill must beat to lead a contest: the choice of no skill at all.
    pub none: f32,
    pub fit: FitSignals,
    pub fire: FireSignals,
    pub overlap: OverlapSignals,
}

#[derive(Deserialize)]
struct File {
    model: Weights,
    words: Weights,
}

impl Weights {
    pub(super) fn shipped(semantic: bool) -> &'static Self {
        static FILE: LazyLock<File> = LazyLock::new(|| {
            toml::from_str(include_str!("../../../data/scores/weights.toml"))
                .expect("valid weights")
        });
        if semantic { &FILE.model } else { &FILE.words }
    }

    /// This set's part of `weights.toml`.
    pub fn to_toml(&self, semantic: bool) -> String {
        let set = if semantic { "model" } else { "words" };
        format!(
            "\n[{set}]\nnone = {:.3}\n\n[{set}.fit]\n{}\n[{set}.fire]\n{}\n[{set}.overlap]\n{}",
            self.none,
            lines(&self.fit),
            lines(&self.fire),
            lines(&self.overlap)
        )
    }
}

fn lines<S: Signals>(weights: &S) -> String {
    let used = S::NAMES.iter().zip(weights.values()).filter(|(_, weight)| *weight != 0.0);
    used.map(|(name, weight)| format!("{name} = {weight:.3}\n")).collect()
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}
