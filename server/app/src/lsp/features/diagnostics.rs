//! Findings as diagnostics, and the live results in a trigger-test file.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;
use skill_analysis::prose::count;
use skill_analysis::review::{self, Hint};
use skill_analysis::rules::form;
use skill_analysis::rules::heuristics::is_hint;
use skill_analysis::{
    Context, Finding, HEURISTIC_NAMES, Origin, Request, Severity, SkillId, Span, SuiteFile, Trial,
    try_requests,
};
use tower_lsp::lsp_types::*;

use crate::io::output::plain;
use crate::lsp::convert;
use crate::lsp::documents::Open;
use crate::lsp::outbox::Publication;
use crate::lsp::settings::Settings;
use crate::lsp::snapshot::Snapshot;

const SOURCE: &str = "skill-analyzer";

/// The code of what is shown in an open trigger-test file. The `test` command reports the same.
const TRIGGER_TEST: &str = "trigger-test";

/// The code of the hints from `review`.
const REVIEW: &str = "review";

/// The code of the one diagnostic that stands for the six tests' hints.
const HINTS: &str = "hints";

/// The code of what is wrong with the config or the verdicts.
const SETTINGS: &str = "settings";

/// The diagnostics of one open document.
pub fn of_document(snapshot: &Snapshot, open: &Arc<Open>) -> Vec<Diagnostic> {
    if !open.is_skill {
        return of_test_file(snapshot, open);
    }
    let Some((snapshot, id)) = snapshot.for_document(open) else { return Vec::new() };
    let mut findings = snapshot.analysis.findings(id);
    findings.retain(|finding| is_reported(&snapshot, finding));
    let mut diagnostics = of_findings(&snapshot, id, &findings);
    diagnostics.extend(review_hints(&snapshot, open).iter().map(|hint| of_hint(open, hint)));
    diagnostics
}

/// The findings that the skill's document has squiggles for, worst first.
pub fn findings(snapshot: &Snapshot, cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = cx.findings();
    findings.retain(|finding| is_reported(snapshot, finding));
    findings
}

/// Alone, a skill can only be judged on its form.
fn is_reported(snapshot: &Snapshot, finding: &Finding) -> bool {
    snapshot.indexed || form::RULES.iter().any(|rule| rule.id == finding.rule)
}

/// An error on each config or verdicts file that can't be read whole.
pub fn of_settings(settings: &Settings) -> Vec<Publication> {
    let publications = settings.troubles.iter().filter_map(|trouble| {
        let (file, line) = trouble.place.as_ref()?;
        let line = line.saturating_sub(1) as u32;
        let range = Range::new(Position::new(line, 0), Position::new(line + 1, 0));
        let error = diagnostic(range, Severity::Critical, SETTINGS, &trouble.message);
        Some(Publication::new(convert::uri(file)?, None, vec![error]))
    });
    publications.collect()
}

/// What is published for a skill's files while they are closed: one publication for each file.
pub fn of_closed(snapshot: &Snapshot, id: SkillId, findings: &[Finding]) -> Vec<Publication> {
    let Some(uri) = snapshot.closed_uri(id) else { return Vec::new() };
    vec![Publication::new(uri, None, of_findings(snapshot, id, findings))]
}

fn of_findings(snapshot: &Snapshot, id: SkillId, findings: &[Finding]) -> Vec<Diagnostic> {
    let (hints, others): (Vec<&Finding>, Vec<&Finding>) =
        findings.iter().partition(|finding| snapshot.abilities.folds_hints && is_hint(finding));
    let mut diagnostics = others.iter().map(|it| of_finding(snapshot, id, it)).collect_vec();
    let Some(Finding { span: key, .. }) = hints.first() else { return diagnostics };
    // A louder finding has the key to itself. The hover still lists the hints.
    if !others.iter().any(|other| other.span == *key && other.severity > Severity::Low) {
        let tests = HEURISTIC_NAMES.iter().filter(|(_, id)| hints.iter().any(|it| it.rule == *id));
        let names = tests.map(|(name, _)| name).join(", ");
        let message = format!("{} ({names})", count(hints.len(), "optional hint"));
        diagnostics.push(diagnostic(snapshot.range(id, key), Severity::Low, HINTS, &message));
    }
    diagnostics
}

/// The line-level findings of `review`, where the settings ask for them.
pub fn review_hints(snapshot: &Snapshot, open: &Open) -> Vec<Hint> {
    if snapshot.analysis.config().review_hints { review::hints(&open.text) } else { Vec::new() }
}

