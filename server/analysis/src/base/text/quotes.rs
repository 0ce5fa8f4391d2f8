//! Finds quoted text. An apostrophe is not a quote.

use super::is_cjk;
use crate::base::span::Span;

/// A quotation mark with no partner within this many bytes is a stray.
const LONGEST: usize = 400;

/// Text between quotation marks or backticks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quotation {
    /// With the marks.
    pub outer: Span,
    pub inner: Span,
    /// In backticks.
    pub code: bool,
}

/// The outermost quotations of `text`, in order.
pub fn quotations(text: &str) -> Vec<Quotation> {
    let mut found: Vec<Quotation> = Vec::new();
    let mut before = ' ';
    for (at, mark) in text.char_indices() {
        let previous = std::mem::replace(&mut before, mark);
        let closers = closers(mark);
        if closers.is_empty() || found.last().is_some_and(|last| at < last.outer.end) {
            continue;
        }
        let start = at + mark.len_utf8();
        let ambiguous = matches!(mark, '"' | '\'' | '‘');
        if ambiguous && (in_word(previous) || text[start..].starts_with(char::is_whitespace)) {
            continue;
        }
        if let Some(close) = closing(&text[start..], closers) {
            let inner = start..start + close.start;
            found.push(Quotation { outer: at..start + close.end, inner, code: mark == '`' });
        }
    }
    found
}

fn closers(opener: char) -> &'static [char] {
    match opener {
        '"' | '“' => &['"', '”'],
        '\'' | '‘' => &['\'', '’'],
        '„' => &['“', '”', '"'],
        '«' => &['»'],
        '「' => &['」'],
        '『' => &['』'],
        '`' => &['`'],
        _ => &[],
    }
}

fn in_word(c: char) -> bool {
    (c.is_alphanumeric() && !is_cjk(c)) || ('\u{300}'..='\u{36f}').contains(&c)
}

/// Where the closing mark stands in the text after an opening one.
fn closing(rest: &str, closers: &[char]) -> Option<Span> {
    let single = closers.contains(&'\'');
    let mut possessive = None;
    let mut before = ' ';
    for (at, c) in rest.char_indices().take_while(|&(at, _)| at <= LONGEST) {
        let previous = std::mem::replace(&mut before, c);
        if !closers.contains(&c) {
            continue;
        }
        let mark = at..at + c.len_utf8();
        let after = &rest[mark.end..];
        if !single {
            return (at > 0).then_some(mark);
        }
        if previous.is_whitespace() {
            break;
        }
        if after.starts_with(in_word) {
            continue;
        }
        // In 'my parents' house', the first mark closes nothing.
        if previous == 's' && after.strip_prefix(' ').is_some_and(|s| s.starts_with(in_word)) {
            possessive.get_or_insert(mark);
        } else {
            return Some(mark);
        }
    }
    possessive
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted(text: &str) -> Vec<&str> {
        quotations(text).into_iter().map(|quotation| &text[quotation.inner]).collect()
    }

    #[test]
    fn an_apostrophe_is_not_a_quote() {
        assert_eq!(quoted("The user's notes and the teams' plans aren’t ours"), [""; 0]);
        assert_eq!(
            quoted("says 'it's late,' or 'my parents' house'."),
            ["it's late,", "my parents' house"]
        );
        assert_eq!(quoted("'plant bulbs' or 'dig beds' today"), ["plant bulbs", "dig beds"]);
    }

    #[test]
    fn reads_each_kind_of_mark() {
        assert_eq!(
            quoted("“a” „b“ «c» 说「d」 `e` a 5\" nail \"f\""),
            ["a", "b", "c", "d", "e", "f"]
        );
    }
}
