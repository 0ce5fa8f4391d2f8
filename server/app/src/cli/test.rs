//! The `test` command: runs trigger tests, or drafts them.

use std::collections::HashMap;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use serde::Serialize;
use skill_analysis::changes::{Changes, StaleQuestion};
use skill_analysis::prose::count;
use skill_analysis::trigger_tests::draft::Draft;
use skill_analysis::trigger_tests::run::{Judge, Run};
use skill_analysis::trigger_tests::saving::{self, Saved};
use skill_analysis::writing::ModelJudge;
use skill_analysis::{Analysis, Request, SkillId, authored_requests};

use super::subject;
use crate::io::options::{Common, Format};
use crate::io::output::{self, Status};
use crate::io::project::Project;
use crate::io::writer::{self, CommandWriter};
use crate::io::{files, judge};
use crate::render::page::Page;
use crate::render::test::{Results, show_overview, show_rows};
use crate::render::versioned;

#[derive(clap::Args)]
pub struct Args {
    /// Skills' names, folders or files [default: every skill with trigger tests]
    #[arg(value_name = "SKILL")]
    skills: Vec<String>,
    /// Draft five requests that should fire each skill, and five near misses
    #[arg(long)]
    generate: bool,
    /// Add the drafted requests to each skill's trigger-test file
    #[arg(long, requires = "generate")]
    write: bool,
    /// Run only the tests that are new, or whose result may have changed, since this git revision
    #[arg(long, value_name = "REF", conflicts_with_all = ["generate", "judge"])]
    since: Option<String>,
    /// Which failures give exit status 1 [default: any, or verified with --since]
    #[arg(long, value_enum, value_name = "FAILURES")]
    fail_on: Option<FailOn>,
    /// With several suites, show every test, and not only what goes wrong
    #[arg(long, short)]
    all: bool,
    #[command(flatten)]
    judge: judge::Flags,
    #[command(flatten)]
    writer: writer::Flags,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    /// Those that are only predicted too
    Any,
    /// Those that a real model confirms, or that need none
    Verified,
    Never,
}

