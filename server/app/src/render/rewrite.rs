//! A rewrite, as it is shown.

use itertools::Itertools;
use serde::Serialize;
use similar::{Algorithm, ChangeTag};
use skill_analysis::prose::{count, quote};
use skill_analysis::rewrite::{Change, Rewrite, Round};
use skill_analysis::trigger_tests::run::{self, Score};
use skill_analysis::{Analysis, Level, Mode, text};

use super::test::{Results, show_rows};
use crate::render::page::Page;

/// A rewrite, as it is shown.
#[derive(Serialize)]
pub struct Proposal<'a> {
    pub skill: &'a str,
    pub path: &'a str,
    score_before: Score,
    suite: Results<'a>,
    pub changed: bool,
    before: &'a str,
    description: &'a str,
    changes: &'a [Change],
    risks: Vec<RiskChange>,
    /// Other skills' tests that pass now, and would fail.
    breaks: Vec<Broken<'a>>,
    needs: &'a [String],
    rounds: &'a [Round],
    kept_round: usize,
    held_out: Vec<&'a str>,
}

#[derive(Serialize)]
struct RiskChange {
    mode: Mode,
    before: Level,
    after: Level,
}

#[derive(Serialize)]
struct Broken<'a> {
    skill: &'a str,
    query: &'a str,
}

impl<'a> Proposal<'a> {
    pub fn new(analysis: &'a Analysis, rewrite: &'a Rewrite) -> Self {
        let [old, new] = &rewrite.risks;
        let risks = old.iter().zip(new).map(|(old, new)| RiskChange {
            mode: old.mode,
            before: old.level,
            after: new.level,
        });
        let breaks = rewrite
            .broken
            .iter()
            .map(|flip| Broken { skill: &analysis.skill(flip.skill).name, query: &flip.query });
        Self {
            skill: &analysis.skill(rewrite.id).name,
            path: &analysis.entry(rewrite.id).path,
            score_before: rewrite.runs[0].score(),
            suite: Results::new(analysis, &rewrite.runs[1]),
            changed: rewrite.edit.is_some(),
            before: &rewrite.before,
            description: &rewrite.after,
            changes: &rewrite.changes,
            risks: risks.collect(),
            breaks: breaks.collect(),
            needs: &rewrite.needs,
            rounds: &rewrite.rounds,
            kept_round: rewrite.kept,
            held_out: rewrite.held_out.iter().map(|request| request.text.as_str()).collect(),
        }
    }

    /// The score, then the text, the changes and the risks.
    pub fn show(&self, page: &mut Page) {
        let Results { score, verdict, .. } = &self.suite;
        if score.total > 0 {
            let before =
                if self.changed { format!("{} → ", self.score_before) } else { String::new() };
            page.facts([("Score", format!("{before}{score} pass; {verdict}"))]);
        }
        if self.changed {
            page.quotation(self.description);
            self.show_diff(page);
            page.list(self.changes.iter().map(|Change { kind, text, finding, reason }| {
                format!("{kind} {} ({finding}). {reason}", quote(text))
            }));
            let risks = self.risks.iter().map(|RiskChange { mode, before, after }| {
                let guess = if mode.is_heuristic() { " (heuristic)" } else { "" };
                [format!("{mode} {}{guess}", mode.name()), before.to_string(), after.to_string()]
            });
            page.table(["Risk", "Before", "After"], risks);
        } else if self.rounds.iter().any(|round| round.changes > 0) {
            page.paragraph("The description is left alone: no round did better than it.");
        } else {
            page.paragraph("The description is left alone: no change was found that would help.");
        }
        if !self.breaks.is_empty() {
            page.heading("Other skills' tests that this may fail");
            page.list(self.breaks.iter().map(|it| format!("`{}`: {}", it.skill, quote(it.query))));
        }
        if !self.needs.is_empty() {
            page.heading("What is left to do");
            page.list(self.needs);
        }
    }

    pub fn show_diff(&self, page: &mut Page) {
        page.diff(diff(self.before, self.description));
    }

    pub fn show_suite(&self, page: &mut Page) {
        if !self.suite.results.is_empty() {
            page.heading(if self.changed { "Its suite, after the rewrite" } else { "Its suite" });
            show_rows(page, &self.suite.results);
        }
    }

    pub fn show_failures(&self, page: &mut Page) {
        let failing =
            self.suite.results.iter().filter(|row| row.result == run::Status::Fail).collect_vec();
        if !failing.is_empty() {
            page.heading("What still fails");
            show_rows(page, failing);
        }
    }

    pub fn show_rounds(&self, page: &mut Page) {
        let rows = self.rounds.iter().enumerate().map(|(number, round)| {
            let name = if number == 0 { "as it is".into() } else { number.to_string() };
            let held =
                if self.held_out.is_empty() { "-".into() } else { round.held_out.to_string() };
            let kept = if number == self.kept_round { " (kept)" } else { "" };
            [name, round.learned.to_string(), held, format!("{}{kept}", round.changes)]
        });
        page.table(["Round", "Passes", "Held out", "Changes"], rows);
        if !self.held_out.is_empty() {
            page.paragraph(&format!(
                "No round learned from the {} held out; they chose the round to keep.",
                count(self.held_out.len(), "request")
            ));
        }
    }
}

/// The sentences that differ.
pub fn diff(before: &str, after: &str) -> Vec<(char, String)> {
    let [old, new] = [before, after].map(|listing| {
        text::sentences(listing).into_iter().map(|span| &listing[span]).collect_vec()
    });
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes = operations.iter().flat_map(|operation| operation.iter_changes(&old, &new));
    let lines = changes.filter_map(|change| match change.tag() {
        ChangeTag::Equal => None,
        ChangeTag::Delete => Some(('-', change.value().to_string())),
        ChangeTag::Insert => Some(('+', change.value().to_string())),
    });
    lines.collect()
}
