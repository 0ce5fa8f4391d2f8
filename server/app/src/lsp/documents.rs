//! The text of open documents, kept in step with the editor's. The event loop owns it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use skill_analysis::suite::Format;
use skill_analysis::{Entry, EntryKind};
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent, TextDocumentItem, Url};

use crate::io::workspace::Workspace;

/// An open document at one version, as jobs and requests see it.
#[derive(Clone)]
pub struct Open {
    /// As the client spells it.
    pub uri: Url,
    /// The path that the editor opened, which a link can make differ from the entry's.
    pub file: PathBuf,
    pub version: i32,
    pub text: Arc<str>,
    /// The skill that the document is, or whose trigger tests it holds.
    pub entry: Option<Entry>,
    /// It is the entry's own file, be that a skill, a command or a manifest, and not its tests.
    pub is_skill: bool,
    rope: Rope,
}

impl Open {
    /// The byte offset of a position.
    pub fn offset(&self, position: Position) -> usize {
        self.rope.char_to_byte(index(&self.rope, position))
    }

    /// Whether both documents belong to one skill.
    pub fn shares_skill_with(&self, other: &Self) -> bool {
        match (&self.entry, &other.entry) {
            (Some(own), Some(other)) => own.file == other.file,
            _ => false,
        }
    }
}

pub struct Document {
    pub open: Arc<Open>,
    /// The text has changed since `open.text` and `open.entry` were made.
    pub unparsed: bool,
    /// The versions that the client has had no diagnostics for.
    pub unanswered: Vec<i32>,
    /// Its diagnostics may have changed, though its text hasn't.
    pub outdated: bool,
}

impl Document {
    /// Lays the text over the workspace, and gives the skill that it belongs to.
    pub fn parse(&mut self, workspace: &mut Workspace) -> Option<Entry> {
        self.unparsed = false;
        let open = Arc::make_mut(&mut self.open);
        open.text = open.rope.to_string().into();
        open.entry = workspace.set_buffer(&open.file, Some(&open.text));
        let is_data = Format::of(&open.file.to_string_lossy()).is_some();
        open.is_skill = open
            .entry
            .as_ref()
            .is_some_and(|entry| !is_data || entry.kind() == EntryKind::Manifest);
        open.entry.clone()
    }
}

/// In the order that they were last edited. Where links give one file two tabs, the library has
/// the text of the later.
#[derive(Default)]
pub struct Documents(Vec<Document>);

impl Documents {
    pub fn open(&mut self, file: PathBuf, item: TextDocumentItem) {
        self.close(&item.uri);
        let open = Open {
            uri: item.uri,
            file,
            version: item.version,
            text: Arc::default(),
            entry: None,
            is_skill: false,
            rope: Rope::from_str(&item.text),
        };
        let unanswered = vec![item.version];
        self.0.push(Document { open: Arc::new(open), unparsed: true, unanswered, outdated: false });
    }

    pub fn close(&mut self, uri: &Url) -> Option<Arc<Open>> {
        Some(self.0.remove(self.position(uri)?).open)
    }

    /// Makes the changes, unless the document isn't open or they are older than it.
    pub fn edit(&mut self, uri: &Url, version: i32, changes: &[TextDocumentContentChangeEvent]) {
        let Some(position) = self.position(uri) else { return };
        if version < self.0[position].open.version {
            return;
        }
        let mut document = self.0.remove(position);
        let open = Arc::make_mut(&mut document.open);
        open.version = version;
        for change in changes {
            let rope = &mut open.rope;
            let (start, end) = match change.range {
                Some(range) => (index(rope, range.start), index(rope, range.end)),
                None => (0, rope.len_chars()),
            };
            rope.remove(start.min(end)..start.max(end));
            rope.insert(start.min(end), &change.text);
        }
        document.unparsed = true;
        document.unanswered.push(version);
        self.0.push(document);
    }

    /// The document that most needs diagnostics: an edited one, and the latest of those.
    pub fn next_to_diagnose(&mut self) -> Option<&mut Document> {
        let edited = self.0.iter().rposition(|document| !document.unanswered.is_empty());
        let position = edited.or_else(|| self.0.iter().rposition(|document| document.outdated))?;
        Some(&mut self.0[position])
    }

    pub fn is_open(&self, uri: &Url) -> bool {
        self.position(uri).is_some()
    }

    /// Whether a file is open, under any spelling of its URI.
    pub fn has_file(&self, file: &Path) -> bool {
        self.0.iter().any(|document| document.open.file == file)
    }

    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, Document> {
        self.0.iter_mut()
    }

    pub fn snapshot(&self) -> Arc<[Arc<Open>]> {
        self.0.iter().map(|document| document.open.clone()).collect()
    }

    fn position(&self, uri: &Url) -> Option<usize> {
        self.0.iter().position(|document| document.open.uri == *uri)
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

    const TEXT: &str = "a😀b\r\nc\u{2028}d";

    fn edited(version: i32, start: (u32, u32), end: (u32, u32)) -> String {
        let mut documents = Documents::default();
        let uri = Url::parse("file:///a/SKILL.md").unwrap();
        let item = TextDocumentItem::new(uri.clone(), String::new(), 5, TEXT.into());
        documents.open("/a/SKILL.md".into(), item);
        let range = Some(Range::new(Position::new(start.0, start.1), Position::new(end.0, end.1)));
        let change = TextDocumentContentChangeEvent { range, range_length: None, text: "_".into() };
        documents.edit(&uri, version, &[change]);
        documents.snapshot()[0].rope.to_string()
    }

    #[test]
    fn positions_are_utf16_and_are_clamped() {
        assert_eq!(edited(6, (0, 3), (0, 4)), "a😀_\r\nc\u{2028}d");
        assert_eq!(edited(6, (0, 2), (0, 2)), "a_😀b\r\nc\u{2028}d");
        assert_eq!(edited(6, (0, 99), (0, 99)), "a😀b_\r\nc\u{2028}d");
        assert_eq!(edited(6, (9, 9), (1, 2)), "a😀b\r\nc\u{2028}_");
    }

    #[test]
    fn a_stale_version_is_ignored() {
        assert_eq!(edited(4, (0, 0), (0, 1)), TEXT);
    }
}
