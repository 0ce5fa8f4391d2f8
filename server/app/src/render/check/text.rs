//! The text of `check`: each finding with its source, then a summary.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use itertools::Itertools;
use rayon::prelude::*;
use skill_analysis::prose::{and_list, count};
use skill_analysis::{Assessment, Context, EntryKind, FixKind, Severity};

use super::shown::{Shown, fold_copies, meets_installed};
use crate::io::output::{BOLD, DIM, PREDICTION, plain, severity_style};
use crate::io::project::{Excerpt, Project};

/// Trying a fix takes milliseconds, so fixes are named only in a report this short.
const FIXES_NAMED_UP_TO: usize = 30;

const WIDTH: usize = 100;

pub fn render(project: &Project, assessments: &[Assessment], all: bool) -> String {
    let analysis = &project.analysis;
    let findings = fold_copies(analysis, assessments);
    let shown: Vec<&Shown> =
        findings.iter().filter(|shown| all || shown.finding.severity > Severity::Low).collect();
    let name_fixes = shown.len() <= FIXES_NAMED_UP_TO;
    let snippets = |shown: &[&Shown]| -> String {
        shown.par_iter().map(|shown| snippet(project, shown, name_fixes) + "\n\n").collect()
    };
    let (with_installed, own): (Vec<&Shown>, Vec<_>) =
        shown.iter().partition(|shown| meets_installed(analysis, shown.id, shown.finding));
    let mut text = snippets(&own);
    if !with_installed.is_empty() {
        text +=
            &format!("{BOLD}With your installed skills, which others may not have:{BOLD:#}\n\n");
        text += &snippets(&with_installed);
    }

    let counts = Severity::WORST_FIRST.into_iter().filter_map(|severity| {
        let number = findings.iter().filter(|shown| shown.finding.severity == severity).count();
        let style = severity_style(severity);
        (number > 0).then(|| format!("{style}{number} {severity}{style:#}"))
    });
    let counts = if findings.is_empty() {
        "no findings".to_owned()
    } else {
        counts.collect_vec().join(", ")
    };
    let hidden = if shown.len() < findings.len() { " (--all shows the low ones)" } else { "" };
    let of_kind = |kind| assessments.iter().filter(move |it| analysis.entry(it.id).kind() == kind);
    let skill_files = of_kind(EntryKind::Skill).count();
    let skills = of_kind(EntryKind::Skill).map(|it| analysis.standing_copy(it.id)).unique().count();
    let files =
        if skills < skill_files { format!(" in {skill_files} files") } else { String::new() };
    let mut checked = vec![format!("{}{files}", count(skills, "skill"))];
    for (kind, noun) in [(EntryKind::Command, "command"), (EntryKind::Manifest, "manifest")] {
        let number = of_kind(kind).count();
        if number > 0 {
            checked.push(count(number, noun));
        }
    }
    text += &format!("{BOLD}Checked {}:{BOLD:#} {counts}{hidden}.\n", and_list(checked));
    if !project.semantic() {
        text += "No embedding model: T5 was skipped, and the scores go by words alone.\n";
    }
    if !shown.is_empty() {
        text +=
            &format!("{DIM}`skill-analyzer explain RULE` describes a rule. {PREDICTION}{DIM:#}\n");
    }
    text
}

fn snippet(
    project: &Project,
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
        .id(finding.rule.as_str());
    let mut group = Group::with_title(title);

    let path = plain(project.file(id));
    let Excerpt { range, lines, underlined } = project.excerpt(id, &finding.span);
    if lines.trim().is_empty() {
        let origin = Origin::path(path).line(range.start.line).char_column(range.start.column);
        group = group.element(origin);
    } else {
        // The renderer shows ASCII control codes as pictures. The others keep their length here.
        let lines = lines.replace(|character| ('\u{80}'..='\u{9f}').contains(&character), "·");
        group = group.element(
            Snippet::source(lines)
                .line_start(range.start.line)
                .path(path)
                .annotation(AnnotationKind::Primary.span(underlined)),
        );
    }

    let related = finding.related.iter().map(|related| {
        let line = project.range(related.skill, &related.span).start.line;
        let file = project.file(related.skill);
        Level::NOTE.message(plain(&format!("{}: {file}:{line}", related.message)))
    });
    let copies = (copies > 0)
        .then(|| Level::NOTE.message(format!("Also in {}", count(copies, "other copy"))));
    let fixes =
        if name_fix { Context::new(&project.analysis, id).fixes(finding) } else { Vec::new() };
    let fix = fixes.iter().find(|fix| fix.kind != FixKind::Silence).map(|fix| {
        let label = if fix.kind == FixKind::Safe { "check --fix" } else { "quick fix" };
        Level::HELP.with_name(label).message(plain(&fix.title))
    });
    Renderer::styled().term_width(WIDTH).render(&[group.elements(related.chain(copies).chain(fix))])
}
