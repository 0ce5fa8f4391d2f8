//! The `test` command: runs trigger tests, or drafts them.

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;
use serde::Serialize;
use skill_analysis::debug::draft::Draft;
use skill_analysis::debug::run::{self, Judge, Outcome, Run, Score};
use skill_analysis::debug::saving::{self, Saved};
use skill_analysis::install::SkillId;
use skill_analysis::library::Library;
use skill_analysis::prose::{count, percent};
use skill_analysis::queries::{self, FIRES, Origin, Request};

use super::Status;
use super::audit;
use super::common::{Common, Format};
use crate::page::Page;
use crate::project::Project;
use crate::{files, judge, output, workspace};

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
    #[command(flatten)]
    judge: judge::Flags,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Serialize)]
struct Report<'a> {
    passed: usize,
    failed: usize,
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

/// A run of a suite, as it is shown.
#[derive(Serialize)]
pub struct Results<'a> {
    #[serde(flatten)]
    pub score: Score,
    ready: bool,
    pub verdict: String,
    pub results: Vec<Row<'a>>,
}

#[derive(Serialize)]
pub struct Row<'a> {
    query: &'a str,
    should_trigger: bool,
    origin: Origin,
    pub result: run::Status,
    probability: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    observed: Option<f32>,
    winner: Option<&'a str>,
    reason: &'a str,
    /// Why a drafted request has its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<&'a str>,
}

pub fn run(args: Args) -> Result<Status> {
    let judge = args.judge.open(&args.common, 0)?;
    let wanted = args.skills.iter().map(String::as_str).collect_vec();
    let (project, named) = Project::with_skills(&args.common, &wanted)?;
    let library = &project.library;
    let mut ids = named.into_iter().unique().collect_vec();
    if ids.is_empty() {
        // Tests are drafted for the skills that have none, and run for those that have some.
        let is_due = |&id: &SkillId| match args.generate {
            true => library.entry(id).suites.is_empty() && library.standing_copy(id) == id,
            false => !library.entry(id).suites.is_empty(),
        };
        ids = project.reported.iter().copied().filter(is_due).collect();
        ensure!(
            args.generate || !ids.is_empty(),
            "no skill has trigger tests; draft some with `test SKILL --generate`"
        );
        ensure!(!ids.is_empty(), "every skill has trigger tests; name the one to draft more for");
    }
    if let Some(judge) = &judge {
        let suites = ids.iter().map(|&id| (id, suite(library, id, args.generate).1)).collect_vec();
        let texts = suites.iter().flat_map(|(id, all)| all.iter().map(|it| (*id, &*it.text)));
        judge.announce(library, texts);
    }
    let judge = judge.as_ref().map(|judge| judge as &dyn Judge);

    let bar = output::progress_bar("Testing skills", ids.len());
    if judge.is_some() {
        // The judge draws its own.
        bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }
    let runs = ids
        .iter()
        .map(|&id| (id, suite(library, id, args.generate)))
        .map(|(id, (draft, requests))| (id, (draft, Run::new(library, id, requests, judge))))
        .inspect(|_| bar.inc(1))
        .collect_vec();
    drop(bar);
    let judged = runs.iter().map(|(_, (_, run))| run);
    judge::report_errors(judged.clone());
    let problems = ids.iter().flat_map(|&id| saving::problems(library.entry(id)));
    problems.unique().for_each(output::error);
    let suites = runs
        .iter()
        .map(|(id, (draft, run))| Suite::new(library, *id, draft.as_ref(), run))
        .collect_vec();
    let passed = suites.iter().map(|suite| suite.results.score.passed).sum();
    let failed = runs.iter().map(|(_, (_, run))| run.failures().count()).sum();
    let (report, out) = (Report { passed, failed, suites }, args.common.out.as_deref());
    match args.format {
        Format::Text => {
            let page = report.show(&args);

            let page = match judge {
                Some(_) => page.finish_with(&judge::summary(judged)),
                None => page.finish(project.semantic()),
            };
            output::text(out, &page)?;
        }
        Format::Json => output::json(out, &audit::versioned(&project, &report))?,
    }

    let is_sound = |id: SkillId| saving::problems(library.entry(id)).next().is_none();
    for (id, (draft, _)) in runs.iter().filter(|(id, _)| args.write && is_sound(*id)) {
        let cases = draft.as_ref().map(Draft::labelled).unwrap_or_default();
        let saved = saving::add_tests(library.entry(*id), &cases).map_err(|error| anyhow!(error));
        match saved.and_then(|saved| save(&saved).map(|()| saved)) {
            Ok(Saved { added: 0, path, .. }) => {
                output::note(format_args!("nothing to add to {path}"))
            }
            Ok(saved) => {
                output::note(format_args!("added {} to {}", count(saved.added, "test"), saved.path))
            }
            Err(error) => output::error(format_args!("{error:#}")),
        }
    }
    // A draft is no test until its author has saved it.
    Ok(if failed > 0 && !args.generate { Status::Failed } else { Status::Success })
}

