//! How every skill fired over many transcripts, and where one probably should have.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::listing::{self, Listing};
use super::scene::{is_real, is_small_talk};
use super::turns::{Opener, Turn};
use crate::base::text;
use crate::library::{SkillId, requests};
use crate::predict::{Analysis, Query};

/// How many requests are routed at once.
const BATCH: usize = 64;

/// A request with fewer content words is a miss only if it is one of the triggers.
const FEWEST_WORDS: usize = 3;

/// These bound the memory: misses for one skill, names of unknown skills, and remembered hashes.
const MOST_MISSES: usize = 10;
const MOST_STRANGERS: usize = 1_000;
const MOST_REMEMBERED: usize = 200_000;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Usage {
    /// The requests that an agent answered.
    pub requests: usize,
    /// By [`SkillId`]. Copies are counted on the one that stands for them.
    pub skills: Vec<Counts>,
    /// How often skills from outside the library fired.
    pub strangers: BTreeMap<String, usize>,
    /// Whether any transcript lists the skills on offer.
    pub has_listings: bool,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Counts {
    /// The turns in which the agent chose it.
    pub fired: usize,
    /// The turns in which the user typed its command.
    pub typed: usize,
    /// Whether some transcript lists it.
    pub was_offered: bool,
    /// The turns in which it probably should have fired.
    pub missed: usize,
    /// The likeliest of those, one for each wording, best first.
    pub misses: Vec<Miss>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Miss {
    pub request: String,
    pub file: Arc<str>,
    pub line: usize,
    pub turn: usize,
    /// The predicted probability that it fires the skill.
    pub probability: f32,
    /// The skill that loaded.
    pub instead: Option<String>,
    /// Whether the skill's trigger tests have it.
    pub is_saved: bool,
}

pub struct Tally<'a> {
    analysis: &'a Analysis,
    least_probability: f32,
    usage: Usage,
    session: Session,
    waiting: Vec<Waiting>,
    /// Hashes of the ids of the turns that were counted.
    counted: FxHashSet<u64>,
    /// By a hash of the request: the skill that it is for.
    routed: FxHashMap<u64, Option<(SkillId, f32)>>,
}

#[derive(Default)]
struct Session {
    file: Arc<str>,
    number: usize,
    loaded: Arc<FxHashSet<SkillId>>,
    offer: Option<Offer>,
}

/// The skills that the last listing shows were on offer.
struct Offer {
    /// The listing's line, and how many of its skills are forgotten.
    version: (usize, usize),
    skills: Arc<FxHashSet<SkillId>>,
}

/// A request that isn't routed yet.
struct Waiting {
    miss: Miss,
    loaded: Arc<FxHashSet<SkillId>>,
    offered: Option<Arc<FxHashSet<SkillId>>>,
}

impl<'a> Tally<'a> {
    /// A request is a miss when a skill that didn't load has at least this probability.
    pub fn new(analysis: &'a Analysis, least_probability: f32) -> Self {
        Self {
            analysis,
            least_probability,
            usage: Usage { skills: vec![Counts::default(); analysis.len()], ..Usage::default() },
            session: Session::default(),
            waiting: Vec::new(),
            counted: FxHashSet::default(),
            routed: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, file: &Arc<str>, turn: Turn, list: Option<&Listing>) {
        let analysis = self.analysis;
        if (&self.session.file, self.session.number) != (file, turn.session) {
            self.session =
                Session { file: file.clone(), number: turn.session, ..Session::default() };
        }
        if let Some(list) = list {
            self.note_offer(list);
        }
        if self.counted.len() >= MOST_REMEMBERED {
            self.counted.clear();
        }
        // A resumed session starts with a copy of the old one.
        let key = turn.id.as_ref().map(|id| FxBuildHasher.hash_one((id, &turn.request)));
        let is_new = key.is_none_or(|key| self.counted.insert(key));
        let step = usize::from(is_new);

        let typed = turn.typed().filter_map(|name| listing::find(analysis, name, list));
        let typed = typed.unique().collect_vec();
        for &id in &typed {
            self.usage.skills[id].typed += step;
            Arc::make_mut(&mut self.session.loaded).insert(id);
        }
        let loads = turn.loads.iter().filter(|it| it.refusal.is_none() && is_real(analysis, it));
        let loads = loads.filter(|load| turn.typed().all(|name| name != load.name)).collect_vec();
        for load in &loads {
            match listing::find(analysis, &load.name, list) {
                Some(id) if typed.contains(&id) => {}
                Some(id) => {
                    self.usage.skills[id].fired += step;
                    Arc::make_mut(&mut self.session.loaded).insert(id);
                }
                None if self.usage.strangers.len() < MOST_STRANGERS => {
                    *self.usage.strangers.entry(load.name.clone()).or_default() += step;
                }
                None => {}
            }
        }

        // A load may answer the request that the agent was still working on.
        if turn.opener == Opener::Queued
            && let Some(earlier) = self.waiting.last_mut()
            && (&earlier.miss.file, earlier.miss.turn + 1) == (file, turn.number)
        {
            earlier.loaded = self.session.loaded.clone();
        }

        let is_typed = turn.typed().next().is_some();
        if !is_new || !turn.is_answered || turn.request.is_empty() || is_typed {
            return;
        }
        if self.waiting.len() == BATCH {
            self.route();
        }
        self.usage.requests += 1;
        let miss = Miss {
            instead: loads.first().map(|load| load.name.clone()),
            request: turn.request,
            file: file.clone(),
            line: turn.line,
            turn: turn.number,
            probability: 0.0,
            is_saved: false,
        };
        let offered = match &self.session.offer {
            Some(offer) if list.is_some_and(|list| list.is_whole) => Some(offer.skills.clone()),
            _ => None,
        };
        self.waiting.push(Waiting { miss, loaded: self.session.loaded.clone(), offered });
    }

    pub fn finish(mut self) -> Usage {
        self.route();
        self.usage
    }

    fn note_offer(&mut self, list: &Listing) {
        let version = (list.line, list.forgotten.len());
        if self.session.offer.as_ref().is_some_and(|offer| offer.version == version) {
            return;
        }
        let analysis = self.analysis;
        let names = list.skills.keys().filter(|name| !list.forgotten.contains(*name));
        let listed = names.filter_map(|name| listing::find(analysis, name, Some(list)));
        let unlisted = analysis.ids().filter(|&id| list.never_shows(analysis.entry(id)));
        let offered: FxHashSet<SkillId> = listed.chain(unlisted).collect();
        offered.iter().for_each(|&id| self.usage.skills[id].was_offered = true);
        self.usage.has_listings |= list.is_whole;
        self.session.offer = Some(Offer { version, skills: Arc::new(offered) });
    }

    fn route(&mut self) {
        if self.routed.len() >= MOST_REMEMBERED {
            self.routed.clear();
        }
        let waiting = std::mem::take(&mut self.waiting);
        let key = |it: &str| FxBuildHasher.hash_one(it);
        let texts = waiting.iter().map(|it| it.miss.request.as_str()).unique();
        let new = texts.filter(|it| !self.routed.contains_key(&key(it)) && !is_small_talk(it));
        for query in Query::build(&new.collect_vec(), self.analysis.embedder()) {
            let best = self.analysis.predictor().route(&query, None, 1).into_iter().next();
            let best = best.filter(|it| it.reliable && it.probability >= self.least_probability);
            let best = best.filter(|it| self.stands_alone(&query, it.skill));
            self.routed.insert(key(&query.text), best.map(|it| (it.skill, it.probability)));
        }
        for Waiting { miss, loaded, offered } in &waiting {
            let Some(&Some((id, probability))) = self.routed.get(&key(&miss.request)) else {
                continue;
            };
            let id = self.analysis.standing_copy(id);
            // A skill that has loaded once stays in the conversation.
            if !loaded.contains(&id) && offered.as_ref().is_none_or(|it| it.contains(&id)) {
                self.record(id, Miss { probability, ..miss.clone() });
            }
        }
    }

    /// "Run it again" leans on the turns before it, and fits many skills by chance.
    fn stands_alone(&self, query: &Query, id: SkillId) -> bool {
        text::content_stems(&query.text, query.language).len() >= FEWEST_WORDS
            || self.analysis.trigger_keys(id).contains(&text::normalise(&query.text))
    }

    fn record(&mut self, id: SkillId, miss: Miss) {
        let key = text::normalise(&miss.request);
        let tests = requests::authored(self.analysis.entry(id));
        let test = tests.iter().find(|test| text::normalise(&test.text) == key);
        if test.is_some_and(|test| !test.should_fire) {
            return;
        }
        let Counts { missed, misses, .. } = &mut self.usage.skills[id];
        *missed += 1;
        if misses.iter().all(|known| text::normalise(&known.request) != key) {
            misses.push(Miss { is_saved: test.is_some(), ..miss });
            misses.sort_by(|a, b| {
                a.is_saved.cmp(&b.is_saved).then(b.probability.total_cmp(&a.probability))
            });
            misses.truncate(MOST_MISSES);
        }
    }
}
