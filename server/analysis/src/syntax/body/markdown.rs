//! The parts of a body that rules look at, as pulldown-cmark finds them.

use std::borrow::Cow;

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use crate::base::source::{line_end, line_start};
use crate::base::span::Span;

/// Code blocks and HTML comments give no parts.
pub(super) enum Part {
    /// Comes before the code and links that are on it.
    Line(Line),
    /// Inside the backticks.
    Code(Span),
    /// Where a link or an image points, without a `#fragment`.
    Target(Span),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// With its level.
    Heading(usize),
    /// The first line of a list item.
    Item,
    /// The first line of any other paragraph.
    Paragraph,
    /// A later line of a paragraph or a list item.
    Continuation,
}

/// A line of a heading or of prose.
pub(super) struct Line {
    pub kind: Kind,
    pub is_indented: bool,
    /// Without the indent, the line end, and a heading's or list item's mark.
    pub content: Span,
}

impl Line {
    /// The content of any line but a heading.
    pub fn prose(&self) -> Option<Span> {
        match self.kind {
            Kind::Heading(_) => None,
            _ => Some(self.content.clone()),
        }
    }
}

/// `body` as the parser should see it. Every byte keeps its offset.
///
/// A lone CR ends a line, and a no-break space is a space. Authors wrap instructions in tags of
/// their own, which would turn the Markdown inside into HTML, so a tag that opens a line is text.
pub(super) fn normalised(body: &str) -> Cow<'_, str> {
    let bytes = body.as_bytes();
    let mut text = Cow::Borrowed(body);
    for at in memchr::memchr3_iter(b'\r', 0xC2, b'<', bytes) {
        let rest = &body[at..];
        let plain = match bytes[at] {
            b'\r' if !rest.starts_with("\r\n") => "\n",
            0xC2 if rest.starts_with('\u{a0}') => "  ",
            b'<' if !rest.starts_with("<!--") && opens_line(body, at) => "(",
            _ => continue,
        };
        text.to_mut().replace_range(at..at + plain.len(), plain);
    }
    text
}

fn opens_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with(['\n', '\r'])
}

/// Calls `visit` with each part of a [`normalised`] body that starts at `start` in its file.
pub(super) fn read(body: &str, start: usize, mut visit: impl FnMut(Part)) {
    let in_file = |span: Span| start + span.start..start + span.end;
    let mut kind = Kind::Paragraph;
    // Where the last line, or the code block that is being passed over, ends.
    let mut seen_until = 0;
    for (event, span) in Parser::new(body).into_offset_iter() {
        let inline = match event {
            Event::Text(_) | Event::InlineHtml(_) | Event::Start(Tag::Emphasis | Tag::Strong) => {
                None
            }
            Event::Code(_) => Some(Part::Code(in_file(inside_backticks(body, &span)))),
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => target(body, &span, link_type, &dest_url).map(|it| Part::Target(in_file(it))),
            block => {
                match block {
                    Event::Start(Tag::Heading { level, .. }) => {
                        kind = Kind::Heading(level as usize)
                    }
                    Event::Start(Tag::Item) => kind = Kind::Item,
                    Event::Start(Tag::CodeBlock(_)) => seen_until = span.end,
                    Event::End(
                        TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item | TagEnd::CodeBlock,
                    ) => kind = Kind::Paragraph,
                    _ => {}
                }
                continue;
            }
        };
        if span.start >= seen_until {
            seen_until = line_end(body, span.start);
            let line = &body[span.start..seen_until];
            visit(Part::Line(Line {
                kind,
                is_indented: body[line_start(body, span.start)..].starts_with([' ', '\t']),
                content: in_file(span.start..span.start + line.trim_end().len()),
            }));
            kind = Kind::Continuation;
        }
        if let Some(part) = inline {
            visit(part);
        }
    }
}

fn inside_backticks(body: &str, code: &Span) -> Span {
    let ticks = body[code.clone()].bytes().take_while(|&byte| byte == b'`').count();
    code.start + ticks..code.end - ticks
}

/// Where the path of `url` stands in an inline link.
fn target(body: &str, link: &Span, link_type: LinkType, url: &str) -> Option<Span> {
    if link_type != LinkType::Inline {
        return None;
    }
    let path = url.split('#').next()?;
    let after_label = link.start + body[link.clone()].rfind("](")?;
    let start = after_label + body[after_label..link.end].find(path)?;
    Some(start..start + path.len())
}
