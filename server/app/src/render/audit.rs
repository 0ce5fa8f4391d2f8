//! One skill's audit, as it is shown.

use serde::Serialize;
use skill_analysis::audit::{Audit, Cause};
use skill_analysis::verify::Tally;
use skill_analysis::{Analysis, HEURISTIC_NAMES, Heuristics, Mode, Risk, SkillId};

use super::compare::Comparison;
use super::rewrite::Proposal;
use super::transcript::Section;
use crate::render::page::Page;

/// Most of these are false alarms, so a few are enough.
const UNVERIFIED_SHOWN: usize = 3;

/// How many further causes the short form lists.
const CAUSES_SHOWN: usize = 3;

#[derive(Serialize)]
pub struct Report<'a> {
    skill: &'a str,
    path: &'a str,
    failure_mode: Option<Mode>,
    evidence: Option<&'a str>,
    root_cause: Option<&'a str>,
    explanation: Option<&'a str>,
    hint: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<Section<'a>>,
    secondary_causes: &'a [Cause],
    verdicts: Tally,
    unverified: &'a [String],
    tests: &'a Heuristics,
    risks: &'a [Risk; 6],
    conflicts: Vec<Comparison<'a>>,
    rewrite: Proposal<'a>,
}

/// The audit of one skill, as a Markdown page.
pub fn markdown(analysis: &Analysis, id: SkillId) -> String {
    let audit = Audit::new(analysis, id);
    Report::new(analysis, &audit, None).show(Page::markdown, analysis.embedder().available())
}

impl<'a> Report<'a> {
    pub fn new(analysis: &'a Analysis, audit: &'a Audit, transcript: Option<Section<'a>>) -> Self {
        let diagnosis = audit.diagnosis.as_ref();
        Self {
            skill: &analysis.skill(audit.id).name,
            path: &analysis.entry(audit.id).path,
            failure_mode: diagnosis.map(|found| found.mode),
            evidence: diagnosis.map(|found| found.evidence.as_str()),
            root_cause: diagnosis.map(|found| found.cause.id.as_str()),
            explanation: diagnosis.map(|found| found.cause.explanation.as_str()),
            hint: audit.hint.as_deref(),
            transcript,
            secondary_causes: &audit.secondary,
            verdicts: audit.verdicts,
            unverified: &audit.unverified,
            tests: &audit.tests,
            risks: &audit.risks,
            conflicts: audit
                .conflicts
                .iter()
                .map(|found| Comparison::new(analysis, found))
                .collect(),
            rewrite: Proposal::new(analysis, &audit.rewrite),
        }
    }

    /// What fits a screen: the diagnosis, and the sentences to change.
    pub fn show_short(&self) -> String {
        let mut page = self.diagnosis(Page::text, CAUSES_SHOWN);
        if self.rewrite.changed {
            page.heading("A rewrite");
            self.rewrite.show_diff(&mut page);
        }
        page.finish_with(
            "--all adds the six tests of the description, each conflict and your own tests.",
        )
    }

    fn diagnosis(&self, page: fn(&str) -> Page, most_causes: usize) -> Page {
        let mut page = page(&format!("Audit of {} ({})", self.skill, self.path));
        let mode = self.failure_mode.map_or_else(
            || "no failure found".to_owned(),
            |mode| format!("{mode} {}: {}", mode.name(), mode.symptom()),
        );
        let cause =
            self.root_cause.zip(self.explanation).map(|(id, why)| format!("{}. {why}", named(id)));
        page.facts([
            ("Failure mode", mode),
            ("Evidence", self.evidence.unwrap_or_default().into()),
            ("Root cause", cause.unwrap_or_default()),
            ("Hint", self.hint.unwrap_or_default().into()),
            ("Trigger tests", self.verdicts.to_string()),
        ]);
        page.list(self.unverified.iter().take(UNVERIFIED_SHOWN));
        self.transcript.iter().for_each(|section| section.show(&mut page));
        if !self.secondary_causes.is_empty() {
            page.heading(if self.root_cause.is_some() { "Secondary causes" } else { "Findings" });
            let causes = self.secondary_causes.iter().take(most_causes);
            let unlisted = self.secondary_causes.len().saturating_sub(most_causes);
            let more = (unlisted > 0).then(|| format!("and {unlisted} more"));
            let causes = causes.map(|it| format!("{}. {}", named(&it.id), it.explanation));
            page.list(causes.chain(more));
        }
        page
    }

    pub fn show(&self, page: fn(&str) -> Page, semantic: bool) -> String {
        let mut page = self.diagnosis(page, usize::MAX);
        page.heading("The six tests of the description");
        let results = HEURISTIC_NAMES.iter().zip(self.tests.all());
        page.table(
            ["Test", "Result", "Measure"],
            results
                .map(|((id, _), test)| [named(id), test.result.to_string(), test.reason.clone()]),
        );
        for conflict in &self.conflicts {
            page.heading(&format!("Conflict with {}", conflict.names[1]));
            conflict.show(&mut page);
        }
        page.heading("Rewrite");
        self.rewrite.show(&mut page);
        self.rewrite.show_suite(&mut page);
        page.finish(semantic)
    }
}

/// A test's number with its rule's id, or any other id as it is.
fn named(id: &str) -> String {
    let test = HEURISTIC_NAMES.iter().find(|(test, _)| *test == id);
    test.map_or_else(|| id.to_owned(), |(test, rule)| format!("{test} {rule}"))
}
