//! Text that a host would expand as it loads a body, though it is plainly meant as written.

use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;

use crate::base::span::Span;

/// The most that are kept of each kind.
const MOST: usize = 20;

/// The most candidates of each kind that are looked at.
const MOST_READ: usize = 500;

/// How many bytes before a placeholder are read for its meaning.
const CONTEXT: usize = 600;

/// The languages in which `$1` may be an argument of the skill: shells, and plain text.
const PLAIN_LANGUAGES: [&str; 13] = [
    "", "sh", "bash", "zsh", "shell", "console", "text", "txt", "markdown", "md", "yaml", "yml",
    "json",
];

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Expansions {
    /// Whether the body has `$ARGUMENTS`.
    pub takes_arguments: bool,
    pub dollars: Vec<Dollar>,
    pub commands: Vec<Command>,
}

/// A `$` and a digit that stand for no argument.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dollar {
    pub span: Span,
    pub meaning: Meaning,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Price,
    AwkField,
    /// A parameter of a shell script or function.
    ShellParameter,
    SqlParameter,
    /// A group of a regular expression.
    Group,
    /// Something else in a programming language, which could also be a template's blank.
    Code,
}

/// The opening of an inline command that nobody meant to run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    pub span: Span,
    /// The backtick closes some code that ends in `!`. Otherwise this is an example of a command.
    pub closes_code: bool,
}

/// Inline code, or a code block.
struct Code {
    span: Span,
    /// `None` for inline code.
    language: Option<String>,
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

impl Expansions {
    /// Reads a `body` that starts at `body_start` in its file.
    pub(super) fn find(body: &str, body_start: usize) -> Self {
        let placeholders = placeholders(body);
        let openings = command_openings(body);
        let mut found = Self { takes_arguments: body.contains("$ARGUMENTS"), ..Self::default() };
        if placeholders.is_empty() && openings.is_empty() {
            return found;
        }
        let code = code(body);
        let around = |at: usize| {
            code.get(code.partition_point(|it| it.span.end <= at)).filter(|it| it.span.start <= at)
        };
        let in_file = |span: Span| body_start + span.start..body_start + span.end;
        let dollars = placeholders.into_iter().filter_map(|at| {
            Some(Dollar { meaning: meaning(body, at, around(at))?, span: in_file(at..at + 2) })
        });
        found.dollars = dollars.take(MOST).collect();
        let commands = openings.into_iter().filter_map(|span| {
            let closes_code = accident(body, &span, around(span.start)?)?;
            Some(Command { span: in_file(span), closes_code })
        });
        found.commands = commands.take(MOST).collect();
        found
    }

    pub(super) fn spans(&self) -> impl Iterator<Item = Span> {
        let dollars = self.dollars.iter().map(|dollar| dollar.span.clone());
        dollars.chain(self.commands.iter().map(|command| command.span.clone()))
    }
}

/// Where the host replaces a `$` and a digit. It leaves alone an escaped one, a longer number, a
/// currency such as `US$5`, and an awk program that only prints fields.
fn placeholders(body: &str) -> Vec<usize> {
    static FOUND: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?x-u)
            \b[gmn]?awk \s+ (?:-F\s*[!-~]+\s+)? '\{ \s* print (?:[\s,]*\$\d)+ \s* \}'
            | \b[A-Z]{1,2} \$\d
            | \$\d (?: \w | \.\d | ,\d{3}(?:[A-Za-z_]|\b) )
            | (?<placeholder>\$\d)",
        )
    });
    if !memchr::memchr_iter(b'$', body.as_bytes()).any(|at| starts_with_digit(&body[at + 1..])) {
        return Vec::new();
    }
    let is_escaped = |at: usize| (at - body[..at].trim_end_matches('\\').len()) % 2 == 1;
    let found = FOUND.captures_iter(body).filter_map(|it| Some(it.name("placeholder")?.start()));
    found.filter(|&at| !is_escaped(at)).take(MOST_READ).collect()
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// What the `$` at `at` plainly means, if not an argument.
fn meaning(body: &str, at: usize, code: Option<&Code>) -> Option<Meaning> {
    static IN_AWK: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?-u:\b)[gmn]?awk(?: +-[Fv] *\S+)* +'[^']*$"));
    static IN_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"(?m:^\s*#!/)|[a-z_]\(\) *\{(?:\$\{[^}]*\}|[^}])*$|dirname (?:-- )?"$"#)
    });
    static IN_SQL: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?-u:\b)(?:SELECT|WHERE|VALUES|SET|AND|LIMIT)(?-u:\b)(?:.*[ (,=])?$")
    });
    static IN_REPLACEMENT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:[.:][rR]eplace(?:All)?\(|-replace ).*, *['\x22][^'\x22]*$"));

    let start = body.floor_char_boundary(at.saturating_sub(CONTEXT));
    let before = &body[code.map_or(start, |code| code.span.start.max(start))..at];
    let line = before.rsplit('\n').next().unwrap_or_default();
    let language = code.and_then(|code| code.language.as_deref()).unwrap_or_default();
    let is_plain = PLAIN_LANGUAGES.contains(&language);
    if is_plain && is_price(line, &body[at + 2..]) {
        return Some(Meaning::Price);
    }
    code?;
    if IN_AWK.is_match(before) {
        Some(Meaning::AwkField)
    } else if IN_SQL.is_match(line) && !body[at..].starts_with("$0") {
        Some(Meaning::SqlParameter)
    } else if IN_REPLACEMENT.is_match(line) {
        Some(Meaning::Group)
    } else if !is_plain {
        Some(Meaning::Code)
    } else {
        IN_SCRIPT.is_match(before).then_some(Meaning::ShellParameter)
    }
}

