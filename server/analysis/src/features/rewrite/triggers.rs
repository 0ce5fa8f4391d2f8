//! The steps that add a trigger, or take one away.

use itertools::Itertools;

use super::work::{Attempt, Work};
use super::{Change, ChangeKind, Options};
use crate::base::prose::{percent, quote};
use crate::base::severity::Severity;
use crate::base::text::grammar::{DEICTICS, Form, PRONOUNS, verb};
use crate::base::text::markers::PADDING;
use crate::base::text::tokens::tokens;
use crate::base::text::{self, Language};
use crate::features::compare;
use crate::features::english::claims::{self, Actions, Place};
use crate::features::english::vocabulary;
use crate::features::trigger_tests::draft::{self, LEAST_DETAIL};
use crate::lint::rules::RuleId;
use crate::predict::Analysis;
use crate::predict::conflict::Band;
use crate::syntax::description::{edit, phrases};
use crate::syntax::skill::{Skill, Stems};

/// The number of triggers past which only a failing request adds one.
const MOST: usize = 15;

/// The most words in a trigger that is added.
const LONGEST: usize = 9;

/// Words that tie a phrase to one conversation.
const CHATTER: [&str; 8] = ["i'll", "we'll", "wanna", "gonna", "thing", "now", "today", "tomorrow"];

/// The error from which a request that passes is still too close to call.
const CLOSE: f32 = 0.25;

/// The probability from which a missed request is plainly near the skill.
const IN_REACH: f32 = 0.15;

/// The least that a trigger must do for its request's probability.
const LEAST_GAIN: f32 = 0.03;

/// The most failing requests that one round works on.
const PER_ROUND: usize = 24;

/// Removes triggers that any conversation might hold, and those that a rival has a better claim to.
pub(super) fn remove_faulty(work: &mut Work<'_>) {
    let cx = work.context();
    let rules = [RuleId::GENERIC_TRIGGER, RuleId::DUPLICATE_TRIGGER].into_iter().map(RuleId::rule);
    let faulty = rules.flat_map(|rule| rule.findings(&cx)).filter_map(|finding| {
        let mut triggers = cx.skill.parts.triggers.iter();
        let trigger = triggers.find(|it| cx.skill.file_span(it.span.clone()) == finding.span)?;
        let is_due = match finding.rival {
            // A phrase that two far-apart skills share does little harm, and may be right for both.
            Some(rival) => {
                finding.severity == Severity::Critical
                    && !draft::names(cx.skill, &trigger.text)
                    && compare::yields(cx.analysis, cx.id, rival, &trigger.text)
            }
            None => finding.severity >= Severity::Medium,
        };
        is_due.then(|| Change {
            kind: ChangeKind::TriggerRemoved,
            text: trigger.text.clone(),
            finding: finding.rule.as_str(),
            reason: finding.message,
        })
    });
    for change in faulty.collect_vec() {
        let shorter = compare::without_trigger(&work.skill().listing, &change.text);
        if let Some(attempt) = shorter.and_then(|listing| work.attempt(&listing)) {
            work.take(attempt, change);
        }
    }
}

/// Adds a phrase of each authored request that the skill misses, or barely wins.
pub(super) fn add_for_requests(work: &mut Work<'_>, options: &Options<'_>) {
    for at in work.worst_first(true).into_iter().take(PER_ROUND) {
        let lesson = &work.lessons[at];
        let has_room = work.skill().parts.triggers.len() < MOST;
        if !lesson.is_authored() || !(lesson.fails() || (has_room && lesson.error() > CLOSE)) {
            continue;
        }
        let (request, fails) = (lesson.request.text.clone(), lesson.fails());
        // Words that the description has none of may claim a new job, so they need a strong reason.
        let may_stray = options.iterate
            || options.given.contains(&lesson.request)
            || lesson.probability >= IN_REACH;
        let least = if lesson.seen_failing { -LEAST_GAIN } else { LEAST_GAIN };
        let outcome = if fails { "misses" } else { "barely wins" };
        let reason = format!("It {outcome} {} ({}).", quote(&request), percent(lesson.probability));
        let (mut phrases, others): (Vec<_>, Vec<_>) = phrases_of(work, &request)
            .into_iter()
            .partition(|phrase| is_on_subject(work.skill(), phrase));
        if fails {
            phrases.extend(others.into_iter().filter(|it| may_stray && text::word_count(it) > 2));
        } else {
            phrases.retain(|phrase| {
                brings_words(work.skill(), phrase)
                    && is_plain_command(phrase)
                    && !is_particular(work.skill(), phrase)
            });
        }
        // The first phrase that mends the request, or else the one that does most for it.
        let (mut tried, enough) = (Vec::new(), work.lessons[at].error() - 0.4);
        for phrase in phrases.into_iter().take(4) {
            let Some(attempt) = with_trigger(work, &phrase) else { continue };
            let gain = work.gain(&attempt, at);
            tried.push((gain, attempt, phrase));
            if gain >= enough.max(least) {
                break;
            }
        }
        for (gain, attempt, phrase) in tried.into_iter().sorted_by(|a, b| b.0.total_cmp(&a.0)) {
            if gain >= least && work.take(attempt, added(phrase, RuleId::KEYWORD_COVERAGE, &reason))
            {
                break;
            }
        }
    }
}

