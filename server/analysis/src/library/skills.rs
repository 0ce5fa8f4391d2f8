//! A workspace's skills, and the look-ups among them that need no scores.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::config::Config;
use super::requests::{OwnRequest, own_requests};
use super::{Entry, EntryKind, Installs, SkillId};
use crate::base::text;
use crate::syntax::skill::Skill;

/// A body of more tokens than this does something of its own.
const WRAPPER_TOKENS: usize = 150;

/// An immutable set of skills, cheap to clone. [`Library::with`] lays a few changed skills over
/// it, and keeps its install sets.
#[derive(Clone)]
pub struct Library {
    base: Arc<Base>,
    config: Arc<Config>,
    changed: Vec<(SkillId, Arc<Member>)>,
}

struct Base {
    members: Vec<Member>,
    installs: Installs,
    /// The skills that have each normalised trigger, without their copies.
    claims: FxHashMap<String, Vec<SkillId>>,
    /// The skills by their name and by their folder's name, in lower case.
    names: FxHashMap<String, Vec<SkillId>>,
    /// Each skill's name, as its [`letter_pairs`].
    spellings: Vec<u128>,
}

struct Member {
    entry: Entry,
    trigger_keys: Vec<String>,
    requests: OnceLock<Vec<OwnRequest>>,
}

impl Member {
    fn new(entry: Entry) -> Self {
        // A built-in's phrases are this project's, and not ones that its host claims.
        let is_built_in = entry.kind() == EntryKind::BuiltIn;
        let shown = if is_built_in { 0 } else { entry.skill.as_listed().listing.len() };
        let triggers = entry.skill.parts.triggers.iter().take_while(|it| it.span.end <= shown);
        let trigger_keys = triggers.map(|trigger| text::normalise(&trigger.text)).collect();
        Self { entry, trigger_keys, requests: OnceLock::new() }
    }
}

impl Library {
    /// `entries` are in path order, which makes every result deterministic.
    pub fn new(entries: Vec<Entry>, config: Config) -> Self {
        let installs = Installs::new(&entries, &config);
        let members: Vec<Member> = entries.into_par_iter().map(Member::new).collect();
        let mut claims: FxHashMap<String, Vec<SkillId>> = FxHashMap::default();
        let mut names: FxHashMap<String, Vec<SkillId>> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for (id, Member { entry, trigger_keys, .. }) in members.iter().enumerate() {
            for key in trigger_keys {
                if seen.insert((key, installs.visibility(id))) {
                    claims.entry(key.clone()).or_default().push(id);
                }
            }
            let spellings = [entry.skill.name.to_lowercase(), entry.skill.folder.to_lowercase()];
            for name in spellings.into_iter().dedup().filter(|name| !name.is_empty()) {
                names.entry(name).or_default().push(id);
            }
        }
        let spellings = members.iter().map(|it| letter_pairs(&it.entry.skill.name)).collect();
        let base = Arc::new(Base { members, installs, claims, names, spellings });
        Self { base, config: Arc::new(config), changed: Vec::new() }
    }

    /// This library with some skills replaced.
    pub fn with(&self, changes: impl IntoIterator<Item = (SkillId, Entry)>) -> Self {
        let mut changed = self.changed.clone();
        for (id, entry) in changes {
            changed.retain(|(other, _)| *other != id);
            changed.push((id, Arc::new(Member::new(entry))));
        }
        Self { base: self.base.clone(), config: self.config.clone(), changed }
    }

    /// The same skills and install sets, judged by other rule levels and bands.
    pub fn with_config(&self, config: Arc<Config>) -> Self {
        Self { config, ..self.clone() }
    }

    pub fn len(&self) -> usize {
        self.base.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.base.members.is_empty()
    }

    pub fn ids(&self) -> std::ops::Range<SkillId> {
        0..self.len()
    }

    /// The workspace's own skills: no command, manifest or read-only rival.
    pub fn own_ids(&self) -> impl Iterator<Item = SkillId> {
        self.ids().filter(|&id| self.entry(id).is_own_skill())
    }

    /// The files that findings are reported on: the workspace's skills, commands and manifests.
    pub fn checked_ids(&self) -> impl Iterator<Item = SkillId> {
        self.ids().filter(|&id| !self.entry(id).place.read_only)
    }

