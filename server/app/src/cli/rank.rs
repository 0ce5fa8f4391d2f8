//! The `rank` command: every skill against a query.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use serde::Serialize;
use skill_analysis::prose::percent;
use skill_analysis::suite::{Format as SuiteFormat, Suite};
use skill_analysis::{Analysis, Evidence, Explanation, FIRES, Position, Query};

use crate::io::options::{Common, Format};
use crate::io::output::{self, BOLD, DIM, GOOD, JSON_VERSION, PREDICTION, Status, plain};
use crate::io::project::Project;
use crate::io::workspace;

#[derive(clap::Args)]
pub struct Args {
    /// A request, as a user would type it
    #[arg(required_unless_present = "queries")]
    query: Option<String>,
    /// A JSON list of requests, or a trigger-test file
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// How many skills to show; 0 for all
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    /// Show the words and phrases that decided each score
    #[arg(long)]
    explain: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    semantic: bool,
    results: Vec<Ranking<'a>>,
}

#[derive(Serialize)]
pub struct Ranking<'a> {
    query: &'a str,
    pub ranking: Vec<Ranked<'a>>,
}

#[derive(Serialize)]
pub struct Ranked<'a> {
    name: &'a str,
    path: &'a str,
    score: f32,
    /// 0 or 1 when a verdict decides.
    probability: f32,
    evidence: Evidence,
    /// False when the request's language differs from the skill's, and the model can't bridge them.
    reliable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Explanation>,
}

impl<'a> Ranking<'a> {
    pub fn new(analysis: &'a Analysis, query: &'a Query, top: usize, explain: bool) -> Self {
        let ranking =
            analysis.predictor().route(query, None, top).into_iter().map(|route| Ranked {
                name: &analysis.skill(route.skill).name,
                path: &analysis.entry(route.skill).path,
                score: route.score,
                probability: route.probability,
                evidence: route.evidence,
                reliable: route.reliable,
                explanation: explain.then(|| analysis.predictor().explain(query, route.skill)),
            });
        Self { query: &query.text, ranking: ranking.collect() }
    }
}

pub fn run(args: Args) -> Result<Status> {
    let mut texts = Vec::from_iter(args.query);
    if let Some(file) = &args.queries {
        texts.extend(read_queries(file)?);
    }
    ensure!(texts.iter().all(|text| !text.trim().is_empty()), "a query is empty");
    let project = Project::open(&args.common, &[])?;
    let analysis = &project.analysis;
    let queries =
        Query::build(&texts.iter().map(String::as_str).collect::<Vec<_>>(), analysis.embedder());
    let results = queries
        .par_iter()
        .map(|query| Ranking::new(analysis, query, args.top, args.explain))
        .collect();
    let report = Report { version: JSON_VERSION, semantic: project.semantic(), results };
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &render(&report)?)?,
        Format::Json => output::json(out, &report)?,
    }
    Ok(Status::Success)
}

fn read_queries(file: &Path) -> Result<Vec<String>> {
    let name = file.display().to_string();
    let text = workspace::read_input(file)?;
    let not_a_list = match serde_json::from_str(&text) {
        Ok(list) => return Ok(list),
        Err(error) => error,
    };
    match Suite::parse(&text, SuiteFormat::of(&name).unwrap_or(SuiteFormat::Json)) {
        Ok(Some(suite)) => Ok(suite.cases.into_iter().map(|case| case.query).collect()),
        Ok(None) => {
            bail!("{name}: neither a JSON list of strings nor a trigger-test file: {not_a_list}")
        }
        Err(error) => {
            bail!("{name}:{}: {}", Position::of(&text, error.span.start).line + 1, error.message)
        }
    }
}

fn render(report: &Report<'_>) -> Result<String> {
    let mut text = String::new();
    for Ranking { query, ranking } in &report.results {
        writeln!(text, "{BOLD}\"{}\"{BOLD:#}", plain(query))?;
        let width =
            ranking.iter().map(|ranked| ranked.name.chars().count()).max().unwrap_or(0).min(64);
        for ranked in ranking {
            let (style, verdict) =
                if ranked.probability >= FIRES { (GOOD, "fires") } else { (DIM, "") };
            let is_predicted = ranked.evidence == Evidence::Predicted;
            let chance = if is_predicted { percent(ranked.probability) } else { String::new() };
            let name = plain(ranked.name);
            let path = plain(ranked.path);
            writeln!(
                text,
                "  {style}{verdict:5} {chance:>4}{style:#}  {name:width$}  {DIM}{path}{DIM:#}"
            )?;
            if let Some(explanation) = &ranked.explanation {
                writeln!(text, "{:14}{}", "", plain(&explanation.to_string()))?;
            }
        }
        if let Some(best) = ranking.first().filter(|best| best.evidence > Evidence::Predicted) {
            let choice = if best.probability >= FIRES { "this skill" } else { "no skill" };
            writeln!(text, "  A verdict chose {choice} ({}).", best.evidence)?;
        } else if ranking.first().is_some_and(|best| !best.reliable) {
            text += "  The request and the descriptions differ in language, so this prediction is unreliable.\n";
            text +=
                "  `model = \"multilingual\"` in skill-analyzer.toml matches across languages.\n";
        } else if ranking.iter().all(|ranked| ranked.probability < FIRES) {
            text += "  No skill is predicted to fire.\n";
        }
        text.push('\n');
    }
    let basis =
        if report.semantic { "" } else { " With no embedding model, they go by words alone." };
    writeln!(text, "{DIM}{PREDICTION}{basis}{DIM:#}")?;
    Ok(text)
}
