//! The details of one pair of skills.

use itertools::Itertools;
use serde::Serialize;

use super::index::Index;
use super::keys::{common, jaccard, key_set, ratio};
use super::weights::{OVERLAP, Weights};
use crate::library::SkillId;
use crate::predict::Evidence;
use crate::predict::local::fingerprint::Fingerprint;
use crate::predict::local::pair_signals::{PairSignals, Side};

/// The least effect on the log-odds that is worth a reason.
const SLIGHT: f32 = 0.2;

/// How well a trigger must fit the rival to be given as a reason.
const FITS: f32 = 0.65;

/// How two skills stand to each other.
#[derive(Debug, Clone, PartialEq)]
pub struct Pair {
    pub overlap: u8,
    pub evidence: Evidence,
    pub collision: Collision,
    /// Whether they do the same job, rather than share a part of one.
    pub same_intent: bool,
    pub shared_triggers: Vec<String>,
    /// Words as the first skill writes them, most telling first.
    pub shared_keywords: Vec<String>,
    /// The share of the first skill's keywords that the second has, and the reverse.
    pub contained: [f32; 2],
    /// What raised or lowered the overlap, strongest first.
    pub reasons: Vec<String>,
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
        let signals = self.pair_signals(a, b);
        let p = &**self.fingerprint(a);
        let q = &**self.fingerprint(b);
        let claims =
            |fingerprint: &Fingerprint| key_set(fingerprint.claims.iter().map(|claim| claim.key));
        let theirs = claims(q);
        let cosine = signals.wording;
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
        Pair {
            overlap: signals.overlap(Weights::shipped(signals.semantic)),
            collision: Collision { score, cosine, triggers, keywords },
            same_intent: signals.same_intent(),
            reasons: self.reasons([a, b], &signals, &shared_triggers, &shared_keywords),
            shared_triggers,
            shared_keywords,
            contained,
            evidence: Evidence::Predicted,
        }
    }

    /// Each reason is ranked by the log-odds that its signals add or take away.
    fn reasons(
        &self,
        [a, b]: [SkillId; 2],
        signals: &PairSignals,
        triggers: &[String],
        keywords: &[String],
    ) -> Vec<String> {
        let weights = Weights::shipped(signals.semantic);
        let effect = |names: &[&str]| -> f32 {
            let places = OVERLAP.iter().positions(|name| names.contains(name));
            places.map(|at| (weights.overlap[at] * signals.values[at]).abs()).sum()
        };
        let sides = Side::both(self.doc(a), self.doc(b));
        let fingerprints = [&**self.fingerprint(a), &**self.fingerprint(b)];
        let mut reasons: Vec<(f32, String)> = Vec::new();
        if signals.same_intent() {
            reasons.push((f32::MAX, "each says nearly all that the other does".into()));
        } else if signals.paraphrase_score() > 20.0 {
            reasons.push((f32::MAX, "they mean much the same in different words".into()));
        }
        if !triggers.is_empty() {
            let phrases = triggers.iter().take(2).map(|text| format!("\"{text}\"")).join(" and ");
            reasons.push((effect(&["claims", "best-trigger"]), format!("both claim {phrases}")));
        }
        if !keywords.is_empty() {
            let words = keywords.iter().take(4).map(|word| format!("\"{word}\"")).join(", ");
            let strength = effect(&["wording", "phrases", "core"]).max(SLIGHT);
            reasons.push((strength, format!("both speak of {words}")));
        }
        for (side, [own, other]) in
            sides.iter().zip([fingerprints, [fingerprints[1], fingerprints[0]]])
        {
            let name = &own.name;
            let rival = &other.name;
            if let Some((fit, claim)) = side.best_claim().filter(|best| best.0 >= FITS)
                && triggers.is_empty()
            {
                let reason = format!("{name}'s \"{}\" also fits {rival}", claim.text);
                reasons.push((fit * effect(&["best-trigger"]), reason));
            }
            if own.names(other) {
                let verb = if own.hands_to(other) { "hands requests to" } else { "mentions" };
                reasons.push((effect(&["handoffs"]), format!("{name} {verb} {rival}")));
            } else if let Some((_, phrase)) = side.best_exclusion().filter(|best| best.0 >= 0.4) {
                reasons.push((effect(&["excluded"]), format!("{name} excludes \"{phrase}\"")));
            }
            if side.is_other_stage() {
                reasons.push((effect(&["stages"]), format!("{rival} runs before or after {name}")));
            }
            if let Some((strength, at)) = side.subject().filter(|subject| subject.0 >= 0.5) {
                let reason =
                    format!("only {name} is about \"{}\"", own.bag.word(at).to_lowercase());
                reasons.push((strength.min(1.0) * effect(&["subject"]) / 2.0, reason));
            }
        }
        let template = "they follow one template, each for its own subject";
        reasons.push((effect(&["template"]), template.into()));
        reasons.retain(|reason| reason.0 >= SLIGHT);
        reasons.sort_by(|a, b| b.0.total_cmp(&a.0));
        reasons.into_iter().map(|reason| reason.1).collect()
    }

    fn shared_keywords(&self, a: SkillId, b: SkillId) -> Vec<String> {
        let own = self.doc(a);
        let other = self.doc(b);
        let bag = &own.fingerprint.bag;
        let salience = |(i, j): (usize, usize)| {
            own.weighing.unit[i] * other.weighing.unit[j] * bag.terms[i].rarity
        };
        let place = |(i, _): (usize, usize)| bag.terms[i].start;
        common(&bag.keys, &other.fingerprint.bag.keys)
            .filter(|&(at, _)| bag.terms[at].keyword)
            .sorted_by(|&x, &y| salience(y).total_cmp(&salience(x)).then(place(x).cmp(&place(y))))
            .map(|(at, _)| bag.word(at).to_lowercase())
            .collect()
    }
}
