//! The `rewrite` command: a better description, with the reason for each change.

use anyhow::{Result, ensure};
use skill_analysis::rewrite::{Drafting, MOST_ROUNDS, Options, Rewrite};
use skill_analysis::trigger_tests::run::Judge;

use super::subject::{self, Subject};
use crate::io::options::{Common, Format};
use crate::io::output::{self, Status};
use crate::io::{judge, writer};
use crate::render::page::Page;
use crate::render::rewrite::Proposal;
use crate::render::versioned;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Rewrite and test until all requests pass, five rounds at most
    #[arg(long)]
    iterate: bool,
    /// Add a First response line, which shows when the skill has loaded
    #[arg(long)]
    first_response: bool,
    /// Put the new description in the skill's file
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    judge: judge::Flags,
    #[command(flatten)]
    writer: writer::Flags,
    /// Have the model shorten the description to this many characters, as a listing's budget may need
    #[arg(long, value_name = "CHARACTERS", value_parser = clap::value_parser!(u16).range(40..))]
    shorten: Option<u16>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

pub fn run(mut args: Args) -> Result<Status> {
    args.common.is_shared = args.write;
    let judge = args.judge.open(&args.common, if args.iterate { MOST_ROUNDS } else { 1 })?;
    let judge = judge.as_ref().map(|judge| judge as &dyn Judge);
    let writer = args.writer.open()?;
    ensure!(
        writer.is_none() || judge.is_none(),
        "a model that writes also judges; leave out --judge"
    );
    ensure!(
        writer.is_some() || args.shorten.is_none(),
        "--shorten takes a model: add --with or --questions"
    );
    let (project, id, given) = args.subject.open(&args.common)?;
    let text =
        if writer.is_some() { subject::text(project.analysis.entry(id))? } else { String::new() };
    let most_characters = args.shorten.map(usize::from);
    let drafting = writer.as_ref().map(|writer| Drafting { writer, text: &text, most_characters });
    let options = Options {
        given,
        iterate: args.iterate,
        judge,
        first_response: args.first_response,
        drafting,
    };
    let rewrite = Rewrite::with(&project.analysis, id, &options);
    if let Some(writer) = &writer
        && writer.is_waiting()?
    {
        return Ok(Status::Success);
    }
    let proposal = Proposal::new(&project.analysis, &rewrite);
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => {
            let mut page =
                Page::text(&format!("Rewrite of {} ({})", proposal.skill, proposal.path));
            if args.iterate || writer.is_some() {
                proposal.show_rounds(&mut page);
            }
            proposal.show(&mut page);
            proposal.show_failures(&mut page);

            if proposal.changed && !args.write {
                page.paragraph("Nothing was written; `--write` applies it.");
            }
            let page = match judge {
                Some(_) => page.finish_with(&judge::summary([&rewrite.runs[1]])),
                None if writer.is_some() => page.finish_with(
                    "A model wrote this and judged its tests. The risks are predictions.",
                ),
                None => page.finish(project.semantic()),
            };
            output::text(out, &page)?;
        }
        Format::Json => output::json(out, &versioned(&project, &proposal))?,
    }
    if let Some(error) = &rewrite.error {
        output::error(format_args!("the rounds were cut short: {error}"));
    }
    if args.write
        && let Some(edit) = &rewrite.edit
    {
        subject::write(project.analysis.entry(id), edit)?;
    }
    Ok(Status::Success)
}
