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
use crate::queries::{self, Origin, Request};
use crate::skill::{Skill, Stems};
use crate::text;

/// How many requests are drafted for each side.
pub const PER_SIDE: usize = 5;

/// How many rivals are searched for near misses, and how many of their requests are routed.
const RIVALS: usize = 10;
const ROUTED: usize = 24;

/// The least that a request must say, as the summed rarity of its words.
const LEAST_DETAIL: f32 = 0.9;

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
        let cx = Context::new(library, id);
        if !cx.is_offered() {
            return Self { cases: Vec::new(), needs: vec![why_not_offered(&cx).into()] };
        }
        let (firing, near) = (firing(&cx), near_misses(&cx));
        let mut needs = Vec::new();
        if firing.len() < PER_SIDE {
            needs.push(format!(
                "Write {} that should fire it, in a user's words. The skill's text yields no more; \
                 examples under a \"When to use\" heading would.",
                count(PER_SIDE - firing.len(), "more request")
            ));
        }
        if near.len() < PER_SIDE {
            needs.push(format!(
                "Write {} that it could be mistaken for, and isn't meant for. Its exclusions and \
                 the skills near it yield no more.",
                count(PER_SIDE - near.len(), "more request")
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

/// The requests that a skill claims and that stand on their own, best first.
fn best_cores(library: &Library, skill: &Skill, has_subject: bool) -> Vec<Core> {
    let rated = voice::claimed(skill).into_iter().filter_map(|core| {
        let detail = detail(library, skill, &core.text);
        let is_anchored = has_subject || names(skill, &core.text);
        let source = match core.source {
            Source::BodyExample => 2.0,
            Source::Trigger | Source::Statement => 1.0,
            Source::BodySituation => 0.6,
            Source::Detail | Source::Exclusion => -0.5,
        };
        let shape = match core.shape {
            Shape::Said => 1.0,
            Shape::Action => 0.0,
            Shape::Topic => -1.2,
        };
        let rating = source + shape + detail.min(2.5) / 2.0 + f32::from(is_anchored);
        let least = match (is_anchored, core.shape) {
            (true, _) | (_, Shape::Said) => LEAST_DETAIL / 2.0,
            _ => LEAST_DETAIL,
        };
        (detail >= least).then_some((rating, core))
    });
    rated.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, core)| core).collect()
}

/// Takes requests that differ from each other, and from those that the author has.
struct Picker {
    taken: Vec<Stems>,
    cases: Vec<DraftCase>,
}

impl Picker {
    fn new(cx: &Context<'_>) -> Self {
        let authored = queries::authored(cx.entry).into_iter();
        let taken = authored.map(|request| Stems::of(&request.text, cx.skill.language)).collect();
        Self { taken, cases: Vec::new() }
    }

    fn offer(&mut self, stems: Stems, case: impl FnOnce(usize) -> DraftCase) {
        let is_twin =
            |other: &Stems| stems.shared_with(other) * 4 >= stems.len().max(other.len()) * 3;
        if self.cases.len() < PER_SIDE && !self.taken.iter().any(is_twin) {
            self.cases.push(case(self.cases.len()));
            self.taken.push(stems);
        }
    }
}

fn firing(cx: &Context<'_>) -> Vec<DraftCase> {
    let subject = voice::subject(cx.library, cx.id);
    let mut picker = Picker::new(cx);
    let mut has_paraphrase = false;
    for core in best_cores(cx.library, cx.skill, subject.is_some()) {
        picker.offer(core.stems(), |turn| {
            let everyday = vocabulary::paraphrases(cx.skill, &core.text).into_iter().next();
            let (core, why) = match everyday.filter(|_| !has_paraphrase && turn > 0) {
                Some(text) => {
                    has_paraphrase = true;
                    let why = format!("users say this for {}", quote(&core.text));
                    (Core { text, ..core.clone() }, why)
                }
                None => (core.clone(), why_it_fires(core.source).into()),
            };
            let is_example = core.source == Source::BodyExample;
            let text = core.request(turn, subject.as_deref().filter(|_| !is_example));
            let origin = if is_example { Origin::Derived } else { Origin::Generated };
            DraftCase { request: Request::new(text, true, origin), why }
        });
    }
    picker.cases
}

fn why_it_fires(source: Source) -> &'static str {
    match source {
        Source::BodyExample => "the body gives it as an example",
        Source::BodySituation => "the body lists this occasion",
        Source::Trigger => "the description lists this occasion",
        _ => "the description says that the skill does this",
    }
}

