//! Which skill a trigger-test file belongs to.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Entry, SkillId, copies, paths};
use crate::syntax::suite::Format;

/// Words that a test file's name may have around its skill's.
const FILLERS: &str = "activation cases eval evals prompts queries set skill smoke suite test tests train \
    trigger triggering triggers validation";

/// skill-creator keeps its work on the skill `NAME` in a folder `NAME-workspace` beside it.
pub(super) const WORKSPACE_ENDING: &str = "-workspace";

/// Whether a file is worth reading for trigger tests. `beside_skill`: a `SKILL.md` is next to it.
pub fn may_hold_trigger_tests(path_from_workspace: &str, beside_skill: bool) -> bool {
    let name = paths::name(path_from_workspace);
    match Format::of(name) {
        None => false,
        Some(Format::Prompt) => evals_folder(path_from_workspace).is_some(),
        Some(_) => {
            beside_skill
                || name.contains("trigger")
                || name.contains("promptfoo")
                || tests_folder(path_from_workspace).is_some()
                || paths::parent(path_from_workspace).ends_with(WORKSPACE_ENDING)
        }
    }
}

pub(super) fn evals_folder(path: &str) -> Option<&str> {
    paths::ancestors(path).skip(1).find(|at| paths::name(at) == "evals")
}

/// The `evals` folder that holds `path`, or a `tests` folder at most two levels above it.
fn tests_folder(path: &str) -> Option<&str> {
    let tests = || paths::ancestors(path).skip(1).take(2).find(|at| paths::name(at) == "tests");
    evals_folder(path).or_else(tests)
}

/// Skills by folder and by name.
#[derive(Debug, Clone, Default)]
pub struct SuiteOwners {
    by_folder: FxHashMap<String, SkillId>,
    /// Each name's copies with their folders, the one that an author would edit first.
    by_name: FxHashMap<String, Vec<(SkillId, String)>>,
    /// Names without their first word, which a whole library often shares; `None` if ambiguous.
    by_short_name: FxHashMap<String, Option<String>>,
}

impl SuiteOwners {
    pub fn new(entries: &[Entry]) -> Self {
        let mut owners = Self::default();
        let own = entries.iter().enumerate().filter(|(_, entry)| entry.is_own_skill());
        for (id, entry) in own.sorted_by_cached_key(|&(_, entry)| copies::editing_order(entry)) {
            for path in std::iter::once(&entry.path).chain(&entry.place.other_paths) {
                owners.by_folder.entry(paths::parent(path).to_owned()).or_insert(id);
            }
            for name in
                [&entry.skill.name, &entry.skill.folder].map(|name| key(name)).iter().dedup()
            {
                let folder = paths::parent(&entry.path).to_owned();
                owners.by_name.entry(name.clone()).or_default().push((id, folder));
                if let Some((_, short)) = name.split_once('-') {
                    let known = owners.by_short_name.entry(short.to_owned());
                    known.or_insert_with(|| Some(name.clone())).take_if(|known| known != name);
                }
            }
        }
        owners
    }

    pub fn is_beside_a_skill(&self, path: &str) -> bool {
        self.by_folder.contains_key(paths::parent(path))
    }

    /// The owner of the file at `path`, given like an entry's. `stated` is a name inside the file.
    pub fn owner(&self, path: &str, stated: Option<&str>) -> Option<SkillId> {
        let folder = paths::parent(path);
        let evals = tests_folder(path);
        let home = evals.map_or(folder, paths::parent);
        let home = home.strip_suffix(WORKSPACE_ENDING).unwrap_or(home);
        let resident = self.by_folder.get(folder).or(self.by_folder.get(home)).copied();
        // A skill at the top of a repository shares `evals` with every other skill there.
        if resident.is_some() && !(home.is_empty() && evals.is_some()) {
            return resident;
        }
        let stem = paths::name(path).rsplit_once('.').map_or("", |(stem, _)| stem);
        let folders = evals.and_then(|evals| paths::below(folder, evals)).unwrap_or("").rsplit('/');
        let labels = stated.into_iter().chain([stem]).chain(folders).flat_map(cores).collect_vec();
        let short = |label| self.by_name.get(self.by_short_name.get(label)?.as_ref()?);
        let mut copies = labels.iter().find_map(|label| self.by_name.get(label));
        if copies.is_none() && evals.is_some() {
            copies = labels.iter().find_map(short);
        }
        copies.and_then(|copies| nearest(copies, path)).or(resident)
    }

    /// The copy of the skill called `name`, perhaps after `plugin:`, that is nearest to `path`.
    pub(super) fn named(&self, name: &str, path: &str) -> Option<SkillId> {
        nearest(self.by_name.get(&key(name.rsplit(':').next().unwrap_or(name)))?, path)
    }

    /// One copy of each skill in or below `folder`.
    pub(super) fn all_within(&self, folder: &str) -> Vec<SkillId> {
        let is_within = |copy: &&(SkillId, String)| {
            folder.is_empty() || copy.1 == folder || paths::below(&copy.1, folder).is_some()
        };
        let first = self.by_name.values().filter_map(|copies| copies.iter().find(is_within));
        first.map(|copy| copy.0).sorted().dedup().collect()
    }
}

fn nearest(copies: &[(SkillId, String)], path: &str) -> Option<SkillId> {
    let shared =
        |other: &str| other.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count();
    copies.iter().min_by_key(|copy| Reverse(shared(&copy.1))).map(|copy| copy.0)
}

fn key(name: &str) -> String {
    name.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).join("-").to_lowercase()
}

/// `label` as a key, then what is left as fillers are cut from its ends, longest first.
fn cores(label: &str) -> Vec<String> {
    let label = key(label.rsplit(':').next().unwrap_or(label));
    let words = label.split('-').collect_vec();
    let is_filler = |word: &&&str| FILLERS.split(' ').any(|filler| filler == **word);
    let lead = words.iter().take_while(is_filler).take(4).count();
    let tail = words.iter().rev().take_while(is_filler).take(4).count();
    let cuts = (0..=lead).cartesian_product(0..=tail).filter(|(a, b)| a + b < words.len());
    // Fillers alone, as in `trigger-tests`, name a skill only when nothing was cut.
    let cuts = cuts.filter(|(a, b)| lead < words.len() || a + b == 0);
    cuts.sorted_by_key(|(a, b)| a + b).map(|(a, b)| words[a..words.len() - b].join("-")).collect()
}
