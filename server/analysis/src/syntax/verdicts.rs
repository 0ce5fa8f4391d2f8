//! The verdicts file: a real model's answers, one JSON record to a line.
//!
//! The first line gives the format's version. The records are sorted, so that a diff reads well
//! and two branches merge.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::text::one_line;

/// The file's name, at the workspace's root.
pub const FILE_NAME: &str = "skill-verdicts.jsonl";

/// The newest format that this release reads, and the one that it writes.
const VERSION: u64 = 1;

/// Where an answer comes from, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// The local model's guess.
    Predicted,
    /// The answer of a language model that read the host's list.
    Judged,
    /// What the real host did, or what its user says went wrong.
    Observed,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Predicted => "predicted",
            Self::Judged => "judged",
            Self::Observed => "observed",
        })
    }
}

/// One skill as a model was shown it, written `name@hash`. Rewrapping its text changes nothing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stamp(String);

impl Stamp {
    pub fn new(name: &str, text: &str) -> Self {
        let name = one_line(name);
        let hash = xxh3_64(format!("{name}\n{}", one_line(text)).as_bytes());
        Self(format!("{name}@{:010x}", hash >> 24))
    }

    pub fn name(&self) -> &str {
        self.0.rsplit_once('@').map_or(&self.0, |(name, _)| name)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Which skill a request loads.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RequestVerdict {
    /// On one line, with one space between words.
    pub request: String,
    /// The skill chosen each time that it was asked; null for none.
    pub answers: Vec<Option<Stamp>>,
    pub evidence: Evidence,
    /// Who answered.
    pub by: String,
    /// The id of the host whose list was shown.
    pub host: String,
    /// The skills that it depends on: those it is a test of, those chosen, and the nearest.
    pub listings: Vec<Stamp>,
}

impl RequestVerdict {
    /// The commonest answer. The latest wins a tie.
    pub fn answer(&self) -> Option<&Stamp> {
        let commonest = self.answers.iter().max_by_key(|answer| self.votes(answer.as_ref()));
        commonest?.as_ref()
    }

    pub fn votes(&self, answer: Option<&Stamp>) -> usize {
        self.answers.iter().filter(|given| given.as_ref() == answer).count()
    }
}

/// Whether two skills claim one request.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PairVerdict {
    /// Sorted.
    pub pair: [Stamp; 2],
    /// A request that both claim; null when there is none. The key must be there either way.
    #[serde(deserialize_with = "Option::deserialize")]
    pub both_claim: Option<String>,
    pub by: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct VerdictFile {
    pub requests: Vec<RequestVerdict>,
    pub pairs: Vec<PairVerdict>,
    /// The lines, from 1, that hold no record, such as a merge's markers.
    pub damaged: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("it has format version {0}, and this release reads version {VERSION}")]
pub struct LaterVersion(u64);

#[derive(Deserialize)]
#[serde(untagged)]
enum Line {
    Header { version: u64 },
    Request(RequestVerdict),
    Pair(PairVerdict),
}

impl VerdictFile {
    /// A line that can't be read is left out, and listed in `damaged`.
    pub fn parse(text: &str) -> Result<Self, LaterVersion> {
        let mut file = Self::default();
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            match serde_json::from_str(line) {
                Ok(Line::Header { version }) if version > VERSION => {
                    return Err(LaterVersion(version));
                }
                Ok(Line::Header { .. }) => {}
                Ok(Line::Request(verdict))
                    if !verdict.answers.is_empty() && verdict.evidence > Evidence::Predicted =>
                {
                    file.requests.push(verdict);
                }
                Ok(Line::Pair(mut verdict)) => {
                    verdict.pair.sort();
                    file.pairs.push(verdict);
                }
                _ => file.damaged.push(number),
            }
        }
        Ok(file)
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty() && self.pairs.is_empty()
    }

    /// Adds the records of `newer`, each in place of any older answer to the same question.
    pub fn update(&mut self, newer: &Self) {
        for verdict in &newer.requests {
            self.requests.retain(|old| {
                old.request != verdict.request
                    || old.host != verdict.host
                    || old.evidence != verdict.evidence
            });
            self.requests.push(verdict.clone());
        }
        for verdict in &newer.pairs {
            self.pairs.retain(|old| old.pair != verdict.pair);
            self.pairs.push(verdict.clone());
        }
    }

    pub fn to_text(&self) -> String {
        fn lines<T: Serialize + Ord>(records: &[T]) -> String {
            let line = |record| serde_json::to_string(record).expect("a record is JSON") + "\n";
            records.iter().sorted().dedup().map(line).collect()
        }
        format!("{{\"version\":{VERSION}}}\n{}{}", lines(&self.pairs), lines(&self.requests))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(request: &str, answers: &[Option<&str>]) -> RequestVerdict {
        RequestVerdict {
            request: request.into(),
            answers: answers.iter().map(|name| name.map(|name| Stamp::new(name, ""))).collect(),
            evidence: Evidence::Judged,
            by: "codex".into(),
            host: "spec".into(),
            listings: vec![Stamp::new("tides", "")],
        }
    }

    #[test]
    fn a_stamp_is_the_same_everywhere_and_ignores_wrapping() {
        assert_eq!(
            Stamp::new("tides", "Looks up\n  tides."),
            Stamp::new("tides", "Looks up tides.")
        );
        assert_eq!(Stamp::new("tides", "Looks up tides.").as_str(), "tides@18f42dd5c8");
        assert_eq!(Stamp::new("a@b", "").name(), "a@b");
    }

    #[test]
    fn the_majority_answers_and_the_latest_breaks_a_tie() {
        let answer = |answers| verdict("x", answers).answer().map(|it| it.name().to_owned());
        assert_eq!(answer(&[Some("a"), Some("a"), None]).as_deref(), Some("a"));
        assert_eq!(answer(&[Some("a"), None]), None);
    }

    #[test]
    fn a_merges_markers_and_a_cut_line_cost_only_themselves() {
        let requests = vec![verdict("ebb", &[None]), verdict("flood", &[Some("tides")])];
        let whole = VerdictFile { requests, ..VerdictFile::default() };
        let text = whole.to_text();
        let [header, ebb, flood] = text.lines().collect_array().unwrap();
        let half_a_pair = r#"{"pair":["a@1","b@2"],"by":"codex"}"#;
        let lines = [header, "<<<<<<< ours", flood, "=======", ebb, &ebb[..30], half_a_pair];
        let read = VerdictFile::parse(&lines.join("\r\n")).unwrap();
        assert_eq!(read.damaged, [2, 4, 6, 7]);
        assert_eq!(read.to_text(), text);
    }

    #[test]
    fn a_later_version_is_refused() {
        assert_eq!(VerdictFile::parse("{\"version\":2,\"more\":1}\n"), Err(LaterVersion(2)));
    }
}
