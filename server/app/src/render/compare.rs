//! The conflict between two skills, as it is shown.

use std::borrow::Cow;

use serde::Serialize;
use skill_analysis::compare::{Ambiguous, Resolution, Strategy};
use skill_analysis::prose::{and_list, percent, quote};
use skill_analysis::{Analysis, Band, Class, Collision, Evidence, Severity, Shape};

use crate::render::page::Page;

/// The most shared keywords that a page lists.
const KEYWORDS_SHOWN: usize = 10;

/// A conflict report, as it is shown.
#[derive(Serialize)]
pub struct Comparison<'a> {
    a: &'a str,
    b: &'a str,
    pub names: [Cow<'a, str>; 2],
    overlap: u8,
    evidence: Evidence,
    band: Band,
    class: Option<Class>,
    collision: f32,
    collision_band: Severity,
    collision_parts: Collision,
    shape: Option<Shape>,
    request: Option<&'a str>,
    phrases: Option<[&'a str; 2]>,
    shared_triggers: &'a [String],
    shared_keywords: &'a [String],
    reasons: &'a [String],
    needs_both_plugins: bool,
    ambiguous_query: Option<&'a Ambiguous>,
    strategy: Option<Strategy>,
    advice: &'a str,
    wordings: Vec<Reworded<'a>>,
    overlap_after: Option<u8>,
}

#[derive(Serialize)]
pub struct Reworded<'a> {
    name: &'a str,
    path: &'a str,
    excludes: Option<&'a str>,
    gives_up: &'a [String],
    before: &'a str,
    description: &'a str,
}

impl<'a> Comparison<'a> {
    pub fn new(analysis: &'a Analysis, resolution: &'a Resolution) -> Self {
        let conflict = &resolution.conflict;
        let pair = &resolution.conflict.pair;
        let wordings = resolution.wordings.iter().map(|side| Reworded {
            name: &analysis.skill(side.skill).name,
            path: &analysis.entry(side.skill).path,
            excludes: side.excludes.as_deref(),
            gives_up: &side.gives_up,
            before: &analysis.skill(side.skill).listing,
            description: &side.description,
        });
        Self {
            a: &analysis.entry(conflict.a).path,
            b: &analysis.entry(conflict.b).path,
            names: [conflict.a, conflict.b].map(|id| analysis.label(id)),
            overlap: pair.overlap,
            evidence: pair.evidence,
            band: conflict.band,
            class: conflict.class,
            collision: pair.collision.score,
            collision_band: conflict.collision_band,
            collision_parts: pair.collision,
            shape: pair.shape,
            request: pair.request.as_deref(),
            phrases: pair.phrases.as_ref().map(|both| both.each_ref().map(|it| it.text.as_str())),
            shared_triggers: &pair.shared_triggers,
            shared_keywords: &pair.shared_keywords,
            reasons: &pair.reasons,
            needs_both_plugins: conflict.needs_both_plugins,
            ambiguous_query: resolution.ambiguous.as_ref(),
            strategy: resolution.strategy,
            advice: &resolution.advice,
            wordings: wordings.collect(),
            overlap_after: resolution.overlap_after,
        }
    }

    pub fn show(&self, page: &mut Page) {
        let class = self.class.map(|class| format!(", {class}")).unwrap_or_default();
        let Collision { score, cosine, triggers, keywords } = self.collision_parts;
        let ambiguous = self.ambiguous_query.map(|Ambiguous { query, origin, probabilities }| {
            let [a, b] = &self.names;
            let [first, second] = probabilities.map(percent);
            format!("\"{query}\" ({origin}): {a} {first}, {b} {second}")
        });
        let keywords_shown =
            &self.shared_keywords[..self.shared_keywords.len().min(KEYWORDS_SHOWN)];
        page.facts([
            ("Overlap", format!("{} of 100 ({}{class})", self.overlap, self.band)),
            ("Because", self.reasons.join("; ")),
            (
                "Collision",
                format!(
                    "{score:.2} ({}) = 0.50 × wording {cosine:.2} + 0.35 × triggers {triggers:.2} \
                     + 0.15 × keywords {keywords:.2}",
                    self.collision_band
                ),
            ),
            ("Shared triggers", and_list(self.shared_triggers.iter().map(|phrase| quote(phrase)))),
            ("Shared keywords", keywords_shown.join(", ")),
            ("Most ambiguous", ambiguous.unwrap_or_default()),
            ("Strategy", self.strategy.map(|strategy| strategy.to_string()).unwrap_or_default()),
        ]);
        if self.needs_both_plugins {
            page.paragraph("They meet only where both plugins are installed.");
        }
        page.paragraph(self.advice);
        for side in &self.wordings {
            page.paragraph(&format!("New description of `{}` ({}):", side.name, side.path));
            page.quotation(side.description);
            page.diff(super::rewrite::diff(side.before, side.description));
        }
    }
}
