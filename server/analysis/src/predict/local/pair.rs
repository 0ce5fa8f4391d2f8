//! The details of one pair of skills.

use itertools::Itertools;
use serde::Serialize;

use super::claim::Claim;
use super::clash::Clash;
use super::fingerprint::Fingerprint;
use super::index::Index;
use super::keys::{common, jaccard, key_set, ratio};
use super::pair_signals::{OverlapSignals, PairMeasure};
use super::shape::Shape;
use super::side::Side;
use super::weights::{Signals, Weights};
use crate::base::span::Phrase;
use crate::library::SkillId;
use crate::predict::Evidence;

/// The least effect on the log-odds that is worth a reason.
const SLIGHT: f32 = 0.2;

/// The strength from which a paraphrase, an exclusion or a subject is given as a reason.
const PLAIN: f32 = 0.4;

/// How two skills stand to each other.
#[derive(Debug, Clone, PartialEq)]
pub struct Pair {
    pub overlap: u8,
    pub evidence: Evidence,
    pub collision: Collision,
    pub shape: Option<Shape>,
    /// A request that both claim.
    pub request: Option<String>,
    /// The phrases that clash, with their spans in the first skill's listing and in the second's.
    pub phrases: Option<[Phrase; 2]>,
    pub shared_triggers: Vec<String>,
    /// Words as the first skill writes them, most telling first.
    pub shared_keywords: Vec<String>,
    /// The share of the first skill's keywords that the second has, and the reverse.
    pub contained: [f32; 2],
    /// The phrases of each that the other has nothing like, which a merge must keep.
    pub unshared: [Vec<String>; 2],
    /// What raised or lowered the overlap, strongest first.
    pub reasons: Vec<String>,
}

impl Pair {
    /// Whether they do the same job, rather than share a part of one.
    pub fn is_duplicate(&self) -> bool {
        self.shape == Some(Shape::Duplicate)
    }
}

/// Textual likeness and its three parts, each from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Collision {
    pub score: f32,
    /// The TF-IDF cosine.
    pub cosine: f32,
    /// The Jaccard index of trigger phrases.
    pub triggers: f32,
    /// The Jaccard index of keywords.
    pub keywords: f32,
}

impl Index {
    pub fn pair(&self, a: SkillId, b: SkillId) -> Pair {
        let ids = [a.min(b), a.max(b)];
        let mut sides = Side::both(self.doc(ids[0]), self.doc(ids[1]));
        let measure = self.measure_sides(ids, &sides);
        if a > b {
            sides.reverse();
        }
        let p = &**self.fingerprint(a);
        let q = &**self.fingerprint(b);
        let claims =
            |fingerprint: &Fingerprint| key_set(fingerprint.claims.iter().map(|claim| claim.key));
        let theirs = claims(q);
        let cosine = measure.wording;
        let triggers = jaccard(&claims(p), &theirs);
        let keywords = jaccard(&p.bag.keys, &q.bag.keys);
        let score = 0.5 * cosine + 0.35 * triggers + 0.15 * keywords;
        let shared = p.claims.iter().filter(|claim| theirs.contains(&claim.key));
        let shared_triggers = shared.map(|claim| claim.text.to_string()).collect_vec();
        let shared_keywords = self.shared_keywords(a, b);
        let contained = [p, q].map(|own| {
            let keywords = own.bag.terms.iter().filter(|term| term.keyword);
            ratio(shared_keywords.len() as f32, keywords.count() as f32)
        });
        let clash = Clash::plainest(&sides);
        let request = clash.as_ref().filter(|clash| clash.is_one_phrase());
        let request = request.map(|clash| clash.phrases[0].text.to_string());
        let mut phrases = clash.map(|clash| clash.phrases);
        // Two that say the same in other words clash as wholes.
        if phrases.is_none() && (measure.signals.paraphrase > 0.0 || measure.sameness > 0.0) {
            phrases = p.opening().zip(q.opening()).map(<[_; 2]>::from);
        }
        Pair {
            overlap: measure.overlap(Weights::shipped(measure.semantic)),
            evidence: Evidence::Predicted,
            collision: Collision { score, cosine, triggers, keywords },
            shape: measure.shape,
            request,
            phrases: phrases.map(|claims| claims.map(Claim::phrase)),
            reasons: reasons(&sides, &measure, &shared_triggers, phrases),
            unshared: sides.each_ref().map(unshared),
            shared_triggers,
            shared_keywords,
            contained,
        }
    }

