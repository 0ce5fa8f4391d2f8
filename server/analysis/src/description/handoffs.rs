//! Finds the names of skills that a description sends requests to.

use super::Handoff;
use crate::span::Span;
use crate::text::Language;
use crate::text::lexicon::is_stop;
use crate::text::markers::{AFTER_NAME, CONDITION, CONJUNCTION, HANDOFF, POINTER};
use crate::text::tokens::{Kind, Token, trim_marks};

/// Words such as "see other-skill", found at the start of some tokens.
struct Mention {
    /// How many tokens they take.
    length: usize,
    name: Name,
    /// The words say so whatever stands around them: "belongs to", "use … instead".
    plain_spoken: bool,
}

struct Name {
    span: Span,
    /// With a hyphen, a prefix, backticks or the word "skill": not an ordinary word.
    shaped: bool,
}

/// Is this clause, which has no marker, a hand-off? The words that open a listing say what the
/// skill itself uses.
pub(super) fn is_clause(text: &str, tokens: &[Token], opens_listing: bool) -> bool {
    let Some((at, mention)) = first(text, tokens) else { return false };
    let after_condition = at > 0 && CONDITION.opens(tokens);
    if mention.plain_spoken {
        return !opens_listing || at == 0 || after_condition;
    }
    let next = tokens.get(at + mention.length);
    if at == 0 {
        let has_purpose = next.is_some_and(|token| token.is_any(&["to", "and", "first"]));
        return !opens_listing && !has_purpose && (mention.name.shaped || tokens[0].is("see"));
    }
    let after_comma = tokens[at - 1].is_any(&[",", ":"]);
    (after_condition && (after_comma || mention.name.shaped))
        || (!opens_listing && mention.name.shaped && tokens[at].is_any(&["see", "は", "場"]))
}

/// Does a hand-off start at `tokens[at]`, tacked on to a clause about something else?
pub(super) fn is_afterthought(text: &str, tokens: &[Token], at: usize) -> bool {
    let rest = &tokens[at..];
    let joined = rest[0].is_any(&["then", "but", "otherwise", "and"]);
    let mention = mention(text, &rest[usize::from(joined)..]);
    !CONDITION.opens(tokens) && mention.is_some_and(|found| found.plain_spoken && found.name.shaped)
}

/// Where the first mention outside brackets starts.
fn first(text: &str, tokens: &[Token]) -> Option<(usize, Mention)> {
    let depth = tokens.first()?.depth;
    let mut outside = (0..tokens.len()).filter(|&i| tokens[i].depth == depth);
    outside.find_map(|i| Some((i, mention(text, &tokens[i..])?)))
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
    CONDITION.opening(rest).map_or(&[], |length| trim_marks(&rest[length..]))
}

/// `tokens` without `key` at their start.
fn without<'t, 'a>(key: &str, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    &tokens[usize::from(tokens.first().is_some_and(|token| token.is(key)))..]
}

/// Every skill that a negative clause names.
pub(super) fn all(text: &str, tokens: &[Token]) -> Vec<Handoff> {
    let mut found = Vec::new();
    let mut add = |span: Span, certain| {
        found.push(Handoff { target: text[span.clone()].to_owned(), span, certain });
    };
    let mut i = 0;
    let mut in_list = false;
    while i < tokens.len() {
        let rest = &tokens[i..];
        if let Some(mention) = mention(text, rest) {
            add(mention.name.span, mention.name.shaped);
            (i, in_list) = (i + mention.length, true);
            continue;
        }
        // A name with no verb: alone in brackets, in backticks, or next in a list of names.
        let is_joint = |token: &Token| token.is_any(&[",", "/", "+", "or", "and"]);
        let in_brackets = i > 0 && tokens[i - 1].is("(");
        if (in_list || in_brackets || rest[0].kind == Kind::Code)
            && let Some((length, name)) = name(text, rest)
            && (name.shaped || rest.get(length).is_some_and(|token| token.is(")")))
        {
            add(name.span, false);
            (i, in_list) = (i + length, true);
            continue;
        }
        in_list &= is_joint(&rest[0]);
        i += 1;
    }
    found
}

fn mention(text: &str, tokens: &[Token]) -> Option<Mention> {
    let strong = HANDOFF.opening(tokens);
    // "route refunds to other-skill"
    let routed = || {
        let to = || tokens.iter().take(12).position(|token| token.is("to"));
        tokens.first()?.is_any(&["route", "defer", "delegate"]).then(to)?.map(|at| at + 1)
    };
    let strong = strong.or_else(routed);
    let cue = strong.or_else(|| POINTER.opening(tokens))?;
    let articles = ["the", "dedicated", "separate", "sibling", "skill", "le", "la", "el", "den"];
    let start =
        cue + tokens[cue..].iter().take(3).take_while(|token| token.is_any(&articles)).count();
    let (length, name) = name(text, &tokens[start..])?;
    let length = start + length;
    let instead = tokens.get(length).is_some_and(|token| token.is("instead"))
        && !tokens.get(length + 1).is_some_and(|token| token.is("of"));
    if !name.shaped && start > cue {
        return None;
    }
    Some(Mention { length, plain_spoken: instead || (strong.is_some() && name.shaped), name })
}

/// The skill's name that opens `tokens`, and how many tokens it takes.
fn name(text: &str, tokens: &[Token]) -> Option<(usize, Name)> {
    let (token, rest) = tokens.split_first()?;
    let written = &text[token.inner.clone()];
    let owner = written.strip_suffix("'s").or_else(|| written.strip_suffix("’s"));
    let prefixed = owner.unwrap_or(written);
    let bare = prefixed.trim_start_matches(['/', '$']).rsplit(':').next()?;
    let is_name = bare.starts_with(|c: char| c.is_ascii_alphanumeric())
        && bare.contains(|c: char| c.is_ascii_lowercase())
        && bare.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
        && !is_stop(bare, Language::English)
        && !matches!(bare, "instead" | "skill" | "skills" | "directly" | "case" | "cases");
    if !is_name || (token.kind == Kind::Quote && !bare.contains('-')) {
        return None;
    }
    let called_skill = rest.first().is_some_and(|token| token.is("skill"));
    let shaped = called_skill || token.kind == Kind::Code || bare.contains('-') || bare != prefixed;
    let ends = rest.first().is_none_or(Token::is_mark)
        || rest[0].is("instead")
        || (shaped && (AFTER_NAME.opens(rest) || CONJUNCTION.opens(rest)))
        || (shaped && (owner.is_some() || token.kind == Kind::Code));
    let end = token.inner.start + prefixed.len();
    ends.then_some((1 + usize::from(called_skill), Name { span: end - bare.len()..end, shaped }))
}