pub fn of_hint(open: &Open, hint: &Hint) -> Diagnostic {
    let message = format!("{}: {}", hint.dimension, hint.message);
    diagnostic(convert::text_range(&open.text, &hint.span), Severity::Low, REVIEW, &message)
}

pub fn of_finding(snapshot: &Snapshot, id: SkillId, finding: &Finding) -> Diagnostic {
    let related = finding.related.iter().filter_map(|related| {
        let location = snapshot.location(related.skill, &related.span)?;
        Some(DiagnosticRelatedInformation { location, message: plain(&related.message) })
    });
    let has_related = snapshot.abilities.related_information && !finding.related.is_empty();
    Diagnostic {
        related_information: has_related.then(|| related.collect()),
        data: finding.rival.map(|rival| json!({"rival": snapshot.analysis.skill(rival).name})),
        ..diagnostic(
            snapshot.range(id, &finding.span),
            finding.severity,
            finding.rule.as_str(),
            &finding.message,
        )
    }
}

fn diagnostic(range: Range, severity: Severity, code: &str, message: &str) -> Diagnostic {
    let code = Some(NumberOrString::String(code.into()));
    Diagnostic::new(
        range,
        Some(convert::severity(severity)),
        code,
        Some(SOURCE.into()),
        plain(message),
        None,
        None,
    )
}

/// The skill's trigger-test file that is open as `file`.
pub fn suite<'a>(cx: &Context<'a>, file: &Path) -> Option<&'a SuiteFile> {
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let mut suites = cx.entry.suites.iter().map(|suite| &**suite);
    suites.find(|suite| {
        suite.file == file || real(file).is_some_and(|file| real(&suite.file) == Some(file))
    })
}

/// Each query of a trigger-test file, routed, with its place.
pub fn trials(cx: &Context<'_>, file: &SuiteFile) -> Vec<(Span, Trial)> {
    if !cx.is_offered() {
        return Vec::new();
    }
    let cases = file.suite.iter().flat_map(|suite| &suite.cases);
    let requests =
        cases.clone().map(|case| Request::new(&case.query, case.should_trigger, Origin::Authored));
    cases
        .map(|case| case.span.clone())
        .zip(try_requests(cx.analysis, cx.id, requests.collect()))
        .collect()
}

/// Why cases are left out, and the results for each skill that the file is about.
fn of_test_file(snapshot: &Snapshot, open: &Arc<Open>) -> Vec<Diagnostic> {
    let Some(shares) = snapshot.workspace.open_tests(&open.file) else { return Vec::new() };
    if !snapshot.indexed {
        return Vec::new();
    }
    let mut diagnostics = Vec::new();
    for warning in &shares.warnings {
        let range = convert::text_range(&open.text, &warning.span);
        diagnostics.push(diagnostic(range, Severity::High, TRIGGER_TEST, &warning.message));
    }
    if let Some((_, share)) = shares.files.first()
        && let Some((snapshot, _)) = snapshot.for_document(open)
    {
        for id in snapshot.analysis.ids() {
            if snapshot.analysis.entry(id).suites.iter().any(|suite| suite.file == share.file) {
                diagnostics.extend(of_tests(&snapshot, id, &open.file));
            }
        }
    }
    diagnostics
}

fn of_tests(snapshot: &Snapshot, id: SkillId, file: &Path) -> Vec<Diagnostic> {
    let cx = Context::new(&snapshot.analysis, id);
    let Some(file) = suite(&cx, file) else { return Vec::new() };
    if let Err(error) = &file.suite {
        let message = format!("These trigger tests can't be read: {}", error.message);
        return vec![diagnostic(
            convert::text_range(&file.text, &error.span),
            Severity::Critical,
            TRIGGER_TEST,
            &message,
        )];
    }
    let wrong = trials(&cx, file).into_iter().filter(|(_, trial)| trial.goes_wrong());
    wrong.map(|(span, trial)| of_trial(&cx, file, &span, &trial)).collect()
}

pub fn of_trial(cx: &Context<'_>, file: &SuiteFile, span: &Span, trial: &Trial) -> Diagnostic {
    let severity = if cx.is_alarming(trial) { Severity::High } else { Severity::Low };
    diagnostic(convert::text_range(&file.text, span), severity, TRIGGER_TEST, &failure(cx, trial))
}

/// How a trigger test goes wrong.
pub fn failure(cx: &Context<'_>, trial: &Trial) -> String {
    let caveat = trial.caveat();
    let subject = if caveat.is_empty() { "This" } else { "this" };
    let should = if trial.request.should_fire { "should" } else { "shouldn't" };
    let outcome = trial.outcome(cx.analysis);
    format!("{caveat}{subject} {should} fire `{}`, but {outcome}.", cx.skill.name)
}
