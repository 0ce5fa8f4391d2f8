//! Tells which of the four types a skill is, by the weights of `data/review/types.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::rubric::Ramp;
use super::signals::Signals;

/// The lead over the next type below which a guess is unsure.
const SURE_LEAD: f64 = 0.5;
/// The least weight that a sign must add to be named.
const NOTABLE: f64 = 0.3;

pub(super) static SIGNS: LazyLock<BTreeMap<Kind, Vec<Sign>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/review/types.toml")).expect("the signs are valid")
});

#[derive(Deserialize)]
pub(super) struct Sign {
    pub signal: String,
    range: Ramp,
    weight: f64,
    says: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Workflow,
    Reference,
    Interactive,
    Principle,
}

impl Kind {
    pub const ALL: [Self; 4] =
        [Self::Reference, Self::Workflow, Self::Interactive, Self::Principle];

    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Workflow => "workflow",
            Self::Interactive => "interactive",
            Self::Principle => "principle",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = String;

    /// A type's name, or the start of it.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase();
        let named = Self::ALL.into_iter().filter(|kind| kind.name().starts_with(&text));
        named.exactly_one().map_err(|_| format!("the types are {}", Self::ALL.iter().join(", ")))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Classification {
    #[serde(rename = "type")]
    pub kind: Kind,
    /// Whether the user chose it.
    #[serde(rename = "type_given")]
    pub is_given: bool,
    /// What speaks for it, weightiest first.
    #[serde(rename = "type_signals")]
    pub signs: Vec<String>,
    /// Another type that fits nearly as well, or better than the one given.
    #[serde(rename = "type_alternative")]
    pub alternative: Option<Kind>,
}

impl Classification {
    pub(super) fn new(signals: &Signals, given: Option<Kind>) -> Self {
        let weighed = |kind: Kind| {
            SIGNS[&kind].iter().filter_map(|sign| {
                let signal = signals.get(&sign.signal)?;
                Some((sign.weight * sign.range.share(signal.value), signal.fill(&sign.says)))
            })
        };
        let totals = SIGNS.keys().map(|&kind| (kind, weighed(kind).map(|it| it.0).sum::<f64>()));
        let ranked = totals.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
        let kind = given.unwrap_or(ranked[0].0);
        let alternative = match given {
            Some(given) => Some(ranked[0].0).filter(|&best| best != given),
            None => (ranked[0].1 - ranked[1].1 < SURE_LEAD).then_some(ranked[1].0),
        };
        let signs =
            weighed(kind).filter(|it| it.0 >= NOTABLE).sorted_by(|a, b| b.0.total_cmp(&a.0));
        Self { kind, is_given: given.is_some(), signs: signs.map(|it| it.1).collect(), alternative }
    }
}
