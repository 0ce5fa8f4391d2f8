//! The requests that a skill is tried on, and how each goes.

use std::sync::Arc;

use itertools::Itertools;

use crate::base::prose::{percent, quote};
use crate::base::text;
use crate::library::SkillId;
use crate::library::requests::{Origin, Request};
use crate::predict::{Analysis, Evidence, Query, Route};

/// The probability from which a skill is predicted to fire.
pub const FIRES: f32 = 0.5;

/// How many of other skills' requests a skill is tried on, and how many rivals they come from.
const ADJACENT: usize = 5;

/// A request, routed.
pub struct Trial {
    pub request: Request,
    pub query: Arc<Query>,
    /// That the skill fires: 0 or 1 when a verdict decides.
    pub probability: f32,
    /// The best of the other skills.
    pub rival: Option<Route>,
    /// False when the request's language is one that the router can't match to the skill's.
    pub reliable: bool,
    pub evidence: Evidence,
    /// It has a verdict that no longer decides.
    pub is_stale: bool,
    /// It should fire the skill, and one of the skill's own exclusions quotes it.
    pub is_excluded: bool,
}

impl Trial {
    pub fn fires(&self) -> bool {
        self.probability >= FIRES
    }

    /// Whether it fires, with no other skill ahead of it. An agent loads one.
    pub fn wins(&self) -> bool {
        self.fires() && self.lost_to().is_none()
    }

    /// Whether the best evidence, which may be only a prediction, gives the wrong outcome.
    pub fn goes_wrong(&self) -> bool {
        self.reliable && self.wins() != self.request.should_fire
    }

    /// Whether it goes wrong on more than the router's word. Nine in ten of the others go right.
    pub fn is_confirmed_wrong(&self) -> bool {
        let is_known =
            self.evidence > Evidence::Predicted || self.request.is_reported || self.is_excluded;
        is_known && self.goes_wrong()
    }

    /// How far the prediction is from what should happen, from 0 to 1.
    pub fn error(&self) -> f32 {
        if self.request.should_fire { 1.0 - self.probability } else { self.probability }
    }

    /// The other skill that is predicted to fire ahead of this one.
    pub fn lost_to(&self) -> Option<&Route> {
        self.rival
            .as_ref()
            .filter(|rival| rival.probability >= FIRES && rival.probability > self.probability)
    }

    /// What happens, to follow the request in a sentence: "goes to `x` (judged)".
    pub fn outcome(&self, analysis: &Analysis) -> String {
        let own = percent(self.probability);
        let winner = self.lost_to().map(|rival| (analysis.label(rival.skill), rival));
        let evidence = self.evidence;
        match (winner, evidence) {
            _ if self.is_excluded => "is quoted by one of this skill's own exclusions".into(),
            (Some((name, rival)), Evidence::Predicted) => {
                format!("may go to `{name}` ({}; this skill {own})", percent(rival.probability))
            }
            (None, Evidence::Predicted) if self.fires() => format!("may fire this skill ({own})"),
            (None, Evidence::Predicted) => format!("may fire no skill (this skill {own})"),
            (Some((name, _)), _) => format!("goes to `{name}` ({evidence})"),
            (None, _) if self.fires() => format!("fires this skill ({evidence})"),
            (None, _) => format!("fires no skill ({evidence})"),
        }
    }

    /// What a message about it opens with, when only the router has spoken.
    pub fn caveat(&self) -> &'static str {
        if self.evidence > Evidence::Predicted || self.is_confirmed_wrong() {
            ""
        } else if self.is_stale {
            "Unverified, as its verdict is stale: "
        } else {
            "Unverified: "
        }
    }

    /// The request, its origin and its [`outcome`](Self::outcome), as one sentence.
    pub fn summary(&self, analysis: &Analysis) -> String {
        let Request { text, origin, .. } = &self.request;
        let caveat = self.caveat();
        let whose = match (origin, caveat.is_empty()) {
            (Origin::Authored, true) => "Your".to_owned(),
            (Origin::Authored, false) => "your".to_owned(),
            (_, true) => format!("The {origin}"),
            (_, false) => format!("the {origin}"),
        };
        format!("{caveat}{whose} request {} {}.", quote(text), self.outcome(analysis))
    }
}