/// Adds the requests that only the body names, where they bring words of their own.
pub(super) fn add_from_body(work: &mut Work<'_>) {
    let skill = work.skill().clone();
    if skill.language != Language::English {
        return;
    }
    for example in &skill.body.examples {
        let phrase = match example.quoted {
            true => phrases_of(work, &example.text).into_iter().next(),
            false => Actions::of(&example.text, Place::Situation).main.into_iter().next(),
        };
        let Some(phrase) = phrase.filter(|phrase| is_worth_adding(work, phrase)) else { continue };
        if let Some(attempt) = with_trigger(work, &phrase) {
            let reason =
                format!("Only the body, which no agent chooses by, has {}.", quote(&example.text));
            if !draws_nearer(work, &attempt.analysis) {
                work.take(attempt, added(phrase, RuleId::TRIGGERS_IN_BODY, &reason));
            }
        }
    }
}

/// Where a request was missed, adds the author's own triggers in the words that users have for them.
pub(super) fn add_everyday(work: &mut Work<'_>) {
    let skill = work.skill().clone();
    let is_missed = |at: &usize| work.lessons[*at].is_authored() && work.lessons[*at].fails();
    for at in work.worst_first(true).into_iter().filter(is_missed).take(PER_ROUND).collect_vec() {
        let claimed = skill
            .parts
            .triggers
            .iter()
            .flat_map(|trigger| Actions::of(&trigger.text, Place::Situation).main);
        let asked = Stems::of(&work.lessons[at].request.text, skill.language);
        let mut paraphrases = claimed.flat_map(|action| vocabulary::paraphrases(&skill, &action));
        let is_asked = |phrase: &String| {
            text::content_stems(phrase, skill.language)
                .first()
                .is_some_and(|verb| asked.contains(verb))
        };
        let Some(phrase) = paraphrases.find(is_asked) else { continue };
        let reason =
            format!("Users say it this way, as in {}.", quote(&work.lessons[at].request.text));
        if let Some(attempt) = with_trigger(work, &phrase)
            && work.gain(&attempt, at) >= LEAST_GAIN
        {
            work.take(attempt, added(phrase, RuleId::KEYWORD_COVERAGE, &reason));
        }
    }
}

fn added(text: String, rule: RuleId, reason: &str) -> Change {
    Change {
        kind: ChangeKind::TriggerAdded,
        text,
        finding: rule.as_str(),
        reason: reason.to_owned(),
    }
}

/// The phrases of a request that could be triggers, best first.
fn phrases_of(work: &Work<'_>, request: &str) -> Vec<String> {
    let sentences = text::sentences(request).into_iter().take(6).map(|span| &request[span]);
    let clauses = sentences.flat_map(|sentence| sentence.split([';', '—']));
    let whole = request.trim().trim_end_matches(['.', '?', '!']);
    let is_short =
        text::word_count(whole) <= LONGEST && !whole.contains([',', '.', ':', ';', '?', '\n']);
    let hearts = phrases::heart(request).into_iter().chain(clauses.filter_map(phrases::heart));
    let says_enough = |phrase: &String| draft::detail(work.skill(), phrase) >= LEAST_DETAIL;
    let general = hearts.flat_map(|heart| {
        without_particulars(&heart).filter(says_enough).into_iter().chain([heart])
    });
    general
        .chain(is_short.then(|| unpadded(whole)))
        .filter(|phrase| !phrase.to_lowercase().split(' ').any(|word| CHATTER.contains(&word)))
        .unique_by(|phrase| text::normalise(phrase))
        .collect()
}

