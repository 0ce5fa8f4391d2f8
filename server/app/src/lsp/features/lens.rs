//! The figures over the description: health, rivals, tests and length.

use std::path::Path;

use itertools::Itertools;
use serde_json::json;
use skill_analysis::prose::count;
use skill_analysis::verify::Tally;
use skill_analysis::{Context, EntryKind, Finding, skill_health};
use tower_lsp::lsp_types::*;

use super::{Cursor, commands};
use crate::io::output::plain;
use crate::lsp::convert;

pub fn lenses(cursor: &Cursor) -> Option<Vec<CodeLens>> {
    let cx = described(cursor)?;
    let range = cursor.snapshot.range(cx.id, &cx.skill.anchor());
    let lens = |title, command: &str| {
        let command = Command::new(title, command.into(), Some(vec![json!(cursor.open.uri)]));
        CodeLens { range, command: Some(command), data: None }
    };
    let mut lenses = vec![lens(summary(&cx, &cx.findings()), commands::AUDIT)];
    if cx.is_offered() {
        let tests = Tally::of(cx.analysis, [cx.id]);
        let is_done = tests.total() > 0 && tests.stale + tests.unverified == 0;
        let title =
            if is_done { tests.to_string() } else { format!("{tests} · Verify this skill") };
        lenses.push(lens(title, commands::VERIFY));
    }
    lenses.push(lens(length(&cx), commands::AUDIT));
    if let Some((title, file, line)) = unreadable_settings(cursor) {
        let start = Position::new(line.saturating_sub(1) as u32, 0);
        let arguments =
            vec![json!(convert::uri(file)), json!(Range::new(start, start)), json!(true)];
        let command = Command::new(title, commands::REVEAL.into(), Some(arguments));
        lenses.push(CodeLens { range, command: Some(command), data: None });
    }
    Some(lenses)
}

/// The same figures, after the frontmatter's first line.
pub fn inlay_hints(cursor: &Cursor) -> Option<Vec<InlayHint>> {
    let cx = described(cursor)?;
    let fence = cx.skill.frontmatter.block.as_ref()?.start + "---".len();
    let mut label = figures(&cx, &cx.findings());
    if let Some((warning, ..)) = unreadable_settings(cursor) {
        label = format!("{warning} · {label}");
    }
    let hint = InlayHint {
        position: cursor.snapshot.range(cx.id, &(fence..fence)).end,
        label: label.into(),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    (cursor.offset <= fence).then(|| vec![hint])
}

/// A warning that a file which bears on these figures has an error, and that error's place.
fn unreadable_settings(cursor: &Cursor) -> Option<(String, &Path, usize)> {
    let mut troubles = cursor.snapshot.settings.troubles.iter();
    let (file, line) = troubles.find_map(|trouble| trouble.place.as_ref())?;
    let name = plain(&file.file_name()?.to_string_lossy());
    Some((format!("Error in {name}, line {line}"), file, *line))
}

fn described(cursor: &Cursor) -> Option<Context<'_>> {
    let is_skill = cursor.snapshot.analysis.entry(cursor.id).kind() == EntryKind::Skill;
    let is_described = is_skill && cursor.skill()?.description().is_some();
    (is_described && cursor.snapshot.indexed).then(|| cursor.context())
}

/// All that the lenses say, on one line.
pub fn figures(cx: &Context<'_>, findings: &[Finding]) -> String {
    let tests = cx.is_offered().then(|| Tally::of(cx.analysis, [cx.id]).to_string());
    [Some(summary(cx, findings)), tests, Some(length(cx))].into_iter().flatten().join(" · ")
}

/// "Health 72 · 1 rival".
fn summary(cx: &Context<'_>, findings: &[Finding]) -> String {
    let health = skill_health(findings);
    if !cx.is_offered() {
        return format!("Health {health} · not offered to the agent");
    }
    format!("Health {health} · {}", count(cx.contested().count(), "rival"))
}

/// "212/1024 characters".
fn length(cx: &Context<'_>) -> String {
    let length = cx.skill.listing.chars().count();
    let limit = cx.limit();
    let over = if length > limit { format!(", {} over", length - limit) } else { String::new() };
    format!("{length}/{limit} characters{over}")
}
