//! Spells a new value for a field, in its author's style.

use super::lines::{line_at, line_end, lines};
use super::value::{Field, Scalar, Style};
use crate::base::span::{Edit, Span};

/// The width for a folded block whose one short line shows no width of its own.
const USUAL_WIDTH: usize = 80;
/// Lines narrower than this were broken for their sense, not to fit a width.
const LEAST_WIDTH: usize = 60;

/// Whether some YAML reader takes this word, unquoted, for a boolean, null, number or date.
pub fn needs_quotes(word: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let in_number = |c: char| c.is_ascii_hexdigit() || "-_.:xo".contains(c);
    KEYWORDS.contains(&word.to_ascii_lowercase().as_str())
        || word.starts_with(|c: char| c.is_ascii_digit()) && word.chars().all(in_number)
}

/// Ways to give `field` the text `value`, as new file texts, the least disruptive first.
/// Some may be wrong: the caller reads each back.
pub(super) fn spellings<'a>(
    head: &'a str,
    field: &'a Field,
    value: &'a str,
) -> impl Iterator<Item = String> + 'a {
    let old = field.value.scalar();
    let writer = Writer::new(head, field);
    let in_place = old.filter(|old| !old.broken).map(|old| writer.in_place(old, value));
    let single = value.contains(['"', '\\']) && !value.contains(['\'', '\n']);
    let styles = [
        Some(old.map_or(Style::Plain, |old| old.style)),
        single.then_some(Style::SingleQuoted),
        Some(Style::DoubleQuoted),
    ];
    // A long value that is reworded becomes a folded block, sooner than gain quotes or escapes.
    let is_long = value.chars().count() > USUAL_WIDTH && !value.contains('\n');
    let reworded = old.filter(|old| is_long && !old.style.is_block() && old.text != value);
    let folded = reworded.map(|_| writer.folded(value));
    let gains_escapes = reworded.is_some_and(|old| {
        old.style == Style::DoubleQuoted && Edit::between(&old.text, value).text.contains('"')
    });
    let first = if gains_escapes { [folded, in_place] } else { [in_place, folded] };
    let afresh = styles.into_iter().flatten().map(move |style| writer.afresh(style, value));
    first.into_iter().flatten().chain(afresh)
}

struct Writer<'a> {
    head: &'a str,
    field: &'a Field,
    eol: &'a str,
    /// What the value's further lines start with.
    indent: String,
    /// The width that the author wraps this value to, if any.
    width: Option<usize>,
}

impl<'a> Writer<'a> {
    fn new(head: &'a str, field: &'a Field) -> Self {
        let key_line = line_at(head, field.key_span.start);
        let outer = key_line.indent().len();
        let end = field.value_span.end;
        let below = lines(head, key_line.next..end).filter(|line| !line.is_blank());
        let inner = below.map(|line| line.indent()).find(|indent| indent.len() > outer);
        let indent = " ".repeat(inner.map_or(outer + 2, |indent| indent.chars().count()));
        let width = field.value.scalar().and_then(|old| {
            let span = old.span();
            let written = lines(head, line_at(head, span.start).start..span.end);
            let widest = written.clone().map(|line| line.text.chars().count()).max()?;
            match (old.style, written.count()) {
                (Style::Literal, _) => None,
                (Style::Folded, 1) if widest <= USUAL_WIDTH => Some(USUAL_WIDTH),
                (_, 1) => None,
                _ => Some(if widest < LEAST_WIDTH { USUAL_WIDTH } else { widest }),
            }
        });
        Self { head, field, eol: line_end(head), indent, width }
    }

    /// Changes only the characters that differ.
    fn in_place(&self, old: &Scalar, value: &str) -> String {
        let Edit { mut span, text } = Edit::between(&old.text, value);
        let mut new = span.start..span.start + text.len();
        // White space is spelt a run at a time, so take whole runs.
        let white = [' ', '\t', '\n'];
        let before = span.start - old.text[..span.start].trim_end_matches(white).len();
        let after = &old.text[span.end..];
        let after = after.len() - after.trim_start_matches(white).len();
        let joins = |edge: Option<char>| edge.is_none_or(|c| white.contains(&c));
        let removed = &old.text[span.clone()];
        let loose = |edge: fn(&str) -> Option<char>| {
            joins(edge(&text)) || (!removed.is_empty() && joins(edge(removed)))
        };
        let left = loose(|it| it.chars().next());
        let right = loose(|it| it.chars().next_back());
        let before = if left { before } else { 0 };
        let after = if right { after } else { 0 };
        span = span.start - before..span.end + after;
        new = new.start - before..new.end + after;
        let spelt = self.spell(value, new, old.style, &self.breaks(value));
        self.splice(old.file_span(span), &spelt, old.style)
    }

