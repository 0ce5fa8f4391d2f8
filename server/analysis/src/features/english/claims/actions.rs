//! Claims that are things to do.

use itertools::Itertools;

use super::{
    GENRE, LEAD_IN, MAKING, NO_REQUEST, NOUN_GERUNDS, TWO_PLACES, can_be_said, ends_claim,
    is_function_word, is_joint, outside_brackets, render, stands_alone,
};
use crate::base::text::grammar::{
    AUXILIARIES, DETERMINERS, Form, NOUN_VERBS, PARTICLES, PREPOSITIONS, is_adjective, is_plural,
    verb,
};
use crate::base::text::tokens::{Kind, Token};
use crate::base::text::{Language, stem};
use crate::predict::rarity;
use crate::syntax::description::phrases::article;

/// The most words in an object.
const LONGEST: usize = 13;

/// Where a claim stands, which says how to read a first word that may be a verb or a noun.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// A sentence on what the skill does.
    Statement,
    /// After "when" or "asks to".
    Situation,
    /// In a list of keywords or phrases.
    List,
}

/// The actions in a claim, each as a command.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Actions {
    /// "writing or fixing tests and mocks, and tuning your build" gives "write tests and mocks" and
    /// "tune my build".
    pub main: Vec<String>,
    /// The same with another of the listed verbs or objects: "fix tests and mocks".
    pub variants: Vec<String>,
}

impl Actions {
    pub fn of(claim: &str, place: Place) -> Self {
        let (all, mut actions) = (outside_brackets(claim), Self::default());
        let Some((mut rest, form)) = from_first_verb(&all, place) else { return actions };
        while !rest.is_empty() {
            let verbs = verb_run(rest, form);
            let end = (verbs + 1..rest.len()).find(|&at| opens_action(rest, at, form));
            let (piece, next) = rest.split_at(end.unwrap_or(rest.len()));
            actions.add(claim, &piece[..verbs], &piece[verbs..]);
            rest = if piece.iter().any(ends_claim) { &[] } else { next };
        }
        actions
    }

    fn add(&mut self, text: &str, verbs: &[Token], object: &[Token]) {
        let verbs = verbs.split(|token| is_joint(token) || is_adverb(token)).filter_map(|words| {
            let (base, _) = verb(&words.first()?.key)?;
            // Skills produce, but users ask to create.
            let base = if base == "produce" { "create".into() } else { base };
            let phrase = format!("{base} {}", render(text, &words[1..]));
            (!NO_REQUEST.contains(&*base) || phrase.ends_with("up"))
                .then(|| phrase.trim_end().to_owned())
        });
        let verbs = verbs.take(4).collect_vec();
        let Some(first) = verbs.first() else { return };
        let object = &object[..object.iter().position(ends_claim).unwrap_or(object.len())];
        let object =
            &object[..object.len() - object.iter().rev().take_while(|t| is_joint(t)).count()];
        let list = object.iter().position(|token| token.is_any(&[",", "or"]));
        let (head, items) = object.split_at(list.unwrap_or(object.len()));
        let needs_goal = TWO_PLACES.contains(&**first);

        // "REST or GraphQL APIs" can't be cut, but is short enough to stand.
        let has_comma = object.iter().any(|token| token.is(","));
        let uncut = || {
            cut(text, object, None, needs_goal).filter(|kept| !has_comma && kept.len() > head.len())
        };
        let whole = cut(text, head, items.first(), needs_goal).or_else(uncut);
        let mut commands = whole
            .iter()
            .cartesian_product(&verbs)
            .map(|(object, verb)| command(text, verb, object));
        self.main.extend(commands.next());
        self.variants.extend(commands);

        // A list belongs to the last preposition before it, or else to the verb.
        let lead = head.iter().rposition(|token| PREPOSITIONS.contains(&*token.key));
        let lead = &head[..lead.map_or(0, |at| at + 1)];
        let has_clause = is_open(head)
            || head[lead.len()..]
                .iter()
                .rev()
                .skip(1)
                .any(|word| word.key.ends_with("ing") && !NOUN_GERUNDS.contains(&*word.key));
        let is_bound = needs_goal
            || lead.last().is_some_and(|word| word.is_any(&["to", "from", "by", "across"]));
        if !is_bound && !has_clause && lead.len() < 8 && lead.iter().all(can_be_said) {
            // In "a toast, speech or poem", one article serves them all.
            let is_counted = head.get(lead.len()).is_some_and(|word| word.is_any(&["a", "an"]));
            let items = items.split(is_joint).filter(|item| !item.is_empty());
            let items = items.take_while(|item| is_item(text, item, is_counted));
            let others = items.take(4).map(|item| {
                let lacks_article = is_counted && !item[0].is_any(&["a", "an"]);
                let article = if lacks_article { article(text, item) } else { "" };
                [first, &render(text, lead), article, &render(text, item)]
                    .iter()
                    .filter(|it| !it.is_empty())
                    .join(" ")
            });
            self.variants.extend(others);
        }
    }
}

