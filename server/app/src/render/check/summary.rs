//! Findings as a short list, for a pull request.

use std::cmp::Reverse;

use itertools::Itertools;
use skill_analysis::prose::count;
use skill_analysis::{Assessment, Severity};

use super::shown::{Shown, fold_copies};
use crate::io::project::Project;
use crate::render::page::Page;

/// How many rows are shown, unless all are asked for.
const ROWS: usize = 6;

pub fn markdown(project: &Project, assessments: &[Assessment], all: bool) -> String {
    let mut page = Page::markdown("Skills");
    findings(&mut page, project, assessments, all, "finding");
    page.finish(project.semantic())
}

/// Adds a count and a table, worst first. A file's findings of one rule share a row.
pub fn findings(
    page: &mut Page,
    project: &Project,
    assessments: &[Assessment],
    all: bool,
    noun: &str,
) {
    let mut findings = fold_copies(&project.analysis, assessments);
    let with_hints = findings.len();
    findings.retain(|shown| all || shown.finding.severity > Severity::Low);
    findings.sort_by_key(|shown| Reverse(shown.finding.severity));
    let hints = match with_hints - findings.len() {
        0 => String::new(),
        hints => format!(" (--all shows {})", count(hints, "hint")),
    };
    if findings.is_empty() {
        page.heading(&format!("No {noun}s{hints}"));
        return;
    }
    page.heading(&format!("{}{hints}", count(findings.len(), noun)));

    let alike = findings.iter().counts_by(|shown| (shown.id, shown.finding.rule));
    let row = |&Shown { id, finding, .. }: &Shown<'_>| {
        let line = project.range(id, &finding.span).start.line;
        let more = match alike[&(id, finding.rule)] - 1 {
            more if more > 0 && !all => format!(", and {more} more"),
            _ => String::new(),
        };
        let place = format!("`{}:{line}` {}{more}", project.file(id), finding.rule);
        [finding.severity.to_string(), format!("{place}\n{}", finding.message)]
    };
    if all {
        page.table(["Severity", "Finding"], findings.iter().map(row));
        return;
    }
    let firsts = findings.iter().unique_by(|shown| (shown.id, shown.finding.rule));
    page.table(["Severity", "Finding"], firsts.take(ROWS).map(row));
    if alike.len() > ROWS {
        page.paragraph("--all shows the rest.");
    }
}
