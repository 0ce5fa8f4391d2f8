//! Asks a model the questions that are due, and records each answer as it arrives.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rayon::prelude::*;
use skill_analysis::prose::{and_list, count};
use skill_analysis::verify::{Answers, Batching, Plan, Question, Rejection, RequestItem};
use skill_analysis::{Analysis, Evidence, SkillId};

use super::ask::{Chooser, Failure, Limits, Model, Prompt, Source};
use super::verdicts;

/// The first answer, and two more to find a majority.
const MOST_ROUNDS: usize = 3;

/// After this many calls in a row fail, no more are made.
const PATIENCE: usize = 4;

pub const DEFAULT_JOBS: usize = 4;

pub enum Asker {
    /// It reads many requests or pairs in one prompt.
    Model(Box<dyn Model>),
    Chooser(Box<dyn Chooser>),
}

impl Asker {
    pub fn source(&self) -> Source {
        match self {
            Self::Model(model) => model.source(),
            Self::Chooser(chooser) => chooser.source(),
        }
    }

    /// What is due for these skills, of all that it can be asked.
    pub fn plan(&self, analysis: &Analysis, skills: &[SkillId]) -> Plan {
        match self {
            Self::Model(_) => Plan::new(analysis, skills, Evidence::Judged),
            Self::Chooser(chooser) => {
                let mut plan = Plan::new(analysis, skills, chooser.evidence());
                plan.requests.retain(|request| chooser.takes(request));
                plan.pairs.clear();
                plan
            }
        }
    }
}

pub struct Verification<'a> {
    pub asker: &'a Asker,
    /// The workspace whose verdicts file is written.
    pub root: &'a Path,
    pub skills: &'a [SkillId],
    pub batch: usize,
    pub jobs: usize,
    pub most_calls: usize,
    pub limits: Limits<'a>,
    /// Hears how many calls are made, and how many are known to be needed.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// What a run did.
#[derive(Debug, Default)]
pub struct Outcome {
    pub calls: usize,
    /// As the service counted them, or else our estimate for the prompts.
    pub tokens: usize,
    pub answers: usize,
    /// Each way in which a call failed, with how often.
    pub failures: BTreeMap<String, usize>,
    /// Each reason that an item of a good reply stayed open, with how often.
    pub left_open: BTreeMap<String, usize>,
    /// Whether calls were still due when the cap was reached.
    pub is_capped: bool,
    failures_in_a_row: usize,
    has_given_up: bool,
    finished: usize,
}

impl Outcome {
    /// Counts a reply's answers, and the items that it left open.
    pub fn add(&mut self, answers: &Answers) {
        self.answers += answers.verdicts.requests.len() + answers.verdicts.pairs.len();
        for cause in &answers.left_open {
            *self.left_open.entry(cause.clone()).or_default() += 1;
        }
    }

    /// One sentence for each way in which calls failed.
    pub fn errors(&self) -> impl Iterator<Item = String> {
        self.failures.iter().map(|(cause, times)| format!("{cause} ({})", count(*times, "call")))
    }

    /// One sentence for each reason that items stayed open.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let sentence = |(cause, times): (&String, &usize)| {
            format!("{} left open: {cause}", count(*times, "question"))
        };
        self.left_open.iter().map(sentence)
    }
}

