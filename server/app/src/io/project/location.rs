//! Where a finding is in the input that the user gave.

use serde::Serialize;
use skill_analysis::{SkillId, Span};

use super::Project;

/// A value further into its line than this is shown without the line.
const LONGEST_LEAD: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Range {
    pub start: Point,
    pub end: Point,
}

/// Lines and columns start at 1, and columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Point {
    pub line: usize,
    pub column: usize,
}

/// A place, with the text around it.
pub struct Excerpt<'a> {
    pub range: Range,
    /// From the start of the range's first line. It is empty when there is nothing to show.
    pub lines: &'a str,
    /// The range, in `lines`.
    pub underlined: Span,
}

impl Project {
    /// The file that a skill is written in: its own, or a list.
    pub fn file(&self, id: SkillId) -> &str {
        self.listed.get(id).map_or(&self.analysis.entry(id).path, |listed| listed.path())
    }

    /// The place in [`file`](Self::file) of a finding's span.
    pub fn range(&self, id: SkillId, span: &Span) -> Range {
        self.excerpt(id, span).range
    }

    pub fn excerpt(&self, id: SkillId, span: &Span) -> Excerpt<'_> {
        let skill = self.analysis.skill(id);
        if let Some(listed) = self.listed.get(id) {
            return listed.excerpt(skill, span);
        }
        let [start, end] = [span.start, span.end].map(|offset| {
            let place = skill.source.position(offset);
            Point { line: place.line + 1, column: place.before().chars().count() + 1 }
        });
        let (offset, lines) = skill.source.lines(span);
        let inside = |at: usize| lines.floor_char_boundary(at.saturating_sub(offset));
        let underlined = inside(span.start)..inside(span.end);
        Excerpt { range: Range { start, end }, lines, underlined }
    }
}

impl<'a> Excerpt<'a> {
    /// `part` of a one-line value, which stands at `value` in `text` and begins at `first`.
    pub(super) fn of_value(text: &'a str, value: Span, first: Point, part: Span) -> Self {
        let [start, end] = [part.start, part.end].map(|at| Point {
            column: first.column + text[value.start..value.start + at].chars().count(),
            ..first
        });
        let range = Range { start, end };
        // A minified manifest is all one line.
        if first.column > LONGEST_LEAD {
            return Self { range, lines: "", underlined: 0..0 };
        }
        let line = text[..value.start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let tail = &text[value.end..text.floor_char_boundary(value.end + LONGEST_LEAD)];
        let line_end = value.end + tail.find(['\n', '\r']).unwrap_or(tail.len());
        let lead = value.start - line;
        Self { range, lines: &text[line..line_end], underlined: lead + part.start..lead + part.end }
    }
}

/// Turns offsets into points in one pass over a text.
pub(super) struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    point: Point,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, point: Point { line: 1, column: 1 } }
    }

    /// `offset` is no less than the one before.
    pub fn at(&mut self, offset: usize) -> Point {
        for (at, character) in self.text[self.offset..offset].char_indices() {
            let Point { line, column } = self.point;
            self.point = match character {
                '\r' if self.text[self.offset + at..].starts_with("\r\n") => self.point,
                '\n' | '\r' => Point { line: line + 1, column: 1 },
                _ => Point { line, column: column + 1 },
            };
        }
        self.offset = offset;
        self.point
    }
}