/// A verb and its object, with the article that a keyword leaves out: "deploy the app".
fn command(text: &str, action: &str, object: &[Token]) -> String {
    let noun = &object[..object.iter().take_while(|word| !is_function_word(word)).count()];
    let goes_on = object.get(noun.len()).is_some_and(|next| next.is_any(&["and", "or", "vs"]));
    let is_bare = noun.last().is_some_and(|last| {
        let is_verb = verb(&last.key).is_some() && !NOUN_VERBS.contains(&*last.key);
        // A lone word that few descriptions have is most often a product's name.
        let is_name = noun.len() == 1 && rarity(&stem(&last.key, Language::English)) >= 1.0;
        !is_adjective(&last.key) && !is_adverb(last) && !is_verb && !is_name
    }) && !goes_on
        && action != "implement"
        && !noun.first().is_some_and(|first| is_adverb(first) || first.is("one"))
        && !noun.iter().any(|word| is_plural(&word.key))
        && !stands_alone(text, &noun[noun.len() - 1]);
    let article = match is_bare {
        true if (MAKING.contains(action) || noun[0].is("new")) && noun.len() > 1 => {
            article(text, noun)
        }
        true => "the",
        false => "",
    };
    [action, article, &render(text, object)].iter().filter(|word| !word.is_empty()).join(" ")
}

/// The tokens from the verb that a claim turns on, and that verb's form.
fn from_first_verb<'t, 'a>(all: &'t [Token<'a>], place: Place) -> Option<(&'t [Token<'a>], Form)> {
    let is_lead_in = |token: &&Token| LEAD_IN.contains(&*token.key) || is_adverb(token);
    let (lead, tokens) = all.split_at(all.iter().take_while(is_lead_in).count());
    let is_noun = lead.last().is_some_and(|word| word.is_any(&["a", "the"]));
    let place =
        if lead.last().is_some_and(|word| word.is("to")) { Place::Situation } else { place };
    if let Some(form) = opening_form(tokens, place).filter(|_| !is_noun) {
        return Some((tokens, form));
    }
    // "you have a recipe and need to scale it".
    let wish = tokens.windows(2).position(|pair| {
        pair[0].is_any(&["need", "needs", "want", "wants", "how"]) && pair[1].is("to")
    });
    if let Some(rest) = wish.map(|at| &tokens[at + 2..]).filter(|_| place != Place::Statement) {
        return opening_form(rest, Place::Situation).map(|form| (rest, form));
    }
    // "A guide for writing tests", "a linter that finds bugs".
    let turn = tokens.iter().take(12).position(|token| token.is_any(&["for", "that", "—", ":"]))?;
    let rest = &tokens[turn + 1..];
    let form = match &*tokens[turn].key {
        "for" => opening_form(rest, Place::Situation).filter(|form| *form == Form::Gerund),
        "that" => opening_form(rest, Place::Statement).filter(|form| *form == Form::Third),
        _ => opening_form(rest, Place::List),
    };
    form.filter(|_| place == Place::Statement).map(|form| (rest, form))
}

/// The form of the verb that opens a claim, if it is sure to be a verb.
fn opening_form(tokens: &[Token], place: Place) -> Option<Form> {
    let [first, second, ..] = tokens else { return None };
    let (base, form) = verb(&first.key)?;
    let mut words =
        tokens[1..].iter().take(3).take_while(|token| !DETERMINERS.contains(&*token.key));
    let is_sure = match (form, place) {
        _ if second.is("to") && NOUN_VERBS.contains(&*base) && form == Form::Base => false,
        // "lead generation"
        (Form::Base, _)
            if NOUN_VERBS.contains(&*base) && tokens.len() == 2 && second.key.ends_with("tion") =>
        {
            false
        }
        _ if second.is("of") || AUXILIARIES.contains(&*second.key) => false,
        (Form::Third, _) => place == Place::Statement && !PREPOSITIONS.contains(&*second.key),
        _ if takes_object(second)
            || (form == Form::Base
                && second.is_any(&[",", "and", "or"])
                && place != Place::List) =>
        {
            true
        }
        (Form::Base, _) if !NOUN_VERBS.contains(&*base) && !is_adjective(&base) => true,
        (_, Place::List) | (Form::Gerund, Place::Statement) => false,
        (Form::Gerund, _) if NOUN_GERUNDS.contains(&*first.key) => {
            tokens.len() > 3 && !is_predicate(tokens)
        }
        (_, Place::Statement) => !words.any(|word| GENRE.contains(&*word.key)),
        (_, Place::Situation) => !is_predicate(tokens),
    };
    is_sure.then_some(form)
}

