//! The `coverage` command: a skill's triggers against the requests that should fire it.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use skill_analysis::coverage::{Coverage, WordUse};
use skill_analysis::prose::percent;

use super::subject;
use crate::cli::subject::Subject;
use crate::io::options::{Common, Format};
use crate::io::output::{self, Status};
use crate::render::page::Page;
use crate::render::versioned;

/// The most missing words that a page lists.
const WORDS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Serialize)]
struct Report<'a> {
    skill: &'a str,
    path: &'a str,
    #[serde(flatten)]
    coverage: Coverage,
}

pub fn run(args: Args) -> Result<Status> {
    let (project, id, given) = args.subject.open(&args.common)?;
    let cx = subject::context(&project.analysis, id, given);
    let report =
        Report { skill: &cx.skill.name, path: &cx.entry.path, coverage: Coverage::new(&cx) };
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &show(&report).finish(project.semantic()))?,
        Format::Json => output::json(out, &versioned(&project, &report))?,
    }
    Ok(Status::Success)
}

fn show(Report { skill, path, coverage }: &Report<'_>) -> Page {
    let mut page = Page::text(&format!("Coverage of {skill} ({path})"));
    let numbers = |positions: &[usize]| positions.iter().map(|at| at + 1).join(", ");
    let used = |word: &WordUse| match word.queries.as_slice() {
        [] => format!("{} (none)", word.word),
        positions => format!("{} ({})", word.word, numbers(positions)),
    };
    let queries = coverage.queries.iter().zip(1..).map(|(query, number): (_, usize)| {
        [
            number.to_string(),
            percent(query.probability),
            query.origin.to_string(),
            query.query.clone(),
        ]
    });
    page.table(["#", "Fires", "Origin", "Request"], queries);
    if coverage.queries.is_empty() {
        page.list(coverage.triggers.iter().map(|trigger| &trigger.trigger));
    } else {
        let triggers = coverage.triggers.iter().map(|trigger| {
            let catches =
                if trigger.dead { "dead".into() } else { trigger.catches.len().to_string() };
            [
                catches,
                format!("\"{}\"\n{}", trigger.trigger, trigger.words.iter().map(used).join("; ")),
            ]
        });
        page.table(["Catches", "Trigger, and the requests that have each word"], triggers);
    }
    if !coverage.missing_words.is_empty() {
        page.heading("Words that requests use and the description lacks");
        page.paragraph(&coverage.missing_words.iter().take(WORDS_SHOWN).map(used).join("; "));
    }
    coverage.notes.iter().for_each(|note| page.paragraph(note));
    page
}
