//! The text of `check`: each finding with its source, then a summary.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anyhow::Result;
use itertools::{Itertools, chain};
use rayon::prelude::*;
use skill_analysis::prose::{and_list, count};
use skill_analysis::{Assessment, Context, EntryKind, FixKind, Severity};

use super::shown::{Shown, fold_copies, meets_installed};
use super::{fix_text, repeats};
use crate::io::output::{self, BOLD, DIM, PREDICTION, plain, severity_style};
use crate::io::project::{Excerpt, Project};

/// Trying a fix takes milliseconds, so fixes are named only in a report this short.
const FIXES_NAMED_UP_TO: usize = 30;

const WIDTH: usize = 100;

/// How many of the other files with the same message are named.
const REPEATS_NAMED: usize = 3;

/// How many findings are rendered before any is written.
const AT_ONCE: usize = 512;

pub fn write(
    out: Option<&Path>,
    project: &Project,
    assessments: &[Assessment],
    all: bool,
) -> Result<()> {
    let analysis = &project.analysis;
    let findings = repeats::once_per_pair(fold_copies(analysis, assessments));
    let shown = findings.iter().filter(|shown| all || shown.finding.severity > Severity::Low);
    let (with_installed, own): (Vec<&Shown>, Vec<_>) =
        shown.partition(|shown| meets_installed(analysis, shown.id, shown.finding));
    let summary = summary(project, assessments, &findings, own.len() + with_installed.len());
    let own = repeats::by_message(&own);
    let with_installed = repeats::by_message(&with_installed);
    let name_fixes = own.len() + with_installed.len() <= FIXES_NAMED_UP_TO;
    let snippets = |groups: &[Vec<&Shown>]| -> String {
        groups.par_iter().map(|alike| snippet(project, alike, name_fixes, all) + "\n\n").collect()
    };
    let heading = (!with_installed.is_empty()).then(|| {
        format!("{BOLD}With your installed skills, which others may not have:{BOLD:#}\n\n")
    });
    let parts = chain!(
        own.chunks(AT_ONCE).map(snippets),
        heading,
        with_installed.chunks(AT_ONCE).map(snippets),
        [summary],
    );
    output::text_in_parts(out, parts)
}

/// `shown` is how many of the `findings` the text has.
fn summary(
    project: &Project,
    assessments: &[Assessment],
    findings: &[Shown<'_>],
    shown: usize,
) -> String {
    let analysis = &project.analysis;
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
    let hidden = if shown < findings.len() { " (--all shows the low ones)" } else { "" };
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
    let mut text = format!("{BOLD}Checked {}:{BOLD:#} {counts}{hidden}.\n", and_list(checked));
    if !project.semantic() {
        text += "No embedding model: T5 was skipped, and the scores go by words alone.\n";
    }
    if shown > 0 {
        text +=
            &format!("{DIM}`skill-analyzer explain RULE` describes a rule. {PREDICTION}{DIM:#}\n");
    }
    text
}

/// The first of some findings that have one message, and where the others are.
fn snippet(project: &Project, alike: &[&Shown<'_>], name_fix: bool, all: bool) -> String {
    let &Shown { id, finding, copies } = alike[0];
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
        let lines = fix_text::describe(&project.analysis, fix);
        Level::HELP.with_name(label).message(lines.iter().map(|line| plain(line)).join("\n"))
    });
    let others = also_in(project, &alike[1..], all).map(|text| Level::NOTE.message(text));
    let notes = related.chain(copies).chain(others).chain(fix);
    Renderer::styled().term_width(WIDTH).render(&[group.elements(notes)])
}

fn also_in(project: &Project, others: &[&Shown<'_>], all: bool) -> Option<String> {
    if others.is_empty() {
        return None;
    }
    let named = if all { others.len() } else { others.len().min(REPEATS_NAMED) };
    let mut lines = vec![format!("The same in {}:", count(others.len(), "more file"))];
    for Shown { id, finding, .. } in &others[..named] {
        let line = project.range(*id, &finding.span).start.line;
        lines.push(format!("{}:{line}", plain(project.file(*id))));
    }
    if named < others.len() {
        lines.push("(--all names each)".into());
    }
    Some(lines.join("\n"))
}
