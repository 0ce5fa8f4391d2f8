//! The requests with which to test that a skill fires when it should, and only then.

use itertools::Itertools;
use serde::Serialize;

use crate::base::prose::count;
use crate::features::trigger_tests::draft::Draft;
use crate::features::trigger_tests::holdout;
use crate::library::SkillId;
use crate::library::requests::{self, Origin, Request};
use crate::predict::Analysis;

/// How many requests a side should have.
const LEAST: usize = 8;
const MOST: usize = 10;
const RUNS: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Plan {
    pub should_trigger: Vec<Prompt>,
    pub should_not_trigger: Vec<Prompt>,
    /// How often to run each.
    pub runs: usize,
    /// What the author has to supply.
    pub needs: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Prompt {
    pub query: String,
    pub origin: Origin,
    /// Kept for choosing between descriptions, and never used to write one.
    pub held_out: bool,
}

impl Plan {
    /// The skill's own trigger tests come first, then drafted ones.
    pub(super) fn new(analysis: &Analysis, id: SkillId) -> Self {
        let entry = analysis.entry(id);
        let draft = Draft::sized(analysis, id, MOST);
        let requests = [requests::authored(entry), draft.requests()].concat();
        let side = |should_fire| {
            let side = requests.iter().filter(|request| request.should_fire == should_fire);
            let side = side.take(MOST).cloned().collect_vec();
            let held = holdout::choose(&side, 0);
            let prompt = |request: &Request| Prompt {
                query: request.text.clone(),
                origin: request.origin,
                held_out: held.contains(request),
            };
            side.iter().map(prompt).collect_vec()
        };
        let should_trigger = side(true);
        let should_not_trigger = side(false);
        let sides = [
            (should_trigger.len(), "that should fire it: real tasks, with a user's own details"),
            (should_not_trigger.len(), "with its keywords that need something else"),
        ];
        let lacking = sides.into_iter().filter(|(size, _)| *size < LEAST);
        let asks = lacking
            .map(|(size, what)| format!("Write {} {what}.", count(LEAST - size, "more request")));
        let is_offered = !entry.manual_only() && !entry.skill.listing.trim().is_empty();
        let needs = if is_offered { asks.collect() } else { draft.needs };
        Self { should_trigger, should_not_trigger, runs: RUNS, needs }
    }
}
