//! The library's health and the model's state, for a status bar.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skill_analysis::assessment;
use skill_analysis::finding::Finding;
use skill_analysis::install::SkillId;
use skill_analysis::library::Library;
use skill_analysis::severity::Severity;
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
        let findings = Tally::default().findings;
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
pub struct Tally {
    healths: Vec<u32>,
    findings: BTreeMap<Severity, usize>,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            healths: Vec::new(),
            findings: Severity::WORST_FIRST.map(|severity| (severity, 0)).into(),
        }
    }
}

impl Tally {
    pub fn add(&mut self, library: &Library, id: SkillId, findings: &[Finding]) {
        if library.standing_copy(id) == id && !library.entry(id).place.read_only {
            self.healths.push(assessment::health(findings));
            findings
                .iter()
                .for_each(|finding| *self.findings.entry(finding.severity).or_default() += 1);
        }
    }

    pub fn report(self, status: &mut Status) {
        status.skills = self.healths.len();
        let total: u32 = self.healths.iter().sum();
        status.health =
            (status.skills > 0).then(|| (f64::from(total) / status.skills as f64).round() as u32);
        status.findings = self.findings;
    }
}
