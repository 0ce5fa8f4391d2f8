//! Finds what each entry of a library was in an earlier version of it.

use std::collections::{BTreeSet, VecDeque};
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::features::baseline::past::{Change, Past, description_hash, tests_hash};
use crate::library::{Entry, Library, SkillId};

/// The share of their words that two descriptions need in common to be one skill's.
const SAME_SKILL: f32 = 0.5;

pub(super) struct Matching {
    /// By present id, the earlier one.
    pub earlier: Vec<Option<SkillId>>,
    /// By present id.
    pub pasts: Vec<Past>,
    /// The earlier ids of the workspace's entries that are gone.
    pub removed: Vec<SkillId>,
}

/// What the record of the earlier library calls an entry. Its copies share the label.
pub(super) fn label(before: &Library, id: SkillId) -> &str {
    &before.entry(before.standing_copy(id)).path
}

impl Matching {
    pub fn new(before: &Library, after: &Library) -> Self {
        let mut search = Search {
            before,
            after,
            earlier: vec![None; after.len()],
            free: before.ids().collect(),
        };
        search.match_by(|entry| entry.path.as_str());
        search.match_by(|entry| (&entry.skill.name, &entry.skill.listing));
        search.match_by(|entry| &entry.skill.name);
        search.match_by(|entry| &entry.skill.listing);
        search.match_by_words();
        let Search { mut earlier, free, .. } = search;

        // One more copy of a skill is no new skill.
        let matched = earlier.clone();
        for id in after.ids().filter(|&id| matched[id].is_none()) {
            earlier[id] = after.installs().copies(id).iter().find_map(|&copy| matched[copy]);
        }
        let pasts = after.ids().map(|id| past(before, earlier[id], after, id)).collect();
        let removed = free.into_iter().filter(|&id| !before.entry(id).place.read_only).collect();
        Self { earlier, pasts, removed }
    }

    pub fn change(&self, id: SkillId) -> Change {
        self.pasts[id].change
    }
}

struct Search<'a> {
    before: &'a Library,
    after: &'a Library,
    earlier: Vec<Option<SkillId>>,
    /// The earlier ids that nothing is matched with yet.
    free: BTreeSet<SkillId>,
}

impl<'a> Search<'a> {
    fn match_by<K: Eq + Hash>(&mut self, key: impl Fn(&'a Entry) -> K) {
        let whole_key = |entry: &'a Entry| (entry.kind() as u8, entry.place.read_only, key(entry));
        let mut waiting: FxHashMap<_, VecDeque<SkillId>> = FxHashMap::default();
        for &old in &self.free {
            waiting.entry(whole_key(self.before.entry(old))).or_default().push_back(old);
        }
        for (id, earlier) in self.earlier.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
            let alike = waiting.get_mut(&whole_key(self.after.entry(id)));
            if let Some(old) = alike.and_then(VecDeque::pop_front) {
                *earlier = Some(old);
                self.free.remove(&old);
            }
        }
    }

    /// Matches a skill that was renamed and reworded at once.
    fn match_by_words(&mut self) {
        for id in self.after.own_ids() {
            if self.earlier[id].is_some() {
                continue;
            }
            let words = &self.after.skill(id).stems;
            let likeness = |old: SkillId| {
                let theirs = &self.before.skill(old).stems;
                let shared = words.shared_with(theirs);
                (shared as f32 / (words.len() + theirs.len() - shared).max(1) as f32, old)
            };
            let skills = self.free.iter().filter(|&&old| self.before.entry(old).is_own_skill());
            let best = skills.copied().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, old)) = best.filter(|(likeness, _)| *likeness >= SAME_SKILL) {
                self.earlier[id] = Some(old);
                self.free.remove(&old);
            }
        }
    }
}

fn past(before: &Library, earlier: Option<SkillId>, after: &Library, id: SkillId) -> Past {
    let now = after.entry(id);
    let Some(old) = earlier else {
        let change = if now.place.read_only { Change::None } else { Change::Added };
        return Past { label: format!("new:{}", now.path), change, former_name: None };
    };
    let then = before.entry(old);
    // Compared by lines, as git may give the work tree other line ends.
    let is_same_head = then.skill.source.head().lines().eq(now.skill.source.head().lines());
    let change = if now.place.read_only {
        Change::None
    } else if description_hash(before, old) != description_hash(after, id) {
        Change::Reworded
    } else if then.path == now.path
        && is_same_head
        && tests_hash(before, old) == tests_hash(after, id)
    {
        Change::None
    } else {
        Change::Edited
    };
    let former_name = (then.skill.name != now.skill.name).then(|| then.skill.name.clone());
    Past { label: label(before, old).to_owned(), change, former_name }
}
