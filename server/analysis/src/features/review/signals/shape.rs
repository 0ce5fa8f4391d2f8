//! Size and layout, which read the same in any language.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Signal, Signals};
use crate::base::prose::quote;
use crate::base::text;
use crate::features::review::cues::Cue;
use crate::features::review::document::Document;

/// The fewest words in a sentence whose repetition is no accident.
const REPEAT_WORDS: usize = 9;
/// The most words in a paragraph that can still be skimmed.
const PARAGRAPH_WORDS: usize = 110;
/// How many times longer a section of steps or pitfalls must be, to be the one to move out.
const CORE_DISCOUNT: usize = 4;
/// Fences that hold prose or a layout, not a program.
const PROSE_FENCES: [&str; 7] = ["", "markdown", "md", "text", "txt", "plaintext", "mermaid"];

impl Signals {
    pub(super) fn add_shape(&mut self, document: &Document<'_>) {
        let lines = document.lines();
        let headings = &document.headings;
        let sections =
            headings.iter().filter(|heading| heading.parent.is_some() || heading.level > 1);
        let core = ["heading.steps", "heading.stage", "heading.pitfalls"].map(Cue::named);
        let longest = sections.max_by_key(|heading| {
            let is_core = core.iter().any(|&cue| document.is_under(heading.span.start, cue));
            (heading.end - heading.span.start) / if is_core { CORE_DISCOUNT } else { 1 }
        });
        let name = longest.map_or_else(|| "the rarely needed detail".into(), |it| quote(&it.title));
        let place = longest.map(|heading| heading.span.clone());
        self.set("lines", Signal::size(lines, place).naming(name));
        if !document.body().trim().is_empty() {
            self.set("body", Signal::size(text::word_count(document.body()), [document.opening()]));
        }

        self.set("headings", Signal::count(headings.iter().map(|heading| heading.span.clone())));
        let skips =
            headings.iter().tuple_windows().filter(|(above, it)| it.level > above.level + 1);
        self.set("skipped-levels", Signal::count(skips.map(|(_, it)| it.span.clone())));
        self.set("lines-per-heading", Signal::size(lines, None).over(headings.len()));
        let is_wall = |span: &&_| {
            document.sentences_in(span).iter().map(|it| it.words).sum::<usize>() > PARAGRAPH_WORDS
        };
        self.set(
            "long-paragraphs",
            Signal::count(document.paragraphs.iter().filter(is_wall).cloned()),
        );
        self.set("tables", Signal::count(document.tables.iter().map(|it| document.first_line(it))));

        let mut seen = FxHashSet::default();
        let long = document.sentences.iter().filter(|it| it.words >= REPEAT_WORDS && !it.in_table);
        self.set("repeats", Signal::of(long.filter(|it| !seen.insert(document.source(&it.span)))));
        self.add_code(document);
    }

    fn add_code(&mut self, document: &Document<'_>) {
        let code = document.blocks.iter().filter(|it| !PROSE_FENCES.contains(&&*it.language));
        let code = code.collect_vec();
        self.set("code-blocks", Signal::count(code.iter().map(|it| it.span.clone())));
        let code_lines = code.iter().map(|it| document.lines_in(&it.span)).sum();
        self.set("code-share", Signal::size(code_lines, None).over(document.lines()));
        let table_lines = document.tables.iter().map(|it| document.lines_in(it)).sum();
        self.set("table-share", Signal::size(table_lines, None).over(document.lines()));

        let starts = code.iter().map(|it| &it.span).chain(&document.tables);
        if let Some(first) = starts.min_by_key(|span| span.start) {
            let depth = document.line_of(first.start) - document.line_of(document.body_start);
            self.set("first-lookup", Signal::size(depth, [document.first_line(first)]));
        }
        let inline = document.inline_code.len().div_ceil(4);
        let places =
            code.iter().map(|it| it.span.clone()).chain(document.inline_code.first().cloned());
        self.set("exact", Signal::size(code.len() + inline, places));
    }
}
