//! Drafts trigger tests: requests that should fire a skill, and near misses that shouldn't.

use itertools::Itertools;

use super::vocabulary;
use super::voice::{self, Core, Shape, Source};
use crate::conflict::Band;
use crate::context::Context;
use crate::fixes::exclusion;
use crate::install::SkillId;
use crate::library::Library;
use crate::prose::{count, quote};
use crate::queries::{self, FIRES, Origin, Request};
use crate::scores::Query;
use crate::skill::{Skill, Stems};
use crate::text::{self, Language};

/// How many requests are drafted for each side.
pub const PER_SIDE: usize = 5;

/// How many rivals are searched for near misses, and how many of their requests are routed.
const RIVALS: usize = 12;
const ROUTED: usize = 30;

/// The least that a request must say, as the summed rarity of its words.
const LEAST_DETAIL: f32 = 0.7;

/// The most words in a request that is taken from another skill.
const LONGEST: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Draft {
    /// Those that should fire the skill come first. None is in its trigger-test files already.
    pub cases: Vec<DraftCase>,
    /// What the author should supply, where there was too little to work from.
    pub needs: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DraftCase {
    pub request: Request,
    /// Why it should fire the skill, or shouldn't.
    pub why: String,
}

impl Draft {
    pub fn new(library: &Library, id: SkillId) -> Self {
        Self::sized(library, id, PER_SIDE)
    }

    /// A draft of at most `per_side` requests on each side.
    pub fn sized(library: &Library, id: SkillId, per_side: usize) -> Self {
        let cx = Context::new(library, id);
        if !cx.is_offered() {
            return Self { cases: Vec::new(), needs: vec![why_not_offered(&cx).into()] };
        }
        let (firing, near) = (firing(&cx, per_side), near_misses(&cx, per_side));
        let mut needs = Vec::new();
        if firing.len() < per_side {
            needs.push(format!(
                "Write {} that should fire it, in a user's words. The skill's text yields no more; \
                 examples under a \"When to use\" heading would.",
                count(per_side - firing.len(), "more request")
            ));
        }
        if near.len() < per_side {
            needs.push(format!(
                "Write {} that it could be mistaken for, and isn't meant for. Its exclusions and \
                 the skills near it yield no more.",
                count(per_side - near.len(), "more request")
            ));
        }
        Self { cases: firing.into_iter().chain(near).collect(), needs }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.cases.iter().map(|case| case.request.clone()).collect()
    }

    /// The cases as [`saving`](super::saving) takes them.
    pub fn labelled(&self) -> Vec<(String, bool)> {
        self.cases
            .iter()
            .map(|case| (case.request.text.clone(), case.request.should_fire))
            .collect()
    }
}

/// Why a skill that no model is offered has no tests and no rewrite.
pub(super) fn why_not_offered(cx: &Context<'_>) -> &'static str {
    if cx.entry.manual_only() {
        "The skill is manual-only, so no request fires it. Let the model invoke it if one should."
    } else {
        "Write a description: a sentence on what the skill does, and one on when to use it."
    }
}

/// How much a phrase says: the summed rarity of its words.
pub(super) fn detail(library: &Library, skill: &Skill, phrase: &str) -> f32 {
    let stems = text::content_stems(phrase, skill.language).into_iter().unique();
    stems.filter(|stem| !text::is_everyday(stem)).map(|stem| library.index().rarity(&stem)).sum()
}

/// Whether a phrase has a word of the skill's name.
pub(super) fn names(skill: &Skill, phrase: &str) -> bool {
    let name = text::content_stems(&skill.name.replace(['-', '_'], " "), skill.language);
    let stems = Stems::of(phrase, skill.language);
    name.iter().any(|stem| !text::is_everyday(stem) && stems.contains(stem))
}

/// Whether a phrase has a noun of the rival's name that the skill never uses.
pub(super) fn is_territory(skill: &Skill, rival: &Skill, phrase: &str) -> bool {
    let name = text::content_stems(&rival.name.replace(['-', '_'], " "), rival.language);
    let stems = Stems::of(phrase, rival.language);
    let is_noun = |stem: &str| !text::is_everyday(stem) && !text::is_action_verb(stem);
    name.iter().any(|stem| stems.contains(stem) && !skill.stems.contains(stem) && is_noun(stem))
}

/// The requests that a skill claims and that stand on their own, best first.
fn best_cores(library: &Library, id: SkillId, has_subject: bool) -> Vec<Core> {
    let skill = library.skill(id);
    let rated = voice::claimed(library, id).into_iter().filter_map(|core| {
        let (detail, words) = (detail(library, skill, &core.text), text::word_count(&core.text));
        let is_anchored = has_subject || core.has_name() || names(skill, &core.text);
        let source = match core.source {
            Source::Test | Source::BodyExample => 2.0,
            Source::Trigger | Source::Statement => 1.0,
            Source::BodySituation => 0.8,
            Source::Detail | Source::Exclusion => -0.3,
        };
        let shape = match core.shape {
            Shape::Said => 0.8,
            Shape::Action => 0.0,
            Shape::Variant | Shape::Remark => -0.7,
            Shape::Topic => -1.3,
        };
        let length = words.min(7) as f32 / 7.0;
        let rating = source + shape + length + detail.min(2.0) / 2.0 + f32::from(is_anchored);
        let stands = match core.shape {
            Shape::Said => {
                core.has_name() || names(skill, &core.text) || detail >= LEAST_DETAIL / 2.0
            }
            // The body may list an occasion that is the skill's only in the light of its title.
            _ if core.source == Source::BodySituation => {
                is_anchored || core.stems().shared_with(&skill.stems) >= 2
            }
            // A lone word is a request only as an acronym.
            Shape::Topic if words == 1 => {
                core.has_name() && !core.text.contains(char::is_lowercase)
            }
            Shape::Action | Shape::Variant if core.source == Source::Detail => {
                names(skill, &core.text)
            }
            _ => {
                is_anchored || detail >= LEAST_DETAIL || core.source == Source::Trigger && words > 2
            }
        };
        stands.then_some((rating, core))
    });
    rated.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, core)| core).collect()
}

