//! The `bench-rewrite` command: how much `rewrite --iterate` helps on requests that it never saw.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Serialize;
use skill_analysis::rewrite::benchmark::{self, Measurement, Summary};

use crate::io::options::{Common, Format, existing};
use crate::io::output::{self, Status};
use crate::io::project::Project;
use crate::render::page::Page;

#[derive(clap::Args)]
pub struct Args {
    /// A folder whose subfolders are libraries with trigger-test files
    data: PathBuf,
    /// Chooses the 40% of each skill's requests that are hidden
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Serialize)]
struct Report {
    semantic: bool,
    overall: Summary,
    libraries: Vec<Measured>,
}

#[derive(Serialize)]
struct Measured {
    name: String,
    summary: Summary,
    skills: Vec<Measurement>,
}

pub fn run(args: Args) -> Result<Status> {
    let data = existing(&args.data)?;
    let listed = data.read_dir().with_context(|| format!("cannot read {}", data.display()))?;
    let folders = listed.flatten().map(|found| found.path()).filter(|path| path.is_dir()).sorted();
    let mut libraries = Vec::new();
    let mut semantic = false;
    for folder in folders {
        let common = Common { root: Some(folder.clone()), ..args.common.clone() };
        let project = match Project::open(&common, &[]) {
            Ok(project) => project,
            Err(error) => {
                output::warning(format_args!("{error:#}"));
                continue;
            }
        };
        semantic = project.semantic();
        let bar = output::progress_bar("Rewriting skills", project.reported.len());
        let ids = project.reported.iter().inspect(|_| bar.inc(1));
        let skills = ids
            .filter_map(|&id| benchmark::measure(&project.analysis, id, args.seed))
            .collect_vec();
        if !skills.is_empty() {
            let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            libraries.push(Measured { name, summary: Summary::of(skills.iter()), skills });
        }
    }
    ensure!(!libraries.is_empty(), "no skill in {} has ten trigger tests", data.display());
    let overall = Summary::of(libraries.iter().flat_map(|library| &library.skills));
    let report = Report { semantic, overall, libraries };
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => {
            let mut page = Page::text("Balanced accuracy on hidden requests");
            let rows = report.libraries.iter().map(|library| row(&library.summary, &library.name));
            page.table(
                ["Skills", "Before", "After", "Gain", "Better", "Worse", "Others lose", "Library"],
                rows.chain([row(&report.overall, "all")]),
            );
            output::text(out, &page.finish(semantic))?;
        }
        Format::Json => output::json(out, &report)?,
    }
    Ok(Status::Success)
}

fn row(summary: &Summary, name: &str) -> [String; 8] {
    [
        summary.skills.to_string(),
        format!("{:.1}", summary.before),
        format!("{:.1}", summary.after),
        format!("{:+.1}", summary.after - summary.before),
        summary.better.to_string(),
        summary.worse.to_string(),
        format!("{:.2}", summary.others_lost),
        name.to_owned(),
    ]
}
