//! Reads a folder of libraries and their labels.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use skill_analysis::config::Config;
use skill_analysis::hosts::HostSet;
use skill_analysis::install::{Seat, SkillId};
use skill_analysis::scores::{Index, Profile, Query};
use skill_analysis::skill::Skill;
use skill_analysis::vectors::Embedder;

use crate::commands::common::existing;
use crate::workspace::Workspace;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Duplicate,
    Overlap,
    Distinct,
}

pub struct Request {
    pub skill: SkillId,
    pub query: String,
    pub fires: bool,
}

pub struct Pair {
    pub skills: [SkillId; 2],
    pub label: Verdict,
    /// What it counts for in the fit. Only labels of weight 1 go into the main figures.
    pub weight: f64,
}

/// One library, and what is known about it.
pub struct Labelled<L> {
    pub name: String,
    pub skills: Vec<Arc<Skill>>,
    pub labels: Vec<L>,
}

pub struct Data {
    pub routing: Vec<Labelled<Request>>,
    pub pairs: Vec<Labelled<Pair>>,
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
    label: Verdict,
    weight: Option<f64>,
}

type Find<'a> = &'a dyn Fn(&str) -> Result<SkillId>;

impl Data {
    pub fn read(folder: &Path) -> Result<Self> {
        let request = |row: RequestRow, find: Find| {
            Ok(Request { skill: find(&row.skill)?, query: row.query, fires: row.should_trigger })
        };
        let pair = |row: PairRow, find: Find| {
            let skills = [find(&row.a)?, find(&row.b)?];
            Ok(Pair { skills, label: row.label, weight: row.weight.unwrap_or(1.0) })
        };
        Ok(Self {
            routing: labelled(&folder.join("queries.jsonl"), &folder.join("routing"), request)?,
            pairs: labelled(&folder.join("pairs.jsonl"), &folder.join("pairs"), pair)?,
        })
    }
}

impl<L> Labelled<L> {
    pub fn profiles(&self, embedder: &dyn Embedder) -> Vec<Arc<Profile>> {
        Profile::build(&self.skills.iter().map(|skill| &**skill).collect_vec(), embedder)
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

/// An index in which all of `profiles` compete.
pub fn index_of(profiles: impl IntoIterator<Item = Arc<Profile>>) -> Index {
    let seat = |group| Seat { group, world: 0, hosts: HostSet::ALL };
    Index::new(profiles.into_iter().enumerate().map(|(id, own)| (own, seat(id))).collect())
}

/// A library of up to `size` skills: those of `kept`, then others from all over `profiles`.
pub fn sample(profiles: &[Arc<Profile>], kept: &[SkillId], size: usize) -> Index {
    let spread = (1..=size).map(|n| (kept[0] + n * profiles.len() / (size + 1)) % profiles.len());
    index_of(kept.iter().copied().chain(spread).unique().take(size).map(|id| profiles[id].clone()))
}

/// The skills under each folder in `folder`.
pub fn libraries(folder: &Path) -> Result<BTreeMap<String, Vec<Arc<Skill>>>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(existing(folder)?)? {
        let (name, root) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        if root.is_dir() {
            let entries =
                Workspace::scan(&root, std::slice::from_ref(&root), &Config::default()).entries();
            let skills = entries.into_iter().map(|entry| entry.skill).collect();
            found.insert(name.to_string_lossy().into_owned(), skills);
        }
    }
    Ok(found)
}

fn labelled<R: DeserializeOwned, L>(
    file: &Path,
    folder: &Path,
    label: impl Fn(R, Find) -> Result<L>,
) -> Result<Vec<Labelled<L>>> {
    let text =
        fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut sets: Vec<Labelled<L>> = libraries(folder)?
        .into_iter()
        .map(|(name, skills)| Labelled { name, skills, labels: Vec::new() })
        .collect();
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    for (line, number) in lines.filter(|entry| !entry.0.trim().is_empty()) {
        let mut read = || -> Result<()> {
            let Row { library, label: row } = serde_json::from_str(line)?;
            let set = sets.iter_mut().find(|set| set.name == library);
            let set = set.with_context(|| format!("no `{library}` in {}", folder.display()))?;
            let find = |name: &str| {
                let by_folder = set.skills.iter().position(|skill| skill.folder == name);
                let found = by_folder.or_else(|| set.skills.iter().position(|s| s.name == name));
                found.with_context(|| format!("`{library}` has no skill `{name}`"))
            };
            let label = label(row, &find)?;
            set.labels.push(label);
            Ok(())
        };
        read().with_context(|| format!("{}:{number}", file.display()))?;
    }
    sets.retain(|set| !set.labels.is_empty());
    ensure!(sets.len() >= 2, "{}: leaving a library out needs labels for two", file.display());
    Ok(sets)
}
