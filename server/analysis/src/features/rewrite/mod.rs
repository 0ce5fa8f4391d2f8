//! Rewrites a description, round by round, and keeps the round that does best.
//!
//! With no model, the author's sentences stay and a round only quotes. With one, the model
//! drafts, and is then asked about requests that it wasn't shown.

pub mod benchmark;
mod bystanders;
mod drafting;
mod quoting;
mod rounds;

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

pub(super) use bystanders::Bystanders;
pub use bystanders::Flip;
pub(super) use quoting::Work;

use self::rounds::{Step, best};
use crate::base::prose::count;
use crate::base::span::Edit;
use crate::features::trigger_tests::draft::{self, Draft};
use crate::features::trigger_tests::holdout;
use crate::features::trigger_tests::run::{Judge, Run, Score};
use crate::features::writing::Writer;
use crate::hosts::HostSet;
use crate::hosts::listing::description_limit;
use crate::library::requests::{self, Request};
use crate::library::{Entry, SkillId};
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::lint::risks::{Mode, Risk};
use crate::lint::rules::RuleId;
use crate::predict::Analysis;
use crate::predict::conflict::Class;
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
    /// Whether to add a First response line. The strict profile always does.
    pub first_response: bool,
    pub drafting: Option<Drafting<'a>>,
}

/// The model that drafts each round and judges it.
pub struct Drafting<'a> {
    pub writer: &'a dyn Writer,
    /// The skill's whole file.
    pub text: &'a str,
    /// A limit on the listing, below the host's.
    pub most_characters: Option<usize>,
}

impl Drafting<'_> {
    fn limit(&self, cx: &Context<'_>) -> usize {
        // A description that every host takes now stays so.
        let portable = description_limit(HostSet::default()).max(cx.skill.listing.chars().count());
        self.most_characters.unwrap_or(portable).min(cx.limit())
    }
}

impl Options<'_> {
    fn most_rounds(&self) -> usize {
        if self.iterate { MOST_ROUNDS } else { 1 }
    }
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
    /// Why the judge or the model cut the rounds short.
    pub error: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    pub text: String,
    /// The id of the rule that it answers, or `wording` where a model names none.
    pub finding: &'static str,
    pub reason: String,
}

impl Change {
    fn new(
        kind: ChangeKind,
        text: impl Into<String>,
        rule: RuleId,
        reason: impl Into<String>,
    ) -> Self {
        Self { kind, text: text.into(), finding: rule.as_str(), reason: reason.into() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Reworded,
    TriggerAdded,
    TriggerRemoved,
    ExclusionAdded,
    FirstResponseAdded,
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            "reworded",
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
    /// How many of other skills' tests a model saw it take.
    pub breaks: usize,
}

impl Rewrite {
    /// One round, decided by the router.
    pub fn new(analysis: &Analysis, id: SkillId) -> Self {
        Self::with(analysis, id, &Options::default())
    }

    pub fn with(analysis: &Analysis, id: SkillId, options: &Options<'_>) -> Self {
        let cx = Context::new(analysis, id);
        let filed = requests::authored(cx.entry);
        let authored = options.given.iter().chain(&filed).unique_by(|request| &request.text);
        let authored = if cx.is_offered() { authored.cloned().collect_vec() } else { Vec::new() };
        let mut held_out = Vec::new();
        if (options.iterate || options.drafting.is_some()) && authored.len() >= ENOUGH_TO_HOLD {
            held_out = holdout::choose(&authored, 0);
            held_out.retain(|request| !options.given.contains(request));
        }
        let shown = holdout::hide(analysis, &held_out);
        let suite = completed(&shown, id, authored.clone());
        let lessons = suite.iter().filter(|request| !held_out.contains(request)).cloned().collect();
        let work = Work::new(shown, id, lessons);
        let obstacle = obstacle(&cx);
        let (mut history, error) = match (obstacle, &options.drafting) {
            (Some(_), _) => (vec![Step::of(work, &suite, options.judge)], None),
            (None, Some(drafting)) => drafting::rounds(&work, &suite, drafting, options),
            (None, None) => {
                let mut history = rounds::by_quoting(work, &suite, options);
                let error = history.last().and_then(|step| step.run.error()).map(str::to_owned);
                if error.is_some() && history.len() > 1 {
                    history.pop();
                }
                (history, error)
            }
        };
        let scores = history.iter().map(|step| Round::of(step, &held_out)).collect_vec();
        let kept = match (&options.drafting, options.judge) {
            (Some(drafting), _) => {
                // A description that has to be shortened is no candidate itself.
                let is_too_long = cx.skill.listing.chars().count() > drafting.limit(&cx);
                best(&scores, usize::from(is_too_long))
            }
            (None, Some(_)) => best(&scores, 0),
            // An edit makes verdicts stale, so with no judge the rounds' scores can't be compared.
            (None, None) => scores.len() - 1,
        };
        let first_run = history[0].run.clone();
        let Step { work, run, taken } = history.swap_remove(kept);

        let [old, new] = [cx.skill, work.analysis.skill(id)].map(|skill| skill.source.head());
        let edit = (old != new).then(|| Edit::between(old, new));
        let after = analysis.with_edits(&Vec::from_iter(edit.clone().map(|edit| (id, edit))));
        let mut broken = match edit {
            Some(_) if options.drafting.is_none() => Bystanders::new(analysis, id).flipped(&after),
            _ => taken,
        };
        broken.retain(|flip| !flip.passes);
        Self {
            id,
            before: cx.skill.listing.clone(),
            after: work.listing().to_owned(),
            edit,
            needs: obstacle.map_or_else(|| needs(&work, &run, options), |why| vec![why.into()]),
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

    /// The rewrite as a fix.
    pub fn fix(&self) -> Option<Fix> {
        let mut title = format!("Rewrite the description ({}", count(self.changes.len(), "change"));
        if !self.broken.is_empty() {
            title += &format!("; may fail {} of other skills", count(self.broken.len(), "test"));
        }
        Some(Fix::new(FixKind::Wording, title + ")", self.id, self.edit.clone()?))
    }
}

/// What the rewrite left undone.
fn needs(work: &Work, run: &Run, options: &Options<'_>) -> Vec<String> {
    let cx = work.context();
    let mut needs = Vec::new();
    if cx.skill.parts.statement.is_empty() {
        needs.push(
            "Open with a sentence on what the skill does: it says only when to use it.".into(),
        );
    }
    for conflict in cx.conflicts() {
        let name = cx.label_of(conflict.b);
        needs.extend(conflict.class.map(|class| match class {
            Class::Duplicate => {
                format!("It does the same job as `{name}`: merge the two, or give each its own.")
            }
            Class::Overlap => {
                format!("It competes with `{name}`: choose which of the two takes the requests that they share.")
            }
        }));
    }
    if options.drafting.is_some() {
        return needs;
    }
    let unverified = run.score().unverified_failures;
    if unverified > 0 {
        needs.push(format!(
            "It is only predicted to have {}, so it isn't changed for that. Verify first.",
            count(unverified, "failure")
        ));
    }
    needs.push(
        "With no language model, a rewrite only quotes phrases that you wrote. With one, it can reword \
         or shorten the description, and cover requests that it hasn't seen."
            .into(),
    );
    needs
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
