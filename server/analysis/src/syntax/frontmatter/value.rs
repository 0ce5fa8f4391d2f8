//! YAML values that know their places in the file.

use crate::base::span::Span;

/// A key and its value.
#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub key: String,
    pub key_span: Span,
    /// The value as written, with its quotes or block header. Empty, after the colon, for none.
    pub value_span: Span,
    pub value: Value,
}

/// A member of a list.
#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub span: Span,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    /// Text, a number or a boolean.
    Scalar(Scalar),
    List(Vec<Item>),
    Map(Vec<Field>),
}

impl Value {
    pub fn scalar(&self) -> Option<&Scalar> {
        match self {
            Self::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// A map's fields. Other values have none.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Map(fields) => fields,
            _ => &[],
        }
    }

    /// A list's members. Other values have none.
    pub fn items(&self) -> &[Item] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// Calls `visit` on every scalar in this value, in file order.
    pub(super) fn each_scalar<'a>(&'a self, visit: &mut impl FnMut(&'a Scalar)) {
        match self {
            Self::Null => {}
            Self::Scalar(scalar) => visit(scalar),
            Self::List(items) => items.iter().for_each(|item| item.value.each_scalar(visit)),
            Self::Map(fields) => fields.iter().for_each(|field| field.value.each_scalar(visit)),
        }
    }
}

/// How a scalar is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
}

impl Style {
    pub(super) fn is_block(self) -> bool {
        matches!(self, Self::Literal | Self::Folded)
    }

    pub(super) fn quote(self) -> &'static str {
        match self {
            Self::SingleQuoted => "'",
            Self::DoubleQuoted => "\"",
            _ => "",
        }
    }
}

/// A scalar, with the place of each of its characters.
#[derive(Debug, Clone, PartialEq)]
pub struct Scalar {
    /// What the author meant, without white space at either end.
    pub text: String,
    pub style: Style,
    /// The place in the file of a `#` at which YAML cuts this value. `text` holds all of it.
    pub truncated_at: Option<usize>,
    /// The text was recovered from what is not valid YAML.
    pub(super) broken: bool,
    /// Never empty. The first starts at 0.
    runs: Vec<Run>,
}

/// Text from `start` on that stands at `file`: either byte for byte, or as one escaped character.
#[derive(Debug, Clone, PartialEq)]
struct Run {
    start: usize,
    file: Span,
    verbatim: bool,
}

impl Scalar {
    /// An empty scalar at `at`, to `push` to.
    pub(crate) fn empty(style: Style, at: usize) -> Self {
        let runs = vec![Run { start: 0, file: at..at, verbatim: true }];
        Self { text: String::new(), style, truncated_at: None, broken: false, runs }
    }

    /// Appends `text`, which the file spells at `file`.
    pub(crate) fn push(&mut self, text: &str, file: Span) {
        if self.text.is_empty() {
            self.runs.clear();
        }
        let verbatim = text.len() == file.len();
        match self.runs.last_mut() {
            Some(run) if run.verbatim && verbatim && run.file.end == file.start => {
                run.file.end = file.end;
            }
            _ => self.runs.push(Run { start: self.text.len(), file, verbatim }),
        }
        self.text.push_str(text);
    }

    /// Where a piece of `text` stands in the file.
    pub fn file_span(&self, in_text: Span) -> Span {
        let end = in_text.end.min(self.text.len());
        let start = in_text.start.min(end);
        let file_end = match self.runs[..self.runs.partition_point(|run| run.start < end)].last() {
            Some(run) if run.verbatim => run.file.start + end - run.start,
            Some(run) => run.file.end,
            None => self.runs[0].file.start,
        };
        if start == end {
            return file_end..file_end;
        }
        let run = &self.runs[self.runs.partition_point(|run| run.start <= start) - 1];
        run.file.start + if run.verbatim { start - run.start } else { 0 }..file_end
    }

    /// Where all of `text` stands in the file.
    pub fn span(&self) -> Span {
        self.file_span(0..self.text.len())
    }

    /// The offset in `text` of a place in the file, if the place is inside the value.
    pub fn text_offset(&self, in_file: usize) -> Option<usize> {
        let index = self.runs.partition_point(|run| run.file.start <= in_file).checked_sub(1)?;
        let run = &self.runs[index];
        if in_file >= run.file.end {
            let next = self.runs.get(index + 1).map(|next| next.start);
            return next.or((in_file == run.file.end).then_some(self.text.len()));
        }
        let inside = if run.verbatim { in_file - run.file.start } else { 0 };
        Some(self.text.floor_char_boundary(run.start + inside))
    }

    /// The boolean that this spells, in any of the ways that some host accepts.
    pub fn flag(&self) -> Option<bool> {
        let among = |words: [&str; 4]| words.iter().any(|w| w.eq_ignore_ascii_case(&self.text));
        let yes = among(["true", "yes", "on", "1"]);
        (yes || among(["false", "no", "off", "0"])).then_some(yes)
    }

    /// Whether YAML reads this as a string, and not as a number or a boolean.
    pub fn is_string(&self) -> bool {
        let text = self.text.as_str();
        let number = text.parse::<f64>().is_ok() && text.contains(|c: char| c.is_ascii_digit());
        let boolean = matches!(text, "true" | "True" | "TRUE" | "false" | "False" | "FALSE");
        self.style != Style::Plain || !(number || boolean)
    }
}
