//! Reads Markdown a line at a time. It needs only headings, list items and code, so it does
//! without a full parser, which would take most of the time of an edit.

use crate::base::span::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    /// With its level.
    Heading(usize),
    Item,
    Text,
    /// In a fenced block or an HTML comment.
    Code,
}

pub(super) struct Line {
    pub kind: Kind,
    /// Without the line end.
    pub span: Span,
    /// Without the indent, and without a heading's or list item's mark.
    pub content: Span,
}

impl Line {
    /// The content of a list item or a line of text.
    pub fn prose(&self) -> Option<Span> {
        matches!(self.kind, Kind::Item | Kind::Text).then(|| self.content.clone())
    }
}

pub(super) fn read(text: &str, start: usize) -> impl Iterator<Item = Line> {
    let mut at = start;
    let mut fence: Option<&str> = None;
    let mut in_comment = false;
    with_ends(&text[start..]).map(move |raw| {
        let line = raw.trim_end();
        let span = at..at + line.len();
        at += raw.len();
        let bare = line.trim_start_matches([' ', '\t', '>', '\u{a0}']);
        let (mut kind, content) = classify(bare);
        let marks = fence_marks(content);
        if let Some(open) = fence {
            kind = Kind::Code;
            if marks.is_some_and(|marks| marks == content && marks.starts_with(open)) {
                fence = None;
            }
        } else if in_comment || bare.starts_with("<!--") {
            (kind, in_comment) = (Kind::Code, !bare.contains("-->"));
        } else if marks.is_some() {
            (kind, fence) = (Kind::Code, marks);
        }
        Line { kind, content: span.end - content.len()..span.end, span }
    })
}

/// The lines of `text`, each with its LF, CRLF or CR.
fn with_ends(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match memchr::memchr2(b'\n', b'\r', text.as_bytes()) {
            Some(at) if text[at..].starts_with("\r\n") => at + 2,
            Some(at) => at + 1,
            None => text.len(),
        };
        let line;
        (line, text) = text.split_at(end);
        (end > 0).then_some(line)
    })
}

fn classify(line: &str) -> (Kind, &str) {
    let (kind, rest) = match line.as_bytes().first() {
        None => return (Kind::Blank, line),
        Some(b'#') => {
            let rest = line.trim_start_matches('#');
            (Kind::Heading(line.len() - rest.len()), Some(rest))
        }
        Some(b'-' | b'*' | b'+') => (Kind::Item, Some(&line[1..])),
        Some(b'0'..=b'9') => (
            Kind::Item,
            line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['.', ')']),
        ),
        Some(_) => (Kind::Text, None),
    };
    match rest.filter(|rest| rest.starts_with(char::is_whitespace)) {
        Some(rest) => (kind, rest.trim_start()),
        None => (Kind::Text, line),
    }
}

/// The backticks or tildes of a line that opens or closes a code block.
fn fence_marks(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (marks, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !info.contains('`')).then_some(marks)
}
