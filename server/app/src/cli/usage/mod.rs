//! The `usage` command: how skills fired in real transcripts.

mod report;
mod write;

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;
use skill_analysis::Analysis;
use skill_analysis::transcript::{Tally, Usage};

use self::report::{Files, Report};
use crate::io::options::{Common, Format, existing};
use crate::io::output::{self, Status};
use crate::io::project::Project;
use crate::io::transcripts;
use crate::render::versioned;

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Report on this skill alone; repeatable
    #[arg(long, value_name = "SKILL")]
    skill: Vec<String>,
    /// List a request as missed from this predicted probability
    #[arg(long, value_name = "P", default_value_t = 0.8, value_parser = probability)]
    min_probability: f32,
    /// Show the missed requests, then ask which to add to the skills' trigger tests
    #[arg(long)]
    write: bool,
    /// With --write, add the requests with these numbers, and don't ask
    #[arg(long, value_name = "N,…", value_delimiter = ',', requires = "write")]
    pick: Vec<usize>,
    /// With --write, add every request that is shown, and don't ask
    #[arg(long, requires = "write", conflicts_with = "pick")]
    yes: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|p| (0.0..=1.0).contains(p)).ok_or("expected a number from 0 to 1")
}

pub fn run(args: Args) -> Result<Status> {
    let wanted = args.skill.iter().map(String::as_str).collect_vec();
    let (project, named) = Project::with_skills(&args.common, &wanted)?;
    let analysis = &project.analysis;
    let (usage, read) = tally(analysis, &args.paths, args.min_probability)?;

    let is_used = |&id: &usize| usage.skills[id].fired + usage.skills[id].typed > 0;
    let all = project.reported.iter().copied().chain(analysis.ids().filter(is_used));
    let ids = if named.is_empty() { all.collect() } else { named };
    let ids = ids.into_iter().map(|id| analysis.standing_copy(id)).unique();
    let report = Report::new(analysis, &usage, ids, read);
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &report.show(args.write).finish(project.semantic()))?,
        Format::Json => output::json(out, &versioned(&project, &report))?,
    }
    if args.write {
        let is_asked = args.pick.is_empty() && !args.yes && report.unsaved().next().is_some();
        ensure!(
            !is_asked || (io::stdin().is_terminal() && io::stderr().is_terminal()),
            "nothing was written: transcripts are private, and there is no terminal to ask on; \
             read the requests, then add --pick with their numbers, or --yes for all"
        );
        let chosen = if is_asked {
            write::ask(&report, &mut io::stdin().lock())?
        } else {
            write::picked(&report, &args.pick)?
        };
        write::save(analysis, &chosen);
    }
    Ok(Status::Success)
}

/// How often each skill was loaded in the transcripts at `paths`.
pub fn count_uses(analysis: &Analysis, paths: &[PathBuf]) -> Result<Usage> {
    Ok(tally(analysis, paths, 1.0)?.0)
}

fn tally(analysis: &Analysis, paths: &[PathBuf], min_probability: f32) -> Result<(Usage, Files)> {
    let mut tally = Tally::new(analysis, min_probability);
    let read = read(&files(paths)?, paths, &mut tally);
    ensure!(
        read.transcripts > 0,
        "no conversation found in {}",
        paths.iter().map(|path| path.display()).join(", ")
    );
    Ok((tally.finish(), read))
}

/// Each file that `paths` name or hold, once. A subagent's file is read with its session.
fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(transcripts::find(path));
        } else {
            if path.as_os_str() != "-" {
                existing(path)?;
            }
            files.push(path.clone());
        }
    }
    let real = |file: &PathBuf| dunce::canonicalize(file).unwrap_or_else(|_| file.clone());
    let all: HashSet<PathBuf> = files.iter().map(real).collect();
    files.retain(|file| transcripts::session_of(file).is_none_or(|it| !all.contains(&real(&it))));
    Ok(files.into_iter().unique_by(real).collect())
}

/// A file with no conversation is an error only if it was `named`: a folder holds other things.
fn read(files: &[PathBuf], named: &[PathBuf], tally: &mut Tally<'_>) -> Files {
    let bar = transcripts::progress_bar(files);
    let mut read = Files::default();
    for file in files {
        let name: Arc<str> = file.display().to_string().into();
        let progress = |bytes| bar.inc(bytes as u64);
        let outcome =
            transcripts::stream(file, progress, &mut |turn, list| tally.add(&name, turn, list));
        bar.suspend(|| {
            match outcome.map(|summary| (transcripts::fault(file, &summary), summary)) {
                Ok((None, summary)) => {
                    read.transcripts += 1;
                    read.broken_lines += summary.broken;
                    transcripts::warn_of_broken_lines(file, &summary);
                }
                Ok((Some(fault), _)) if named.contains(file) => output::error(fault),
                Ok(_) => read.other_files += 1,
                Err(error) => output::error(format_args!("{error:#}")),
            }
        });
    }
    read
}
