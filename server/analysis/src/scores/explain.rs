//! The words and phrases behind a routing score.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::bag::Bag;
use super::index::Index;
use super::query::Query;
use super::route::Request;
use crate::install::SkillId;

/// The likeness from which two different words are called related.
const RELATED: f32 = 0.55;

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
        let (asked, listed) = (&query.bag, &doc.profile.bag);
        let request = Request::new(query, &self.world_of(id).statistics);
        let weights = &request.weighing.weights;
        let (mut shared, mut related, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        let mut row = vec![0.0; listed.len()];
        let place = |at: usize| asked.terms[at].span.start;
        for at in (0..asked.len())
            .sorted_by(|&a, &b| weights[b].total_cmp(&weights[a]).then(place(a).cmp(&place(b))))
        {
            asked.likeness(at, listed, &mut row);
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
        let contained = doc.profile.claims.iter().filter_map(|claim| {
            let keys = Bag::of(&claim.text, doc.profile.language).keys;
            (!keys.is_empty() && keys.iter().all(|&key| asked.has(key))).then_some((keys, claim))
        });
        let trigger = contained.rev().max_by_key(|entry| entry.0.len()).map(|e| e.1.text.clone());
        let exclusion = request.exclusion(doc, &asked.align(listed).0);
        let exclusion = exclusion.map(|(at, _)| doc.profile.exclusions[at].text.clone());
        Explanation { shared, related, missing, trigger, exclusion }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |label: &str, words: &[String]| {
            (!words.is_empty()).then(|| format!("{label} {}", words.join(", ")))
        };
        let related = self.related.iter().map(|m| format!("{} ≈ {}", m.request, m.listing));
        let parts = [
            self.exclusion.as_ref().map(|phrase| format!("excludes \"{phrase}\"")),
            self.trigger.as_ref().map(|phrase| format!("claims \"{phrase}\"")),
            list("has", &self.shared),
            list("close on", &related.collect_vec()),
            list("lacks", &self.missing),
        ];
        match parts.into_iter().flatten().join("; ") {
            text if text.is_empty() => f.write_str("the request has no telling words"),
            text => f.write_str(&text),
        }
    }
}
