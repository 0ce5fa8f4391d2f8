//! A skill as one host's own parser reads it, which may not be as its author meant it.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::base::decode::Encoding;
use crate::base::span::Span;
use crate::hosts::Host;
use crate::hosts::parsing::{Fence, Outcome, Parser, Type};
use crate::syntax::frontmatter::{Frontmatter, ProblemKind, Scalar, Style, Value, mark_length};
use crate::syntax::skill::Skill;

/// What a host takes from a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reading {
    pub name: String,
    pub description: String,
    /// The description was made from the body.
    pub from_body: bool,
    /// Empty unless the host lists it.
    pub when_to_use: String,
    pub manual_only: bool,
    /// Its `paths` keep it out of the list until a file matches.
    pub waits_for_paths: bool,
}

/// Why a host takes nothing from a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    Unreadable,
    TooLarge { limit: usize },
    Encoding,
    NoFrontmatter,
    BadYaml,
    WrongType(&'static str),
    Name,
    NoDescription,
    LongDescription { limit: usize },
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable => f.write_str("the file can't be read"),
            Self::TooLarge { limit } => write!(f, "the file has more than {limit} bytes"),
            Self::Encoding => f.write_str("the file isn't UTF-8 with no byte order mark"),
            Self::NoFrontmatter => f.write_str("the host finds no frontmatter"),
            Self::BadYaml => f.write_str("the host can't parse the frontmatter"),
            Self::WrongType(key) => write!(f, "`{key}` is missing or has the wrong type"),
            Self::Name => f.write_str("its name is missing or not allowed"),
            Self::NoDescription => f.write_str("it has no description"),
            Self::LongDescription { limit } => {
                write!(f, "its description has more than {limit} characters")
            }
        }
    }
}

impl Skill {
    /// What `host` takes from this file. A host that wasn't run reads what the author meant.
    pub fn read_by(&self, host: Host) -> Result<Reading, Refusal> {
        if self.refusal.is_some() {
            return Err(Refusal::Unreadable);
        }
        let Some(parser) = &host.table().parser else {
            if self.listing.trim().is_empty() {
                return Err(Refusal::NoDescription);
            }
            let description = self.description().unwrap_or_default().to_owned();
            return Ok(reading(host, &self.frontmatter, self.name.clone(), description));
        };
        self.check_file(parser)?;
        let text = self.opening();
        let fenced = find_yaml(text, parser.fence);
        let parsed = match &fenced {
            Some((yaml, _)) => self.parse_as(parser, yaml.clone()).map(|(fields, _)| fields),
            None if self.view.is_command => Ok(Cow::default()),
            None => Err(Refusal::NoFrontmatter),
        };
        let fields = if parser.survives { parsed.unwrap_or_default() } else { parsed? };
        let name = (parser.name)(scalar(&fields, "name"), &self.folder).ok_or(Refusal::Name)?;
        let written = scalar(&fields, "description");
        let Some(description) =
            written.filter(|it| !it.is_empty() || parser.allows_empty_description)
        else {
            let describe = parser.describe.ok_or(Refusal::NoDescription)?;
            let body = &text[fenced.map_or(0, |(_, body)| body)..];
            return Ok(Reading { from_body: true, ..reading(host, &fields, name, describe(body)) });
        };
        match host.table().listing.per_skill {
            Some(limit)
                if limit.cut_mark.is_none() && limit.unit.measure(description) > limit.size =>
            {
                Err(Refusal::LongDescription { limit: limit.size })
            }
            _ => Ok(reading(host, &fields, name, description.to_owned())),
        }
    }

    /// What `host` does with this file's frontmatter, if it is a host that was run.
    pub fn parse_outcome(&self, host: Host) -> Option<Outcome> {
        let parser = host.table().parser.as_ref()?;
        let fenced = find_yaml(self.opening(), parser.fence);
        Some(match fenced.map(|(yaml, _)| self.parse_as(parser, yaml)) {
            Some(Ok((_, Outcome::LosesFields))) if parser.describe.is_none() => Outcome::Skips,
            Some(Ok((_, outcome))) => outcome,
            _ if parser.survives => Outcome::LosesFields,
            _ => Outcome::Skips,
        })
    }

    /// The place of a `---` inside the frontmatter that `host` takes for its end.
    pub fn early_fence(&self, host: Host) -> Option<Span> {
        let (yaml, _) = find_yaml(self.opening(), host.table().parser.as_ref()?.fence)?;
        let start = mark_length(self.source.head()) + yaml.end;
        let dashes =
            start + self.source.head().get(start..self.frontmatter.yaml.end)?.find("---")?;
        Some(dashes..dashes + 3)
    }

