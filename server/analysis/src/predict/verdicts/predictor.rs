//! The local model's predictions, overruled wherever there is a fresh verdict.

use std::cmp::Reverse;

use crate::library::SkillId;
use crate::predict::{Analysis, Evidence, Explanation, Pair, Predictor, Query, Route, Shape};
use crate::syntax::verdicts::PairVerdict;

impl Predictor for Analysis {
    fn route(&self, query: &Query, among: Option<SkillId>, top: usize) -> Vec<Route> {
        let local = self.local();
        let mut routes = local.route(query, among, top);
        let Some(verdict) = self.verdict(&query.text, among).fresh() else { return routes };
        let winner = self.winner(verdict);
        let is_winner = |route: &Route| Some(self.standing_copy(route.skill)) == winner;
        if winner.is_some() && !routes.iter().any(is_winner) {
            routes.extend(local.route(query, winner, 1).into_iter().find(is_winner));
        }
        for route in &mut routes {
            route.probability = if is_winner(route) { 1.0 } else { 0.0 };
            route.reliable = true;
            route.evidence = verdict.evidence;
        }
        routes.sort_by_key(|route| !is_winner(route));
        let is_kept = |(place, route): &(usize, Route)| {
            top == 0 || *place < top || Some(route.skill) == among
        };
        routes.into_iter().enumerate().filter(is_kept).map(|(_, route)| route).collect()
    }

    fn explain(&self, query: &Query, id: SkillId) -> Explanation {
        self.local().explain(query, id)
    }

    fn rivals(&self, id: SkillId) -> Vec<(SkillId, u8)> {
        let mut rivals = self.local().rivals(id);
        let visibility = |id| self.installs().visibility(id);
        for (other, verdict) in self.judged_rivals(id) {
            match rivals.iter_mut().find(|(rival, _)| self.standing_copy(*rival) == other) {
                Some((_, overlap)) => *overlap = self.judged_overlap(*overlap, verdict),
                None if verdict.both_claim.is_some()
                    && visibility(id).competes(visibility(other)) =>
                {
                    let predicted = self.local().overlap(id, other);
                    rivals.push((other, self.judged_overlap(predicted, verdict)));
                }
                None => {}
            }
        }
        rivals.sort_by_key(|&(_, overlap)| Reverse(overlap));
        rivals
    }

    fn overlap(&self, a: SkillId, b: SkillId) -> u8 {
        let predicted = self.local().overlap(a, b);
        let verdict = self.pair_verdict(a, b).fresh();
        verdict.map_or(predicted, |verdict| self.judged_overlap(predicted, verdict))
    }

    fn pair(&self, a: SkillId, b: SkillId) -> Pair {
        let mut pair = self.local().pair(a, b);
        // The local model reads no bodies.
        let wrapper = [(a, b), (b, a)].into_iter().find(|&(own, other)| self.wraps(own, other));
        if let Some((wrapper, _)) = wrapper {
            pair.shape = Some(Shape::Wrapper(wrapper));
        }
        if let Some(verdict) = self.pair_verdict(a, b).fresh() {
            pair.overlap = self.judged_overlap(pair.overlap, verdict);
            pair.evidence = Evidence::Judged;
            pair.request.clone_from(&verdict.both_claim);
            if pair.request.is_some() {
                pair.shape.take_if(|shape| shape.tells_apart());
            }
        }
        pair
    }
}

impl Analysis {
    /// A confirmed pair is at least in the fail band, and a dismissed one passes.
    fn judged_overlap(&self, predicted: u8, verdict: &PairVerdict) -> u8 {
        let [pass, warn, _] = self.config().bands.overlap;
        match verdict.both_claim {
            Some(_) => predicted.max(warn + 1).min(100),
            None => predicted.min(pass),
        }
    }
}
