//! Drafts trigger tests: requests that should fire a skill, and near misses that shouldn't.

mod near_misses;

use itertools::Itertools;

use self::near_misses::near_misses;
use crate::base::prose::{count, quote};
use crate::base::text::{self, Language};
use crate::features::english::subject::subject;
use crate::features::english::vocabulary;
use crate::features::english::voice::{self, Core, Shape, Source};
use crate::library::SkillId;
use crate::library::requests::{self, Origin, Request};
use crate::lint::context::Context;
use crate::predict::{Analysis, rarity, trials};
use crate::syntax::skill::{Skill, Stems};

/// How many requests are drafted for each side.
pub const PER_SIDE: usize = 5;

/// The least that a request or a trigger must say, as the summed rarity of its words.
pub(crate) const LEAST_DETAIL: f32 = 0.7;

/// The most requests on one side that are cast alike.
const ALIKE: usize = 2;

/// The most candidates that are routed.
const ROUTED: usize = 24;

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
    pub fn new(analysis: &Analysis, id: SkillId) -> Self {
        Self::sized(analysis, id, PER_SIDE)
    }

    /// A draft of at most `per_side` requests on each side.
    pub fn sized(analysis: &Analysis, id: SkillId, per_side: usize) -> Self {
        let cx = Context::new(analysis, id);
        if !cx.is_offered() {
            return Self { cases: Vec::new(), needs: vec![why_not_offered(&cx).into()] };
        }
        let (firing, near) = (firing(&cx, per_side), near_misses(&cx, per_side));
        let lacking = |drafted| {
            count(per_side - drafted, if drafted > 0 { "more request" } else { "request" })
        };
        let mut needs = Vec::new();
        if firing.len() < per_side {
            needs.push(format!(
                "Write {} that should fire it, in a user's words. No more could be drafted; quoted \
                 examples under a \"When to use\" heading would be.",
                lacking(firing.len())
            ));
        }
        if near.len() < per_side {
            needs.push(format!(
                "Write {} that it could be mistaken for, and isn't meant for. Its exclusions and \
                 the skills near it yield no more.",
                lacking(near.len())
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
pub(crate) fn why_not_offered(cx: &Context<'_>) -> &'static str {
    if cx.entry.manual_only() {
        "The skill is manual-only, so no request fires it. Let the model invoke it if one should."
    } else {
        "Write a description: a sentence on what the skill does, and one on when to use it."
    }
}

/// How much a phrase says: the summed rarity of its words.
pub(crate) fn detail(skill: &Skill, phrase: &str) -> f32 {
    let stems = text::content_stems(phrase, skill.language).into_iter().unique();
    stems.filter(|stem| !text::is_everyday(stem)).map(|stem| rarity(&stem)).sum()
}

/// Whether a phrase has a word of the skill's name.
pub(crate) fn names(skill: &Skill, phrase: &str) -> bool {
    let name = text::content_stems(&skill.name.replace(['-', '_'], " "), skill.language);
    let stems = Stems::of(phrase, skill.language);
    name.iter().any(|stem| !text::is_everyday(stem) && stems.contains(stem))
}

/// Whether a phrase has a noun of the rival's name that the skill never uses.
pub(crate) fn is_territory(skill: &Skill, rival: &Skill, phrase: &str) -> bool {
    let name = text::content_stems(&rival.name.replace(['-', '_'], " "), rival.language);
    let stems = Stems::of(phrase, rival.language);
    let is_noun = |stem: &str| !text::is_everyday(stem) && !text::is_action_verb(stem);
    name.iter().any(|stem| stems.contains(stem) && !skill.stems.contains(stem) && is_noun(stem))
}

/// The requests that a skill claims and that stand on their own, best first.
fn best_cores(analysis: &Analysis, id: SkillId, has_subject: bool) -> Vec<Core> {
    let skill = analysis.skill(id);
    let rated = voice::claimed(analysis, id).into_iter().filter_map(|core| {
        let (detail, words) = (detail(skill, &core.text), text::word_count(&core.text));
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
        let is_named = core.has_name() || names(skill, &core.text);
        let stands = match (core.shape, core.source) {
            (Shape::Said, _) => is_named || detail >= LEAST_DETAIL / 2.0,
            (Shape::Topic, _)
                if words == 1 || core.text.contains("ing ") && core.text.contains('-') =>
            {
                false
            }
            (Shape::Topic, _) if core.text.starts_with("my ") => is_named,
            (_, Source::Detail) => core.shape == Shape::Action && names(skill, &core.text),
            // The body may list an occasion that is the skill's only in the light of its title.
            (_, Source::BodySituation) => {
                is_named || (has_subject && core.stems().shared_with(&skill.stems) >= 2)
            }
            // A statement may go on to how the skill works, which no user asks for.
            (Shape::Action | Shape::Variant, Source::Statement) => {
                words > 2
                    && (is_named || (core.shape == Shape::Action && detail >= 2.0 * LEAST_DETAIL))
            }
            _ => is_anchored || detail >= LEAST_DETAIL,
        };
        stands.then_some((rating, core))
    });
    rated.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, core)| core).collect()
}

/// The first few of `candidates` that differ from each other, and from the author's own tests.
/// Those that differ well come first; one that differs in a word fills a place that is left.
fn varied<T>(cx: &Context<'_>, most: usize, candidates: Vec<(Core, T)>) -> Vec<(Core, T)> {
    let authored = requests::authored(cx.entry);
    let known =
        authored.iter().map(|request| Stems::of(&request.text, Language::English)).collect_vec();
    let mut taken = Vec::new();
    let (mut chosen, mut left) = (Vec::<(Core, T)>::new(), candidates);
    for is_strict in [true, false] {
        let mut passed_over = Vec::new();
        for (core, extra) in left {
            let stems = core.stems();
            let is_twin = |other: &Stems| match (stems.shared_with(other), is_strict) {
                (shared, true) => shared * 10 >= stems.len().min(other.len()) * 7,
                (shared, false) => shared == stems.len(),
            };
            let is_like = |(other, _): &&(Core, T)| core.is_cast_like(other);
            let has_room = chosen.len() < most && chosen.iter().filter(is_like).count() < ALIKE;
            if has_room && !known.contains(&stems) && !taken.iter().any(is_twin) {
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
    let subject = subject(cx.analysis, cx.id);
    let cores = best_cores(cx.analysis, cx.id, subject.is_some());
    let cores = without_vague(cx, cores, subject.as_deref()).into_iter();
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

/// Leaves out each phrase that fires no skill at all: out of its sentence, it says too little. A
/// user's own words stay, and so does a phrase that a rival takes, since both show real faults.
fn without_vague(cx: &Context<'_>, mut cores: Vec<Core>, subject: Option<&str>) -> Vec<Core> {
    cores.truncate(ROUTED);
    let request = |core: &Core| Request::new(core.request(0, subject), true, origin(core));
    let trials = trials::try_requests(cx.analysis, cx.id, cores.iter().map(request).collect());
    let kept = cores.into_iter().zip(trials).filter(|(core, trial)| {
        core.source <= Source::BodyExample || !trial.goes_wrong() || trial.lost_to().is_some()
    });
    kept.map(|(core, _)| core).collect()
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
