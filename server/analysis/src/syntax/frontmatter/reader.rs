//! Reads valid YAML into values with spans, within limits.

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};
use serde::de::IgnoredAny;

use super::lines::{line_at, lines};
use super::problem::{Limit, Problem, ProblemKind};
use super::scalar::place;
use super::value::{Field, Item, Style, Value};
use crate::base::span::Span;

pub(super) const MAX_DEPTH: usize = 32;
/// What aliases may add to a document beyond its own size, in bytes of memory.
const ALIAS_BUDGET: usize = 1 << 20;
/// The strict parser takes quadratic time in open brackets, so it is not shown more than these.
const STRICT_BRACKETS: usize = 2000;

/// Reads the first document in `text[within]`.
pub(super) fn read(text: &str, within: Span) -> Result<Item, Problem> {
    let mut reader = Reader {
        text: &text[..within.end],
        parser: Parser::new_from_str(&text[within.clone()]),
        cursor: (0, within.start),
        last_end: within.start,
        anchors: FxHashMap::default(),
        budget: ALIAS_BUDGET + within.len(),
    };
    let mut root = Item { span: within.start..within.start, value: Value::Null };
    loop {
        match reader.next()? {
            (Event::StreamStart | Event::DocumentStart(_), _) => {}
            (Event::DocumentEnd | Event::StreamEnd, _) => return Ok(root),
            (event, span) => root = reader.node(event, span, 0)?,
        }
    }
}

/// The verdict of serde_yaml, the parser that Codex uses. Aliases are not expanded.
pub(super) fn check_strictly(text: &str, within: Span) -> Result<(), Problem> {
    let yaml = &text[within.clone()];
    if memchr::memchr2_iter(b'[', b'{', yaml.as_bytes()).count() > STRICT_BRACKETS {
        return Ok(());
    }
    serde_yaml::from_str::<IgnoredAny>(yaml).map(drop).map_err(|error| {
        let message = error.to_string();
        let offset = error.location().map_or(0, |place| place.index());
        let cause = message.split(" at line ").next().unwrap_or_default();
        other(
            text,
            within.start + yaml.floor_char_boundary(offset.min(yaml.trim_end().len())),
            cause,
        )
    })
}

/// A parser's own complaint, on the rest of the word at `at`.
fn other(text: &str, at: usize, cause: &str) -> Problem {
    let length = text[at..].find(char::is_whitespace).unwrap_or(text.len() - at);
    Problem::new(ProblemKind::Other(cause.to_owned()), at..at + length)
}

struct Reader<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    /// The parser counts characters: one such count, and its byte offset.
    cursor: (usize, usize),
    /// Where the last value that was read ends.
    last_end: usize,
    anchors: FxHashMap<usize, Value>,
    budget: usize,
}