pub fn run(mut args: Args) -> Result<Status> {
    args.common.is_shared = args.write;
    let judge = args.judge.open(&args.common, 0)?;
    let writer = args.writer.open()?;
    ensure!(
        writer.is_none() || args.generate,
        "here a model only drafts, with --generate; `verify` has one run the tests"
    );
    ensure!(
        writer.is_none() || judge.is_none(),
        "a model that writes also judges; leave out --judge"
    );
    let wanted = args.skills.iter().map(String::as_str).collect_vec();
    let (project, named) = Project::with_skills(&args.common, &wanted)?;
    let analysis = &project.analysis;
    let mut ids = named.into_iter().unique().collect_vec();
    if ids.is_empty() {
        // Tests are drafted for the skills that have none, and run for those that have some.
        let is_due = |&id: &SkillId| {
            if args.generate {
                analysis.entry(id).suites.is_empty() && analysis.standing_copy(id) == id
            } else {
                !analysis.entry(id).suites.is_empty()
            }
        };
        ids = project.reported.iter().copied().filter(is_due).collect();
        ensure!(
            args.generate || !ids.is_empty(),
            "no skill has trigger tests; draft some with `test SKILL --generate`"
        );
        ensure!(!ids.is_empty(), "every skill has trigger tests; name the one to draft more for");
    }
    let affected = args.since.as_deref().map(|since| affected(&project, since)).transpose()?;
    if let Some(affected) = &affected {
        ids.retain(|id| affected.contains_key(id));
    }
    let suite_of = |id| match &affected {
        Some(affected) => (None, affected[&id].clone()),
        None => suite(analysis, id, args.generate),
    };
    if let Some(judge) = &judge {
        let suites = ids.iter().map(|&id| (id, suite(analysis, id, args.generate).1)).collect_vec();
        let texts = suites.iter().flat_map(|(id, all)| all.iter().map(|it| (*id, &*it.text)));
        judge.announce(analysis, texts);
    }
    let judge = judge.as_ref().map(|judge| judge as &dyn Judge);

    let bar = output::progress_bar("Testing skills", ids.len());
    if judge.is_some() {
        // The judge draws its own.
        bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }
    let runs = ids
        .iter()
        .map(|&id| {
            let (draft, run) = match &writer {
                Some(writer) => drafted_by(writer, analysis, id)?,
                None => {
                    let (draft, requests) = suite_of(id);
                    (draft, Run::new(analysis, id, requests, judge))
                }
            };
            Ok((id, (draft, run)))
        })
        .inspect(|_| bar.inc(1))
        .collect::<Vec<Result<_>>>();
    drop(bar);
    if let Some(writer) = &writer
        && writer.is_waiting()?
    {
        return Ok(Status::Success);
    }
    let (runs, failures): (Vec<_>, Vec<_>) = runs.into_iter().partition_result();
    failures.iter().for_each(|error| output::error(format_args!("{error:#}")));
    let judged = runs.iter().map(|(_, (_, run))| run);
    judge::report_errors(judged.clone());
    let problems = ids.iter().flat_map(|&id| saving::problems(analysis.entry(id)));
    problems.unique().for_each(output::error);
    let suites = runs
        .iter()
        .map(|(id, (draft, run))| Suite::new(analysis, *id, draft.as_ref(), run))
        .collect_vec();
    let passed = suites.iter().map(|suite| suite.results.score.passed).sum();
    let failed = runs.iter().map(|(_, (_, run))| run.failures().count()).sum();
    let unverified_failures = suites.iter().map(|it| it.results.score.unverified_failures).sum();
    let report = Report { passed, failed, unverified_failures, suites };
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => {
            let page = report.show(&args);

            let page = match judge {
                Some(_) => page.finish_with(&judge::summary(judged)),
                None => page.finish_with(report.footer(&args)),
            };
            output::text(out, &page)?;
        }
        Format::Json => output::json(out, &versioned(&project, &report))?,
    }

    let is_sound = |id: SkillId| saving::problems(analysis.entry(id)).next().is_none();
    for (id, (draft, _)) in runs.iter().filter(|(id, _)| args.write && is_sound(*id)) {
        let cases = draft.as_ref().map(Draft::labelled).unwrap_or_default();
        let saved = saving::add_tests(analysis.entry(*id), &cases).map_err(|error| anyhow!(error));
        match saved.and_then(|saved| files::save_tests(&saved).map(|()| saved)) {
            Ok(Saved { added: 0, path, .. }) => {
                output::note(format_args!("nothing to add to {path}"))
            }
            Ok(saved) => {
                output::note(format_args!("added {} to {}", count(saved.added, "test"), saved.path))
            }
            Err(error) => output::error(format_args!("{error:#}")),
        }
    }
    let usual = if args.since.is_some() { FailOn::Verified } else { FailOn::Any };
    let counted = match args.fail_on.unwrap_or(usual) {
        FailOn::Any => failed,
        FailOn::Verified => failed - unverified_failures,
        FailOn::Never => 0,
    };
    // A draft is no test until its author has saved it.
    Ok(if counted > 0 && !args.generate { Status::Failed } else { Status::Success })
}

/// A model's draft, and how it goes when the model is asked afresh.
fn drafted_by(
    writer: &CommandWriter,
    analysis: &Analysis,
    id: SkillId,
) -> Result<(Option<Draft>, Run)> {
    let entry = analysis.entry(id);
    let draft = Draft::by_model(analysis, id, &subject::text(entry)?, writer);
    let draft =
        draft.map_err(|error| anyhow!("no tests were drafted for {}: {error}", entry.path))?;
    let run = Run::new(analysis, id, draft.requests(), Some(&ModelJudge(writer)));
    Ok((Some(draft), run))
}

/// By skill, the tests that are new since a revision, that pass or fail where they didn't, or whose
/// verdict has gone stale.
fn affected(project: &Project, revision: &str) -> Result<HashMap<SkillId, Vec<Request>>> {
    let (_, before) = project.at_revision(revision)?;
    let changes = Changes::new(&before, &project.analysis);
    let turned = changes.tests.iter().filter(|test| {
        test.before.as_ref().is_none_or(|before| before.status != test.after.status)
    });
    let turned = turned.map(|test| (test.skill, &test.after.request.text));
    let stale = changes.stale.iter().filter_map(|stale| match &stale.question {
        StaleQuestion::Request { skill, text } => Some((*skill, text)),
        StaleQuestion::Pair(_) => None,
    });
    let requests = |(id, texts): (SkillId, Vec<&String>)| {
        let mut requests = authored_requests(project.analysis.entry(id));
        requests.retain(|request| texts.contains(&&request.text));
        (id, requests)
    };
    Ok(turned.chain(stale).into_group_map().into_iter().map(requests).collect())
}

