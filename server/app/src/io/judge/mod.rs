//! A command of the user's that decides, in the router's place, which skill a request fires.
//!
//! The command comes from a flag or the user's environment. No workspace can name one.

mod cache;
mod question;

use std::env;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;
use skill_analysis::prose::{count, quote};
use skill_analysis::trigger_tests::run::{Judge, Observation, Run, Status};
use skill_analysis::verify::RequestItem;
use skill_analysis::{Analysis, Evidence, FIRES, SkillId};

use self::cache::Cache;
use self::question::Question;
use crate::io::ask::{Chooser, Failure, Limits, Source, process};
use crate::io::options::Common;
use crate::io::output;

/// How often each request is put to the judge.
const TRIES: usize = 3;

/// After this many requests in a row get no answer, the judge isn't called again.
const PATIENCE: usize = 4;

/// Holds the command for a `--judge` that names none.
const VARIABLE: &str = "SKILL_ANALYZER_JUDGE";

#[derive(clap::Args)]
pub struct Flags {
    /// Let a command decide: it reads the skill list and a request, and prints a name or "none"
    /// [default: $SKILL_ANALYZER_JUDGE]
    #[arg(long, value_name = "COMMAND")]
    judge: Option<Option<String>>,
    /// Stop a call of the judge after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "judge",
          value_parser = clap::value_parser!(u32).range(1..))]
    judge_timeout: u32,
    /// How many calls of the judge run at once
    #[arg(long, value_name = "N", default_value_t = 4, requires = "judge",
          value_parser = clap::value_parser!(u8).range(1..=32))]
    judge_jobs: u8,
}

/// The program and its arguments. It reads a list and one request, and prints a name or "none".
pub struct JudgeCommand(Vec<String>);

impl JudgeCommand {
    /// The command that `--judge` was given, or else the one in the user's environment.
    pub fn new(given: Option<&str>) -> Result<Self> {
        let line = given.map(str::to_owned).or_else(|| env::var(VARIABLE).ok());
        let line =
            line.with_context(|| format!("--judge needs a command, or one in {VARIABLE}"))?;
        process::words(&line).map(Self).context("cannot read the judge's command")
    }

    fn ask(&self, question: &Question, limits: Limits<'_>) -> Result<Option<SkillId>, Failure> {
        let printed = process::run(process::command(&self.0), &question.text, limits)?.output()?;
        question.read(&printed).ok_or_else(|| {
            if printed.trim().is_empty() {
                return Failure::new("printed nothing");
            }
            let printed = quote(&printed);
            Failure::new(format!("printed {printed}, which is neither a listed skill nor \"none\""))
        })
    }
}

impl Chooser for JudgeCommand {
    fn source(&self) -> Source {
        Source { name: "judge".into(), destination: format!("the command `{}`", self.0[0]) }
    }

    fn evidence(&self) -> Evidence {
        Evidence::Judged
    }

    fn choose(
        &self,
        analysis: &Analysis,
        request: &RequestItem,
        limits: Limits<'_>,
    ) -> Result<Option<SkillId>, Failure> {
        self.ask(&Question::new(analysis, request.owners[0].0, &request.text), limits)
    }
}

/// The judge of `test` and `rewrite`, which asks each request three times and caches the answers.
pub struct CommandJudge {
    command: JudgeCommand,
    timeout: Duration,
    cache: Cache,
    pool: rayon::ThreadPool,
    /// How many more times the first requests may be asked, each time with a new description.
    later_rounds: usize,
    announced: AtomicBool,
    failures_in_a_row: AtomicUsize,
    given_up: AtomicBool,
}

impl Flags {
    /// The judge, if one is asked for.
    pub fn open(&self, common: &Common, later_rounds: usize) -> Result<Option<CommandJudge>> {
        let Some(given) = &self.judge else { return Ok(None) };
        let command = JudgeCommand::new(given.as_deref())?;
        Ok(Some(CommandJudge {
            cache: Cache::open(&command.0, !common.no_cache),
            command,
            timeout: Duration::from_secs(self.judge_timeout.into()),
            pool: rayon::ThreadPoolBuilder::new().num_threads(self.judge_jobs.into()).build()?,
            later_rounds,
            announced: AtomicBool::new(false),
            failures_in_a_row: AtomicUsize::new(0),
            given_up: AtomicBool::new(false),
        }))
    }
}

