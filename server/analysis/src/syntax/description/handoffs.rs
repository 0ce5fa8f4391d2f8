//! Finds the names of skills that a description sends requests to.

use super::Handoff;
use crate::base::span::Span;
use crate::base::text::Language;
use crate::base::text::grammar::UNNAMED;
use crate::base::text::lexicon::is_stop;
use crate::base::text::markers::{
    AFTER_NAME, CONDITION, CONJUNCTION, DISTINCTION, HANDOFF, HANDOFF_END, OWNER, POINTER,
};
use crate::base::text::tokens::{Kind, Token, trim_marks};

/// Words such as "see other-skill", found at the start of some tokens.
struct Mention {
    /// How many tokens they take.
    length: usize,
    name: Name,
    /// The words say so whatever stands around them: "belongs to", "use … instead".
    plain_spoken: bool,
    /// The words send a request there, rather than only draw a distinction.
    sends: bool,
}

struct Name {
    /// One span, or several for "this-one/that-one".
    spans: Vec<Span>,
    /// With a hyphen, a prefix, backticks or the word "skill": not an ordinary word.
    shaped: bool,
}

/// Is this clause, which has no marker, a hand-off? The words that open a listing say what the
/// skill itself uses.
pub(super) fn is_clause(text: &str, tokens: &[Token], opens_listing: bool) -> bool {
    let Some((at, mention)) = first(text, tokens) else { return false };
    let after_condition = at > 0 && CONDITION.opens(tokens);
    if mention.plain_spoken {
        return !opens_listing || after_condition;
    }
    let rest = &tokens[at + mention.length..];
    if at == 0 {
        let has_purpose = rest.first().is_some_and(|token| token.is_any(&["to", "and", "first"]));
        let is_own_tool = has_purpose || tokens[0].is_any(&["uses", "run", "load"]);
        return !opens_listing && !is_own_tool && (mention.name.shaped || tokens[0].is("see"));
    }
    let after_comma = tokens[at - 1].is_any(&[",", ":"]);
    // "A single file uses other-skill."
    let has_own_subject = tokens[at].is_any(&["use", "uses"])
        && !tokens[at - 1].is_any(&["it", "and", "skill", "which", "that", "to", ",", "also"])
        && trim_marks(rest).first().is_none_or(|token| token.is("or"));
    (after_condition && (after_comma || mention.name.shaped))
        || (!opens_listing
            && mention.name.shaped
            && (has_own_subject || tokens[at].is_any(&["see", "場"])))
}

/// Does a hand-off start at `tokens[at]`, tacked on to a clause about something else?
pub(super) fn is_afterthought(text: &str, tokens: &[Token], at: usize) -> bool {
    let joined = tokens[at].is_any(&["then", "but", "otherwise", "and"]);
    let mention = mention(text, tokens, at + usize::from(joined));
    mention.is_some_and(|found| found.plain_spoken && found.name.shaped) && !CONDITION.opens(tokens)
}

/// Where the first mention outside brackets starts.
fn first(text: &str, tokens: &[Token]) -> Option<(usize, Mention)> {
    let depth = tokens.first()?.depth;
    let mut outside = (0..tokens.len()).filter(|&i| tokens[i].depth == depth);
    outside.find_map(|i| Some((i, mention(text, tokens, i)?)))
}

/// The tokens before the first mention.
pub(super) fn before<'t, 'a>(text: &str, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    trim_marks(&tokens[..first(text, tokens).map_or(tokens.len(), |(at, _)| at)])
}

/// The case that a hand-off clause gives away: X in "for X, use Y" and in "use Y for X".
pub(super) fn case<'t, 'a>(text: &str, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let Some((at, mention)) = first(text, tokens) else { return &[] };
    let opening = trim_marks(CONDITION.strip(&tokens[..at]));
    if opening.iter().any(|token| !token.is_any(&["then", "but", "and", "instead"])) {
        return opening;
    }
    let rest = without("instead", &tokens[at + mention.length..]);
    if OWNER.opens(&tokens[at + mention.length - 1..]) {
        return trim_marks(rest);
    }
    CONDITION.opening(rest).map_or(&[], |length| trim_marks(&rest[length..]))
}

/// `tokens` without `key` at their start.
fn without<'t, 'a>(key: &str, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    &tokens[usize::from(tokens.first().is_some_and(|token| token.is(key)))..]
}

