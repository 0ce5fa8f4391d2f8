//! The library's health and the model's state, for a status bar.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skill_analysis::{Analysis, Finding, Severity, SkillId, report, skill_health};
use tower_lsp::lsp_types::notification::Notification;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// No work is waiting, so the diagnostics are those of a fresh `check`.
    pub idle: bool,
    pub skills: usize,
    pub health: Option<u32>,
    pub findings: BTreeMap<Severity, usize>,
    pub model: ModelState,
    pub model_error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ModelState {
    Off,
    Loading,
    Ready,
    Unavailable,
}

impl Default for Status {
    fn default() -> Self {
        Self {
            idle: false,
            skills: 0,
            health: None,
            findings: Severity::WORST_FIRST.map(|severity| (severity, 0)).into(),
            model: ModelState::Loading,
            model_error: None,
        }
    }
}

impl Status {
    /// Adds up a library's scores.
    pub fn of(analysis: &Analysis, scores: &BTreeMap<SkillId, Score>) -> Self {
        let healths = scores.iter().filter(|(id, _)| analysis.entry(**id).is_own_skill());
        let healths: Vec<_> = healths.map(|(id, score)| (*id, score.health)).collect();
        let skills = healths.len();
        let health = report::health(analysis, healths);
        let mut status =
            Self { skills, health: health.map(|health| health.round() as u32), ..Self::default() };
        for severity in scores.values().flat_map(|score| &score.severities) {
            *status.findings.entry(*severity).or_default() += 1;
        }
        status
    }
}

pub enum StatusChanged {}

impl Notification for StatusChanged {
    type Params = Status;
    const METHOD: &'static str = "skill-analyzer/status";
}

/// What one skill adds to the status.
pub struct Score {
    health: u32,
    severities: Vec<Severity>,
}

impl Score {
    /// `None` for all but one of a skill's copies.
    pub fn of(analysis: &Analysis, id: SkillId, findings: &[Finding]) -> Option<Self> {
        (analysis.standing_copy(id) == id).then(|| Self {
            health: skill_health(findings),
            severities: findings.iter().map(|finding| finding.severity).collect(),
        })
    }
}
