//! Short phrases cut from requests and descriptions, fit to be written into a description.
//!
//! A phrase is always a stretch of the original words, cut where a person would pause. Only a
//! verb's form and a word such as "my" are ever changed.

use itertools::Itertools;

use super::{Parts, TriggerKind};
use crate::text::grammar::{
    AUXILIARIES, DEICTICS, DETERMINERS, Form, MASS_NOUNS, NOUN_VERBS, OCCASIONS, PARTICLES,
    PREPOSITIONS, PRONOUNS, QUESTIONS, SUBORDINATORS, gerund, verb,
};
use crate::text::lexicon::{is_small_talk, is_stop};
use crate::text::markers::{PADDING, WISH};
use crate::text::tokens::{Kind, Token, span_of, tokens, trim_marks};
use crate::text::{
    Language, content_stems, is_everyday, language, normalise, one_line, sentences, stem,
    word_count,
};

/// A phrase stops at a pause within this many words, if it can.
const SHORT: usize = 7;
/// No phrase has more words than this.
const LONGEST: usize = 11;

/// What a phrase is, from the most to the least useful.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    /// "split the bill"
    Action,
    /// "a packing list"
    Thing,
    /// "who owes what"
    Question,
    /// "the tap is dripping"
    Remark,
}

/// The short phrase at the heart of a request, as a person would type it.
pub fn heart(request: &str) -> Option<String> {
    if language(request) != Language::English {
        return foreign_heart(request);
    }
    let (_, phrase) = best_phrase(request)?;
    Some(as_written(request, &phrase))
}

/// What a request asks for, fit to follow "Do NOT activate for: ".
pub fn as_exclusion(request: &str) -> Option<String> {
    if language(request) != Language::English {
        return foreign_heart(request);
    }
    let (shape, phrase) = best_phrase(request)?;
    Some(match shape {
        Shape::Action | Shape::Thing => as_topic(request, &phrase, shape),
        Shape::Question => format!("questions like \"{}\"", as_written(request, &phrase)),
        Shape::Remark => format!("requests like \"{}\"", as_written(request, &phrase)),
    })
}

/// What a skill claims, best first, each fit to follow "Do NOT activate for: " in another skill.
pub fn topics(listing: &str, parts: &Parts) -> Vec<String> {
    let triggers = parts.triggers.iter().filter(|trigger| trigger.kind != TriggerKind::Command);
    if language(listing) != Language::English {
        return triggers.filter_map(|trigger| foreign_heart(&trigger.text)).unique().collect();
    }
    let job = parts.statement.first().and_then(|span| {
        let tokens = tokens(listing, span.clone());
        let skip = tokens.iter().take_while(|token| token.is_any(&["this", "skill"])).count();
        topic(listing, &tokens[skip..], Source::Statement)
    });
    let claims = triggers.filter_map(|trigger| {
        let source =
            if trigger.kind == TriggerKind::Clause { Source::Situation } else { Source::Phrase };
        topic(listing, unpadded(&tokens(listing, trigger.span.clone())), source)
    });
    // A single word says least about where the border runs.
    let (long, short): (Vec<_>, Vec<_>) =
        job.into_iter().chain(claims).partition(|t| t.contains(' '));
    long.into_iter().chain(short).unique_by(|topic| normalise(topic)).collect()
}

/// Could this be said in any conversation, like "help" or "tell me more"?
pub fn is_generic(phrase: &str) -> bool {
    let names_something = phrase.starts_with('/')
        || phrase.split_whitespace().any(|word| {
            word.contains(['-', '_', '[', '<', '{', ':'])
                || word.contains(|c: char| c.is_ascii_digit())
                || (word != "I"
                    && word != "OK"
                    && !word.starts_with("I'")
                    && word.chars().all(char::is_uppercase))
        });
    !names_something
        && phrase.contains(char::is_alphabetic)
        && content_stems(phrase, Language::English).iter().all(|stem| is_small_talk(stem))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Statement,
    Situation,
    Phrase,
}

