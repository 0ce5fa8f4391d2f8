//! The `check` command: diagnostics.

mod fix;
pub mod json;
mod text;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use skill_analysis::assessment::Assessment;
use skill_analysis::severity::Severity;

use super::Status;
use super::common::{Common, Format};
use crate::output;
use crate::project::Sources;

#[derive(clap::Args)]
pub struct Args {
    /// Folders are workspaces. A skill is reported alone, but judged against its workspace
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with status 1 on a finding of this severity or worse
    #[arg(long, value_enum, value_name = "SEVERITY", default_value_t = FailOn::Critical)]
    fail_on: FailOn,
    /// Show low findings too, not only their count
    #[arg(long, short, visible_alias = "verbose")]
    all: bool,
    /// Apply the fixes that change form and no meaning
    #[arg(long)]
    fix: bool,
    /// Print what --fix would change, and write nothing
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FailOn {
    Critical,
    High,
    Medium,
    Low,
    Never,
}

impl FailOn {
    pub fn status(self, assessments: &[Assessment]) -> Status {
        let floor = Severity::WORST_FIRST.get(self as usize);
        let mut findings = assessments.iter().flat_map(|assessment| &assessment.findings);
        let met = findings.any(|finding| floor.is_some_and(|floor| finding.severity >= *floor));
        if met { Status::Failed } else { Status::Success }
    }
}

pub fn run(args: Args) -> Result<Status> {
    let out = args.common.out.as_deref();
    let mut sources = Sources::find(&args.common, &args.paths)?;
    if args.diff {
        output::raw(out, &fix::diff(&fix::plan(&sources)))?;
        return Ok(Status::Success);
    }
    if args.fix {
        fix::apply(fix::plan(&sources), &mut sources);
    }
    let project = sources.score(&args.common)?;
    let assessments = project.assess();
    match args.format {
        Format::Text => output::text(out, &text::render(&project, &assessments, args.all))?,
        Format::Json => output::json(out, &json::Report::new(&project, &assessments))?,
    }
    Ok(args.fail_on.status(&assessments))
}
