//! Reads broken frontmatter one field at a time, so that one mistake spoils nothing else.

use super::diagnose::{closing_quote, diagnose};
use super::lines::{Line, line_at, lines, trim};
use super::problem::{Cure, Problem, ProblemKind};
use super::reader::{MAX_DEPTH, check_strictly, read};
use super::scalar::read_loosely;
use super::value::{Field, Item, Style, Value};
use crate::base::span::{Edit, Span};
use crate::hosts::parsing::{field, is_prose};

/// The fields in `text[yaml]` as their author meant them, and the first mistake.
pub(super) fn recover(text: &str, yaml: Span) -> (Vec<Field>, Option<Problem>) {
    let mut recovery = Recovery { text, yaml: yaml.clone(), problem: None };
    let fields = recovery.fields(yaml, 0);
    (fields, recovery.problem)
}

/// A key's line, and the lines that belong to it.
struct Entry<'a> {
    line: Line<'a>,
    key: Span,
    colon: Span,
    /// The end of the last line that is not blank or a comment.
    end: usize,
    /// The end of the quoted value that starts on the key's line, if it is properly closed.
    quoted_until: usize,
}

struct Recovery<'a> {
    text: &'a str,
    yaml: Span,
    problem: Option<Problem>,
}

impl<'a> Recovery<'a> {
    fn report(&mut self, problem: Problem) {
        let earlier = |old: &Problem| !old.is_refusal() && problem.span.start < old.span.start;
        if problem.is_refusal() || self.problem.as_ref().is_none_or(earlier) {
            self.problem = Some(problem);
        }
    }

    fn fields(&mut self, within: Span, depth: usize) -> Vec<Field> {
        let keyed = lines(self.text, within.clone()).filter(|line| line.key().is_some());
        let indent = keyed.map(|line| line.indent()).min_by_key(|it| it.len()).unwrap_or("");
        let entries = self.split(within, indent);
        entries.iter().flat_map(|entry| self.entry(entry, indent, depth)).collect()
    }

