//! The answers to requests. Each reads a snapshot, on a thread of its own.

pub mod actions;
pub mod commands;
pub mod completion;
pub mod diagnostics;
pub mod hover;
pub mod lens;
pub mod navigation;
mod near_paths;
pub mod pages;
pub mod rename;
pub mod status;
pub mod tools;
pub mod verify;
mod writing;

use std::sync::Arc;

use skill_analysis::description::Handoff;
use skill_analysis::{Context, Skill, SkillId, Span};
use tower_lsp::lsp_types::{Range, Url};

use super::convert::touches;
use super::documents::Open;
use super::snapshot::Snapshot;

/// A place in an open document.
pub struct Cursor {
    pub snapshot: Snapshot,
    pub open: Arc<Open>,
    /// The skill that the document is, or whose trigger tests it holds.
    pub id: SkillId,
    pub offset: usize,
    /// Where the selection ends.
    pub end: usize,
}

impl Cursor {
    /// `None` unless the document is open, and belongs to a skill.
    pub fn new(snapshot: &Snapshot, uri: &Url, range: Range) -> Option<Self> {
        let open = snapshot.document(uri)?.clone();
        let (snapshot, id) = snapshot.for_document(&open)?;
        Some(Self {
            snapshot,
            id,
            offset: open.offset(range.start),
            end: open.offset(range.end),
            open,
        })
    }

    pub fn context(&self) -> Context<'_> {
        Context::new(&self.snapshot.analysis, self.id)
    }

    /// The skill, where the document is its `SKILL.md`.
    pub fn skill(&self) -> Option<&Skill> {
        self.open.is_skill.then(|| self.snapshot.analysis.skill(self.id))
    }

    /// Whether the selection touches the `description` key, where the six tests' hints are.
    pub fn is_on_description_key(&self) -> bool {
        let key = self.skill().map(Skill::anchor);
        key.is_some_and(|key| !key.is_empty() && self.is_on(&key))
    }

    /// Whether the selection touches `span`.
    pub fn is_on(&self, span: &Span) -> bool {
        span.start <= self.end && self.offset <= span.end
    }

    /// The hand-off under the cursor, and its place in the file.
    pub fn handoff(&self) -> Option<(&Handoff, Span)> {
        let skill = self.skill()?;
        let placed = skill
            .parts
            .handoffs
            .iter()
            .map(|handoff| (handoff, skill.file_span(handoff.span.clone())));
        placed.into_iter().find(|(_, span)| touches(span, self.offset))
    }

    /// The skill that is named under the cursor, by a hand-off or by its own `name`, and that
    /// name's place.
    pub fn named_skill(&self) -> Option<(SkillId, Span)> {
        if let Some((handoff, span)) = self.handoff() {
            return Some((self.snapshot.analysis.resolve(self.id, &handoff.target)?, span));
        }
        let skill = self.skill()?;
        let field = skill.frontmatter.field("name")?;
        touches(&(field.key_span.start..field.value_span.end), self.offset)
            .then(|| (self.id, skill.name_span()))
    }
}
