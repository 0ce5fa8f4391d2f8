//! The details of one pair of skills.

use itertools::Itertools;
use serde::Serialize;

use super::bag::{common, jaccard, key_set, ratio};
use super::index::Index;
use super::profile::Profile;
use crate::install::SkillId;

/// How two skills stand to each other.
#[derive(Debug, Clone, PartialEq)]
pub struct Pair {
    pub overlap: u8,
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
        let verdict = self.verdict(a, b);
        let (p, q) = (&**self.profile(a), &**self.profile(b));
        let claims = |profile: &Profile| key_set(profile.claims.iter().map(|claim| claim.key));
        let theirs = claims(q);
        let cosine = verdict.wording.min(1.0);
        let (triggers, keywords) =
            (jaccard(&claims(p), &theirs), jaccard(&p.bag.keys, &q.bag.keys));
        let score = 0.5 * cosine + 0.35 * triggers + 0.15 * keywords;
        let shared = p.claims.iter().filter(|claim| theirs.contains(&claim.key));
        let shared_triggers = shared.map(|claim| claim.text.clone()).collect_vec();
        let shared_keywords = self.shared_keywords(a, b);
        let contained = [p, q].map(|own| ratio(shared_keywords.len() as f32, own.bag.len() as f32));
        let mut reasons = Vec::new();
        if let Some(phrase) = shared_triggers.first() {
            reasons.push(format!("both claim \"{phrase}\""));
        }
        if !shared_keywords.is_empty() {
            reasons.push(format!("both speak of {}", shared_keywords.iter().take(4).join(", ")));
        }
        if verdict.templated {
            reasons.push("they follow one template, each for its own subject".into());
        }
        for (from, to) in [(p, q), (q, p)].into_iter().filter(|(from, to)| from.hands_to(to)) {
            reasons.push(format!("{} hands requests to {}", from.name, to.name));
        }
        Pair {
            overlap: verdict.overlap,
            collision: Collision { score, cosine, triggers, keywords },
            same_intent: verdict.same_intent,
            shared_triggers,
            shared_keywords,
            contained,
            reasons,
        }
    }

    fn shared_keywords(&self, a: SkillId, b: SkillId) -> Vec<String> {
        let (own, other) = (self.doc(a), self.doc(b));
        let bag = &own.profile.bag;
        let telling = |(i, j): (usize, usize)| {
            own.weighing.unit[i] * other.weighing.unit[j] * bag.terms[i].rarity
        };
        let place = |(i, _): (usize, usize)| bag.terms[i].span.start;
        common(&bag.keys, &other.profile.bag.keys)
            .sorted_by(|&x, &y| telling(y).total_cmp(&telling(x)).then(place(x).cmp(&place(y))))
            .map(|(at, _)| bag.word(at).to_lowercase())
            .collect()
    }
}