/// Whether what looks like an object holds the clause's real verb, as in "testing reveals a bug".
fn is_predicate(tokens: &[Token]) -> bool {
    let subject = tokens
        .iter()
        .take(5)
        .take_while(|token| !token.is_any(&["that", "why", "how", "what", "whether"]));
    subject.skip(1).any(|token| {
        AUXILIARIES.contains(&*token.key)
            || token.is_any(&["fails", "needs", "reveals", "requires", "shows"])
    })
}

fn is_adverb(token: &Token) -> bool {
    let key = &*token.key;
    key == "otherwise" || (key.ends_with("ly") && !key.contains('-') && verb(key).is_none())
}

fn takes_object(next: &Token) -> bool {
    DETERMINERS.contains(&*next.key) || PARTICLES.contains(&*next.key)
}

/// How many tokens the verbs take in "find, set up and fix tests".
fn verb_run(tokens: &[Token], form: Form) -> usize {
    let one = |tokens: &[Token]| {
        1 + usize::from(tokens.get(1).is_some_and(|next| PARTICLES.contains(&*next.key)))
    };
    let is_verb = |token: &Token| match form {
        Form::Base => token.kind == Kind::Word,
        Form::Third => token.key.ends_with('s'),
        Form::Gerund => token.key.ends_with("ing"),
    };
    let mut length = one(tokens);
    loop {
        let rest = &tokens[length..];
        let joints = rest.iter().take_while(|token| is_joint(token) || is_adverb(token)).count();
        if !rest.first().is_some_and(is_joint) || !rest.get(joints).is_some_and(is_verb) {
            return length;
        }
        length += joints + one(&rest[joints..]);
    }
}

/// Whether the next action of a list starts at `at`.
fn opens_action(tokens: &[Token], at: usize, form: Form) -> bool {
    let (word, Some(next)) = (&tokens[at], tokens.get(at + 1)) else { return false };
    let Some((base, own)) = verb(&word.key) else { return false };
    let may_be_noun = match form {
        Form::Gerund => NOUN_GERUNDS.contains(&*word.key),
        Form::Base => NOUN_VERBS.contains(&*base),
        Form::Third => false,
    };
    let is_object = next.kind == Kind::Word && !is_function_word(next);
    own == form && is_joint(&tokens[at - 1]) && (takes_object(next) || (is_object && !may_be_noun))
}

/// Whether words have begun a clause, which no cut may leave unfinished.
fn is_open(words: &[Token]) -> bool {
    words.iter().any(|word| {
        word.is_any(&["whether", "why", "how", "what", "that", "between", "both", "who"])
    })
}

/// "A plan covering beds, paths and ponds".
fn opens_detail(word: &Token) -> bool {
    word.is_any(&["covering", "comparing", "containing", "spanning", "showing", "listing"])
}

