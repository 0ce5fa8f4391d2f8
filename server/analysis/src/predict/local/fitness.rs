//! How well one listing fits one request, whatever its rivals say.

use itertools::Itertools;
use serde::Serialize;

use super::bag::{Bag, closeness};
use super::keys::{Filter, common, largest, mean, ramp, ratio};
use super::packed;
use super::query::Query;
use super::statistics::{Statistics, Weighing};
use super::weights::signals;
use super::wording::damped;
use crate::predict::embedding::Vector;
use crate::predict::local::corpus::Doc;

/// Past this likeness a listing's word is covered. The `letters` signal rewards the very same word.
const COVERED: f32 = 0.7;

/// A trigger counts in full when its words are together this telling.
const FULL_TRIGGER: f32 = 1.7;

/// The cosine to a listing that has no vectors: about what chance gives.
const UNKNOWN_COSINE: f32 = 0.2;

signals! {
    /// How well a listing fits a request.
    FitSignals {
        /// The TF-IDF cosine of runs of four characters.
        letters,
        /// How closely the listing covers the request's words.
        covered,
        /// How closely the request covers the listing's.
        covers,
        /// The cosine of the request and the listing.
        meaning,
        /// Whether the listing has the request's first word.
        lead,
        /// The word pairs that they share.
        phrases,
        /// How closely the request covers the best trigger.
        trigger,
        /// The cosine of the request and the name.
        name_meaning,
        /// How much of the match is on words that the request refuses.
        refused,
    }
}

/// The signals of one listing for one request.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Measure {
    pub fit: FitSignals,
    pub(super) against: Against,
}

/// How far a listing's exclusions speak against a request.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub struct Against {
    /// How much better they cover its words than the rest of the listing does.
    pub excluded: f32,
    /// How fully it says one of them.
    pub named: f32,
    /// How much nearer one of them is to its topic than the listing is.
    pub nearer: f32,
}

/// How much each part of a query counts in one library.
#[derive(Debug, Clone)]
pub struct QueryWeights {
    pub weighing: Weighing,
    /// How telling each word is, with filler counting little.
    pub words: Vec<f32>,
    /// Each character run's squared IDF, over the length of the query's vector.
    grams: Vec<f32>,
    gram_filter: Filter,
}

impl QueryWeights {
    pub fn new(query: &Query, statistics: &Statistics) -> Self {
        let mut grams =
            query.grams.iter().map(|&g| statistics.gram_idf(g)).map(|idf| idf * idf).collect_vec();
        let length = grams.iter().sum::<f32>().sqrt();
        grams.iter_mut().for_each(|value| *value /= length);
        let weighing = statistics.weigh(&query.bag);
        let terms = query.bag.terms.iter().zip(&weighing.salience);
        let words = terms.map(|(term, salience)| salience * term.substance()).collect();
        Self { weighing, words, grams, gram_filter: Filter::of(&query.grams) }
    }
}

/// A query, weighed in one library.
pub struct WeighedQuery<'a> {
    pub query: &'a Query,
    pub statistics: &'a Statistics,
    pub weights: &'a QueryWeights,
}

impl WeighedQuery<'_> {
    pub fn measure(&self, doc: &Doc) -> Measure {
        let query = self.query;
        let fingerprint = &doc.fingerprint;
        let salience = &doc.weighing.salience;
        let (forth, back) = query.bag.align(&fingerprint.bag);
        let asked = query.bag.terms.iter().zip(&self.weights.words).zip(&forth);
        let covered = asked.map(|((term, w), &best)| (closeness(best), w * term.prominence()));
        let listed = fingerprint.bag.terms.iter().zip(salience).zip(&back);
        let covers = listed.map(|((term, salience), best)| {
            (best.min(COVERED), salience * damped(term.count) * term.prominence())
        });
        let triggers = fingerprint.claims.iter().map(|claim| {
            let (share, weight) = coverage(&claim.terms, &back, salience);
            share * ramp(weight, 0.0, FULL_TRIGGER)
        });
        let (refused, refused_weight) = coverage(&query.refused, &forth, &self.weights.words);
        let meaning = |other: &Option<Vector>| {
            let Some(request) = query.sentence() else { return 0.0 };
            other.as_ref().map_or(UNKNOWN_COSINE, |other| request.cosine(other))
        };
        let fit = FitSignals {
            letters: self.letters(doc),
            covered: mean(covered),
            covers: mean(covers),
            meaning: meaning(&fingerprint.sentence),
            lead: f32::from(query.lead.is_some_and(|lead| fingerprint.bag.has(lead))),
            phrases: libm::log1pf(common(&query.bigrams, &fingerprint.bigrams).count() as f32),
            trigger: largest(triggers),
            name_meaning: meaning(&fingerprint.title),
            refused: ratio(refused * refused_weight, self.weights.words.iter().sum()),
        };
        let each = fingerprint.exclusions.iter().map(|bag| self.against(bag, doc, &forth));
        let against = each.fold(Against::default(), |a, b| Against {
            excluded: a.excluded.max(b.excluded),
            named: a.named.max(b.named),
            nearer: a.nearer.max(b.nearer),
        });
        Measure { fit, against }
    }

    /// `claimed` is each request word's best likeness in what `doc` claims.
    pub fn against(&self, exclusion: &Bag, doc: &Doc, claimed: &[f32]) -> Against {
        let asked = &self.query.bag;
        let listed = &doc.fingerprint.bag;
        let (forth, back) = asked.align(exclusion);
        let gains = forth.iter().zip(claimed).map(|(excluded, claimed)| excluded - claimed);
        let gains = gains.map(|gain| gain.max(gain / 4.0)).zip(self.weights.words.iter().copied());
        // The words that the skill also claims say little about what it excludes.
        let words = exclusion.terms.iter().zip(&exclusion.keys).zip(&back);
        let said = words.map(|((term, &key), &best)| {
            let novelty = if listed.has(key) { 0.25 } else { 1.0 };
            (closeness(best), term.rarity() * term.substance() * novelty)
        });
        let nearer = packed::cosine(&asked.topic, &exclusion.topic)
            .zip(packed::cosine(&asked.topic, &listed.topic))
            .map_or(0.0, |(excluded, claimed)| excluded - claimed);
        Against { excluded: mean(gains), named: ramp(mean(said), 0.3, 1.0), nearer }
    }

    fn letters(&self, doc: &Doc) -> f32 {
        let keys = &doc.fingerprint.grams;
        let counts = &doc.fingerprint.gram_counts;
        let length = doc.gram_length(self.statistics);
        let shared = self.weights.gram_filter.common(&self.query.grams, keys);
        ratio(
            shared.map(|(own, theirs)| self.weights.grams[own] * damped(counts[theirs])).sum(),
            length,
        )
    }
}

/// How closely the words at `places` are matched, and their total weight.
pub fn coverage(places: &[u16], likeness: &[f32], weights: &[f32]) -> (f32, f32) {
    let places = places.iter().map(|&at| usize::from(at));
    let share = mean(places.clone().map(|at| (closeness(likeness[at]), weights[at])));
    (share, places.map(|at| weights[at]).sum())
}