/// Every skill that a negative clause names.
pub(super) fn all(text: &str, tokens: &[Token]) -> Vec<Handoff> {
    let mut found = Vec::new();
    let mut add = |name: Name, certain| {
        let handoff = |span: Span| Handoff { target: text[span.clone()].to_owned(), span, certain };
        found.extend(name.spans.into_iter().map(handoff));
    };
    let mut i = 0;
    let mut in_list = false;
    let mut has_mention = false;
    while i < tokens.len() {
        let rest = &tokens[i..];
        if let Some(mention) = mention(text, tokens, i) {
            let certain = mention.sends && mention.name.shaped;
            (i, in_list, has_mention) = (i + mention.length, true, true);
            add(mention.name, certain);
            continue;
        }
        // A name with no verb: alone in brackets, in backticks, or next in a list of names.
        let follows = |keys: &[&str]| i > 0 && tokens[i - 1].is_any(keys);
        let is_another = has_mention && follows(&["to", "is", "and"]);
        if let Some((length, name)) = name(text, rest) {
            let is_alone =
                (in_list || follows(&["("])) && rest.get(length).is_some_and(|t| t.is(")"));
            let is_placed = in_list || is_another || follows(&["("]) || rest[0].kind == Kind::Code;
            if is_alone || (name.shaped && is_placed) {
                (i, in_list) = (i + length, true);
                add(name, false);
                continue;
            }
        }
        in_list &= rest[0].is_any(&[",", "/", "+", "or", "and"]);
        i += 1;
    }
    found
}

/// The mention that starts at `all[at]`.
fn mention(text: &str, all: &[Token], at: usize) -> Option<Mention> {
    let tokens = &all[at..];
    let opens_clause = at == 0 || all[at - 1].is_mark() || all[at - 1].is("and");
    if opens_clause
        && OWNER.opens(tokens.get(1..)?)
        && let Some((_, name)) = name(text, &tokens[..1]).filter(|(_, name)| name.shaped)
    {
        return Some(Mention { length: 2, name, plain_spoken: true, sends: false });
    }
    // In Japanese and Korean the verb follows the name.
    if let Some(verb) = HANDOFF_END.opening(tokens.get(1..)?)
        && tokens.get(1 + verb).is_none_or(Token::is_mark)
        && let Some((_, name)) = name(text, &tokens[..1]).filter(|(_, name)| name.shaped)
    {
        return Some(Mention { length: 1 + verb, name, plain_spoken: true, sends: true });
    }
    // "route refunds to other-skill"
    let routed = || {
        let to = || tokens.iter().take(12).position(|token| token.is("to"));
        tokens.first()?.is_any(&["route", "defer", "delegate"]).then(to)?.map(|at| at + 1)
    };
    let distinction = if opens_clause { DISTINCTION.opening(tokens) } else { None };
    let strong = HANDOFF.opening(tokens).or_else(routed).or(distinction);
    let cue = strong.or_else(|| POINTER.opening(tokens))?;
    let articles = ["the", "dedicated", "separate", "sibling", "skill", "le", "la", "el", "den"];
    let skipped = tokens[cue..].iter().take(3).take_while(|token| token.is_any(&articles)).count();
    let (length, name) = name(text, &tokens[cue + skipped..])?;
    let length = cue + skipped + length;
    let instead = tokens.get(length).is_some_and(|token| token.is("instead"))
        && !tokens.get(length + 1).is_some_and(|token| token.is("of"));
    let plain_spoken = instead || (strong.is_some() && name.shaped);
    (name.shaped || skipped == 0).then_some(Mention {
        length,
        name,
        plain_spoken,
        sends: distinction.is_none(),
    })
}

/// The skill's name that opens `tokens`, and how many tokens it takes.
fn name(text: &str, tokens: &[Token]) -> Option<(usize, Name)> {
    let (token, rest) = tokens.split_first()?;
    let written = &text[token.inner.clone()];
    let owner = written.strip_suffix("'s").or_else(|| written.strip_suffix("’s"));
    let prefixed = owner.unwrap_or(written);
    let bare = prefixed.trim_start_matches(['/', '$']).rsplit(':').next()?;
    let is_hyphenated = bare.split('/').all(|name| name.contains('-'));
    if !bare.split('/').all(is_name) || (bare.contains('/') && !is_hyphenated) {
        return None;
    }
    let called_skill = rest.first().is_some_and(|token| token.is("skill"));
    let shaped = called_skill || token.kind == Kind::Code || is_hyphenated || bare != prefixed;
    let ends = rest.first().is_none_or(Token::is_mark) || rest[0].is_any(&["instead", "skill"]);
    let may_go_on = shaped
        && token.kind != Kind::Quote
        && (owner.is_some()
            || token.kind == Kind::Code
            || AFTER_NAME.opens(rest)
            || CONJUNCTION.opens(rest));
    if !(ends || may_go_on) || (token.kind == Kind::Quote && !shaped) {
        return None;
    }
    let mut at = token.inner.start + prefixed.len() - bare.len();
    let spans = bare.split('/').map(|name| {
        at += name.len() + 1;
        at - name.len() - 1..at - 1
    });
    Some((1 + usize::from(called_skill), Name { spans: spans.collect(), shaped }))
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphanumeric())
        && word.contains(|c: char| c.is_ascii_lowercase())
        && word.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
        && !is_stop(word, Language::English)
        && !UNNAMED.contains(word)
        && !word.ends_with("-only")
        && !matches!(word, "instead" | "skill" | "skills" | "directly" | "first" | "case" | "cases")
}
