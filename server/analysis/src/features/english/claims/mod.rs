//! Cuts what a description claims into pieces that can stand in a request.
//!
//! A piece is made of the author's words. Only a verb's form, an article and "your" are ever
//! changed, and whatever can't be cut cleanly is left out.

mod actions;
mod said;
mod topics;

use std::sync::LazyLock;

pub(crate) use actions::{Actions, Place};
pub(crate) use said::{is_question, is_template, is_whole_request, remark};
pub(crate) use topics::{opening_topic, topic};

use crate::base::text::grammar::{MASS_NOUNS, PREPOSITIONS, SUBORDINATORS, is_plural, verb};
use crate::base::text::lexicon::{WordSet, is_stop, section};
use crate::base::text::tokens::{Kind, Token, tokens};
use crate::base::text::{Language, one_line};
use crate::syntax::description::phrases::article;

macro_rules! classes {
    ($($name:ident = $section:literal,)*) => {
        $(pub(crate) static $name: WordSet = LazyLock::new(|| {
            let file = include_str!("../../../../data/debug/claims.txt");
            section(file, $section).flat_map(str::split_whitespace).collect()
        });)*
    };
}

classes! {
    LEAD_IN = "lead-in",
    AFTERTHOUGHT = "afterthought",
    OUTSIDE = "outside",
    NO_REQUEST = "no-request",
    GENRE = "genre",
    NOUN_GERUNDS = "noun-gerund",
    TWO_PLACES = "two-places",
    NO_PRODUCT = "no-product",
    PRODUCTS = "product",
    STATES = "state",
    MAKING = "making",
}

fn outside_brackets(text: &str) -> Vec<Token<'_>> {
    let mut tokens = tokens(text, 0..text.len());
    tokens.retain(|token| token.depth == 0 && !token.is_any(&["(", ")"]));
    tokens
}

fn ends_claim(token: &Token) -> bool {
    token.is_any(&[";", ":", "—", ".", "?", "!", "•"]) || AFTERTHOUGHT.contains(&*token.key)
}

fn is_joint(token: &Token) -> bool {
    token.is_any(&[",", "and", "or"])
}

fn can_be_said(token: &Token) -> bool {
    token.kind == Kind::Word && !OUTSIDE.contains(&*token.key) && token.key.matches('/').count() < 2
}

fn is_function_word(token: &Token) -> bool {
    let key = &*token.key;
    is_stop(key, Language::English) || PREPOSITIONS.contains(key) || SUBORDINATORS.contains(key)
}

/// Whether a word is a noun that needs no article: a plural, a name or an abstraction.
fn stands_alone(text: &str, token: &Token) -> bool {
    const ENDINGS: [&str; 9] = ["acy", "ing", "tion", "ment", "ity", "ance", "ency", "sis", "ics"];
    let key = &*token.key;
    text[token.span.clone()].contains(char::is_uppercase)
        || is_plural(key)
        || MASS_NOUNS.contains(key)
        || ENDINGS.iter().any(|end| key.ends_with(end))
}

/// The tokens as they were written and spaced, but as a user would say them.
fn render(text: &str, tokens: &[Token]) -> String {
    let word = |(at, token): (usize, &Token)| {
        let is_spaced = text[..token.span.start].ends_with(char::is_whitespace);
        let word = match &*token.key {
            "your" | "their" => "my",
            "any" => article(text, &tokens[at + 1..]),
            // Capitals on a plain word are the author's stress.
            key if key.len() > 2
                && (verb(key).is_some() || is_stop(key, Language::English))
                && !text[token.span.clone()].contains(char::is_lowercase) =>
            {
                key
            }
            _ => &text[token.span.clone()],
        };
        format!("{}{word}", if is_spaced { " " } else { "" })
    };
    one_line(&tokens.iter().enumerate().map(word).collect::<String>())
}