    pub fn entry(&self, id: SkillId) -> &Entry {
        &self.member(id).entry
    }

    pub fn skill(&self, id: SkillId) -> &Skill {
        &self.entry(id).skill
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn installs(&self) -> &Installs {
        &self.base.installs
    }

    /// The copy that stands for a skill's group.
    pub fn standing_copy(&self, id: SkillId) -> SkillId {
        self.installs().visibility(id).group
    }

    /// The skills with this name or folder name, in any letter case.
    pub fn named(&self, name: &str) -> &[SkillId] {
        self.base.names.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// Every skill whose name holds `text`, or would but for this many `typos`; and a few others.
    pub fn maybe_named(&self, text: &str, typos: usize) -> impl Iterator<Item = SkillId> {
        let wanted = letter_pairs(text);
        // A typo spoils at most three pairs, when it swaps two letters.
        let is_near = move |pairs: &u128| (wanted & !pairs).count_ones() as usize <= 3 * typos;
        self.base.spellings.iter().positions(is_near).chain(self.changed.iter().map(|(id, _)| *id))
    }

    /// The skill that a hand-off in `from` means by `target`, which may be `/name` or `plugin:name`.
    pub fn resolve(&self, from: SkillId, target: &str) -> Option<SkillId> {
        let name = target.rsplit([':', '/', '$']).next().unwrap_or(target);
        let visibility = |id| self.installs().visibility(id);
        let distance = |&&id: &&SkillId| {
            let same_plugin = self.entry(id).place.plugin == self.entry(from).place.plugin;
            (!visibility(from).competes(visibility(id)), !same_plugin, visibility(id).group != id)
        };
        self.named(name).iter().min_by_key(distance).copied()
    }

    /// Whether the description of `from` hands requests to `to`.
    pub fn hands_off(&self, from: SkillId, to: SkillId) -> bool {
        let targets = self
            .skill(from)
            .parts
            .handoffs
            .iter()
            .filter_map(|handoff| self.resolve(from, &handoff.target));
        targets.map(|target| self.standing_copy(target)).contains(&self.standing_copy(to))
    }

    /// Whether the body of `wrapper` does no more than start `other`.
    pub fn wraps(&self, wrapper: SkillId, other: SkillId) -> bool {
        let body = &self.skill(wrapper).body;
        let [call] = &body.calls[..] else { return false };
        let called = self.resolve(wrapper, &call.text).map(|id| self.standing_copy(id));
        body.tokens <= WRAPPER_TOKENS && called == Some(self.standing_copy(other))
    }

    /// A skill's triggers, normalised, in the order of its parts, up to where its host cuts them.
    pub fn trigger_keys(&self, id: SkillId) -> &[String] {
        &self.member(id).trigger_keys
    }

    /// The competitors of `id` that have a trigger with this key, one copy of each.
    pub fn claimants<'a>(
        &'a self,
        id: SkillId,
        key: &'a str,
    ) -> impl Iterator<Item = SkillId> + 'a {
        let indexed = self.base.claims.get(key).into_iter().flatten().copied();
        let visibility = |id| self.installs().visibility(id);
        indexed
            .chain(self.changed.iter().map(|(other, _)| *other))
            .filter(move |&other| visibility(id).competes(visibility(other)))
            .filter(move |&other| self.trigger_keys(other).iter().any(|own| own == key))
            .unique_by(move |&other| visibility(other).group)
    }

    /// The requests that belong to a skill.
    pub(crate) fn own_requests(&self, id: SkillId) -> &[OwnRequest] {
        let member = self.member(id);
        member.requests.get_or_init(|| own_requests(&member.entry))
    }

    fn member(&self, id: SkillId) -> &Member {
        let changed = self.changed.iter().find(|(other, _)| *other == id);
        changed.map_or(&self.base.members[id], |(_, member)| member)
    }
}

/// A bit for each pair of neighbouring characters. Several pairs share a bit.
fn letter_pairs(name: &str) -> u128 {
    let pairs = name.chars().map(u32::from).tuple_windows();
    pairs.fold(0, |bits, (first, second)| bits | 1 << ((first * 31 + second) % 128))
}
