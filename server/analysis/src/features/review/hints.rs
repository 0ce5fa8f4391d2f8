//! The findings that belong to one line, from a skill's text alone.

use itertools::Itertools;

use super::document::Document;
use super::rubric::{Group, RUBRIC};
use super::signals::Signals;
use super::tone::{self, ToneTarget};
use crate::base::span::{Edit, Span};

/// The most hints of one kind, as a page of the same remark helps nobody.
const MOST_EACH: usize = 25;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hint {
    /// In the file.
    pub span: Span,
    pub dimension: &'static str,
    pub message: String,
    /// Replaces the sentence with its rewrite. Only tone has one, and only where a pattern is safe.
    pub edit: Option<Edit>,
}

/// In file order, at most one for a sentence.
pub fn hints(text: &str) -> Vec<Hint> {
    let document = Document::parse(text);
    let mut signals = Signals::of_body(&document);
    signals.add_tone(&document, ToneTarget::of(&document, None));
    let mut hints = Vec::new();
    for dimension in &RUBRIC.dimensions {
        for check in &dimension.checks {
            let Some((message, signal)) = check.hint.as_ref().zip(signals.get(&check.signal))
            else {
                continue;
            };
            hints.extend(signal.places.iter().take(MOST_EACH).map(|span| {
                let is_tone = dimension.group == Group::Tone;
                let rewrite = is_tone.then(|| tone::rewrite(document.source(span))).flatten();
                Hint {
                    span: span.clone(),
                    dimension: &dimension.name,
                    message: message.clone(),
                    edit: rewrite.map(|it| Edit::replace(span.clone(), it.sentence)),
                }
            }));
        }
    }
    hints.sort_by_key(|hint| (hint.span.start, hint.edit.is_none()));
    hints.into_iter().dedup_by(|a, b| a.span == b.span).collect()
}
