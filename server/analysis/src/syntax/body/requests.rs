//! Finds example requests under headings such as "When to use".

use itertools::Itertools;

use super::Example;
use super::markdown::{Kind, Line};
use crate::base::span::Span;
use crate::base::text::markers::{EXAMPLES_HEADING, EXCLUSION, REQUESTS_HEADING, SPEAKER};
use crate::base::text::tokens::{self, Token, span_of, tokens, trim_marks};
use crate::base::text::{is_cjk, one_line, trim_span, word_count};

const MOST: usize = 8;
/// A longer heading is about something else, and a longer line is not a request.
const LONGEST_HEADING: usize = 48;
const LONGEST_LINE: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    /// Lists requests or situations.
    Requests,
    /// Shows examples, of which only a user's lines are requests.
    Examples,
}

#[derive(Default)]
pub(super) struct Reader {
    /// The section being read, and its heading's level.
    section: Option<(Section, usize)>,
    /// The lines since the last heading or lead-in are about something else.
    muted: bool,
    /// A situation that the next line may turn out to continue.
    pending: Option<Example>,
    quoted: Vec<Example>,
    situations: Vec<Example>,
}

impl Reader {
    pub fn read(&mut self, text: &str, line: &Line) {
        if let Some(situation) = self.pending.take()
            && line.kind != Kind::Continuation
        {
            self.situations.push(situation);
        }
        if let Kind::Heading(level) = line.kind {
            return self.enter(text, line.content.clone(), level);
        }
        let (Some((section, _)), Some(span)) = (self.section, line.prose()) else { return };
        if span.len() > LONGEST_LINE || self.quoted.len() >= 2 * MOST {
            return;
        }
        let mut words = tokens(text, span.clone());
        words.retain(|token| !token.is_any(&["*", "_"]));
        let is_lead_in =
            words.last().is_some_and(|token| token.is(":")) || text[span.clone()].ends_with("**");
        if is_negative(&words) {
            self.muted |= is_lead_in || line.kind != Kind::Item;
            return;
        }
        let said = SPEAKER.opening(&words).map(|length| &words[length..]);
        match (section, said) {
            _ if self.muted => {}
            (_, Some([quote, ..])) if quote.kind == tokens::Kind::Quote => self.quote(text, quote),
            (Section::Examples, _) => {}
            _ if is_spoken(&words) => {
                let quotes = words.iter().filter(|t| t.kind == tokens::Kind::Quote && t.depth == 0);
                quotes.for_each(|quote| self.quote(text, quote));
            }
            _ if line.kind == Kind::Item
                && !is_lead_in
                && !line.is_indented
                && self.situations.len() < MOST =>
            {
                self.pending = situation(text, &words);
            }
            _ => {}
        }
    }

    pub fn finish(self) -> Vec<Example> {
        let all = self.quoted.into_iter().chain(self.situations).chain(self.pending);
        all.unique_by(|request| request.text.to_lowercase()).take(MOST).collect()
    }

    fn enter(&mut self, text: &str, heading: Span, level: usize) {
        self.section = self.section.filter(|&(_, outer)| level > outer);
        let mut words =
            if heading.len() <= LONGEST_HEADING { tokens(text, heading) } else { Vec::new() };
        words.retain(|token| {
            !token.is_mark() && !token.key.starts_with(|c: char| c.is_ascii_digit())
        });
        let whole = Some(words.len());
        self.muted = false;
        if REQUESTS_HEADING.opening(&words) == whole {
            // Deep in a document, "When to use" is about the thing described there.
            let is_top =
                level <= 2 || self.section.is_some() || !words[0].is("when") && words.len() > 1;
            self.section = self.section.or(is_top.then_some((Section::Requests, level)));
        } else if self.section.is_none() && EXAMPLES_HEADING.opening(&words) == whole {
            self.section = Some((Section::Examples, level));
        } else {
            self.muted =
                is_negative(&words) || matches!(self.section, Some((Section::Requests, _)));
        }
    }