/// A skill's own tests, or a draft if one is asked for or it has none.
fn suite(analysis: &Analysis, id: SkillId, generate: bool) -> (Option<Draft>, Vec<Request>) {
    let entry = analysis.entry(id);
    let is_drafted = generate || entry.suites.is_empty() || entry.manual_only();
    let draft = is_drafted.then(|| Draft::new(analysis, id));
    let requests = draft.as_ref().map_or_else(|| authored_requests(entry), Draft::requests);
    (draft, requests)
}

#[derive(Serialize)]
struct Report<'a> {
    passed: usize,
    failed: usize,
    /// How many of the failures are only predicted.
    unverified_failures: usize,
    suites: Vec<Suite<'a>>,
}

#[derive(Serialize)]
struct Suite<'a> {
    skill: &'a str,
    path: &'a str,
    /// Whether the requests were drafted, and not read from a file.
    drafted: bool,
    #[serde(flatten)]
    results: Results<'a>,
    needs: &'a [String],
}

impl<'a> Suite<'a> {
    fn new(analysis: &'a Analysis, id: SkillId, draft: Option<&'a Draft>, run: &'a Run) -> Self {
        let mut results = Results::new(analysis, run);
        for (row, case) in
            results.results.iter_mut().zip(draft.iter().flat_map(|draft| &draft.cases))
        {
            row.why = Some(&case.why);
        }
        Self {
            skill: &analysis.skill(id).name,
            path: &analysis.entry(id).path,
            drafted: draft.is_some(),
            results,
            needs: draft.map_or(&[], |draft| &draft.needs),
        }
    }
}

impl Report<'_> {
    fn footer(&self, args: &Args) -> &'static str {
        if self.unverified_failures > 0 && args.since.is_some() {
            "Most failures that are only predicted pass with a real model. `verify` asks one."
        } else if self.unverified_failures > 0 {
            "Most failures that are only predicted pass with a real model. `verify` asks one, and\n\
             `--fail-on verified` leaves them out of the exit status."
        } else if self.suites.iter().any(|suite| suite.results.score.unverified > 0) {
            "A predicted result is the local router's guess. `verify` asks a real model."
        } else {
            "No result here rests on a prediction."
        }
    }

    fn show(&self, args: &Args) -> Page {
        let mut page =
            Page::text(if args.generate { "Drafted trigger tests" } else { "Trigger tests" });
        if let Some(revision) = &args.since {
            let tests = self.suites.iter().map(|suite| suite.results.results.len()).sum();
            let tests = count(tests, "test");
            page.paragraph(&format!("The change since {revision} bears on {tests}."));
        }
        let is_overview =
            self.suites.len() > 1 && !args.all && !args.generate && args.since.is_none();
        if is_overview {
            let suites = self.suites.iter().map(|it| (it.skill, &it.results)).collect_vec();
            show_overview(&mut page, &suites);
        }
        let in_full = if is_overview { &[][..] } else { &self.suites };
        for Suite { skill, path, drafted, results, needs } in in_full {
            page.heading(&format!("{skill} ({path})"));
            if *drafted && !args.generate && !results.results.is_empty() {
                page.paragraph("It has no trigger-test file, so these are drafted from its text and its rivals'.");
            }
            show_rows(&mut page, &results.results);
            if args.since.is_some() {
                continue;
            }
            if results.score.total > 0 {
                page.paragraph(&format!("{} pass; {}.", results.score, results.verdict));
            } else if *drafted && results.results.is_empty() {
                page.paragraph("No request could be drafted, so nothing was run.");
            }
            page.list(*needs);
        }
        if self.suites.len() > 1 {
            let passed = self.passed;
            let unverified = self.unverified_failures;
            let failed = self.failed - unverified;
            page.heading(&format!(
                "{}: {passed} passed, {failed} failed, {unverified} unverified",
                count(self.suites.len(), "suite")
            ));
        }
        if args.generate && !args.write && self.passed + self.failed > 0 {
            page.paragraph(
                "`--write` saves them. Read them first: once saved, they count as your own.",
            );
        }
        page
    }
}
