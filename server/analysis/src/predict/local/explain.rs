//! The words and phrases behind a routing score.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::fitness::{QueryWeights, WeighedQuery};
use super::index::Index;
use super::query::Query;
use crate::library::SkillId;

/// The likeness from which two different words are called related.
const RELATED: f32 = 0.55;

/// The strength from which an exclusion is worth naming.
const EXCLUDES: f32 = 0.25;

/// The most words in each list.
const MOST_WORDS: usize = 6;

/// Why a skill fits a request, or doesn't. Each list has its most telling word first.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Explanation {
    /// The request's words that the listing has.
    pub shared: Vec<String>,
    /// The request's words that the listing has in other words.
    pub related: Vec<Match>,
    /// The request's words that the listing has nothing for.
    pub missing: Vec<String>,
    /// The trigger phrase that the request contains.
    pub trigger: Option<String>,
    /// The exclusion that counts against the skill.
    pub exclusion: Option<String>,
}

/// A word of a request, and the listing's word nearest to it in meaning.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Match {
    pub request: String,
    pub listing: String,
}

impl Index {
    pub fn explain(&self, query: &Query, id: SkillId) -> Explanation {
        let doc = self.doc(id);
        let asked = &query.bag;
        let listed = &doc.fingerprint.bag;
        let statistics = &self.corpus_of(id).statistics;
        let request =
            WeighedQuery { query, statistics, weights: &QueryWeights::new(query, statistics) };
        let weights = &request.weights.words;
        let mut shared = Vec::new();
        let mut related = Vec::new();
        let mut missing = Vec::new();
        let place = |at: usize| asked.terms[at].start;
        for at in (0..asked.len())
            .filter(|&at| !asked.terms[at].filler)
            .sorted_by(|&a, &b| weights[b].total_cmp(&weights[a]).then(place(a).cmp(&place(b))))
        {
            let row = (0..listed.len()).map(|to| asked.likeness(at, listed, to)).collect_vec();
            let nearest = row.iter().position_max_by(|a, b| a.total_cmp(b));
            let word = asked.word(at).to_owned();
            match nearest.filter(|&nearest| row[nearest] >= RELATED) {
                _ if listed.has(asked.keys[at]) => shared.push(word),
                Some(at) => related.push(Match { request: word, listing: listed.word(at).into() }),
                None => missing.push(word),
            }
        }
        shared.truncate(MOST_WORDS);
        related.truncate(MOST_WORDS);
        missing.truncate(MOST_WORDS);
        let is_asked = |&at: &u16| asked.has(listed.keys[usize::from(at)]);
        let contained =
            doc.fingerprint.claims.iter().filter(|claim| claim.terms.iter().all(is_asked));
        let trigger = contained.rev().max_by_key(|claim| claim.terms.len());
        let trigger = trigger.map(|claim| claim.text.to_string());
        let claimed = asked.align(listed).0;
        let exclusions = doc.fingerprint.exclusions.iter().map(|exclusion| {
            let against = request.against(exclusion, doc, &claimed);
            (against.named + 5.0 * against.excluded.max(0.0), exclusion)
        });
        let exclusion = exclusions.filter(|e| e.0 >= EXCLUDES).max_by(|a, b| a.0.total_cmp(&b.0));
        let exclusion = exclusion.map(|(_, exclusion)| exclusion.text.clone());
        Explanation { shared, related, missing, trigger, exclusion }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |label: &str, words: &[String]| {
            let quoted = words.iter().map(|word| format!("\"{word}\"")).join(", ");
            (!words.is_empty()).then(|| format!("{label} {quoted}"))
        };
        let related = self.related.iter().map(|m| format!("\"{}\" ≈ \"{}\"", m.request, m.listing));
        let parts = [
            self.exclusion.as_ref().map(|phrase| format!("excludes \"{phrase}\"")),
            self.trigger.as_ref().map(|phrase| format!("claims \"{phrase}\"")),
            list("has", &self.shared),
            (!self.related.is_empty()).then(|| related.format(", ").to_string()),
            list("lacks", &self.missing),
        ];
        match parts.into_iter().flatten().join("; ") {
            text if text.is_empty() => f.write_str("the request has no telling words"),
            text => f.write_str(&text),
        }
    }
}