    fn split(&mut self, within: Span, indent: &str) -> Vec<Entry<'a>> {
        let text = self.text;
        let mut entries: Vec<Entry> = Vec::new();
        let mut open = false;
        for line in lines(text, within.clone()).filter(|line| !line.is_blank()) {
            let current = if open { entries.last_mut() } else { None };
            let flush = line.indent().len() <= indent.len();
            let inline = current.as_ref().map_or("", |it| text[it.colon.end..it.line.end()].trim());
            let block = inline.starts_with(['|', '>']);
            // A known key starts a field even when it is badly spaced, or indented by mistake.
            let complete = current.is_none() || !(inline.is_empty() || block);
            let key = line.key().filter(|(key, colon)| {
                let spaced = colon.end == line.end() || text[colon.end..].starts_with([' ', '\t']);
                let known = field(&text[key.clone()]).is_some();
                (flush && (spaced || known)) || (complete && known && spaced)
            });
            match (current, key) {
                (Some(entry), _) if line.start < entry.quoted_until => entry.end = line.end(),
                (_, Some((key, colon))) => {
                    let value = trim(text, colon.end..line.end()).start;
                    let quoted_until = closing_quote(text, value..within.end).unwrap_or(0);
                    entries.push(Entry { line, key, colon, end: line.end(), quoted_until });
                    open = true;
                }
                _ if line.is_comment() && (flush || !block) => {}
                (Some(entry), _)
                    if !flush || continues(&text[entry.key.clone()], inline, &line) =>
                {
                    entry.end = line.end();
                }
                _ => {
                    open = false;
                    self.report(Problem::new(ProblemKind::StrayLine, line.content()));
                }
            }
        }
        entries
    }

    fn entry(&mut self, entry: &Entry, indent: &str, depth: usize) -> Vec<Field> {
        let text = self.text;
        let key = entry.key.clone();
        let colon = entry.colon.clone();
        let value = trim(text, colon.end..entry.end);
        let mut start = entry.line.start;
        if entry.line.indent() != indent {
            start = key.start;
            let cure = Edit::replace(entry.line.start..start, indent);
            self.report(Problem::new(ProblemKind::MisalignedKey, key.clone()).cured_by(cure));
        } else if let Some(problem) = odd_indent(text, &entry.line) {
            start = key.start;
            self.report(problem);
        }

        let gap = text[colon.end..entry.line.end()].chars().next();
        if colon.len() > 1 || !matches!(gap, None | Some(' ' | '\t')) {
            let span = colon.start
                ..colon.end + gap.filter(|c| c.is_whitespace()).map_or(0, char::len_utf8);
            let cure = Edit::replace(span.clone(), ": ");
            self.report(Problem::new(ProblemKind::KeySpacing, span).cured_by(cure));
        }

        let whole = start..line_at(text, entry.end).next;
        let strict = check_strictly(text, whole.clone());
        let complaint = match (read(text, whole), strict) {
            (Ok(Item { value: Value::Map(fields), .. }), Ok(())) => return fields,
            (Err(refusal), _) if refusal.is_refusal() => Some(refusal),
            (_, strict) => strict.err(),
        };
        let item = self.value(entry, value, complaint, depth);
        let name = text[key.clone()].to_owned();
        vec![Field { key: name, key_span: key, value_span: item.span, value: item.value }]
    }

    /// The value of an entry that could not be read whole. `complaint` is the strict parser's.
    fn value(
        &mut self,
        entry: &Entry,
        span: Span,
        complaint: Option<Problem>,
        depth: usize,
    ) -> Item {
        let text = self.text;
        let key = &text[entry.key.clone()];
        let source = &text[span.clone()];
        let below = lines(text, entry.line.next..entry.end);
        let rewrite = |problem| Problem { cure: Some(Cure::Rewrite(entry.key.start)), ..problem };
        let anchored = |name: &str| text[self.yaml.clone()].contains(&format!("&{name}"));
        if span.is_empty() || source.strip_prefix('*').is_some_and(anchored) {
            return Item { span, value: Value::Null };
        }
        match &complaint {
            Some(refusal) if refusal.is_refusal() => {
                self.report(refusal.clone());
                return Item { span, value: Value::Null };
            }
            Some(_) => {}
            // Parsers differ on quotes and brackets that go on at the margin; alone, they are valid.
            None => {
                let alone = read(text, span.clone()).ok();
                if source.starts_with(['"', '\'', '[', '{'])
                    && let Some(mut item) = alone
                {
                    let flush = below.clone().find(|it| !it.is_blank() && it.indent().is_empty());
                    if let (Value::Scalar(scalar), Some(line)) = (&mut item.value, flush) {
                        scalar.broken = true;
                        self.report(rewrite(Problem::new(
                            ProblemKind::UnindentedQuote,
                            line.content(),
                        )));
                    }
                    return item;
                }
            }
        }

        if let Some(problem) = below.clone().find_map(|line| odd_indent(text, &line)) {
            self.report(problem);
        }
        let nested = span.start > entry.line.end() && !is_prose(key);
        if nested && source.starts_with("- ") {
            complaint.into_iter().for_each(|problem| self.report(problem));
            return Item {
                span,
                value: Value::List(below.filter_map(|it| list_item(text, &it)).collect()),
            };
        }
        if nested && depth < MAX_DEPTH && line_at(text, span.start).key().is_some() {
            let fields = self.fields(entry.line.next..entry.end, depth + 1);
            return Item { span, value: Value::Map(fields) };
        }
        let (item, mistake) = diagnose(text, span, entry.line.indent().len());
        let unclosed_list = source.starts_with(['[', '{']) && !source.contains([']', '}']);
        match (complaint, mistake) {
            (Some(_), Some(mistake)) if unclosed_list && !is_prose(key) => self.report(mistake),
            (Some(_), Some(mistake)) => self.report(rewrite(mistake)),
            (Some(complaint), None) => self.report(complaint),
            (None, _) => {}
        }
        item
    }
}

/// Whether an unindented `line` goes on with the value of `key`, whose line ends with `inline`.
fn continues(key: &str, inline: &str, line: &Line) -> bool {
    let text = line.text.trim();
    let half_typed_key = text.chars().all(|c| c.is_ascii_lowercase() || "-_".contains(c));
    (is_prose(key) && !half_typed_key)
        || (inline.is_empty() && text.starts_with("- "))
        || inline.starts_with(['[', '{'])
}

fn odd_indent(text: &str, line: &Line) -> Option<Problem> {
    let indent = line.indent();
    if line.is_blank() || !indent.starts_with(|c| c != ' ') {
        return None;
    }
    let span = line.start..line.content().start;
    let spaces: String =
        text[span.clone()].chars().map(|c| if c == '\t' { "  " } else { " " }).collect();
    Some(Problem::new(ProblemKind::OddIndent, span.clone()).cured_by(Edit::replace(span, spaces)))
}

fn list_item(text: &str, line: &Line) -> Option<Item> {
    let content = line.content();
    text[content.clone()].strip_prefix("- ")?;
    let span = trim(text, content.start + 2..content.end);
    let loose = || Value::Scalar(read_loosely(text, span.clone(), Style::Plain, false));
    let value = read(text, span.clone()).map_or_else(|_| loose(), |item| item.value);
    Some(Item { span, value })
}
