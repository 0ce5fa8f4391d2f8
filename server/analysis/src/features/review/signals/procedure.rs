//! Stages, their checks, the questions put to the user, and what comes out at the end.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{Signal, Signals};
use crate::base::prose::quote;
use crate::features::review::cues::Cue;
use crate::features::review::document::{Document, Sentence};
use crate::features::review::stages::{self, Stage};

static PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[A-Za-z>}\]][./][A-Za-z<{\[]").expect("a valid pattern"));

/// The names of the tools with which hosts put a question to the user.
const QUESTION_TOOLS: [&str; 4] =
    ["AskUserQuestion", "ask_user", "askQuestions", "request_user_input"];
/// How far, in bytes, a command or a safeguard may stand from the risky step that it pins down.
const NEARBY: usize = 300;

impl Signals {
    pub(super) fn add_procedure(&mut self, document: &Document<'_>) {
        self.add_stages(document, &stages::find(document));
        self.add_questions(document);
        self.add_output(document);
        self.combine("done", &["heading.done", "says.done"]);
        self.combine("recovery", &["says.failure", "heading.errors"]);
        self.combine("scope", &["heading.scope", "says.scope"]);

        let guards = [Cue::named("says.approval"), Cue::named("says.ban")];
        let code = document.blocks.iter().map(|block| &block.span).chain(&document.inline_code);
        let code = code.map(|span| span.start).sorted().collect_vec();
        let is_loose = |sentence: &&Sentence| {
            let near = sentence.span.start..sentence.span.end + NEARBY;
            let next = code.get(code.partition_point(|&start| start < near.start));
            let is_guard = |it: &Sentence| guards.iter().any(|&guard| it.cues.has(guard));
            !sentence.in_table
                && !next.is_some_and(|start| near.contains(start))
                && !document.sentences_in(&near).iter().any(is_guard)
        };
        if self.get("says.risky").is_some() {
            self.set("loose-risks", Signal::of(document.saying("says.risky").filter(is_loose)));
        }
    }

    fn add_stages(&mut self, document: &Document<'_>, stages: &[Stage]) {
        let title = |stage: &Stage| stage.title.clone();
        self.set("stages", Signal::count(stages.iter().map(title)));
        let headed = stages.iter().filter(|stage| stage.number.is_some());
        self.set("stage-headings", Signal::count(headed.map(title)));
        let lines = stages.iter().map(|stage| document.lines_in(&stage.span)).sum();
        self.set("stage-share", Signal::size(lines, None).over(document.lines()));
        let Some(last) = stages.last() else { return };
        self.set("last-stage", Signal::count([title(last)]));
        let words =
            stages.iter().map(|it| crate::base::text::word_count(document.source(&it.span))).sum();
        let thinnest = stages.iter().min_by_key(|stage| stage.span.len()).map(title);
        self.set("stage-words", Signal::size(words, None).over(stages.len()));
        self.set("thinnest-stage", Signal::count(thinnest));
        let jumps = stages.iter().tuple_windows().filter(|(before, stage)| {
            before.number.zip(stage.number).is_some_and(|(before, number)| number > before + 1)
        });
        self.set("numbering-gaps", Signal::count(jumps.map(|(_, stage)| title(stage))));

        let cues = ["says.check", "says.failure"].map(Cue::named);
        if cues[0].covers(document.language) {
            let is_checked = |stage: &&Stage| {
                let mut sentences = document.sentences_in(&stage.span).iter();
                sentences.any(|sentence| cues.iter().any(|&cue| sentence.cues.has(cue)))
            };
            let unchecked = stages.iter().filter(|stage| !is_checked(stage));
            let signal = Signal::count(unchecked.map(title)).over(stages.len());
            let first =
                signal.places.first().map(|title| document.quote(title)).unwrap_or_default();
            self.set(
                "unchecked-stages",
                signal.naming(quote(first.trim_start_matches(['#', ' ']))),
            );
        }
    }

    fn add_questions(&mut self, document: &Document<'_>) {
        let tools = QUESTION_TOOLS.iter().flat_map(|tool| document.text.match_indices(tool));
        self.set("question-tool", Signal::count(tools.map(|(at, tool)| at..at + tool.len())));
        self.combine("asks", &["says.ask", "question-tool"]);
        if let Some(asks) = self.get("asks").cloned() {
            self.set("asks-per-stage", asks.over(self.places("stages").count().max(4)));
        }
        let is_question = |item: &&_| {
            document.source(item).trim_end().trim_end_matches(['"', '*']).ends_with(['?', '？'])
        };
        let runs =
            document.lists.iter().map(|list| list.items.iter().filter(is_question).collect_vec());
        let longest = runs.max_by_key(Vec::len).unwrap_or_default();
        self.set("question-run", Signal::count(longest.into_iter().cloned()));
    }

    fn add_output(&mut self, document: &Document<'_>) {
        let output = Cue::named("heading.output");
        if !output.covers(document.language) {
            return;
        }
        self.combine("output", &["heading.output", "says.output"]);
        let is_layout = |language: &str| ["markdown", "md"].contains(&language);
        let blocks = document.blocks.iter().filter(|block| {
            let is_bare =
                block.language.is_empty() && document.source(&block.span).contains("\n## ");
            is_bare || is_layout(&block.language) || document.is_under(block.span.start, output)
        });
        let tables = document.tables.iter().filter(|table| document.is_under(table.start, output));
        let files =
            document.inline_code.iter().filter(|it| document.source(it).contains("template"));
        // A layout may stand in the body itself, as prose with [blanks] to fill in.
        let from = self.places("heading.output").next().map_or(usize::MAX, |it| it.start);
        let blanks =
            document.sentences.iter().filter(|it| it.span.start > from && it.voice.contains('['));
        let blanks = blanks.map(|it| &it.span);
        let templates = blocks.map(|block| &block.span).chain(tables).chain(blanks).chain(files);
        self.set("template", Signal::count(templates.cloned()));
        let saved =
            document.saying("says.save").filter(|it| PATH.is_match(document.source(&it.span)));
        self.set("destination", Signal::of(saved.chain(document.saying("says.reply"))));
    }
}
