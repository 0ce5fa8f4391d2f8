//! The menu of code actions: the best fixes, one way to silence, and then the tools that fit.

use std::cmp::Reverse;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::json;
use skill_analysis::description::phrases::BLANK;
use skill_analysis::fixes::{exclusion, triggers};
use skill_analysis::prose::quote;
use skill_analysis::rules::heuristics::is_hint;
use skill_analysis::{Context, EntryKind, Finding, Fix, FixKind, Position, RuleId, Severity, Span};
use tower_lsp::lsp_types::{
    CodeAction, CodeActionContext, CodeActionKind, CodeActionOrCommand, CodeActionResponse,
    Command, Diagnostic, Range, Url, WorkspaceEdit,
};

use super::{Cursor, commands, diagnostics, near_paths};
use crate::io::output::plain;
use crate::lsp::capabilities::Abilities;
use crate::lsp::convert;

/// The most entries in the menu, and the most fixes among them.
const ENTRIES: usize = 6;
const FIXES: usize = 4;

/// How many rivals are tried for one that has a fix. Each takes milliseconds, and an editor asks
/// whenever the cursor moves.
const RIVALS_TRIED: usize = 3;

/// A fix, and the diagnostic that it mends.
type Offer = (Fix, Diagnostic);

/// Where a menu was opened. It is the `data` of an action whose edit is made when it is chosen.
#[derive(Serialize, Deserialize)]
pub struct Origin {
    pub uri: Url,
    pub range: Range,
}

pub fn actions(cursor: &Cursor, context: CodeActionContext) -> CodeActionResponse {
    let wants = |kind: &CodeActionKind| {
        context
            .only
            .as_ref()
            .is_none_or(|only| only.iter().any(|only| kind.as_str().starts_with(only.as_str())))
    };
    let cx = cursor.context();
    let mut actions = Vec::new();
    if wants(&CodeActionKind::QUICKFIX) {
        let offers = offers(cursor, &cx).into_iter();
        actions.extend(offers.filter_map(|(fix, diagnostic)| quick_fix(cursor, fix, diagnostic)));
    }
    actions.extend(
        tools(cursor, &cx).into_iter().filter(|action| action.kind.as_ref().is_some_and(wants)),
    );
    let abilities = cursor.snapshot.abilities;
    let actions = actions.into_iter().filter_map(|action| in_clients_form(action, abilities));
    actions.take(ENTRIES).collect()
}

/// The edit of the chosen fix, for the files as they are now. `None` if it is no longer offered.
pub fn resolve(cursor: &Cursor, title: &str) -> Option<Result<WorkspaceEdit>> {
    let offers = offers(cursor, &cursor.context());
    let (fix, _) = offers.iter().find(|(fix, _)| plain(&fix.title) == title)?;
    Some(cursor.snapshot.fix_edit(&fix.edits))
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
    /// Whether `span` shares a line with the selection.
    fn is_level_with(&self, span: &Span) -> bool {
        let [first, last] =
            [self.offset, self.end].map(|offset| Position::of(&self.open.text, offset));
        span.start <= self.end - last.column + last.text.len()
            && self.offset - first.column <= span.end
    }
}

/// The quick fixes, best first, and last the one that silences.
fn offers(cursor: &Cursor, cx: &Context<'_>) -> Vec<Offer> {
    if !cursor.open.is_skill {
        return for_tests(cursor, cx);
    }
    let findings = diagnostics::findings(&cursor.snapshot, cx);
    let is_on_key = cursor.is_on_description_key();
    // The key stands for the whole description.
    let is_under_cursor = |finding: &Finding| {
        let is_in_description = cx.skill.listing_offset(finding.span.start).is_some();
        cursor.is_on(&finding.span) || (is_on_key && is_in_description)
    };
    let mut near = findings.iter().collect_vec();
    near.retain(|it| is_under_cursor(it) || (!is_hint(it) && cursor.is_level_with(&it.span)));
    near.sort_by_key(|it| {
        (is_hint(it), it.severity == Severity::Low, !is_under_cursor(it), Reverse(it.severity))
    });

    let mut offers = for_findings(cursor, cx, &near);
    offers.extend(for_tone(cursor));
    offers.truncate(FIXES);
    if let Some(finding) = near.iter().find(|it| is_under_cursor(it)).or(near.first()) {
        let fix = if is_hint(finding) {
            cx.silencing_hints(&findings)
        } else {
            cx.silencing_fix(finding)
        };
        let diagnostic = diagnostics::of_finding(&cursor.snapshot, cx.id, finding);
        offers.extend(fix.map(|fix| (fix, diagnostic)));
    }
    offers
}

/// The fixes for `findings`, in their order, until the menu is full. Rivals are settled one at a time.
fn for_findings(cursor: &Cursor, cx: &Context<'_>, findings: &[&Finding]) -> Vec<Offer> {
    let mut offers: Vec<Offer> = Vec::new();
    let mut tried = Vec::new();
    let mut has_rivals_fix = false;
    for finding in findings {
        if offers.len() >= FIXES {
            break;
        }
        let is_about_pair = [RuleId::OVERLAP, RuleId::NO_BOUNDARY].contains(&finding.rule);
        if is_about_pair {
            if has_rivals_fix || tried.len() == RIVALS_TRIED || tried.contains(&finding.rival) {
                continue;
            }
            tried.push(finding.rival);
        }
        for fix in near_paths::fix(cursor, cx, finding).into_iter().chain(cx.fixes(finding)) {
            let is_repeat = offers.iter().any(|(offered, _)| offered.title == fix.title);
            if fix.kind != FixKind::Silence && !is_repeat {
                has_rivals_fix |= is_about_pair;
                offers.push((fix, diagnostics::of_finding(&cursor.snapshot, cx.id, finding)));
            }
        }
    }
    offers
}