fn is_price(before: &str, after: &str) -> bool {
    static LEAD: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)(?:(?-u:\b)(?:costs?|priced at|worth|USD) |[~≈])$"));
    static SEQUEL: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?xi)^(?:
            \x20?[-–~～]\x20?(?:\d|\$\d(?:[\dkm]|[.,]\d)) | –\$\d
            | (?:/|\x20(?:per|an?)\x20) (?:\d|(?:mo|month|yr|year|hr|hour|day|week|seat|[gt]b)(?-u:\b))
            | \x20(?:each|million|billion|USD)(?-u:\b)
            )",
        )
    });
    LEAD.is_match(before) || SEQUEL.is_match(after)
}

/// Where a host may see a command begin: at `` !` `` after white space, or at three backticks and
/// `!`. Recent releases pass over most inline code first, and older ones don't.
fn command_openings(body: &str) -> Vec<Span> {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?s)(?<block>```!).*?```|(?:^|\s)(?<inline>!`)[^`]+`"));
    if !body.contains("!`") && !body.contains("```!") {
        return Vec::new();
    }
    let found = COMMAND.captures_iter(body).take(MOST_READ);
    found.filter_map(|it| Some(it.name("block").or(it.name("inline"))?.range())).collect()
}

/// Whether an opening in `code` closes that code, or is an example. `None` if it may be meant:
/// authors put a command in a code block to fence its output.
fn accident(body: &str, opening: &Span, code: &Code) -> Option<bool> {
    static FRONTMATTER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m)^\s*---\s*^\s*(?:name|description|allowed-tools):"));
    let Some(language) = &code.language else { return Some(opening.end == code.span.end) };
    let before = &body[code.span.start..opening.start];
    let (_, content) = before.split_once('\n')?;
    if !PLAIN_LANGUAGES.contains(&language.as_str()) && content.matches('`').count() % 2 == 1 {
        return Some(true);
    }
    FRONTMATTER.is_match(content).then_some(false)
}

/// The code in a body, in order.
fn code(body: &str) -> Vec<Code> {
    let code = Parser::new(body).into_offset_iter().filter_map(|(event, span)| {
        let language = match event {
            Event::Code(_) => None,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => Some(String::new()),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                Some(info.split(|c: char| !c.is_alphanumeric()).next()?.to_lowercase())
            }
            _ => return None,
        };
        Some(Code { span, language })
    });
    code.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tests/hosts/bodies.test.ts` puts the same lines to the real host.
    #[test]
    fn placeholders_are_those_that_the_host_replaces() {
        for line in include_str!("../../../../../fixtures/hosts/placeholders.txt").lines() {
            let (verdict, text) = line.split_once(' ').unwrap();
            assert_eq!(placeholders(text).is_empty(), verdict == "kept", "{line}");
        }
    }

    #[test]
    fn only_a_plain_meaning_counts() {
        let meaning = |body| Expansions::find(body, 0).dollars.first().map(|it| it.meaning);
        for (body, expected) in [
            ("A berth is $5/day.", Some(Meaning::Price)),
            ("It costs $3.", Some(Meaning::Price)),
            ("```\nawk -F, '\n{ mm += $2 }'\n```", Some(Meaning::AwkField)),
            ("```sh\nlog() {\n  echo \"${x}$1\"\n}\n```", Some(Meaning::ShellParameter)),
            ("Run `SELECT * FROM t WHERE id = $1`.", Some(Meaning::SqlParameter)),
            ("```js\nx.replace(/(a)/, '<$1>')\n```", Some(Meaning::Group)),
            ("```swift\nboats.map { $0.id }\n```", Some(Meaning::Code)),
            ("Sail from $0 to $1, and save it in $2/plans as $0-$1.", None),
            ("```sh\nlog() {\n  echo\n}\nawk '{ n++ }' $1\n```", None),
            ("Run `SELECT * FROM t WHERE name = '$1'`.", None),
        ] {
            assert_eq!(meaning(body), expected, "{body}");
        }
    }
}