impl<'a> Reader<'a> {
    fn offset(&mut self, marker: Marker) -> usize {
        let (index, at) = self.cursor;
        let offset = if marker.index() >= index {
            let ahead = self.text[at..].char_indices().nth(marker.index() - index);
            ahead.map(|(length, _)| at + length)
        } else {
            self.text[..at].char_indices().nth_back(index - marker.index() - 1).map(|(at, _)| at)
        };
        offset.inspect(|&at| self.cursor = (marker.index(), at)).unwrap_or(self.text.len())
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Problem> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.offset(span.start)..self.offset(span.end))),
            Some(Err(error)) => {
                let at = self.offset(*error.marker()).min(self.text.trim_end().len());
                Err(match error.info() {
                    "recursion limit exceeded" => self.refuse(Limit::Depth, at),
                    cause => other(self.text, at, cause),
                })
            }
            None => Err(other(self.text, self.last_end, "the document ends early")),
        }
    }

    fn refuse(&self, limit: Limit, at: usize) -> Problem {
        Problem::new(ProblemKind::Limit(limit), at..self.text.ceil_char_boundary(at + 1))
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Item, Problem> {
        let (anchor, item) = match event {
            Event::Scalar(value, style, anchor, _) => (anchor, self.scalar(&value, style, span)),
            Event::Alias(anchor) => (0, self.alias(anchor, span, depth)?),
            _ if depth >= MAX_DEPTH => return Err(self.refuse(Limit::Depth, span.start)),
            Event::SequenceStart(anchor, _) => {
                let (span, items) = self.members(span, depth)?;
                (anchor, Item { span, value: Value::List(items) })
            }
            Event::MappingStart(anchor, _) => {
                let (span, items) = self.members(span, depth)?;
                let pairs = itertools::Itertools::tuples(items.into_iter());
                let fields = pairs.map(|(key, value)| self.field(key, value)).collect();
                (anchor, Item { span, value: Value::Map(fields) })
            }
            _ => return Err(other(self.text, span.start, "a value is missing")),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, item.value.clone());
        }
        self.last_end = self.last_end.max(item.span.end);
        Ok(item)
    }

    /// The nodes up to the end of the collection that opens at `open`.
    fn members(&mut self, open: Span, depth: usize) -> Result<(Span, Vec<Item>), Problem> {
        let mut items: Vec<Item> = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::MappingEnd, close) => {
                    let bracket = self.text[open.start..].starts_with(['[', '{'])
                        && self.text[close.start..].starts_with([']', '}']);
                    let end = if bracket { close.start + 1 } else { self.last_end };
                    let start = items.first().map_or(open.start, |first| first.span.start);
                    return Ok((open.start.min(start).min(end)..end, items));
                }
                (event, span) => items.push(self.node(event, span, depth + 1)?),
            }
        }
    }

    fn field(&self, key: Item, value: Item) -> Field {
        let name = match key.value {
            Value::Scalar(scalar) => scalar.text,
            _ => self.text[key.span.clone()].to_owned(),
        };
        let mut value_span = value.span;
        if value_span.is_empty() {
            let after = self.text[key.span.end..].trim_start_matches([' ', '\t']);
            let at = after.strip_prefix(':').map_or(key.span.end, |v| self.text.len() - v.len());
            value_span = at..at;
        }
        Field { key: name, key_span: key.span, value_span, value: value.value }
    }

    fn scalar(&self, value: &str, style: ScalarStyle, span: Span) -> Item {
        let style = match style {
            ScalarStyle::Plain => Style::Plain,
            ScalarStyle::SingleQuoted => Style::SingleQuoted,
            ScalarStyle::DoubleQuoted => Style::DoubleQuoted,
            ScalarStyle::Literal => Style::Literal,
            ScalarStyle::Folded => Style::Folded,
        };
        if style == Style::Plain && matches!(value, "" | "~" | "null" | "Null" | "NULL") {
            let span = if value.is_empty() { self.last_end..self.last_end } else { span };
            return Item { span, value: Value::Null };
        }
        let span = self.past_properties(span);
        // The parser's spans omit a block's header, and run on past a closing quote.
        let (span, scalar) = if style.is_block() {
            let header = self.block_header(span.start);
            let (scalar, _) = place(self.text, line_at(self.text, header.end).next, value, style);
            let end = if scalar.text.is_empty() { header.end } else { scalar.span().end };
            (header.start..end, scalar)
        } else {
            let quote = style.quote();
            let inside = self.text.ceil_char_boundary(span.start + quote.len());
            let (scalar, end) = place(self.text, inside, value, style);
            let closing = self.text[end..].find(quote).map_or(0, |gap| gap + quote.len());
            (span.start..end + closing, scalar)
        };
        Item { span, value: Value::Scalar(scalar) }
    }

    /// `span` without the anchor and tag that it may open with.
    fn past_properties(&self, span: Span) -> Span {
        let mut rest = &self.text[span.start..];
        while rest.starts_with(['&', '!']) {
            rest = rest.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
        }
        (self.text.len() - rest.len()).min(span.end)..span.end
    }

    /// The `|` or `>` that follows the last value, with its indicators.
    fn block_header(&self, fallback: usize) -> Span {
        let found = lines(self.text, self.last_end..self.text.len()).find_map(|line| {
            let at = line.text.split('#').next()?.find(['|', '>'])?;
            let length = line.text[at..].split(char::is_whitespace).next()?.len();
            Some(line.start + at..line.start + at + length)
        });
        found.unwrap_or(fallback..fallback)
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Item, Problem> {
        let value = self.anchors.get(&anchor);
        match value
            .and_then(|value| self.budget.checked_sub(weight(value, depth)?).zip(Some(value)))
        {
            Some((left, value)) => {
                self.budget = left;
                Ok(Item { span, value: value.clone() })
            }
            None => Err(Problem::new(ProblemKind::Limit(Limit::Aliases), span)),
        }
    }
}

/// About how much memory a copy of `value` takes, or `None` if it would nest too deeply.
fn weight(value: &Value, depth: usize) -> Option<usize> {
    if depth > MAX_DEPTH {
        return None;
    }
    let items = value.items().iter().map(|item| weight(&item.value, depth + 1));
    let fields = value.fields().iter().map(|f| Some(f.key.len() + weight(&f.value, depth + 1)?));
    let own = size_of::<Field>() + value.scalar().map_or(0, |scalar| scalar.text.len());
    Some(own + items.chain(fields).sum::<Option<usize>>()?)
}
