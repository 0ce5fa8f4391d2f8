//! The `compare` command: the conflict report for two skills.

use anyhow::{Result, ensure};
use skill_analysis::compare::Resolution;

use crate::io::options::{Common, Format};
use crate::io::output::{self, Status};
use crate::io::project::Project;
use crate::render::compare::Comparison;
use crate::render::page::Page;
use crate::render::versioned;

#[derive(clap::Args)]
pub struct Args {
    /// A skill's name, folder or file
    a: String,
    /// The skill to compare it with
    b: String,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: Args) -> Result<Status> {
    let (project, ids) = Project::with_skills(&args.common, &[&args.a, &args.b])?;
    ensure!(ids[0] != ids[1], "`{}` and `{}` are the same skill", args.a, args.b);
    let resolution = Resolution::new(&project.analysis, ids[0], ids[1]);
    let comparison = Comparison::new(&project.analysis, &resolution);
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => {
            let mut page = Page::text(&comparison.names.join(" and "));
            comparison.show(&mut page);
            output::text(out, &page.finish(project.semantic()))?;
        }
        Format::Json => output::json(out, &versioned(&project, &comparison))?,
    }
    Ok(Status::Success)
}
