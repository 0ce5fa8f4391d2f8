//! Asking a model which skill each request loads, as `verify` does, and recording nothing.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Writer;
use crate::base::text::one_line;
use crate::features::trigger_tests::run::{Judge, Observation};
use crate::features::verify::{Batching, Plan, RequestItem};
use crate::library::SkillId;
use crate::library::requests::authored;
use crate::predict::Analysis;

/// The most of each rival's tests that a new description is tried on.
const TESTS_PER_RIVAL: usize = 12;

/// The most requests in one prompt.
const BATCH: usize = 80;

/// Decides trigger tests by putting them to a model.
pub struct ModelJudge<'a>(pub &'a dyn Writer);

/// The skill that was chosen for each request. One that the model left open is absent.
pub struct Choices(FxHashMap<String, Option<SkillId>>);

impl Choices {
    /// `requests` are put with the list that the host of `id` shows. A fresh verdict isn't asked again.
    pub fn ask<'a>(
        writer: &dyn Writer,
        analysis: &Analysis,
        id: SkillId,
        requests: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, String> {
        let mut chosen = FxHashMap::default();
        let mut plan = Plan::default();
        for text in requests.into_iter().map(one_line).unique() {
            if let Some(verdict) = analysis.verdict(&text, Some(id)).fresh() {
                chosen.insert(text, analysis.winner(verdict));
                continue;
            }
            let mut item = RequestItem::unlabelled(analysis, &text, analysis.main_host(id));
            // A list that has to be cut keeps an item's owners.
            item.owners.push((analysis.standing_copy(id), true));
            plan.requests.push(item);
        }
        // Their order must not give their labels away.
        plan.requests.sort_by_cached_key(|item| xxh3_64(item.text.as_bytes()));
        let questions = plan.questions(analysis, Batching { size: BATCH, controls: false });
        // All are put before any is read, so that a file of questions gets them together.
        let replies =
            questions.iter().map(|question| writer.write(&question.prompt())).collect_vec();
        for (question, reply) in questions.iter().zip(replies) {
            let answers =
                question.read(analysis, &reply?, "").map_err(|fault| fault.to_string())?;
            for verdict in answers.verdicts.requests {
                chosen.insert(verdict.request.clone(), analysis.winner(&verdict));
            }
        }
        Ok(Self(chosen))
    }

    pub fn goes_to(&self, analysis: &Analysis, request: &str, id: SkillId) -> bool {
        self.0.get(&one_line(request)) == Some(&Some(analysis.standing_copy(id)))
    }
}

impl Judge for Choices {
    fn decide(
        &self,
        analysis: &Analysis,
        id: SkillId,
        requests: &[&str],
    ) -> Vec<Result<Observation, String>> {
        let decide = |request: &&str| {
            let winner = *self.0.get(&one_line(request)).ok_or("the model gave no answer")?;
            Ok(Observation { rate: f32::from(self.goes_to(analysis, request, id)), winner })
        };
        requests.iter().map(decide).collect()
    }
}

impl Judge for ModelJudge<'_> {
    fn decide(
        &self,
        analysis: &Analysis,
        id: SkillId,
        requests: &[&str],
    ) -> Vec<Result<Observation, String>> {
        match Choices::ask(self.0, analysis, id, requests.iter().copied()) {
            Ok(choices) => choices.decide(analysis, id, requests),
            Err(cause) => vec![Err(cause); requests.len()],
        }
    }
}

/// The tests that should fire each of these skills.
pub fn rivals_tests(analysis: &Analysis, rivals: &[SkillId]) -> Vec<(SkillId, String)> {
    let tests = rivals.iter().flat_map(|&rival| {
        let firing = authored(analysis.entry(rival)).into_iter().filter(|test| test.should_fire);
        firing.take(TESTS_PER_RIVAL).map(move |test| (rival, test.text))
    });
    tests.collect()
}
