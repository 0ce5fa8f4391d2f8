//! A set of skills, indexed for scoring.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::Config;
use crate::install::{Entry, Installs, SkillId};
use crate::queries::{self, OwnRequest};
use crate::scores::{Index, Profile};
use crate::skill::Skill;
use crate::span::Edit;
use crate::text;
use crate::vectors::Embedder;

/// An immutable view, cheap to clone. [`Library::with`] lays a few changed skills over it, which
/// is how a keystroke is scored and a fix is tried. Such a view keeps the library's word
/// statistics and install sets; [`Library::rebuilt`] settles those.
#[derive(Clone)]
pub struct Library {
    base: Arc<Base>,
    changed: Vec<(SkillId, Arc<Member>)>,
    index: Index,
    embedder: Arc<dyn Embedder>,
}

struct Base {
    members: Vec<Member>,
    config: Config,
    installs: Installs,
    /// The skills that have each normalised trigger, one for each seat.
    claims: FxHashMap<String, Vec<SkillId>>,
    /// The skills by their name and by their folder's name, in lower case.
    names: FxHashMap<String, Vec<SkillId>>,
}

struct Member {
    entry: Entry,
    trigger_keys: Vec<String>,
    requests: OnceLock<Vec<OwnRequest>>,
}

impl Member {
    fn new(entry: Entry) -> Self {
        let trigger_keys = entry
            .skill
            .parts
            .triggers
            .iter()
            .map(|trigger| text::normalise(&trigger.text))
            .collect();
        Self { entry, trigger_keys, requests: OnceLock::new() }
    }
}

impl Library {
    /// `entries` are in path order, which makes every result deterministic.
    pub fn new(entries: Vec<Entry>, config: Config, embedder: Arc<dyn Embedder>) -> Self {
        Self::build(entries, config, embedder, FxHashMap::default())
    }

    /// What [`Library::new`] gives, reusing this library's work. The model must be the same.
    pub fn rebuilt(
        &self,
        entries: Vec<Entry>,
        config: Config,
        embedder: Arc<dyn Embedder>,
    ) -> Self {
        let complete = self.ids().filter(|&id| self.index.profile(id).is_complete());
        let known = complete.map(|id| (listed(self.skill(id)), self.index.profile(id).clone()));
        Self::build(entries, config, embedder, known.collect())
    }

    fn build(
        entries: Vec<Entry>,
        config: Config,
        embedder: Arc<dyn Embedder>,
        known: FxHashMap<(&str, &str), Arc<Profile>>,
    ) -> Self {
        let installs = Installs::new(&entries, &config);
        let skills = entries.iter().map(|entry| &*entry.skill);
        let unknown = skills.clone().filter(|skill| !known.contains_key(&listed(skill)));
        let unknown: Vec<&Skill> = unknown.unique_by(|skill| listed(skill)).collect();
        let built = Profile::build(&unknown, &*embedder);
        let built: FxHashMap<_, _> = unknown.into_iter().map(listed).zip(built).collect();
        let docs = skills.enumerate().map(|(id, skill)| {
            let profile = known.get(&listed(skill)).unwrap_or_else(|| &built[&listed(skill)]);
            (profile.clone(), installs.seat(id))
        });
        let index = Index::new(docs.collect());

        let members: Vec<Member> = entries.into_par_iter().map(Member::new).collect();
        let (mut claims, mut names) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        let mut seen = FxHashSet::default();
        for (id, Member { entry, trigger_keys, .. }) in members.iter().enumerate() {
            for key in trigger_keys.iter().filter(|&key| seen.insert((key, installs.seat(id)))) {
                claims.entry(key.clone()).or_default().push(id);
            }
            for name in [&entry.skill.name, &entry.skill.folder]
                .map(|name| name.to_lowercase())
                .into_iter()
                .dedup()
            {
                names.entry(name).or_default().push(id);
            }
        }
        let base = Arc::new(Base { members, config, installs, claims, names });
        Self { base, changed: Vec::new(), index, embedder }
    }

