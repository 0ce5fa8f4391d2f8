//! Hovers. Each leads with what to do, and fits a small popup.

use std::cmp::Reverse;

use itertools::{Itertools, izip};
use skill_analysis::description::Trigger;
use skill_analysis::prose::{and_list, clip, count, percent, quote};
use skill_analysis::{
    Conflict, Context, FIRES, FieldSpec, Grade, HEURISTIC_NAMES, Level, Origin, RIVALS_SHOWN,
    Request, Risk, SkillId, Span, known_field, text, try_requests,
};
use tower_lsp::lsp_types::{Hover, HoverContents};

use super::{Cursor, diagnostics, lens};
use crate::lsp::convert::{self, touches};
use crate::render::markdown::markdown_message as md;

/// The most rivals in the description's hover.
const RIVALS: usize = 3;

pub fn hover(cursor: &Cursor) -> Option<Hover> {
    let cx = cursor.context();
    let (span, text) =
        if cursor.open.is_skill { in_skill(cursor, &cx) } else { in_tests(cursor, &cx) }?;
    // Editors paint the range, so a hover about a whole field has none.
    let range = convert::touches(&span, cursor.offset)
        .then(|| convert::text_range(&cursor.open.text, &span));
    let contents = convert::markup(text, cursor.snapshot.abilities.markdown_in_hovers);
    Some(Hover { contents: HoverContents::Markup(contents), range })
}

fn in_skill(cursor: &Cursor, cx: &Context<'_>) -> Option<(Span, String)> {
    let skill = cx.skill;
    let offset = cursor.offset;
    if let Some((target, span)) = cursor.handoff().and_then(|_| cursor.named_skill()) {
        return Some((span, other_skill(cx, target)));
    }
    let field = skill
        .frontmatter
        .fields
        .iter()
        .find(|field| touches(&(field.key_span.start..field.value_span.end), offset))?;
    let is_listed = field.key_span == skill.anchor() || skill.listing_offset(offset).is_some();
    if !is_listed || !cursor.snapshot.indexed {
        return Some((field.key_span.clone(), field_page(known_field(&field.key)?)));
    }
    if !cx.is_offered() {
        return Some((field.key_span.clone(), description(cx)));
    }
    let mut triggers =
        skill.parts.triggers.iter().map(|trigger| (skill.file_span(trigger.span.clone()), trigger));
    Some(match triggers.find(|(span, _)| touches(span, offset)) {
        Some((span, found)) => (span, trigger(cx, found)),
        None => (field.key_span.clone(), description(cx)),
    })
}

fn in_tests(cursor: &Cursor, cx: &Context<'_>) -> Option<(Span, String)> {
    let suite = diagnostics::suite(cx, &cursor.open.file)?.suite.as_ref().ok()?;
    let case = suite.cases.iter().find(|case| touches(&case.span, cursor.offset))?;
    Some((case.span.clone(), routing(cx, &case.query)))
}

pub fn field_page(field: &FieldSpec) -> String {
    let mut page = format!("**{}**\n\n{}", field.key, field.doc);
    if !field.values().is_empty() {
        page += &format!(
            "\n\nValues: {}.",
            field.values().iter().map(|value| format!("`{value}`")).join(", ")
        );
    }
    page + &format!("\n\nKnown to {}.", and_list(field.read_by.iter()))
}

fn other_skill(cx: &Context<'_>, id: SkillId) -> String {
    let entry = cx.analysis.entry(id);
    let overlap = cx.analysis.predictor().overlap(cx.id, id);
    let name = md(&entry.skill.name);
    let path = md(&entry.path);
    let listing = md(&clip(&entry.skill.listing, 300));
    format!("**{name}** · {path} · overlap {overlap}\n\n{listing}")
}

fn description(cx: &Context<'_>) -> String {
    let findings = cx.findings();
    let risks = cx.risks(&findings);
    let raised = risks
        .iter()
        .filter(|risk| risk.level > Level::Low)
        .sorted_by_key(|risk| Reverse(risk.level))
        .collect_vec();
    let lead = match raised.first().and_then(|risk| risk.fix.as_deref()) {
        Some(fix) => md(fix),
        None if cx.entry.manual_only() => {
            "Manual-only: the agent never chooses it, so it has no rivals.".into()
        }
        None => "No failure is predicted.".into(),
    };
    let near = cx
        .rivals()
        .iter()
        .take(RIVALS)
        .enumerate()
        .filter(|(place, (_, overlap))| *place == 0 || *overlap >= 10);
    let rivals = near.map(|(_, &(rival, _))| rival_item(cx, rival));
    let items = rivals.chain(risk_items(&raised, &risks)).chain(test_items(cx)).join("\n");
    let mut parts = vec![format!("**{lead}**"), items, lens::figures(cx, &findings)];
    let basis = if cx.analysis.embedder().available() {
        ""
    } else {
        " With no model, scores go by words alone."
    };
    parts.push(format!("*Predicted, unless it says judged or observed; F5 and F6 are guesses from the file.{basis}*"));
    parts.iter().filter(|part| !part.is_empty()).join("\n\n")
}

