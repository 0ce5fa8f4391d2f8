//! The steps that add a trigger, or take one away.

use itertools::Itertools;

use super::work::Work;
use super::{Change, ChangeKind};
use crate::conflict::Band;
use crate::debug::claims::{self, Place};
use crate::debug::{draft, resolution, vocabulary};
use crate::description::{edit, phrases};
use crate::prose::{percent, quote};
use crate::rules;
use crate::severity::Severity;
use crate::skill::Stems;
use crate::text::{self, Language};

/// The number of triggers past which only a failing request adds one.
const MOST: usize = 15;

/// The most words in a trigger that is added.
const LONGEST: usize = 9;

/// The error from which a request that passes is still too close to call.
const CLOSE: f32 = 0.1;

/// The least that a trigger must do for its request's probability.
const LEAST_GAIN: f32 = 0.03;

/// The most failing requests that one round works on.
const PER_ROUND: usize = 24;

/// Removes triggers that any conversation might hold, and those that a rival has a better claim to.
pub(super) fn remove_faulty(work: &mut Work<'_>) {
    let cx = work.context();
    let rules = ["generic-trigger", "duplicate-trigger"].into_iter().filter_map(rules::find);
    let faulty = rules.flat_map(|rule| rule.findings(&cx)).filter_map(|finding| {
        let mut triggers = cx.skill.parts.triggers.iter();
        let trigger = triggers.find(|it| cx.skill.file_span(it.span.clone()) == finding.span)?;
        let is_due = match finding.rival {
            Some(rival) => {
                finding.severity >= Severity::High
                    && !draft::names(cx.skill, &trigger.text)
                    && resolution::yields(cx.library, cx.id, rival, &trigger.text)
            }
            None => finding.severity >= Severity::Medium,
        };
        is_due.then(|| Change {
            kind: ChangeKind::TriggerRemoved,
            text: trigger.text.clone(),
            finding: finding.rule,
            reason: finding.message,
        })
    });
    for change in faulty.collect_vec() {
        let shorter = resolution::without_trigger(&work.skill().listing, &change.text);
        if let Some(attempt) = shorter.and_then(|listing| work.attempt(&listing)) {
            work.take(attempt, change);
        }
    }
}

/// Adds a phrase of each authored request that the skill misses, or barely wins.
pub(super) fn add_for_requests(work: &mut Work<'_>) {
    for at in work.worst_first(true).into_iter().take(PER_ROUND) {
        let lesson = &work.lessons[at];
        let has_room = work.skill().parts.triggers.len() < MOST;
        if !lesson.is_authored() || !(lesson.fails() || (has_room && lesson.error() > CLOSE)) {
            continue;
        }
        let (request, seen_failing) = (lesson.request.text.clone(), lesson.seen_failing);
        let verb = if lesson.fails() { "misses" } else { "barely wins" };
        let reason = format!("It {verb} {} ({}).", quote(&request), percent(lesson.probability));
        for phrase in phrases_of(&request) {
            let Some(attempt) = with_trigger(work, &phrase) else { continue };
            let least = if seen_failing { -LEAST_GAIN } else { LEAST_GAIN };
            if work.gain(&attempt, at) >= least
                && work.take(attempt, added(phrase, "keyword-coverage", &reason))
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
    for example in &skill.body.requests {
        let phrase = match example.quoted {
            true => phrases_of(&example.text).into_iter().next(),
            false => claims::actions(&example.text, Place::Situation, LONGEST).into_iter().next(),
        };
        let Some(phrase) = phrase.filter(|phrase| is_worth_adding(work, phrase)) else { continue };
        if let Some(attempt) = with_trigger(work, &phrase) {
            let reason =
                format!("Only the body, which no agent chooses by, has {}.", quote(&example.text));
            if !draws_nearer(work, &attempt.library) {
                work.take(attempt, added(phrase, "triggers-in-body", &reason));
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
            .flat_map(|trigger| claims::actions(&trigger.text, Place::Situation, LONGEST));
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
            work.take(attempt, added(phrase, "keyword-coverage", &reason));
        }
    }
}

fn added(text: String, finding: &'static str, reason: &str) -> Change {
    Change { kind: ChangeKind::TriggerAdded, text, finding, reason: reason.to_owned() }
}

/// The phrases of a request that could be triggers, best first.
fn phrases_of(request: &str) -> Vec<String> {
    let sentences = text::sentences(request).into_iter().take(6).map(|span| &request[span]);
    let clauses = sentences.flat_map(|sentence| sentence.split([';', '—']));
    let whole = request.trim().trim_end_matches(['.', '?', '!']);
    let is_short =
        text::word_count(whole) <= LONGEST && !whole.contains([',', '.', ':', ';', '?', '\n']);
    let hearts = phrases::heart(request).into_iter().chain(clauses.filter_map(phrases::heart));
    hearts.chain(is_short.then(|| claims::lower_first(whole))).unique().collect()
}

/// Tries a phrase as a trigger, unless it is everyday talk, a rival's, or excluded.
fn with_trigger(work: &mut Work<'_>, phrase: &str) -> Option<super::work::Attempt> {
    let (skill, key) = (work.skill(), text::normalise(phrase));
    let stems = Stems::of(phrase, skill.language);
    let is_excluded = skill.parts.exclusions.iter().any(|exclusion| {
        let excluded = Stems::of(&exclusion.text, skill.language);
        !excluded.is_empty() && excluded.shared_with(&stems) == excluded.len()
    });
    let is_taken = work.library.claimants(work.id, &key).next().is_some();
    if is_excluded || is_taken || phrases::is_generic(phrase) || claims::is_template(phrase) {
        return None;
    }
    let listing = edit::add_triggers(&skill.listing, &[phrase.to_owned()]);
    work.attempt(&listing)
}

/// Whether a phrase of the body is on the skill's subject, and says something new.
fn is_worth_adding(work: &Work<'_>, phrase: &str) -> bool {
    let skill = work.skill();
    let stems = text::content_stems(phrase, skill.language);
    let (known, new): (Vec<_>, Vec<_>) = stems
        .iter()
        .filter(|stem| !text::is_everyday(stem) && !text::is_action_verb(stem))
        .partition(|stem| skill.stems.contains(stem));
    let is_on_subject = draft::names(skill, phrase) || known.len() >= 2;
    let triggers = skill.parts.triggers.len();
    triggers < MOST
        && is_on_subject
        && (!new.is_empty() || triggers < 3)
        && draft::detail(&work.library, skill, phrase) >= 0.8
}

/// Whether a change moves the skill into a worse band with any rival.
fn draws_nearer(work: &Work<'_>, after: &crate::library::Library) -> bool {
    let band = |overlap| Band::of(overlap, &after.config().bands);
    let rivals = after.index().rivals(work.id).into_iter().take(3);
    rivals
        .into_iter()
        .any(|(rival, new)| band(new) > band(work.library.index().overlap(work.id, rival)))
}
