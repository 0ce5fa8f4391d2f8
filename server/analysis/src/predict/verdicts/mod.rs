//! A real model's answers, set against the library as it now is.
//!
//! A verdict on a request goes stale when a listing that it depends on changes, or another skill
//! becomes one of the nearest to the request. A verdict on a pair goes stale when either listing
//! changes. A stale verdict decides nothing.

mod nearest;
mod predictor;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use self::nearest::{Postings, Words};
use super::Analysis;
use crate::base::text::one_line;
use crate::hosts::Host;
use crate::library::{EntryKind, Library, SkillId};
use crate::syntax::verdicts::{PairVerdict, RequestVerdict, Stamp, VerdictFile};

/// How many of the skills nearest to a request its verdict depends on.
const NEAREST: usize = 3;

/// How many are remembered, so that a few can be edited without another search.
const REMEMBERED: usize = 8;

/// What is on record for one question.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VerdictState<T> {
    /// Nobody has answered it.
    Open,
    /// It was answered, and something that bears on it has changed since.
    Stale,
    Fresh(T),
}

impl<T> VerdictState<T> {
    pub fn fresh(self) -> Option<T> {
        match self {
            Self::Fresh(verdict) => Some(verdict),
            Self::Open | Self::Stale => None,
        }
    }

    pub fn is_stale(&self) -> bool {
        matches!(self, Self::Stale)
    }
}

/// A verdicts file, indexed for one library.
#[derive(Clone)]
pub(super) struct Verdicts {
    base: Arc<Base>,
    /// The stamps of the skills that were edited since the index was made.
    edited: Vec<(SkillId, Option<Stamp>)>,
}

struct Base {
    file: Arc<VerdictFile>,
    library: Library,
    /// Positions in the file's two lists.
    by_request: FxHashMap<String, Vec<usize>>,
    pairs_by_stamp: FxHashMap<Stamp, Vec<usize>>,
    /// The names of each pair, to tell a stale one from one that was never asked about.
    pair_names: FxHashSet<[String; 2]>,
    /// Made on first use, which a library with no verdicts never pays for.
    skills: OnceLock<Skills>,
    /// For each request's verdict, the skills that were nearest when the index was made.
    nearest: Vec<OnceLock<Nearest>>,
}

/// The skills that a verdict may name.
struct Skills {
    stamps: Vec<Option<Stamp>>,
    ids: FxHashMap<Stamp, SkillId>,
    postings: Postings,
}

struct Nearest {
    words: Words,
    host: Host,
    skills: Vec<(SkillId, u32)>,
}

impl Verdicts {
    pub fn new(file: Arc<VerdictFile>, library: &Library) -> Self {
        let mut by_request: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (at, verdict) in file.requests.iter().enumerate() {
            by_request.entry(verdict.request.clone()).or_default().push(at);
        }
        let mut pairs_by_stamp: FxHashMap<Stamp, Vec<usize>> = FxHashMap::default();
        for (at, verdict) in file.pairs.iter().enumerate() {
            for stamp in &verdict.pair {
                pairs_by_stamp.entry(stamp.clone()).or_default().push(at);
            }
        }
        let base = Base {
            by_request,
            pairs_by_stamp,
            pair_names: file.pairs.iter().map(|it| names(&it.pair[0], &it.pair[1])).collect(),
            skills: OnceLock::new(),
            nearest: file.requests.iter().map(|_| OnceLock::new()).collect(),
            library: library.clone(),
            file,
        };
        Self { base: Arc::new(base), edited: Vec::new() }
    }

    pub fn file(&self) -> &Arc<VerdictFile> {
        &self.base.file
    }

    /// The same verdicts, for `library` after these skills were edited.
    pub fn after_edits(&self, library: &Library, ids: &[SkillId]) -> Self {
        let mut edited = self.edited.clone();
        edited.retain(|(id, _)| !ids.contains(id));
        edited.extend(ids.iter().map(|&id| (id, stamp_of(library, id))));
        Self { base: self.base.clone(), edited }
    }

