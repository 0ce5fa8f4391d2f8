//! The signals that say whether two skills claim the same requests.

use itertools::Itertools;
use serde::Serialize;

use super::bag::closeness;
use super::fitness::coverage;
use super::index::Index;
use super::keys::{Key, common, largest, mean, ramp, ratio};
use super::weights::OVERLAP;
use super::{cues, packed};
use crate::base::text;
use crate::library::SkillId;
use crate::predict::local::corpus::Doc;
use crate::predict::local::fingerprint::{Claim, Fingerprint};

/// A phrase counts in full when its words are together this telling.
const FULL_PHRASE: f32 = 1.3;

/// The shortest and the longest listing, in distinct content words, that length tells apart.
const LENGTHS: (usize, usize) = (12, 80);

/// The topic cosine that stands in for each neighbour that a small library lacks.
const LONELY: f32 = 0.1;

/// What is known of a pair, before it is weighed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PairSignals {
    /// In the order of [`OVERLAP`]. For overlap:
    /// - how well the best trigger of either fits the other, and the mean of each one's best;
    /// - how strongly a phrase of each, and each one's name, is drawn to the other's meaning;
    /// - how far a phrase of each names what the other is mainly about;
    /// - the quoted triggers, and the word pairs, that only they share;
    /// - the TF-IDF cosine, unless each is named for a subject that the other lacks;
    /// - how alike the words are in which their names differ.
    ///
    /// Against it:
    /// - the words that their names share, which mark a family;
    /// - a rare word that each repeats and the other lacks;
    /// - long runs of the same words under different names, or opposite names: a template;
    /// - the shorter one's length, since long texts share words by chance;
    /// - how many of the two have a slash command, and put the other before or after themselves;
    /// - how many of the two name the other, and how far each excludes what the other claims.
    #[serde(rename = "signals")]
    pub values: [f32; OVERLAP.len()],
    /// Whether both have vectors.
    pub semantic: bool,
    /// The TF-IDF cosine.
    pub wording: f32,
    /// How nearly each says all that the other does: 0 if each is named for its own subject.
    pub likeness: f32,
    /// For short listings with few words in common: how closely each covers the other, plus
    /// how much nearer they are in topic than their neighbours are.
    pub paraphrase: f32,
    /// Whether they alone quote some phrase as a trigger, and nothing says which wins it.
    pub contested: bool,
    /// Whether each hands requests to the other, or they are named for opposite actions.
    pub settled: bool,
}

/// How surely two listings of this [`likeness`](Evidence::likeness) do the same job, from 0 to 1.
pub(super) fn sameness(likeness: f32) -> f32 {
    ramp(likeness, 0.65, 0.85)
}

/// One skill, as its rival sees it.
pub(super) struct Side<'a> {
    own: &'a Doc,
    other: &'a Doc,
    /// Each word's best likeness in the rival.
    likeness: Vec<f32>,
}

impl<'a> Side<'a> {
    pub fn both(a: &'a Doc, b: &'a Doc) -> [Self; 2] {
        let (forth, back) = a.fingerprint.bag.align(&b.fingerprint.bag);
        [Self { own: a, other: b, likeness: forth }, Self { own: b, other: a, likeness: back }]
    }

    fn fit(&self, terms: &[u16]) -> f32 {
        let (share, weight) = coverage(terms, &self.likeness, &self.own.weighing.salience);
        share * ramp(weight, 0.0, FULL_PHRASE)
    }

