//! Hovers. One on a finding gives its failure mode, its risk and what to do, then the evidence and
//! where it came from, and last the scores.

mod findings;

use itertools::Itertools;
use skill_analysis::description::Trigger;
use skill_analysis::prose::{and_list, clip, count, percent, quote};
use skill_analysis::{
    Basis, Consequence, Context, FIRES, FieldSpec, Origin, RIVALS_SHOWN, Request, SkillId, Span,
    Trial, known_field, text, try_requests,
};
use tower_lsp::lsp_types::{Hover, HoverContents};

use super::{Cursor, diagnostics};
use crate::lsp::convert::{self, touches};
use crate::render::markdown::markdown_message as md;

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
    let found = diagnostics::findings(&cursor.snapshot, cx);
    let whole = || (skill.anchor(), findings::on_description(cursor, cx, &found));
    if cursor.snapshot.indexed && cursor.is_on_description_key() {
        return Some(whole());
    }
    let here = found.iter().filter(|finding| touches(&finding.span, offset)).collect_vec();
    if let Some(worst) = here.first() {
        return Some((worst.span.clone(), findings::on_squiggle(cursor, cx, &here)));
    }
    if let Some((target, span)) = cursor.handoff().and_then(|_| cursor.named_skill()) {
        return Some((span, other_skill(cx, target)));
    }
    let mut fields = skill.frontmatter.fields.iter();
    let field =
        fields.find(|field| touches(&(field.key_span.start..field.value_span.end), offset))?;
    let is_listed = field.key_span == skill.anchor() || skill.listing_offset(offset).is_some();
    if !is_listed || !cursor.snapshot.indexed {
        return Some((field.key_span.clone(), field_page(known_field(&field.key)?)));
    }
    for phrase in &skill.parts.triggers {
        let span = skill.file_span(phrase.span.clone());
        if cx.is_offered() && touches(&span, offset) {
            return Some((span, trigger(cx, phrase)));
        }
    }
    Some(whole())
}

fn in_tests(cursor: &Cursor, cx: &Context<'_>) -> Option<(Span, String)> {
    let suite = diagnostics::suite(cx, &cursor.open.file)?.suite.as_ref().ok()?;
    let case = suite.cases.iter().find(|case| touches(&case.span, cursor.offset))?;
    let request = Request::new(&case.query, case.should_trigger, Origin::Authored);
    let trial = try_requests(cx.analysis, cx.id, vec![request]).remove(0);
    if !cx.is_offered() || !trial.goes_wrong() {
        return Some((case.span.clone(), routing(cx, &trial)));
    }
    let consequence = cx.consequence_of_trial(&trial);
    let evidence = md(&diagnostics::failure(cx, &trial));
    let mut parts = vec![headline(&consequence), evidence];
    parts.push(basis_line(std::slice::from_ref(&consequence.basis)));
    if matches!(consequence.basis, Basis::Unverified | Basis::Stale) {
        parts.push(contest(cx, &trial));
    }
    Some((case.span.clone(), parts.join("\n\n")))
}

/// The failure mode, the risk, and what to do.
fn headline(consequence: &Consequence) -> String {
    let Consequence { mode, level, advice, .. } = consequence;
    let advice = md(advice);
    match mode {
        Some(mode) => {
            let name = mode.name().to_lowercase();
            format!("**{mode} {name}, {level} risk** ({}). {advice}", mode.symptom())
        }
        None => format!("**A fault in the file, {level} risk.** {advice}"),
    }
}

/// Where the evidence came from.
fn basis_line(bases: &[Basis]) -> String {
    let sentence = |basis: &Basis| match basis {
        Basis::Files => "Found in the files.".to_owned(),
        Basis::Wording => "Predicted from the wording.".to_owned(),
        Basis::Unverified => {
            "Predicted, and not yet checked. \"Verify this skill\" asks a real model.".to_owned()
        }
        Basis::Stale => "Predicted, as its verdict is stale. Verify this skill again.".to_owned(),
        Basis::Verdict { evidence, by } => format!("As {evidence} by {}.", md(by)),
    };
    format!("*{}*", bases.iter().unique().map(sentence).join(" "))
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

fn trigger(cx: &Context<'_>, trigger: &Trigger) -> String {
    let request = Request::new(&trigger.text, true, Origin::Derived);
    let routing = routing(cx, &try_requests(cx.analysis, cx.id, vec![request])[0]);
    let key = text::normalise(&trigger.text);
    let others = cx.analysis.claimants(cx.id, &key).take(RIVALS_SHOWN);
    let others = and_list(others.map(|other| format!("`{}`", cx.label_of(other))));
    if others.is_empty() {
        return routing;
    }
    format!("{routing}\n\nIt is also a trigger of {}.", md(&others))
}

/// Who wins a request, and why.
fn routing(cx: &Context<'_>, trial: &Trial) -> String {
    let request = &trial.request.text;
    let verdict = match trial.lost_to() {
        _ if !trial.reliable => "The languages differ, so the router can't say who wins".to_owned(),
        Some(winner) => format!("`{}` wins", cx.label_of(winner.skill)),
        None if trial.fires() => match trial.rival.filter(|rival| rival.probability >= FIRES) {
            Some(rival) => {
                format!("This skill leads, but `{}` would also fire on", cx.label_of(rival.skill))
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
    format!("{heading}\n\n{}\n\n*{basis}.*", contest(cx, trial))
}

/// The router's chance for this skill and its best rival, with the words behind each.
fn contest(cx: &Context<'_>, trial: &Trial) -> String {
    let mut chances = vec![(cx.id, trial.probability)];
    chances.extend(trial.rival.map(|route| (route.skill, route.probability)));
    chances.sort_by(|a, b| b.1.total_cmp(&a.1));
    let item = |(id, probability): (SkillId, f32)| {
        let why = cx.analysis.predictor().explain(&trial.query, id).to_string();
        let words = format!("`{}` {}", cx.label_of(id), clip(&why, 140));
        format!("- {} {}", percent(probability), md(&words))
    };
    chances.into_iter().map(item).join("\n")
}
