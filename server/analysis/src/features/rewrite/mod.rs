//! Rewrites a description from its author's own material.
//!
//! The author's sentences stay. Each addition and removal answers a finding, and is tried on the
//! library before it is made.

pub mod benchmark;
mod bystanders;
pub(super) mod exclusions;
mod rounds;
mod structure;
mod triggers;
mod work;

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

pub(super) use bystanders::Bystanders;
pub use bystanders::Flip;
pub(super) use work::Work;

use self::rounds::{best, rounds};
use crate::base::prose::count;
use crate::base::span::Edit;
use crate::features::trigger_tests::draft::{self, Draft};
use crate::features::trigger_tests::holdout;
use crate::features::trigger_tests::run::{Judge, Run, Score};
use crate::library::requests::{self, Request};
use crate::library::{Entry, SkillId};
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::lint::risks::{Mode, Risk};
use crate::predict::Analysis;
use crate::syntax::skill::Skill;

pub const MOST_ROUNDS: usize = 5;

/// The fewest authored requests of which some are held back.
const ENOUGH_TO_HOLD: usize = 10;

#[derive(Default)]
pub struct Options<'a> {
    /// Requests to get right, beside those of the trigger-test files. They are never held back.
    pub given: Vec<Request>,
    /// Whether to go on for up to [`MOST_ROUNDS`], and not stop after one.
    pub iterate: bool,
    /// What decides each round's tests in the router's place.
    pub judge: Option<&'a dyn Judge>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Rewrite {
    pub id: SkillId,
    /// The listing as it was, and as it is rewritten.
    pub before: String,
    pub after: String,
    /// In the skill's file. Absent when the description is left alone.
    pub edit: Option<Edit>,
    pub changes: Vec<Change>,
    /// What only the author can supply.
    pub needs: Vec<String>,
    /// The suite before and after: authored requests, and drafted ones where a side has under five.
    pub runs: [Run; 2],
    pub risks: [[Risk; 6]; 2],
    /// Other skills' tests that pass now, and would fail.
    pub broken: Vec<Flip>,
    /// The description as it was, then each round.
    pub rounds: Vec<Round>,
    /// The position in `rounds` of the one that was kept.
    pub kept: usize,
    /// The requests that no round learned from.
    pub held_out: Vec<Request>,
    /// Why the judge cut the rounds short.
    pub error: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    pub text: String,
    /// The id of the rule that it answers.
    pub finding: &'static str,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Moved,
    TriggerAdded,
    TriggerRemoved,
    ExclusionAdded,
    FirstResponseAdded,
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            "moved",
            "added trigger",
            "removed trigger",
            "added exclusion",
            "added First response",
        ];
        f.pad(names[*self as usize])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Round {
    /// On the requests that it could learn from.
    pub learned: Score,
    pub held_out: Score,
    /// How many changes it has, counted from the start.
    pub changes: usize,
}

impl Rewrite {
    /// One round, decided by the router.
    pub fn new(analysis: &Analysis, id: SkillId) -> Self {
        Self::with(analysis, id, &Options::default())
    }

