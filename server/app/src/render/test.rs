//! The results of trigger tests, as they are shown.

use itertools::Itertools;
use serde::Serialize;
use skill_analysis::prose::{count, percent, quote};
use skill_analysis::trigger_tests::run::{self, Outcome, Run, Score};
use skill_analysis::{Analysis, Evidence, Origin};

use crate::io::output;
use crate::render::page::Page;

/// How many failures that are only predicted an overview lists.
const UNVERIFIED_LISTED: usize = 10;

/// A run of a suite, as it is shown.
#[derive(Serialize)]
pub struct Results<'a> {
    #[serde(flatten)]
    pub score: Score,
    ready: bool,
    pub verdict: String,
    pub results: Vec<Row<'a>>,
}

#[derive(Serialize)]
pub struct Row<'a> {
    query: &'a str,
    should_trigger: bool,
    origin: Origin,
    pub result: run::Status,
    evidence: Evidence,
    /// Whether the result rests on more than the router's word.
    verified: bool,
    /// Whether it has a verdict that no longer decides.
    stale: bool,
    probability: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    observed: Option<f32>,
    winner: Option<&'a str>,
    reason: &'a str,
    /// Why a drafted request has its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<&'a str>,
}

impl<'a> Results<'a> {
    pub fn new(analysis: &'a Analysis, run: &'a Run) -> Self {
        let row = |outcome: &'a Outcome| Row {
            query: &outcome.request.text,
            should_trigger: outcome.request.should_fire,
            origin: outcome.request.origin,
            result: outcome.status,
            evidence: outcome.evidence,
            verified: outcome.is_verified,
            stale: outcome.is_stale,
            probability: outcome.probability,
            observed: outcome.observed,
            winner: outcome.winner.map(|id| analysis.skill(id).name.as_str()),
            reason: &outcome.reason,
            why: None,
        };
        let score = run.score();
        Self {
            score,
            ready: score.is_ready(),
            verdict: score.verdict(),
            results: run.outcomes.iter().map(row).collect(),
        }
    }
}

impl Row<'_> {
    fn is_hint(&self) -> bool {
        self.result == run::Status::Fail && !self.verified
    }

    /// Lower is worse.
    fn rank(&self) -> u8 {
        match self.result {
            run::Status::Error => 0,
            run::Status::Fail if self.verified => 1,
            run::Status::Fail => 2,
            run::Status::Skipped => 3,
            run::Status::Pass => 4,
        }
    }

    /// What went wrong, in a line.
    fn fault(&self, skill: &str) -> String {
        let request = quote(self.query);
        match (self.result, self.should_trigger, self.winner) {
            (run::Status::Error, ..) => format!("`{skill}`, {request}: {}", self.reason),
            (_, true, Some(winner)) => format!("`{skill}` loses {request} to `{winner}`"),
            (_, true, None) => format!("`{skill}` misses {request}"),
            (_, false, _) => format!("`{skill}` fires on {request}, and shouldn't"),
        }
    }
}

/// What goes wrong in several suites, a line each, without the tests that pass.
pub fn show_overview(page: &mut Page, suites: &[(&str, &Results<'_>)]) {
    let rows =
        suites.iter().flat_map(|(skill, it)| it.results.iter().map(move |row| (*skill, row)));
    let wrong =
        rows.filter(|(_, row)| matches!(row.result, run::Status::Fail | run::Status::Error));
    let (hints, failures): (Vec<_>, Vec<_>) = wrong.partition(|(_, row)| row.is_hint());
    if !failures.is_empty() {
        page.heading("Failures");
        page.list(failures.iter().map(|(skill, row)| row.fault(skill)));
    }
    if !hints.is_empty() {
        page.heading("Unverified: only the router expects these");
        page.list(hints.iter().take(UNVERIFIED_LISTED).map(|(skill, row)| row.fault(skill)));
    }
    let unlisted = hints.len().saturating_sub(UNVERIFIED_LISTED);
    let more = if unlisted > 0 { format!("And {}. ", count(unlisted, "other")) } else { "".into() };
    page.paragraph(&format!("{more}Name one skill, or pass --all, for every test and its reason."));
}

/// A table of requests, failures first, each with its winner and the reason.
pub fn show_rows<'a>(page: &mut Page, rows: impl IntoIterator<Item = &'a Row<'a>>) {
    let cells = |row: &Row<'_>| {
        let evidence = match row.observed {
            Some(seen) => format!("{}, {}", row.evidence, percent(seen)),
            None if row.verified => "certain".to_owned(),
            None if row.stale => format!("stale, {}", percent(row.probability)),
            None => format!("predicted, {}", percent(row.probability)),
        };
        let result = if row.is_hint() { "unverified".to_owned() } else { row.result.to_string() };
        let why = row.why.map(|why| format!(": {why}")).unwrap_or_default();
        let outcome = match (row.result, row.winner) {
            (run::Status::Skipped | run::Status::Error, _) => row.reason.to_owned(),
            (_, Some(winner)) => format!("`{winner}` wins; this skill {}", row.reason),
            (_, None) => format!("no skill fires; this one {}", row.reason),
        };
        let expected = if row.should_trigger { "fire" } else { "stay out" };
        let request =
            format!("\"{}\" ({}{why})\n→ {outcome}", output::plain(row.query), row.origin);
        [result, expected.into(), evidence, request]
    };
    let rows = rows.into_iter().sorted_by_key(|row| row.rank());
    page.table(["Result", "Should", "Fires", "Request"], rows.map(cells));
}
