//! How hosts read frontmatter: its fields, and what each host does when it is broken.

use super::Host::{self, *};
use super::HostSet;

/// A frontmatter field that some host reads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FieldSpec {
    pub key: &'static str,
    /// One line on what the field does.
    pub doc: &'static str,
    pub kind: Kind,
    /// The most characters that the Agent Skills spec allows.
    pub limit: Option<usize>,
    pub read_by: HostSet,
}

/// What a field holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Sentences.
    Prose,
    Text,
    TextOrList,
    Flag,
    OneOf(&'static [&'static str]),
    Map,
}

impl FieldSpec {
    /// Every value that the field allows, where there are only a few.
    pub fn values(&self) -> &'static [&'static str] {
        match self.kind {
            Kind::Flag => &["true", "false"],
            Kind::OneOf(values) => values,
            _ => &[],
        }
    }

    const fn at_most(self, characters: usize) -> Self {
        Self { limit: Some(characters), ..self }
    }
}

const fn row(key: &'static str, kind: Kind, hosts: &[Host], doc: &'static str) -> FieldSpec {
    FieldSpec { key, doc, kind, limit: None, read_by: HostSet::of(hosts) }
}

const EVERY_HOST: &[Host] =
    &[Spec, ClaudeCode, ClaudeAi, Codex, GeminiCli, VsCode, Cursor, OpenCode];

/// The fields, those of the Agent Skills spec first.
#[rustfmt::skip]
pub const FIELDS: &[FieldSpec] = &[
    row("name", Kind::Text, EVERY_HOST,
        "The skill's name: lower-case letters, digits and hyphens, the same as its folder.").at_most(64),
    row("description", Kind::Prose, EVERY_HOST,
        "What the skill does and when to use it. An agent chooses skills by this text.").at_most(1024),
    row("license", Kind::Text, &[Spec, ClaudeAi],
        "The name of the skill's licence, or of the bundled file that holds it."),
    row("compatibility", Kind::Prose, &[Spec, ClaudeAi],
        "What the skill needs around it, such as a product, a package or a network.").at_most(500),
    row("metadata", Kind::Map, &[Spec, ClaudeAi, Codex],
        "Keys of your own, such as an author or a version. Codex shows `short-description`."),
    row("allowed-tools", Kind::TextOrList, &[Spec, ClaudeAi, ClaudeCode],
        "Tools that the agent may use without asking while the skill is active."),
    row("when_to_use", Kind::Prose, &[ClaudeCode],
        "More on when to use the skill, listed after the description."),
    row("disable-model-invocation", Kind::Flag, &[ClaudeCode, VsCode, Cursor],
        "When true, the agent is not told of the skill, and only a user can start it."),
    row("user-invocable", Kind::Flag, &[ClaudeCode, VsCode],
        "When false, the skill is left out of the `/` menu. The agent can still choose it."),
    row("paths", Kind::TextOrList, &[ClaudeCode, Cursor],
        "Globs. The skill loads by itself only for work on files that match."),
    row("globs", Kind::TextOrList, &[Cursor],
        "Cursor's former name for `paths`."),
    row("context", Kind::OneOf(&["fork"]), &[ClaudeCode, VsCode],
        "`fork` runs the skill in a subagent, apart from the conversation."),
    row("argument-hint", Kind::TextOrList, &[ClaudeCode, VsCode],
        "The arguments to show beside the skill in the `/` menu."),
    row("arguments", Kind::TextOrList, &[ClaudeCode],
        "Names for the skill's arguments, in order."),
    row("disallowed-tools", Kind::TextOrList, &[ClaudeCode],
        "Tools that the agent may not use while the skill is active."),
    row("agent", Kind::Text, &[ClaudeCode],
        "The kind of subagent that runs the skill. Needs `context: fork`."),
    row("background", Kind::Flag, &[ClaudeCode],
        "Whether the subagent runs in the background. Needs `context: fork`."),
    row("model", Kind::Text, &[ClaudeCode],
        "The model to use while the skill is active, or `inherit`."),
    row("effort", Kind::OneOf(&["low", "medium", "high", "xhigh", "max"]), &[ClaudeCode],
        "How hard the model thinks while the skill is active."),
    row("hooks", Kind::Map, &[ClaudeCode],
        "Commands to run on the agent's events, once the skill has loaded."),
    row("shell", Kind::OneOf(&["bash", "powershell"]), &[ClaudeCode],
        "The shell that runs the skill's inline commands."),
    row("icon", Kind::Text, &[Cursor],
        "The icon shown beside the skill."),
    row("color", Kind::Text, &[Cursor],
        "The colour that the skill is shown in."),
];

/// The field called `key`, if any host reads it.
pub fn field(key: &str) -> Option<&'static FieldSpec> {
    FIELDS.iter().find(|field| field.key == key)
}

/// Whether `key` holds sentences.
pub fn is_prose(key: &str) -> bool {
    field(key).is_some_and(|field| field.kind == Kind::Prose)
}