    fn skills(&self) -> &Skills {
        self.base.skills.get_or_init(|| {
            let library = &self.base.library;
            let stamps = library.ids().map(|id| stamp_of(library, id)).collect_vec();
            let mut ids = FxHashMap::default();
            let mut postings = Postings::default();
            for (id, stamp) in stamps.iter().enumerate() {
                if let Some(stamp) = stamp {
                    ids.entry(stamp.clone()).or_insert(id);
                    postings.add(id, &library.skill(id).stems);
                }
            }
            Skills { stamps, ids, postings }
        })
    }

    fn stamp(&self, id: SkillId) -> Option<&Stamp> {
        match self.edited.iter().find(|(edited, _)| *edited == id) {
            Some((_, stamp)) => stamp.as_ref(),
            None => self.skills().stamps[id].as_ref(),
        }
    }

    /// The skill that is listed just so now.
    fn skill_with(&self, stamp: &Stamp) -> Option<SkillId> {
        let indexed = self.skills().ids.get(stamp).copied();
        let mut candidates = indexed.into_iter().chain(self.edited.iter().map(|(id, _)| *id));
        candidates.find(|&id| self.stamp(id) == Some(stamp))
    }

    fn search(&self, request: &str, host: Host) -> Nearest {
        let Skills { stamps, postings, .. } = self.skills();
        let words = Words::of(request);
        let scored = postings.nearness(&words);
        let scored = scored.filter(|&(id, _)| is_shown(&self.base.library, id, host));
        let stamped = scored.filter_map(|(id, near)| Some((id, near, stamps[id].as_ref()?)));
        let best = nearest::best(stamped, REMEMBERED);
        let skills = best.into_iter().map(|(id, nearness, _)| (id, nearness)).collect();
        Nearest { words, host, skills }
    }

    /// The nearest skills now: the result of a search, with the edited skills measured again.
    fn nearest(&self, library: &Library, found: &Nearest) -> Vec<&Stamp> {
        let edited = self.edited.iter().map(|(id, _)| *id);
        let kept = found.skills.iter().filter(|(id, _)| !edited.clone().contains(id)).copied();
        let shown = edited.clone().filter(|&id| is_shown(library, id, found.host));
        let measured = shown.map(|id| (id, found.words.nearness(&library.skill(id).stems)));
        let all = kept.chain(measured).filter_map(|(id, near)| Some((id, near, self.stamp(id)?)));
        nearest::best(all, NEAREST).into_iter().map(|(_, _, stamp)| stamp).collect()
    }

    fn is_fresh(&self, library: &Library, at: usize) -> bool {
        let verdict = &self.base.file.requests[at];
        let mut named = verdict.listings.iter().chain(verdict.answer());
        if !named.all(|stamp| self.skill_with(stamp).is_some()) {
            return false;
        }
        let host = || verdict.host.parse().unwrap_or(Host::Spec);
        let found = self.base.nearest[at].get_or_init(|| self.search(&verdict.request, host()));
        self.nearest(library, found).iter().all(|stamp| verdict.listings.contains(stamp))
    }
}

/// `None` for what no verdict may name: a skill that isn't listed, a further copy, a file that
/// doesn't load with the library, and the user's installed skills, which differ between machines.
fn stamp_of(library: &Library, id: SkillId) -> Option<Stamp> {
    let entry = library.entry(id);
    let visibility = library.installs().visibility(id);
    let is_installed = entry.place.read_only && entry.kind() != EntryKind::BuiltIn;
    if is_installed || visibility.group != id || visibility.corpus != 0 {
        return None;
    }
    let listed = library.listed(id).ok()?;
    Some(Stamp::new(&listed.name, &listed.text))
}

/// With no clue about the host, any skill may be in the list.
fn is_shown(library: &Library, id: SkillId, host: Host) -> bool {
    host == Host::Spec || library.installs().visibility(id).hosts.contains(host)
}