/// The rewritten sentences of the review's hints.
fn for_tone(cursor: &Cursor) -> Vec<Offer> {
    let hints = diagnostics::review_hints(&cursor.snapshot, &cursor.open);
    let offers = hints.iter().filter(|hint| cursor.is_level_with(&hint.span)).filter_map(|hint| {
        let edit = hint.edit.clone()?;
        let title = format!("Reword as {}", quote(&edit.text));
        let fix = Fix::new(FixKind::Wording, title, cursor.id, edit);
        Some((fix, diagnostics::of_hint(&cursor.open, hint)))
    });
    offers.collect()
}

/// In a trigger-test file, the fixes to the description for the queries that go wrong.
fn for_tests(cursor: &Cursor, cx: &Context<'_>) -> Vec<Offer> {
    let Some(file) = diagnostics::suite(cx, &cursor.open.file) else { return Vec::new() };
    let cases = file
        .suite
        .iter()
        .flat_map(|suite| &suite.cases)
        .filter(|case| cursor.is_level_with(&case.span));
    let actions = cases.filter_map(|case| {
        let mut trials = cx.trials().iter();
        let trial = trials.find(|trial| {
            trial.request.text == case.query
                && trial.request.should_fire == case.should_trigger
                && trial.goes_wrong()
        })?;
        let fix = if case.should_trigger {
            triggers::for_trial(cx, trial)
        } else {
            exclusion::against_trial(cx, trial)
        }?;
        let fix = Fix { title: format!("{}: {}", cx.skill.name, fix.title), ..fix };
        Some((fix, diagnostics::of_trial(cx, file, &case.span, trial)))
    });
    actions.unique_by(|(fix, _)| fix.title.clone()).take(FIXES).collect()
}

fn quick_fix(cursor: &Cursor, fix: Fix, diagnostic: Diagnostic) -> Option<CodeAction> {
    let (edit, data) = if cursor.snapshot.abilities.resolves_edits {
        let range = convert::text_range(&cursor.open.text, &(cursor.offset..cursor.end));
        (None, Some(json!(Origin { uri: cursor.open.uri.clone(), range })))
    } else {
        (Some(cursor.snapshot.fix_edit(&fix.edits).ok()?), None)
    };
    Some(CodeAction {
        edit,
        data,
        command: reveal(cursor, &fix),
        title: fix.title,
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![diagnostic]),
        // Editors apply a preferred fix unasked, and a change of wording needs the author's say.
        is_preferred: Some(fix.kind == FixKind::Safe),
        ..Default::default()
    })
}

/// What the editor runs after a fix's edit: it selects the blank, or shows the other file that
/// changed beside this one.
fn reveal(cursor: &Cursor, fix: &Fix) -> Option<Command> {
    let snapshot = &cursor.snapshot;
    if !snapshot.abilities.shows_documents {
        return None;
    }
    if fix.kind == FixKind::Blank {
        let (id, edit) = fix.edits.first()?;
        let head = edit.apply(snapshot.analysis.skill(*id).source.head());
        let start = head.find(BLANK)?;
        let span = start..start + BLANK.len();
        let range = convert::file_range(&head, &span, snapshot.buffer(*id).is_some());
        let arguments = vec![json!(snapshot.uri(*id)), json!(range), json!(true)];
        return Some(Command::new(
            "Select the blank".into(),
            commands::REVEAL.into(),
            Some(arguments),
        ));
    }
    let (id, edit) = fix.edits.iter().find(|(id, _)| *id != cursor.id || !cursor.open.is_skill)?;
    let range = snapshot.range(*id, &(edit.span.start..edit.span.start));
    let arguments = vec![json!(snapshot.uri(*id)), json!(range), json!(false)];
    Some(Command::new("Show the change".into(), commands::REVEAL.into(), Some(arguments)))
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
        (
            can_rewrite,
            "Have a model rewrite the description",
            commands::REWRITE_WITH_MODEL,
            CodeActionKind::REFACTOR_REWRITE,
        ),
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
    let mut actions = offered.map(action).collect_vec();
    if can_rewrite && let Some(part) = part(cursor, cx) {
        actions.insert(1, part);
    }
    actions
}

/// The action that has a model reword this skill and its worst rival.
fn part(cursor: &Cursor, cx: &Context<'_>) -> Option<CodeAction> {
    let (rival, uri) = cx.contested().find_map(|id| Some((id, cursor.snapshot.uri(id)?)))?;
    let title =
        format!("Have a model reword this skill and {} to tell them apart", cx.label_of(rival));
    let arguments = vec![json!(cursor.open.uri), json!(uri)];
    Some(CodeAction {
        kind: Some(CodeActionKind::REFACTOR),
        command: Some(Command::new(plain(&title), commands::PART.into(), Some(arguments))),
        title,
        ..Default::default()
    })
}
