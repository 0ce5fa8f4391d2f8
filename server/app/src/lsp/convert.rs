//! The engine's offsets, paths and severities in the protocol's terms.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use skill_analysis::{Position as SourcePosition, Severity, Source, Span};
use tower_lsp::lsp_types::{DiagnosticSeverity, MarkupContent, MarkupKind, Position, Range, Url};

/// The file that a URI names. `git:` and other schemes name none, though they hold a path.
pub fn path(uri: &Url) -> Option<PathBuf> {
    let path = (uri.scheme() == "file").then(|| uri.to_file_path().ok())??;
    Some(dunce::simplified(&path).components().collect())
}

pub fn uri(file: &Path) -> Option<Url> {
    Url::from_file_path(file).ok()
}

/// A range in a skill's file. Editors drop a byte order mark when they open a file, so it only
/// takes a column if the file is `open` and the mark is in its buffer.
pub fn range(source: &Source, span: &Span, open: bool) -> Range {
    Range::new(
        position(source.position(span.start), open),
        position(source.position(span.end), open),
    )
}

/// A range in an open document's whole text.
pub fn text_range(text: &str, span: &Span) -> Range {
    file_range(text, span, true)
}

/// As [`range`], in a file's whole text.
pub fn file_range(text: &str, span: &Span, open: bool) -> Range {
    let position = |offset| position(SourcePosition::of(text, offset), open);
    Range::new(position(span.start), position(span.end))
}

fn position(place: SourcePosition<'_>, keep_mark: bool) -> Position {
    let before =
        if keep_mark { place.before() } else { place.before().trim_start_matches('\u{feff}') };
    Position::new(place.line as u32, before.encode_utf16().count() as u32)
}

pub fn severity(severity: Severity) -> DiagnosticSeverity {
    match severity {
        Severity::Critical => DiagnosticSeverity::ERROR,
        Severity::High => DiagnosticSeverity::WARNING,
        Severity::Medium => DiagnosticSeverity::INFORMATION,
        Severity::Low => DiagnosticSeverity::HINT,
    }
}

/// Markdown for a client that shows it, and else its text alone.
pub fn markup(markdown: String, shows_markdown: bool) -> MarkupContent {
    if shows_markdown {
        return MarkupContent { kind: MarkupKind::Markdown, value: markdown };
    }
    let mut text = String::new();
    for event in Parser::new(&markdown) {
        match event {
            Event::Text(piece) | Event::Code(piece) => text += &piece,
            Event::Start(Tag::Item) => text += "- ",
            Event::End(TagEnd::Paragraph) => text += "\n\n",
            Event::End(TagEnd::Item | TagEnd::List(_)) | Event::SoftBreak => text += "\n",
            _ => {}
        }
    }
    MarkupContent { kind: MarkupKind::PlainText, value: text.trim_end().to_owned() }
}

/// Whether a cursor at `offset` is in `span`, or just after it.
pub fn touches(span: &Span, offset: usize) -> bool {
    (span.start..=span.end).contains(&offset)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_file_is_one_path() {
        let path_of = |text| path(&Url::parse(text).unwrap());
        assert_eq!(path_of("file:///a%20b/%5bx%5d/SKILL.md"), Some("/a b/[x]/SKILL.md".into()));
        assert_eq!(path_of("file:///a%20b/[x]//SKILL.md"), Some("/a b/[x]/SKILL.md".into()));
        assert_eq!(path_of("git:///a/SKILL.md"), None);
    }
}
