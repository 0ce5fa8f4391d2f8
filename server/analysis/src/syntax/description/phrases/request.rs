//! Finds the phrase that a request turns on.

use super::cut::{
    LONGEST, SHORT, action, cut, is_function_word, is_noun_phrase, is_pause, substance,
};
use super::reword::{as_action, as_command, as_thing, as_written};
use crate::base::text::grammar::{
    ADJECTIVES, AUXILIARIES, DETERMINERS, Form, PARTICLES, PREPOSITIONS, PRONOUNS, QUESTIONS,
    SUBORDINATORS, TROUBLE, is_adjective, verb,
};
use crate::base::text::markers::{ASKS, PADDING, SITUATION, WISH};
use crate::base::text::tokens::{Kind, Token, tokens};
use crate::base::text::{Language, language, sentences};

/// What a phrase is, from the most to the least useful.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    /// "split the bill"
    Action,
    /// "a packing list"
    Thing,
    /// "who owes what"
    Question,
    /// "split it into chapters"
    ActionOnIt,
    /// "the tap won't stop dripping"
    Remark,
}

/// The short phrase at the heart of a request, as a person would type it.
pub fn heart(request: &str) -> Option<String> {
    if language(request) != Language::English {
        return super::whole(request);
    }
    best_phrase(request).map(|(_, phrase)| as_written(request, &phrase))
}

/// What a request asks for, fit to follow "Do NOT activate for: ".
pub fn as_exclusion(request: &str) -> Option<String> {
    if language(request) != Language::English {
        return super::whole(request).map(|phrase| format!("\"{phrase}\""));
    }
    let (shape, phrase) = best_phrase(request)?;
    Some(match shape {
        Shape::Action | Shape::ActionOnIt => as_action(request, &phrase),
        Shape::Thing => as_thing(request, &phrase),
        Shape::Question => format!("questions like \"{}\"", as_written(request, &phrase)),
        Shape::Remark => format!("requests like \"{}\"", as_written(request, &phrase)),
    })
}

/// A situation such as "When splitting a bill", as the request "split a bill".
pub fn as_request(situation: &str) -> Option<String> {
    let tokens = tokens(situation, 0..situation.len());
    let tokens = SITUATION.strip(ASKS.strip(&tokens));
    match verb(&tokens.first()?.key)? {
        (_, Form::Gerund) => Some(as_command(situation, action(tokens)?)),
        (_, Form::Base) => heart(&situation[tokens[0].span.start..]),
        (_, Form::Third) => None,
    }
}

/// The best phrase of any clause: of the best shape, and then the earliest.
fn best_phrase(request: &str) -> Option<(Shape, Vec<Token<'_>>)> {
    let mut found = Vec::new();
    let all = sentences(request);
    for sentence in &all {
        let tokens = tokens(request, sentence.clone());
        let follows = |i: usize, keys: &[&str]| i > 0 && tokens[i - 1].is_any(keys);
        let opens = |i| i == 0 || follows(i, &[",", ";", ":", "—", "?", "!", "and", "so"]);
        for start in (0..tokens.len()).filter(|&i| tokens[i].depth == 0 && opens(i)) {
            let clause = &tokens[start..tokens.len().min(start + 4 * LONGEST)];
            let place = match () {
                () if follows(start, &[",", "and", ":"]) => Place::InList,
                () if all.len() == 1 && tokens.len() <= SHORT + 1 && start == 0 => Place::Alone,
                () => Place::Opening,
            };
            found.extend(phrase(clause, place).map(|(shape, phrase)| (shape, phrase.to_vec())));
        }
    }
    found.into_iter().min_by_key(|(shape, _)| *shape)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// The clause is the whole of a short request.
    Alone,
    Opening,
    /// The clause may only be the tail of a list.
    InList,
}

/// `tokens` without "can you please", a leading command, "go" in "go fix it" and the like.
pub(super) fn unpadded<'t, 'a>(mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    while let [first, second, ..] = tokens {
        let form = verb(&second.key).map(|(_, form)| form);
        let is_adverb = first.key.ends_with("ly") && verb(&first.key).is_none();
        let is_padding = first.key.starts_with('/')
            || (first.is("go") && form == Some(Form::Base))
            || (is_adverb && form.is_some());
        match PADDING.opening(tokens).or(is_padding.then_some(1)) {
            Some(length) => tokens = &tokens[length..],
            None => break,
        }
    }
    tokens
}

