//! Trigger-test files: requests that should, or should not, fire a skill.
//!
//! Every span here is a range of bytes in the file's decoded text.

mod add;
mod shapes;
#[cfg(test)]
mod tests;
mod tree;

pub use add::add_cases;

use crate::base::span::Span;

/// One request, and what should come of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Case {
    pub query: String,
    pub should_trigger: bool,
    /// The query, inside any quotes.
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Suite {
    pub cases: Vec<Case>,
    /// The skill that the file says it is for.
    pub skill: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    Yaml,
}

/// Why a trigger-test file can't be read or changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SuiteError {
    pub span: Span,
    pub message: String,
}

impl Format {
    /// The format that a file's extension promises.
    pub fn of(file_name: &str) -> Option<Self> {
        match file_name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "json" | "jsonc" => Some(Self::Json),
            "yaml" | "yml" => Some(Self::Yaml),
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
        let root = match tree::read(text, format) {
            Ok(root) => root,
            Err(error) if shapes::looks_like_tests(text) => return Err(error),
            Err(_) => return Ok(None),
        };
        let found = shapes::find(&root)?;
        Ok((!found.cases.is_empty()).then_some(Self { cases: found.cases, skill: found.skill }))
    }
}
