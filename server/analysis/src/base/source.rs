//! The lines of a file that findings can point at.

use crate::base::span::Span;

/// A file's head, and chosen lines of the rest. Keeping whole bodies would cost more memory than
/// everything else in a library.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Source {
    /// In file order. The first is the head.
    pieces: Vec<Piece>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Piece {
    start: usize,
    line: usize,
    text: Box<str>,
}

/// A place in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position<'a> {
    /// From 0.
    pub line: usize,
    /// The whole line, without its line end.
    pub text: &'a str,
    /// The byte offset in `text`.
    pub column: usize,
}

impl<'a> Position<'a> {
    /// The place of `offset` in a whole text.
    pub fn of(text: &'a str, offset: usize) -> Self {
        let offset = text.floor_char_boundary(offset);
        let start = line_start(text, offset);
        let line = &text[start..line_end(text, offset)];
        Self { line: line_breaks(&text[..start]), text: line, column: offset - start }
    }

    /// The text of the line up to this place.
    pub fn before(&self) -> &'a str {
        &self.text[..self.column]
    }
}

impl Source {
    /// Keeps `text` to the end of the line that `head_end` is on, and the lines that `spans` touch.
    pub fn new(text: &str, head_end: usize, spans: impl IntoIterator<Item = Span>) -> Self {
        let inside = |at: usize| text.floor_char_boundary(at);
        let spans = spans.into_iter().chain(std::iter::once(0..head_end));
        let mut wanted: Vec<Span> =
            spans.map(|span| inside(span.start)..inside(span.end)).collect();
        wanted.sort_by_key(|span| span.start);
        let mut ranges: Vec<Span> = Vec::new();
        for span in wanted {
            match ranges.last_mut() {
                Some(last) if span.end <= last.end => {}
                Some(last) if span.start <= last.end => last.end = line_end(text, span.end),
                _ => ranges.push(line_start(text, span.start)..line_end(text, span.end)),
            }
        }
        let mut line = 0;
        let mut counted = 0;
        let pieces = ranges.into_iter().map(|range| {
            line += line_breaks(&text[counted..range.start]);
            counted = range.start;
            Piece { start: range.start, line, text: text[range].into() }
        });
        Self { pieces: pieces.collect() }
    }

    /// The start of the file: the frontmatter and the line after it.
    pub fn head(&self) -> &str {
        self.pieces.first().map_or("", |piece| &piece.text)
    }

    /// The place of `offset`; for an offset on a line that wasn't kept, the nearest before it.
    pub fn position(&self, offset: usize) -> Position<'_> {
        let Some(piece) = self.pieces.iter().rfind(|piece| piece.start <= offset) else {
            return Position::of("", 0);
        };
        let inside = Position::of(&piece.text, offset - piece.start);
        Position { line: piece.line + inside.line, ..inside }
    }

    /// The whole lines that `span` touches, with the offset in the file at which they start.
    pub fn lines(&self, span: &Span) -> (usize, &str) {
        let Some(piece) = self.pieces.iter().rfind(|piece| piece.start <= span.start) else {
            return (0, "");
        };
        let inside = |offset: usize| piece.text.floor_char_boundary(offset - piece.start);
        let start = line_start(&piece.text, inside(span.start));
        (piece.start + start, &piece.text[start..line_end(&piece.text, inside(span.end))])
    }
}

pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

/// Lines end at LF, CRLF or CR, as they do in editors.
fn line_breaks(text: &str) -> usize {
    let bytes = text.as_bytes();
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
    ends.filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n')).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kept_lines_have_their_places() {
        let text = "---\r\na: é\r\n---\r\n# Title\r\nskipped\rsee 😀 notes.md\nlast";
        let notes = text.find("notes").unwrap();
        let source = Source::new(text, text.find('#').unwrap(), Some(notes..notes + 8));
        assert_eq!(source.head(), "---\r\na: é\r\n---\r\n# Title");
        let place = source.position(notes);
        assert_eq!((place.line, place.before()), (5, "see 😀 "));
        assert_eq!(place, Position::of(text, notes));
        assert_eq!(source.lines(&(notes..notes + 8)).1, "see 😀 notes.md");
        assert_eq!(source.position(text.len()).line, 5);
    }

    #[test]
    fn an_empty_file_has_one_place() {
        let source = Source::new("", 0, None);
        assert_eq!(source.position(3), Position { line: 0, text: "", column: 0 });
    }
}
