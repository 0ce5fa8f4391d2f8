//! The hovers that are about findings: on a squiggle, and on the description as a whole.

use std::cmp::Reverse;

use itertools::{Itertools, izip};
use skill_analysis::prose::{clip, count};
use skill_analysis::rules::heuristics::is_hint;
use skill_analysis::{
    Basis, Conflict, Consequence, Context, Finding, Grade, HEURISTIC_NAMES, Level, Risk, RuleId,
    SkillId,
};

use super::{basis_line, headline};
use crate::lsp::convert::touches;
use crate::lsp::features::{Cursor, lens, near_paths};
use crate::render::markdown::markdown_message as md;

/// The most findings of one failure mode, and the most rivals, in a hover.
const SHOWN: usize = 3;
/// The overlap from which a rival that isn't the nearest is worth a line.
const NEAR: u8 = 10;

/// One way to fail, and the evidence for it.
struct Section {
    /// That of its worst finding.
    consequence: Consequence,
    evidence: Vec<String>,
    bases: Vec<Basis>,
}

impl Section {
    fn of_risk(risk: &Risk) -> Self {
        let consequence = Consequence {
            mode: Some(risk.mode),
            level: risk.level,
            advice: risk.fix.clone().unwrap_or_default(),
            basis: Basis::Wording,
        };
        let evidence = risk.evidence.iter().take(1).cloned().collect();
        Self { consequence, evidence, bases: vec![Basis::Wording] }
    }

    fn markdown(&self) -> String {
        let evidence = self.evidence.iter().map(|line| format!("- {}", md(line))).join("\n");
        paragraphs([headline(&self.consequence), evidence, basis_line(&self.bases)])
    }
}

/// The hover on the squiggles of `findings`, which come worst first.
pub fn on_squiggle(cursor: &Cursor, cx: &Context<'_>, findings: &[&Finding]) -> String {
    let mut parts = sections(cursor, cx, findings).iter().map(Section::markdown).collect_vec();
    let overlaps = findings.iter().filter(|finding| finding.rule == RuleId::OVERLAP);
    let rivals = overlaps.filter_map(|finding| finding.rival).take(SHOWN);
    parts.push(rivals.map(|rival| scores(cx, rival)).join("\n"));
    paragraphs(parts)
}

/// The whole skill: its raised risks, then the hints, then the scores.
pub fn on_description(cursor: &Cursor, cx: &Context<'_>, findings: &[Finding]) -> String {
    let (hints, others): (Vec<&Finding>, Vec<&Finding>) =
        findings.iter().partition(|finding| is_hint(finding) && finding.trial.is_none());
    let bears_on_loading = |finding: &&Finding| {
        finding.rule.rule().failure.is_some() || touches(&finding.span, cursor.offset)
    };
    let others = others.into_iter().filter(bears_on_loading).collect_vec();
    let mut sections = sections(cursor, cx, &others);
    let mut low = Vec::new();
    for risk in cx.risks(findings) {
        if sections.iter().any(|section| section.consequence.mode == Some(risk.mode)) {
            continue;
        }
        match risk.level {
            Level::Low => low.push(format!("{} {}", risk.mode, risk.mode.name().to_lowercase())),
            _ => sections.push(Section::of_risk(&risk)),
        }
    }
    sections.sort_by_key(|section| Reverse(section.consequence.level));

    let mut parts = sections.iter().map(Section::markdown).collect_vec();
    if cx.entry.manual_only() {
        parts.push("**Manual-only.** The agent never chooses it, so it has no rivals.".into());
    } else if sections.is_empty() {
        parts.push("**F1 to F6: low risk.** Nothing needs to change.".into());
        parts.push(basis_line(&[Basis::Unverified]));
    }
    if !hints.is_empty() {
        parts.push("Optional hints, which don't lower the health score:".into());
        let hints = hints.iter().sorted_by_key(|hint| &hint.message);
        parts.push(hints.map(|hint| format!("- {}", md(&hint.message))).join("\n"));
    }
    if cx.is_offered() {
        let mut sentences = tests_without_hints(cx);
        if !sections.is_empty() && !low.is_empty() {
            sentences.insert(0, format!("Low risk: {}.", low.join(", ")));
        }
        if !cx.analysis.embedder().available() {
            sentences.push("With no model, scores go by words alone.".into());
        }
        parts.push(sentences.join(" "));
    }
    parts.push(lens::figures(cx, findings));
    let mut nearest = Vec::new();
    for &(rival, overlap) in cx.rivals().iter().take(SHOWN) {
        if nearest.is_empty() || overlap >= NEAR {
            nearest.push(scores(cx, rival));
        }
    }
    parts.push(nearest.join("\n"));
    paragraphs(parts)
}