/// A skill's own tests, or a draft if one is asked for or it has none.
fn suite(library: &Library, id: SkillId, generate: bool) -> (Option<Draft>, Vec<Request>) {
    let entry = library.entry(id);
    let is_drafted = generate || entry.suites.is_empty() || entry.manual_only();
    let draft = is_drafted.then(|| Draft::new(library, id));
    let requests = draft.as_ref().map_or_else(|| queries::authored(entry), Draft::requests);
    (draft, requests)
}

/// Writes a trigger-test file, unless what is on disk isn't what the new text was made from.
pub fn save(saved: &Saved) -> Result<()> {
    if saved.added == 0 {
        return Ok(());
    }
    if saved.file.exists() {
        let (now, _) = workspace::read_text(&saved.file)
            .with_context(|| format!("cannot read {}", saved.path))?;
        let is_blank = saved.old.is_empty() && ["", "[]"].contains(&now.trim());
        ensure!(
            now == saved.old || is_blank,
            "{} is left alone: it has changed, or holds something other than trigger tests",
            saved.path
        );
    }
    files::write_text(&saved.file, &saved.text, saved.encoding)
}

impl<'a> Suite<'a> {
    fn new(library: &'a Library, id: SkillId, draft: Option<&'a Draft>, run: &'a Run) -> Self {
        let mut results = Results::new(library, run);
        for (row, case) in
            results.results.iter_mut().zip(draft.iter().flat_map(|draft| &draft.cases))
        {
            row.why = Some(&case.why);
        }
        Self {
            skill: &library.skill(id).name,
            path: &library.entry(id).path,
            drafted: draft.is_some(),
            results,
            needs: draft.map_or(&[], |draft| &draft.needs),
        }
    }
}

impl Report<'_> {
    fn show(&self, args: &Args) -> Page {
        let mut page =
            Page::text(if args.generate { "Drafted trigger tests" } else { "Trigger tests" });
        for Suite { skill, path, drafted, results, needs } in &self.suites {
            page.heading(&format!("{skill} ({path})"));
            if *drafted && !args.generate && !results.results.is_empty() {
                page.paragraph("It has no trigger-test file, so these are drafted from its text and its rivals'.");
            }
            show_rows(&mut page, &results.results);
            if results.score.total > 0 {
                page.paragraph(&format!("{} pass; {}.", results.score, results.verdict));
            } else if *drafted && results.results.is_empty() {
                page.paragraph("No request could be drafted, so nothing was run.");
            }
            page.list(*needs);
        }
        if self.suites.len() > 1 {
            let (passed, failed) = (self.passed, self.failed);
            page.heading(&format!(
                "{}: {passed} passed, {failed} failed",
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

impl<'a> Results<'a> {
    pub fn new(library: &'a Library, run: &'a Run) -> Self {
        let row =
            |Outcome { request, status, probability, observed, winner, reason }: &'a Outcome| Row {
                query: &request.text,
                should_trigger: request.should_fire,
                origin: request.origin,
                result: *status,
                probability: *probability,
                observed: *observed,
                winner: winner.map(|id| library.skill(id).name.as_str()),
                reason,
                why: None,
            };
        let score = run.score();
        Self {
            score,
            ready: score.is_ready(),
            verdict: score.verdict(),
            results: run.outcomes.iter().map(row).collect(),
        }
    }
}

/// A table of requests, each with its winner and the reason.
pub fn show_rows<'a>(page: &mut Page, rows: impl IntoIterator<Item = &'a Row<'a>>) {
    let cells = |row: &Row<'_>| {
        let fires = match row.observed {
            Some(seen) if (seen >= FIRES) != (row.probability >= FIRES) => {
                format!("{} seen ≠ {}", percent(seen), percent(row.probability))
            }
            Some(seen) => format!("{} seen, {}", percent(seen), percent(row.probability)),
            None => percent(row.probability),
        };
        let why = row.why.map(|why| format!(": {why}")).unwrap_or_default();
        let outcome = match (row.result, row.winner) {
            (run::Status::Skipped | run::Status::Error, _) => row.reason.to_owned(),
            (_, Some(winner)) => format!("`{winner}` wins; this skill {}", row.reason),
            (_, None) => format!("no skill fires; this one {}", row.reason),
        };
        let expected = if row.should_trigger { "fire" } else { "stay out" };
        let request =
            format!("\"{}\" ({}{why})\n→ {outcome}", output::plain(row.query), row.origin);
        [row.result.to_string(), expected.into(), fires, request]
    };
    page.table(["Result", "Should", "Fires", "Request"], rows.into_iter().map(cells));
}