    /// The folders that its `paths` start in: `src` for `src/**/*.py`.
    pub fn scope_folders(&self) -> Vec<&str> {
        let starts = path_globs(&self.frontmatter).into_iter().filter_map(|glob| {
            let plain = glob.split(['*', '?', '[', '{']).next()?;
            Some(plain.rsplit_once('/')?.0.trim_start_matches('/'))
        });
        starts.collect()
    }

    fn check_file(&self, parser: &Parser) -> Result<(), Refusal> {
        if let Some(limit) = parser.largest_file.filter(|&limit| self.bytes > limit) {
            return Err(Refusal::TooLarge { limit });
        }
        let is_plain = self.encoding == Encoding::Utf8 && mark_length(self.source.head()) == 0;
        let is_utf16 = matches!(self.encoding, Encoding::Utf16Le | Encoding::Utf16Be);
        if (parser.plain_utf8_only && !is_plain) || (is_utf16 && !parser.reads_utf16) {
            return Err(Refusal::Encoding);
        }
        Ok(())
    }

    /// The fields in a span of the [`opening`](Self::opening), and whether they took a repair.
    fn parse_as(
        &self,
        parser: &Parser,
        span: Span,
    ) -> Result<(Cow<'_, Frontmatter>, Outcome), Refusal> {
        let yaml = &self.opening()[span];
        // Plain words or a list are valid YAML with no fields.
        let has_keys =
            yaml.lines().any(|it| it.contains(": ") || it.contains(":\t") || it.ends_with(':'));
        if !has_keys && parser.wrong_type(|_| Type::Absent).is_none() {
            return Ok((Cow::default(), Outcome::LosesFields));
        }
        let own = &self.frontmatter;
        let is_parsed = own.problem.is_none() && self.source.head()[own.yaml.clone()] == *yaml;
        let fields = if is_parsed { Cow::Borrowed(own) } else { Cow::Owned(parse(yaml)) };
        let Err(refusal) = check(parser, &fields, yaml) else {
            return Ok((fields, Outcome::Accepts));
        };
        let repaired = parser.repair.ok_or(refusal)?(yaml);
        let fields = parse(&repaired);
        check(parser, &fields, &repaired).map_err(|_| refusal)?;
        Ok((Cow::Owned(fields), Outcome::Repairs))
    }
}

fn reading(host: Host, fields: &Frontmatter, name: String, description: String) -> Reading {
    let field = |key| if host.reads(key) { Some(&fields.field(key)?.value) } else { None };
    let switch = field("disable-model-invocation").and_then(Value::scalar);
    Reading {
        name,
        description,
        from_body: false,
        when_to_use: field("when_to_use").map_or_else(String::new, |it| texts(it).join(",")),
        manual_only: switch.and_then(Scalar::flag) == Some(true),
        waits_for_paths: host.reads("paths") && !path_globs(fields).is_empty(),
    }
}

/// The globs under `paths`. There are none when they leave no file out.
pub fn path_globs(fields: &Frontmatter) -> Vec<&str> {
    let field =
        fields.field("paths").filter(|it| matches!(type_of(&it.value), Type::Text | Type::List));
    let written = field.into_iter().flat_map(|field| texts(&field.value));
    let globs = written.flat_map(split_globs).filter(|glob| !glob.is_empty()).collect_vec();
    if globs.iter().all(|glob| glob.trim_end_matches("/**") == "**") { Vec::new() } else { globs }
}

/// Splits at each comma that is outside braces.
fn split_globs(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim)
}

/// The YAML of a file, and where its body starts.
fn find_yaml(text: &str, fence: Fence) -> Option<(Span, usize)> {
    let (first, rest) = text.split_once('\n')?;
    let start = first.len() + 1;
    let opens = match fence {
        Fence::Line | Fence::Anywhere => first.trim_end() == "---",
        Fence::IndentedLine => first.trim() == "---",
        Fence::LineStart => matches!(first.trim_end(), "---" | "---yaml"),
    };
    if !opens {
        return None;
    }
    let mut at = start;
    for line in rest.split_inclusive('\n') {
        let dashes = match fence {
            Fence::Line => (line.trim_end() == "---").then_some(0),
            Fence::IndentedLine => (line.trim() == "---").then(|| line.find('-')).flatten(),
            Fence::LineStart => line.starts_with("---").then_some(0),
            Fence::Anywhere => line.find("---"),
        };
        if let Some(dashes) = dashes {
            return Some((start..at + dashes, at + dashes + 3));
        }
        at += line.len();
    }
    (fence == Fence::LineStart).then_some((start..at, at))
}