/// The phrase that opens a clause.
fn phrase<'t, 'a>(clause: &'t [Token<'a>], place: Place) -> Option<(Shape, &'t [Token<'a>])> {
    let tokens = unpadded(clause);
    if let Some(length) = WISH.opening(tokens) {
        let thing = cut(&tokens[length..], 0).filter(|thing| is_noun_phrase(thing))?;
        // "I want the tests to pass" wants no tests.
        let is_outcome = thing.iter().any(|t| t.is("to")) && !thing[0].is_any(&["a", "an", "the"]);
        return (!is_outcome && substance(thing) > 0).then_some((Shape::Thing, thing));
    }
    let (first, second) = (&*tokens.first()?.key, &*tokens.get(1)?.key);
    let is_question = QUESTIONS.contains(first)
        || (AUXILIARIES.contains(first) && !matches!(first, "do" | "don't" | "have"))
        || (first == "do" && PRONOUNS.contains(second));
    if is_question {
        return question(tokens, place).map(|phrase| (Shape::Question, phrase));
    }
    let is_padded = tokens.len() < clause.len();
    let has_object = DETERMINERS.contains(second) || matches!(second, "it" | "me");
    if (place != Place::InList || is_padded || has_object) && is_imperative(tokens, has_object) {
        let phrase = action(tokens)?;
        let is_on_it = phrase.iter().any(|token| token.is_any(&["it", "them"]));
        return Some((if is_on_it { Shape::ActionOnIt } else { Shape::Action }, phrase));
    }
    // "Quick health check on the boiler"
    let thing = cut(tokens, 1).filter(|thing| {
        place != Place::InList
            && ADJECTIVES.contains(first)
            && thing.len() > 2
            && is_noun_phrase(thing)
            && substance(thing) > 1
    });
    let thing = thing.map(|thing| (Shape::Thing, thing));
    remark(tokens, place).map(|phrase| (Shape::Remark, phrase)).or(thing)
}

fn is_imperative(tokens: &[Token], has_object: bool) -> bool {
    let first = &tokens[0];
    match verb(&first.key) {
        // In "build times are slow", "build" is no verb.
        Some((_, Form::Base)) => {
            let mut later = tokens.iter().skip(1).take(4);
            let turn = later.find(|token| {
                is_function_word(token)
                    || token.is_mark()
                    || token.is_any(&["keeps", "fails", "failed"])
            });
            let is_subject =
                turn.is_some_and(|t| AUXILIARIES.contains(&*t.key) || TROUBLE.contains(&*t.key));
            let is_opinion = first.is("think") && !PARTICLES.contains(&*tokens[1].key);
            !is_subject && !is_opinion && !first.is_any(&["be", "have", "let", "say"])
        }
        Some(_) => false,
        // An unknown word that takes an object is a verb too.
        None => {
            has_object
                && first.key.chars().all(|c| c.is_ascii_lowercase() || c == '-')
                && !tokens[1].is_any(&["that", "its", "their", "all", "each", "every", "it"])
                && !is_function_word(first)
                && !is_adjective(&first.key)
                && !["s", "ing", "ed", "en", "day", "ow"].iter().any(|end| first.key.ends_with(end))
                && !SUBORDINATORS.contains(&*first.key)
                && !first.is_any(&["got", "wrote", "ran", "made", "built", "found", "half", "sure"])
        }
    }
}

/// The words up to the first pause, or to the "and" that starts another clause.
fn first_clause<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let ends = |i: usize| {
        let opens_clause = |t: &Token| PRONOUNS.contains(&*t.key) || QUESTIONS.contains(&*t.key);
        is_pause(&tokens[i])
            || (i >= 3 && tokens[i].is_any(&["but", "because", "so", "whenever", "since"]))
            || (tokens[i].is("and") && tokens.get(i + 1).is_some_and(opens_clause))
    };
    &tokens[..(0..tokens.len()).find(|&i| ends(i)).unwrap_or(tokens.len())]
}

