//! How hosts read frontmatter: its fields, and what each host does when it is broken.

use std::sync::LazyLock;

use itertools::Itertools;

use super::{Host, HostSet};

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

fn row(key: &'static str, kind: Kind, doc: &'static str) -> FieldSpec {
    FieldSpec { key, doc, kind, limit: None, read_by: HostSet::ALL.filter(|host| host.reads(key)) }
}

/// The fields, those of the Agent Skills spec first.
#[rustfmt::skip]
pub static FIELDS: LazyLock<Vec<FieldSpec>> = LazyLock::new(|| vec![
    row("name", Kind::Text,
        "The skill's name: lower-case letters, digits and hyphens, the same as its folder.").at_most(64),
    row("description", Kind::Prose,
        "What the skill does and when to use it. An agent chooses skills by this text.").at_most(1024),
    row("license", Kind::Text,
        "The name of the skill's licence, or of the bundled file that holds it."),
    row("compatibility", Kind::Prose,
        "What the skill needs around it, such as a product, a package or a network.").at_most(500),
    row("metadata", Kind::Map,
        "Keys of your own, such as an author or a version. Codex shows `short-description`."),
    row("allowed-tools", Kind::TextOrList,
        "Tools that the agent may use without asking while the skill is active."),
    row("when_to_use", Kind::Prose,
        "More on when to use the skill, listed after the description."),
    row("disable-model-invocation", Kind::Flag,
        "When true, the agent is not told of the skill, and only a user can start it."),
    row("user-invocable", Kind::Flag,
        "When false, the skill is left out of the `/` menu. The agent can still choose it."),
    row("paths", Kind::TextOrList,
        "Globs. The skill loads by itself only for work on files that match."),
    row("globs", Kind::TextOrList,
        "Cursor's former name for `paths`."),
    row("context", Kind::OneOf(&["fork"]),
        "`fork` runs the skill in a subagent, apart from the conversation."),
    row("argument-hint", Kind::TextOrList,
        "The arguments to show beside the skill in the `/` menu."),
    row("arguments", Kind::TextOrList,
        "Names for the skill's arguments, in order."),
    row("disallowed-tools", Kind::TextOrList,
        "Tools that the agent may not use while the skill is active."),
    row("agent", Kind::Text,
        "The kind of subagent that runs the skill. Needs `context: fork`."),
    row("background", Kind::Flag,
        "Whether the subagent runs in the background. Needs `context: fork`."),
    row("model", Kind::Text,
        "The model to use while the skill is active, or `inherit`."),
    row("effort", Kind::OneOf(&["low", "medium", "high", "xhigh", "max"]),
        "How hard the model thinks while the skill is active."),
    row("hooks", Kind::Map,
        "Commands to run on the agent's events, once the skill has loaded."),
    row("shell", Kind::OneOf(&["bash", "powershell"]),
        "The shell that runs the skill's inline commands."),
    row("icon", Kind::Text,
        "The icon shown beside the skill."),
    row("color", Kind::Text,
        "The colour that the skill is shown in."),
]);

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
    /// It mends the YAML, or picks the name and description out of it.
    Repairs,
    /// Nothing confirms what it does.
    Unknown,
    /// It probably skips the skill, or some of its releases do.
    MaySkip,
    /// It loads the skill as if it had no frontmatter.
    LosesFields,
    /// It loads the skill, and takes the start of the body as the description.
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
        !matches!(self, Self::Accepts | Self::Repairs | Self::Unknown | Self::MaySkip)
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
    UnindentedQuote,
    DuplicateKey,
}

impl Flaw {
    /// What `host` does about this flaw, by its table.
    pub fn outcome(self, host: Host) -> Outcome {
        (host.table().outcome)(self)
    }
}

/// How a host that was run reads a file. It finds the YAML, and parses it. If that fails, it
/// repairs the YAML and parses it once more.
#[derive(Debug, Clone, Copy)]
pub struct Parser {
    /// The largest file that it reads, in bytes.
    pub largest_file: Option<usize>,
    /// It reads only valid UTF-8 with no byte order mark.
    pub plain_utf8_only: bool,
    pub reads_utf16: bool,
    pub fence: Fence,
    /// It takes a quoted value that goes on at the margin.
    pub allows_margin: bool,
    /// It takes a value that opens with `!word`, and drops that word.
    pub allows_tags: bool,
    /// It takes this key twice.
    pub allows_twice: fn(&str) -> bool,
    /// A value of another type in one of these fields fails the parse.
    pub types: &'static [(&'static str, &'static [Type])],
    pub repair: Option<fn(&str) -> String>,
    /// A file with no frontmatter that it can parse is loaded with no fields, and not skipped.
    pub survives: bool,
    /// What it makes of the `name` field and the folder's name. `None` skips the skill.
    pub name: fn(Option<&str>, &str) -> Option<String>,
    /// It takes an empty description as one, and doesn't look for another.
    pub allows_empty_description: bool,
    /// Makes a description from the body. Without this, a skill that has none is skipped.
    pub describe: Option<fn(&str) -> String>,
}

impl Parser {
    /// The first field whose type fails the parse.
    pub fn wrong_type(&self, type_of: impl Fn(&str) -> Type) -> Option<&'static str> {
        self.types.iter().find(|(key, types)| !types.contains(&type_of(key))).map(|(key, _)| *key)
    }
}

/// Where a host takes the frontmatter to end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fence {
    /// At a line of `---`.
    Line,
    /// At a line of `---`, which may be indented.
    IndentedLine,
    /// At a line that starts with `---`, or else at the end of the file.
    LineStart,
    /// At the next `---`, even in the middle of a line.
    Anywhere,
}

/// The type of a field's value, as YAML reads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    /// The field isn't there.
    Absent,
    Null,
    Text,
    Number,
    Boolean,
    /// A list of text.
    List,
    Map,
    Other,
}

/// `text` as a YAML value in double quotes.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Whether `value` starts and ends with the same quote.
pub(super) fn is_quoted(value: &str) -> bool {
    value.len() > 1 && ['"', '\''].iter().any(|&q| value.starts_with(q) && value.ends_with(q))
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
