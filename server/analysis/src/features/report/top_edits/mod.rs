//! The few edits that would raise a library's health most.
//!
//! The findings say what each edit could gain at best. Only the most promising are made, on a view
//! of the library, and the skills around them are checked again. Each edit is tried on top of those
//! before it, so their gains add up.

mod ideas;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::ideas::{Idea, Made};
use super::advice::Fate;
use crate::library::SkillId;
use crate::lint::assessment::{self, Assessment};
use crate::lint::finding::Finding;
use crate::lint::rules::heuristics;
use crate::predict::Analysis;
use crate::syntax::skill::Skill;

/// How many ideas are tried at a time.
const BATCH: usize = 8;

/// How many are tried for one place in the list, however large the library is.
const TRIES: usize = 32;

/// How many skills are checked again after one edit. In a huge cluster the gain is thus too low.
const CHECKED: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub struct TopEdit {
    pub title: String,
    /// The skills that it is about.
    pub skills: Vec<SkillId>,
    pub changes: Vec<Change>,
    /// Present when two skills become one.
    pub merge: Option<Fate>,
    /// How many findings fewer there are, not counting hints.
    pub findings_cleared: usize,
    /// The rise in the library's health.
    pub gain: f64,
    /// The library's health after this edit and those before it.
    pub health_after: f64,
}

/// The lines of one file that an edit changes. They are whole fields, so `after` is valid YAML.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub skill: SkillId,
    pub before: String,
    pub after: String,
    /// The listing before and after, where that changes. It is free of YAML's quotes and escapes.
    pub listing: Option<[String; 2]>,
}

/// The library with the edits so far, and the findings of each skill that counts.
struct State<'a> {
    analysis: Analysis,
    findings: BTreeMap<SkillId, Cow<'a, [Finding]>>,
}

/// An idea that was made, and what came of it.
struct Tried {
    made: Made,
    /// The new findings of the skills that were checked again.
    findings: Vec<(SkillId, Vec<Finding>)>,
}

/// What an edit does for the library. Health stops at 0, so the points say more of a bad skill.
#[derive(Clone, Copy)]
struct Effect {
    gain: f64,
    points: i64,
    cleared: i64,
}

/// At most `most` edits, in the order to make them. `counted` has one copy of each skill.
pub fn of(analysis: &Analysis, counted: &[&Assessment], most: usize) -> Vec<TopEdit> {
    let findings = counted.iter().map(|found| (found.id, Cow::from(&found.findings[..])));
    let mut state = State { analysis: analysis.clone(), findings: findings.collect() };
    let mut tried = FxHashMap::<Idea, Option<Tried>>::default();
    let mut edits = Vec::new();
    while edits.len() < most {
        let Some(best) = state.best(&mut tried) else { break };
        // What was tried near this edit is stale. What failed would fail again.
        let changed = best.made.edited().collect_vec();
        let touched = best.findings.iter().map(|(id, _)| *id).chain(changed).collect_vec();
        tried.retain(|_, other| other.as_ref().is_none_or(|other| !other.touches(&touched)));
        edits.push(state.accept(best));
    }
    edits
}

