//! What is measured in a skill, by name. A signal that can't be measured is absent, not zero.

mod content;
mod files;
mod listing;
mod procedure;
mod shape;
mod voice;

use std::collections::BTreeMap;

use super::cues::Cue;
use super::document::{Document, Sentence};
use crate::base::prose::{count, percent};
use crate::base::span::Span;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Signal {
    pub value: f64,
    /// Where it shows in the main file.
    pub places: Vec<Span>,
    /// What a message should name: a section, some files, a few words.
    pub what: String,
}

impl Signal {
    fn new(value: impl Into<f64>, places: impl IntoIterator<Item = Span>) -> Self {
        Self { value: value.into(), places: places.into_iter().collect(), what: String::new() }
    }

    fn size(size: usize, places: impl IntoIterator<Item = Span>) -> Self {
        Self::new(size as f64, places)
    }

    /// How many places there are.
    fn count(places: impl IntoIterator<Item = Span>) -> Self {
        let signal = Self::new(0, places);
        Self { value: signal.places.len() as f64, ..signal }
    }

    fn of<'a>(sentences: impl IntoIterator<Item = &'a Sentence>) -> Self {
        Self::count(sentences.into_iter().map(|sentence| sentence.span.clone()))
    }

    fn over(self, total: usize) -> Self {
        Self { value: self.value / total.max(1) as f64, ..self }
    }

    fn naming(self, what: impl Into<String>) -> Self {
        Self { what: what.into(), ..self }
    }

    /// A message with `{what}`, `{n}`, `{%}`, `{noun}` or `{only noun}` filled in.
    pub fn fill(&self, template: &str) -> String {
        let mut pieces = template.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for (slot, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
            filled += &match slot {
                "what" => self.what.clone(),
                "n" => rounded(self.value).to_string(),
                "%" => percent(self.value as f32),
                noun => match (self.value.round() as usize, noun.strip_prefix("only ")) {
                    (0, few) => count(0, few.unwrap_or(noun)).replacen('0', "no", 1),
                    (number, Some(noun)) => format!("only {}", count(number, noun)),
                    (number, None) => count(number, noun),
                },
            };
            filled += rest;
        }
        filled
    }
}

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

#[derive(Default)]
pub struct Signals(BTreeMap<&'static str, Signal>);

impl Signals {
    /// The signals that need nothing but the file's text, tone apart.
    pub fn of_body(document: &Document<'_>) -> Self {
        let mut signals = Self::default();
        for (name, cue) in Cue::all().filter(|(_, cue)| cue.covers(document.language)) {
            let sentences = document.sentences.iter();
            if name.starts_with("says.") {
                signals.set(name, Signal::of(sentences.filter(|it| it.cues.has(cue))));
            } else if name.starts_with("heading.") {
                let sections = document.headings.iter().enumerate();
                let sections =
                    sections.filter(|(at, it)| (*at > 0 || it.level > 1) && it.cues.has(cue));
                let labels = sentences.filter(|it| it.label.has(cue)).map(|it| it.span.clone());
                signals.set(
                    name,
                    Signal::count(sections.map(|(_, it)| it.span.clone()).chain(labels)),
                );
            }
        }
        signals.add_shape(document);
        signals.add_content(document);
        signals.add_procedure(document);
        signals
    }

    pub fn get(&self, name: &str) -> Option<&Signal> {
        self.0.get(name)
    }

    pub fn values(&self) -> BTreeMap<&'static str, f64> {
        self.0.iter().map(|(name, signal)| (*name, rounded(signal.value))).collect()
    }

    fn set(&mut self, name: &'static str, signal: Signal) {
        self.0.insert(name, signal);
    }

    fn places(&self, name: &str) -> impl Iterator<Item = Span> + use<> {
        self.get(name).map(|signal| signal.places.clone()).into_iter().flatten()
    }

    /// Counts the places of other signals together, if the first of them was measured.
    fn combine(&mut self, name: &'static str, parts: &[&str]) {
        if self.get(parts[0]).is_some() {
            self.set(name, Signal::count(parts.iter().flat_map(|part| self.places(part))));
        }
    }
}