fn topic(text: &str, tokens: &[Token], source: Source) -> Option<String> {
    let first = tokens.first()?;
    let form = verb(&first.key).map(|(_, form)| form);
    let has_article = tokens.iter().skip(1).take(2).any(|token| DETERMINERS.contains(&*token.key));
    let is_action = match form {
        Some(Form::Third) => source == Source::Statement,
        Some(Form::Base) => has_article || source != Source::Phrase || !is_also_noun(tokens),
        Some(Form::Gerund) => true,
        None => false,
    };
    if is_action {
        return Some(as_topic(text, action(tokens)?, Shape::Action));
    }
    let whole = trim_marks(tokens);
    let is_thing = match source {
        Source::Statement => {
            !has_article && !first.key.ends_with('s') && !first.key.ends_with("ly")
        }
        Source::Situation => first.key.ends_with("ing"),
        Source::Phrase => !has_article && whole.len() <= 5,
    };
    let phrase = cut(whole, 0).filter(|phrase| is_thing && is_noun_phrase(phrase))?;
    let is_whole = phrase.len() == whole.len() || (source != Source::Phrase && phrase.len() > 1);
    (is_whole && language(&text[span_of(phrase)?]) == Language::English)
        .then(|| as_topic(text, phrase, Shape::Thing))
}

/// "test coverage" and "design review" name things, though each starts with a verb.
fn is_also_noun(tokens: &[Token]) -> bool {
    tokens.len() == 1 || NOUN_VERBS.contains(&*tokens[0].key)
}

fn is_noun_phrase(tokens: &[Token]) -> bool {
    tokens.iter().all(|token| {
        let key = &*token.key;
        !AUXILIARIES.contains(key) && !PRONOUNS.contains(key) && !QUESTIONS.contains(key)
    }) && !PREPOSITIONS.contains(&*tokens[0].key)
        && !SUBORDINATORS.contains(&*tokens[0].key)
}

/// In other languages nothing is cut: the first short clause is taken whole.
fn foreign_heart(request: &str) -> Option<String> {
    let sentence = sentences(request).into_iter().next()?;
    let text = request[sentence].trim_end_matches(['.', '?', '!', '。', '？', '！']);
    let is_plain = !text.contains([',', '，', '、', ':', '：', '"', '(', '（', '—']);
    (is_plain && word_count(text) <= LONGEST && !is_generic(text)).then(|| one_line(text))
}

fn best_phrase(request: &str) -> Option<(Shape, Vec<Token<'_>>)> {
    let mut found = Vec::new();
    for sentence in sentences(request) {
        let tokens = tokens(request, sentence);
        let opens =
            |i: usize| i == 0 || tokens[i - 1].is_any(&[",", ";", ":", "—", "?", "!", "and", "so"]);
        for start in (0..tokens.len()).filter(|&i| tokens[i].depth == 0 && opens(i)) {
            let in_list = start > 0 && tokens[start - 1].is_any(&[",", "and", ":"]);
            let clause = &tokens[start..tokens.len().min(start + 4 * LONGEST)];
            found.extend(phrase(clause, in_list).map(|(shape, phrase)| (shape, phrase.to_vec())));
        }
    }
    found.into_iter().min_by_key(|(shape, _)| *shape)
}

fn unpadded<'t, 'a>(mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    while let Some(length) = PADDING.opening(tokens) {
        tokens = &tokens[length..];
    }
    tokens
}

/// The phrase that opens a clause. One that may be the tail of a list must be plainly a request.
fn phrase<'t, 'a>(clause: &'t [Token<'a>], in_list: bool) -> Option<(Shape, &'t [Token<'a>])> {
    let tokens = unpadded(clause);
    if let Some(length) = WISH.opening(tokens) {
        let thing = cut(&tokens[length..], 0).filter(|thing| is_noun_phrase(thing))?;
        return Some((Shape::Thing, thing));
    }
    let (first, second) = (&*tokens.first()?.key, tokens.get(1).map_or("", |token| &token.key));
    let is_question = QUESTIONS.contains(first)
        || (AUXILIARIES.contains(first) && first != "do")
        || (first == "do" && PRONOUNS.contains(second));
    let is_plain = !in_list || tokens.len() < clause.len() || DETERMINERS.contains(second);
    if !is_question && is_plain && is_imperative(tokens) {
        return Some((Shape::Action, action(tokens)?));
    }
    let length = tokens.iter().take_while(|token| !is_pause(token)).count();
    let whole = &tokens[..length];
    if is_question {
        let phrase = if length <= LONGEST { whole } else { cut(tokens, 5)? };
        let is_fit =
            phrase.len() >= 3 && says_something(phrase) && phrase.iter().all(is_plain_word);
        return (is_fit && (!in_list || tokens.get(length).is_some_and(|t| t.is("?"))))
            .then_some((Shape::Question, phrase));
    }
    let is_fit = !in_list
        && (2..=SHORT + 1).contains(&length)
        && says_something(whole)
        && whole.iter().all(is_plain_word)
        && !SUBORDINATORS.contains(first)
        && !PREPOSITIONS.contains(first)
        && !tokens.get(length).is_some_and(|token| token.is_any(&[",", ":"]));
    is_fit.then_some((Shape::Remark, whole))
}