impl State<'_> {
    fn best(&self, tried: &mut FxHashMap<Idea, Option<Tried>>) -> Option<Tried> {
        let totals = self.totals();
        let is_untried = |(idea, _): &(Idea, _)| !tried.contains_key(idea);
        let untried = ideas::ranked(self, totals).into_iter().filter(is_untried);
        let untried = untried.take(TRIES).collect_vec();
        let leader = |tried: &FxHashMap<Idea, Option<Tried>>| {
            let effects = tried.iter().filter_map(|(idea, outcome)| {
                let effect = self.effect(outcome.as_ref()?, totals);
                (effect.gain >= 0.0 && effect.points > 0).then_some((effect, idea.clone()))
            });
            effects.max_by(|(a, first), (b, second)| {
                a.gain.total_cmp(&b.gain).then(a.points.cmp(&b.points)).then(second.cmp(first))
            })
        };
        for batch in untried.chunks(BATCH) {
            if leader(tried).is_some_and(|(effect, _)| effect.gain >= batch[0].1) {
                break;
            }
            let outcomes = batch.par_iter().map(|(idea, _)| (idea.clone(), self.attempt(idea)));
            tried.extend(outcomes.collect::<Vec<_>>());
        }
        let (_, idea) = leader(tried)?;
        tried.remove(&idea)?
    }

    fn attempt(&self, idea: &Idea) -> Option<Tried> {
        let made = idea.make(&self.analysis)?;
        let after = self.analysis.with(made.entries.iter().cloned());
        let group = |id| self.analysis.standing_copy(id);
        let edited = made.edited().map(group).collect_vec();
        let is_against = |findings: &[Finding]| {
            findings.iter().filter_map(|found| found.rival).any(|id| edited.contains(&group(id)))
        };
        let complaining = self.findings.iter().filter(|(_, findings)| is_against(findings));
        let pass = self.analysis.config().bands.overlap[0];
        let kept = |id: &SkillId| made.merge.is_none_or(|fate| group(fate.goes) != group(*id));
        let rivals =
            made.skills.iter().copied().filter(kept).flat_map(|id| after.predictor().rivals(id));
        let close = rivals.filter(|&(_, overlap)| overlap > pass).map(|(id, _)| group(id));

        let around = made.skills.iter().copied().chain(complaining.map(|(&id, _)| id)).chain(close);
        let around = around.filter(|id| kept(id) && self.findings.contains_key(id)).unique();
        let findings = around.take(CHECKED).map(|id| (id, after.findings(id))).collect();
        Some(Tried { made, findings })
    }

    fn effect(&self, tried: &Tried, totals: Totals) -> Effect {
        let goes = tried.made.merge.and_then(|fate| self.findings.get(&fate.goes));
        let old = tried.findings.iter().map(|(id, _)| &*self.findings[id]);
        let before = Totals::of(old.chain(goes.map(|findings| &**findings)));
        let after = Totals::of(tried.findings.iter().map(|(_, findings)| &findings[..]));
        Effect {
            gain: totals.replacing(before, after).mean() - totals.mean(),
            points: before.lost - after.lost,
            cleared: before.findings - after.findings,
        }
    }

    fn accept(&mut self, tried: Tried) -> TopEdit {
        let effect = self.effect(&tried, self.totals());
        let Tried { made: Made { title, skills, entries, merge }, findings } = tried;
        let group = |id| self.analysis.standing_copy(id);
        let kept =
            entries.iter().filter(|(id, _)| merge.is_none_or(|it| group(it.goes) != group(*id)));
        let changes =
            kept.map(|(id, new)| Change::between(*id, self.analysis.skill(*id), &new.skill));
        let changes = changes.collect();

        self.analysis = self.analysis.with(entries);
        self.findings.extend(findings.into_iter().map(|(id, findings)| (id, Cow::from(findings))));
        if let Some(fate) = merge {
            self.findings.remove(&fate.goes);
        }
        TopEdit {
            title,
            skills,
            changes,
            merge,
            findings_cleared: effect.cleared.max(0) as usize,
            gain: effect.gain,
            health_after: self.totals().mean(),
        }
    }

    fn totals(&self) -> Totals {
        Totals::of(self.findings.values().map(|findings| &**findings))
    }
}

impl Tried {
    fn touches(&self, skills: &[SkillId]) -> bool {
        let checked = self.findings.iter().map(|(id, _)| *id);
        checked.chain(self.made.edited()).any(|id| skills.contains(&id))
    }
}

impl Change {
    pub fn between(skill: SkillId, old: &Skill, new: &Skill) -> Self {
        let is_reworded = old.listing != new.listing && old.frontmatter.problem.is_none();
        let listing = is_reworded.then(|| [old, new].map(|skill| skill.listing.clone()));
        let [old, new] = [old, new].map(|it| it.source.head().split_inclusive('\n').collect_vec());
        let same = |(a, b): &(&&str, &&str)| a == b;
        let mut start = old.iter().zip(&new).take_while(same).count();
        let mut end =
            old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(same).count();
        let continues = |line: &&str| line.starts_with([' ', '\t', '\r', '\n']);
        while start > 0 && [&old, &new].iter().any(|lines| lines.get(start).is_some_and(continues))
        {
            start -= 1;
        }
        while end > 0 && continues(&old[old.len() - end]) {
            end -= 1;
        }
        // An insertion takes the field before it along, so that `before` can be found.
        if start + end == old.len() {
            start = old[..start].iter().rposition(|line| !continues(line)).unwrap_or(0);
        }
        let [before, after] = [old, new].map(|lines| lines[start..lines.len() - end].concat());
        Self { skill, before, after, listing }
    }
}

/// Sums over some skills.
#[derive(Clone, Copy, Default)]
struct Totals {
    skills: i64,
    health: i64,
    /// What their findings cost, past 100 too.
    lost: i64,
    findings: i64,
}

impl Totals {
    fn of<'a>(skills: impl Iterator<Item = &'a [Finding]>) -> Self {
        let mut totals = Self::default();
        for findings in skills {
            totals.skills += 1;
            totals.health += i64::from(assessment::health(findings));
            totals.lost += costly(findings).map(cost).sum::<i64>();
            totals.findings += costly(findings).count() as i64;
        }
        totals
    }

    fn replacing(self, before: Self, after: Self) -> Self {
        let skills = self.skills - before.skills + after.skills;
        Self { skills, health: self.health - before.health + after.health, ..self }
    }

    fn mean(self) -> f64 {
        self.health as f64 / self.skills.max(1) as f64
    }
}

fn costly(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| !heuristics::is_hint(finding))
}

fn cost(finding: &Finding) -> i64 {
    finding.severity.cost().into()
}