fn parse(yaml: &str) -> Frontmatter {
    Frontmatter::parse(&format!("---\n{yaml}\n---\n"))
}

/// Whether the host's parser takes `yaml`, which has these fields.
fn check(parser: &Parser, fields: &Frontmatter, yaml: &str) -> Result<(), Refusal> {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^[A-Za-z_-]+: +![A-Za-z]").unwrap());
    let is_sound = match fields.problem.as_ref().map(|problem| &problem.kind) {
        None => true,
        Some(ProblemKind::UnindentedQuote) => parser.allows_margin,
        Some(ProblemKind::DuplicateKey(key)) => (parser.allows_twice)(key),
        Some(_) => false,
    };
    if !is_sound || (!parser.allows_tags && TAG.is_match(yaml)) {
        return Err(Refusal::BadYaml);
    }
    parser.wrong_type(|key| fields.type_of(key)).map_or(Ok(()), |key| Err(Refusal::WrongType(key)))
}

impl Frontmatter {
    /// The type that YAML gives to the value of `key`.
    pub fn type_of(&self, key: &str) -> Type {
        self.field(key).map_or(Type::Absent, |field| type_of(&field.value))
    }
}

fn type_of(value: &Value) -> Type {
    match value {
        Value::Null => Type::Null,
        Value::Scalar(it) if it.style == Style::Plain && uncommented(it).is_empty() => Type::Null,
        Value::Scalar(it) if it.is_string() => Type::Text,
        Value::Scalar(it) if it.text.starts_with(char::is_alphabetic) => Type::Boolean,
        Value::Scalar(_) => Type::Number,
        Value::List(items) if items.iter().all(|it| type_of(&it.value) == Type::Text) => Type::List,
        Value::List(_) => Type::Other,
        Value::Map(_) => Type::Map,
    }
}

/// The text of a field that has some.
fn scalar<'a>(fields: &'a Frontmatter, key: &str) -> Option<&'a str> {
    if fields.type_of(key) == Type::Null { None } else { fields.text(key).map(uncommented) }
}

/// The text of a scalar, or of each scalar in a list.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    let items = value.items().iter().filter_map(|item| item.value.scalar());
    value.scalar().into_iter().chain(items).map(uncommented)
}

/// A scalar's text, without what a `#` cuts off.
fn uncommented(scalar: &Scalar) -> &str {
    match scalar.truncated_at {
        Some(hash) => scalar.text[..scalar.text_offset(hash).unwrap_or(0)].trim_end(),
        None => &scalar.text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::Host::{ClaudeCode, Codex, CopilotCli, GeminiCli, OpenCode};

    /// The description that each host that was run reads, or `-` where it skips the skill.
    fn read(yaml: &str) -> [String; 5] {
        let text = format!("---\nname: demo\n{yaml}\n---\n\n# Title\n\nFirst.\nSecond.\n");
        let skill = Skill::parse("demo", &text, Encoding::Utf8);
        [ClaudeCode, Codex, GeminiCli, OpenCode, CopilotCli]
            .map(|host| skill.read_by(host).map_or("-".into(), |reading| reading.description))
    }

    #[test]
    fn each_host_repairs_its_own_way() {
        assert_eq!(read("description: a: b"), ["a: b", "a: b", "a: b", "a: b", "-"]);
        assert_eq!(read("description: a:"), ["Title", "-", "a:", "a:", "-"]);
        assert_eq!(read("description: *a* b"), ["*a* b", "-", "*a* b", "-", "-"]);
        assert_eq!(read("description: a\nargument-hint: [b] [c]"), ["a", "a", "a", "-", "-"]);
    }

    #[test]
    fn some_hosts_fall_back_on_the_body() {
        assert_eq!(read("license: MIT"), ["Title", "-", "-", "-", "First. Second."]);
    }

    #[test]
    fn globs_are_split_outside_braces() {
        let fields = parse("paths: 'src/*.{c,h}, *.md'");
        assert_eq!(path_globs(&fields), ["src/*.{c,h}", "*.md"]);
        assert!(path_globs(&parse("paths: ['**']")).is_empty());
    }
}
