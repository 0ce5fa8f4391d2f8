//! The phrases by which a listing claims requests.

use itertools::Itertools;

use super::bag::Bag;
use super::keys::{Key, key};
use super::wording::{Wording, clipped};
use crate::base::span::{Phrase, Span};
use crate::base::text::{self, Word};
use crate::syntax::description::TriggerKind;
use crate::syntax::skill::Skill;

/// The most triggers, and the most phrases of the statement, that are read from one listing.
const MOST_TRIGGERS: usize = 64;
const MOST_STATEMENTS: usize = 24;

/// A trigger, or a phrase of the sentences that say what the skill does.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    pub text: Box<str>,
    /// In the listing.
    span: Span,
    /// The same for phrases that differ only in case, spacing and punctuation.
    pub key: Key,
    pub is_trigger: bool,
    pub quoted: bool,
    /// Whether a user might say it: it is quoted, or has a verb.
    pub is_request: bool,
    /// The places of its words in the skill's bag.
    pub terms: Box<[u16]>,
}

impl Claim {
    pub fn triggers(skill: &Skill, bag: &Bag) -> Vec<Self> {
        let claims = skill.parts.triggers.iter().take(MOST_TRIGGERS).map(|trigger| {
            let words = text::words(clipped(&trigger.text), skill.language);
            let quoted = trigger.kind == TriggerKind::Quoted;
            let claim = Self::new(&trigger.text, trigger.span.clone(), &words, bag);
            Self { is_trigger: true, quoted, is_request: claim.is_request || quoted, ..claim }
        });
        claims.filter(|claim| !claim.terms.is_empty()).unique_by(|claim| claim.key).collect()
    }

    pub fn statements(skill: &Skill, bag: &Bag) -> Vec<Self> {
        let mut claims = Vec::new();
        for sentence in &skill.parts.statement {
            let text = clipped(&skill.listing[sentence.clone()]);
            for words in Wording::of(text, skill.language).phrases {
                let mut content = words.iter().filter(|word| !word.stop);
                let Some(first) = content.next() else { continue };
                let end = content.next_back().unwrap_or(first).span.end;
                let span = sentence.start + first.span.start..sentence.start + end;
                let is_contrast = skill.parts.contrasts.iter().any(|cut| cut.contains(&span.start));
                let claim =
                    Self::new(&text::one_line(&skill.listing[span.clone()]), span, &words, bag);
                if !is_contrast && !claim.terms.is_empty() {
                    claims.push(claim);
                }
                if claims.len() == MOST_STATEMENTS {
                    return claims;
                }
            }
        }
        claims
    }

    fn new(text: &str, span: Span, words: &[Word], bag: &Bag) -> Self {
        Self {
            text: text.into(),
            span,
            key: key(text::normalise(text)),
            is_trigger: false,
            quoted: false,
            is_request: words.iter().any(|word| text::is_action_verb(&word.stem)),
            terms: bag.places(words),
        }
    }

    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().map(|&at| usize::from(at))
    }

    pub fn phrase(&self) -> Phrase {
        Phrase { text: self.text.to_string(), span: self.span.clone() }
    }
}
