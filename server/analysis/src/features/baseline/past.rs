//! How each skill has changed since a library was recorded.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::key::label;
use crate::base::text::one_line;
use crate::library::{EntryKind, Library, SkillId, requests};

/// Least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    None,
    /// Its name, place, tests or other fields changed, and its description didn't.
    Edited,
    /// Its description changed, or whether the model is shown it.
    Reworded,
    Added,
}

/// What one entry was when the library was recorded.
#[derive(Debug, Clone)]
pub struct Past {
    /// What the record calls it.
    pub label: String,
    pub change: Change,
    /// The name that it had, if that was another.
    pub former_name: Option<String>,
}

/// Enough of a skill to tell later whether it has changed.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct SkillRecord {
    name: String,
    description: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tests: Option<String>,
}

impl SkillRecord {
    pub fn of(library: &Library, id: SkillId) -> Self {
        Self {
            name: label(library, id).to_owned(),
            description: description_hash(library, id),
            tests: tests_hash(library, id),
        }
    }
}

/// Stands for the text that a skill competes with. Rewrapping the text doesn't change it.
pub fn description_hash(library: &Library, id: SkillId) -> String {
    let visibility = library.installs().visibility(id);
    let competes = visibility.corpus == 0 && !visibility.hosts.is_empty();
    hash(&format!("{competes} {}", one_line(&library.skill(id).as_listed().listing)))
}

/// Stands for a skill's trigger tests, in any order.
pub fn tests_hash(library: &Library, id: SkillId) -> Option<String> {
    let tests = requests::authored(library.entry(id));
    if tests.is_empty() {
        return None;
    }
    let lines = tests.iter().map(|test| format!("{} {}", test.should_fire, one_line(&test.text)));
    Some(hash(&lines.sorted().join("\n")))
}

fn hash(text: &str) -> String {
    format!("{:010x}", xxh3_64(text.as_bytes()) >> 24)
}

/// By id. A new name with the description of a skill that is gone is a rename.
pub(super) fn from_records(library: &Library, records: &[SkillRecord]) -> Vec<Past> {
    let by_name = records.iter().into_group_map_by(|record| record.name.as_str());
    let present: FxHashSet<&str> = library.checked_ids().map(|id| label(library, id)).collect();
    let gone = records.iter().filter(|record| !present.contains(record.name.as_str()));
    let gone: FxHashMap<&str, &str> = gone.map(|it| (&*it.description, &*it.name)).collect();
    let past = |id| {
        let now = SkillRecord::of(library, id);
        let mut former_name = None;
        let change = if library.entry(id).place.read_only {
            Change::None
        } else if let Some(namesakes) = by_name.get(now.name.as_str()) {
            if namesakes.contains(&&now) {
                Change::None
            } else if namesakes.iter().any(|record| record.description == now.description) {
                Change::Edited
            } else {
                Change::Reworded
            }
        } else if let Some(&name) = gone.get(now.description.as_str()) {
            former_name = Some(name.to_owned());
            Change::Edited
        } else {
            Change::Added
        };
        Past { label: former_name.clone().unwrap_or(now.name), change, former_name }
    };
    library.ids().map(past).collect()
}

/// By id, for the first format, which has only names: a skill that it names counts as unchanged.
pub(super) fn from_names(library: &Library, names: &FxHashSet<&str>) -> Vec<Past> {
    let past = |id| {
        let entry = library.entry(id);
        let label = label(library, id);
        let is_added =
            entry.kind() == EntryKind::Skill && !entry.place.read_only && !names.contains(label);
        let change = if is_added { Change::Added } else { Change::None };
        Past { label: label.to_owned(), change, former_name: None }
    };
    library.ids().map(past).collect()
}
