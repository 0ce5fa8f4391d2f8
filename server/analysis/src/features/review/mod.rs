//! A scored audit of one skill's quality: its whole text and its bundled files.
//!
//! The text is read into a document, the document is measured as named signals, and the tables
//! of `data/review` turn signals into a type, scores and findings.

mod bundle;
mod by_model;
mod cues;
mod document;
mod hints;
mod kind;
mod markdown;
mod plan;
mod rubric;
mod scenarios;
mod score;
mod signals;
mod stages;
#[cfg(test)]
mod tests;
mod tone;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

pub use self::bundle::{Bundled, Content, Listed};
use self::document::Document;
pub use self::hints::{Hint, hints};
pub use self::kind::{Classification, Kind};
pub use self::plan::{Plan, Prompt};
pub use self::rubric::Group;
use self::rubric::RUBRIC;
pub use self::scenarios::Scenario;
pub use self::score::{Finding, Score};
use self::signals::Signals;
pub use self::tone::{Rewrite, Shift, ToneTarget};
use crate::base::severity::Severity;
use crate::library::SkillId;
use crate::lint::context::Context;
use crate::lint::rules::{RuleId, form};
use crate::predict::Analysis;

/// How many strengths are named.
const STRENGTHS: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Review {
    #[serde(flatten)]
    pub classification: Classification,
    /// What the tone is judged against.
    pub profile: &'static ToneTarget,
    /// The main file first.
    pub files: Vec<Listed>,
    pub frontmatter: Vec<Fault>,
    /// The mean of every score that was judged, to one decimal.
    pub overall: Option<f64>,
    /// The same for the universal dimensions and the type's own.
    pub technical: Option<f64>,
    pub tone: Option<f64>,
    pub dimensions: Vec<Score>,
    pub strengths: Vec<String>,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub trigger_plan: Plan,
    pub scenarios: Vec<Scenario>,
    /// Whether a model gave the scores, findings and scenarios.
    #[serde(rename = "judged")]
    pub is_judged: bool,
    /// How many of the model's findings and scenarios quoted something that isn't in the file.
    pub dropped: usize,
    /// Everything that was measured.
    pub signals: BTreeMap<&'static str, f64>,
}

/// Something wrong with the frontmatter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fault {
    pub rule: RuleId,
    pub severity: Severity,
    pub line: usize,
    pub message: String,
}

impl Review {
    /// `text` is the skill's whole file, as the library has it. `kind` overrides the guessed type.
    pub fn new(
        analysis: &Analysis,
        id: SkillId,
        text: &str,
        files: &[Bundled],
        kind: Option<Kind>,
    ) -> Self {
        let cx = Context::new(analysis, id);
        let document = Document::parse(text);
        let rules = form::RULES.iter().filter(|rule| rule.id != RuleId::BODY_TOO_LONG);
        let faults = rules.flat_map(|rule| rule.findings(&cx)).collect_vec();

        let mut signals = Signals::of_body(&document);
        signals.add_listing(&cx, &document, &faults);
        signals.add_files(&cx, &document, files);
        let classification = Classification::new(&signals, kind);
        let profile = ToneTarget::of(&document, Some(classification.kind));
        signals.add_tone(&document, profile);

        let kind = classification.kind;
        let applicable = RUBRIC.dimensions.iter().filter(|it| it.kind.is_none_or(|of| of == kind));
        let (dimensions, findings): (Vec<_>, Vec<_>) =
            applicable.map(|it| score::judge(it, &signals, &document)).unzip();
        let trigger_plan = Plan::new(analysis, id);
        let is_tone = |score: &&Score| score.group == Group::Tone;
        Self {
            profile,
            files: bundle::list(&cx, &document, files),
            frontmatter: faults
                .into_iter()
                .map(|fault| Fault {
                    rule: fault.rule,
                    severity: fault.severity,
                    line: document.line_of(fault.span.start),
                    message: fault.message,
                })
                .collect(),
            overall: mean(dimensions.iter()),
            technical: mean(dimensions.iter().filter(|score| !is_tone(score))),
            tone: mean(dimensions.iter().filter(is_tone)),
            strengths: strengths(&dimensions),
            findings: score::worst_first(findings.concat()),
            scenarios: scenarios::write(&cx, &document, &signals, kind, &trigger_plan),
            signals: signals.values(),
            is_judged: false,
            dropped: 0,
            classification,
            dimensions,
            trigger_plan,
        }
    }

    pub fn most_valuable_change(&self) -> Option<&Finding> {
        self.findings.iter().min_by(|a, b| b.worth.total_cmp(&a.worth))
    }
}

fn mean<'a>(scores: impl Iterator<Item = &'a Score>) -> Option<f64> {
    let judged = scores.filter_map(|it| it.score).map(f64::from).collect_vec();
    let mean = judged.iter().sum::<f64>() / judged.len() as f64;
    (!judged.is_empty()).then(|| (mean * 10.0).round() / 10.0)
}

fn strengths(scores: &[Score]) -> Vec<String> {
    let good = scores.iter().filter(|it| it.score >= Some(score::GOOD) && !it.merits.is_empty());
    good.sorted_by_key(|it| (std::cmp::Reverse(it.score), it.weak_proxy))
        .unique_by(|it| &it.merits[0])
        .take(STRENGTHS)
        .map(|it| format!("{}: {}.", it.name, it.merits.iter().take(3).join("; ")))
        .collect()
}
