//! How hosts read frontmatter: its fields, and what each host does when it is broken.

use itertools::Itertools;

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

/// The field that the unknown `key` is surely a slip for.
pub fn misspelt_field(key: &str) -> Option<&'static FieldSpec> {
    let letters = |key: &str| key.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let written = Some(key).filter(|key| key.len() <= 40 && field(key).is_none()).map(letters)?;
    let near = FIELDS.iter().filter_map(|field| {
        let known = letters(field.key);
        let typos = match known.len() {
            // A known key with a suffix, such as `description_zh`, is another key.
            _ if key.starts_with(field.key) && key.len() > field.key.len() + 1 => 0,
            10.. => 2,
            8.. => 1,
            // One other letter makes another word of a short key: `mode`, `content`.
            _ => usize::from(known.chars().sorted().eq(written.chars().sorted())),
        };
        Some((crate::base::prose::edit_distance(&known, &written, typos)?, field))
    });
    near.min_by_key(|(distance, _)| *distance).map(|(_, field)| field)
}

/// Whether `key` holds sentences.
pub fn is_prose(key: &str) -> bool {
    field(key).is_some_and(|field| field.kind == Kind::Prose)
}

/// What a host does with a skill that has some flaw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    Accepts,
    /// Nothing confirms what it does.
    Unknown,
    /// It probably skips the skill, or some of its releases do.
    MaySkip,
    /// It loads the skill as if it had no frontmatter.
    LosesFields,
    /// It loads the skill, and takes the body's first paragraph as the description.
    UsesBody,
    /// It loads the skill, but never tells the model of it.
    Hides,
    Skips,
    /// It gives an error.
    Rejects,
}

impl Outcome {
    /// Whether the flaw is known to do harm.
    pub fn is_harmful(self) -> bool {
        !matches!(self, Self::Accepts | Self::Unknown | Self::MaySkip)
    }
}

/// Something wrong with a skill's form.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    NoFrontmatter,
    NoDescription,
    NoName,
    BadName,
    NameMismatch,
    UnknownField,
    BadYaml,
    /// An unquoted value, on one line, holds `: `.
    OneLineColon,
    /// An unquoted value, on one line, opens with a bracket, an `@` or a backtick.
    OneLineOpening,
    UnindentedQuote,
    DuplicateKey,
}

impl Flaw {
    /// What `host` does about this flaw.
    pub fn outcome(self, host: Host) -> Outcome {
        use Outcome::*;
        #[rustfmt::skip]
        let row = match self {
            //                        Spec     Claude Code  claude.ai Codex    Gemini   VS Code  Cursor   OpenCode
            Self::NoFrontmatter   => [Rejects, LosesFields, Rejects,  Skips,   Skips,   MaySkip, MaySkip, Skips],
            Self::NoDescription   => [Rejects, UsesBody,    Rejects,  Skips,   Skips,   Skips,   Skips,   Hides],
            Self::NoName          => [Rejects, Accepts,     Rejects,  Accepts, Skips,   Skips,   Skips,   Skips],
            Self::BadName         => [Rejects, Accepts,     Rejects,  Accepts, Accepts, Skips,   Unknown, Accepts],
            Self::NameMismatch    => [Rejects, Accepts,     Unknown,  Accepts, Accepts, MaySkip, MaySkip, Accepts],
            Self::UnknownField    => [Accepts, Accepts,     Rejects,  Accepts, Accepts, Accepts, Accepts, Accepts],
            Self::BadYaml         => [Rejects, LosesFields, Rejects,  Skips,   Accepts, Unknown, Unknown, Skips],
            Self::OneLineColon    => [Rejects, Accepts,     Rejects,  Accepts, Accepts, Unknown, Unknown, Accepts],
            Self::OneLineOpening  => [Rejects, LosesFields, Rejects,  Accepts, Accepts, Unknown, Unknown, Skips],
            Self::UnindentedQuote => [Unknown, LosesFields, Accepts,  Accepts, Accepts, Unknown, Unknown, Accepts],
            Self::DuplicateKey    => [Rejects, Unknown,     Accepts,  MaySkip, Accepts, Unknown, Unknown, Skips],
        };
        row[host as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_told_from_other_words() {
        let meant = |key| misspelt_field(key).map(|field| field.key);
        assert_eq!(meant("descripton"), Some("description"));
        assert_eq!(meant("allowedTools"), Some("allowed-tools"));
        assert_eq!(meant("disalowed_tools"), Some("disallowed-tools"));
        assert_eq!(meant("user-invokable"), Some("user-invocable"));
        assert_eq!(meant("Name"), Some("name"));
        assert_eq!(meant("nmae"), Some("name"));
        for other in ["name", "agents", "mode", "tools", "version", "content", "description_zh"] {
            assert_eq!(meant(other), None, "{other}");
        }
    }
}
