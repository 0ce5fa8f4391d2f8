//! The `verify` command: puts the open and stale questions to a real model.

mod by_file;
mod report;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use itertools::Itertools;
use skill_analysis::trigger_tests::saving;
use skill_analysis::verify::{self, Batching, Plan};
use skill_analysis::{Evidence, SkillId};

use self::report::Report;
use crate::io::ask::{self, Agent, Limits};
use crate::io::judge::JudgeCommand;
use crate::io::options::{Common, Format, result_file};
use crate::io::output::{self, Status};
use crate::io::project::Project;
use crate::io::verdicts;
use crate::io::verify::{Asker, DEFAULT_JOBS, Outcome, Verification, due};
use crate::render::versioned;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("way").args(["with", "judge", "questions", "answers", "check"]))]
pub struct Args {
    /// Skills' names, folders or files [default: all]
    #[arg(value_name = "SKILL")]
    skills: Vec<String>,
    /// The model to ask: claude-code, codex or gemini-cli (each takes :MODEL), openai:MODEL,
    /// anthropic:MODEL, or command:COMMAND [default: $SKILL_ANALYZER_WITH]
    #[arg(long, value_name = "NAME")]
    with: Option<String>,
    /// Put each request to the real Claude Code, with nothing run. It takes a call for each
    #[arg(long, conflicts_with_all = ["judge", "questions", "answers", "check"])]
    agent: bool,
    /// Ask a command that takes one request at a time, as `test --judge` does
    #[arg(long, value_name = "COMMAND")]
    judge: Option<Option<String>>,
    /// Write the questions to this file, and ask no one
    #[arg(long, value_name = "FILE", value_parser = result_file())]
    questions: Option<PathBuf>,
    /// Record the replies in this file
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Ask no one, and exit with status 1 if a verdict is stale or fails a test
    #[arg(long)]
    check: bool,
    /// Show the calls and tokens that it would take, and make none
    #[arg(long, conflicts_with_all = ["questions", "answers", "check"])]
    dry_run: bool,
    /// Make at most this many calls. The next run goes on from there
    #[arg(long, value_name = "N")]
    max_calls: Option<usize>,
    /// Requests in one prompt
    #[arg(long, value_name = "N", default_value_t = Batching::DEFAULT_SIZE as u16,
          value_parser = clap::value_parser!(u16).range(1..))]
    batch: u16,
    /// How many calls run at once
    #[arg(long, alias = "judge-jobs", value_name = "N", default_value_t = DEFAULT_JOBS as u8,
          value_parser = clap::value_parser!(u8).range(1..=32))]
    jobs: u8,
    /// Stop a call after this long
    #[arg(long, alias = "judge-timeout", value_name = "SECONDS",
          default_value_t = ask::DEFAULT_TIMEOUT.as_secs(),
          value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

impl Args {
    fn asker(&self) -> Result<Option<Asker>> {
        if self.questions.is_some() || self.answers.is_some() || self.check {
            return Ok(None);
        }
        if let Some(command) = &self.judge {
            return Ok(Some(Asker::Chooser(Box::new(JudgeCommand::new(command.as_deref())?))));
        }
        if self.agent {
            return Ok(Some(Asker::Chooser(Box::new(Agent::new(self.with.as_deref())?))));
        }
        let name = ask::chosen(self.with.as_deref());
        name.map(|name| ask::open(&name).map(Asker::Model)).transpose()
    }
}

pub fn run(mut args: Args) -> Result<Status> {
    // The verdicts are committed.
    args.common.is_shared = true;
    let asker = args.asker()?;
    let wanted = args.skills.iter().map(String::as_str).collect_vec();
    let (mut project, named) = Project::with_skills(&args.common, &wanted)?;
    // Other commands go on without a file that they can't read. This one would replace it.
    if output::erred() {
        bail!("nothing was asked or recorded; put that right first");
    }
    let skills = if named.is_empty() { project.reported.clone() } else { named };
    let problems = skills.iter().flat_map(|&id| saving::problems(project.analysis.entry(id)));
    for problem in problems.unique() {
        output::error(format_args!("{problem}; its tests are left out"));
    }

    let outcome = if let Some(file) = &args.questions {
        by_file::write_questions(&project.analysis, &skills, args.batch.into(), file)?;
        return Ok(Status::Success);
    } else if let Some(file) = &args.answers {
        by_file::record_answers(&mut project, &skills, file)?
    } else if let Some(asker) = &asker {
        ask_model(&args, asker, &mut project, &skills)?
    } else {
        if !args.check {
            advise(&args, &project, &skills)?;
        }
        Outcome::default()
    };
    outcome.errors().for_each(output::error);
    outcome.warnings().for_each(output::warning);
    if outcome.answers > 0 && args.skills.is_empty() && !output::erred() {
        let file = verdicts::change(&project.root, |file| {
            verify::without_orphans(&project.analysis, file)
        })?;
        project.analysis = project.analysis.with_verdicts(Arc::new(file));
    }

    let report = Report::new(&project.analysis, &skills, &outcome);
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &report.show())?,
        Format::Json => output::json(out, &versioned(&project, &report))?,
    }
    let fails = report.tests.failing > 0 || (args.check && report.is_stale());
    Ok(if fails && !args.dry_run { Status::Failed } else { Status::Success })
}

fn ask_model(
    args: &Args,
    asker: &Asker,
    project: &mut Project,
    skills: &[SkillId],
) -> Result<Outcome> {
    let bar = output::progress_bar("Asking", 0);
    let verification = Verification {
        asker,
        root: &project.root,
        skills,
        batch: args.batch.into(),
        jobs: args.jobs.into(),
        most_calls: args.max_calls.unwrap_or(usize::MAX),
        limits: Limits { timeout: Duration::from_secs(args.timeout), is_cancelled: &|| false },
        progress: &|done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            // A log has no bar, and still shouldn't be silent for minutes.
            if bar.is_hidden() && done > 0 && done % 10 == 0 && done < total {
                output::note(format_args!("{done} of {total} calls made"));
            }
        },
    };
    let plan = asker.plan(&project.analysis, skills);
    if !plan.is_empty() {
        output::note(verification.announcement(&project.analysis, &plan));
    }
    if args.dry_run {
        return Ok(Outcome::default());
    }
    let (analysis, outcome) = verification.run(&project.analysis)?;
    drop(bar);
    project.analysis = analysis;
    if outcome.is_capped {
        output::note("stopped at --max-calls; the next run goes on from there");
    }
    Ok(outcome)
}

/// With no model named, says what one would be asked.
fn advise(args: &Args, project: &Project, skills: &[SkillId]) -> Result<()> {
    let plan = Plan::new(&project.analysis, skills, Evidence::Judged);
    if plan.is_empty() {
        return Ok(());
    }
    let batching = Batching { size: args.batch.into(), controls: true };
    let questions = plan.questions(&project.analysis, batching);
    let tokens = questions.iter().map(|question| question.tokens()).sum();
    output::note(due(&plan, questions.len(), Some(tokens)));
    if !args.dry_run {
        bail!(
            "no model is named, so nothing was sent. Pass --with and one of {}; or write the \
             questions out with --questions FILE",
            ask::CHOICES
        );
    }
    Ok(())
}
