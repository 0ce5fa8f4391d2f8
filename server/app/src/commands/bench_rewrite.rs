//! The `bench-rewrite` command: how much `rewrite --iterate` helps on requests that it never saw.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Serialize;
use skill_analysis::debug::benchmark::{self, Measurement};
use skill_analysis::debug::run::Score;

use super::Status;
use super::common::{Common, Format, existing};
use crate::output;
use crate::page::Page;
use crate::project::Project;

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

/// Means over skills, in points.
#[derive(Serialize)]
struct Summary {
    skills: usize,
    /// Balanced accuracy on the hidden requests.
    before: f32,
    after: f32,
    better: usize,
    worse: usize,
    /// The share of other skills' tests that one rewrite breaks, whatever it mends.
    others_lost: f32,
}

pub fn run(args: Args) -> Result<Status> {
    let data = existing(&args.data)?;
    let listed = data.read_dir().with_context(|| format!("cannot read {}", data.display()))?;
    let folders = listed.flatten().map(|found| found.path()).filter(|path| path.is_dir()).sorted();
    let (mut libraries, mut semantic) = (Vec::new(), false);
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
        let skills =
            ids.filter_map(|&id| benchmark::measure(&project.library, id, args.seed)).collect_vec();
        if !skills.is_empty() {
            let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            libraries.push(Measured { name, summary: Summary::of(skills.iter()), skills });
        }
    }
    ensure!(!libraries.is_empty(), "no skill in {} has ten trigger tests", data.display());
    let overall = Summary::of(libraries.iter().flat_map(|library| &library.skills));
    let (report, out) = (Report { semantic, overall, libraries }, args.common.out.as_deref());
    match args.format {
        Format::Text => {
            let mut page = Page::text("Balanced accuracy on hidden requests");
            let rows = report.libraries.iter().map(|library| library.summary.row(&library.name));
            page.table(
                ["Skills", "Before", "After", "Gain", "Better", "Worse", "Others lose", "Library"],
                rows.chain([report.overall.row("all")]),
            );
            output::text(out, &page.finish(semantic))?;
        }
        Format::Json => output::json(out, &report)?,
    }
    Ok(Status::Success)
}

impl Summary {
    fn of<'a>(skills: impl Iterator<Item = &'a Measurement>) -> Self {
        let skills = skills.filter(|skill| skill.before.total > 0).collect_vec();
        let accuracy = |score: &Score| score.balanced_accuracy().unwrap_or(0.0);
        let mean = |value: &dyn Fn(&Measurement) -> f32| {
            100.0 * skills.iter().map(|skill| value(skill)).sum::<f32>()
                / skills.len().max(1) as f32
        };
        let gains = || skills.iter().map(|skill| accuracy(&skill.after) - accuracy(&skill.before));
        Self {
            skills: skills.len(),
            before: mean(&|skill| accuracy(&skill.before)),
            after: mean(&|skill| accuracy(&skill.after)),
            better: gains().filter(|gain| *gain > 0.0).count(),
            worse: gains().filter(|gain| *gain < 0.0).count(),
            others_lost: mean(&|skill| {
                skill.others_broken as f32 / skill.other_tests.max(1) as f32
            }),
        }
    }

    fn row(&self, name: &str) -> [String; 8] {
        [
            self.skills.to_string(),
            format!("{:.1}", self.before),
            format!("{:.1}", self.after),
            format!("{:+.1}", self.after - self.before),
            self.better.to_string(),
            self.worse.to_string(),
            format!("{:.2}", self.others_lost),
            name.to_owned(),
        ]
    }
}
