//! Which requests and pairs are due to be asked about.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::question::Question;
use super::{pairs, requests};
use crate::base::text::one_line;
use crate::hosts::Host;
use crate::library::SkillId;
use crate::library::requests::authored;
use crate::lint::context::Context;
use crate::lint::rules::RuleId;
use crate::predict::{Analysis, Evidence};
use crate::syntax::verdicts::{RequestVerdict, Stamp, VerdictFile};

/// How many of each skill's nearest pairs are asked about even though they pass. That is how a
/// paraphrase with no shared word is found.
const NEAREST_PAIRS: usize = 2;

/// Once one answer contradicts the author's label, this many must agree.
const MAJORITY: usize = 2;

/// The questions that have no fresh answer, in an order that groups no skill's together.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub requests: Vec<RequestItem>,
    pub pairs: Vec<PairItem>,
}

#[derive(Debug, Clone)]
pub struct RequestItem {
    pub text: String,
    /// The host whose list it is put with.
    pub host: Host,
    /// The skills that it is a test of, and whether it should fire each.
    pub owners: Vec<(SkillId, bool)>,
    pub is_stale: bool,
    /// The fresh answers so far, when it is being asked again.
    earlier: Vec<Option<Stamp>>,
    /// What its verdict will depend on, whichever skill is chosen.
    listings: Vec<Stamp>,
}

#[derive(Debug, Clone)]
pub struct PairItem {
    pub skills: [SkillId; 2],
    pub is_stale: bool,
    pub(super) stamps: [Stamp; 2],
}

/// How items are put into prompts.
#[derive(Debug, Clone, Copy)]
pub struct Batching {
    /// The most requests in one prompt. It takes half as many pairs.
    pub size: usize,
    /// Whether to mix in items with plain answers, which catch a model that is too weak.
    pub controls: bool,
}

impl Batching {
    pub const DEFAULT_SIZE: usize = 40;
}

impl Plan {
    /// What is due for these skills, to have evidence at least as good as `wanted`. Only a model
    /// that reads a list can be asked about pairs.
    pub fn new(analysis: &Analysis, skills: &[SkillId], wanted: Evidence) -> Self {
        let scope: FxHashSet<SkillId> =
            skills.iter().map(|&id| analysis.standing_copy(id)).collect();
        let in_scope = |owners: &[(SkillId, bool)]| owners.iter().any(|(id, _)| scope.contains(id));
        let tests = tests(analysis).into_iter().filter(|(_, owners)| in_scope(owners));
        let due = tests.filter_map(|((host, text), owners)| {
            RequestItem::due(analysis, text, host, owners, wanted)
        });
        let mut requests = due.collect_vec();
        requests.sort_by_cached_key(|item| (item.host, item.earlier.len(), item.key()));
        let pairs =
            if wanted == Evidence::Judged { due_pairs(analysis, &scope) } else { Vec::new() };
        Self { requests, pairs }
    }

    /// What [`Plan::new`] gives for a model that reads the list, for each of these skills alone.
    pub fn for_each(analysis: &Analysis, skills: &[SkillId]) -> Vec<Self> {
        let all = Self::new(analysis, skills, Evidence::Judged);
        let of_skill = |&id: &SkillId| {
            let id = analysis.standing_copy(id);
            let own = all.requests.iter().filter(|item| item.owners.iter().any(|it| it.0 == id));
            let pairs = due_pairs(analysis, &FxHashSet::from_iter([id]));
            Self { requests: own.cloned().collect(), pairs }
        };
        skills.iter().map(of_skill).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty() && self.pairs.is_empty()
    }

    /// How many of its items were answered before.
    pub fn stale(&self) -> usize {
        let requests = self.requests.iter().filter(|item| item.is_stale);
        requests.count() + self.pairs.iter().filter(|item| item.is_stale).count()
    }

