//! The files that come with a skill.

use serde::Serialize;

use super::document::Document;
use crate::lint::context::Context;

/// A file in the skill's folder, other than its main one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bundled {
    /// From the skill's folder, with `/`.
    pub path: String,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Text(String),
    /// Why it wasn't read.
    Skipped(String),
}

/// A file, as the report lists it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Listed {
    pub path: String,
    pub lines: Option<usize>,
    /// Why it wasn't read.
    pub skipped: Option<String>,
}

impl Bundled {
    pub(super) fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            Content::Skipped(_) => None,
        }
    }

    pub(super) fn name(&self) -> &str {
        file_name(&self.path)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn list(cx: &Context<'_>, document: &Document<'_>, files: &[Bundled]) -> Vec<Listed> {
    let path = file_name(&cx.entry.path).to_owned();
    let main = Listed { path, lines: Some(document.lines()), skipped: None };
    let others = files.iter().map(|file| {
        let (lines, skipped) = match &file.content {
            Content::Text(text) => (Some(text.lines().count()), None),
            Content::Skipped(why) => (None, Some(why.clone())),
        };
        Listed { path: file.path.clone(), lines, skipped }
    });
    [main].into_iter().chain(others).collect()
}
