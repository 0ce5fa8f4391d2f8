//! The `audit` command: why one skill goes wrong, and what to write instead.

use anyhow::Result;
use clap::ValueEnum;
use skill_analysis::audit::Audit;

use super::audit_transcript;
use super::subject::Subject;
use crate::io::options::Common;
use crate::io::output::{self, Status};
use crate::render::audit::Report;
use crate::render::page::Page;
use crate::render::versioned;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    transcript: audit_transcript::Flags,
    /// Add the six tests, each conflict and the suite. The other formats always have them
    #[arg(long, short)]
    all: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Json,
}

pub fn run(args: Args) -> Result<Status> {
    let (project, id, given) = args.subject.open(&args.common)?;
    let seen = args.transcript.read(&project.analysis, id, &given)?;
    let (analysis, audit) = match &seen {
        Some(seen) => (&seen.case.analysis, seen.case.audit.clone()),
        None => (&project.analysis, Audit::with(&project.analysis, id, given, None)),
    };
    let transcript = seen.as_ref().map(|seen| seen.section());
    let report = Report::new(analysis, &audit, transcript);
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text if !args.all => output::text(out, &report.show_short())?,
        Format::Text => output::text(out, &report.show(Page::text, project.semantic()))?,
        Format::Markdown => output::raw(out, &report.show(Page::markdown, project.semantic()))?,
        Format::Json => output::json(out, &versioned(&project, &report))?,
    }
    seen.as_ref().map_or(Ok(()), |seen| seen.save())?;
    Ok(Status::Success)
}