    pub fn questions(&self, analysis: &Analysis, batching: Batching) -> Vec<Question> {
        let mut questions = Vec::new();
        for items in self.requests.chunk_by(|a, b| a.host == b.host) {
            let size = requests::batch_size(analysis, items[0].host, batching.size);
            for batch in even_chunks(items, size) {
                questions.push(requests::question(analysis, batch, batching.controls));
            }
        }
        for batch in even_chunks(&self.pairs, batching.size.div_ceil(2)) {
            questions.push(pairs::question(analysis, batch, batching.controls));
        }
        questions
    }

    /// The question that was written out under `id`, if all of its items are still due and nothing
    /// that they depend on has changed. Answering other questions in between doesn't matter.
    pub fn question(&self, analysis: &Analysis, id: &str) -> Option<Question> {
        let (first, count) = Question::span_of(id)?;
        let starts = self.requests.iter().positions(|item| item.key() == first);
        let routes = starts.filter_map(|at| self.requests[at..].get(..count));
        let routes = routes.map(|batch| requests::question(analysis, batch, false));
        let starts = self.pairs.iter().positions(|item| item.key() == first);
        let pairs = starts.filter_map(|at| self.pairs[at..].get(..count));
        let pairs = pairs.map(|batch| pairs::question(analysis, batch, false));
        routes.chain(pairs).find(|question| question.id == id)
    }
}

/// As few chunks as `size` allows, so that none is left nearly empty.
fn even_chunks<T>(items: &[T], size: usize) -> impl Iterator<Item = &[T]> {
    let count = items.len().div_ceil(size).max(1);
    items.chunks(items.len().div_ceil(count).max(1))
}

/// Every trigger test that can be asked, with the skills that it is a test of.
fn tests(analysis: &Analysis) -> BTreeMap<(Host, String), Vec<(SkillId, bool)>> {
    let mut tests: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for id in analysis.own_ids().filter(|&id| analysis.stamp(id).is_some()) {
        let owner = analysis.standing_copy(id);
        for request in authored(analysis.entry(id)) {
            let key = (analysis.main_host(owner), one_line(&request.text));
            tests.entry(key).or_default().push((owner, request.should_fire));
        }
    }
    tests
}

impl RequestItem {
    /// A request that is no skill's test, as for "which skill wins?".
    pub fn unlabelled(analysis: &Analysis, request: &str, host: Host) -> Self {
        Self::new(analysis, one_line(request), host, Vec::new())
    }

    fn new(analysis: &Analysis, text: String, host: Host, owners: Vec<(SkillId, bool)>) -> Self {
        let own = owners.iter().filter_map(|&(id, _)| analysis.stamp(id));
        let listings = own.chain(analysis.nearest_stamps(&text, host)).cloned().sorted().dedup();
        let listings = listings.collect();
        Self { text, host, owners, is_stale: false, earlier: Vec::new(), listings }
    }

    fn due(
        analysis: &Analysis,
        text: String,
        host: Host,
        owners: Vec<(SkillId, bool)>,
        wanted: Evidence,
    ) -> Option<Self> {
        let states = owners.iter().map(|&(id, _)| analysis.verdict(&text, Some(id))).collect_vec();
        let is_stale = states.iter().any(|state| state.is_stale());
        let fresh: Option<Vec<&RequestVerdict>> = states.into_iter().map(|it| it.fresh()).collect();
        let weakest = fresh.and_then(|all| all.into_iter().min_by_key(|verdict| verdict.evidence));
        let earlier = match weakest {
            Some(verdict) if verdict.evidence > wanted => return None,
            Some(verdict) if verdict.evidence == wanted => {
                if is_settled(analysis, &verdict.answers, &owners) {
                    return None;
                }
                verdict.answers.clone()
            }
            _ => Vec::new(),
        };
        Some(Self { is_stale, earlier, ..Self::new(analysis, text, host, owners) })
    }