/// A short request without its "please" or "help me", and without the capital that opened it.
fn unpadded(request: &str) -> String {
    let tokens = tokens(request, 0..request.len());
    let Some(first) = PADDING.strip(&tokens).first() else { return request.to_owned() };
    let (word, rest) = (&request[first.span.clone()], &request[first.span.end..]);
    let is_name =
        word.chars().skip(1).any(char::is_uppercase) || word == "I" || word.starts_with("I'");
    format!("{}{rest}", if is_name { word.to_owned() } else { word.to_lowercase() })
}

/// "find ideas for our summer party" without the part that is true of one request only.
fn without_particulars(phrase: &str) -> Option<String> {
    let words = phrase.split(' ').collect_vec();
    let opens_tail = |pair: &[&str]| {
        ["for", "on", "in", "about", "across"].contains(&pair[0])
            && (DEICTICS.contains(pair[1]) || pair[1] == "the")
    };
    let end = words.windows(2).skip(3).position(opens_tail)? + 3;
    is_plain_command(phrase).then(|| words[..end].join(" "))
}

/// Whether a phrase has a name, number or path that the description doesn't, or speaks of "it".
pub(super) fn is_particular(skill: &Skill, phrase: &str) -> bool {
    phrase.split(' ').any(|word| {
        let is_name =
            word.contains(|c: char| c.is_uppercase() || c.is_ascii_digit() || "/_.".contains(c));
        (is_name && !skill.listing.contains(word)) || PRONOUNS.contains(&*word.to_lowercase())
    })
}

fn is_plain_command(phrase: &str) -> bool {
    matches!(phrase.split(' ').next().and_then(verb), Some((_, Form::Base)))
}

/// The words of a phrase that name something.
fn nouns(skill: &Skill, phrase: &str) -> Vec<String> {
    let mut stems = text::content_stems(phrase, skill.language).into_iter().unique().collect_vec();
    stems.retain(|stem| !text::is_everyday(stem) && !text::is_action_verb(stem));
    stems
}

fn is_on_subject(skill: &Skill, phrase: &str) -> bool {
    let known = nouns(skill, phrase).into_iter().filter(|stem| skill.stems.contains(stem));
    draft::names(skill, phrase) || known.count() >= 2
}

/// Whether a phrase has a word that the description lacks.
fn brings_words(skill: &Skill, phrase: &str) -> bool {
    let stems = text::content_stems(phrase, skill.language);
    stems.iter().any(|stem| !text::is_everyday(stem) && !skill.stems.contains(stem))
}

/// Tries a phrase as a trigger, unless it is everyday talk, a rival's, or excluded.
fn with_trigger(work: &mut Work<'_>, phrase: &str) -> Option<Attempt> {
    let (skill, key) = (work.skill(), text::normalise(phrase));
    let stems = Stems::of(phrase, skill.language);
    let is_excluded = skill.parts.exclusions.iter().any(|exclusion| {
        let excluded = Stems::of(&exclusion.text, skill.language);
        !excluded.is_empty() && excluded.shared_with(&stems) == excluded.len()
    });
    let is_taken = work.analysis.claimants(work.id, &key).next().is_some();
    if is_excluded || is_taken || phrases::is_generic(phrase) || claims::is_template(phrase) {
        return None;
    }
    let listing = edit::add_triggers(&skill.listing, &[phrase.to_owned()]);
    work.attempt(&listing)
}

/// Whether a phrase of the body is on the skill's subject, and says something new.
fn is_worth_adding(work: &Work<'_>, phrase: &str) -> bool {
    let skill = work.skill();
    let triggers = skill.parts.triggers.len();
    let stems = Stems::of(phrase, skill.language);
    let repeats = skill.parts.triggers.iter().any(|trigger| {
        let known = Stems::of(&trigger.text, skill.language);
        known.len() > 1 && known.shared_with(&stems) == known.len()
    });
    triggers < MOST
        && !repeats
        && (3..=LONGEST).contains(&text::word_count(phrase))
        && is_on_subject(skill, phrase)
        && !is_particular(skill, phrase)
        && (brings_words(skill, phrase) || triggers < 3)
        && draft::detail(skill, phrase) >= LEAST_DETAIL
}

/// Whether a change moves the skill into a worse band with any rival.
fn draws_nearer(work: &Work<'_>, after: &Analysis) -> bool {
    let band = |overlap| Band::of(overlap, &after.config().bands);
    let rivals = after.predictor().rivals(work.id).into_iter().take(3);
    rivals
        .into_iter()
        .any(|(rival, new)| band(new) > band(work.analysis.predictor().overlap(work.id, rival)))
}
