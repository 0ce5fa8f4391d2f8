//! The `installed` command: the user's own skills, and what installing more would do.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;
use skill_analysis::installed::{Survey, Uses, Vetting};
use skill_analysis::{Entry, Host, Library};

use super::check::FailOn;
use super::usage;
use crate::io::options::{Common, Format};
use crate::io::output::{self, Status};
use crate::io::project::Machine;
use crate::render::installed::{self, survey, vetting};

#[derive(clap::Args)]
pub struct Args {
    /// Plugins or skills that aren't installed yet: show only what installing them would do
    paths: Vec<PathBuf>,
    /// Transcripts, or a folder of them, to find what never fires; repeatable
    #[arg(long, value_name = "PATH", conflicts_with = "paths")]
    transcripts: Vec<PathBuf>,
    /// With paths, exit with status 1 on a clash this severe. Pushing another skill's
    /// description out of the host's list is medium
    #[arg(long, value_enum, value_name = "SEVERITY", default_value_t = FailOn::High)]
    #[arg(requires = "paths")]
    fail_on: FailOn,
    /// Show every host, clash and step. JSON always has them
    #[arg(long, short)]
    all: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: Args) -> Result<Status> {
    let machine = Machine::open(&args.common)?;
    let mut problems = Vec::new();
    let status = if args.paths.is_empty() {
        survey(&args, &machine, &mut problems)
    } else {
        vet(&args, &machine, &mut problems)
    };
    problems.iter().unique().for_each(output::warning);
    status
}

fn survey(args: &Args, machine: &Machine, problems: &mut Vec<String>) -> Result<Status> {
    let mut hosts = Vec::new();
    for &host in &machine.hosts {
        let analysis = machine.analyse(host, machine.entries(host, problems));
        let survey = Survey::new(&analysis, host, &machine.plugins);
        let mut uses = Uses::default();
        if !args.transcripts.is_empty() && survey.entries().next().is_some() {
            uses = Uses::new(&survey, &usage::count_uses(&analysis, &args.transcripts)?);
        }
        hosts.push(survey::HostReport::new(&survey, &uses));
    }
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &survey::page(&hosts, args.all))?,
        Format::Json => output::json(out, &installed::json(machine.semantic(), &hosts))?,
    }
    Ok(Status::Success)
}

fn vet(args: &Args, machine: &Machine, problems: &mut Vec<String>) -> Result<Status> {
    let hosts: &[Host] =
        if machine.hosts.is_empty() { &[Host::ClaudeCode] } else { &machine.hosts };
    let mut reports = Vec::new();
    let mut is_empty = vec![true; args.paths.len()];
    for &host in hosts {
        let installed = machine.entries(host, problems);
        let mut newcomers = Vec::new();
        for (path, is_empty) in args.paths.iter().zip(&mut is_empty) {
            let found = machine.newcomers(path, host, &installed)?;
            *is_empty &= found.is_empty();
            newcomers.extend(found);
        }
        let newcomers = newcomers.into_iter().unique_by(|entry| entry.file.clone()).collect_vec();
        // A new version of a plugin takes the old one's place.
        let is_replaced = |old: &Entry| {
            let plugin = &old.place.plugin;
            newcomers.iter().any(|new| {
                new.file == old.file || (plugin.is_some() && new.place.plugin == *plugin)
            })
        };
        let kept = installed.iter().filter(|old| !is_replaced(old));
        let analysis = machine.analyse(host, kept.chain(&newcomers).cloned().collect());
        let after = Survey::new(&analysis, host, &machine.plugins);
        let before = Library::new(installed, machine.config_for(host));
        let files = newcomers.iter().map(|entry| entry.file.as_path()).collect();
        reports.push(vetting::HostReport::new(&Vetting::new(&before, &after, &files)));
    }
    for (path, is_empty) in args.paths.iter().zip(is_empty) {
        ensure!(!is_empty, "no skill or command found in {}", path.display());
    }
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &vetting::page(&reports, args.all))?,
        Format::Json => output::json(out, &installed::json(machine.semantic(), &reports))?,
    }
    Ok(args.fail_on.status_of(reports.iter().flat_map(vetting::HostReport::severities)))
}
