//! All that a report says. It is the JSON, and every other format is made from it.

use serde::{Deserialize, Serialize};
use skill_analysis::compare::Strategy;
use skill_analysis::report::advice;
use skill_analysis::{Budget, Finding, Level, Origin, RuleId, Severity, SkillId};

use super::against::Comparison;
use super::evidence::{Failure, Verified};
use super::library::Library;
use crate::render::check::json::Pair;

/// A skill is always given by its `path`, which is unique.
#[derive(Serialize)]
pub struct Document<'a> {
    pub version: u32,
    pub library: Option<Library>,
    pub semantic: bool,
    pub health: f64,
    pub totals: Totals,
    pub verified: Verified,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    pub top_edits: Vec<TopEdit<'a>>,
    pub failures: Vec<Failure<'a>>,
    pub conflicts: Vec<Conflict<'a>>,
    pub duplicate_triggers: Vec<DuplicateTrigger<'a>>,
    pub clusters: Vec<Cluster<'a>>,
    pub budgets: &'a [Budget],
    pub rules: Vec<RuleCount>,
    pub skills: Vec<Skill<'a>>,
    pub heatmap: Heatmap<'a>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Totals {
    pub skills: usize,
    /// Copies included.
    pub files: usize,
    pub findings: Counts,
    /// How many of the low findings are hints, which cost no health.
    #[serde(default)]
    pub hints: usize,
    pub pairs: PairCounts,
    pub clusters: usize,
    pub clustered_skills: usize,
    pub duplicate_triggers: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Counts {
    pub critical: usize,
    pub high: usize,
    pub medium: usize,
    pub low: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PairCounts {
    pub critical: usize,
    pub fail: usize,
    pub warn: usize,
}

#[derive(Serialize)]
pub struct TopEdit<'a> {
    pub title: String,
    pub skills: Vec<&'a str>,
    pub gain: f64,
    pub health_after: f64,
    pub findings_cleared: usize,
    pub merge: Option<Merge<'a>>,
    pub changes: Vec<Change<'a>>,
}

#[derive(Serialize)]
pub struct Merge<'a> {
    pub from: &'a str,
    pub into: &'a str,
}

#[derive(Serialize)]
pub struct Change<'a> {
    pub path: &'a str,
    /// The whole fields of the frontmatter that change, as YAML.
    pub lines: Rewording,
    /// The description, with `when_to_use` on a line of its own. Absent when it stays the same.
    pub listing: Option<Rewording>,
}

#[derive(Serialize)]
pub struct Rewording {
    pub before: String,
    pub after: String,
}

#[derive(Serialize)]
pub struct Conflict<'a> {
    #[serde(flatten)]
    pub pair: Pair<'a>,
    /// It has a verdict that no longer decides.
    pub stale: bool,
    pub needs_both_plugins: bool,
    pub advice: Advice<'a>,
    /// Worked out for the worst conflicts only.
    pub resolution: Option<Resolution<'a>>,
}

#[derive(Serialize)]
pub struct Advice<'a> {
    pub action: advice::Action,
    pub confidence: Level,
    pub reason: String,
    pub merge: Option<Merge<'a>>,
}

#[derive(Serialize)]
pub struct Resolution<'a> {
    pub strategy: Option<Strategy>,
    pub summary: String,
    pub ambiguous: Option<Ambiguous>,
    pub overlap_after: Option<u8>,
    pub changes: Vec<Change<'a>>,
}

#[derive(Serialize)]
pub struct Ambiguous {
    pub query: String,
    pub origin: Origin,
    pub probabilities: [f64; 2],
}

#[derive(Serialize)]
pub struct DuplicateTrigger<'a> {
    pub phrase: String,
    pub severity: Severity,
    pub skills: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct Cluster<'a> {
    pub skills: Vec<&'a str>,
    pub pairs: usize,
    pub worst_overlap: u8,
    pub keywords: Vec<String>,
}

#[derive(Serialize)]
pub struct RuleCount {
    pub rule: RuleId,
    pub findings: usize,
    pub skills: usize,
    /// The sum of its findings' costs.
    pub points: u32,
}

#[derive(Serialize)]
pub struct Skill<'a> {
    pub path: &'a str,
    pub name: &'a str,
    pub plugin: Option<&'a str>,
    /// Absent for a rival that isn't reported on, such as an installed skill.
    pub health: Option<u32>,
    pub copies: usize,
    pub findings: Counts,
    #[serde(skip)]
    pub id: SkillId,
    #[serde(skip)]
    pub found: &'a [Finding],
}

#[derive(Serialize)]
pub struct Heatmap<'a> {
    pub skills: Vec<&'a str>,
    /// A row, a later column, and their overlap.
    pub cells: Vec<(usize, usize, u8)>,
    /// The highest overlap that is pass, warn and fail.
    pub bands: [u8; 3],
}