fn names(a: &Stamp, b: &Stamp) -> [String; 2] {
    [a.name().min(b.name()), a.name().max(b.name())].map(str::to_owned)
}

impl Analysis {
    pub fn verdict_file(&self) -> &Arc<VerdictFile> {
        self.verdicts.file()
    }

    /// How verdicts name this skill. A copy goes by its source's stamp while their texts agree.
    pub fn stamp(&self, id: SkillId) -> Option<&Stamp> {
        let source = self.standing_copy(id);
        if source != id && self.skill(source).listing != self.skill(id).listing {
            return None;
        }
        self.verdicts.stamp(source)
    }

    /// The skills whose listings a verdict on `request` depends on, whoever it is a test of.
    pub(crate) fn nearest_stamps(&self, request: &str, host: Host) -> Vec<&Stamp> {
        self.verdicts.nearest(self, &self.verdicts.search(request, host))
    }

    /// The skills that a model is shown on `host`.
    pub(crate) fn shown_on(&self, host: Host) -> impl Iterator<Item = SkillId> {
        self.ids().filter(move |&id| self.verdicts.stamp(id).is_some() && is_shown(self, id, host))
    }

    /// The best verdict on a request. With `owner`, it must have been given on that skill's
    /// present listing.
    pub fn verdict(&self, request: &str, owner: Option<SkillId>) -> VerdictState<&RequestVerdict> {
        let Base { file, by_request, .. } = &*self.verdicts.base;
        if by_request.is_empty() {
            return VerdictState::Open;
        }
        let Some(found) = by_request.get(&one_line(request)) else { return VerdictState::Open };
        let covers_owner = |verdict: &RequestVerdict| {
            owner.is_none_or(|id| self.stamp(id).is_some_and(|own| verdict.listings.contains(own)))
        };
        let usable = found.iter().filter(|&&at| covers_owner(&file.requests[at]));
        let fresh = usable.filter(|&&at| self.verdicts.is_fresh(self, at));
        let host = owner.map(|id| self.main_host(id).id());
        let best = fresh.map(|&at| &file.requests[at]).max_by_key(|verdict| {
            (verdict.evidence, Some(verdict.host.as_str()) == host, verdict.answers.len())
        });
        best.map_or(VerdictState::Stale, VerdictState::Fresh)
    }

    /// The skill that a fresh verdict chose, if it chose one.
    pub fn winner(&self, verdict: &RequestVerdict) -> Option<SkillId> {
        self.verdicts.skill_with(verdict.answer()?)
    }

    pub fn pair_verdict(&self, a: SkillId, b: SkillId) -> VerdictState<&PairVerdict> {
        let base = &*self.verdicts.base;
        if base.file.pairs.is_empty() {
            return VerdictState::Open;
        }
        let other = self.standing_copy(b);
        if self.stamp(b).is_some()
            && let Some((_, verdict)) = self.judged_rivals(a).find(|(rival, _)| *rival == other)
        {
            return VerdictState::Fresh(verdict);
        }
        let stamps = self.stamp(a).zip(self.stamp(b));
        let was_asked = stamps.is_some_and(|(a, b)| base.pair_names.contains(&names(a, b)));
        if was_asked { VerdictState::Stale } else { VerdictState::Open }
    }

    /// Each skill that has a fresh verdict as a pair with `id`.
    pub fn judged_rivals(&self, id: SkillId) -> impl Iterator<Item = (SkillId, &PairVerdict)> {
        let Base { file, pairs_by_stamp, .. } = &*self.verdicts.base;
        let own = if file.pairs.is_empty() { None } else { self.stamp(id) };
        let found = own.and_then(|own| pairs_by_stamp.get(own)).into_iter().flatten();
        found.filter_map(move |&at| {
            let verdict = &file.pairs[at];
            let theirs = verdict.pair.iter().find(|&stamp| Some(stamp) != own)?;
            Some((self.verdicts.skill_with(theirs)?, verdict))
        })
    }
}
