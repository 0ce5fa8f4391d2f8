//! The router: how likely each skill is to fire for a request.

use std::sync::OnceLock;

use itertools::Itertools;
use serde::Serialize;

use super::field::{Field, MEANING};
use super::fitness::{Measure, WeighedQuery};
use super::index::Index;
use super::keys::ramp;
use super::query::Query;
use super::shortlist::Probe;
use super::weights::{Signals, Weights, sigmoid, signals};
use crate::library::SkillId;
use crate::predict::Evidence;

/// The most skills that get the costly signals, and the fewest.
const SHORTLIST: usize = 12;
const FEWEST: usize = 4;

/// How far behind the leader of the cheap pass a skill may be, and still get them.
const REACH: f32 = 0.22;

/// How fast the fit and the log-odds fall with the cheap score, past the shortlist.
const TAIL: f32 = 10.0;

/// The fit that a rival loses when it plainly excludes the request.
const STEPS_ASIDE: f32 = 8.0;

/// Among enough skills, one fits any request by chance. These are the sizes over which that comes
/// to count, and such a fit as a multiple of that of no skill at all.
const CROWDED: (f32, f32) = (150.0, 500.0);
const BY_CHANCE: f32 = 1.25;

/// The fit that is shown as a score of one half.
const HALF_SCORE: f32 = 12.0;

signals! {
    /// Whether a skill fires.
    FireSignals {
        bias,
        /// How well its listing fits.
        fit,
        /// Its margin over the best rival, or over no skill at all.
        margin,
        /// The part of that below 0.
        behind,
        /// How small the library is.
        few,
        /// Its margin over no skill at all, where that is below 0.
        alone,
        /// Likewise over the fit that chance gives in a large library.
        chance,
        /// How much of the match is on words that the request refuses.
        refused,
        /// How much better its exclusions cover the request than the rest of it does.
        excluded,
        /// How fully the request says one of them.
        named,
        /// How much nearer one of them is to the request's topic.
        nearer,
    }
}

/// One skill's standing for one request.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Route {
    pub skill: SkillId,
    /// From 0 to 1: how well the listing fits the request, whatever its rivals say.
    pub score: f32,
    /// 0.5 or more predicts that the skill fires.
    pub probability: f32,
    /// False when the languages differ and the model can't bridge them.
    pub reliable: bool,
    pub evidence: Evidence,
}

/// The shortlist for one request, measured but not yet weighed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Contest {
    /// In the order of the cheap pass.
    pub skills: Vec<SkillId>,
    pub measures: Vec<Measure>,
    /// Whether the request has vectors.
    pub semantic: bool,
    /// How many skills the library has.
    size: usize,
    /// The next skills, with how far their cheap scores fall short of the shortlist.
    rest: Vec<(SkillId, f32)>,
}

impl Contest {
    pub fn fits(&self, weights: &Weights) -> Vec<f32> {
        self.measures.iter().map(|measure| measure.fit.weighed(&weights.fit)).collect()
    }

    /// The signals of the skill at `at`. `none` is the fit of no skill at all.
    pub fn signals(&self, fits: &[f32], none: f32, at: usize) -> FireSignals {
        let rivals = fits.iter().zip(&self.measures).enumerate().filter(|rival| rival.0 != at);
        let standings = rivals.map(|(_, (fit, measure))| {
            fit - STEPS_ASIDE * measure.against.named * ramp(measure.against.excluded, 0.0, 0.1)
        });
        let fit = fits[at];
        let against = &self.measures[at].against;
        let margin = fit - standings.fold(none, f32::max);
        FireSignals {
            bias: 1.0,
            fit,
            margin,
            behind: margin.min(0.0),
            few: 1.0 / (self.size.max(2) as f32).sqrt(),
            alone: (fit - none).min(0.0),
            chance: (fit - BY_CHANCE * none).min(0.0)
                * ramp(self.size as f32, CROWDED.0, CROWDED.1),
            refused: self.measures[at].fit.refused,
            excluded: against.excluded,
            named: against.named,
            nearer: against.nearer,
        }
    }

    /// Every skill with its fit and its probability, likeliest first.
    pub fn ranking(&self, weights: &Weights) -> Vec<(SkillId, f32, f32)> {
        let fits = self.fits(weights);
        let logit = |at| self.signals(&fits, weights.none, at).weighed(&weights.fire);
        let near = self.skills.iter().enumerate().map(|(at, &id)| (id, fits[at], logit(at)));
        let mut ranking =
            near.sorted_by(|a, b| b.2.total_cmp(&a.2).then(a.0.cmp(&b.0))).collect_vec();
        if let Some(&(_, fit, logit)) = ranking.last() {
            let rest = self.rest.iter();
            ranking.extend(rest.map(|&(id, gap)| (id, fit - TAIL * gap, logit - TAIL * gap)));
        }
        ranking.into_iter().map(|(id, fit, logit)| (id, fit, sigmoid(logit))).collect()
    }
}

impl Index {
    /// See [`Predictor::route`](crate::predict::Predictor::route).
    pub fn route(&self, query: &Query, among: Option<SkillId>, top: usize) -> Vec<Route> {
        let top = if top == 0 { usize::MAX } else { top };
        let contest = self.contest(query, among, top);
        let ranking = contest.ranking(Weights::shipped(contest.semantic)).into_iter().enumerate();
        let kept = ranking.filter(|(place, entry)| *place < top || Some(entry.0) == among);
        let route = |(_, (skill, fit, probability)): (usize, (SkillId, f32, f32))| {
            let fingerprint = &self.doc(skill).fingerprint;
            let bridged = query.sentence().is_some() && fingerprint.sentence.is_some();
            let score = fit.max(0.0) / (fit.max(0.0) + HALF_SCORE);
            Route {
                skill,
                score,
                probability,
                reliable: bridged || fingerprint.language == query.language,
                evidence: Evidence::Predicted,
            }
        };
        kept.map(route).collect()
    }

    /// The signals behind [`route`](Self::route), for at least the `top` nearest skills.
    pub fn contest(&self, query: &Query, among: Option<SkillId>, top: usize) -> Contest {
        let count = top.max(SHORTLIST);
        let field = match Field::kept(self, query, among, count) {
            Some(kept) => kept,
            None => &Field::new(self, query, among, count),
        };
        let corpus = self.corpus_for(among);
        let request =
            WeighedQuery { query, statistics: &corpus.statistics, weights: &field.weights };
        let own_measure = OnceLock::new();
        let rivals = field.rivals.iter().zip(&field.measures);
        let mut all = rivals.map(|(&(id, score), measure)| (id, score, measure)).collect_vec();
        if let Some(id) = among {
            let score =
                Probe::new(&query.bag, &field.weights.weighing).score(self.doc(id), MEANING);
            let place = all.partition_point(|e| e.1 > score || (e.1 == score && e.0 < id));
            all.insert(place, (id, score, &own_measure));
        }
        let in_reach = all.partition_point(|entry| entry.1 >= all[0].1 - REACH);
        let (near, far) = all.split_at(in_reach.clamp(FEWEST, SHORTLIST).min(all.len()));
        let edge = near.last().map_or(0.0, |last| last.1);
        let measure = |&(id, _, known): &(SkillId, f32, &OnceLock<Measure>)| {
            known.get_or_init(|| request.measure(self.doc(id))).clone()
        };
        Contest {
            skills: near.iter().map(|entry| entry.0).collect(),
            measures: near.iter().map(measure).collect(),
            semantic: query.sentence().is_some(),
            size: corpus.statistics.skills,
            rest: far.iter().map(|&(id, score, _)| (id, edge - score)).collect(),
        }
    }
}
