//! The steps that add to "Do NOT activate for:".

use itertools::Itertools;

use super::work::Work;
use super::{Change, ChangeKind, triggers};
use crate::base::prose::{percent, quote};
use crate::base::text::grammar::{PRONOUNS, is_plural};
use crate::base::text::{self, Language};
use crate::features::trigger_tests::draft::{detail, is_territory};
use crate::library::SkillId;
use crate::lint::fixes::exclusion;
use crate::lint::rules::RuleId;
use crate::predict::conflict::Class;
use crate::predict::trials::FIRES;
use crate::syntax::description::{edit, phrases};
use crate::syntax::skill::Stems;

/// The number of exclusions past which only a failing request adds one.
const MOST: usize = 5;

/// The overlap from which a rival is worth the words of a hand-off.
const CLOSE: u8 = 30;

/// The most rivals that get a hand-off.
const RIVALS: usize = 3;

/// The probability from which a request that passes is still at risk of firing the skill.
pub(crate) const AT_RISK: f32 = 0.25;

/// The least that an exclusion must do for its request's probability.
const LEAST_GAIN: f32 = 0.1;

/// How much a phrase must say to stand alone, as the summed rarity of its words.
const SELF_CONTAINED: f32 = 1.6;

/// The most requests that one round works on.
const PER_ROUND: usize = 16;

/// Excludes each authored request that fires the skill by mistake, or nearly does.
pub(crate) fn add_for_requests(work: &mut Work<'_>) {
    for at in work.worst_first(false).into_iter().take(PER_ROUND) {
        let (lesson, skill) = (&work.lessons[at], work.skill());
        let has_room = skill.parts.exclusions.len() < MOST;
        if !lesson.is_authored() || !(lesson.fails() || (has_room && lesson.error() >= AT_RISK)) {
            continue;
        }
        let request = &lesson.request.text;
        let Some(phrase) =
            phrases::as_exclusion(request).filter(|it| !exclusion::claims(skill, it))
        else {
            continue;
        };
        // A clumsy exclusion is worth it only to stop a misfire.
        let stems = Stems::of(&phrase, skill.language);
        let is_clean = !phrase.contains('"')
            && (3..=7).contains(&text::word_count(&phrase))
            && !phrase.contains(" the ")
            && !triggers::is_particular(skill, &phrase)
            && stems.shared_with(&skill.stems) * 2 <= stems.len();
        // "Generating the fix" leans on a sentence that isn't there.
        let leans = phrase.contains(" the ") && detail(skill, &phrase) < SELF_CONTAINED;
        if leans || (!is_clean && !lesson.fails()) {
            continue;
        }
        // "Committing what I've got" is in no author's voice.
        let is_personal = !phrase.contains('"')
            && phrase.split(' ').any(|word| PRONOUNS.contains(&*word.to_lowercase()));
        let quoted = phrases::heart(request)
            .filter(|_| is_personal)
            .map(|heart| format!("requests like \"{heart}\""));
        let phrase = quoted.unwrap_or(phrase);
        let owner = owner(work, at, &phrase).map(|owner| work.analysis.skill(owner).name.as_str());
        let listing = edit::add_exclusion(&skill.listing, &phrase, owner);
        let verb = if lesson.fails() { "fires" } else { "nearly fires" };
        let reason = format!("It {verb} on {} ({}).", quote(request), percent(lesson.probability));
        let change = added(&phrase, owner, RuleId::NEGATIVE_GAP, reason);
        let least = if lesson.seen_failing { 0.0 } else { LEAST_GAIN };
        if let Some(attempt) = work.attempt(&listing)
            && work.gain(&attempt, at) >= least
        {
            work.take(attempt, change);
        }
    }
}

/// The other skill that a request is surely for: the router's choice, if `phrase` names it too.
fn owner(work: &Work<'_>, lesson: usize, phrase: &str) -> Option<SkillId> {
    let routes = work.analysis.predictor().route(work.lessons[lesson].query(), Some(work.id), 1);
    let best = routes.first().filter(|best| best.skill != work.id && best.probability >= FIRES)?;
    is_territory(work.skill(), work.analysis.skill(best.skill), phrase).then_some(best.skill)
}

/// Hands each close rival its own territory.
pub(crate) fn add_for_rivals(work: &mut Work<'_>) {
    let cx = work.context();
    // No wording parts two skills that do the same job.
    let apart = cx.conflicts().iter().filter(|conflict| {
        conflict.class != Some(Class::Duplicate) && conflict.pair.overlap >= CLOSE
    });
    for rival in apart.map(|conflict| conflict.b).take(RIVALS).collect_vec() {
        if work.skill().parts.exclusions.len() >= MOST {
            return;
        }
        let (skill, other) = (work.skill().clone(), work.analysis.skill(rival).clone());
        if work.analysis.hands_off(work.id, rival)
            || [&skill, &other].iter().any(|it| it.language != Language::English)
        {
            continue;
        }
        // An exclusion that is too broad turns away the skill's own requests.
        let is_narrow = |topic: &String| {
            is_territory(&skill, &other, topic)
                && reads_as_kind(topic)
                && !exclusion::claims(&skill, topic)
        };
        let before = work.analysis.predictor().overlap(work.id, rival);
        for topic in
            phrases::topics(&other.listing, &other.parts).into_iter().filter(is_narrow).take(3)
        {
            let listing = edit::add_exclusion(&skill.listing, &topic, Some(&other.name));
            let Some(attempt) = work.attempt(&listing) else { continue };
            let after = attempt.analysis.predictor().overlap(work.id, rival);
            let reason =
                format!("Its overlap with `{}` falls from {before} to {after}.", other.name);
            if after < before
                && work.take(attempt, added(&topic, Some(&other.name), RuleId::OVERLAP, reason))
            {
                break;
            }
        }
    }
}

/// Whether a phrase reads as a kind of request: "pruning roses" or "rose gardens", but no title.
fn reads_as_kind(phrase: &str) -> bool {
    let mut words = phrase.split(' ');
    let first = words.next().unwrap_or(phrase);
    first.starts_with(char::is_lowercase)
        && (first.trim_end_matches(',').ends_with("ing")
            || words.next_back().is_some_and(is_plural))
}

fn added(phrase: &str, owner: Option<&str>, rule: RuleId, reason: String) -> Change {
    let text = owner.map_or_else(|| phrase.to_owned(), |name| format!("{phrase} (use {name})"));
    Change { kind: ChangeKind::ExclusionAdded, text, finding: rule.as_str(), reason }
}
