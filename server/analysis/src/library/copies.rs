//! Finds the files that are copies of one skill.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Entry, EntryKind, Reason, Scope, Setting, SkillId, paths, signs};
use crate::hosts::discovery::HOST_FOLDERS;
use crate::syntax::skill::Skill;

/// A file is compared with at most this many groups of its name, which keeps the work linear.
const MOST_CANDIDATES: usize = 8;
/// Namesakes are one skill when this share of the shorter description's words is in the longer.
const ALIKE: f32 = 0.4;
/// The same share for a name that has been given a prefix, which says less.
const NEARLY_SAME: f32 = 0.8;

/// For each entry, the copy that stands for it: the one that an author would edit.
pub fn groups(entries: &[Entry]) -> Vec<SkillId> {
    let mut groups = (0..entries.len()).collect_vec();
    let mut by_text: FxHashMap<(&str, &str), SkillId> = FxHashMap::default();
    let mut by_listing: FxHashMap<&str, SkillId> = FxHashMap::default();
    let mut by_name: FxHashMap<&str, Vec<SkillId>> = FxHashMap::default();
    // The first member that each group has in each collection.
    let mut members: FxHashMap<(SkillId, &str), SkillId> = FxHashMap::default();

    let has_text =
        |&id: &SkillId| matches!(entries[id].kind(), EntryKind::Skill | EntryKind::Command);
    let listed = (0..entries.len()).filter(has_text);
    for id in listed.sorted_by_cached_key(|&id| editing_order(&entries[id])) {
        let Entry { skill, place, .. } = &entries[id];
        let names = [skill.name.as_str(), skill.folder.as_str()].into_iter().dedup();
        let unprefixed = skill.name.match_indices('-').take(2).map(|(at, _)| &skill.name[at + 1..]);
        let namesakes =
            names.clone().chain(unprefixed).filter_map(|name| by_name.get(name)).flatten();
        let same_text = by_text.get(&(skill.name.as_str(), skill.listing.as_str()));
        let mut candidates =
            same_text.into_iter().chain(namesakes).chain(by_listing.get(skill.listing.as_str()));
        let original = candidates.find(|&&other| {
            let neighbour = members.get(&(groups[other], place.collection.as_str()));
            neighbour.is_none_or(|&near| may_share_a_collection(&entries[near], &entries[id]))
                && is_copy(&entries[other], &entries[id])
        });
        if let Some(&original) = original {
            groups[id] = groups[original];
        } else {
            for name in names {
                let heads = by_name.entry(name).or_default();
                heads.extend((heads.len() < MOST_CANDIDATES).then_some(id));
            }
        }
        by_text.entry((&skill.name, &skill.listing)).or_insert(id);
        by_listing.entry(&skill.listing).or_insert(id);
        members.entry((groups[id], &place.collection)).or_insert(id);
    }
    groups
}

/// Sources before mirrors, exports, installed copies, translations and backups.
pub(super) fn editing_order(entry: &Entry) -> impl Ord + use<'_> {
    let place = &entry.place;
    let mirror = match place.setting {
        Setting::Plain | Setting::Plugin => usize::from(entry.path.starts_with('.')),
        Setting::HostFolder => 2 + folder_rank(entry),
        Setting::OtherHost => usize::MAX,
    };
    let standing = (place.apart.is_some(), entry.skill.refusal.is_some(), place.read_only);
    let depth = entry.path.matches('/').count();
    let misnamed = entry.skill.name != entry.skill.folder;
    let name = (misnamed, entry.skill.name.len());
    let standing = (entry.kind() != EntryKind::Skill, standing);
    (standing, place.generated, mirror, depth, name, place.loads.is_empty(), &entry.path)
}

/// The position, among all hosts' folders, of the one that a file is in.
fn folder_rank(entry: &Entry) -> usize {
    let name = paths::name(paths::parent(&entry.place.collection));
    HOST_FOLDERS.iter().position(|folder| folder.name == name).unwrap_or(0)
}

/// Namesakes in one folder of skills are a mistake, unless the later one is plainly a spare.
fn may_share_a_collection(first: &Entry, later: &Entry) -> bool {
    let unloaded = later.place.loads.iter().all(|load| load.obstacle.is_some());
    let shelf = |entry: &'_ Entry| paths::parent(paths::parent(&entry.path)).to_owned();
    (later.place.is_shelved() && later.place.apart != first.place.apart)
        || (unloaded && signs::is_backup(&later.skill.folder))
        || (first.skill.listing == later.skill.listing
            && first.skill.name == later.skill.name
            && shelf(first) != shelf(later))
}

/// Whether `b` is a copy of `a`, with which it shares a name, a folder name or a text.
fn is_copy(a: &Entry, b: &Entry) -> bool {
    // A command that repeats a skill is one thing with it, unless a host loads both under one name.
    let are_loaded_together = || {
        a.place
            .loads
            .iter()
            .any(|x| b.place.loads.iter().any(|y| (x.host, &x.scope) == (y.host, &y.scope)))
    };
    if a.kind() != b.kind() && are_loaded_together() {
        return false;
    }
    let same_text = a.skill.description() == b.skill.description();
    let same_name = a.skill.name == b.skill.name;
    if !same_name && a.skill.folder != b.skill.folder {
        // An exporter may put a prefix on every name.
        let x = &a.skill.name;
        let y = &b.skill.name;
        let exported = b.place.generated || b.place.setting != a.place.setting;
        let is_near =
            same_text || (!b.place.read_only && likeness(&a.skill, &b.skill) >= NEARLY_SAME);
        return exported && is_near && (x.ends_with(y.as_str()) || y.ends_with(x.as_str()));
    }
    if same_text {
        return true;
    }
    // Here one hides the other, so an author has to hear of any difference.
    let is_personal = b.place.loads.iter().any(|load| load.scope == Scope::Personal);
    if is_personal && a.place.setting == Setting::HostFolder && !a.place.read_only {
        return false;
    }
    let reason = b.place.apart.as_ref().map(|apart| apart.reason);
    // A source and its bundle or mirror may have drifted far apart.
    let settings = [a.place.setting, b.place.setting];
    let is_derived = settings[0] != settings[1]
        && settings.iter().any(|setting| matches!(setting, Setting::Plain | Setting::OtherHost));
    matches!(reason, Some(Reason::Translation | Reason::Backup))
        || (same_name && !b.place.read_only && (is_derived || b.place.generated))
        || b.skill.listing.is_empty()
        // Words can't tell a translation from a stranger, so there the name decides.
        || (same_name && a.skill.language != b.skill.language)
        || likeness(&a.skill, &b.skill) >= ALIKE
}

/// The share of the shorter description's words that are in the longer.
fn likeness(a: &Skill, b: &Skill) -> f32 {
    // The words of the name are among the stems, and say nothing here.
    let of_name = a.name.split(['-', '_']).count().min(b.name.split(['-', '_']).count());
    let shared = a.stems.shared_with(&b.stems).saturating_sub(of_name);
    let fewest = a.stems.len().min(b.stems.len()).saturating_sub(of_name).max(1);
    shared as f32 / fewest as f32
}
