//! A skill's body as headings, sentences, lists and code. Spans are in the file.

use super::cues::{Cue, Cues};
use super::markdown;
use crate::base::span::Span;
use crate::base::text::{self, Language};
use crate::syntax::frontmatter::Frontmatter;

/// How many sentences, spread through the body, decide its language.
const SAMPLE: usize = 40;

#[derive(Default)]
pub struct Document<'a> {
    pub text: &'a str,
    pub description: String,
    pub body_start: usize,
    pub language: Language,
    pub headings: Vec<Heading>,
    /// The skill's own voice: nothing in code, or in a quoted example.
    pub sentences: Vec<Sentence>,
    pub paragraphs: Vec<Span>,
    /// Block quotations that are examples.
    pub quotations: Vec<Span>,
    /// Only the outermost.
    pub lists: Vec<List>,
    pub tables: Vec<Span>,
    pub blocks: Vec<Block>,
    pub inline_code: Vec<Span>,
    line_starts: Vec<usize>,
}

pub struct Heading {
    pub span: Span,
    pub level: usize,
    pub title: String,
    pub cues: Cues,
    /// Where its section ends, subsections included.
    pub end: usize,
    pub parent: Option<usize>,
}

pub struct Sentence {
    pub span: Span,
    /// On one line, without markup, and with a `0` for each piece of code or quotation.
    pub voice: String,
    pub words: usize,
    pub cues: Cues,
    pub in_table: bool,
    /// The cues of a bold label that opens it and does a heading's work, as in "**Output:** …".
    pub label: Cues,
}

pub struct List {
    pub is_ordered: bool,
    pub items: Vec<Span>,
}

pub struct Block {
    pub span: Span,
    /// The fence's language in lower case, or nothing.
    pub language: String,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Self {
        let frontmatter = Frontmatter::parse(text);
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let starts = ends.map(|at| at + 1).filter(|&start| start < text.len());
        let mut document = Self {
            text,
            description: frontmatter.text("description").map_or("", |it| &it.text).to_owned(),
            body_start: frontmatter.body_start,
            line_starts: [0].into_iter().chain(starts).collect(),
            ..Self::default()
        };
        markdown::read(&mut document);
        let sample = document.sentences.iter().step_by(document.sentences.len() / SAMPLE + 1);
        document.language = text::language(&itertools::join(sample.map(|it| &it.voice), " "));
        document
    }

    pub fn lines(&self) -> usize {
        self.line_starts.len()
    }

    /// From 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn lines_in(&self, span: &Span) -> usize {
        self.line_of(span.end.saturating_sub(1).max(span.start)) - self.line_of(span.start) + 1
    }

    pub fn words(&self) -> usize {
        self.sentences.iter().map(|sentence| sentence.words).sum()
    }

    pub fn body(&self) -> &'a str {
        &self.text[self.body_start..]
    }

    pub fn source(&self, span: &Span) -> &'a str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    /// A passage on one line, to show to its author.
    pub fn quote(&self, span: &Span) -> String {
        readable(self.source(span))
    }

    /// The first line of a passage.
    pub fn first_line(&self, span: &Span) -> Span {
        span.start..span.start + self.source(span).split(['\r', '\n']).next().map_or(0, str::len)
    }

    /// What stands for the whole body: its title, or else its first words.
    pub fn opening(&self) -> Span {
        let title = self.headings.first().map(|heading| heading.span.clone());
        let words = self.sentences.first().map(|sentence| sentence.span.clone());
        title.or(words).unwrap_or_else(|| self.first_line(&(0..self.text.len())))
    }

    pub fn saying(&self, cue: &str) -> impl Iterator<Item = &Sentence> + use<'_> {
        let cue = Cue::named(cue);
        self.sentences.iter().filter(move |sentence| sentence.cues.has(cue))
    }

    pub fn sentences_in(&self, span: &Span) -> &[Sentence] {
        let before = |offset| self.sentences.partition_point(|it| it.span.start < offset);
        &self.sentences[before(span.start)..before(span.end.max(span.start))]
    }

    /// The headings that `offset` stands under, innermost first. A lone title is not among them.
    pub fn headings_over(&self, offset: usize) -> impl Iterator<Item = &Heading> {
        let nearest = self.headings.partition_point(|it| it.span.start <= offset).checked_sub(1);
        std::iter::successors(nearest, |&at| self.headings[at].parent)
            .filter(|&at| at > 0 || self.headings[0].level > 1)
            .map(|at| &self.headings[at])
    }

    pub fn is_under(&self, offset: usize, cue: Cue) -> bool {
        self.headings_over(offset).any(|heading| heading.cues.has(cue))
    }
}

/// Markdown on one line, without the marks of bold text and of block quotations.
pub fn readable(source: &str) -> String {
    let lines = source.split(['\r', '\n']).map(|line| line.trim_start_matches([' ', '>']));
    text::one_line(&itertools::join(lines, " ").replace("**", ""))
}
