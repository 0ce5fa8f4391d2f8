//! Scores one dimension: it starts at 5, and each check that falls short takes points off.

use itertools::Itertools;
use serde::Serialize;

use super::document::{Document, readable};
use super::rubric::{Check, Dimension, Group};
use super::signals::{Signal, Signals};
use super::tone::{self, Rewrite};
use crate::base::prose::clip;
use crate::base::span::Span;
use crate::base::text::Language;

/// The lowest score that counts as a strength.
pub const GOOD: u8 = 4;
/// The fewest lost points that are worth a mention.
const NOTABLE: f64 = 0.3;
const LINES_CITED: usize = 6;

const QUOTE_LENGTH: usize = 240;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Score {
    pub name: &'static str,
    pub group: Group,
    /// From 1 to 5. `None` is "not judged".
    pub score: Option<u8>,
    /// Whether its signals only hint at what it is meant to measure.
    pub weak_proxy: bool,
    /// The lines of the main file that the score rests on, from 1.
    pub lines: Vec<usize>,
    /// What earned it, weightiest first.
    pub merits: Vec<String>,
    /// What lowered it, costliest first, or why it wasn't judged.
    pub shortfalls: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub dimension: &'static str,
    pub score: u8,
    pub line: usize,
    /// The passage at fault, or the one nearest to where something is missing.
    pub quote: String,
    pub problem: String,
    pub criterion: &'static str,
    pub change: String,
    pub rewrite: Option<Rewrite>,
    /// How much the change would help: more for a lower score, and less for a weak proxy.
    #[serde(skip)]
    pub(super) worth: f64,
}

struct Outcome<'a> {
    check: &'static Check,
    signal: &'a Signal,
    lost: f64,
}

pub fn judge(
    dimension: &'static Dimension,
    signals: &Signals,
    document: &Document<'_>,
) -> (Score, Vec<Finding>) {
    let mut score = Score {
        name: &dimension.name,
        group: dimension.group,
        score: None,
        weak_proxy: dimension.weak,
        lines: Vec::new(),
        merits: Vec::new(),
        shortfalls: Vec::new(),
    };
    if dimension.needs.as_ref().is_some_and(|needed| signals.get(needed).is_none()) {
        score.shortfalls.push(match document.language {
            Language::English => "the skill gives no evidence either way".into(),
            _ => "the body is not in English".into(),
        });
        return (score, Vec::new());
    }
    let outcomes = dimension.checks.iter().filter_map(|check| {
        let signal = signals.get(&check.signal)?;
        Some(Outcome { check, signal, lost: check.cost * check.range.share(signal.value) })
    });
    let outcomes = outcomes.sorted_by(|a, b| b.lost.total_cmp(&a.lost)).collect_vec();
    let lost: f64 = outcomes.iter().map(|outcome| outcome.lost).sum();
    let points = (5.0 - lost).round().clamp(1.0, 5.0) as u8;
    let (short, met) = outcomes.split_at(outcomes.partition_point(|it| it.lost >= NOTABLE));
    let met = met.iter().filter(|it| it.lost < it.check.cost / 4.0 && it.check.met.is_some());
    let met = met.sorted_by(|a, b| b.check.cost.total_cmp(&a.check.cost)).collect_vec();

    let cited =
        short.iter().chain(met.iter().copied()).flat_map(|it| it.signal.places.iter().take(2));
    let lines = cited.map(|place| document.line_of(place.start)).unique().take(LINES_CITED);
    score.lines = lines.sorted().collect();
    score.score = Some(points);
    score.merits =
        met.iter().filter_map(|it| Some(it.signal.fill(it.check.met.as_ref()?))).collect();
    score.shortfalls = short.iter().map(|it| it.signal.fill(&it.check.unmet)).collect();

    let sure = outcomes.iter().filter(|outcome| outcome.check.is_sure(outcome.signal.value));
    let findings = sure.map(|outcome| {
        let (place, rewrite) = outcome.place(signals, document, dimension.group);
        Finding {
            dimension: &dimension.name,
            score: points,
            line: document.line_of(place.start),
            quote: clip(&document.quote(&place), QUOTE_LENGTH),
            problem: outcome.signal.fill(&outcome.check.unmet),
            criterion: &dimension.criterion,
            change: outcome.signal.fill(&outcome.check.change),
            rewrite,
            worth: (lost.min(4.0) + outcome.lost) * if dimension.weak { 0.5 } else { 1.0 },
        }
    });
    let findings = findings.collect_vec();
    if score.lines.is_empty() {
        let opening = document.line_of(document.opening().start);
        score.lines.push(findings.first().map_or(opening, |finding| finding.line));
    }
    (score, findings)
}

impl Outcome<'_> {
    /// The passage to quote. For tone, one that can be rewritten comes first.
    fn place(
        &self,
        signals: &Signals,
        document: &Document<'_>,
        group: Group,
    ) -> (Span, Option<Rewrite>) {
        // When more is better, the signal's places are what the skill does well.
        let faults = if self.check.range.rises() { &self.signal.places[..] } else { &[] };
        let near = self.check.near.as_ref().and_then(|name| signals.get(name));
        let mut places = faults.iter().chain(near.into_iter().flat_map(|near| &near.places));
        let first = places.clone().next().cloned().unwrap_or_else(|| document.opening());
        if group != Group::Tone {
            return (first, None);
        }
        let rewritten = |place: &Span| {
            let source = document.source(place);
            let rewrite = tone::rewrite(source);
            let shown = rewrite.map(|it| Rewrite { sentence: readable(&it.sentence), ..it })?;
            (source.len() <= QUOTE_LENGTH).then(|| (place.clone(), Some(shown)))
        };
        places.find_map(rewritten).unwrap_or((first, None))
    }
}

/// By score, then by what the change is worth.
pub fn worst_first(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(|a, b| a.score.cmp(&b.score).then(b.worth.total_cmp(&a.worth)));
    findings
}
