//! What can be wrong with frontmatter.

use std::fmt;

use crate::base::span::{Edit, Span};
use crate::hosts::parsing::Flaw;

/// The first thing that keeps frontmatter from being read.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub span: Span,
    pub(super) cure: Option<Cure>,
}

/// `hosts::parsing::Flaw` says what each host does with each kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProblemKind {
    /// Blank lines, spaces or a comment come before the opening `---`.
    LateFence,
    /// A fence is not exactly `---`.
    BadFence,
    Unclosed,
    /// An unquoted value holds `: `.
    Colon {
        one_line: bool,
    },
    /// An unquoted value opens with a character that YAML reserves.
    Opening {
        with: char,
        one_line: bool,
    },
    /// An unquoted value goes on after a ` #`.
    Hash,
    /// A value goes on, on a line that is not indented.
    Unindented,
    /// The same inside quotes, which most parsers allow.
    UnindentedQuote,
    UnclosedQuote,
    /// A quote ends the value early.
    InnerQuote,
    BadEscape,
    /// The colon after a key is not an ASCII colon and a space.
    KeySpacing,
    /// A line is indented with a tab or a non-breaking space.
    OddIndent,
    /// A key is out of line with the keys beside it.
    MisalignedKey,
    /// A line is neither a field nor part of one.
    StrayLine,
    DuplicateKey(String),
    Limit(Limit),
    /// Anything else, in the parser's words.
    Other(String),
}

/// A limit past which frontmatter is not read at all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Size,
    Depth,
    Aliases,
}

/// How to put one problem right.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Cure {
    Edit(Edit),
    /// Write the recovered value of the key that starts here again, validly.
    Rewrite(usize),
}

impl Problem {
    pub(super) fn new(kind: ProblemKind, span: Span) -> Self {
        Self { kind, span, cure: None }
    }

    pub(super) fn cured_by(self, edit: Edit) -> Self {
        Self { cure: Some(Cure::Edit(edit)), ..self }
    }

    /// Whether the frontmatter passed a limit, and so was not read.
    pub fn is_refusal(&self) -> bool {
        matches!(self.kind, ProblemKind::Limit(_))
    }
}

/// The cause, as a clause with no capital or full stop.
impl fmt::Display for ProblemKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LateFence => "the opening `---` is not the first thing in the file",
            Self::BadFence => "this line must be exactly `---`",
            Self::Unclosed => "no `---` line closes the frontmatter",
            Self::Colon { .. } => "a colon in an unquoted value reads as the end of a key",
            Self::Opening { with: '`', .. } => "an unquoted value can't start with a backtick",
            Self::Opening { with, .. } => {
                return write!(f, "an unquoted value can't start with `{with}`");
            }
            Self::Hash => "`#` starts a comment in the middle of an unquoted value",
            Self::Unindented => "this line continues a value but is not indented",
            Self::UnindentedQuote => "this line continues a quoted value but is not indented",
            Self::UnclosedQuote => "this quote is never closed",
            Self::InnerQuote => "this quote ends the value, but more text follows",
            Self::BadEscape => "in double quotes, a backslash must be doubled",
            Self::KeySpacing => "a key needs an ordinary colon and an ordinary space after it",
            Self::OddIndent => "only ordinary spaces can indent a line",
            Self::MisalignedKey => "this key is not lined up with the others",
            Self::StrayLine => "this line is not `key: value`",
            Self::DuplicateKey(key) => return write!(f, "`{key}` is set twice"),
            Self::Limit(Limit::Size) => "the frontmatter is larger than 64 KiB",
            Self::Limit(Limit::Depth) => "the YAML nests more than 32 levels deep",
            Self::Limit(Limit::Aliases) => "the YAML's aliases expand too far",
            Self::Other(cause) => cause,
        })
    }
}

impl ProblemKind {
    /// The kind of flaw that the hosts' tables have an outcome for.
    pub fn flaw(&self) -> Flaw {
        match self {
            Self::LateFence | Self::BadFence | Self::Unclosed => Flaw::NoFrontmatter,
            Self::UnindentedQuote => Flaw::UnindentedQuote,
            Self::DuplicateKey(_) => Flaw::DuplicateKey,
            _ => Flaw::BadYaml,
        }
    }
}