/// The first few of `candidates` that differ from each other, and from the author's own tests.
/// Those that differ well come first; one that differs in a word fills a place that is left.
fn varied<T>(cx: &Context<'_>, most: usize, candidates: Vec<(Core, T)>) -> Vec<(Core, T)> {
    let authored = queries::authored(cx.entry);
    let known =
        authored.iter().map(|request| Stems::of(&request.text, Language::English)).collect_vec();
    let mut taken = Vec::new();
    let (mut chosen, mut left) = (Vec::new(), candidates);
    for is_strict in [true, false] {
        let mut passed_over = Vec::new();
        for (core, extra) in left {
            let stems = core.stems();
            let is_twin = |other: &Stems| match (stems.shared_with(other), is_strict) {
                (shared, true) => shared * 10 >= stems.len().min(other.len()) * 7,
                (shared, false) => shared == stems.len(),
            };
            if chosen.len() < most && !known.contains(&stems) && !taken.iter().any(is_twin) {
                taken.push(stems);
                chosen.push((core, extra));
            } else {
                passed_over.push((core, extra));
            }
        }
        left = passed_over;
    }
    chosen
}

fn firing(cx: &Context<'_>, most: usize) -> Vec<DraftCase> {
    let subject = voice::subject(cx.library, cx.id);
    let cores = best_cores(cx.library, cx.id, subject.is_some()).into_iter();
    let mut has_paraphrase = false;
    let chosen = varied(cx, most, cores.map(|core| (core, ())).collect()).into_iter().enumerate();
    let cases = chosen.map(|(turn, (mut core, ()))| {
        let mut why = why_it_fires(core.source).to_owned();
        let everyday = vocabulary::paraphrases(cx.skill, &core.text).into_iter().next();
        if let Some(text) = everyday.filter(|_| !has_paraphrase && turn > 0) {
            why = format!("users say this for {}", quote(&core.text));
            (core.text, has_paraphrase) = (text, true);
        }
        let request = Request::new(core.request(turn, subject.as_deref()), true, origin(&core));
        DraftCase { request, why }
    });
    cases.collect()
}

fn origin(core: &Core) -> Origin {
    if core.source <= Source::BodyExample { Origin::Derived } else { Origin::Generated }
}

fn why_it_fires(source: Source) -> &'static str {
    match source {
        Source::BodyExample => "the body gives it as an example",
        Source::BodySituation => "the body lists this occasion",
        Source::Trigger => "the description lists this occasion",
        _ => "the description says that the skill does this",
    }
}

