//! The `negative` command: the exclusions that a description lacks.

use anyhow::Result;
use serde::Serialize;
use skill_analysis::Origin;
use skill_analysis::negative::Negative;
use skill_analysis::prose::percent;
use skill_analysis::rewrite::Change;

use super::subject;
use crate::cli::subject::Subject;
use crate::io::options::{Common, Format};
use crate::io::output::{self, Status};
use crate::render::page::Page;
use crate::render::versioned;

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
    exclusions: Vec<&'a str>,
    queries: Vec<Adjacent<'a>>,
    missing: &'a [Change],
    description: Option<&'a str>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Adjacent<'a> {
    query: &'a str,
    origin: Origin,
    belongs_to: Option<&'a str>,
    risk: skill_analysis::Level,
    probability: f32,
    probability_after: f32,
}

pub fn run(args: Args) -> Result<Status> {
    let (project, id, given) = args.subject.open(&args.common)?;
    let cx = subject::context(&project.analysis, id, given);
    let negative = Negative::new(&cx);
    let [before, after] = &negative.runs;
    let queries = before.outcomes.iter().zip(&after.outcomes).map(|(before, after)| Adjacent {
        query: &before.request.text,
        origin: before.request.origin,
        belongs_to: before.request.owner.map(|owner| cx.name_of(owner)),
        risk: skill_analysis::negative::risk(before.probability),
        probability: before.probability,
        probability_after: after.probability,
    });
    let report = Report {
        skill: &cx.skill.name,
        path: &cx.entry.path,
        exclusions: cx.skill.parts.exclusions.iter().map(|phrase| phrase.text.as_str()).collect(),
        queries: queries.collect(),
        missing: &negative.missing,
        description: negative.description.as_deref(),
        notes: &negative.notes,
    };
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &show(&report).finish(project.semantic()))?,
        Format::Json => output::json(out, &versioned(&project, &report))?,
    }
    Ok(Status::Success)
}

fn show(report: &Report<'_>) -> Page {
    let mut page = Page::text(&format!("Exclusions of {} ({})", report.skill, report.path));
    let has =
        if report.exclusions.is_empty() { "nothing".into() } else { report.exclusions.join("; ") };
    page.facts([("Excludes now", has)]);
    let rows = report.queries.iter().map(|query| {
        let owner = query.belongs_to.map(|name| format!(" (from `{name}`)")).unwrap_or_default();
        let [before, after] = [query.probability, query.probability_after].map(percent);
        let fires = if before == after { before } else { format!("{before} → {after}") };
        [query.risk.to_string(), fires, query.origin.to_string(), format!("{}{owner}", query.query)]
    });
    page.table(["Risk", "Fires", "Origin", "Request that should not fire it"], rows);
    match report.description {
        Some(description) => {
            page.heading("Missing exclusions");
            page.list(
                report
                    .missing
                    .iter()
                    .map(|change| format!("\"{}\": {}", change.text, change.reason)),
            );
            page.paragraph("With them, the description reads:");
            page.quotation(description);
        }
        None => page.paragraph("No exclusion to add was found."),
    }
    report.notes.iter().for_each(|note| page.paragraph(note));
    page
}
