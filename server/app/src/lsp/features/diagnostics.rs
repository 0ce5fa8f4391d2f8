//! Findings as diagnostics, and the live results in a trigger-test file.

use std::path::Path;

use serde_json::json;
use skill_analysis::review::{self, Hint};
use skill_analysis::rules::form;
use skill_analysis::{
    Context, Finding, Origin, Request, Severity, SkillId, Span, SuiteFile, Trial, try_requests,
};
use tower_lsp::lsp_types::*;

use crate::lsp::convert;
use crate::lsp::outbox::Publication;
use crate::lsp::snapshot::{Open, Snapshot};

const SOURCE: &str = "skill-analyzer";

/// The code of what is shown in an open trigger-test file. The `test` command reports the same.
const TRIGGER_TEST: &str = "trigger-test";

/// The code of the hints from `review`.
const REVIEW: &str = "review";

/// The diagnostics of one open document.
pub fn of_document(snapshot: &Snapshot, id: SkillId, file: &Path, open: &Open) -> Vec<Diagnostic> {
    if !open.is_skill {
        return of_tests(snapshot, id, file);
    }
    let mut findings = snapshot.analysis.findings(id);
    // Alone, a skill can only be judged on its form.
    findings.retain(|finding| {
        snapshot.indexed || form::RULES.iter().any(|rule| rule.id == finding.rule)
    });
    of_buffer(snapshot, id, &findings, open)
}

fn of_findings(snapshot: &Snapshot, id: SkillId, findings: &[Finding]) -> Vec<Diagnostic> {
    findings.iter().map(|finding| of_finding(snapshot, id, finding)).collect()
}

fn of_buffer(
    snapshot: &Snapshot,
    id: SkillId,
    findings: &[Finding],
    open: &Open,
) -> Vec<Diagnostic> {
    let mut diagnostics = of_findings(snapshot, id, findings);
    diagnostics.extend(review_hints(snapshot, open).iter().map(|hint| of_hint(open, hint)));
    diagnostics
}

/// The line-level findings of `review`, where the settings ask for them.
pub fn review_hints(snapshot: &Snapshot, open: &Open) -> Vec<Hint> {
    if snapshot.analysis.config().review_hints { review::hints(&open.text) } else { Vec::new() }
}

pub fn of_hint(open: &Open, hint: &Hint) -> Diagnostic {
    let message = format!("{}: {}", hint.dimension, hint.message);
    diagnostic(convert::text_range(&open.text, &hint.span), Severity::Low, REVIEW, message)
}

/// All that is published for a skill: its file, open or not, and its open trigger tests.
pub fn of_skill(snapshot: &Snapshot, id: SkillId, findings: &[Finding]) -> Vec<Publication> {
    let entry = snapshot.analysis.entry(id);
    let open = snapshot.documents(id).map(|(file, open)| {
        let diagnostics = if open.is_skill {
            of_buffer(snapshot, id, findings, open)
        } else {
            of_tests(snapshot, id, file)
        };
        Publication::new(file, open.uri.clone(), Some(open.version), diagnostics)
    });
    let is_closed = !snapshot.open.contains_key(&entry.file) && !entry.place.read_only;
    let closed = convert::uri(&entry.file)
        .filter(|_| is_closed)
        .map(|uri| Publication::new(&entry.file, uri, None, of_findings(snapshot, id, findings)));
    open.chain(closed).collect()
}

/// Clears the open documents that belong to no skill.
pub fn of_ownerless(snapshot: &Snapshot) -> Vec<Publication> {
    let ownerless = snapshot.open.iter().filter(|(_, open)| open.entry.is_none());
    ownerless
        .map(|(file, open)| {
            Publication::new(file, open.uri.clone(), Some(open.version), Vec::new())
        })
        .collect()
}

pub fn of_finding(snapshot: &Snapshot, id: SkillId, finding: &Finding) -> Diagnostic {
    let related = finding.related.iter().filter_map(|related| {
        let location = snapshot.location(related.skill, &related.span)?;
        Some(DiagnosticRelatedInformation { location, message: related.message.clone() })
    });
    Diagnostic {
        related_information: Some(related.collect()).filter(|related: &Vec<_>| !related.is_empty()),
        data: finding.rival.map(|rival| json!({"rival": snapshot.analysis.skill(rival).name})),
        ..diagnostic(
            snapshot.range(id, &finding.span),
            finding.severity,
            finding.rule.as_str(),
            finding.message.clone(),
        )
    }
}

fn diagnostic(range: Range, severity: Severity, code: &str, message: String) -> Diagnostic {
    let code = Some(NumberOrString::String(code.into()));
    Diagnostic::new(
        range,
        Some(convert::severity(severity)),
        code,
        Some(SOURCE.into()),
        message,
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
    let cases = file.suite.iter().filter(|_| cx.is_offered()).flat_map(|suite| &suite.cases);
    let requests =
        cases.clone().map(|case| Request::new(&case.query, case.should_trigger, Origin::Authored));
    cases
        .map(|case| case.span.clone())
        .zip(try_requests(cx.analysis, cx.id, requests.collect()))
        .collect()
}

fn of_tests(snapshot: &Snapshot, id: SkillId, file: &Path) -> Vec<Diagnostic> {
    let cx = Context::new(&snapshot.analysis, id);
    let Some(file) = suite(&cx, file).filter(|_| snapshot.indexed) else { return Vec::new() };
    if let Err(error) = &file.suite {
        let message = format!("These trigger tests can't be read: {}", error.message);
        return vec![diagnostic(
            convert::text_range(&file.text, &error.span),
            Severity::Critical,
            TRIGGER_TEST,
            message,
        )];
    }
    let wrong = trials(&cx, file).into_iter().filter(|(_, trial)| trial.goes_wrong());
    wrong.map(|(span, trial)| of_trial(&cx, file, &span, &trial)).collect()
}

pub fn of_trial(cx: &Context<'_>, file: &SuiteFile, span: &Span, trial: &Trial) -> Diagnostic {
    let should = if trial.request.should_fire { "Should" } else { "Should not" };
    let message =
        format!("{should} fire `{}`, but probably {}.", cx.skill.name, trial.outcome(cx.analysis));
    diagnostic(convert::text_range(&file.text, span), Severity::High, TRIGGER_TEST, message)
}
