//! Text as a row of words, marks and quotations, for reading its grammar.

use std::borrow::Cow;

use super::language::Script;
use super::words::fold;
use super::{is_cjk, quotations};
use crate::base::span::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A word with its inner punctuation, as in `plugin:bill-pay`, or one CJK character.
    Word,
    Mark,
    /// A whole quotation.
    Quote,
    /// A whole run in backticks.
    Code,
}

#[derive(Debug, Clone)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub span: Span,
    /// Without quotation marks.
    pub inner: Span,
    /// A word in lower case, a mark in its plainest form, or nothing for a quotation.
    /// Every dash is "—", and a list's bullet is "•".
    pub key: Cow<'a, str>,

    /// How many brackets are open. A bracket stands outside itself.
    pub depth: usize,
}

impl Token<'_> {
    pub fn is(&self, key: &str) -> bool {
        self.key == key
    }

    pub fn is_any(&self, keys: &[&str]) -> bool {
        keys.contains(&&*self.key)
    }

    pub fn is_mark(&self) -> bool {
        self.kind == Kind::Mark
    }
}

/// From the start of the first token to the end of the last.
pub(crate) fn span_of(tokens: &[Token]) -> Option<Span> {
    Some(tokens.first()?.span.start..tokens.last()?.span.end)
}

/// `tokens` without the punctuation at either end. Brackets stay.
pub(crate) fn trim_marks<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let loose = |token: &&Token| token.is_any(&[",", ".", ";", ":", "—", "•", "!", "?", "*", "|"]);
    let tokens = &tokens[tokens.iter().take_while(loose).count()..];
    &tokens[..tokens.len() - tokens.iter().rev().take_while(loose).count()]
}

/// The tokens of `text[span]`, with spans in `text`.
pub(crate) fn tokens(text: &str, span: Span) -> Vec<Token<'_>> {
    let base = span.start;
    let text = &text[span];
    let mut found = Vec::with_capacity(text.len() / 4);
    let mut quotes = quotations(text).into_iter().peekable();
    let mut at = 0;
    let mut depth = 0_usize;
    while let Some(c) = text[at..].chars().next() {
        if c.is_whitespace() {
            at += c.len_utf8();
            continue;
        }
        if let Some(quote) = quotes.next_if(|quote| quote.outer.start <= at) {
            let kind = if quote.code { Kind::Code } else { Kind::Quote };
            let span = base + quote.outer.start..base + quote.outer.end;
            let inner = base + quote.inner.start..base + quote.inner.end;
            found.push(Token { kind, span, inner, key: Cow::Borrowed(""), depth });
            at = quote.outer.end;
            continue;
        }
        let rest = &text[at..quotes.peek().map_or(text.len(), |quote| quote.outer.start)];
        let (kind, length, key) = match word_length(rest, &text[..at]) {
            0 => {
                let (length, key) = mark(rest, &text[..at]);
                (Kind::Mark, length, Cow::Borrowed(key))
            }
            length => (Kind::Word, length, fold(&rest[..length])),
        };
        depth = depth.saturating_sub(usize::from(key == ")"));
        let opens = key == "(";
        let span = base + at..base + at + length;
        found.push(Token { kind, inner: span.clone(), span, key, depth });
        depth += usize::from(opens);
        at += length;
    }
    found
}

fn is_spaced_letter(c: char) -> bool {
    Script::of(c).is_some_and(|script| !script.is_cjk())
}

/// The length of the word that opens `rest`, or 0.
fn word_length(rest: &str, before: &str) -> usize {
    if let Some(c) = rest.chars().next().filter(|&c| is_cjk(c)) {
        return c.len_utf8();
    }
    for (i, c) in rest.char_indices().filter(|&(_, c)| !is_spaced_letter(c)) {
        let end = i + c.len_utf8();
        let inner = rest[end..].starts_with(is_spaced_letter);
        match c {
            '/' | '.' | '$' | '@' if i == 0 && inner && !before.ends_with([')', '"', '`']) => {}
            _ if i == 0 => return 0,
            '\'' | '’' if is_elided(&rest[..i]) => return end,
            '-' | '_' | '/' | '.' | '\'' | '’' | '&' if inner => {}
            ':' if inner && !rest.starts_with(char::is_uppercase) => {}
            '+' | '#' if i <= 2 => {}
            _ => return i,
        }
    }
    rest.len()
}

/// French "l'" and its like are words of their own.
fn is_elided(head: &str) -> bool {
    ["l", "d", "s", "n", "qu", "lorsqu"].iter().any(|word| head.eq_ignore_ascii_case(word))
}

/// The length and key of the mark that opens `rest`.
fn mark<'a>(rest: &'a str, before: &str) -> (usize, &'a str) {
    if let Some((written, key)) =
        [("->", "→"), ("=>", "→"), ("-- ", "—"), ("——", "—")].iter().find(|x| rest.starts_with(x.0))
    {
        return (written.trim_end().len(), key);
    }
    let c = rest.chars().next().unwrap_or(' ');
    let spaced = rest[c.len_utf8()..].starts_with(char::is_whitespace);
    let key = match c {
        '-' | '*' if spaced && before.trim_end_matches([' ', '\t']).ends_with('\n') => "•",
        '-' | '–' if spaced && before.ends_with(char::is_whitespace) => "—",
        '，' | '、' => ",",
        '：' => ":",
        '；' => ";",
        '。' => ".",
        '？' => "?",
        '！' => "!",
        '（' => "(",
        '）' => ")",
        _ => &rest[..c.len_utf8()],
    };
    (c.len_utf8(), key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_names_whole_and_evens_out_marks() {
        let text = "Use /kit:bill-pay - l’outil（发票）, \"a, b\" -> C++.";
        let keys: Vec<_> = tokens(text, 0..text.len()).into_iter().map(|t| t.key).collect();
        assert_eq!(keys.join(" "), "use /kit:bill-pay — l' outil ( 发 票 ) ,  → c++ .");
    }
}