    /// The trigger that fits the rival best.
    pub fn best_claim(&self) -> Option<(f32, &'a Claim)> {
        let fits = self.own.fingerprint.claims.iter().map(|claim| (self.fit(&claim.terms), claim));
        fits.rev().max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// How well its best trigger fits the rival. With no triggers, every phrase is one.
    fn best_phrase(&self) -> f32 {
        let any = || largest(self.own.fingerprint.phrases.iter().map(|terms| self.fit(terms)));
        self.best_claim().map_or_else(any, |best| best.0)
    }

    /// Routes each phrase by meaning: its cosine to the rival, less half that to its own skill.
    fn pull(&self) -> f32 {
        let Some(rival) = &self.other.fingerprint.sentence else { return 0.0 };
        let pulls = self.own.fingerprint.meanings.iter();
        pulls.map(|(phrase, own)| phrase.cosine(rival) - own / 2.0).fold(-0.3, f32::max)
    }

    /// Routes its name by meaning: the cosine to the rival, less that to its own description.
    fn name_pull(&self) -> f32 {
        let to = |doc: &Doc| packed::cosine(&self.own.fingerprint.title, &doc.fingerprint.sentence);
        to(self.other).zip(to(self.own)).map_or(0.0, |(rival, own)| rival - own)
    }

    /// The stems of its name that the rival's name lacks.
    fn own_name(&self) -> impl Iterator<Item = Key> {
        let fingerprint = &*self.own.fingerprint;
        fingerprint.name_beside(&self.other.fingerprint).map(|at| fingerprint.bag.keys[at])
    }

    /// Whether the rival says that this skill's work comes before or after its own.
    pub fn is_other_stage(&self) -> bool {
        let mut name = self.own_name().peekable();
        name.peek().is_some() && name.all(|key| self.other.fingerprint.other_stages.contains(&key))
    }

    /// The share of the listing's emphasis that each word has: rare, repeated and named ones most.
    fn emphasis(&self) -> Vec<f32> {
        let fingerprint = &self.own.fingerprint;
        let terms = fingerprint.bag.terms.iter().zip(&self.own.weighing.salience);
        let repeats = |count: u8| [0.0, 1.0, 2.5, 4.0, 5.4][usize::from(count)];
        let mut shares = terms.map(|(term, t)| t * t * repeats(term.count)).collect_vec();
        fingerprint.name_terms.iter().for_each(|&at| shares[usize::from(at)] *= 2.25);
        let total = shares.iter().sum();
        shares.into_iter().map(|share| ratio(share, total)).collect()
    }

    /// The mean, over its three best phrases, of how much of the rival's emphasis they hold.
    fn core(&self, rival_emphasis: &[f32]) -> f32 {
        let bag = &self.own.fingerprint.bag;
        let mut held = vec![0.0; self.likeness.len()];
        for (own, theirs) in common(&bag.keys, &self.other.fingerprint.bag.keys) {
            held[own] = rival_emphasis[theirs];
        }
        let mut best = [0.0f32; 3];
        for terms in &self.own.fingerprint.phrases {
            let held: f32 = terms.iter().map(|&at| held[usize::from(at)]).sum();
            let share = coverage(terms, &self.likeness, &self.own.weighing.salience).0;
            best[0] = best[0].max(held.sqrt() * share * share);
            best.sort_by(f32::total_cmp);
        }
        best.iter().sum::<f32>() / 3.0
    }

    /// The rare word that it repeats most and the rival lacks, with how much that says.
    pub fn subject(&self) -> Option<(f32, usize)> {
        let terms = self.own.fingerprint.bag.terms.iter().zip(&self.likeness).enumerate();
        let repeated = terms.filter(|(_, (term, _))| term.count > 1);
        let lacking = repeated.map(|(at, (term, &best))| {
            (ramp(best, 1.0, 0.4) * term.rarity * libm::logf(f32::from(term.count)), at)
        });
        lacking.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The places of its name's words that the rival's listing lacks.
    fn unshared_name(&self) -> impl Iterator<Item = usize> {
        let places = self.own.fingerprint.name_terms.iter().map(|&at| usize::from(at));
        places.filter(|&at| self.likeness[at] < 1.0)
    }

    /// Whether its name has a word that its description uses, and the rival's lacks.
    fn is_anchored(&self) -> bool {
        self.unshared_name().any(|at| self.own.fingerprint.bag.terms[at].count > 1)
    }

    /// The exclusion that best describes the rival rather than itself, and how well.
    pub fn best_exclusion(&self) -> Option<(f32, &'a str)> {
        let own = &self.own.fingerprint;
        let other = &self.other.fingerprint;
        let strengths = own.exclusions.iter().map(|exclusion| {
            let words = exclusion.terms.iter().zip(&exclusion.keys);
            let theirs = words.map(|(term, &key)| {
                (f32::from(other.bag.has(key) && !own.bag.has(key)), term.rarity)
            });
            (mean(theirs), exclusion.text.as_str())
        });
        strengths.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// How closely the rival covers its description, the name aside.
    fn covered(&self, emphasis: &[f32]) -> f32 {
        let fingerprint = &self.own.fingerprint;
        let told = (0..fingerprint.bag.len()).filter(|&at| {
            fingerprint.bag.terms[at].count > 1 || !fingerprint.name_terms.contains(&(at as u16))
        });
        let under = |weights: &[f32]| {
            mean(told.clone().map(|at| (closeness(self.likeness[at]), weights[at])))
        };
        (under(emphasis) + under(&self.own.weighing.salience)) / 2.0
    }
}

impl Index {
    /// The signals behind [`overlap`](Self::overlap).
    pub fn pair_signals(&self, a: SkillId, b: SkillId) -> PairSignals {
        let (a, b) = (a.min(b), a.max(b));
        let statistics = &self.corpus_of(a).statistics;
        let sides = Side::both(self.doc(a), self.doc(b));
        let p = &**self.fingerprint(a);
        let q = &**self.fingerprint(b);
        let each = |signal: &dyn Fn(&Side) -> f32| sides.iter().map(signal).sum::<f32>() / 2.0;
        let topic = packed::cosine(&p.bag.topic, &q.bag.topic);
        let wording = self.doc(a).cosine(&q.bag.keys, &self.doc(b).weighing.unit).min(1.0);
        let emphasis = [sides[0].emphasis(), sides[1].emphasis()];
        let covered = sides[0].covered(&emphasis[0]).min(sides[1].covered(&emphasis[1]));
        let anchored = sides.iter().all(Side::is_anchored);
        let [ours, theirs] = sides.each_ref().map(|side| side.own_name().exactly_one().ok());
        let opposed = ours.zip(theirs).is_some_and(|(a, b)| cues::are_opposites(a, b));
        let likeness = if anchored || opposed { 0.0 } else { covered };
        let sameness = sameness(likeness);

        let claims = p.claims.iter().cartesian_product(&q.claims);
        let claims = claims.filter(|(x, y)| x.key == y.key && (x.quoted || y.quoted)).collect_vec();
        let contested = claims.iter().any(|(x, y)| {
            x.quoted
                && y.quoted
                && text::word_count(&x.text) > 1
                && statistics.claims.get(x.key) <= 2
        });
        let claims =
            claims.iter().map(|(x, _)| 1.0 / (statistics.claims.get(x.key).max(2) - 1) as f32);
        let claims: f32 = claims.sum();
        let bigrams = common(&p.bigrams, &q.bigrams).map(|at| p.bigrams[at.0]);
        let shorter = p.trigrams.len().min(q.trigrams.len()) as f32;
        let runs = ratio(common(&p.trigrams, &q.trigrams).count() as f32, shorter);
        let renamed = sides.iter().all(|side| side.unshared_name().next().is_some());
        let template = if renamed { ramp(runs, 0.2, 0.3) * (1.0 - sameness) } else { 0.0 };
        let template = template.max(f32::from(opposed));
        let (other_names, same_names) = compare_names(p, q);
        let handoffs = f32::from(p.names(q)) + f32::from(q.names(p));
        let signals = [
            1.0,
            largest(sides.iter().filter_map(Side::best_claim).map(|best| best.0)),
            each(&|side| side.best_phrase()),
            if topic.is_some() { each(&|side| side.pull()) } else { 0.0 },
            each(&|side| side.name_pull()),
            (sides[0].core(&emphasis[1]) + sides[1].core(&emphasis[0])) / 2.0,
            libm::log1pf(claims),
            libm::log1pf(bigrams.filter(|&key| statistics.bigrams.get(key) <= 2).count() as f32),
            if anchored { 0.0 } else { wording },
            if opposed { 0.0 } else { other_names },
            same_names,
            each(&|side| side.subject().map_or(0.0, |subject| subject.0)),
            template,
            libm::logf(p.bag.len().min(q.bag.len()).clamp(LENGTHS.0, LENGTHS.1) as f32),
            each(&|side| f32::from(side.own.fingerprint.has_command)),
            each(&|side| f32::from(side.is_other_stage())) * (1.0 - sameness),
            handoffs * (1.0 - sameness),
            each(&|side| side.best_exclusion().map_or(0.0, |best| best.0)) * (1.0 - sameness),
        ];
        // Long listings of one job share words, so only short ones can be pure paraphrases.
        let lengths = (p.bag.len().min(q.bag.len()), p.bag.len().max(q.bag.len()));
        let terse = ramp(lengths.0 as f32, 2.0, 4.0) * ramp(lengths.1 as f32, 30.0, 18.0);
        let paraphrase = match terse * ramp(wording, 0.3, 0.15) {
            0.0 => 0.0,
            room => {
                let crowd = || (self.crowd(a, b) + self.crowd(b, a)) / 2.0;
                room * (covered + topic.map_or(0.0, |cosine| cosine - crowd()))
            }
        };
        PairSignals {
            values: signals,
            semantic: topic.is_some(),
            wording,
            likeness,
            paraphrase,
            contested: contested && handoffs == 0.0 && template == 0.0,
            settled: opposed || (p.hands_to(q) && q.hands_to(p)),
        }
    }

    /// The mean topic cosine of `id` to the two skills nearest to it, `rival` aside.
    fn crowd(&self, id: SkillId, rival: SkillId) -> f32 {
        let group = self.doc(rival).visibility.group;
        let others = self.neighbours(id).iter().filter(|near| near.0 != group).map(|near| near.1);
        others.chain([LONELY; 2]).take(2).sum::<f32>() / 2.0
    }
}

/// How alike the words are in which two names differ, and the Jaccard index of their words.
fn compare_names(p: &Fingerprint, q: &Fingerprint) -> (f32, f32) {
    let ours = p.name_beside(q).collect_vec();
    let theirs = q.name_beside(p).collect_vec();
    let mut row = vec![0.0; q.bag.len()];
    let nearest = largest(ours.iter().map(|&at| {
        p.bag.likeness(at, &q.bag, &mut row);
        largest(theirs.iter().map(|&at| closeness(row[at])))
    }));
    let shared = p.name_terms.len() - ours.len();
    let inside = shared > 0 && (ours.is_empty() || theirs.is_empty());
    let all = shared + ours.len() + theirs.len();
    (if inside { 1.0 } else { nearest }, ratio(shared as f32, all as f32))
}
