//! Drafts trigger tests by quoting: the requests that a skill's author wrote down, and those of
//! the skills near it.

use itertools::Itertools;

use crate::base::prose::count;
use crate::base::text;
use crate::library::SkillId;
use crate::library::requests::{self, Origin, Request};
use crate::lint::context::Context;
use crate::lint::fixes::exclusion;
use crate::predict::{Analysis, trials};
use crate::syntax::description::phrases;
use crate::syntax::skill::{Skill, Stems};

/// How many requests are drafted for each side.
pub const PER_SIDE: usize = 5;

/// How many rivals near misses are taken from.
const RIVALS: usize = 5;

/// The most near misses that are routed.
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
        let cases = own_requests(cx.skill).into_iter().chain(near_misses(&cx));
        let mut draft = Self::of(&cx, cases, per_side);
        draft.needs.push(
            "These only quote your skills. A language model can draft requests in other words, \
             and similar ones that shouldn't load the skill."
                .into(),
        );
        draft
    }

    /// The first `per_side` of each side of `cases` that are new, and what is then still lacking.
    pub(super) fn of(
        cx: &Context<'_>,
        cases: impl Iterator<Item = DraftCase>,
        per_side: usize,
    ) -> Self {
        let key = |request: &Request| text::normalise(&request.text);
        let known = requests::authored(cx.entry).iter().map(key).collect_vec();
        let new = cases.filter(|case| !known.contains(&key(&case.request)));
        let new = new.unique_by(|case| key(&case.request)).collect_vec();
        let mut draft = Self::default();
        for (should_fire, wanted) in [
            (true, "that should fire it, in a user's words"),
            (false, "that it could be mistaken for, and isn't meant for"),
        ] {
            let side = new.iter().filter(|case| case.request.should_fire == should_fire);
            let side = side.take(per_side).cloned().collect_vec();
            if side.len() < per_side {
                let noun = if side.is_empty() { "request" } else { "more request" };
                draft.needs.push(format!("Write {} {wanted}.", count(per_side - side.len(), noun)));
            }
            draft.cases.extend(side);
        }
        draft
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

/// The requests that a skill's body and description give in a user's words.
fn own_requests(skill: &Skill) -> Vec<DraftCase> {
    let examples = skill.body.examples.iter().filter(|example| example.quoted);
    let examples = examples.map(|example| DraftCase {
        request: Request::new(&example.text, true, Origin::Derived),
        why: "the body gives it as an example".into(),
    });
    let triggers = phrases::spoken_triggers(&skill.listing, &skill.parts).map(|phrase| DraftCase {
        request: Request::new(phrase, true, Origin::Generated),
        why: "the description lists it".into(),
    });
    examples.chain(triggers).filter(|case| !phrases::is_generic(&case.request.text)).collect()
}

/// The rivals' requests that share most words with the skill, and that are plainly theirs.
fn near_misses(cx: &Context<'_>) -> Vec<DraftCase> {
    let mut candidates = Vec::new();
    for &(rival, _) in cx.rivals().iter().take(RIVALS) {
        let tests = requests::authored(cx.analysis.entry(rival)).into_iter();
        let quoted = own_requests(cx.analysis.skill(rival)).into_iter().map(|case| case.request);
        for request in tests.chain(quoted).filter(|request| request.should_fire) {
            let stems = Stems::of(&request.text, cx.skill.language);
            let nearness = stems.shared_with(&cx.skill.stems) as f32 / (stems.len() as f32).sqrt();
            if nearness > 0.0 && !exclusion::claims(cx.skill, &request.text) {
                let request = Request::new(request.text, false, Origin::Derived);
                candidates.push((nearness, Request { owner: Some(rival), ..request }));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let nearest = candidates.into_iter().take(ROUTED).map(|(_, request)| request).collect();
    let cases = trials::try_requests(cx.analysis, cx.id, nearest).into_iter().filter_map(|trial| {
        let winner = trial.lost_to()?.skill;
        let why = format!("it is a request for `{}`", cx.name_of(winner));
        (trial.request.owner == Some(winner)).then_some(DraftCase { request: trial.request, why })
    });
    cases.collect()
}