    pub fn with(analysis: &Analysis, id: SkillId, options: &Options<'_>) -> Self {
        let analysis = &analysis.without_verdicts();
        let cx = Context::new(analysis, id);
        let filed = requests::authored(cx.entry);
        let authored = options.given.iter().chain(&filed).unique_by(|request| &request.text);
        let authored = authored.filter(|_| cx.is_offered()).cloned().collect_vec();
        let mut held_out = Vec::new();
        if options.iterate && authored.len() >= ENOUGH_TO_HOLD {
            held_out = holdout::choose(&authored, 0);
            held_out.retain(|request| !options.given.contains(request));
        }
        let shown = holdout::hide(analysis, &held_out);
        let suite = completed(&shown, id, authored.clone());
        let lessons = suite.iter().filter(|request| !held_out.contains(request)).cloned().collect();
        let bystanders = Bystanders::new(&shown, id);
        let mut history =
            rounds(Work::new(shown, id, lessons, &bystanders), &suite, &held_out, options);

        let scores =
            history.iter().map(|(work, run)| Round::of(work, run, &held_out)).collect_vec();
        let error = history.iter().find_map(|(_, run)| run.error()).map(str::to_owned);
        let answered = history.iter().take_while(|(_, run)| run.error().is_none()).count();
        let kept = best(&scores[..answered]);
        let first_run = history[0].1.clone();
        let (work, run) = history.swap_remove(kept);
        let [old, new] = [cx.skill, work.skill()].map(|skill| skill.source.head());
        let edit = (old != new).then(|| Edit::between(old, new));
        let after = analysis.with_edits(&Vec::from_iter(edit.clone().map(|edit| (id, edit))));
        let mut broken = match (&edit, held_out.is_empty()) {
            (None, _) => Vec::new(),
            (_, true) => bystanders.flipped(&after, None),
            (_, false) => Bystanders::new(analysis, id).flipped(&after, None),
        };
        broken.retain(|flip| !flip.passes);
        Self {
            id,
            before: cx.skill.listing.clone(),
            after: work.skill().listing.clone(),
            edit,
            needs: obstacle(&cx)
                .map_or_else(|| structure::needs(&work, analysis), |why| vec![why.into()]),
            changes: work.changes,
            runs: [first_run, run],
            risks: risks(analysis, &after, id, &authored),
            broken,
            rounds: scores,
            kept,
            held_out,
            error,
        }
    }

    /// The rewrite as a fix, whose title shows its predicted effect.
    pub fn fix(&self) -> Option<Fix> {
        let [before, after] = self.runs.each_ref().map(Run::score);
        let mut title = format!("Rewrite the description ({}", count(self.changes.len(), "change"));
        if before != after {
            title += &format!("; tests {} → {after}", before.passed);
        }
        if !self.broken.is_empty() {
            title += &format!("; fails {} of other skills", count(self.broken.len(), "test"));
        }
        Some(Fix::new(FixKind::Wording, title + ")", self.id, self.edit.clone()?))
    }
}

/// Why a skill's description can't be rewritten.
fn obstacle(cx: &Context<'_>) -> Option<&'static str> {
    if !cx.is_offered() {
        Some(draft::why_not_offered(cx))
    } else if cx.entry.place.read_only {
        Some("This is an installed skill. Copy it into the workspace to change it.")
    } else {
        let is_editable = cx.skill.edit_listing(&format!("{} .", cx.skill.listing)).is_some();
        (!is_editable).then_some("Mend the frontmatter first: `check --fix` may do it.")
    }
}

/// `authored`, with drafted requests for each side that has under five.
fn completed(analysis: &Analysis, id: SkillId, mut authored: Vec<Request>) -> Vec<Request> {
    let lacks = |requests: &[Request], side: bool| {
        requests.iter().filter(|request| request.should_fire == side).count() < draft::PER_SIDE
    };
    if lacks(&authored, true) || lacks(&authored, false) {
        for drafted in Draft::new(analysis, id).requests() {
            let is_new =
                authored.iter().all(|known| !known.text.eq_ignore_ascii_case(&drafted.text));
            if is_new && lacks(&authored, drafted.should_fire) {
                authored.push(drafted);
            }
        }
    }
    authored
}

fn risks(before: &Analysis, after: &Analysis, id: SkillId, authored: &[Request]) -> [[Risk; 6]; 2] {
    let of = |analysis: &Analysis| {
        let cx = Context::with_requests(analysis, id, authored.to_vec());
        cx.risks(&cx.findings())
    };
    // An edited skill no longer knows its body's lines, and a rewrite can't change a dropout.
    let mut skill = Skill::clone(after.skill(id));
    skill.body.late_rule = None;
    let edited = Entry { skill: Arc::new(skill), ..after.entry(id).clone() };
    let (old, mut new) = (of(before), of(&after.with([(id, edited)])));
    new[Mode::F5 as usize] = old[Mode::F5 as usize].clone();
    [old, new]
}
