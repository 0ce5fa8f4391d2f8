//! Finds the place in the file of each character of a scalar.

use super::lines::{lines, trim};
use super::value::{Scalar, Style};
use crate::base::span::Span;

fn is_white(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n')
}

/// Places `value`, which a parser read from `text` at `at`, past any quote or block header.
/// Also returns where the value's last character ends.
pub(super) fn place(text: &str, mut at: usize, value: &str, style: Style) -> (Scalar, usize) {
    let mut scalar = Scalar::empty(style, at);
    let kept = trim(value, 0..value.len());
    let mut done = 0;
    while let Some(wanted) = value[done..].chars().next() {
        let Some(found) = text[at..].chars().next() else { break };
        let (spelt, read) = step(&text[at..], &value[done..], (found, wanted), style);
        let read = value.ceil_char_boundary(done + read) - done;
        let spelt = text.ceil_char_boundary(at + spelt) - at;
        if read > 0 && kept.contains(&done) {
            scalar.push(&value[done..done + read], at..at + spelt);
        }
        (at, done) = (at + spelt, done + read);
    }
    (scalar, at)
}

/// How many bytes of `source` spell how many bytes of `value`, given the first character of each.
fn step(source: &str, value: &str, (found, wanted): (char, char), style: Style) -> (usize, usize) {
    let white = |text: &str| text.len() - text.trim_start_matches(is_white).len();
    match (found, style) {
        ('\\', Style::DoubleQuoted) => match source[1..].chars().next() {
            Some('\r' | '\n') => (1 + white(&source[1..]), 0),
            Some('x') => (4, wanted.len_utf8()),
            Some('u') => (6, wanted.len_utf8()),
            Some('U') => (10, wanted.len_utf8()),
            _ => (2, wanted.len_utf8()),
        },
        ('\'', Style::SingleQuoted) => (2, 1),
        _ if !is_white(found) && found == wanted => {
            let same = source.bytes().zip(value.bytes());
            let length = same.take_while(|&(a, b)| a == b && a.is_ascii_alphanumeric()).count();
            let length = length.max(found.len_utf8());
            (length, length)
        }
        _ if !is_white(found) => (0, wanted.len_utf8()),
        _ if !is_white(wanted) => (white(source), 0),
        _ => {
            let gap = white(source);
            let breaks = lines(source, 0..gap).filter(|line| line.next > line.end()).count();
            match breaks {
                0 => (gap, gap.min(white(value))),
                _ if style.is_block() => (gap, white(value)),
                _ => (gap, (breaks - 1).clamp(1, white(value))),
            }
        }
    }
}

/// Reads `text[span]` as its author meant it, though it is not valid in its `style`.
/// Where `escapes` is false, a backslash stands for itself unless a quote follows it.
pub(super) fn read_loosely(text: &str, span: Span, style: Style, escapes: bool) -> Scalar {
    let span = trim(text, span);
    let mut scalar = Scalar::empty(style, span.start);
    scalar.broken = true;
    let mut previous_end = None;
    let mut blanks = 0;
    for line in lines(text, span) {
        if line.is_blank() {
            blanks += 1;
            continue;
        }
        let Span { start: mut at, end } = line.content();
        if let Some(previous_end) = previous_end.replace(end) {
            let breaks = "\n".repeat(blanks + usize::from(style == Style::Literal));
            scalar.push(if breaks.is_empty() { " " } else { &breaks }, previous_end..at);
        }
        blanks = 0;
        while at < end {
            let (meant, length) = match (style, text[at..end].get(..2)) {
                (Style::SingleQuoted, Some("''" | "\\'")) => ("'", 2),
                (Style::DoubleQuoted, Some("\\\"")) => ("\"", 2),
                (Style::DoubleQuoted, Some("\\'")) => ("'", 2),
                (Style::DoubleQuoted, Some("\\\\")) => ("\\", 2),
                (Style::DoubleQuoted, Some("\\n")) if escapes && at + 2 < end => ("\n", 2),
                _ => {
                    let character = &text[at..text.ceil_char_boundary(at + 1)];
                    (character, character.len())
                }
            };
            scalar.push(meant, at..at + length);
            at += length;
        }
    }
    scalar
}
