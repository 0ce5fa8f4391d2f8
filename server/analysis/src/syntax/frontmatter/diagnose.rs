//! Names the mistake in one broken value, and reads what its author meant.

use super::comments::end_of_prose;
use super::lines::{line_at, lines};
use super::problem::{Problem, ProblemKind};
use super::scalar::read_loosely;
use super::value::{Item, Style, Value};
use crate::base::span::Span;

/// The characters that may follow a backslash in double quotes, beside `x`, `u` and `U`.
const ESCAPES: &str = "0abtnvfre \t\"/\\N_LP\r\n";

/// Reads the value at `span`, which is trimmed and not empty, under a key indented by `indent`.
pub(super) fn diagnose(text: &str, span: Span, indent: usize) -> (Item, Option<Problem>) {
    let first = line_at(text, span.start);
    let unindented = lines(text, first.start..span.end)
        .filter(|line| !line.is_blank() && line.content().start >= span.start)
        .find(|line| line.indent().len() <= indent)
        .map(|line| Problem::new(ProblemKind::Unindented, line.content()));
    let source = &text[span.clone()];
    let header = source.split(['#', '\r', '\n']).next().unwrap_or_default().trim_end();
    if header.starts_with(['|', '>']) && header[1..].chars().all(|c| "+-123456789".contains(c)) {
        let style = if header.starts_with('|') { Style::Literal } else { Style::Folded };
        let content = first.next.min(span.end)..span.end;
        let value = Value::Scalar(read_loosely(text, content.clone(), style, false));
        let mut written = lines(text, content).filter(|line| !line.is_blank());
        let depth = written.next().map_or(0, |line| line.indent().len());
        let shallow = written.find(|line| line.indent().len() < depth);
        let shallow = shallow.map(|line| Problem::new(ProblemKind::Unindented, line.content()));
        return (Item { span, value }, unindented.or(shallow));
    }
    if source.starts_with(['"', '\'']) {
        return quoted(text, span);
    }
    let one_line = span.end <= first.end();
    let end = end_of_prose(text, span.start, span.end);
    let mistake = plain_mistake(&text[span.start..end], one_line)
        .map(|(kind, at)| Problem::new(kind, span.start + at..span.start + at + 1));
    let mistake = mistake.into_iter().chain(unindented).min_by_key(|problem| problem.span.start);
    (loose(text, span.start..end), mistake)
}

fn loose(text: &str, span: Span) -> Item {
    // Text on a block header's own line is meant without the header.
    let header = ["> ", ">- ", "| ", "|- "].iter().find(|it| text[span.clone()].starts_with(**it));
    let content = span.start + header.map_or(0, |header| header.len())..span.end;
    Item { span, value: Value::Scalar(read_loosely(text, content, Style::Plain, false)) }
}

/// The first character that an unquoted value can't hold.
fn plain_mistake(source: &str, one_line: bool) -> Option<(ProblemKind, usize)> {
    let with = source.chars().next()?;
    if "[]{}@`*&!%|>,".contains(with) || source.starts_with("- ") || source.starts_with("? ") {
        return Some((ProblemKind::Opening { with, one_line }, 0));
    }
    let white = |c| matches!(c, ' ' | '\t' | '\r' | '\n');
    source.match_indices([':', '#']).find_map(|(at, found)| {
        if found == ":" {
            let ends_key = source[at + 1..].chars().next().is_none_or(white);
            ends_key.then_some((ProblemKind::Colon { one_line }, at))
        } else {
            (!one_line && source[..at].ends_with(white)).then_some((ProblemKind::Hash, at))
        }
    })
}

/// The offset of the quote that YAML takes to close the one that opens `source`.
fn first_closing(source: &str) -> Option<usize> {
    let bytes = source.as_bytes();
    let quote = *bytes.first().filter(|quote| b"\"'".contains(quote))?;
    let mut at = 1;
    loop {
        match (quote, *bytes.get(at)?, bytes.get(at + 1)) {
            (b'"', b'\\', _) | (b'\'', b'\'', Some(b'\'')) => at += 2,
            (_, found, _) if found == quote => return Some(at),
            _ => at += 1,
        }
    }
}

/// The end of the quoted value that opens `text[within]`, if no more than a comment follows it.
pub(super) fn closing_quote(text: &str, within: Span) -> Option<usize> {
    let end = within.start + first_closing(&text[within.clone()])? + 1;
    let after = text[end..line_at(text, end).end()].trim();
    (after.is_empty() || after.starts_with('#')).then_some(end)
}

fn quoted(text: &str, span: Span) -> (Item, Option<Problem>) {
    let start = span.start;
    let style =
        if text[start..].starts_with('"') { Style::DoubleQuoted } else { Style::SingleQuoted };
    let at = |kind, offset: usize| Some(Problem::new(kind, start + offset..start + offset + 1));
    let inside = |content: Span, end, escapes| {
        let value = Value::Scalar(read_loosely(text, content, style, escapes));
        Item { span: start..end, value }
    };
    if let Some(end) = closing_quote(text, span.clone()) {
        let bad = if style == Style::DoubleQuoted { bad_escape(&text[start..end]) } else { None };
        let mistake = bad.and_then(|offset| at(ProblemKind::BadEscape, offset));
        return (inside(start + 1..end - 1, end, false), mistake);
    }
    let end = end_of_prose(text, start, span.end);
    let source = &text[start..end];
    let Some(closing) = first_closing(source) else {
        return (inside(start + 1..end, end, true), at(ProblemKind::UnclosedQuote, 0));
    };
    // `"Tides" or "moon"` opens with a quoted phrase; `"Says "tides" or so"` has quotes within.
    let phrase = !source[..closing].ends_with([' ', '(', ':'])
        && !source[closing + 1..].starts_with(|c: char| c.is_alphanumeric())
        && source.matches(style.quote()).count().is_multiple_of(2);
    let item = if source.ends_with(style.quote()) && !phrase {
        inside(start + 1..end - 1, end, true)
    } else {
        loose(text, start..end)
    };
    (item, at(ProblemKind::InnerQuote, closing))
}

fn bad_escape(source: &str) -> Option<usize> {
    let mut characters = source.char_indices();
    while let Some((at, _)) = characters.find(|&(_, c)| c == '\\') {
        let digits = match characters.next()?.1 {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            known if ESCAPES.contains(known) => continue,
            _ => return Some(at),
        };
        let code = source.get(at + 2..at + 2 + digits);
        if !code.is_some_and(|code| code.bytes().all(|digit| digit.is_ascii_hexdigit())) {
            return Some(at);
        }
    }
    None
}
