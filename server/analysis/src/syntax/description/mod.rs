//! The parts of a description: what it does, when to use it, and when not to.
//!
//! Spans are in the listing text: the description, a line break, and `when_to_use`.

mod clauses;
pub mod edit;
mod handoffs;
mod items;
mod lists;
pub mod phrases;
mod reach;
#[cfg(test)]
mod tests;

use clauses::Role;

use crate::base::span::{Phrase, Span};
use crate::base::text::sentences;
use crate::base::text::tokens::tokens;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TriggerKind {
    Quoted,
    /// An item of a list of keywords or phrases.
    Listed,
    /// A situation, as after "when".
    Clause,
    /// A `/command`.
    Command,
}

/// Something that a description says should load the skill.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trigger {
    /// On one line, without quotation marks. A short quotation keeps the words that qualify its
    /// list, as in `"read" or "print" a score`, though its span leaves them out.
    pub text: String,
    pub span: Span,
    pub kind: TriggerKind,
}

/// Another skill that a description sends some requests to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Handoff {
    /// The name, without a leading `/` or `plugin:`.
    pub target: String,
    /// Of the name.
    pub span: Span,
    /// Written as only a skill's name would be. Otherwise it may be a tool or a plain word.
    pub certain: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Parts {
    /// The sentences, or parts of them, that say what the skill does.
    pub statement: Vec<Span>,
    pub triggers: Vec<Trigger>,
    /// What the skill is not for, the cases that it hands off included.
    pub exclusions: Vec<Phrase>,
    pub handoffs: Vec<Handoff>,
    /// The words of the First response line, without its label and quotation marks.
    pub first_response: Option<Phrase>,
    /// The whole First response line.
    pub first_response_line: Option<Span>,
    /// Whole exclusion and hand-off clauses. One in brackets may lie inside another part.
    pub negative: Vec<Span>,
    /// Whole clauses that say when to use the skill, such as "Use when …".
    pub occasions: Vec<Span>,
    /// Passing contrasts, such as ", not legal advice". They claim nothing, and set no boundary.
    pub contrasts: Vec<Span>,
    /// Whether it says that it passes requests on to other skills.
    pub is_router: bool,
    /// The words by which it asks to load for every request, such as "any task".
    pub claim_to_everything: Option<Span>,
}

impl Parts {
    pub fn parse(listing: &str) -> Self {
        let mut parts = Self::default();
        let mut previous = None;
        for sentence in sentences(listing) {
            let tokens = tokens(listing, sentence);
            for clause in clauses::read(listing, &tokens, previous) {
                previous = Some(clause.role);
                parts.add(listing, &clause);
            }
        }
        parts
    }

    fn add(&mut self, listing: &str, clause: &clauses::Clause) {
        let span = clause.span();
        match clause.role {
            Role::Statement => self.statement.push(span),
            Role::Occasion => {
                self.triggers.extend(items::triggers(listing, clause));
                self.occasions.push(span);
            }
            Role::Exclusion | Role::Handoff => {
                self.exclusions.extend(items::exclusions(listing, clause));
                self.handoffs.extend(handoffs::all(listing, clause.tokens));
                self.negative.push(span);
            }
            Role::FirstResponse => {
                self.first_response = items::first_response(listing, clause);
                self.first_response_line = Some(span);
            }
        }
        if matches!(clause.role, Role::Statement | Role::Occasion) {
            self.is_router |= reach::declares_router(clause.tokens);
            if self.claim_to_everything.is_none() {
                self.claim_to_everything = reach::claim_to_everything(clause.tokens);
            }
            self.contrasts.extend(clauses::contrasts(clause));
            for aside in clauses::asides(listing, clause) {
                self.add(listing, &aside);
            }
        }
    }

    /// The listing without what counts against a match, and without the First response line.
    pub fn positive_text(&self, listing: &str) -> String {
        let mut cuts: Vec<&Span> =
            self.negative.iter().chain(&self.contrasts).chain(&self.first_response_line).collect();
        cuts.sort_by_key(|cut| cut.start);
        let mut text = String::with_capacity(listing.len());
        let mut at = 0;
        for cut in cuts {
            if cut.start > at {
                let kept = &listing[at..cut.start];
                text +=
                    kept.trim_end_matches(|c: char| c.is_whitespace() || ",;—–-，；".contains(c));
            }
            if listing[cut.clone()].ends_with('.') && text.ends_with(char::is_alphanumeric) {
                text.push('.');
            }
            at = at.max(cut.end);
        }
        text += &listing[at..];
        text.trim().to_owned()
    }
}
