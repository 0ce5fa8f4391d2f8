//! What to switch off, so that nothing is listed twice and the rest has room.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{ClashKind, Source, SourceKind, Survey};
use crate::features::transcript::Usage;
use crate::library::SkillId;

/// How often each entry was loaded, for those that transcripts show were on offer.
#[derive(Debug, Default)]
pub struct Uses(FxHashMap<SkillId, usize>);

impl Uses {
    pub fn new(survey: &Survey<'_>, usage: &Usage) -> Self {
        let uses = |id| {
            let counts = &usage.skills[survey.analysis.standing_copy(id)];
            let uses = counts.fired + counts.typed;
            (uses > 0 || counts.was_offered || !usage.has_listings).then_some((id, uses))
        };
        Self(survey.entries().filter_map(uses).collect())
    }

    pub fn of(&self, id: SkillId) -> Option<usize> {
        self.0.get(&id).copied()
    }

    fn of_source(&self, source: &Source) -> Option<usize> {
        source.entries.iter().filter_map(|&id| self.of(id)).sum1()
    }
}

pub struct Step<'a> {
    pub source: &'a Source,
    pub reason: Reason<'a>,
}

pub enum Reason<'a> {
    /// So many of its entries have a double that stays, most of them in `other`.
    Doubled {
        entries: usize,
        other: &'a Source,
    },
    NeverFired,
    /// It was loaded this often, which is little for its size.
    LittleUsed(usize),
    /// Only its size is known.
    Large,
}

impl Survey<'_> {
    /// Best first: what is wholly doubled, and then as little else as makes the list fit.
    pub fn advice<'a>(&'a self, uses: &'a Uses) -> Vec<Step<'a>> {
        let mut plan = Plan::new(self, uses);
        plan.drop_doubles(1.0);
        let needless = plan.steps.len();
        if plan.excess() > 0 {
            plan.drop_doubles(0.5);
        }
        while plan.excess() > 0
            && let Some(at) = plan.cheapest()
        {
            let reason = match uses.of_source(&self.sources[at]) {
                Some(0) => Reason::NeverFired,
                Some(uses) => Reason::LittleUsed(uses),
                None => Reason::Large,
            };
            plan.take(at, reason);
        }
        // A large step can make earlier ones unneeded.
        for at in (needless..plan.steps.len()).rev() {
            let size = plan.steps[at].source.size;
            if plan.demand + size <= plan.limit {
                plan.demand += size;
                plan.steps.remove(at);
            }
        }
        plan.steps
    }
}

struct Plan<'a> {
    survey: &'a Survey<'a>,
    uses: &'a Uses,
    steps: Vec<Step<'a>>,
    /// By source.
    fates: Vec<Fate>,
    /// For each entry, the sources that have a copy or a duplicate of it.
    doubles: FxHashMap<SkillId, Vec<usize>>,
    demand: usize,
    limit: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Open,
    Dropped,
    /// Another source was dropped because this one does its job.
    ReliedOn,
}

impl<'a> Plan<'a> {
    fn new(survey: &'a Survey<'a>, uses: &'a Uses) -> Self {
        let mut doubles: FxHashMap<SkillId, Vec<usize>> = FxHashMap::default();
        for clash in &survey.clashes {
            if matches!(clash.kind, ClashKind::Copy | ClashKind::Duplicate(_)) {
                doubles.entry(clash.a).or_default().push(survey.owners[&clash.b]);
                doubles.entry(clash.b).or_default().push(survey.owners[&clash.a]);
            }
        }
        let (demand, limit) = survey.listing.demand().unwrap_or((usize::MAX, usize::MAX));
        let fates = vec![Fate::Open; survey.sources.len()];
        Self { survey, uses, steps: Vec::new(), fates, doubles, demand, limit }
    }

    fn excess(&self) -> usize {
        self.demand.saturating_sub(self.limit)
    }

    fn take(&mut self, at: usize, reason: Reason<'a>) {
        let source = &self.survey.sources[at];
        self.fates[at] = Fate::Dropped;
        self.demand -= source.size;
        self.steps.push(Step { source, reason });
    }

    fn candidates(&self) -> impl Iterator<Item = (usize, &'a Source)> {
        self.survey.sources.iter().enumerate().filter(|&(at, source)| {
            self.fates[at] != Fate::Dropped && source.kind != SourceKind::BuiltIn
        })
    }

    /// Drops each source of which this share has a double elsewhere, the least used first.
    fn drop_doubles(&mut self, share: f32) {
        let order = |(_, source): &(usize, &Source)| {
            let uses = self.uses.of_source(source).unwrap_or(0);
            (source.kind == SourceKind::Project, uses, source.entries.len(), Reverse(source.size))
        };
        for (at, source) in self.candidates().sorted_by_key(order) {
            let kept_double = |id: &SkillId| {
                let sources = self.doubles.get(id)?.iter();
                sources.copied().find(|&other| self.fates[other] != Fate::Dropped)
            };
            let holders = source.entries.iter().filter_map(kept_double).counts();
            let entries: usize = holders.values().sum();
            if self.fates[at] != Fate::Open
                || (entries as f32) < share * source.entries.len() as f32
            {
                continue;
            }
            let main = holders.iter().max_by_key(|&(&other, &count)| (count, Reverse(other)));
            let Some((&main, _)) = main else { continue };
            for &other in holders.keys() {
                self.fates[other] = Fate::ReliedOn;
            }
            self.take(at, Reason::Doubled { entries, other: &self.survey.sources[main] });
        }
    }

    /// The source that is least missed for the room that it frees.
    fn cheapest(&self) -> Option<usize> {
        let cost = |&(at, source): &(usize, &Source)| {
            let is_wanted = self.fates[at] == Fate::ReliedOn || source.kind == SourceKind::Project;
            let uses = self.uses.of_source(source);
            // One that no transcript speaks of counts as used once.
            let use_for_size = uses.unwrap_or(1) * 1_000_000 / source.size.max(1);
            let is_enough = source.size >= self.excess();
            if self.uses.0.is_empty() || uses == Some(0) {
                let lost = if is_enough { source.entries.len() } else { usize::MAX };
                (is_wanted, 0, lost, Reverse(source.size))
            } else {
                (is_wanted, 1 + use_for_size, 0, Reverse(source.size))
            }
        };
        self.candidates().min_by_key(cost).map(|(at, _)| at)
    }
}
