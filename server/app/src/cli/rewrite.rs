//! The `rewrite` command: a better description, with the reason for each change.

use anyhow::{Result, ensure};
use skill_analysis::rewrite::{MOST_ROUNDS, Options, Rewrite};
use skill_analysis::trigger_tests::run::Judge;
use skill_analysis::{Edit, Entry};

use super::subject::Subject;
use crate::io::options::{Common, Format};
use crate::io::output::{self, Status};
use crate::io::{files, judge};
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
    /// Put the new description in the skill's file
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    judge: judge::Flags,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

pub fn run(mut args: Args) -> Result<Status> {
    args.common.is_shared = args.write;
    let judge = args.judge.open(&args.common, if args.iterate { MOST_ROUNDS } else { 1 })?;
    let judge = judge.as_ref().map(|judge| judge as &dyn Judge);
    let (project, id, given) = args.subject.open(&args.common)?;
    let options = Options { given, iterate: args.iterate, judge };
    let rewrite = Rewrite::with(&project.analysis, id, &options);
    let proposal = Proposal::new(&project.analysis, &rewrite);
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => {
            let mut page =
                Page::text(&format!("Rewrite of {} ({})", proposal.skill, proposal.path));
            if args.iterate {
                proposal.show_rounds(&mut page);
            }
            proposal.show(&mut page);
            proposal.show_failures(&mut page);

            if proposal.changed && !args.write {
                page.paragraph("Nothing was written; `--write` applies it.");
            }
            let page = match judge {
                Some(_) => page.finish_with(&judge::summary([&rewrite.runs[1]])),
                None => page.finish(project.semantic()),
            };
            output::text(out, &page)?;
        }
        Format::Json => output::json(out, &versioned(&project, &proposal))?,
    }
    if let Some(error) = &rewrite.error {
        output::error(format_args!("the rounds were cut short: {error}"));
    }
    if let Some(edit) = rewrite.edit.as_ref().filter(|_| args.write) {
        ensure!(!output::erred(), "{} is left alone until that error is put right", proposal.path);
        write(project.analysis.entry(id), edit)?;
        output::note(format_args!("rewrote the description in {}", proposal.path));
    }
    Ok(Status::Success)
}

fn write(Entry { file, path, skill, .. }: &Entry, edit: &Edit) -> Result<()> {
    files::update(file, |text| {
        ensure!(
            text.starts_with(skill.source.head()),
            "{path} changed during the rewrite; run again"
        );
        Ok(edit.apply(text))
    })
}
