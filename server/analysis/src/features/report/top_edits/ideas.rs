//! The edits worth trying, and how each is made.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::{State, Totals, cost, costly};
use crate::base::severity::Severity;
use crate::features::compare::Resolution;
use crate::features::report::advice::{Advice, Fate};
use crate::library::{Entry, SkillId};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::risks::Level;
use crate::lint::rules::{Rule, RuleId, pairs};
use crate::predict::Analysis;
use crate::predict::conflict::{Band, Conflict};
use crate::syntax::description::{TriggerKind, edit};
use crate::syntax::skill::Skill;

/// How many triggers a merge moves to the skill that stays.
const TRIGGERS_MOVED: usize = 5;

/// How many of a skill's findings of one rule are asked for a fix.
const FINDINGS_ASKED: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Idea {
    /// Merge two skills, or else reword them.
    Settle(SkillId, SkillId),
    /// Apply the fix for one of a skill's findings of a rule.
    Mend(SkillId, RuleId),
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
    let group = |id| state.analysis.standing_copy(id);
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
            let own =
                state.findings.get(&id).map(|findings| crate::lint::assessment::health(findings));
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
    pub fn make(&self, analysis: &Analysis) -> Option<Made> {
        match *self {
            // A finding can outlive the rival that it names, when too many had to be checked again.
            Self::Settle(a, b) if [a, b].iter().any(|&id| analysis.skill(id).refusal.is_some()) => {
                None
            }
            Self::Settle(a, b) => settle(analysis, a, b),
            Self::Mend(id, rule) => mend(analysis, id, rule.rule()),
        }
    }
}

impl Made {
    fn of(analysis: &Analysis, skills: Vec<SkillId>, fix: Fix) -> Self {
        let edited = fix
            .edits
            .iter()
            .map(|(id, edit)| (*id, with_skill(analysis, *id, analysis.skill(*id).edited(edit))));
        Self { entries: edited.collect(), title: fix.title, skills, merge: None }
    }

    pub fn edited(&self) -> impl Iterator<Item = SkillId> {
        self.entries.iter().map(|(id, _)| *id)
    }
}

fn mend(analysis: &Analysis, id: SkillId, rule: &Rule) -> Option<Made> {
    let cx = Context::new(analysis, id);
    let findings = rule.findings(&cx).into_iter();
    let worst = findings.sorted_by(|a, b| b.severity.cmp(&a.severity)).take(FINDINGS_ASKED);
    let mut fixes = worst.flat_map(|finding| cx.fixes(&finding));
    let fix = fixes.find(|fix| matches!(fix.kind, FixKind::Safe | FixKind::Wording))?;
    let title = format!("In {}: {}", cx.skill.name, fix.title);
    Some(Made::of(analysis, vec![id], Fix { title, ..fix }))
}

/// A merge gains most and is hardest to undo. So it needs high confidence, or medium where no
/// wording parts the two.
fn settle(analysis: &Analysis, a: SkillId, b: SkillId) -> Option<Made> {
    let conflict = Conflict::new(analysis, a, b);
    let Advice { fate, confidence, .. } = Advice::new(analysis, &conflict);
    let merged = |floor| match fate {
        Some(fate) if confidence >= floor => Some(merge(analysis, fate, &conflict)),
        _ => None,
    };
    merged(Level::High).or_else(|| {
        let resolution = Resolution::new(analysis, a, b);
        let band = |overlap| Band::of(overlap, &analysis.config().bands);
        let is_parted = resolution.overlap_after.is_some_and(|after| band(after) < Band::Fail);
        let merged = if is_parted { None } else { merged(Level::Medium) };
        merged.or_else(|| reword(analysis, resolution))
    })
}

fn reword(analysis: &Analysis, resolution: Resolution) -> Option<Made> {
    let Conflict { a, b, .. } = resolution.conflict;
    Some(Made::of(analysis, vec![a, b], resolution.fix?))
}

fn merge(analysis: &Analysis, fate: Fate, conflict: &Conflict) -> Made {
    let Fate { stays, goes } = fate;
    let cx = Context::new(analysis, stays);
    let gone = analysis.skill(goes);
    let triggers = gone.parts.triggers.iter().zip(analysis.trigger_keys(goes));
    let moved = triggers.filter(|(trigger, key)| {
        matches!(trigger.kind, TriggerKind::Quoted | TriggerKind::Listed)
            && !analysis.trigger_keys(stays).contains(key)
    });
    let moved = moved.map(|(trigger, _)| trigger.text.clone()).take(TRIGGERS_MOVED).collect_vec();
    let widened = (!moved.is_empty()).then(|| edit::add_triggers(&cx.skill.listing, &moved));
    let widened =
        widened.and_then(|listing| cx.reword(&listing)).map(|edit| cx.skill.edited(&edit));

    let emptied = analysis.installs().copies(goes).iter();
    let emptied = emptied.map(|&id| (id, Skill::unreadable("", String::new())));
    let skills = widened.map(|skill| (stays, skill)).into_iter().chain(emptied);
    Made {
        title: format!(
            "Merge {} into {} (overlap {})",
            analysis.label(goes),
            analysis.label(stays),
            conflict.pair.overlap
        ),
        skills: vec![stays, goes],
        entries: skills.map(|(id, skill)| (id, with_skill(analysis, id, skill))).collect(),
        merge: Some(fate),
    }
}

fn with_skill(analysis: &Analysis, id: SkillId, skill: Skill) -> Entry {
    Entry { skill: Arc::new(skill), ..analysis.entry(id).clone() }
}
