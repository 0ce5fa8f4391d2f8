//! What the rules need to know of a skill's body. Spans are in the file.

mod calls;
mod expansions;
mod markdown;
mod references;
mod requests;

pub use expansions::{Dollar, Expansions, Meaning};
use markdown::{Line, Part};

use crate::base::span::{Phrase, Span};
use crate::base::text::markers::STANDING_RULE;
use crate::base::text::tokens::tokens;

/// How many tokens of a body survive when a host compacts a conversation.
pub const KEPT_TOKENS: usize = 5_000;

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Body {
    pub lines: usize,
    /// An estimate.
    pub tokens: usize,
    /// Example requests, at most eight, the quoted ones first.
    pub examples: Vec<Example>,
    /// Paths of files that the body says are bundled with it, relative to its folder.
    pub references: Vec<Phrase>,
    /// The first standing rule past `KEPT_TOKENS`.
    pub late_rule: Option<Phrase>,
    /// The names that its steps tell the agent to start.
    pub calls: Vec<Phrase>,
    pub expansions: Expansions,
}

/// Something that the body says the skill is for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Example {
    pub text: String,
    pub span: Span,
    /// A user's own words, rather than a situation.
    pub quoted: bool,
}

impl Body {
    pub fn parse(text: &str, body_start: usize) -> Self {
        let markdown = markdown::normalised(&text[body_start..]);
        let mut body = Self::default();
        let mut quarters = 0;
        // Where the lines end that a host keeps when it compacts.
        let mut kept_until = body_start;
        let mut rest = &*markdown;
        while !rest.is_empty() {
            let end = memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |at| at + 1);
            let (line, later) = rest.split_at(end);
            rest = later;
            if quarters <= 4 * KEPT_TOKENS {
                kept_until += line.len();
            }
            quarters += quarter_tokens(line.trim_end());
            body.lines += 1;
        }
        body.tokens = quarters / 4;

        let mut requests = requests::Reader::default();
        let mut references = references::Reader::default();
        let mut calls = calls::Reader::default();
        markdown::read(&markdown, body_start, |part| match part {
            Part::Line(line) => {
                if line.content.start >= kept_until && body.late_rule.is_none() {
                    body.late_rule = standing_rule(text, &line);
                }
                requests.read(text, &line);
                calls.read(text, &line);
                references.start_line(&line);
            }
            Part::Code(span) => references.code(text, span),
            Part::Target(span) => references.add(text, span),
        });
        body.examples = requests.finish();
        body.references = references.finish();
        body.calls = calls.finish();
        body.expansions = Expansions::find(&markdown, body_start);
        body
    }

    /// Every place in the body that a finding may point at.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        let phrases = self.references.iter().chain(&self.late_rule).chain(&self.calls);
        let examples = self.examples.iter().map(|example| example.span.clone());
        phrases.map(|phrase| phrase.span.clone()).chain(examples).chain(self.expansions.spans())
    }
}

/// Four ASCII characters make a token, and so does one Chinese character.
fn quarter_tokens(line: &str) -> usize {
    let weight = |c: char| [1, 2, 4, 4][c.len_utf8() - 1];
    1 + if line.is_ascii() { line.len() } else { line.chars().map(weight).sum() }
}

fn standing_rule(text: &str, line: &Line) -> Option<Phrase> {
    let span = line.prose()?;
    let opening = span.start..text.floor_char_boundary(span.end.min(span.start + 40));
    let mut words = tokens(text, opening);
    words.retain(|token| !token.is_any(&["*", "_"]));
    STANDING_RULE.opens(&words).then(|| Phrase { text: text[span.clone()].replace("**", ""), span })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_from_the_start_of_the_body() {
        let body = Body::parse("---\nname: a\n---\none\r\ntwo three\n", 16);
        assert_eq!((body.lines, body.tokens), (2, 3));
    }

    #[test]
    fn only_a_rule_past_the_kept_tokens_is_late() {
        let filler = "Some plain words to fill the page.\n".repeat(600);
        let text =
            format!("Never guess.\n{filler}```\nNever mind.\n```\n- **Always** ask first.\n");
        assert_eq!(Body::parse(&text, 0).late_rule.unwrap().text, "Always ask first.");
        assert_eq!(Body::parse(&format!("Never guess.\n{filler}"), 0).late_rule, None);
    }
}