/// Routes each request among a skill and those it competes with.
pub fn try_requests(analysis: &Analysis, id: SkillId, requests: Vec<Request>) -> Vec<Trial> {
    let texts: Vec<&str> = requests.iter().map(|request| request.text.as_str()).collect();
    let queries = analysis.queries(id, &texts);
    let exclusions = &analysis.skill(id).parts.exclusions;
    let exclusions = exclusions.iter().map(|phrase| text::normalise(&phrase.text)).collect_vec();
    let trial = |(request, query): (Request, Arc<Query>)| {
        let routes = analysis.predictor().route(&query, Some(id), 2);
        let own = routes.iter().find(|route| route.skill == id);
        let evidence = own.map_or(Evidence::Predicted, |own| own.evidence);
        let is_unverified = evidence == Evidence::Predicted;
        let is_authored = request.origin == Origin::Authored;
        let is_excluded = is_unverified
            && is_authored
            && request.should_fire
            && !exclusions.is_empty()
            && exclusions.contains(&text::normalise(&request.text));
        Trial {
            probability: if is_excluded { 0.0 } else { own.map_or(0.0, |own| own.probability) },
            reliable: is_excluded || own.is_none_or(|own| own.reliable),
            rival: routes.iter().find(|route| route.skill != id).copied(),
            evidence,
            is_stale: is_unverified
                && is_authored
                && analysis.verdict(&request.text, Some(id)).is_stale(),
            is_excluded,
            request,
            query,
        }
    };
    requests.into_iter().zip(queries).map(trial).collect()
}

/// The router's probability that `query` fires a skill, whatever the verdicts say.
pub(crate) fn probability(analysis: &Analysis, id: SkillId, query: &Query) -> f32 {
    let routes = analysis.local().route(query, Some(id), 1);
    routes.iter().find(|route| route.skill == id).map_or(0.0, |route| route.probability)
}

/// `requests`, with derived ones for whichever side has none: the body's examples to fire the
/// skill, and the nearest requests of its `rivals` not to.
pub fn completed(
    analysis: &Analysis,
    id: SkillId,
    rivals: &[(SkillId, u8)],
    mut requests: Vec<Request>,
) -> Vec<Request> {
    if !requests.iter().any(|request| request.should_fire) {
        let examples = analysis.skill(id).body.examples.iter();
        requests.extend(examples.map(|example| Request::new(&example.text, true, Origin::Derived)));
    }
    if requests.iter().all(|request| request.should_fire) {
        requests.extend(adjacent(analysis, id, rivals));
    }
    requests
}

fn adjacent(analysis: &Analysis, id: SkillId, rivals: &[(SkillId, u8)]) -> Vec<Request> {
    let own = analysis.own_requests(id);
    let stems = &analysis.skill(id).stems;
    let candidates = rivals.iter().take(ADJACENT).flat_map(|&(rival, _)| {
        analysis.own_requests(rival).iter().map(move |request| {
            let nearness =
                request.stems.shared_with(stems) as f32 / (request.stems.len() as f32).sqrt();
            (nearness, rival, request)
        })
    });
    candidates
        .filter(|(nearness, _, request)| {
            *nearness > 0.0 && own.iter().all(|mine| mine.stems != request.stems)
        })
        .sorted_by(|a, b| b.0.total_cmp(&a.0))
        .unique_by(|(_, _, request)| text::normalise(&request.text))
        .take(ADJACENT)
        .map(|(_, rival, request)| Request {
            owner: Some(rival),
            ..Request::new(&request.text, false, Origin::Derived)
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::context::Context;
    use crate::testing::{self, skill_text};

    #[test]
    fn derives_requests_from_the_body_and_from_rivals() {
        let body = "## When to use\n\n- \"when is low tide tomorrow\"\n";
        let analysis = testing::analysis(&[
            ("tides/SKILL.md", &(skill_text("tides", "Looks up tide times for a harbour.") + body)),
            (
                "berths/SKILL.md",
                &skill_text(
                    "berths",
                    "Books moorings. Use when user says \"book a harbour berth\".",
                ),
            ),
        ]);
        let cx = Context::new(&analysis, 0);
        let requests: Vec<&Request> = cx.trials().iter().map(|trial| &trial.request).collect();
        let adjacent = Request {
            owner: Some(1),
            ..Request::new("book a harbour berth", false, Origin::Derived)
        };
        assert_eq!(
            requests,
            [&Request::new("when is low tide tomorrow", true, Origin::Derived), &adjacent]
        );
        assert_eq!(cx.trials()[1].lost_to().map(|route| route.skill), Some(1));
    }

    #[test]
    fn a_request_that_a_rival_wins_goes_wrong_though_the_skill_fits_it() {
        let analysis = testing::described(&[("berths", "Books berths."), ("tides", "Has tides.")]);
        let request = Request::new("book a berth for the tide", true, Origin::Authored);
        let mut trial = try_requests(&analysis, 1, vec![request]).remove(0);
        trial.probability = 0.6;
        trial.rival.as_mut().unwrap().probability = 0.9;
        assert!(trial.goes_wrong());
        trial.rival.as_mut().unwrap().probability = 0.55;
        assert!(!trial.goes_wrong());
    }
}
