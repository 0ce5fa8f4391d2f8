//! `--against`: what changed since an earlier report.

use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use skill_analysis::prose::count;

use super::document::{Document, Totals};
use super::html::DATA_TAG;
use crate::io::output::{self, JSON_VERSION};
use crate::io::project::saved;
use crate::io::workspace;

/// The parts of an earlier report's JSON that are compared.
#[derive(Deserialize)]
pub struct Earlier {
    health: f64,
    semantic: bool,
    totals: Totals,
    skills: Vec<EarlierSkill>,
    heatmap: EarlierHeatmap,
}

#[derive(Deserialize)]
struct EarlierSkill {
    path: String,
    name: String,
    health: Option<u32>,
}

#[derive(Deserialize)]
struct EarlierHeatmap {
    skills: Vec<String>,
    cells: Vec<(usize, usize, u8)>,
}

#[derive(Serialize)]
pub struct Comparison {
    /// Why the two reports may not be comparable, in sentences.
    pub warnings: Vec<String>,
    pub health_before: f64,
    pub totals_before: Totals,
    /// The pairs that came, went or changed band. The largest move is first.
    pub pairs: Vec<PairChange>,
    /// The skills that came, went or changed health. The largest move is first.
    pub skills: Vec<SkillChange>,
}

/// An overlap is absent where the pair passed, or one of its skills wasn't there.
#[derive(Serialize)]
pub struct PairChange {
    pub a: String,
    pub b: String,
    pub before: Option<u8>,
    pub after: Option<u8>,
}

#[derive(Serialize)]
pub struct SkillChange {
    pub path: String,
    pub before: Option<u32>,
    pub after: Option<u32>,
}

impl Earlier {
    pub fn read(file: &Path) -> Result<Self> {
        const WHAT: &str = "the output of `report --format json` or `--format html`";
        let text = workspace::read_input(file)?;
        let json = if text.trim_start().starts_with('<') {
            json_in_page(&text).with_context(|| format!("{} is not {WHAT}", file.display()))?
        } else {
            &text
        };
        saved::parse(json, file, WHAT, JSON_VERSION)
    }

    pub fn compared_with(&self, now: &Document<'_>) -> Comparison {
        let paths = self.paths_in(now);
        let warnings = self.warnings(now, paths.len());
        warnings.iter().for_each(output::warning);
        let mut comparison = Comparison {
            warnings,
            health_before: self.health,
            totals_before: self.totals,
            pairs: Vec::new(),
            skills: Vec::new(),
        };
        if paths.is_empty() {
            return comparison;
        }
        let path_now = |old: &str| paths.get(old).copied().unwrap_or(old).to_owned();
        let rows = self.heatmap.skills.iter().map(|path| path_now(path)).collect_vec();
        let band = |overlap: Option<u8>| {
            overlap.map(|overlap| now.heatmap.bands.iter().filter(|&&top| overlap > top).count())
        };
        let pairs = side_by_side(
            overlaps(&rows, &self.heatmap.cells),
            overlaps(&now.heatmap.skills, &now.heatmap.cells),
        );
        let pairs = pairs
            .filter(|&(_, before, after)| band(before) != band(after))
            .sorted_by_key(|(_, before, after)| !before.unwrap_or(0).abs_diff(after.unwrap_or(0)))
            .map(|([a, b], before, after)| PairChange { a: a.into(), b: b.into(), before, after });

        let skills = side_by_side(
            self.skills
                .iter()
                .filter_map(|skill| Some((path_now(&skill.path), skill.health?)))
                .collect(),
            now.skills
                .iter()
                .filter_map(|skill| Some((skill.path.to_owned(), skill.health?)))
                .collect(),
        );
        let skills = skills
            .filter(|(_, before, after)| before != after)
            .sorted_by_key(|(_, before, after)| {
                !before.unwrap_or(100).abs_diff(after.unwrap_or(100))
            })
            .map(|(path, before, after)| SkillChange { path, before, after });
        comparison.pairs = pairs.collect();
        comparison.skills = skills.collect();
        comparison
    }

    /// The present path of each earlier skill that is still there. A skill that moved, or a root
    /// that did, is followed by the skill's name.
    fn paths_in<'a>(&'a self, now: &Document<'a>) -> FxHashMap<&'a str, &'a str> {
        let old_paths: FxHashSet<&str> = self.skills.iter().map(|skill| &*skill.path).collect();
        let new_paths: FxHashSet<&str> = now.skills.iter().map(|skill| skill.path).collect();
        let mut paths: FxHashMap<&str, &str> =
            old_paths.intersection(&new_paths).map(|&path| (path, path)).collect();

        let gone = self.skills.iter().filter(|skill| !new_paths.contains(&*skill.path));
        let gone = gone.map(|skill| (&*skill.name, &*skill.path)).into_group_map();
        let come = now.skills.iter().filter(|skill| !old_paths.contains(skill.path));
        for (name, new) in come.map(|skill| (skill.name, skill.path)).into_group_map() {
            let Some(old) = gone.get(name) else { continue };
            let is_alone = old.len() == 1 && new.len() == 1;
            for &old in old {
                let is_same = |new: &&&str| {
                    is_alone || Path::new(old).ends_with(new) || Path::new(new).ends_with(old)
                };
                if let Ok(&new) = new.iter().filter(is_same).exactly_one() {
                    paths.insert(old, new);
                }
            }
        }
        paths
    }

    /// `shared` is the number of skills that are in both reports.
    fn warnings(&self, now: &Document<'_>, shared: usize) -> Vec<String> {
        let mut warnings = Vec::new();
        if shared == 0 {
            warnings.push(
                "The two reports have no skill in common, so only their totals are compared. Is \
                 the earlier one of another library?"
                    .to_owned(),
            );
        } else if shared * 2 < self.skills.len().max(now.skills.len()) {
            warnings.push(format!(
                "The two reports have only {} in common, of {} then and {} now. Is the earlier \
                 one of another library or folder?",
                count(shared, "skill"),
                self.skills.len(),
                now.skills.len()
            ));
        }
        if self.semantic != now.semantic {
            warnings.push(
                "Only one of the two reports used the embedding model, so their scores differ for \
                 that reason too."
                    .to_owned(),
            );
        }
        warnings
    }
}

/// The report that a page carries as its data.
fn json_in_page(page: &str) -> Option<&str> {
    #[derive(Deserialize)]
    struct Data<'a> {
        #[serde(borrow)]
        report: &'a RawValue,
    }
    let (_, rest) = page.split_once(DATA_TAG)?;
    let (data, _) = rest.split_once("</script>")?;
    serde_json::from_str::<Data<'_>>(data).ok().map(|data| data.report.get())
}

fn overlaps<'a>(
    skills: &'a [impl AsRef<str>],
    cells: &[(usize, usize, u8)],
) -> FxHashMap<[&'a str; 2], u8> {
    let pair = |&(a, b, overlap): &(usize, usize, u8)| {
        let a = skills.get(a)?.as_ref();
        let b = skills.get(b)?.as_ref();
        Some(([a.min(b), a.max(b)], overlap))
    };
    cells.iter().filter_map(pair).collect()
}

/// Each key of either map, in order, with its value in both.
fn side_by_side<K: Clone + Ord + std::hash::Hash, V: Copy>(
    before: FxHashMap<K, V>,
    after: FxHashMap<K, V>,
) -> impl Iterator<Item = (K, Option<V>, Option<V>)> {
    let keys = before.keys().chain(after.keys()).cloned().sorted().dedup();
    keys.map(move |key| (key.clone(), before.get(&key).copied(), after.get(&key).copied()))
}
