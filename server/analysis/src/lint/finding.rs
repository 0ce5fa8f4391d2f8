//! What rules report, and the edits that mend it.

use crate::base::severity::Severity;
use crate::base::span::{Edit, Span};
use crate::library::SkillId;
use crate::lint::rules::RuleId;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The rule's id. It is filled in when the rule returns.
    pub rule: RuleId,
    pub severity: Severity,
    /// In the skill's file, on lines that its [`Source`](crate::base::source::Source) keeps.
    pub span: Span,
    /// Plain text that stands alone.
    pub message: String,
    /// The other skill that the finding is about, which a suppression comment can name.
    pub rival: Option<SkillId>,
    /// The request that goes wrong, by its position in the context's `trials`.
    pub trial: Option<usize>,
    pub related: Vec<Related>,
}

/// Another place that explains a finding.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Related {
    pub skill: SkillId,
    pub span: Span,
    pub message: String,
}

impl Finding {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule: RuleId::UNSET,
            severity,
            span,
            message: message.into(),
            rival: None,
            trial: None,
            related: Vec::new(),
        }
    }

    pub fn against(self, rival: SkillId) -> Self {
        Self { rival: Some(rival), ..self }
    }

    pub fn related(mut self, skill: SkillId, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Related { skill, span, message: message.into() });
        self
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    /// At most one edit in each skill's head. Edits in a body come last first.
    pub edits: Vec<(SkillId, Edit)>,
    pub kind: FixKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FixKind {
    /// Changes form and no meaning, so `check --fix` applies it.
    Safe,
    /// Can change when the skill fires, so it needs the author's say.
    Wording,
    /// Leaves a blank in the description, for the author to fill in.
    Blank,
    /// Adds a suppression comment.
    Silence,
}

impl Fix {
    pub fn new(kind: FixKind, title: impl Into<String>, skill: SkillId, edit: Edit) -> Self {
        Self { title: title.into(), edits: vec![(skill, edit)], kind }
    }
}
