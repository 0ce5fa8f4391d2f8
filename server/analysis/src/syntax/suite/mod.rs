//! Trigger-test files: requests that should, or should not, fire a skill.
//!
//! Every span here is a range of bytes in the file's decoded text.

mod add;
pub mod plugin_eval;
mod promptfoo;
mod shapes;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod unread;

pub use add::add_cases;
pub use unread::why_unread;

use crate::base::span::Span;
use crate::syntax::frontmatter::Scalar;

/// One request, and what should come of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Case {
    pub query: String,
    pub should_trigger: bool,
    /// The query, inside any quotes.
    pub span: Span,
    pub about: About,
}

/// The skill that a case is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum About {
    /// The one that the file belongs to.
    Owner,
    /// The one with this name.
    Skill(String),
    /// The one with this name should fire, so the file's owner should not if it is another.
    Winner(String),
    /// Any whose call of Claude Code's Skill tool matches this regular expression.
    Matching(String),
}

impl Case {
    fn new(query: &Scalar, should_trigger: bool, about: About) -> Self {
        Self { query: query.text.clone(), should_trigger, span: query.span(), about }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Suite {
    pub cases: Vec<Case>,
    /// The skill that the file says it is for.
    pub skill: Option<String>,
    /// Whether [`add_cases`] can write this format.
    pub can_add: bool,
    /// Why some of the file's cases were left out.
    pub left_out: Option<SuiteError>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    JsonLines,
    Yaml,
    Csv,
    /// The `prompt.md` of a [`plugin_eval`] case.
    Prompt,
    /// Never read, but tests in it get a warning.
    Toml,
}

/// Why a trigger-test file can't be read or changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SuiteError {
    pub span: Span,
    pub message: String,
}

impl Format {
    /// The format that a file's name promises.
    pub fn of(file_name: &str) -> Option<Self> {
        if file_name.rsplit('/').next() == Some(plugin_eval::PROMPT_FILE) {
            return Some(Self::Prompt);
        }
        match file_name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "json" | "jsonc" => Some(Self::Json),
            "yaml" | "yml" => Some(Self::Yaml),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "csv" | "tsv" => Some(Self::Csv),
            "toml" => Some(Self::Toml),
            _ => None,
        }
    }
}

impl Suite {
    /// Reads a file. `Ok(None)` means that it holds no trigger tests, whether or not it is valid.
    pub fn parse(text: &str, format: Format) -> Result<Option<Self>, SuiteError> {
        if !shapes::may_have_labels(text) {
            return Ok(None);
        }
        let documents = match tree::read(text, format) {
            Ok(documents) => documents,
            Err(error) if shapes::looks_like_tests(text) => return Err(error),
            Err(_) => return Ok(None),
        };
        let shapes::Found { mut cases, skill, lists, left_out } = shapes::find(&documents)?;
        let can_add = matches!(format, Format::Json | Format::Yaml)
            && !lists.is_empty()
            && !cases.iter().any(|case| matches!(case.about, About::Skill(_)));
        cases.extend(documents.iter().flat_map(|root| promptfoo::cases(&root.value)));
        Ok((!cases.is_empty()).then_some(Self { cases, skill, can_add, left_out }))
    }
}