fn near_misses(cx: &Context<'_>, most: usize) -> Vec<DraftCase> {
    let excluded = voice::excluded(cx.skill).into_iter().filter(|core| {
        (core.has_name() || detail(cx.library, cx.skill, &core.text) >= LEAST_DETAIL)
            && text::word_count(&core.text) > 1
            && !exclusion::claims(cx.skill, &core.text)
    });
    let mut own =
        excluded.sorted_by_key(|core| core.shape == Shape::Topic).map(|core| (core, None));
    let first = own.by_ref().take(3).collect_vec();
    let others = neighbours(cx).into_iter().map(|(core, rival)| (core, Some(rival)));
    let chosen = varied(cx, most, first.into_iter().chain(others).chain(own).collect());
    let cases = chosen.into_iter().zip(1..).map(|((core, owner), turn)| {
        let subject = owner.and_then(|rival| voice::subject(cx.library, rival));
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
    let library = cx.library;
    let handed = cx.skill.parts.handoffs.iter().filter_map(|to| library.resolve(cx.id, &to.target));
    // A request of a skill that does the same job is no sure near miss.
    let is_apart = |overlap: u8| Band::of(overlap, &library.config().bands) < Band::Fail;
    let apart =
        cx.rivals().iter().filter(|(_, overlap)| is_apart(*overlap)).map(|(rival, _)| *rival);
    let rivals = handed
        .chain(apart)
        .filter(|&rival| rival != cx.id && library.skill(rival).language == cx.skill.language);
    let candidates = rivals.unique().take(RIVALS).enumerate().flat_map(|(place, rival)| {
        let subject = voice::subject(library, rival);
        let closeness = f32::from(library.hands_off(cx.id, rival)) + 1.0 / (place + 2) as f32;
        let cores = requests_of(library, rival, subject.is_some()).into_iter();
        let is_far = library.hands_off(cx.id, rival)
            || Band::of(library.index().overlap(cx.id, rival), &library.config().bands)
                == Band::Pass;
        let is_foreign = move |core: &Core| {
            let nouns = text::content_stems(&core.text, cx.skill.language);
            let new = nouns
                .iter()
                .filter(|stem| !cx.skill.stems.contains(stem) && !text::is_everyday(stem));
            let other = library.skill(rival);
            is_territory(cx.skill, other, &core.text)
                || (is_far
                    && is_territory(cx.skill, other, &other.name.replace('-', " "))
                    && new.count() >= 2)
                || library.hands_off(cx.id, rival)
        };
        cores.filter(move |core| is_foreign(core) && !exclusion::claims(cx.skill, &core.text)).map(
            move |core| {
                let text = core.request(0, subject.as_deref());
                let stems = text::content_stems(&text, cx.skill.language);
                let shared = stems
                    .iter()
                    .unique()
                    .filter(|stem| cx.skill.stems.contains(stem) && !text::is_everyday(stem));
                let shared: f32 = shared.map(|stem| library.index().rarity(stem)).sum();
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
        library.embedder(),
    );
    let rated =
        nearest.into_iter().zip(queries).filter_map(|((nearness, _, core, rival), query)| {
            let routes = library.index().route(&query, Some(cx.id), 1);
            let own = routes.iter().find(|route| route.skill == cx.id)?;
            let is_theirs = routes[0].skill != cx.id && own.probability < FIRES;
            is_theirs.then_some((nearness + 2.0 * own.score, core, rival))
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
fn requests_of(library: &Library, id: SkillId, has_subject: bool) -> Vec<Core> {
    let skill = library.skill(id);
    let tests =
        queries::authored(library.entry(id)).into_iter().filter(|request| request.should_fire);
    let tests =
        tests.map(|request| Core { text: request.text, shape: Shape::Said, source: Source::Test });
    let claims = best_cores(library, id, has_subject).into_iter();
    let plain = tests.take(5).chain(claims).filter(|core| {
        let words = text::word_count(&core.text);
        let is_anchored = has_subject || core.has_name() || names(skill, &core.text);
        let fewest = if core.shape == Shape::Said && !names(skill, &core.text) {
            6
        } else {
            3 + usize::from(core.shape == Shape::Said)
        };
        core.source < Source::Detail
            && core.shape != Shape::Variant
            && (fewest..=LONGEST).contains(&words)
            && !core.text.contains('\n')
            && (is_anchored || detail(library, skill, &core.text) >= 2.0 * LEAST_DETAIL)
    });
    plain.take(8).collect()
}
