//! Finds the stages of a procedure.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::cues::Cue;
use super::document::{Document, Heading, List};
use crate::base::span::Span;
use crate::base::text::grammar::{self, Form};

/// The fewest items of a list that make a procedure.
const LEAST_ITEMS: usize = 3;

static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([^0-9]{0,14}?)([0-9]{1,2}|[一二三四五六七八九])(.?)").expect("a valid pattern")
});

pub struct Stage {
    /// Its heading, or its first line.
    pub title: Span,
    pub span: Span,
    /// The number in its heading.
    pub number: Option<usize>,
}

/// The stages, by the first of the ways of writing them that the skill uses.
pub fn find(document: &Document<'_>) -> Vec<Stage> {
    let ways = [numbered_headings, labelled_paragraphs, list_items, subheadings];
    ways.iter().map(|way| way(document)).find(|stages| stages.len() > 1).unwrap_or_default()
}

fn numbered_headings(document: &Document<'_>) -> Vec<Stage> {
    let steps = Cue::named("heading.steps");
    let stage = Cue::named("heading.stage");
    let numbered = document.headings.iter().filter_map(|it| Some((it, number(it, stage)?)));
    let families = numbered.into_group_map_by(|(heading, _)| (heading.parent, heading.level));
    let is_procedure = |family: &Vec<(&Heading, usize)>| {
        let first = family[0].0;
        let orders = family.iter().filter(|(heading, _)| opens_with_verb(&heading.title)).count();
        let mut above = document.headings_over(first.span.start).skip(1);
        let is_named = first.cues.has(stage) || above.any(|heading| heading.cues.has(steps));
        family.len() > 1 && (is_named || orders * 3 > family.len() * 2)
    };
    let procedures = families.into_values().filter(is_procedure).flatten();
    let mut stages: Vec<Stage> = Vec::new();
    for (heading, number) in procedures.sorted_by_key(|(heading, _)| heading.span.start) {
        if stages.last().is_none_or(|outer| outer.span.end <= heading.span.start) {
            let title = heading.span.clone();
            let span = heading.span.start..heading.end;
            stages.push(Stage { title, span, number: Some(number) });
        }
    }
    stages
}

/// Paragraphs that open with "**Step 1:**" and the like.
fn labelled_paragraphs(document: &Document<'_>) -> Vec<Stage> {
    let stage = Cue::named("heading.stage");
    let labelled = document.sentences.iter().filter(|it| it.label.has(stage)).collect_vec();
    let stages = labelled.iter().enumerate().map(|(at, label)| {
        let start = label.span.start;
        let next = labelled.get(at + 1).map_or(document.text.len(), |it| it.span.start);
        let end = document.headings_over(start).next().map_or(next, |it| it.end.min(next));
        Stage { title: label.span.clone(), span: start..end, number: None }
    });
    stages.collect()
}

/// Sections that give orders, under a heading such as "Workflow".
fn subheadings(document: &Document<'_>) -> Vec<Stage> {
    let steps = Cue::named("heading.steps");
    let is_step = |heading: &&Heading| {
        let parent = heading.parent.map(|at| &document.headings[at]);
        parent.is_some_and(|it| it.level > 1 && it.cues.has(steps))
            && opens_with_verb(&heading.title)
    };
    let stage =
        |it: &Heading| Stage { title: it.span.clone(), span: it.span.start..it.end, number: None };
    document.headings.iter().filter(is_step).map(stage).collect()
}

/// The longest numbered list that is a procedure.
fn list_items(document: &Document<'_>) -> Vec<Stage> {
    let steps = Cue::named("heading.steps");
    let ordered = document.lists.iter().filter(|it| it.is_ordered && it.items.len() >= LEAST_ITEMS);
    let (named, others): (Vec<&List>, Vec<&List>) =
        ordered.partition(|list| document.is_under(list.items[0].start, steps));
    let rules = Cue::named("heading.rules");
    let gives_orders = |list: &&List| {
        let orders = list.items.iter().filter(|item| opens_with_verb(document.source(item)));
        orders.count() * 2 > list.items.len() && !document.is_under(list.items[0].start, rules)
    };
    let longest = |lists: Vec<&List>| {
        let list = lists.into_iter().rev().max_by_key(|list| list.items.len());
        list.map(|list| list.items.clone())
    };
    let items =
        longest(named).or_else(|| longest(others.into_iter().filter(gives_orders).collect()));
    let stage = |span: Span| Stage { title: document.first_line(&span), span, number: None };
    items.into_iter().flatten().map(stage).collect()
}

/// The number of a heading such as "2. Build" or "Phase 2".
fn number(heading: &Heading, stage: Cue) -> Option<usize> {
    let found = NUMBERED.captures(&heading.title)?;
    let is_bare = !found[1].contains(char::is_alphabetic) && ".):、．".contains(&found[3]);
    let numeral = || "一二三四五六七八九".find(&found[2]).map(|at| at / '一'.len_utf8() + 1);
    (is_bare || heading.cues.has(stage)).then(|| found[2].parse().ok().or_else(numeral))?
}

/// Whether the first word is a verb that gives an order.
pub fn opens_with_verb(text: &str) -> bool {
    let word = text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    word.and_then(|word| grammar::verb(&word.to_lowercase()))
        .is_some_and(|(_, form)| form == Form::Base)
}
