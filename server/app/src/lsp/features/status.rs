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
        let findings = Tally::default().counts();
        Self {
            idle: false,
            skills: 0,
            health: None,
            findings,
            model: ModelState::Loading,
            model_error: None,
        }
    }
}

pub enum StatusChanged {}

impl Notification for StatusChanged {
    type Params = Status;
    const METHOD: &'static str = "skill-analyzer/status";
}

/// Adds up a library's findings. Copies of a skill count once.
#[derive(Default)]
pub struct Tally {
    healths: Vec<(SkillId, u32)>,
    severities: Vec<Severity>,
}

impl Tally {
    pub fn add(&mut self, analysis: &Analysis, id: SkillId, findings: &[Finding]) {
        if analysis.standing_copy(id) == id && !analysis.entry(id).place.read_only {
            self.healths.push((id, skill_health(findings)));
            self.severities.extend(findings.iter().map(|finding| finding.severity));
        }
    }

    pub fn report(self, analysis: &Analysis, status: &mut Status) {
        (status.skills, status.findings) = (self.healths.len(), self.counts());
        status.health = report::health(analysis, self.healths).map(|health| health.round() as u32);
    }

    fn counts(&self) -> BTreeMap<Severity, usize> {
        let count = |severity| self.severities.iter().filter(|found| **found == severity).count();
        Severity::WORST_FIRST.map(|severity| (severity, count(severity))).into()
    }
}
