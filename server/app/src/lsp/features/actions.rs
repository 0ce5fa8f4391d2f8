//! Code actions: the fixes for the findings on the cursor's lines, and the tools for one skill.

use std::cmp::Reverse;

use itertools::Itertools;
use serde_json::json;
use skill_analysis::fixes::{exclusion, triggers};
use skill_analysis::prose::quote;
use skill_analysis::{Context, EntryKind, Finding, Fix, FixKind, Position, RuleId, Severity, Span};
use tower_lsp::lsp_types::{
    CodeAction, CodeActionContext, CodeActionKind, CodeActionOrCommand, CodeActionResponse,
    Command, Diagnostic,
};

use super::{Cursor, commands, diagnostics};
use crate::io::output::plain;
use crate::lsp::capabilities::Abilities;

/// How many rivals on a line get an exclusion, beside those whose squiggle is under the cursor.
/// Each takes milliseconds to try, and an editor asks whenever the cursor moves.
const BOUNDARIES: usize = 2;

pub fn actions(cursor: &Cursor, context: CodeActionContext) -> CodeActionResponse {
    let wants = |kind: &CodeActionKind| {
        context
            .only
            .as_ref()
            .is_none_or(|only| only.iter().any(|only| kind.as_str().starts_with(only.as_str())))
    };
    let cx = cursor.context();
    let mut actions = match (wants(&CodeActionKind::QUICKFIX), cursor.open.is_skill) {
        (true, true) => [for_findings(cursor, &cx), for_tone(cursor)].concat(),
        (true, false) => for_tests(cursor, &cx),
        (false, _) => Vec::new(),
    };
    actions.extend(
        tools(cursor, &cx).into_iter().filter(|action| action.kind.as_ref().is_some_and(wants)),
    );
    let actions = actions.into_iter().unique_by(|action| action.title.clone());
    actions.filter_map(|action| in_clients_form(action, cursor.snapshot.abilities)).collect()
}

/// A client that takes no action literals gets a command, which asks it to make the edit.
fn in_clients_form(mut action: CodeAction, abilities: Abilities) -> Option<CodeActionOrCommand> {
    action.title = plain(&action.title);
    if abilities.action_literals {
        return Some(action.into());
    }
    match action.edit {
        Some(edit) if abilities.applies_edits => {
            let arguments = Some(vec![json!(edit)]);
            Some(Command::new(action.title, commands::APPLY_FIX.into(), arguments).into())
        }
        Some(_) => None,
        None => action.command.map(Into::into),
    }
}

impl Cursor {
    fn is_on(&self, span: &Span) -> bool {
        span.start <= self.end && self.offset <= span.end
    }

    /// Whether `span` shares a line with the selection.
    fn is_level_with(&self, span: &Span) -> bool {
        let [first, last] =
            [self.offset, self.end].map(|offset| Position::of(&self.open.text, offset));
        span.start <= self.end - last.column + last.text.len()
            && self.offset - first.column <= span.end
    }
}

fn for_findings(cursor: &Cursor, cx: &Context<'_>) -> Vec<CodeAction> {
    let findings = cx.findings();
    let near = findings.iter().filter(|finding| cursor.is_level_with(&finding.span));
    let near = near.sorted_by_key(|finding| {
        (finding.severity == Severity::Low, !cursor.is_on(&finding.span), Reverse(finding.severity))
    });
    let mut tried = Vec::new();
    let fixes = near.flat_map(|finding| {
        let is_boundary = [RuleId::OVERLAP, RuleId::NO_BOUNDARY].contains(&finding.rule);
        let has_room = tried.len() < BOUNDARIES || cursor.is_on(&finding.span);
        let rival = if is_boundary { finding.rival } else { None };
        let fixes = match rival {
            Some(rival) if tried.contains(&rival) || !has_room => {
                Vec::from_iter(cx.silencing_fix(finding))
            }
            rival => {
                tried.extend(rival);
                cx.fixes(finding)
            }
        };
        fixes.into_iter().map(move |fix| (finding, fix))
    });
    // A line can have many hints, so only those under the cursor are offered for silencing.
    let is_wanted = |(finding, fix): &(&Finding, Fix)| {
        fix.kind != FixKind::Silence
            || finding.severity > Severity::Low
            || cursor.is_on(&finding.span)
    };
    let fixes = fixes.filter(is_wanted).sorted_by_key(|(_, fix)| fix.kind == FixKind::Silence);
    fixes
        .filter_map(|(finding, fix)| {
            quick_fix(cursor, fix, diagnostics::of_finding(&cursor.snapshot, cx.id, finding))
        })
        .collect()
}

