//! Requests that a skill could be mistaken for: what it excludes, and its neighbours' jobs.

use itertools::Itertools;

use super::{DraftCase, LEAST_DETAIL, best_cores, detail, is_territory, names, origin, varied};
use crate::base::text;
use crate::base::text::grammar::is_plural;
use crate::features::english::subject::subject;
use crate::features::english::voice::{self, Core, Shape, Source};
use crate::library::SkillId;
use crate::library::requests::{self, Request};
use crate::lint::context::Context;
use crate::lint::fixes::exclusion;
use crate::predict::conflict::Band;
use crate::predict::trials::FIRES;
use crate::predict::{Analysis, Query, rarity};

/// How many rivals are searched for near misses, and how many of their requests are routed.
const RIVALS: usize = 12;
const ROUTED: usize = 30;

/// The most words in a request that is taken from another skill, as said or as drafted.
const LONGEST: usize = 32;
const LONGEST_DRAFTED: usize = 8;

/// The least that a request must fit the skill, as a route's score, to be near it.
const NEAR: f32 = 0.33;

pub(super) fn near_misses(cx: &Context<'_>, most: usize) -> Vec<DraftCase> {
    let excluded = voice::excluded(cx.skill).into_iter().filter(|core| {
        // A singular thing that is turned away is more often a condition than a request.
        let is_title = core.text.split(' ').next().is_some_and(|first| {
            first.starts_with(char::is_uppercase) && !first.chars().skip(1).any(char::is_uppercase)
        });
        // A kind of request, such as "repo-wide fixing", is not what anyone types.
        let is_thing = core.has_name() || core.text.rsplit(' ').next().is_some_and(is_plural);
        (core.shape != Shape::Topic || (is_thing && !is_title && !core.text.starts_with("my ")))
            && !core.text.ends_with("ly")
            && (core.has_name() || detail(cx.skill, &core.text) >= LEAST_DETAIL)
            && text::word_count(&core.text) > 1
            && !exclusion::claims(cx.skill, &core.text)
    });
    let mut own =
        excluded.sorted_by_key(|core| core.shape == Shape::Topic).map(|core| (core, None));
    let first = own.by_ref().take(3).collect_vec();
    let others = neighbours(cx).into_iter().map(|(core, rival)| (core, Some(rival)));
    let chosen = varied(cx, most, first.into_iter().chain(others).chain(own).collect());
    let cases = chosen.into_iter().zip(1..).map(|((core, owner), turn)| {
        let subject = owner.and_then(|rival| subject(cx.analysis, rival));
        let request = Request::new(core.request(turn, subject.as_deref()), false, origin(&core));
        let why = match owner {
            Some(rival) => format!("it is a job for `{}`", cx.name_of(rival)),
            None => "the description excludes it".into(),
        };
        DraftCase { request: Request { owner, ..request }, why }
    });
    cases.collect()
}