    /// Whether it has a fresh answer already, which contradicts a label and so needs a majority.
    pub fn is_repeat(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// The verdict that `chosen` makes, with any earlier answers.
    pub fn verdict(
        &self,
        analysis: &Analysis,
        chosen: Option<SkillId>,
        evidence: Evidence,
        by: &str,
    ) -> RequestVerdict {
        let mut answers = self.earlier.clone();
        answers.push(chosen.and_then(|id| analysis.stamp(id)).cloned());
        let listings = self.listings.iter().chain(answers.iter().flatten());
        RequestVerdict {
            request: self.text.clone(),
            listings: listings.cloned().sorted().dedup().collect(),
            answers,
            evidence,
            by: by.to_owned(),
            host: self.host.id().to_owned(),
        }
    }

    /// Changes whenever an answer to it would mean something else.
    pub(super) fn key(&self) -> u32 {
        let listings = self.listings.iter().map(Stamp::as_str).join(" ");
        let times = self.earlier.len();
        xxh3_64(format!("{}\n{}\n{listings}\n{times}", self.text, self.host.id()).as_bytes()) as u32
    }
}

fn is_settled(analysis: &Analysis, answers: &[Option<Stamp>], owners: &[(SkillId, bool)]) -> bool {
    let fits_labels = |answer: &&Option<Stamp>| {
        owners
            .iter()
            .all(|&(id, should_fire)| (analysis.stamp(id) == answer.as_ref()) == should_fire)
    };
    let agreeing = answers.iter().filter(fits_labels).count();
    let against = answers.len() - agreeing;
    against == 0 || agreeing.max(against) >= MAJORITY
}

impl PairItem {
    pub(super) fn key(&self) -> u32 {
        xxh3_64(self.stamps.iter().map(Stamp::as_str).join(" ").as_bytes()) as u32
    }
}

fn due_pairs(analysis: &Analysis, scope: &FxHashSet<SkillId>) -> Vec<PairItem> {
    let pass = analysis.config().bands.overlap[0];
    let of_skill = |&id: &SkillId| {
        let cx = Context::new(analysis, id);
        let rivals = if cx.is_offered() { analysis.local().rivals(id) } else { Vec::new() };
        let mut items = Vec::new();
        for (place, (rival, overlap)) in rivals.into_iter().enumerate() {
            let is_close = place < NEAREST_PAIRS || overlap > pass;
            if is_close && !cx.excuses(RuleId::OVERLAP, rival) {
                items.extend(due_pair(analysis, id, analysis.standing_copy(rival)));
            }
        }
        items
    };
    let mut items: Vec<PairItem> = scope.par_iter().flat_map_iter(of_skill).collect();
    items.sort_by_cached_key(|item| (item.key(), item.stamps.clone(), item.skills));
    items.dedup_by(|a, b| a.stamps == b.stamps);
    items
}

fn due_pair(analysis: &Analysis, a: SkillId, b: SkillId) -> Option<PairItem> {
    let state = analysis.pair_verdict(a, b);
    let mut sides = [(analysis.stamp(a)?, a), (analysis.stamp(b)?, b)];
    // Two skills that are listed alike in every letter need no model to compare them.
    if state.fresh().is_some() || sides[0].0 == sides[1].0 {
        return None;
    }
    sides.sort();
    Some(PairItem {
        skills: sides.map(|(_, id)| id),
        is_stale: state.is_stale(),
        stamps: sides.map(|(stamp, _)| stamp.clone()),
    })
}

/// `file` without the verdicts that can't be of use again: those on requests that are no longer a
/// test, and those on pairs whose listings have changed.
pub fn without_orphans(analysis: &Analysis, mut file: VerdictFile) -> VerdictFile {
    let tests = analysis.ids().flat_map(|id| authored(analysis.entry(id)));
    let tests: FxHashSet<String> = tests.map(|request| one_line(&request.text)).collect();
    let stamps: FxHashSet<&Stamp> = analysis.ids().filter_map(|id| analysis.stamp(id)).collect();
    file.requests.retain(|verdict| tests.contains(&verdict.request));
    file.pairs.retain(|verdict| verdict.pair.iter().all(|stamp| stamps.contains(stamp)));
    file
}