    fn quote(&mut self, text: &str, quote: &Token) {
        let span = trim_span(text, quote.inner.clone(), |c| c.is_whitespace() || ",*".contains(c));
        let words = &text[span.clone()];
        let is_template = words.contains(['[', '{', '<', '…', '`'])
            || words.contains("...")
            || words.split([' ', '?', '.']).any(|word| matches!(word, "X" | "Y"));
        if !is_template && !words.starts_with('/') && (2..=40).contains(&word_count(words)) {
            self.quoted.push(Example { text: one_line(words), span, quoted: true });
        }
    }
}

/// Does this line or heading say when not to use the skill? Its quotations may say anything.
fn is_negative(words: &[Token]) -> bool {
    let openers =
        ["not", "don't", "never", "avoid", "skip", "bad", "❌", "不", "pas", "nicht", "no"];
    let is_short =
        words.len() <= 10 && !words.iter().any(|token| token.kind == tokens::Kind::Quote);
    let reach =
        if is_short || words.last().is_some_and(|token| token.is(":")) { words.len() } else { 2 };
    words.iter().take(reach).any(|token| token.is_any(&openers))
        || words.iter().any(|token| token.is_any(&["instead", "→"]))
        || (0..words.len()).any(|i| EXCLUSION.opens(&words[i..]))
}

/// Is this line a user's words, perhaps after "The user says"?
fn is_spoken(words: &[Token]) -> bool {
    let Some(at) = words.iter().position(|token| token.kind == tokens::Kind::Quote) else {
        return false;
    };
    let leads = ["says", "say", "asks", "ask", "like", "phrases", "mentions", "说", "问", "dit"];
    trim_marks(&words[..at]).last().is_none_or(|token| token.is_any(&leads))
}

fn situation(text: &str, words: &[Token]) -> Option<Example> {
    let words = trim_marks(words);
    let span = span_of(words)?;
    let written = &text[span.clone()];
    let is_plain = !written.contains(['`', '*', '[', '{', '<', '|', ':', '：', '"', '“', '—'])
        && written.starts_with(|c: char| c.is_alphabetic() || is_cjk(c));
    let is_timing =
        words[0].is_any(&["after", "before", "during", "as", "at", "any", "periodically"]);
    (is_plain && !is_timing && (3..=20).contains(&word_count(written))).then(|| Example {
        text: one_line(written),
        span,
        quoted: false,
    })
}

#[cfg(test)]
mod tests {
    use crate::syntax::body::Body;

    fn requests(text: &str) -> Vec<(String, bool)> {
        let found = Body::parse(text, 0).examples;
        assert!(found.iter().all(|request| text[request.span.clone()] == request.text));
        found.into_iter().map(|request| (request.text, request.quoted)).collect()
    }

    #[test]
    fn reads_quotations_first_then_situations() {
        let text = "## When to Use\n\n- Planning a long walk\n- The user says \"find a trail\"\n\n\
                    ## Steps\n\n- \"Open the map\"\n\n## Examples\n\n**User:** \"Is it steep?\"\n\n\
                    - \"Here is your route\"\n";
        assert_eq!(
            requests(text),
            [
                ("find a trail".into(), true),
                ("Is it steep?".into(), true),
                ("Planning a long walk".into(), false)
            ]
        );
    }

    #[test]
    fn line_ends_and_odd_spaces_make_no_difference() {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["##\u{a0}Triggers", "-\u{a0}\"find a trail\"", ""].join(end);
            assert_eq!(requests(&text), [("find a trail".into(), true)]);
        }
    }

    #[test]
    fn leaves_out_exclusions_code_and_templates() {
        let text = "## Triggers\n\n- \"walk to [place]\"\n\n```\n- \"run the tool\"\n```\n\n\
                    **Do not use for:**\n\n- \"book a hotel\"\n\n## When NOT to use\n\n- \"hire a car\"\n";
        assert_eq!(requests(text), []);
    }
}