    fn shared_keywords(&self, a: SkillId, b: SkillId) -> Vec<String> {
        let own = self.doc(a);
        let other = self.doc(b);
        let bag = &own.fingerprint.bag;
        let salience = |(i, j): (usize, usize)| {
            own.weighing.unit[i] * other.weighing.unit[j] * bag.terms[i].rarity()
        };
        let place = |(i, _): (usize, usize)| bag.terms[i].start;
        common(&bag.keys, &other.fingerprint.bag.keys)
            .filter(|&(at, _)| bag.terms[at].keyword)
            .sorted_by(|&x, &y| salience(y).total_cmp(&salience(x)).then(place(x).cmp(&place(y))))
            .map(|(at, _)| bag.word(at).to_lowercase())
            .collect()
    }
}

fn unshared(side: &Side) -> Vec<String> {
    let is_telling = |claim: &Claim| claim.places().any(|at| side.own.bag.terms[at].keyword);
    let phrases = side.own.statements.iter().chain(&side.own.claims);
    let lacking = phrases.filter(|claim| is_telling(claim) && side.share(&claim.terms) < PLAIN);
    lacking.map(|claim| claim.text.to_string()).collect()
}

/// Each reason is ranked by the log-odds that its signals add or take away.
fn reasons(
    sides: &[Side; 2],
    measure: &PairMeasure,
    triggers: &[String],
    phrases: Option<[&Claim; 2]>,
) -> Vec<String> {
    let weights = &Weights::shipped(measure.semantic).overlap;
    let products = measure.signals.values().zip(weights.values());
    let effect =
        OverlapSignals::from_values(products.map(|(value, weight)| (value * weight).abs()));
    let mut reasons: Vec<(f32, String)> = Vec::new();
    let shape = match measure.shape {
        Some(Shape::Duplicate) => Some("each says nearly all that the other does"),
        Some(Shape::ClaimsEverything(_)) => Some("one of them claims every request"),
        Some(Shape::Router(_)) => Some("one of them only passes requests on"),
        Some(Shape::OppositeDirections) => Some("they work in opposite directions"),
        Some(Shape::DifferentFileTypes) => Some("they are for different file types"),
        _ if measure.signals.paraphrase >= PLAIN => Some("they mean much the same in other words"),
        _ => None,
    };
    reasons.extend(shape.map(|shape| (f32::MAX, shape.into())));
    let claimed = effect.best_trigger + effect.mutual_triggers + effect.same_request + effect.core;
    if !triggers.is_empty() {
        let quoted = triggers.iter().take(2).map(|text| format!("\"{text}\"")).join(" and ");
        reasons.push((claimed + effect.shared_triggers, format!("both claim {quoted}")));
    } else if let Some([first, second]) = phrases {
        let reason = format!("\"{}\" is close to \"{}\"", first.text, second.text);
        reasons.push((claimed.max(SLIGHT), reason));
    }
    for side in sides {
        let name = &side.own.name;
        let rival = &side.rival.name;
        let boundary = side.boundaries.iter().max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, exclusion)) = boundary.filter(|boundary| boundary.0 >= PLAIN) {
            let phrase = &exclusion.text;
            reasons.push(if side.own.hands_to(side.rival) {
                (effect.handoffs, format!("{name} hands \"{phrase}\" to {rival}"))
            } else {
                (effect.exclusions, format!("{name} excludes \"{phrase}\""))
            });
        }
        if side.own.mentions(side.rival) {
            reasons.push((effect.mentions, format!("{name} mentions {rival}")));
        }
        if side.is_other_stage() {
            reasons.push((effect.stages, format!("{rival} runs before or after {name}")));
        }
        if let Some((_, at)) = side.subject().filter(|subject| subject.0 >= PLAIN) {
            let reason =
                format!("only {name} is about \"{}\"", side.own.bag.word(at).to_lowercase());
            reasons.push((effect.subjects.midpoint(effect.named_subjects), reason));
        }
    }
    reasons.push((effect.template, "they follow one template, each for its own subject".into()));
    reasons.retain(|reason| reason.0 >= SLIGHT);
    reasons.sort_by(|a, b| b.0.total_cmp(&a.0));
    reasons.into_iter().map(|reason| reason.1).collect()
}
