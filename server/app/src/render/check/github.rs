//! Workflow commands, which GitHub Actions shows as annotations on a pull request.

use std::cmp::Reverse;

use itertools::Itertools;
use skill_analysis::{Assessment, Severity};

use super::shown::{Shown, fold_copies};
use crate::io::output::plain;
use crate::io::project::{Project, Range};

/// Worst first, because GitHub shows only the first few of each level.
pub fn render(project: &Project, assessments: &[Assessment], all: bool) -> String {
    fold_copies(&project.analysis, assessments)
        .iter()
        .filter(|shown| all || shown.finding.severity > Severity::Low)
        .sorted_by_key(|shown| Reverse(shown.finding.severity))
        .map(|shown| annotation(project, shown))
        .collect()
}

fn annotation(project: &Project, &Shown { id, finding, .. }: &Shown<'_>) -> String {
    let level = match finding.severity {
        Severity::Critical => "error",
        Severity::High => "warning",
        Severity::Medium | Severity::Low => "notice",
    };
    let Range { start, end } = project.range(id, &finding.span);
    // GitHub takes columns only within one line, and includes the last.
    let columns = if start.line == end.line {
        format!(",col={},endColumn={}", start.column, start.column.max(end.column - 1))
    } else {
        String::new()
    };
    let file = project.file(id);
    // The log shows the message alone, so that names the place too.
    let message = format!("{file}:{}: {}", start.line, finding.message);
    format!(
        "::{level} file={},line={},endLine={}{columns},title={} ({})::{}\n",
        property(file),
        start.line,
        end.line,
        finding.rule,
        finding.severity,
        data(&message),
    )
}

/// The runner also obeys its older `##[command]` form, anywhere in a line that it can't parse.
fn data(text: &str) -> String {
    plain(text).replace('%', "%25").replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