fn is_plain(phrase: &[Token]) -> bool {
    substance(phrase) > 0 && phrase.iter().all(|token| token.kind == Kind::Word)
}

fn question<'t, 'a>(tokens: &'t [Token<'a>], place: Place) -> Option<&'t [Token<'a>]> {
    let whole = first_clause(tokens);
    let ends_with = |keys: &[&str]| tokens.get(whole.len()).is_some_and(|token| token.is_any(keys));
    let is_asked =
        !tokens[0].is_any(&["when", "where", "whether"]) || AUXILIARIES.contains(&*tokens[1].key);
    let phrase = if whole.len() <= LONGEST { whole } else { cut(tokens, 6)? };
    // A comma this early is inside the question.
    let is_cut_short = ends_with(&[",", "("]) && whole.len() < 6;
    (is_asked && !is_cut_short && phrase.len() >= 3 && is_plain(phrase))
        .then_some(phrase)
        .filter(|_| place != Place::InList || ends_with(&["?"]))
}

/// A statement is the heart of a request if it is all of it, or says what has gone wrong.
fn remark<'t, 'a>(tokens: &'t [Token<'a>], place: Place) -> Option<&'t [Token<'a>]> {
    let whole = first_clause(tokens);
    let first = &*whole.first()?.key;
    let is_trouble = whole.iter().any(|token| TROUBLE.contains(&*token.key));
    let is_wanted = place == Place::Alone || (place == Place::Opening && is_trouble);
    let phrase = if whole.len() <= SHORT + 2 { whole } else { cut(tokens, 3)? };
    let keeps_trouble = !is_trouble || phrase.iter().any(|token| TROUBLE.contains(&*token.key));
    let opens_well = !SUBORDINATORS.contains(first) && !PREPOSITIONS.contains(first);
    (is_wanted && keeps_trouble && opens_well && is_plain(phrase)).then_some(phrase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_the_heart_of_a_request_and_rewords_it() {
        for (request, phrase, exclusion) in [
            (
                "Scan my diff for security holes",
                "scan my diff for security holes",
                "scanning a diff for security holes",
            ),
            (
                "We move on Friday, so could you please label these boxes before the van comes?",
                "label these boxes",
                "labeling boxes",
            ),
            (
                "How do I prune an old apple tree that has canker?",
                "prune an old apple tree",
                "pruning an old apple tree",
            ),
            ("Winterproof our shed by tomorrow", "winterproof our shed", "winterproofing a shed"),
            (
                "Write a short, polite reminder",
                "write a short, polite reminder",
                "writing a short, polite reminder",
            ),
            (
                "It's long. Split it into chapters",
                "split it into chapters",
                "splitting something into chapters",
            ),
            (
                "I need a packing list for camping",
                "a packing list for camping",
                "a packing list for camping",
            ),
            (
                "Deploy my Widget Next site today",
                "deploy my Widget Next site",
                "deploying a Widget Next site",
            ),
            ("Plan a bed for roses, peas and beans", "plan a bed", "planning a bed"),
            ("Fix the gutters one at a time", "fix the gutters", "fixing the gutters"),
            ("Who owes what?", "who owes what", "questions like \"who owes what\""),
            (
                "My boiler keeps cutting out and I am freezing",
                "my boiler keeps cutting out",
                "requests like \"my boiler keeps cutting out\"",
            ),
        ] {
            assert_eq!(heart(request).as_deref(), Some(phrase));
            assert_eq!(as_exclusion(request).as_deref(), Some(exclusion));
        }
    }

    #[test]
    fn gives_nothing_rather_than_a_poor_phrase() {
        for request in ["", "help", "can you do it?", "Fix it", "?!"] {
            assert_eq!(heart(request), None, "{request}");
        }
    }

    #[test]
    fn takes_a_short_request_in_another_language_whole() {
        assert_eq!(heart("帮我查一下火车票。").as_deref(), Some("帮我查一下火车票"));
    }
}
