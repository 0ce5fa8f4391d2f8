//! The text of open documents, kept in step with the editor's.

use dashmap::DashMap;
use ropey::Rope;
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent, Url};

#[derive(Default)]
pub struct Documents(DashMap<Url, Document>);

struct Document {
    version: i32,
    rope: Rope,
}

impl Documents {
    pub fn open(&self, uri: Url, version: i32, text: &str) {
        self.0.insert(uri, Document { version, rope: Rope::from_str(text) });
    }

    pub fn close(&self, uri: &Url) {
        self.0.remove(uri);
    }

    /// The document's text after the changes; `None` if it isn't open, or they are older than it.
    pub fn change(
        &self,
        uri: &Url,
        version: i32,
        changes: &[TextDocumentContentChangeEvent],
    ) -> Option<String> {
        let mut document = self.0.get_mut(uri).filter(|document| version >= document.version)?;
        document.version = version;
        let rope = &mut document.rope;
        for change in changes {
            let (start, end) = change.range.map_or((0, rope.len_chars()), |range| {
                (index(rope, range.start), index(rope, range.end))
            });
            rope.remove(start.min(end)..start.max(end));
            rope.insert(start.min(end), &change.text);
        }
        Some(rope.to_string())
    }

    /// The byte offset of a position.
    pub fn offset(&self, uri: &Url, position: Position) -> Option<usize> {
        let rope = &self.0.get(uri)?.rope;
        Some(rope.char_to_byte(index(rope, position)))
    }
}

/// The index of a position's character. One past a line's end is that end, and one inside a
/// surrogate pair is the pair's start.
fn index(rope: &Rope, position: Position) -> usize {
    let Some(line) = rope.get_line(position.line as usize) else { return rope.len_chars() };
    let line_end = line
        .chars_at(line.len_chars())
        .reversed()
        .take_while(|character| matches!(character, '\r' | '\n'));
    let column = line.utf16_cu_to_char((position.character as usize).min(line.len_utf16_cu()));
    rope.line_to_char(position.line as usize) + column.min(line.len_chars() - line_end.count())
}

#[cfg(test)]
mod tests {
    use tower_lsp::lsp_types::Range;

    use super::*;

    fn changed(version: i32, start: (u32, u32), end: (u32, u32)) -> Option<String> {
        let documents = Documents::default();
        let uri = Url::parse("file:///a/SKILL.md").unwrap();
        documents.open(uri.clone(), 5, "a😀b\r\nc\u{2028}d");
        let range = Range::new(Position::new(start.0, start.1), Position::new(end.0, end.1));
        documents.change(
            &uri,
            version,
            &[TextDocumentContentChangeEvent {
                range: Some(range),
                range_length: None,
                text: "_".into(),
            }],
        )
    }

    #[test]
    fn positions_are_utf16_and_are_clamped() {
        assert_eq!(changed(6, (0, 3), (0, 4)).unwrap(), "a😀_\r\nc\u{2028}d");
        assert_eq!(changed(6, (0, 2), (0, 2)).unwrap(), "a_😀b\r\nc\u{2028}d");
        assert_eq!(changed(6, (0, 99), (0, 99)).unwrap(), "a😀b_\r\nc\u{2028}d");
        assert_eq!(changed(6, (9, 9), (1, 2)).unwrap(), "a😀b\r\nc\u{2028}_");
    }

    #[test]
    fn a_stale_version_is_ignored() {
        assert_eq!(changed(4, (0, 0), (0, 1)), None);
    }
}