/// The rewritten sentences of the review's hints.
fn for_tone(cursor: &Cursor) -> Vec<CodeAction> {
    let hints = diagnostics::review_hints(&cursor.snapshot, &cursor.open);
    let actions = hints.iter().filter(|hint| cursor.is_level_with(&hint.span)).filter_map(|hint| {
        let edit = hint.edit.as_ref()?;
        Some(CodeAction {
            title: format!("Reword as {}", quote(&edit.text)),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostics::of_hint(&cursor.open, hint)]),
            edit: Some(
                cursor.snapshot.replacement(&cursor.open, &edit.apply(&cursor.open.text)).ok()?,
            ),
            ..Default::default()
        })
    });
    actions.collect()
}

/// In a trigger-test file, the fixes to the description for the queries that go wrong.
fn for_tests(cursor: &Cursor, cx: &Context<'_>) -> Vec<CodeAction> {
    let Some(file) = diagnostics::suite(cx, &cursor.open.file) else { return Vec::new() };
    let cases = file
        .suite
        .iter()
        .flat_map(|suite| &suite.cases)
        .filter(|case| cursor.is_level_with(&case.span));
    let actions = cases.filter_map(|case| {
        let mut trials = cx.trials().iter();
        let (index, trial) = trials.find_position(|trial| {
            trial.request.text == case.query
                && trial.request.should_fire == case.should_trigger
                && trial.goes_wrong()
        })?;
        let fix = if case.should_trigger {
            triggers::for_trials(cx, &[index])
        } else {
            exclusion::against_trial(cx, index)
        }?;
        let fix = Fix { title: format!("{}: {}", cx.skill.name, fix.title), ..fix };
        quick_fix(cursor, fix, diagnostics::of_trial(cx, file, &case.span, trial))
    });
    actions.take(5).collect()
}

fn quick_fix(cursor: &Cursor, fix: Fix, diagnostic: Diagnostic) -> Option<CodeAction> {
    Some(CodeAction {
        edit: Some(cursor.snapshot.fix_edit(&fix.edits).ok()?),
        title: fix.title,
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![diagnostic]),
        // Editors apply a preferred fix unasked, and a change of wording needs the author's say.
        is_preferred: Some(fix.kind == FixKind::Safe),
        ..Default::default()
    })
}

/// The actions whose work is done only when one is chosen.
fn tools(cursor: &Cursor, cx: &Context<'_>) -> Vec<CodeAction> {
    let in_head = cursor.open.is_skill && cursor.offset < cx.skill.frontmatter.body_start;
    if !in_head || !cursor.snapshot.indexed || cx.entry.kind() != EntryKind::Skill {
        return Vec::new();
    }
    let can_change = cx.is_offered() && !cx.entry.place.read_only;
    let can_rewrite = can_change && cursor.snapshot.abilities.applies_edits;
    let rewrite = format!("Rewrite the description{}", cx.language_note());
    let tools = [
        (
            can_change,
            "Verify this skill with a real model",
            commands::VERIFY,
            CodeActionKind::REFACTOR,
        ),
        (can_rewrite, rewrite.as_str(), commands::REWRITE, CodeActionKind::REFACTOR_REWRITE),
        (can_change, "Draft trigger tests", commands::DRAFT_TESTS, CodeActionKind::REFACTOR),
        (
            true,
            "Open the audit: why it misses or misfires",
            commands::AUDIT,
            CodeActionKind::REFACTOR,
        ),
        (true, "Open the quality review", commands::REVIEW, CodeActionKind::REFACTOR),
    ];
    let offered = tools.into_iter().filter(|(offered, ..)| *offered);
    let action = |(_, title, command, kind): (bool, &str, &str, CodeActionKind)| CodeAction {
        title: title.into(),
        kind: Some(kind),
        command: Some(Command::new(
            title.into(),
            command.into(),
            Some(vec![json!(cursor.open.uri)]),
        )),
        ..Default::default()
    };
    offered.map(action).collect()
}
