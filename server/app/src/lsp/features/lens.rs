//! The figures over the description: health, rivals, tests and length.

use serde_json::json;
use skill_analysis::prose::count;
use skill_analysis::{Context, Finding, Origin, skill_health};
use tower_lsp::lsp_types::*;

use super::{Cursor, commands};

pub fn lenses(cursor: &Cursor) -> Option<Vec<CodeLens>> {
    let cx = described(cursor)?;
    let range = cursor.snapshot.range(cx.id, &cx.skill.anchor());
    let lens = |title| {
        let command =
            Command::new(title, commands::AUDIT.into(), Some(vec![json!(cursor.open.uri)]));
        CodeLens { range, command: Some(command), data: None }
    };
    Some([summary(&cx, &cx.findings()), length(&cx)].map(lens).into())
}

/// The same figures, after the frontmatter's first line.
pub fn inlay_hints(cursor: &Cursor) -> Option<Vec<InlayHint>> {
    let cx = described(cursor)?;
    let fence = cx.skill.frontmatter.block.as_ref()?.start + "---".len();
    let hint = InlayHint {
        position: cursor.snapshot.range(cx.id, &(fence..fence)).end,
        label: format!("{} · {}", summary(&cx, &cx.findings()), length(&cx)).into(),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    (cursor.offset <= fence).then(|| vec![hint])
}

fn described(cursor: &Cursor) -> Option<Context<'_>> {
    let is_described = cursor.skill()?.description().is_some();
    (is_described && cursor.snapshot.indexed).then(|| cursor.context())
}

/// "Health 72 · 1 rival · 8/10 trigger tests pass".
pub fn summary(cx: &Context<'_>, findings: &[Finding]) -> String {
    let health = skill_health(findings);
    if !cx.is_offered() {
        return format!("Health {health} · not offered to the agent");
    }
    let authored = cx
        .trials()
        .iter()
        .filter(|trial| trial.request.origin == Origin::Authored && trial.reliable);
    let tests =
        match (authored.clone().count(), authored.filter(|trial| !trial.goes_wrong()).count()) {
            (0, _) => "no trigger tests".to_owned(),
            (all, passed) => format!("{passed}/{all} trigger tests pass"),
        };
    format!("Health {health} · {} · {tests}", count(cx.contested().count(), "rival"))
}

/// "212/1024 characters".
pub fn length(cx: &Context<'_>) -> String {
    let length = cx.skill.listing.chars().count();
    let limit = cx.limit();
    let over = if length > limit { format!(", {} over", length - limit) } else { String::new() };
    format!("{length}/{limit} characters{over}")
}