    /// Writes the whole value again, breaking its lines where they were broken.
    fn afresh(&self, style: Style, value: &str) -> String {
        let spelt = self.spell(value, 0..value.len(), style, &self.breaks(value));
        let span = self.field.value_span.clone();
        let key_line = line_at(self.head, self.field.key_span.start);
        let gap = if self.head[..span.start].ends_with(':') {
            " "
        } else if span.start == line_at(self.head, span.start).start {
            &self.indent
        } else {
            ""
        };
        let was_block = self.head[span.clone()].starts_with(['|', '>']);
        let header =
            if was_block { &self.head[span.start..key_line.end().max(span.start)] } else { "" };
        let spelt = if style.is_block() && was_block {
            format!("{header}{}{}{spelt}", self.eol, self.indent)
        } else {
            format!("{gap}{0}{spelt}{0}", style.quote())
        };
        let span =
            span.start..span.end.max(if style.is_block() { span.start + header.len() } else { 0 });
        if self.field.value.scalar().is_some_and(|old| old.text == value) {
            return Edit::replace(span, spelt).apply(self.head);
        }
        self.splice(span, &spelt, style)
    }

    /// Writes the whole value as a folded block.
    fn folded(&self, value: &str) -> String {
        let mut block = format!(": >-{}{}", self.eol, self.indent);
        let mut column = self.indent.len();
        let mut at = 0;
        for word in value.split(' ') {
            let length = word.chars().count();
            if at > 0 && column + 1 + length > USUAL_WIDTH && can_break(value, at - 1) {
                block.extend([self.eol, &self.indent]);
                column = self.indent.len();
            } else if at > 0 {
                block.push(' ');
                column += 1;
            }
            block += word;
            column += length;
            at += word.len() + 1;
        }
        Edit::replace(self.field.key_span.end..self.field.value_span.end, block).apply(self.head)
    }

    /// The spaces in `value`, outside what changed, at which the old value's lines end.
    fn breaks(&self, value: &str) -> Vec<usize> {
        let Some(old) = self.field.value.scalar() else { return Vec::new() };
        let change = Edit::between(&old.text, value);
        let spaces = old.text.match_indices(' ').map(|(at, _)| at);
        spaces
            .filter(|&at| self.head[old.file_span(at..at + 1)].contains(['\r', '\n']))
            .filter(|at| !change.span.contains(at))
            .map(|at| {
                if at < change.span.start { at } else { at + change.text.len() - change.span.len() }
            })
            .filter(|&at| can_break(value, at))
            .collect()
    }

    /// `value[part]` as `style` spells it, with a line break for each space in `breaks`.
    fn spell(&self, value: &str, part: Span, style: Style, breaks: &[usize]) -> String {
        let mut out = String::new();
        for (at, c) in value[part.clone()].char_indices().map(|(at, c)| (part.start + at, c)) {
            match (c, style) {
                (' ', _) if style != Style::Literal && breaks.binary_search(&at).is_ok() => {
                    out.extend([self.eol, &self.indent]);
                }
                ('\n', Style::DoubleQuoted) => out.push_str("\\n"),
                ('\n', _) => {
                    out.push_str(self.eol);
                    if !value[at + 1..].starts_with('\n') {
                        out.extend([
                            if style == Style::Literal { "" } else { self.eol },
                            &self.indent,
                        ]);
                    }
                }
                ('\'', Style::SingleQuoted) => out.push_str("''"),
                ('"' | '\\', Style::DoubleQuoted) => out.extend(['\\', c]),
                (_, Style::DoubleQuoted)
                    if c.is_control() || "\u{2028}\u{2029}\u{feff}".contains(c) =>
                {
                    out.push_str(&format!("\\u{:04X}", u32::from(c)));
                }
                _ => out.push(c),
            }
        }
        out
    }

    /// Puts `spelt` at `span`, and wraps the lines that this makes too wide.
    fn splice(&self, span: Span, spelt: &str, style: Style) -> String {
        let text = Edit::replace(span.clone(), spelt).apply(self.head);
        if style == Style::Literal {
            return text;
        }
        let Some(width) = self.width else { return text };
        let shifted = |at: usize| at.max(span.end) + spelt.len() - span.len();
        let start = line_at(&text, span.start).start;
        let end =
            line_at(&text, span.start + spelt.len()).end().min(shifted(self.field.value_span.end));
        let first_line = line_at(&text, self.field.value_span.start.min(text.len()));
        let earliest =
            if style.is_block() { first_line.end() } else { self.field.value_span.start + 1 };

        let mut out = String::new();
        let mut copied = 0;
        for line in lines(&text, start..end) {
            let spaces = line.text.match_indices(' ').map(|(at, _)| line.start + at);
            let spaces: Vec<_> =
                spaces.filter(|&at| at > earliest && can_break(&text, at)).collect();
            let mut column =
                text[line.start..spaces.first().copied().unwrap_or(line.start)].chars().count();
            for (index, &at) in spaces.iter().enumerate() {
                let word =
                    text[at..spaces.get(index + 1).copied().unwrap_or(line.end())].chars().count();
                column += word;
                if column > width {
                    out.extend([&text[copied..at], self.eol, &self.indent]);
                    (copied, column) = (at + 1, self.indent.len() + word - 1);
                }
            }
        }
        out + &text[copied..]
    }
}

/// Whether the space at `at` stands alone between words, so that a line break can stand for it.
fn can_break(text: &str, at: usize) -> bool {
    let solid = |c: char| !c.is_whitespace() && c != '\\';
    text[..at].ends_with(solid) && text[at + 1..].starts_with(|c: char| !c.is_whitespace())
}
