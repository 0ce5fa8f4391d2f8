//! The text of `check`: each finding with its source, then a summary.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use itertools::Itertools;
use rayon::prelude::*;
use skill_analysis::assessment::Assessment;
use skill_analysis::context::Context;
use skill_analysis::finding::{Finding, FixKind};
use skill_analysis::install::SkillId;
use skill_analysis::library::Library;
use skill_analysis::prose::count;
use skill_analysis::severity::Severity;

use super::json::Range;
use crate::output::{BOLD, DIM, PREDICTION, plain, severity_style};
use crate::project::Project;

/// Trying a fix takes milliseconds, so fixes are named only in a report this short.
const FIXES_NAMED_UP_TO: usize = 30;

const WIDTH: usize = 100;

/// A finding, and how many further copies of its skill have it too.
struct Shown<'a> {
    id: SkillId,
    finding: &'a Finding,
    copies: usize,
}

pub fn render(project: &Project, assessments: &[Assessment], all: bool) -> String {
    let library = &project.library;
    let findings = fold_copies(library, assessments);
    let shown: Vec<&Shown> =
        findings.iter().filter(|shown| all || shown.finding.severity > Severity::Low).collect();
    let name_fixes = shown.len() <= FIXES_NAMED_UP_TO;
    let mut text: String =
        shown.par_iter().map(|shown| snippet(library, shown, name_fixes) + "\n\n").collect();

    let counts = Severity::WORST_FIRST.into_iter().filter_map(|severity| {
        let (number, style) = (
            findings.iter().filter(|shown| shown.finding.severity == severity).count(),
            severity_style(severity),
        );
        (number > 0).then(|| format!("{style}{number} {severity}{style:#}"))
    });
    let counts = if findings.is_empty() {
        "no findings".to_owned()
    } else {
        counts.collect_vec().join(", ")
    };
    let hidden = if shown.len() < findings.len() { " (--all shows the low ones)" } else { "" };
    let skills =
        assessments.iter().map(|assessment| library.standing_copy(assessment.id)).unique().count();
    let files = if skills < assessments.len() {
        format!(" in {} files", assessments.len())
    } else {
        String::new()
    };
    text +=
        &format!("{BOLD}Checked {}{files}:{BOLD:#} {counts}{hidden}.\n", count(skills, "skill"));
    if !project.semantic() {
        text += "No embedding model: T5 was skipped, and the scores go by words alone.\n";
    }
    if !shown.is_empty() {
        text +=
            &format!("{DIM}`skill-analyzer explain RULE` describes a rule. {PREDICTION}{DIM:#}\n");
    }
    text
}

/// Each finding once, on the first copy that has it, in path order.
fn fold_copies<'a>(library: &Library, assessments: &'a [Assessment]) -> Vec<Shown<'a>> {
    let standing_first = assessments
        .iter()
        .sorted_by_key(|assessment| library.standing_copy(assessment.id) != assessment.id);
    let findings = standing_first.flat_map(|assessment| {
        assessment.findings.iter().enumerate().map(|found| (assessment.id, found))
    });
    let alike = findings.into_group_map_by(|(id, (_, finding))| {
        (library.standing_copy(*id), finding.rule, &finding.message)
    });
    let folded = alike.into_values().sorted_by_key(|same| (same[0].0, same[0].1.0));
    let shown = |same: Vec<(SkillId, (usize, &'a Finding))>| {
        let (id, (_, finding)) = same[0];
        Shown { id, finding, copies: same.iter().map(|(id, _)| id).unique().count() - 1 }
    };
    folded.map(shown).collect()
}

fn snippet(
    library: &Library,
    &Shown { id, finding, copies }: &Shown<'_>,
    name_fix: bool,
) -> String {
    let level = match finding.severity {
        Severity::Critical => Level::ERROR,
        Severity::High => Level::WARNING,
        Severity::Medium => Level::INFO,
        Severity::Low => Level::NOTE,
    };
    let title = level
        .with_name(finding.severity.to_string())
        .primary_title(plain(&finding.message))
        .id(finding.rule);
    let mut group = Group::with_title(title);

    let (source, path) = (&library.skill(id).source, plain(&library.entry(id).path));
    let (start, lines) = source.lines(&finding.span);
    if lines.trim().is_empty() {
        group = group.element(Origin::path(path));
    } else {
        let inside = |offset: usize| lines.floor_char_boundary(offset.saturating_sub(start));
        let span =
            AnnotationKind::Primary.span(inside(finding.span.start)..inside(finding.span.end));
        // The renderer shows ASCII control codes as pictures. The others keep their length here.
        let lines = lines.replace(|character| ('\u{80}'..='\u{9f}').contains(&character), "·");
        group = group.element(
            Snippet::source(lines)
                .line_start(source.position(start).line + 1)
                .path(path)
                .annotation(span),
        );
    }

    let related = finding.related.iter().map(|related| {
        let line = Range::new(library, related.skill, &related.span).start.line;
        Level::NOTE.message(plain(&format!(
            "{}: {}:{line}",
            related.message,
            library.entry(related.skill).path
        )))
    });
    let copies = (copies > 0)
        .then(|| Level::NOTE.message(format!("Also in {}", count(copies, "other copy"))));
    let fixes = if name_fix { Context::new(library, id).fixes(finding) } else { Vec::new() };
    let fix = fixes.iter().find(|fix| fix.kind != FixKind::Silence).map(|fix| {
        let label = if fix.kind == FixKind::Safe { "check --fix" } else { "quick fix" };
        Level::HELP.with_name(label).message(plain(&fix.title))
    });
    Renderer::styled().term_width(WIDTH).render(&[group.elements(related.chain(copies).chain(fix))])
}