fn risk_items(raised: &[&Risk], all: &[Risk]) -> Vec<String> {
    let label = |risk: &Risk| format!("{} {}", risk.mode, risk.mode.name().to_lowercase());
    let raised = raised.iter().map(|risk| {
        let evidence =
            risk.evidence.first().map_or_else(String::new, |evidence| md(&clip(evidence, 200)));
        format!("- **{}**, {} risk. {evidence}", label(risk), risk.level)
    });
    let low = all.iter().filter(|risk| risk.level == Level::Low).map(label).join(", ");
    raised.chain((!low.is_empty()).then(|| format!("- Low risk: {low}"))).collect()
}

/// The six tests, a line for each result.
fn test_items(cx: &Context<'_>) -> Vec<String> {
    const LABELS: [&str; 6] =
        ["keywords", "specificity", "negatives", "first response", "triggers", "length"];
    if !cx.is_offered() {
        return Vec::new();
    }
    let tests = izip!(cx.heuristics().all(), HEURISTIC_NAMES, LABELS);
    let described = tests.map(|(test, (name, _), label)| {
        (Reverse(test.result), format!("{name} {label} ({})", test.reason))
    });
    let by_result = described.into_group_map().into_iter().sorted_by_key(|(result, _)| *result);
    let item = |(Reverse(result), each): (Reverse<Grade>, Vec<String>)| {
        format!("- {}: {}", ["Skipped", "Pass", "Warn", "Fail"][result as usize], each.join(", "))
    };
    by_result.map(item).collect()
}

fn rival_item(cx: &Context<'_>, rival: SkillId) -> String {
    let known = cx.conflicts().iter().find(|conflict| conflict.b == rival).cloned();
    let Conflict { pair, band, .. } =
        known.unwrap_or_else(|| Conflict::new(cx.analysis, cx.id, rival));
    let name = md(cx.name_of(rival));
    let parts = pair.collision;
    let reasons = md(&clip(&pair.reasons.iter().take(2).join("; "), 160));
    let reasons = if reasons.is_empty() { reasons } else { format!(": {reasons}") };
    format!(
        "- **{name}**, overlap {} ({band}, {}){reasons}. Collision score {:.2} (text {:.2}, triggers {:.2}, keywords {:.2}).",
        pair.overlap, pair.evidence, parts.score, parts.cosine, parts.triggers, parts.keywords
    )
}

fn trigger(cx: &Context<'_>, trigger: &Trigger) -> String {
    let key = text::normalise(&trigger.text);
    let others = cx
        .analysis
        .claimants(cx.id, &key)
        .take(RIVALS_SHOWN)
        .map(|other| format!("`{}`", cx.name_of(other)))
        .collect_vec();
    let routing = routing(cx, &trigger.text);
    let also = format!(
        "**Leave this phrase to one skill.** It is also a trigger of {}.\n\n",
        md(&and_list(&others))
    );
    format!("{}{routing}", if others.is_empty() { "" } else { &also })
}

/// Who wins a request, and why.
fn routing(cx: &Context<'_>, request: &str) -> String {
    let trial =
        try_requests(cx.analysis, cx.id, vec![Request::new(request, true, Origin::Derived)])
            .remove(0);
    let verdict = match trial.lost_to() {
        _ if !trial.reliable => "The languages differ, so the router can't say who wins".to_owned(),
        Some(winner) => format!("`{}` wins", cx.name_of(winner.skill)),
        None if trial.fires() => match trial.rival.filter(|rival| rival.probability >= FIRES) {
            Some(rival) => {
                format!("This skill leads, but `{}` would also fire on", cx.name_of(rival.skill))
            }
            None => "This skill wins".to_owned(),
        },
        None => "No skill fires on".to_owned(),
    };
    let heading = format!("**{}** {}", md(&verdict), md(&quote(request)));
    let state = cx.analysis.verdict(request, Some(cx.id));
    if let Some(recorded) = state.fresh() {
        let same = recorded.votes(recorded.answer());
        let answers = count(recorded.answers.len(), "answer");
        let by = md(&recorded.by);
        return format!("{heading}\n\n*As {} by {by}: {same} of {answers}.*", recorded.evidence);
    }
    let basis = if state.is_stale() {
        "Predicted, as its verdict is stale"
    } else {
        "Predicted, and unverified"
    };
    let rival = trial.rival.iter().map(|route| (route.skill, route.probability));
    let contest = rival
        .chain([(cx.id, trial.probability)])
        .sorted_by(|a, b| b.1.total_cmp(&a.1))
        .map(|(id, probability)| {
            let why = cx.analysis.predictor().explain(&trial.query, id).to_string();
            format!(
                "- {} {}",
                percent(probability),
                md(&format!("`{}` {}", cx.name_of(id), clip(&why, 140)))
            )
        });
    format!("{heading}\n\n{}\n\n*{basis}.*", contest.collect_vec().join("\n"))
}