fn is_imperative(tokens: &[Token]) -> bool {
    let is_known = matches!(verb(&tokens[0].key), Some((_, Form::Base)));
    // In "build times are slow", "build" is no verb.
    let mut subject = tokens.iter().skip(1).take(3).take_while(|t| {
        t.kind == Kind::Word && !is_function_word(t) || AUXILIARIES.contains(&*t.key)
    });
    is_known
        && !subject.any(|token| {
            AUXILIARIES.contains(&*token.key) || token.is_any(&["keeps", "fails", "failed"])
        })
}

/// A verb with its object.
fn action<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let verbs = verb_run(tokens);
    let phrase = cut(tokens, verbs)?;
    let object = &phrase[verbs..];
    let is_vague = object.iter().any(|token| token.is_any(&["it", "them", "one"]));
    (!is_vague).then_some(phrase)
}

/// How many tokens the verbs take in "find, rank and fix bugs".
fn verb_run(tokens: &[Token]) -> usize {
    let form = |token: &Token| verb(&token.key).map(|(_, form)| form);
    let mut length = 1;
    loop {
        let joints = tokens[length..].iter().take_while(|t| t.is_any(&[",", "and", "or"])).count();
        match tokens.get(length + joints) {
            Some(next) if joints > 0 && form(next) == form(&tokens[0]) => length += joints + 1,
            _ => return length,
        }
    }
}

fn is_pause(token: &Token) -> bool {
    token.is_any(&[",", ";", ":", "—", ".", "?", "!", "(", ")", "•", "→"])
}

fn is_plain_word(token: &Token) -> bool {
    token.kind == Kind::Word
}

fn is_function_word(token: &Token) -> bool {
    is_stop(&token.key, Language::English) || PREPOSITIONS.contains(&*token.key)
}

fn says_something(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| {
        is_plain_word(token)
            && !is_function_word(token)
            && !is_everyday(&stem(&token.key, Language::English))
    })
}

/// A number, a path or a day: true of one request only.
fn is_particular(token: &Token) -> bool {
    let key = &*token.key;
    !is_plain_word(token)
        || OCCASIONS.contains(key)
        || (key.starts_with(|c: char| c.is_ascii_digit()) && !key.contains(char::is_alphabetic))
        || (key.contains('/') && key.contains('.'))
}

/// The best stretch from the start of `tokens` that ends where a person could stop. It keeps
/// the first `head` tokens, and says something beyond them.
fn cut<'t, 'a>(tokens: &'t [Token<'a>], head: usize) -> Option<&'t [Token<'a>]> {
    let mut best = None;
    for end in head + 1..=tokens.len().min(LONGEST + head.saturating_sub(1)) {
        let (phrase, rest) = tokens.split_at(end);
        let last = &phrase[end - 1];
        if is_pause(last) || !is_plain_word(last) || (best.is_some() && is_particular(last)) {
            break;
        }
        let Some(stop) = stop(last, rest) else { continue };
        let dangles =
            is_function_word(last) && !PARTICLES.contains(&*last.key) || is_particular(last);
        let is_open = phrase[head..]
            .iter()
            .any(|token| QUESTIONS.contains(&*token.key) || token.is_any(&["if", "between"]));
        if !dangles && says_something(&phrase[head..]) && (!is_open || stop == Stop::Full) {
            if best.is_some() && end > SHORT + head.saturating_sub(1) {
                break;
            }
            best = Some(phrase);
        }
        if stop == Stop::Full && (best.is_some() || end > head + 1) {
            break;
        }
    }
    best
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    /// The phrase may end here, or go on.
    Optional,
    /// The thought ends here.
    Full,
}

