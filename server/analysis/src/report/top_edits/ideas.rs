//! The edits worth trying, and how each is made.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::{State, Totals, cost, costly};
use crate::conflict::{Band, Conflict};
use crate::context::Context;
use crate::debug::resolution::Resolution;
use crate::description::{TriggerKind, edit};
use crate::finding::{Finding, Fix, FixKind};
use crate::install::{Entry, SkillId};
use crate::library::Library;
use crate::report::advice::{Advice, Fate};
use crate::risks::Level;
use crate::rules::{self, Rule, pairs};
use crate::severity::Severity;
use crate::skill::Skill;

/// How many triggers a merge moves to the skill that stays.
const TRIGGERS_MOVED: usize = 5;

/// How many of a skill's findings of one rule are asked for a fix.
const FINDINGS_ASKED: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Idea {
    /// Merge two skills, or else reword them.
    Settle(SkillId, SkillId),
    /// Apply the fix for one of a skill's findings of a rule.
    Mend(SkillId, &'static str),
}

/// An idea, as changed skills.
pub(super) struct Made {
    pub title: String,
    pub skills: Vec<SkillId>,
    /// A skill that goes is here too, as an empty one.
    pub entries: Vec<(SkillId, Entry)>,
    pub merge: Option<Fate>,
}

/// Every idea, with about the most health that it could gain. Best first.
pub(super) fn ranked(state: &State<'_>, totals: Totals) -> Vec<(Idea, f64)> {
    let group = |id| state.library.standing_copy(id);
    // For each idea, the health and the points that its findings cost.
    let mut stakes = BTreeMap::<Idea, (i64, i64)>::new();
    let mut against = BTreeMap::<SkillId, i64>::new();
    let mut failing = Vec::new();
    for (&id, findings) in &state.findings {
        let lost: i64 = costly(findings).map(cost).sum();
        let is_of_pair =
            |finding: &Finding| pairs::RULES.iter().any(|rule| rule.id == finding.rule);
        let rivals = costly(findings).filter(|it| is_of_pair(it)).filter_map(|it| it.rival);
        let rivals = rivals.map(group).collect_vec();
        let ideas = costly(findings).flat_map(|finding| {
            let rival = finding.rival.map(group).filter(|rival| rivals.contains(rival));
            let settle = rival.map(|rival| Idea::Settle(id.min(rival), id.max(rival)));
            let mend = (!is_of_pair(finding)).then_some(Idea::Mend(id, finding.rule));
            settle.into_iter().chain(mend).map(move |idea| (idea, finding))
        });
        for (idea, found) in ideas.into_group_map() {
            let costs = found.iter().copied().map(cost);
            let is_pair = matches!(idea, Idea::Settle(..));
            let points = if is_pair { costs.sum() } else { costs.max().unwrap_or(0) };
            let health = lost.min(100) - (lost - points).min(100);
            if let Idea::Settle(a, b) = idea {
                *against.entry(if a == id { b } else { a }).or_default() += health;
                let is_failing = |found: &&Finding| found.severity >= Severity::High;
                failing.extend(found.iter().any(is_failing).then_some((a, b)));
            }
            let stake = stakes.entry(idea).or_default();
            *stake = (stake.0 + health, stake.1 + points);
        }
    }
    // A merge also ends every finding against the skill that goes.
    for (a, b) in failing {
        let freed = |id| {
            let own = state.findings.get(&id).map(|findings| crate::assessment::health(findings));
            let below_mean = own.map_or(0, |own| totals.mean() as i64 - i64::from(own));
            against.get(&id).copied().unwrap_or(0) + below_mean
        };
        stakes.entry(Idea::Settle(a, b)).and_modify(|stake| {
            stake.0 = stake.0.max(freed(a).min(freed(b)));
        });
    }
    let ranked = stakes.into_iter().sorted_by(|(_, a), (_, b)| b.cmp(a));
    ranked.map(|(idea, (health, _))| (idea, health as f64 / totals.skills as f64)).collect()
}

impl Idea {
    pub fn make(&self, library: &Library) -> Option<Made> {
        match *self {
            // A finding can outlive the rival that it names, when too many had to be checked again.
            Self::Settle(a, b) if [a, b].iter().any(|&id| library.skill(id).refusal.is_some()) => {
                None
            }
            Self::Settle(a, b) => settle(library, a, b),
            Self::Mend(id, rule) => mend(library, id, rules::find(rule)?, |_| true),
        }
    }
}

impl Made {
    fn of(library: &Library, skills: Vec<SkillId>, fix: Fix) -> Self {
        let edited = fix
            .edits
            .iter()
            .map(|(id, edit)| (*id, with_skill(library, *id, library.skill(*id).edited(edit))));
        Self { entries: edited.collect(), title: fix.title, skills, merge: None }
    }

    pub fn edited(&self) -> impl Iterator<Item = SkillId> {
        self.entries.iter().map(|(id, _)| *id)
    }
}

fn mend(
    library: &Library,
    id: SkillId,
    rule: &Rule,
    wanted: impl Fn(&Finding) -> bool,
) -> Option<Made> {
    let cx = Context::new(library, id);
    let findings = rule.findings(&cx).into_iter().filter(wanted);
    let worst = findings.sorted_by(|a, b| b.severity.cmp(&a.severity)).take(FINDINGS_ASKED);
    let mut fixes = worst.flat_map(|finding| cx.fixes(&finding));
    let fix = fixes.find(|fix| fix.kind != FixKind::Silence)?;
    let title = format!("In {}: {}", cx.skill.name, fix.title);
    Some(Made::of(library, vec![id], Fix { title, ..fix }))
}

/// A merge gains most and is hardest to undo. So it needs high confidence, or medium where no
/// wording parts the two.
fn settle(library: &Library, a: SkillId, b: SkillId) -> Option<Made> {
    let conflict = Conflict::new(library, a, b);
    let Advice { fate, confidence, .. } = Advice::new(library, &conflict);
    let merged = |floor| Some(merge(library, fate.filter(|_| confidence >= floor)?, &conflict));
    merged(Level::High).or_else(|| {
        let resolution = Resolution::new(library, a, b);
        let band = |overlap| Band::of(overlap, &library.config().bands);
        let is_parted = resolution.overlap_after.is_some_and(|after| band(after) < Band::Fail);
        let merged = if is_parted { None } else { merged(Level::Medium) };
        merged.or_else(|| reword(library, resolution))
    })
}

fn reword(library: &Library, resolution: Resolution) -> Option<Made> {
    let Conflict { a, b, band, ref pair, .. } = resolution.conflict;
    if band > Band::Pass {
        let [first, second] = [a, b].map(|id| &library.skill(id).name);
        let (before, after) = (pair.overlap, resolution.overlap_after?);
        let title = format!("Tell {first} and {second} apart (overlap {before} → {after})");
        return Some(Made::of(library, vec![a, b], Fix { title, ..resolution.fix? }));
    }
    // All that these two share is a trigger, so they need no exclusions.
    let giver = resolution.wordings.iter().find(|wording| !wording.gives_up.is_empty())?.skill;
    let other = library.standing_copy(if giver == a { b } else { a });
    let is_against =
        |found: &Finding| found.rival.is_some_and(|it| library.standing_copy(it) == other);
    let made = mend(library, giver, &pairs::duplicate_trigger::RULE, is_against)?;
    Some(Made { skills: vec![giver, other], ..made })
}

fn merge(library: &Library, fate: Fate, conflict: &Conflict) -> Made {
    let Fate { stays, goes } = fate;
    let (cx, gone) = (Context::new(library, stays), library.skill(goes));
    let triggers = gone.parts.triggers.iter().zip(library.trigger_keys(goes));
    let moved = triggers.filter(|(trigger, key)| {
        matches!(trigger.kind, TriggerKind::Quoted | TriggerKind::Listed)
            && !library.trigger_keys(stays).contains(key)
    });
    let moved = moved.map(|(trigger, _)| trigger.text.clone()).take(TRIGGERS_MOVED).collect_vec();
    let widened = (!moved.is_empty()).then(|| edit::add_triggers(&cx.skill.listing, &moved));
    let widened =
        widened.and_then(|listing| cx.reword(&listing)).map(|edit| cx.skill.edited(&edit));

    let emptied = library.installs().copies(goes).iter();
    let emptied = emptied.map(|&id| (id, Skill::unreadable("", String::new())));
    let skills = widened.map(|skill| (stays, skill)).into_iter().chain(emptied);
    Made {
        title: format!(
            "Merge {} into {} (overlap {})",
            gone.name, cx.skill.name, conflict.pair.overlap
        ),
        skills: vec![stays, goes],
        entries: skills.map(|(id, skill)| (id, with_skill(library, id, skill))).collect(),
        merge: Some(fate),
    }
}

fn with_skill(library: &Library, id: SkillId, skill: Skill) -> Entry {
    Entry { skill: Arc::new(skill), ..library.entry(id).clone() }
}