/// As much of an object as reads whole. `list` is the token by which a list goes on after it.
fn cut<'t, 'a>(
    text: &str,
    object: &'t [Token<'a>],
    list: Option<&Token>,
    needs_goal: bool,
) -> Option<&'t [Token<'a>]> {
    let can_end = |kept: &&[Token]| {
        let (last, next) = (&kept[kept.len() - 1], object.get(kept.len()));
        let lacks_goal =
            needs_goal && !kept.iter().any(|word| word.is_any(&["to", "into", "with", "against"]));
        let phrase = kept.rsplit(|word| PREPOSITIONS.contains(&*word.key)).next().unwrap_or(kept);
        let is_counted = phrase.len() > 1 && phrase[0].is_any(&["a", "an", "any"]);
        // "A project proposal" ends on a noun, whatever it looks like.
        let is_open_ended = last.key.ends_with("ed")
            || (is_adjective(&last.key) && !(is_counted && phrase.len() > 2));
        let is_boundary = match (next, list) {
            (None, None) => true,
            _ if is_open(kept) || lacks_goal || is_open_ended => false,
            // These promise the whole list.
            (None, Some(_)) if kept.iter().any(|word| word.is("across") || opens_detail(word)) => {
                false
            }
            (None, Some(joint)) => {
                is_plural(&last.key) || (joint.is(",") && (is_counted || stands_alone(text, last)))
            }
            (Some(next), _) => {
                let is_tail = PREPOSITIONS.contains(&*next.key) && !next.is_any(&["of", "to"]);
                // "code written by" and "forms using" can't stop short.
                let is_agent = next.is("by")
                    && !is_plural(&last.key)
                    && last.key.ends_with(['n', 't', 'd', 'e']);
                (is_tail || next.is("that") || opens_detail(next))
                    && !last.key.ends_with("ing")
                    && !is_agent
            }
        };
        let speaks_of_user = kept.iter().tuple_windows().any(|(before, word)| {
            before.is_any(&["the", "a", "this"]) && word.is_any(&["user", "agent"])
                || before.is("this")
        });
        let is_clause = !is_open(kept) && kept.iter().any(|word| word.is_any(&["is", "are"]));
        is_boundary
            && !is_clause
            && !is_function_word(last)
            && !speaks_of_user
            && kept.iter().all(can_be_said)
    };
    (1..=object.len().min(LONGEST)).rev().map(|end| &object[..end]).find(can_end)
}

/// Whether a later item of a list can take the place of the first.
fn is_item(text: &str, item: &[Token], is_counted: bool) -> bool {
    let (first, last) = (&item[0], &item[item.len() - 1]);
    let is_action = match first.key.ends_with("ing") {
        true => !NOUN_GERUNDS.contains(&*first.key),
        false => verb(&first.key).is_some_and(|(base, _)| !NOUN_VERBS.contains(&*base)),
    };
    let words = &item[usize::from(first.is_any(&["a", "an"]))..];
    (1..=4).contains(&words.len())
        && !is_action
        && words.iter().all(|word| can_be_said(word) && !is_function_word(word))
        && (words.len() < item.len() || stands_alone(text, last) || (is_counted && words.len() > 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn main(claim: &str, place: Place) -> Vec<String> {
        Actions::of(claim, place).main
    }

    #[test]
    fn a_list_of_actions_becomes_commands() {
        let claim = "planning or pricing a road trip (by car), and setting up your tent";
        let actions = Actions::of(claim, Place::Situation);
        assert_eq!(actions.main, ["plan a road trip", "set up my tent"]);
        assert_eq!(actions.variants, ["price a road trip"]);
    }

    #[test]
    fn a_list_of_objects_is_dealt_out() {
        let actions =
            Actions::of("Creates recipes, table plans, or a shopping list.", Place::Statement);
        assert_eq!(actions.main, ["create recipes"]);
        assert_eq!(actions.variants, ["create table plans", "create a shopping list"]);
    }

    #[test]
    fn one_article_serves_a_whole_list() {
        let actions =
            Actions::of("write a marriage proposal, best-man speech or toast", Place::Situation);
        assert_eq!(actions.main, ["write a marriage proposal"]);
        assert_eq!(actions.variants, ["write a best-man speech"]);
    }

    #[test]
    fn no_list_is_cut_after_its_first_item() {
        for claim in [
            "Produces a seed plan covering beds, pots and lawns.",
            "Creates a seed plan across beds, pots and lawns.",
        ] {
            assert_eq!(main(claim, Place::Statement), ["create a seed plan"]);
        }
    }

    #[test]
    fn a_statement_may_name_itself_first() {
        let claim = "A toolkit for pruning fruit trees, including old ones.";
        assert_eq!(main(claim, Place::Statement), ["prune fruit trees"]);
        assert_eq!(
            main("Garden expert that identifies any weed.", Place::Statement),
            ["identify a weed"]
        );
    }

    #[test]
    fn nouns_and_half_phrases_are_no_actions() {
        assert!(main("test coverage", Place::List).is_empty());
        assert!(main("onboarding flows", Place::Situation).is_empty());
        assert!(main("profiling reveals a slow query", Place::Situation).is_empty());
        assert!(main("Design patterns for small gardens.", Place::Statement).is_empty());
        assert!(main("Writes clear, friendly letters.", Place::Statement).is_empty());
        assert_eq!(main("deploy app to staging", Place::List), ["deploy the app to staging"]);
        assert!(main("reviewing code written by yourself", Place::Situation).is_empty());
        assert!(main("Read-only audit of the whole shed.", Place::Statement).is_empty());
        assert!(main("A plan is a list of beds.", Place::Statement).is_empty());
        assert!(main("cleaning it", Place::Situation).is_empty());
    }
}