/// Requests of the skills nearby that are plainly theirs, nearest first.
fn neighbours(cx: &Context<'_>) -> Vec<(Core, SkillId)> {
    let analysis = cx.analysis;
    let handed =
        cx.skill.parts.handoffs.iter().filter_map(|to| analysis.resolve(cx.id, &to.target));
    // A request of a skill that does the same job is no sure near miss.
    let is_apart = |overlap: u8| Band::of(overlap, &analysis.config().bands) < Band::Fail;
    let apart =
        cx.rivals().iter().filter(|(_, overlap)| is_apart(*overlap)).map(|(rival, _)| *rival);
    let rivals = handed
        .chain(apart)
        .filter(|&rival| rival != cx.id && analysis.skill(rival).language == cx.skill.language);
    let candidates = rivals.unique().take(RIVALS).enumerate().flat_map(|(place, rival)| {
        let subject = subject(analysis, rival);
        let closeness = f32::from(analysis.hands_off(cx.id, rival)) + 1.0 / (place + 2) as f32;
        let cores = requests_of(analysis, rival, subject.is_some()).into_iter();
        let is_far = analysis.hands_off(cx.id, rival)
            || Band::of(analysis.predictor().overlap(cx.id, rival), &analysis.config().bands)
                == Band::Pass;
        let is_foreign = move |core: &Core| {
            let nouns = text::content_stems(&core.text, cx.skill.language);
            let new = nouns
                .iter()
                .filter(|stem| !cx.skill.stems.contains(stem) && !text::is_everyday(stem));
            let other = analysis.skill(rival);
            is_territory(cx.skill, other, &core.text)
                || (is_far
                    && is_territory(cx.skill, other, &other.name.replace('-', " "))
                    && new.count() >= 2)
                || analysis.hands_off(cx.id, rival)
        };
        cores.filter(move |core| is_foreign(core) && !exclusion::claims(cx.skill, &core.text)).map(
            move |core| {
                let text = core.request(0, subject.as_deref());
                let stems = text::content_stems(&text, cx.skill.language);
                let shared = stems
                    .iter()
                    .unique()
                    .filter(|stem| cx.skill.stems.contains(stem) && !text::is_everyday(stem));
                let shared: f32 = shared.map(|stem| rarity(stem)).sum();
                let is_named = f32::from(names(cx.skill, &text));
                let wording = f32::from(core.shape != Shape::Topic)
                    + f32::from(core.shape == Shape::Said) / 2.0;
                let nearness = closeness
                    + (shared + is_named) / (stems.len().max(4) as f32).sqrt()
                    + wording / 3.0;
                (nearness, text, core, rival)
            },
        )
    });
    let nearest = candidates.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(ROUTED).collect_vec();
    let queries = Query::build(
        &nearest.iter().map(|(_, text, ..)| text.as_str()).collect_vec(),
        analysis.embedder(),
    );
    let rated =
        nearest.into_iter().zip(queries).filter_map(|((nearness, _, core, rival), query)| {
            let routes = analysis.predictor().route(&query, Some(cx.id), 1);
            let own = routes.iter().find(|route| route.skill == cx.id)?;
            let is_theirs = routes[0].skill != cx.id && own.probability < FIRES;
            let is_near = own.score >= NEAR || analysis.hands_off(cx.id, rival);
            (is_theirs && is_near).then_some((nearness + 4.0 * own.score, core, rival))
        });
    // Each further request of one skill counts for less.
    let mut seen = Vec::new();
    let in_turn = rated.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(rating, core, rival)| {
        let earlier = seen.iter().filter(|&&other| other == rival).count();
        seen.push(rival);
        (rating - 0.35 * earlier as f32, core, rival)
    });
    in_turn.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, core, rival)| (core, rival)).collect()
}

/// A few requests that are another skill's, and say so without that skill's name.
fn requests_of(analysis: &Analysis, id: SkillId, has_subject: bool) -> Vec<Core> {
    let skill = analysis.skill(id);
    let tests =
        requests::authored(analysis.entry(id)).into_iter().filter(|request| request.should_fire);
    let tests =
        tests.map(|request| Core { text: request.text, shape: Shape::Said, source: Source::Test });
    let claims = best_cores(analysis, id, has_subject).into_iter();
    let plain = tests.take(5).chain(claims).filter(|core| {
        let words = text::word_count(&core.text);
        let is_anchored = has_subject || core.has_name() || names(skill, &core.text);
        let fewest = if core.shape == Shape::Said && !names(skill, &core.text) {
            6
        } else {
            3 + usize::from(core.shape == Shape::Said)
        };
        let most = if core.shape == Shape::Said { LONGEST } else { LONGEST_DRAFTED };
        core.source < Source::Detail
            && matches!(core.shape, Shape::Said | Shape::Action)
            && (fewest..=most).contains(&words)
            && !core.text.contains('\n')
            && (is_anchored
                || (core.shape == Shape::Said && detail(skill, &core.text) >= 2.0 * LEAST_DETAIL))
    });
    plain.take(8).collect()
}
