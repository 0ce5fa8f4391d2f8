//! Fills a document from its Markdown.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::cues::Cues;
use super::document::{Block, Document, Heading, List, Sentence};
use crate::base::span::Span;
use crate::base::text;

/// The most words in a bold label.
const LABEL_WORDS: usize = 4;

pub fn read(document: &mut Document<'_>) {
    let start = document.body_start;
    let body = document.body();
    // The parser takes a lone CR for no line end in a table or a code block.
    let body = if body.contains('\n') { body.to_owned() } else { body.replace('\r', "\n") };
    let mut reader = Reader::default();
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    for (event, span) in Parser::new_ext(&body, options).into_offset_iter() {
        reader.read(document, event, start + span.start..start + span.end);
    }
    reader.end_prose(document);
}

#[derive(Default)]
struct Reader {
    /// The block being read, byte for byte, with spaces for its markup and zeros for its code.
    prose: String,
    prose_start: usize,
    /// Where the code, comment or quoted example being passed over ends.
    silent_until: usize,
    list_depth: usize,
    in_table: bool,
    /// The headings whose sections haven't ended.
    open: Vec<usize>,
}

impl Reader {
    fn read(&mut self, document: &mut Document<'_>, event: Event<'_>, span: Span) {
        match event {
            Event::Text(_) => self.push(&span, document.source(&span)),
            Event::Code(_) => {
                self.push(&span, &"0".repeat(span.len()));
                document.inline_code.push(span);
            }
            // Authors wrap instructions in tags of their own, which makes them HTML.
            Event::Html(line) if !line.trim_start().starts_with('<') => {
                self.push(&span, document.source(&span));
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::Start(tag) => {
                self.end_prose(document);
                self.start(document, tag, span);
            }
            Event::End(TagEnd::Heading(level)) => self.end_heading(document, level as usize, span),
            Event::End(tag) => {
                self.end_prose(document);
                self.list_depth -= usize::from(matches!(tag, TagEnd::List(_)));
                self.in_table &= tag != TagEnd::Table;
            }
            _ => {}
        }
    }

    fn start(&mut self, document: &mut Document<'_>, tag: Tag<'_>, span: Span) {
        let source = document.source(&span);
        match tag {
            Tag::Paragraph if self.list_depth == 0 => document.paragraphs.push(span),
            Tag::CodeBlock(kind) => {
                let language = match kind {
                    CodeBlockKind::Fenced(info) => info.split(' ').next().map(str::to_lowercase),
                    CodeBlockKind::Indented => None,
                };
                self.silent_until = self.silent_until.max(span.end);
                document.blocks.push(Block { span, language: language.unwrap_or_default() });
            }
            Tag::BlockQuote(_) if span.start >= self.silent_until && !is_callout(source) => {
                self.silent_until = span.end;
                document.quotations.push(span);
            }
            Tag::HtmlBlock if source.trim_start().starts_with("<!--") => {
                self.silent_until = self.silent_until.max(span.end);
            }
            Tag::Table(_) => {
                self.in_table = true;
                document.tables.push(span);
            }
            Tag::List(first) => {
                self.list_depth += 1;
                // A list that starts past 1 carries on from one that a code block broke off.
                let resumes =
                    first > Some(1) && document.lists.last().is_some_and(|it| it.is_ordered);
                if self.list_depth == 1 && !resumes {
                    document.lists.push(List { is_ordered: first.is_some(), items: Vec::new() });
                }
            }
            Tag::Item if self.list_depth == 1 => {
                if let Some(list) = document.lists.last_mut() {
                    list.items.push(span);
                }
            }
            _ => {}
        }
    }

    fn push(&mut self, span: &Span, piece: &str) {
        if span.start < self.silent_until {
            return;
        }
        if self.prose.is_empty() {
            self.prose_start = span.start;
        }
        if let Some(gap) = span.start.checked_sub(self.prose_start + self.prose.len()) {
            self.prose.extend(std::iter::repeat_n(' ', gap));
            self.prose.push_str(piece);
        }
    }

    fn end_heading(&mut self, document: &mut Document<'_>, level: usize, span: Span) {
        if self.prose.is_empty() {
            return;
        }
        let words = self.prose_start..self.prose_start + std::mem::take(&mut self.prose).len();
        while let Some(ended) = self.open.pop_if(|at| document.headings[*at].level >= level) {
            document.headings[ended].end = span.start;
        }
        let title = document.quote(&words);
        let end = document.text.len();
        let parent = self.open.last().copied();
        let span = document.first_line(&span);
        let cues = Cues::of(&title);
        self.open.push(document.headings.len());
        document.headings.push(Heading { span, level, title, cues, end, parent });
    }

    fn end_prose(&mut self, document: &mut Document<'_>) {
        let prose = std::mem::take(&mut self.prose);
        for within in text::sentences(&prose) {
            let voice = voice(&prose[within.clone()]);
            let span = self.prose_start + within.start..self.prose_start + within.end;
            let is_bold = within.start == 0
                && !self.in_table
                && self.list_depth == 0
                && document.source(&(0..span.start)).ends_with("**");
            let label = voice.split([':', '：']).next();
            let label = label.filter(|label| is_bold && text::word_count(label) <= LABEL_WORDS);
            document.sentences.push(Sentence {
                span,
                words: text::word_count(&voice),
                cues: Cues::of(&voice),
                in_table: self.in_table,
                label: label.map(Cues::of).unwrap_or_default(),
                voice,
            });
        }
    }
}

/// Whether a block quotation is the author's own note, which opens in bold or with a sign.
fn is_callout(source: &str) -> bool {
    let text = source.trim_start_matches(['>', ' ']);
    let speakers = ["**User", "**Assistant", "**You", "**Agent", "**\""];
    let is_sign = |c: char| c > '\u{2100}' && !c.is_alphanumeric() && !"「『".contains(c);
    (text.starts_with("**") || text.starts_with("[!") || text.starts_with(is_sign))
        && !speakers.iter().any(|speaker| text.starts_with(speaker))
}

fn voice(sentence: &str) -> String {
    let mut voice = String::new();
    let mut done = 0;
    for quotation in text::quotations(sentence) {
        voice.extend([&sentence[done..quotation.outer.start], "0"]);
        done = quotation.outer.end;
    }
    let voice = voice + &sentence[done..];
    let is_code = |word: &str| word.starts_with("000");
    let words = voice.split_whitespace().map(|word| {
        if is_code(word) {
            &word[word.len() - word.trim_start_matches('0').len() - 1..]
        } else {
            word
        }
    });
    itertools::join(words, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_and_quoted_examples_are_not_the_skills_voice() {
        let text = "# A\n\nDo **not** run `rm -r`. Say \"never mind\".\n\n```\nNEVER\n```\n\n\
            > You MUST obey.\n\n> **Note:** be kind.\n\n<!--\nhidden\n-->\n\n<gate>\nWait.\n</gate>\n";
        let document = Document::parse(text);
        let voices: Vec<&str> = document.sentences.iter().map(|it| it.voice.as_str()).collect();
        assert_eq!(voices, ["Do not run 0.", "Say 0.", "Note: be kind.", "Wait."]);
        assert_eq!(document.source(&document.sentences[0].span), "Do **not** run `rm -r`.");
    }
}