impl CommandJudge {
    /// Says how many calls these requests will take. Only the first announcement is made.
    pub fn announce<'a>(
        &self,
        analysis: &Analysis,
        requests: impl IntoIterator<Item = (SkillId, &'a str)>,
    ) {
        if self.announced.swap(true, Relaxed) {
            return;
        }
        let keys = requests.into_iter().flat_map(|(id, request)| {
            self.cache.keys::<TRIES>(&Question::new(analysis, id, request).text)
        });
        let keys = keys.collect_vec();
        let (cached, new): (Vec<u128>, Vec<u128>) =
            keys.iter().unique().partition(|&&key| self.cache.get(key).is_some());
        let mut plan = format!(
            "{} of `{}` to make: {}, {TRIES} times each, with {} cached",
            count(new.len(), "call"),
            self.command.0[0],
            count(keys.len() / TRIES, "request"),
            count(cached.len(), "answer"),
        );
        if self.later_rounds > 0 {
            plan += &format!("; then at most {} for the rewrite", keys.len() * self.later_rounds);
        }
        output::note(plan);
    }

    /// Asks one question [`TRIES`] times, or until a call fails.
    fn observe(
        &self,
        question: &Question,
        id: SkillId,
        bar: &ProgressBar,
    ) -> Result<Observation, String> {
        let mut choices = Vec::new();
        for key in self.cache.keys::<TRIES>(&question.text) {
            let cached = self.cache.get(key).and_then(|answer| question.read(&answer));
            choices.push(cached.map_or_else(|| self.ask(question, key), Ok)?);
            bar.inc(1);
        }
        let times = |choice: Option<SkillId>| choices.iter().filter(|&&it| it == choice).count();
        let winner = choices.iter().max_by_key(|&&choice| (times(choice), choice != Some(id)));
        Ok(Observation {
            rate: times(Some(id)) as f32 / TRIES as f32,
            winner: winner.copied().flatten(),
        })
    }

    fn ask(&self, question: &Question, key: u128) -> Result<Option<SkillId>, String> {
        if self.given_up.load(Relaxed) {
            return Err("the judge wasn't asked, as its earlier calls failed".into());
        }
        let limits = Limits { timeout: self.timeout, is_cancelled: &|| false };
        match self.command.ask(question, limits) {
            Ok(choice) => {
                self.failures_in_a_row.store(0, Relaxed);
                self.cache.put(key, question.name(choice));
                Ok(choice)
            }
            Err(failure) => {
                if self.failures_in_a_row.fetch_add(1, Relaxed) + 1 >= PATIENCE {
                    self.given_up.store(true, Relaxed);
                }
                Err(format!("the judge `{}` {}", self.command.0[0], failure.cause))
            }
        }
    }
}

impl Judge for CommandJudge {
    fn decide(
        &self,
        analysis: &Analysis,
        id: SkillId,
        requests: &[&str],
    ) -> Vec<Result<Observation, String>> {
        self.announce(analysis, requests.iter().map(|&request| (id, request)));
        let questions = requests.iter().map(|it| Question::new(analysis, id, it)).collect_vec();
        let bar = output::progress_bar("Asking the judge", questions.len() * TRIES);
        let each = questions.par_iter().with_max_len(1);
        self.pool.install(|| each.map(|question| self.observe(question, id, &bar)).collect())
    }
}

/// Reports each way in which the judge failed, once.
pub fn report_errors<'a>(runs: impl IntoIterator<Item = &'a Run>) {
    let outcomes = runs.into_iter().flat_map(|run| &run.outcomes);
    let failed = outcomes.filter(|outcome| outcome.status == Status::Error);
    let reasons = failed.map(|outcome| outcome.reason.as_str()).collect_vec();
    let times = reasons.iter().counts();
    for reason in reasons.iter().unique() {
        output::error(format_args!("{reason} ({})", count(times[reason], "request")));
    }
}

/// How far the judge bore out the predictions, and how many requests it left unanswered.
pub fn summary<'a>(runs: impl IntoIterator<Item = &'a Run>) -> String {
    let outcomes = runs.into_iter().flat_map(|run| &run.outcomes).collect_vec();
    let seen = outcomes.iter().filter_map(|it| Some((it.observed?, it.probability))).collect_vec();
    if seen.is_empty() {
        return "The judge decided no request.".into();
    }
    let differ = seen.iter().filter(|(rate, odds)| (*rate >= FIRES) != (*odds >= FIRES)).count();
    let mut summary = format!(
        "The judge decided {}, {TRIES} times each, and differs from the router on {differ}.",
        count(seen.len(), "request"),
    );
    if seen.len() < outcomes.len() {
        let unanswered = count(outcomes.len() - seen.len(), "request");
        summary += &format!(" It left {unanswered} unanswered, which no score counts.");
    }
    summary
}
