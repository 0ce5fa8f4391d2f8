//! The `check` command: diagnostics.

mod baseline;
mod fix;
mod since;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use itertools::Itertools;
use skill_analysis::{Assessment, Depth, EntryKind, RuleLevel, Severity, rules};

use crate::io::options::{Common, result_file};
use crate::io::output::{self, Status};
use crate::io::project::{Project, Sources};
use crate::render::check::{github, json, sarif, summary, text};

#[derive(clap::Args)]
pub struct Args {
    /// Folders are workspaces. A skill is reported alone, but judged against its workspace. Any
    /// other file, or `-`, is a manifest.json or lines of `[plugin] name: description`
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with status 1 on a finding of this severity or worse
    #[arg(long, value_enum, value_name = "SEVERITY", default_value_t = FailOn::Critical)]
    fail_on: FailOn,
    /// Show low findings and optional hints too. JSON always has them
    #[arg(long, short, visible_alias = "verbose")]
    all: bool,
    /// Turn off every other rule, and show this one's low findings too. Repeatable
    #[arg(long, value_name = "RULE", conflicts_with = "write_baseline")]
    rule: Vec<String>,
    /// Apply the fixes that change form and no meaning
    #[arg(long)]
    fix: bool,
    /// Print what --fix would change, and write nothing
    #[arg(long)]
    diff: bool,
    /// Report only what has changed since this git revision, the working tree included
    #[arg(long, value_name = "REF", conflicts_with_all = ["baseline", "write_baseline", "diff"])]
    since: Option<String>,
    /// Leave out the findings that this file records
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record every finding in this file, for --baseline, and report none
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "diff"])]
    #[arg(value_parser = result_file())]
    write_baseline: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// A short summary, for a pull request
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations in a GitHub Actions log
    Github,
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
        let findings = assessments.iter().flat_map(|assessment| &assessment.findings);
        self.status_of(findings.map(|finding| finding.severity))
    }

    pub fn status_of(self, mut severities: impl Iterator<Item = Severity>) -> Status {
        let floor = Severity::WORST_FIRST.get(self as usize);
        let met = severities.any(|severity| floor.is_some_and(|floor| severity >= *floor));
        if met { Status::Failed } else { Status::Success }
    }
}

impl Args {
    fn depth(&self) -> Depth {
        let compares =
            self.since.is_some() || self.baseline.is_some() || self.write_baseline.is_some();
        if matches!(self.format, Format::Json) {
            Depth::Details
        } else if self.all || compares || matches!(self.fail_on, FailOn::Low) {
            Depth::Findings
        } else {
            Depth::WithoutHints
        }
    }
}

/// The skills to check, with only the rules that were asked for.
fn gather(args: &Args) -> Result<Sources> {
    let wanted: Vec<_> = args.rule.iter().map(|id| super::explain::find(id)).try_collect()?;
    let mut sources = Sources::gather(&args.common, &args.paths)?;
    if !wanted.is_empty() {
        let others = rules::all().filter(|rule| wanted.iter().all(|it| it.id != rule.id));
        sources.config.rules.extend(others.map(|rule| (rule.id.to_string(), RuleLevel::Off)));
    }
    Ok(sources)
}

pub fn run(mut args: Args) -> Result<Status> {
    args.all |= !args.rule.is_empty();
    args.common.is_shared = args.write_baseline.is_some()
        || matches!(args.format, Format::Markdown | Format::Sarif | Format::Github);
    let out = args.common.out.as_deref();
    let baseline = args.baseline.as_deref().map(baseline::read).transpose()?;
    let mut sources = gather(&args)?;
    sources.require(|entry| !entry.place.read_only && entry.kind() != EntryKind::Manifest)?;
    ensure!(
        !(sources.are_listed() && (args.fix || args.diff)),
        "--fix and --diff edit SKILL.md files, not a list of skills"
    );
    if args.diff {
        output::raw(out, &fix::diff(&fix::plan(&sources)))?;
        return Ok(Status::Success);
    }
    if args.fix {
        let changes = fix::plan(&sources);
        let moves_skills = changes.iter().any(fix::Change::is_to_manifest);
        fix::apply(changes, &mut sources);
        if moves_skills {
            sources = gather(&args)?;
        }
    }
    let project = sources.score(&args.common)?;
    let depth = args.depth();
    if let Some(revision) = &args.since {
        return Ok(args.fail_on.status(&since::run(&args, &project, revision, depth)?));
    }
    let mut assessments = project.assess_files(depth);
    if let Some(file) = &args.write_baseline {
        baseline::write(file, &project, &assessments)?;
        return Ok(Status::Success);
    }
    if let Some(baseline) = baseline {
        baseline::leave_out(&baseline, &project, &mut assessments);
    }
    print(&args, &project, &assessments)?;
    let status = args.fail_on.status(&assessments);
    // The process ends next, and freeing a large library would only delay that.
    std::mem::forget((project, assessments));
    Ok(status)
}

fn print(args: &Args, project: &Project, assessments: &[Assessment]) -> Result<()> {
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => text::write(out, project, assessments, args.all),
        Format::Json => output::json(out, &json::Report::new(project, assessments)),
        Format::Markdown => output::raw(out, &summary::markdown(project, assessments, args.all)),
        Format::Sarif => output::json(out, &sarif::log(project, assessments, args.all)),
        Format::Github => output::raw(out, &github::render(project, assessments, args.all)),
    }
}