fn near_misses(cx: &Context<'_>) -> Vec<DraftCase> {
    let mut picker = Picker::new(cx);
    let excluded = voice::excluded(cx.skill).into_iter().filter(|core| {
        detail(cx.library, cx.skill, &core.text) >= LEAST_DETAIL / 2.0
            && !exclusion::claims(cx.skill, &core.text)
    });
    let mut own = excluded.map(|core| (core, None));
    let first = own.by_ref().take(2).collect_vec();
    let others = neighbours(cx).into_iter().map(|(core, rival)| (core, Some(rival)));
    for (core, owner) in first.into_iter().chain(others).chain(own) {
        picker.offer(core.stems(), |turn| {
            let subject = owner.and_then(|rival| voice::subject(cx.library, rival));
            let text = core.request(turn + 1, subject.as_deref());
            let why = match owner {
                Some(rival) => format!("it is a job for `{}`", cx.name_of(rival)),
                None => "the description excludes it".into(),
            };
            DraftCase {
                request: Request { owner, ..Request::new(text, false, Origin::Generated) },
                why,
            }
        });
    }
    picker.cases
}

/// Requests of the skills nearby that are plainly theirs, nearest first, each skill in turn.
fn neighbours(cx: &Context<'_>) -> Vec<(Core, SkillId)> {
    let library = cx.library;
    let handed = cx.skill.parts.handoffs.iter().filter_map(|to| library.resolve(cx.id, &to.target));
    // A request of a skill that does the same job is no sure near miss.
    let apart = cx
        .rivals()
        .iter()
        .filter(|(_, overlap)| Band::of(*overlap, &library.config().bands) < Band::Fail);
    let rivals = handed.chain(apart.map(|(rival, _)| *rival)).filter(|&rival| rival != cx.id);
    let candidates = rivals.unique().take(RIVALS).flat_map(|rival| {
        let (skill, subject) = (library.skill(rival), voice::subject(library, rival));
        let cores = best_cores(library, skill, subject.is_some()).into_iter();
        let sure = cores.filter(move |core| {
            skill.language == cx.skill.language
                && core.source < Source::Detail
                && !exclusion::claims(cx.skill, &core.text)
        });
        sure.take(6).map(move |core| (core.request(0, subject.as_deref()), core, rival))
    });
    let nearest = candidates
        .sorted_by_cached_key(|(_, core, rival)| {
            std::cmp::Reverse(
                core.stems().shared_with(&cx.skill.stems)
                    + 2 * usize::from(library.hands_off(cx.id, *rival)),
            )
        })
        .take(ROUTED)
        .collect_vec();
    let requests = nearest.iter().map(|(text, ..)| Request::new(text, false, Origin::Generated));
    let trials = queries::try_requests(library, cx.id, requests.collect());
    let rated = nearest.into_iter().zip(trials).filter_map(|((_, core, rival), trial)| {
        let is_handed = library.hands_off(cx.id, rival);
        let is_theirs = is_handed || (!trial.fires() && trial.lost_to().is_some());
        let bonus = f32::from(is_handed) + f32::from(core.shape != Shape::Topic);
        is_theirs.then_some((trial.probability.max(1e-6).ln() + 2.0 * bonus, core, rival))
    });
    let mut seen = Vec::new();
    let in_turn = rated.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(rating, core, rival)| {
        let earlier = seen.iter().filter(|&&other| other == rival).count();
        seen.push(rival);
        (rating - 2.0 * earlier as f32, core, rival)
    });
    in_turn.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, core, rival)| (core, rival)).collect()
}