    /// This library with some skills replaced. Only those whose listing changed are rescored.
    pub fn with(&self, changes: impl IntoIterator<Item = (SkillId, Entry)>) -> Self {
        let (mut changed, mut profiles) = (self.changed.clone(), Vec::new());
        for (id, entry) in changes {
            let profile = self.index.profile(id);
            let lacks_vectors = self.embedder.available() && !profile.is_complete();
            if listed(&entry.skill) != listed(self.skill(id)) || lacks_vectors {
                profiles.push((id, Arc::new(profile.edited(&entry.skill, &*self.embedder))));
            }
            changed.retain(|(other, _)| *other != id);
            changed.push((id, Arc::new(Member::new(entry))));
        }
        let index =
            if profiles.is_empty() { self.index.clone() } else { self.index.with(profiles) };
        Self { base: self.base.clone(), changed, index, embedder: self.embedder.clone() }
    }

    /// This library as it would be after a fix's edits.
    pub fn with_edits(&self, edits: &[(SkillId, Edit)]) -> Self {
        self.with(edits.iter().map(|(id, edit)| {
            (
                *id,
                Entry { skill: Arc::new(self.skill(*id).edited(edit)), ..self.entry(*id).clone() },
            )
        }))
    }

    /// The same library, asking another source for the vectors that it needs from now on.
    pub fn with_embedder(&self, embedder: Arc<dyn Embedder>) -> Self {
        Self { embedder, ..self.clone() }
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

    /// The skills that findings are reported on: all but the read-only rivals.
    pub fn own_ids(&self) -> impl Iterator<Item = SkillId> {
        self.ids().filter(|&id| !self.entry(id).place.read_only)
    }

    pub fn entry(&self, id: SkillId) -> &Entry {
        &self.member(id).entry
    }

    pub fn skill(&self, id: SkillId) -> &Skill {
        &self.entry(id).skill
    }

    pub fn config(&self) -> &Config {
        &self.base.config
    }

    pub fn installs(&self) -> &Installs {
        &self.base.installs
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    pub fn embedder(&self) -> &dyn Embedder {
        &*self.embedder
    }

    pub fn shared_embedder(&self) -> Arc<dyn Embedder> {
        self.embedder.clone()
    }

    /// The copy that stands for a skill's group.
    pub fn standing_copy(&self, id: SkillId) -> SkillId {
        self.installs().seat(id).group
    }

    /// The skills with this name or folder name, in any letter case.
    pub fn named(&self, name: &str) -> &[SkillId] {
        self.base.names.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// The skill that a hand-off in `from` means by `target`, which may be `/name` or `plugin:name`.
    pub fn resolve(&self, from: SkillId, target: &str) -> Option<SkillId> {
        let name = target.rsplit([':', '/', '$']).next().unwrap_or(target);
        let seat = |id| self.installs().seat(id);
        let distance = |&&id: &&SkillId| {
            let same_plugin = self.entry(id).place.plugin == self.entry(from).place.plugin;
            (!seat(from).competes(seat(id)), !same_plugin, seat(id).group != id)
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

    /// A skill's triggers, normalised, in the order of its parts.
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
        let seat = |id| self.installs().seat(id);
        indexed
            .chain(self.changed.iter().map(|(other, _)| *other))
            .filter(move |&other| seat(id).competes(seat(other)))
            .filter(move |&other| self.trigger_keys(other).iter().any(|own| own == key))
            .unique_by(move |&other| seat(other).group)
    }

    /// The requests that belong to a skill.
    pub(crate) fn own_requests(&self, id: SkillId) -> &[OwnRequest] {
        let member = self.member(id);
        member.requests.get_or_init(|| queries::own_requests(&member.entry))
    }

    fn member(&self, id: SkillId) -> &Member {
        let changed = self.changed.iter().find(|(other, _)| *other == id);
        changed.map_or(&self.base.members[id], |(_, member)| member)
    }
}

/// All that a skill's scores depend on.
fn listed(skill: &Skill) -> (&str, &str) {
    (&skill.name, &skill.listing)
}