enum Call<'a> {
    Prompt(&'a dyn Model, Question),
    Request(&'a dyn Chooser, RequestItem),
}

impl Verification<'_> {
    /// What `plan` will cost, and what goes where.
    pub fn announcement(&self, analysis: &Analysis, plan: &Plan) -> String {
        let calls = self.calls(analysis, plan);
        let tokens = calls.iter().map(|call| match call {
            Call::Prompt(_, question) => Some(question.tokens()),
            Call::Request(..) => None,
        });
        let cost = due(plan, calls.len(), tokens.sum());
        let destination = self.asker.source().destination;
        format!("{cost}. The names, descriptions and tests go to {destination}")
    }

    /// Gives the library with its new verdicts. A failed call is in the outcome, and is no error.
    pub fn run(&self, analysis: &Analysis) -> Result<(Analysis, Outcome)> {
        // A file that can't be written is better found before any call is paid for.
        let mut analysis = self.reread(analysis)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).build()?;
        let outcome = Mutex::new(Outcome::default());
        for round in 0..MOST_ROUNDS {
            let mut plan = self.asker.plan(&analysis, self.skills);
            if round > 0 {
                // What failed isn't asked again in this run; only what needs a majority is.
                plan.requests.retain(RequestItem::is_repeat);
                plan.pairs.clear();
            }
            let calls = self.calls(&analysis, &plan);
            let total = locked(&outcome).calls + calls.len();
            let make = |call| self.make(&analysis, call, &outcome, total);
            let Some((first, rest)) = calls.split_first() else { break };
            if round == 0 {
                (self.progress)(0, total.min(self.most_calls));
            }
            // Alone, so that a wrong key costs one call, and a service can cache the list.
            make(first)?;
            pool.install(|| rest.par_iter().with_max_len(1).try_for_each(make))?;
            analysis = self.reread(&analysis)?;
        }
        Ok((analysis, outcome.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }

    fn reread(&self, analysis: &Analysis) -> Result<Analysis> {
        Ok(analysis.with_verdicts(Arc::new(verdicts::change(self.root, |file| file)?)))
    }

    fn calls(&self, analysis: &Analysis, plan: &Plan) -> Vec<Call<'_>> {
        match self.asker {
            Asker::Model(model) => {
                let questions =
                    plan.questions(analysis, Batching { size: self.batch, controls: true });
                questions.into_iter().map(|question| Call::Prompt(&**model, question)).collect()
            }
            Asker::Chooser(chooser) => {
                plan.requests.iter().map(|item| Call::Request(&**chooser, item.clone())).collect()
            }
        }
    }

    fn make(
        &self,
        analysis: &Analysis,
        call: &Call<'_>,
        outcome: &Mutex<Outcome>,
        total: usize,
    ) -> Result<()> {
        {
            let mut outcome = locked(outcome);
            if outcome.has_given_up || (self.limits.is_cancelled)() {
                return Ok(());
            }
            if outcome.calls == self.most_calls {
                outcome.is_capped = true;
                return Ok(());
            }
            outcome.calls += 1;
        }
        let name = self.asker.source().name;
        let mut tokens = 0;
        let result = match call {
            Call::Prompt(model, question) => {
                ask(*model, analysis, question, self.limits, &mut tokens)
            }
            Call::Request(chooser, item) => {
                chooser.choose(analysis, item, self.limits).map(|chosen| {
                    let mut answers = Answers::default();
                    answers.verdicts.requests.push(item.verdict(
                        analysis,
                        chosen,
                        chooser.evidence(),
                        &name,
                    ));
                    answers
                })
            }
        };
        let mut outcome = locked(outcome);
        outcome.tokens += tokens;
        outcome.finished += 1;
        (self.progress)(outcome.finished, total.min(self.most_calls));
        match result {
            Ok(answers) => {
                verdicts::record(self.root, &answers.verdicts)?;
                outcome.add(&answers);
                outcome.failures_in_a_row = 0;
            }
            Err(Failure { cause, is_final }) => {
                *outcome.failures.entry(format!("`{name}` {cause}")).or_default() += 1;
                outcome.failures_in_a_row += 1;
                outcome.has_given_up |= is_final || outcome.failures_in_a_row >= PATIENCE;
            }
        }
        Ok(())
    }
}

/// Puts one question to a model. `tokens` is set once it has replied, usefully or not.
pub fn ask(
    model: &dyn Model,
    analysis: &Analysis,
    question: &Question,
    limits: Limits<'_>,
    tokens: &mut usize,
) -> Result<Answers, Failure> {
    let reply =
        model.ask(Prompt { opening: &question.opening, closing: &question.closing }, limits)?;
    *tokens = reply.tokens.unwrap_or_else(|| question.tokens());
    question.read(analysis, &reply.text, &model.source().name).map_err(|rejection| Failure {
        cause: format!("gave nothing to record: {rejection}"),
        is_final: rejection == Rejection::TooWeak,
    })
}

/// "12 requests and 3 pairs to ask (2 of them stale): 2 calls, about 4,000 tokens".
pub fn due(plan: &Plan, calls: usize, tokens: Option<usize>) -> String {
    let kinds = [(plan.requests.len(), "request"), (plan.pairs.len(), "pair")];
    let kinds = kinds.iter().filter(|(number, _)| *number > 0);
    let mut text = and_list(kinds.map(|&(number, noun)| count(number, noun))) + " to ask";
    if plan.stale() > 0 {
        text += &format!(" ({} stale)", plan.stale());
    }
    text += &format!(": {}", count(calls, "call"));
    if let Some(tokens) = tokens {
        text += &format!(", about {} tokens", tokens.next_multiple_of(100));
    }
    text
}

fn locked(outcome: &Mutex<Outcome>) -> MutexGuard<'_, Outcome> {
    outcome.lock().unwrap_or_else(PoisonError::into_inner)
}