/// Can a phrase end between `last` and `rest`?
fn stop(last: &Token, rest: &[Token]) -> Option<Stop> {
    let Some(next) = rest.first() else { return Some(Stop::Full) };
    let (key, after) = (&*next.key, rest.get(1).map_or("", |token| &token.key));
    if is_pause(next) {
        return Some(Stop::Full);
    }
    if is_function_word(last) {
        return None;
    }
    let is_participle =
        |word: &str| word.len() > 4 && (word.ends_with("ed") || word.ends_with("ing"));
    let takes_more = PREPOSITIONS.contains(after) || DETERMINERS.contains(after);
    if SUBORDINATORS.contains(key) || PRONOUNS.contains(key) || OCCASIONS.contains(key) {
        Some(Stop::Full)
    } else if matches!(key, "and" | "or") {
        let opens_clause = verb(after)
            .is_some_and(|(_, form)| form != Form::Third || rest.len() > 2)
            || is_stop(after, Language::English);
        opens_clause.then_some(Stop::Full)
    } else if last.key.ends_with("ed") && is_participle(&last.key) {
        None
    } else if (key.ends_with("ed") && is_participle(key) && takes_more)
        || (is_participle(key) && DETERMINERS.contains(after))
    {
        Some(Stop::Full)
    } else {
        (PREPOSITIONS.contains(key) && key != "of").then_some(Stop::Optional)
    }
}

/// The phrase in its own words, without the capital that opened its sentence.
fn as_written(text: &str, phrase: &[Token]) -> String {
    join(text, phrase, |i, token| {
        if i == 0 { decapitalised(text, phrase) } else { text[token.span.clone()].to_owned() }
    })
}

/// The first word of a phrase, in lower case unless it is a name.
fn decapitalised(text: &str, phrase: &[Token]) -> String {
    let first = &phrase[0];
    let written = &text[first.span.clone()];
    let is_common = is_function_word(first)
        || verb(&first.key).is_some()
        || is_everyday(&stem(&first.key, Language::English));
    let is_name = written.chars().skip(1).any(char::is_uppercase)
        || first.is("i")
        || first.key.starts_with("i'");
    if is_common && !is_name { first.key.to_string() } else { written.to_owned() }
}

/// "Scan my diff" as "scanning a diff".
fn as_topic(text: &str, phrase: &[Token], shape: Shape) -> String {
    let verbs = if shape == Shape::Action { verb_run(phrase) } else { 0 };
    join(text, phrase, |i, token| match verb(&token.key) {
        Some((base, _)) if i < verbs => gerund(&base),
        _ if i == verbs && token.is_any(&["me", "us"]) => String::new(),
        _ if DEICTICS.contains(&*token.key) => {
            article(text, &phrase[i + 1..]).unwrap_or(&token.key).to_owned()
        }
        _ if i == 0 => decapitalised(text, phrase),
        _ => text[token.span.clone()].to_owned(),
    })
}

/// The article, perhaps none, that the noun phrase opening `tokens` takes when it is meant
/// generally. `None` if no noun follows.
fn article(text: &str, tokens: &[Token]) -> Option<&'static str> {
    let noun = &tokens.iter().take_while(|token| !is_function_word(token)).last()?.key;
    let is_plural =
        noun.ends_with('s') && !["ss", "us", "is"].iter().any(|end| noun.ends_with(end));
    if is_plural || MASS_NOUNS.contains(&**noun) {
        return Some("");
    }
    let next = &tokens[0];
    let is_acronym = text[next.span.clone()].chars().take(2).all(char::is_uppercase);
    let vowel_sound = if is_acronym {
        next.key.starts_with(['a', 'e', 'f', 'h', 'i', 'l', 'm', 'n', 'o', 'r', 's', 'x'])
            && !["readme", "rest", "rag", "soc", "swot"]
                .iter()
                .any(|word| next.key.starts_with(word))
    } else {
        next.key.starts_with(['a', 'e', 'i', 'o', 'u'])
            && !["us", "uni", "ut", "one", "eu"].iter().any(|start| next.key.starts_with(start))
    };
    Some(if vowel_sound { "an" } else { "a" })
}

/// The phrase with each word as `word` gives it, spaced as it was written.
fn join(text: &str, phrase: &[Token], word: impl Fn(usize, &Token) -> String) -> String {
    let mut joined = String::new();
    for (i, token) in phrase.iter().enumerate() {
        if text[..token.span.start].ends_with(char::is_whitespace) {
            joined.push(' ');
        }
        joined += &word(i, token);
    }
    one_line(&joined)
}
