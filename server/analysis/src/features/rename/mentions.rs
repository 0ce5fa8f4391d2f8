//! Where a name stands in a text as a whole word, and what the text around it says of it.

use std::path::{Component, Path, PathBuf};

use crate::base::span::Span;

/// What Markdown puts around a name.
const MARKS: [char; 4] = ['`', '*', '[', ']'];
const QUOTES: [char; 2] = ['"', '\''];

pub struct Mention<'a> {
    pub span: Span,
    text: &'a str,
}

/// "tide" is in "the tide turns", and is not in "tides", "low-tide" or "tide_table".
pub fn find<'a>(text: &'a str, name: &str) -> impl Iterator<Item = Mention<'a>> + use<'a> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c.is_lowercase() || "-_".contains(c);
    let spans: Vec<Span> = text.match_indices(name).map(|(at, _)| at..at + name.len()).collect();
    let mentions = spans.into_iter().map(move |span| Mention { span, text });
    mentions.filter(move |it| !it.before().ends_with(in_word) && !it.after().starts_with(in_word))
}

/// The place of a skill's name in a file's, such as `trigger_tide_table.json` for `tide-table`.
pub fn in_file_name(file_name: &str, name: &str) -> Option<Span> {
    let spaced = |text: &str| text.to_ascii_lowercase().replace(['-', '_'], " ");
    find(&spaced(file_name), &spaced(name)).next().map(|mention| mention.span)
}

/// `path` from `folder`, with `.` and `..` worked out.
pub fn join(folder: &Path, path: &str) -> PathBuf {
    let mut joined = folder.to_owned();
    for part in Path::new(path).components() {
        match part {
            Component::Normal(name) => joined.push(name),
            Component::ParentDir => drop(joined.pop()),
            _ => {}
        }
    }
    joined
}

impl<'a> Mention<'a> {
    fn before(&self) -> &'a str {
        &self.text[..self.span.start]
    }

    fn after(&self) -> &'a str {
        &self.text[self.span.end..]
    }

    /// Whether the name has a hyphen, as few ordinary words do.
    pub fn is_compound(&self) -> bool {
        self.text[self.span.clone()].contains('-')
    }

    /// Whether it could be more than an ordinary word in a sentence.
    pub fn may_be_name(&self) -> bool {
        self.is_compound()
            || self.before().ends_with(['`', '*', '[', '/', '$', ':', '"', '\''])
            || self.before().ends_with(": ")
            || self.path().is_some()
            || self.is_called_a_skill()
    }

    /// Where the name is part of a path, that path up to the end of the name's own part.
    pub fn path(&self) -> Option<&'a str> {
        let in_path = |c: char| c.is_alphanumeric() || "/._-~".contains(c);
        let start = self.before().trim_end_matches(in_path).len();
        let lead = &self.text[start..self.span.start];
        let tail = self.after().split(|c| !in_path(c)).next()?.trim_end_matches('.');
        // Neither a command, as in "/tide", nor a choice, as in "tide/current".
        let is_path =
            (lead.contains('/') && lead != "/") || tail.contains('.') || tail.ends_with('/');
        let end = self.span.end + tail.find('/').unwrap_or(tail.len());
        is_path.then(|| &self.text[start..end])
    }

    /// "the `tide` skill".
    pub fn is_called_a_skill(&self) -> bool {
        let rest = self.after().trim_start_matches(MARKS).strip_prefix(" skill");
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    }

    /// "/tide" or "$tide".
    pub fn is_invocation(&self) -> bool {
        let lead = self.before().strip_suffix(['/', '$']);
        lead.is_some_and(|lead| !lead.ends_with(|c: char| c.is_alphanumeric() || "<})".contains(c)))
    }

    /// "plugin:tide".
    pub fn is_in_plugin(&self, plugin: &str) -> bool {
        let lead = self.before().strip_suffix(':').and_then(|lead| lead.strip_suffix(plugin));
        lead.is_some_and(|lead| !lead.ends_with(|c: char| c.is_alphanumeric() || c == '-'))
    }

    /// It is alone in backticks, in bold, or in a link's brackets.
    pub fn is_marked_up(&self) -> bool {
        self.before().ends_with(MARKS) && self.after().starts_with(MARKS)
    }

    /// It opens an item of a list, under a heading such as "Related skills".
    pub fn is_listed_among_skills(&self) -> bool {
        let mut lines = self.before().rsplit('\n');
        let lead = lines.next().unwrap_or_default().trim_end_matches(MARKS).trim();
        let heading = lines.find(|line| line.starts_with('#')).unwrap_or_default();
        ["-", "*", "|"].contains(&lead) && heading.to_lowercase().contains("skills")
    }

    /// It is the text of a link to its own `SKILL.md`.
    pub fn links_to_skill(&self) -> bool {
        let link = self.after().trim_start_matches(MARKS).strip_prefix("(../");
        let rest = link.and_then(|link| link.strip_prefix(&self.text[self.span.clone()]));
        rest.is_some_and(|rest| rest.starts_with("/SKILL.md"))
    }

    pub fn is_quoted(&self) -> bool {
        self.before().ends_with(QUOTES)
    }

    /// It is the whole value of a key such as `skill_name` or `expected_skill`.
    pub fn is_value_of_skill_key(&self) -> bool {
        let lead = self.before().trim_end_matches(QUOTES).trim_end_matches(' ');
        let Some(lead) = lead.strip_suffix(':') else { return false };
        let mut words = lead.trim_end_matches(QUOTES).rsplit([' ', '\n', '{', '"', '\'']);
        let rest = self.after().trim_start_matches(' ');
        words.next().is_some_and(|key| key.to_lowercase().contains("skill"))
            && (rest.is_empty() || rest.starts_with(['"', '\'', '\r', '\n', ',', '}', '#']))
    }
}