/// A section for each failure mode of `findings`, in their order.
fn sections(cursor: &Cursor, cx: &Context<'_>, findings: &[&Finding]) -> Vec<Section> {
    let mut explained = Vec::new();
    for &finding in findings {
        let mut consequence = cx.consequence(finding);
        if let Some(fix) = near_paths::fix(cursor, cx, finding) {
            consequence.advice = fix.title;
        }
        explained.push((finding, consequence));
    }
    let mut sections = Vec::new();
    for (_, worst) in explained.iter().unique_by(|(_, it)| it.mode.map(|mode| mode as u8)) {
        let mut members = explained.iter().filter(|(_, it)| it.mode == worst.mode).collect_vec();
        // Beside an overlap, this only says it again.
        if members.iter().any(|(finding, _)| finding.rule == RuleId::OVERLAP) {
            members.retain(|(finding, _)| finding.rule != RuleId::NO_BOUNDARY);
        }
        let mut evidence = Vec::new();
        let mut bases = Vec::new();
        for (finding, consequence) in members.iter().take(SHOWN) {
            let is_shown_already = cursor.snapshot.abilities.hovers_diagnostics
                && touches(&finding.span, cursor.offset);
            if !is_shown_already {
                evidence.push(finding.message.clone());
            }
            if evidence.len() < 2 && bases.is_empty() {
                evidence.extend(rivals_words(cx, finding));
            }
            bases.push(consequence.basis.clone());
        }
        if members.len() > SHOWN {
            evidence.push(format!("And {}.", count(members.len() - SHOWN, "more finding")));
        }
        sections.push(Section { consequence: worst.clone(), evidence, bases });
    }
    sections
}

/// The words of the other description that an overlap points to, unless its message quotes them.
fn rivals_words(cx: &Context<'_>, finding: &Finding) -> Option<String> {
    if finding.rule != RuleId::OVERLAP {
        return None;
    }
    let place = finding.related.first()?;
    let rival = cx.analysis.skill(place.skill);
    let start = rival.listing_offset(place.span.start)?;
    let end = rival.listing_offset(place.span.end).unwrap_or(rival.listing.len());
    let words = rival.listing.get(start..end)?;
    if finding.message.contains(words) {
        return None;
    }
    Some(format!("`{}` says \"{}\"", rival.name, clip(words, 140)))
}

/// "Passed: T1, T3." and the same for those that were skipped.
fn tests_without_hints(cx: &Context<'_>) -> Vec<String> {
    let mut sentences = Vec::new();
    for (grade, label) in [(Grade::Pass, "Passed"), (Grade::Skipped, "Skipped")] {
        let tests = izip!(cx.heuristics().all(), HEURISTIC_NAMES);
        let mut names = tests.filter(|(test, _)| test.result == grade).map(|(_, (name, _))| name);
        let names = names.join(", ");
        if !names.is_empty() {
            sentences.push(format!("{label}: {names}."));
        }
    }
    sentences
}

fn scores(cx: &Context<'_>, rival: SkillId) -> String {
    let known = cx.conflicts().iter().find(|conflict| conflict.b == rival).cloned();
    let pair = known.unwrap_or_else(|| Conflict::new(cx.analysis, cx.id, rival)).pair;
    let parts = pair.collision;
    let line = format!(
        "`{}`: overlap {}, collision score {:.2} (text {:.2}, triggers {:.2}, keywords {:.2})",
        cx.label_of(rival),
        pair.overlap,
        parts.score,
        parts.cosine,
        parts.triggers,
        parts.keywords
    );
    format!("- {}", md(&line))
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).join("\n\n")
}
