//! The steps that add to "Do NOT activate for:".

use itertools::Itertools;

use super::work::Work;
use super::{Change, ChangeKind};
use crate::conflict::Class;
use crate::description::{edit, phrases};
use crate::fixes::exclusion;
use crate::install::SkillId;
use crate::prose::{percent, quote};
use crate::queries::FIRES;

/// The number of exclusions past which only a failing request adds one.
const MOST: usize = 5;

/// The most rivals that get a hand-off.
const RIVALS: usize = 3;

/// The probability from which a request that passes is still at risk of firing the skill.
pub(in crate::debug) const AT_RISK: f32 = 0.25;

/// The least that an exclusion must do for its request's probability.
const LEAST_GAIN: f32 = 0.1;

/// The most requests that one round works on.
const PER_ROUND: usize = 16;

/// Excludes each authored request that fires the skill by mistake, or nearly does.
pub(in crate::debug) fn add_for_requests(work: &mut Work<'_>) {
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
        let owner = owner(work, at).map(|owner| work.library.skill(owner).name.as_str());
        let listing = edit::add_exclusion(&skill.listing, &phrase, owner);
        let verb = if lesson.fails() { "fires" } else { "nearly fires" };
        let reason = format!("It {verb} on {} ({}).", quote(request), percent(lesson.probability));
        let change = added(&phrase, owner, "negative-gap", reason);
        let least = if lesson.seen_failing { 0.0 } else { LEAST_GAIN };
        if let Some(attempt) = work.attempt(&listing)
            && work.gain(&attempt, at) >= least
        {
            work.take(attempt, change);
        }
    }
}

/// The other skill that a request is surely for.
fn owner(work: &Work<'_>, lesson: usize) -> Option<SkillId> {
    let routes = work.library.index().route(work.lessons[lesson].query(), Some(work.id), 1);
    let best = routes.first()?;
    (best.skill != work.id && best.probability >= (1.0 + FIRES) / 2.0).then_some(best.skill)
}

/// Hands each close rival its own territory.
pub(in crate::debug) fn add_for_rivals(work: &mut Work<'_>) {
    let cx = work.context();
    // No wording parts two skills that do the same job.
    let apart = cx.conflicts().iter().filter(|conflict| conflict.class != Some(Class::Duplicate));
    for rival in apart.map(|conflict| conflict.b).take(RIVALS).collect_vec() {
        if work.skill().parts.exclusions.len() >= MOST {
            return;
        }
        let before = work.library.index().overlap(work.id, rival);
        let boundary = exclusion::boundary(&work.context(), rival);
        let Some(boundary) = boundary.filter(|boundary| boundary.overlap < before) else {
            continue;
        };
        let name = &work.library.skill(rival).name;
        let listing = edit::add_exclusion(&work.skill().listing, &boundary.phrase, Some(name));
        let reason =
            format!("Its overlap with `{name}` falls from {before} to {}.", boundary.overlap);
        let change = added(&boundary.phrase, Some(name), "overlap", reason);
        if let Some(attempt) = work.attempt(&listing) {
            work.take(attempt, change);
        }
    }
}

fn added(phrase: &str, owner: Option<&str>, finding: &'static str, reason: String) -> Change {
    let text = owner.map_or_else(|| phrase.to_owned(), |name| format!("{phrase} (use {name})"));
    Change { kind: ChangeKind::ExclusionAdded, text, finding, reason }
}
