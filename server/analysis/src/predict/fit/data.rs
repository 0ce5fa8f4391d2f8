//! Libraries and their labels.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::hosts::HostSet;
use crate::library::{SkillId, Visibility};
use crate::predict::Query;
use crate::predict::embedding::Embedder;
use crate::predict::local::{Fingerprint, Index};
use crate::syntax::skill::Skill;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum PairLabel {
    Duplicate,
    Overlap,
    Distinct,
}

pub struct LabelledRequest {
    pub skill: SkillId,
    pub query: String,
    pub fires: bool,
}

pub struct LabelledPair {
    pub skills: [SkillId; 2],
    pub label: PairLabel,
    /// What it counts for in the fit. Only labels of weight 1 go into the main figures.
    pub weight: f64,
}

/// One library, and what is known about it.
pub struct Labelled<L> {
    pub name: String,
    pub skills: Vec<Arc<Skill>>,
    pub labels: Vec<L>,
}

/// Each library's skills, by the library's name.
pub type Libraries = BTreeMap<String, Vec<Arc<Skill>>>;

/// A file with one JSON label on each line.
pub struct LabelFile {
    pub path: String,
    pub text: String,
    pub libraries: Libraries,
}

pub struct Data {
    pub routing: Vec<Labelled<LabelledRequest>>,
    pub pairs: Vec<Labelled<LabelledPair>>,
}

#[derive(Deserialize)]
struct Row<T> {
    library: String,
    #[serde(flatten)]
    label: T,
}

#[derive(Deserialize)]
struct RequestRow {
    skill: String,
    query: String,
    should_trigger: bool,
}

#[derive(Deserialize)]
struct PairRow {
    a: String,
    b: String,
    label: PairLabel,
    weight: Option<f64>,
}

type Find<'a> = &'a dyn Fn(&str) -> Result<SkillId, String>;

impl Data {
    /// `requests` and `pairs` are files of labels, each with the libraries that they are about.
    pub fn parse(requests: LabelFile, pairs: LabelFile) -> Result<Self, String> {
        let request = |row: RequestRow, find: Find| {
            let skill = find(&row.skill)?;
            Ok(LabelledRequest { skill, query: row.query, fires: row.should_trigger })
        };
        let pair = |row: PairRow, find: Find| {
            let skills = [find(&row.a)?, find(&row.b)?];
            Ok(LabelledPair { skills, label: row.label, weight: row.weight.unwrap_or(1.0) })
        };
        Ok(Self { routing: labelled(requests, request)?, pairs: labelled(pairs, pair)? })
    }
}

impl<L> Labelled<L> {
    pub fn fingerprints(&self, embedder: &dyn Embedder) -> Vec<Arc<Fingerprint>> {
        Fingerprint::build(&self.skills.iter().map(|skill| &**skill).collect_vec(), embedder)
    }

    /// Each skill's name and positive text as one plain text, for the baselines.
    pub fn plain_texts(&self, embedder: &dyn Embedder) -> Vec<Query> {
        let text = |skill: &Arc<Skill>| {
            let title = skill.name.replace(['-', '_'], " ");
            format!("{title}. {}", skill.parts.positive_text(&skill.listing))
        };
        let texts = self.skills.iter().map(text).collect_vec();
        Query::build(&texts.iter().map(String::as_str).collect_vec(), embedder)
    }
}

/// An index in which all of `fingerprints` compete.
pub fn index_of(fingerprints: impl IntoIterator<Item = Arc<Fingerprint>>) -> Index {
    let visibility = |group| Visibility { group, corpus: 0, hosts: HostSet::ALL };
    Index::new(
        fingerprints.into_iter().enumerate().map(|(id, own)| (own, visibility(id))).collect(),
    )
}

/// A library of up to `size` skills: those of `kept`, then others from all over `fingerprints`.
pub fn sample(fingerprints: &[Arc<Fingerprint>], kept: &[SkillId], size: usize) -> Index {
    let spread =
        (1..=size).map(|n| (kept[0] + n * fingerprints.len() / (size + 1)) % fingerprints.len());
    index_of(
        kept.iter().copied().chain(spread).unique().take(size).map(|id| fingerprints[id].clone()),
    )
}

fn labelled<R: DeserializeOwned, L>(
    file: LabelFile,
    label: impl Fn(R, Find) -> Result<L, String>,
) -> Result<Vec<Labelled<L>>, String> {
    let unlabelled = |(name, skills)| Labelled { name, skills, labels: Vec::new() };
    let mut sets: Vec<Labelled<L>> = file.libraries.into_iter().map(unlabelled).collect();
    for (line, number) in file.text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let mut read = || -> Result<(), String> {
            let Row { library, label: row } =
                serde_json::from_str(line).map_err(|error| error.to_string())?;
            let set = sets.iter_mut().find(|set| set.name == library);
            let set = set.ok_or_else(|| format!("there is no library `{library}`"))?;
            let find = |name: &str| {
                let by_folder = set.skills.iter().position(|skill| skill.folder == name);
                let found = by_folder.or_else(|| set.skills.iter().position(|s| s.name == name));
                found.ok_or_else(|| format!("`{library}` has no skill `{name}`"))
            };
            let label = label(row, &find)?;
            set.labels.push(label);
            Ok(())
        };
        read().map_err(|cause| format!("{}:{number}: {cause}", file.path))?;
    }
    sets.retain(|set| !set.labels.is_empty());
    if sets.len() < 2 {
        return Err(format!("{}: leaving a library out needs labels for two", file.path));
    }
    Ok(sets)
}
