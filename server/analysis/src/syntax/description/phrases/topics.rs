//! Names what a description claims, in words that another skill can exclude.

use itertools::Itertools;

use super::cut::{action, cut, is_noun_phrase, substance};
use super::request::unpadded;
use super::reword::{as_action, as_thing};
use crate::base::text::grammar::{
    AUXILIARIES, DETERMINERS, FRAMING_VERBS, Form, MASS_NOUNS, META_NOUNS, NOUN_VERBS,
    PREPOSITIONS, STATE_VERBS, TROUBLE, is_plural, verb,
};
use crate::base::text::tokens::{Token, span_of, tokens, trim_marks};
use crate::base::text::{Language, language, normalise};
use crate::syntax::description::{Parts, TriggerKind};

/// How well a topic reads and how much it says, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    /// "sending invoices to customers"
    Job,
    /// "late payment reminders"
    Subject,
    /// What a later sentence says, which may be only one step of the job.
    Step,
    /// "sending invoice", "billing"
    Terse,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// The first sentence that says what the skill does.
    Statement,
    /// A later one.
    Detail,
    Situation,
    Phrase,
}

/// What a skill claims, best first, each fit to follow "Do NOT activate for: " in another skill.
pub fn topics(listing: &str, parts: &Parts) -> Vec<String> {
    let triggers = parts.triggers.iter().filter(|trigger| trigger.kind != TriggerKind::Command);
    if language(listing) != Language::English {
        let phrases = triggers.sorted_by_key(|trigger| trigger.kind == TriggerKind::Clause);
        let opening = parts
            .statement
            .first()
            .and_then(|span| listing[span.clone()].split(['，', ',', '、']).next());
        let texts = phrases.map(|trigger| &*trigger.text).chain(opening);
        return texts.filter_map(super::whole).unique().collect();
    }
    let sources = [Source::Statement, Source::Detail, Source::Detail];
    let statement = parts.statement.iter().cloned().zip(sources);
    let claims = triggers.map(|trigger| {
        let is_situation = trigger.kind == TriggerKind::Clause;
        (trigger.span.clone(), if is_situation { Source::Situation } else { Source::Phrase })
    });
    let in_order = statement.chain(claims).sorted_by_key(|(span, _)| span.start);
    let graded = in_order.filter_map(|(span, source)| {
        let tokens = tokens(listing, span);
        let is_prose = matches!(source, Source::Statement | Source::Detail);
        let subject = if is_prose { &["this", "skill", "it"][..] } else { &[] };
        let skip = tokens.iter().take_while(|token| token.is_any(subject)).count();
        topic(listing, unpadded(&tokens[skip..]), source)
    });
    let best_first = graded.sorted_by_key(|(grade, _)| *grade).map(|(_, topic)| topic);
    best_first.unique_by(|topic| normalise(topic)).collect()
}

fn topic(text: &str, tokens: &[Token], source: Source) -> Option<(Grade, String)> {
    let first = tokens.first()?;
    let has_article = tokens.iter().skip(1).take(2).any(|token| DETERMINERS.contains(&*token.key));
    let mut opening = tokens
        .iter()
        .skip(1)
        .take(3)
        .take_while(|token| !token.is_any(&["to", "that", "what", "which"]));
    let is_subject =
        opening.any(|token| AUXILIARIES.contains(&*token.key) || STATE_VERBS.contains(&*token.key));
    let is_action = match verb(&first.key) {
        _ if is_subject => return None,
        _ if tokens.len() == 1 => false,
        Some((base, form)) if FRAMING_VERBS.contains(&*base) && form != Form::Gerund => {
            return None;
        }
        Some((_, Form::Third)) => matches!(source, Source::Statement | Source::Detail),
        // "test coverage" and "design review" name things, though each starts with a verb.
        Some((base, Form::Base)) => {
            has_article
                || !NOUN_VERBS.contains(&*base)
                || tokens[1].is_any(&[",", "and", "or", "up"])
                || text[..first.span.start].ends_with(" to ")
                || (source == Source::Statement && tokens.len() > 2)
        }
        Some((_, Form::Gerund)) => true,
        None => false,
    };
    if is_action {
        let phrase = action(tokens)?;
        let last = &*phrase[phrase.len() - 1].key;
        let is_fluent =
            has_article || is_plural(last) || MASS_NOUNS.contains(last) || source != Source::Phrase;
        let grade = match source {
            Source::Detail => Grade::Step,
            _ if is_fluent && substance(&phrase[1..]) > 0 => Grade::Job,
            _ => Grade::Terse,
        };
        return Some((grade, as_action(text, phrase)));
    }
    let whole = trim_marks(tokens);
    let phrase = cut(whole, 0).filter(|phrase| is_noun_phrase(phrase) && substance(phrase) > 0)?;
    let is_whole = phrase.len() == whole.len();
    let is_thing = match source {
        Source::Statement => {
            let opening = &text[first.span.clone()];
            let may_be_verb = opening.ends_with('s') || opening.ends_with("ed");
            let is_meta = phrase.iter().any(|token| META_NOUNS.contains(&*token.key));
            phrase.len() > 1 && !may_be_verb && !is_meta
        }
        Source::Detail => false,
        Source::Situation => first.key.ends_with("ing") && (is_whole || phrase.len() > 1),
        Source::Phrase => is_whole && whole.len() <= 6,
    };
    // A clause such as "the build fails" is no thing.
    let is_clause = phrase
        .iter()
        .skip(1)
        .any(|t| TROUBLE.contains(&*t.key) && !t.key.starts_with("error"))
        || (has_article && !PREPOSITIONS.contains(&*tokens[1].key) && !first.key.ends_with("ing"));
    let is_english = language(&text[span_of(phrase)?]) == Language::English;
    let grade = if phrase.len() > 1 { Grade::Subject } else { Grade::Terse };
    (is_thing && !is_clause && is_english).then(|| (grade, as_thing(text, phrase)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(listing: &str) -> Vec<String> {
        topics(listing, &Parts::parse(listing))
    }

    #[test]
    fn jobs_come_before_subjects_and_single_words() {
        assert_eq!(
            of("Drafts and sends invoices to customers. Use when user says: billing, late \
                payment reminders, chase my debtors, /bill. Not for payroll."),
            [
                "drafting and sending invoices to customers",
                "chasing debtors",
                "late payment reminders",
                "billing"
            ]
        );
    }

    #[test]
    fn a_noun_is_not_taken_for_a_verb() {
        assert_eq!(
            of("Use for time series charts. Use when plan drawings lack a scale."),
            ["time series charts"]
        );
    }

    #[test]
    fn leaves_out_what_would_not_follow_for() {
        assert_eq!(of("A complete toolkit for bakers. Use when the dough will not rise."), [""; 0]);
    }
}
