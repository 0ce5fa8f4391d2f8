//! The steps of a body that tell the agent to start something by name, which may be a skill.

use std::sync::LazyLock;

use regex::Regex;

use super::markdown::{Kind, Line};
use crate::base::span::Phrase;

const MOST: usize = 24;

/// A verb that opens a clause, and then a name that is marked as one.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let name = "[a-z0-9]+(?:[-:][a-z0-9]+)*";
    regex(&format!(
        r#"(?x)
        (?: ^ | [.:;,]\** \x20 | \x20(?:then|and|must|always)\x20 ) \**
        (?i: (?:then|first|now|always)\x20 )?
        (?i: run | invoke | call | load | launch | execute ) \** \x20 (?:the\x20)? \**
        (?: `?/(?<slash>{name}) (?:[`*\x20,)]|\.\x20|\.?$)
          | `?(?<worded>{name})`?\** \x20skill
          | `(?<hyphened>[a-z0-9]+(?:[-:][a-z0-9]+)+)`
          | `?Skill\( (?:skill[:=]\x20?)? ["']? (?<tool>{name}) )"#
    ))
});

/// Words by which a step is left to a person, or forbidden.
static NOT_FOR_THE_AGENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i-u)\b(?:users?|humans?|they|them|yourself|ask|tell|say|print|suggest\w*|recommend\w*|offer|remind|manual|manually|never|don't|do not|cannot|can't)\b",
    )
});

/// The headings of sections that speak to a reader.
static ADVICE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)next|related|see also|usage|example|prerequisite|install"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

#[derive(Default)]
pub(super) struct Reader {
    calls: Vec<Phrase>,
    is_in_advice: bool,
    /// Where the last paragraph or list item begins.
    start: usize,
    /// Whether a line such as "Tell the user:" introduces the list that is being read.
    is_in_message: bool,
}

impl Reader {
    pub fn read(&mut self, text: &str, line: &Line) {
        if let Kind::Heading(_) = line.kind {
            self.is_in_advice = ADVICE.is_match(&text[line.content.clone()]);
        }
        if !matches!(line.kind, Kind::Item | Kind::Continuation) {
            self.is_in_message = false;
        }
        let Some(span) = line.prose() else { return };
        if line.kind != Kind::Continuation {
            self.start = span.start;
        }
        let prose = &text[span.clone()];
        if prose.trim_end_matches('*').ends_with(':') {
            self.is_in_message = NOT_FOR_THE_AGENT.is_match(prose);
        }

        let may_name =
            memchr::memchr2(b'`', b'/', prose.as_bytes()).is_some() || prose.contains("kill");
        let is_quoted = text[..span.start].trim_end_matches(' ').ends_with('>');
        if !may_name || is_quoted || self.is_in_advice || self.is_in_message {
            return;
        }
        for found in CALL.captures_iter(prose).take(MOST) {
            let Some(name) = found.iter().skip(1).flatten().next() else { continue };
            let at = span.start + name.start();
            let is_in_quotes = prose[..found.get_match().start()].matches('"').count() % 2 == 1;
            if self.calls.len() < MOST
                && !is_in_quotes
                && self.calls.iter().all(|call| call.text != name.as_str())
                && !NOT_FOR_THE_AGENT.is_match(context(text, self.start, at, span.end))
            {
                self.calls.push(Phrase { text: name.as_str().into(), span: at..at + name.len() });
            }
        }
    }

    pub fn finish(self) -> Vec<Phrase> {
        self.calls
    }
}

/// The text from `start` to `end` that is near `at`.
fn context(text: &str, start: usize, at: usize, end: usize) -> &str {
    const NEAR: usize = 200;
    let start = text.floor_char_boundary(start.max(at.saturating_sub(NEAR)));
    &text[start..text.floor_char_boundary(end.min(at + NEAR))]
}
