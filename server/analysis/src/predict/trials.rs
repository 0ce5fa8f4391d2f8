//! The requests that a skill is tried on, and how each is predicted to go.

use itertools::Itertools;

use crate::base::prose::{percent, quote};
use crate::base::text;
use crate::library::SkillId;
use crate::library::requests::{Origin, Request};
use crate::predict::{Analysis, Query, Route};

/// The probability from which a skill is predicted to fire.
pub const FIRES: f32 = 0.5;

/// How many of other skills' requests a skill is tried on, and how many rivals they come from.
const ADJACENT: usize = 5;

/// A request, routed.
pub struct Trial {
    pub request: Request,
    pub query: Query,
    /// The predicted probability that the skill fires.
    pub probability: f32,
    /// The best of the other skills.
    pub rival: Option<Route>,
    /// False when the request's language is one that the router can't match to the skill's.
    pub reliable: bool,
}

impl Trial {
    pub fn fires(&self) -> bool {
        self.probability >= FIRES
    }

    /// Whether the router can judge the request, and expects the wrong outcome.
    pub fn goes_wrong(&self) -> bool {
        self.reliable && self.fires() != self.request.should_fire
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

    /// The prediction, to follow the request in a sentence: "goes to `x` (81%; this skill 12%)".
    pub fn outcome(&self, analysis: &Analysis) -> String {
        let own = percent(self.probability);
        match self.lost_to() {
            Some(rival) => {
                let name = &analysis.skill(rival.skill).name;
                format!("goes to `{name}` ({}; this skill {own})", percent(rival.probability))
            }
            None if self.fires() => format!("fires this skill ({own})"),
            None => format!("fires no skill (this skill {own})"),
        }
    }

    /// The request, its origin and its [`outcome`](Self::outcome), as one sentence.
    pub fn summary(&self, analysis: &Analysis) -> String {
        let Request { text, origin, .. } = &self.request;
        format!("The {origin} request {} probably {}.", quote(text), self.outcome(analysis))
    }
}

/// Routes each request among a skill and those it competes with.
pub fn try_requests(analysis: &Analysis, id: SkillId, requests: Vec<Request>) -> Vec<Trial> {
    let texts: Vec<&str> = requests.iter().map(|request| request.text.as_str()).collect();
    let queries = Query::build(&texts, analysis.embedder());
    let trial = |(request, query)| {
        let (own, others): (Vec<Route>, Vec<Route>) = analysis
            .predictor()
            .route(&query, Some(id), 2)
            .into_iter()
            .partition(|route| route.skill == id);
        let (probability, reliable) =
            own.first().map_or((0.0, true), |own| (own.probability, own.reliable));
        Trial { request, query, probability, rival: others.into_iter().next(), reliable }
    };
    requests.into_iter().zip(queries).map(trial).collect()
}

/// The predicted probability that `query` fires a skill.
pub(crate) fn probability(analysis: &Analysis, id: SkillId, query: &Query) -> f32 {
    let routes = analysis.predictor().route(query, Some(id), 1);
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
}
