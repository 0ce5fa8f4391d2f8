//! The six trigger tests. Their results never depend on the profile; only their findings do.

mod by_query;
mod by_text;

use std::fmt;

use serde::Serialize;

use crate::library::requests::Origin;
use crate::lint::context::Context;
use crate::lint::rules::RuleId;

/// A test's short name and its rule's id, in the order of [`Heuristics::all`].
pub const NAMES: [(&str, RuleId); 6] = [
    ("T1", RuleId::KEYWORD_COVERAGE),
    ("T2", RuleId::SPECIFICITY),
    ("T3", RuleId::NEGATIVE_GAP),
    ("T4", RuleId::FIRST_RESPONSE),
    ("T5", RuleId::TRIGGER_COVERAGE),
    ("T6", RuleId::DESCRIPTION_LENGTH),
];

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Heuristics {
    #[serde(rename = "T1")]
    pub keyword_coverage: Heuristic,
    #[serde(rename = "T2")]
    pub specificity: Heuristic,
    #[serde(rename = "T3")]
    pub negative_gap: Heuristic,
    #[serde(rename = "T4")]
    pub first_response: Heuristic,
    #[serde(rename = "T5")]
    pub trigger_coverage: Heuristic,
    #[serde(rename = "T6")]
    pub description_length: Heuristic,
}

impl Heuristics {
    pub fn all(&self) -> [&Heuristic; 6] {
        [
            &self.keyword_coverage,
            &self.specificity,
            &self.negative_gap,
            &self.first_response,
            &self.trigger_coverage,
            &self.description_length,
        ]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Skipped,
    Pass,
    Warn,
    Fail,
}

impl Grade {
    /// The verdict on a value where more is better.
    fn from_floors(value: f32, pass: f32, warn: f32) -> Self {
        match value {
            _ if value >= pass => Self::Pass,
            _ if value >= warn => Self::Warn,
            _ => Self::Fail,
        }
    }

    pub fn falls_short(self) -> bool {
        self > Self::Pass
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["skipped", "pass", "warn", "fail"][*self as usize])
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Heuristic {
    pub result: Grade,
    /// The measure: for a test on queries, their median.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Measure>,
    /// The measure in words, or why the test was skipped.
    pub reason: String,
    /// What the description would need to pass.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lacks: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub queries: Vec<QueryResult>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Measure {
    Count(usize),
    /// From 0 to 1, to three decimals.
    Share(f64),
}

impl Measure {
    pub fn share(value: f32) -> Self {
        Self::Share(rounded(value))
    }
}

/// A score as it is shown, to three decimals.
pub fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1000.0).round() / 1000.0
}

/// One query's own result.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct QueryResult {
    /// Its position in [`Context::trials`].
    #[serde(skip)]
    pub trial: usize,
    pub query: String,
    pub origin: Origin,
    pub result: Grade,
    pub value: f64,
    #[serde(flatten)]
    pub detail: Detail,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    /// The query's content words that the description lacks.
    Missing(Vec<String>),
    /// The risk that the query fires the skill.
    Risk(crate::lint::risks::Level),
    /// The trigger phrase that is closest in meaning.
    ClosestTrigger(String),
}

impl Heuristic {
    fn new(result: Grade, value: Option<Measure>, reason: impl Into<String>) -> Self {
        Self { result, value, reason: reason.into(), lacks: Vec::new(), queries: Vec::new() }
    }

    fn skipped(reason: impl Into<String>) -> Self {
        Self::new(Grade::Skipped, None, reason)
    }
}

pub(crate) fn run(cx: &Context<'_>) -> Heuristics {
    let test = |measure: fn(&Context<'_>) -> Heuristic| match () {
        () if cx.is_offered() => measure(cx),
        () if cx.entry.manual_only() => Heuristic::skipped("manual-only"),
        () => Heuristic::skipped("no description"),
    };
    Heuristics {
        keyword_coverage: test(by_query::keyword_coverage),
        specificity: test(by_text::specificity),
        negative_gap: test(by_query::negative_gap),
        first_response: test(by_text::first_response),
        trigger_coverage: test(by_query::trigger_coverage),
        description_length: test(by_text::description_length),
    }
}
