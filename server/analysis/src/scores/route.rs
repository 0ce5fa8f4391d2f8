//! The router: how likely each skill is to fire for a request.

use std::sync::LazyLock;

use itertools::Itertools;

use super::bag::{common, ratio, weighted_mean};
use super::index::Index;
use super::query::Query;
use super::signs::Signs;
use super::weights::{Weights, sigmoid};
use super::world::{Doc, Probe, Statistics, Weighing};
use crate::hosts::HostSet;
use crate::install::SkillId;

/// How many skills get the costly signals.
const SHORTLIST: usize = 12;

/// The weight of meaning against wording in the cheap pass.
const MEANING: f32 = 0.5;

/// How fast the log-odds fall with the cheap score, past the shortlist.
const TAIL: f32 = 10.0;

static FIT: LazyLock<Weights<4>> =
    LazyLock::new(|| Weights::load("fit", ["letters", "covered", "covers", "lead"]));

static FIRE: LazyLock<Weights<6>> =
    LazyLock::new(|| Weights::load("fire", ["bias", "fit", "margin", "behind", "few", "excluded"]));

/// One skill's standing for one request.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Route {
    pub skill: SkillId,
    /// How well the listing fits the request, whatever its rivals say.
    pub score: f32,
    /// 0.5 or more predicts that the skill fires.
    pub probability: f32,
    /// False when the languages differ and the model can't bridge them.
    pub reliable: bool,
}

/// A query, weighed in one library.
pub(super) struct Request<'a> {
    query: &'a Query,
    statistics: &'a Statistics,
    pub weighing: Weighing,
    /// Each character run's squared IDF, over the length of the query's vector.
    grams: Vec<f32>,
}

impl<'a> Request<'a> {
    pub fn new(query: &'a Query, statistics: &'a Statistics) -> Self {
        let mut grams = query.grams.iter().map(|&g| statistics.gram_idf(g).powi(2)).collect_vec();
        let length = grams.iter().sum::<f32>().sqrt();
        grams.iter_mut().for_each(|value| *value /= length);
        Self { query, statistics, weighing: statistics.weigh(&query.bag), grams }
    }

    /// How well `doc` fits, and how much better its exclusions do.
    fn measure(&self, doc: &Doc) -> (f32, f32) {
        let (query, profile) = (self.query, &doc.profile);
        let length = doc.gram_length.get_or_init(|| {
            profile.grams.iter().map(|&g| self.statistics.gram_idf(g).powi(2)).sum::<f32>().sqrt()
        });
        let shared = common(&query.grams, &profile.grams).map(|(at, _)| self.grams[at]).sum();
        let (forth, back) = query.bag.align(&profile.bag);
        let signals = [
            ratio(shared, *length),
            weighted_mean(&forth, &self.weighing.weights),
            weighted_mean(&back, &doc.weighing.weights),
            f32::from(query.lead.is_some_and(|lead| profile.bag.has(lead))),
        ];
        let excluded = self.exclusion(doc, &forth).map_or(0.0, |(_, strength)| strength);
        (FIT.apply(query.sentence().is_some(), &signals), excluded)
    }

    /// The exclusion that fits the request better than the rest of the listing does, and by
    /// how much. `claimed` is each request word's best likeness in that rest.
    pub fn exclusion(&self, doc: &Doc, claimed: &[f32]) -> Option<(usize, f32)> {
        let strengths = doc.profile.exclusions.iter().map(|exclusion| {
            let (mut gains, _) = self.query.bag.align(exclusion);
            for (gain, claimed) in gains.iter_mut().zip(claimed) {
                *gain = (*gain - claimed).max((*gain - claimed) / 4.0);
            }
            weighted_mean(&gains, &self.weighing.weights)
        });
        strengths.enumerate().filter(|entry| entry.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Index {
    /// The `top` likeliest skills (0 for all), best first, with one copy of each.
    ///
    /// With `among`, the contest is between that skill and those it competes with, and it is
    /// always in the result. Without, it is between all the skills that the main library offers.
    pub fn route(&self, query: &Query, among: Option<SkillId>, top: usize) -> Vec<Route> {
        let seat = among.map(|id| self.doc(id).seat);
        let world = self.world(seat.map_or(0, |seat| seat.world));
        let request = Request::new(query, &world.statistics);
        let sentence = query.sentence().map(Signs::of);
        let probe = Probe { keys: &query.bag.keys, unit: &request.weighing.unit, sentence };
        let scores = self.scan(world, &probe, MEANING);
        let wanted = if top == 0 { usize::MAX } else { top.max(SHORTLIST) };
        let hosts = seat.map_or(HostSet::ALL, |seat| seat.hosts);
        let mut field = world.best(&scores, hosts, seat.map(|seat| seat.group), wanted);
        if let Some(id) = among {
            let score = world
                .slot(id)
                .map_or_else(|| probe.score(self.doc(id), MEANING), |slot| scores[slot]);
            let place = field.partition_point(|e| e.1 > score || (e.1 == score && e.0 < id));
            field.insert(place, (id, score));
        }
        let mut routes = self.contest(&request, &field);
        if top > 0 {
            let mut place = 0;
            routes.retain(|route| {
                place += 1;
                place <= top || Some(route.skill) == among
            });
        }
        routes
    }

    /// The routes of `field`, which is sorted by the cheap score.
    fn contest(&self, request: &Request, field: &[(SkillId, f32)]) -> Vec<Route> {
        let query = request.query;
        let (near, far) = field.split_at(field.len().min(SHORTLIST));
        let measures = near.iter().map(|&(id, _)| request.measure(self.doc(id))).collect_vec();
        let few = 1.0 / (request.statistics.skills.max(2) as f32).sqrt();
        let mut ranked = Vec::with_capacity(field.len());
        for (at, &(fit, excluded)) in measures.iter().enumerate() {
            let others = measures.iter().enumerate().filter(|other| other.0 != at);
            let margin = fit - others.map(|other| other.1.0).fold(0.35, f32::max);
            let signals = [1.0, fit, margin, margin.min(0.0), few, excluded];
            ranked.push((near[at].0, fit, FIRE.apply(query.sentence().is_some(), &signals)));
        }
        ranked.sort_by(|a, b| b.2.total_cmp(&a.2).then(a.0.cmp(&b.0)));
        if let (Some(&(_, fit, logit)), Some(&(_, edge))) = (ranked.last(), near.last()) {
            ranked.extend(far.iter().map(|&(id, score)| {
                (id, (fit - (edge - score)).max(0.0), logit - TAIL * (edge - score))
            }));
        }
        let route = |(skill, score, logit)| {
            let profile = &self.doc(skill).profile;
            let bridged = query.sentence().is_some() && profile.sentence.is_some();
            let reliable = bridged || profile.language == query.language;
            Route { skill, score, probability: sigmoid(logit), reliable }
        };
        ranked.into_iter().map(route).collect()
    }
}
