//! Lines of a file, with their places.

use crate::base::span::Span;

/// One line. It ends at LF, CRLF or CR.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    /// The line without its line end.
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub next: usize,
}

impl<'a> Line<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn indent(&self) -> &'a str {
        &self.text[..self.text.len() - self.text.trim_start().len()]
    }

    /// The line without the white space around it.
    pub fn content(&self) -> Span {
        let start = self.start + self.indent().len();
        start..start + self.text.trim().len()
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    pub fn is_comment(&self) -> bool {
        self.text.trim_start().starts_with('#')
    }

    /// The key and the colon of a line like `key: value`, however badly the colon is spaced.
    pub fn key(&self) -> Option<(Span, Span)> {
        let content = self.text.trim_start();
        let length = content.find(|c: char| !(c.is_ascii_alphanumeric() || "_-.".contains(c)))?;
        let after = content[length..].trim_start();
        let colon = after.chars().next().filter(|c| matches!(c, ':' | '：'))?;
        let start = self.content().start;
        let at = self.end() - after.len();
        (length > 0).then(|| (start..start + length, at..at + colon.len_utf8()))
    }
}

/// The lines of `text[within]`.
pub(crate) fn lines(text: &str, within: Span) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut start = within.start;
    std::iter::from_fn(move || {
        let rest = text.get(start..within.end).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let ending = if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        let next = within.end.min(start + length + ending);
        let line = Line { text: &rest[..length], start, next };
        start = next;
        Some(line)
    })
}

/// The line that holds `at`.
pub(crate) fn line_at(text: &str, at: usize) -> Line<'_> {
    let start = memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..at]).map_or(0, |end| end + 1);
    lines(text, start..text.len()).next().unwrap_or(Line { text: "", start, next: start })
}

/// The line end that `text` uses first.
pub(crate) fn line_end(text: &str) -> &str {
    let first = line_at(text, 0);
    Some(&text[first.end()..first.next]).filter(|end| !end.is_empty()).unwrap_or("\n")
}

/// `span` without the white space at its ends.
pub(crate) fn trim(text: &str, span: Span) -> Span {
    let end = span.start + text[span.clone()].trim_end().len();
    end - text[span].trim().len()..end
}
