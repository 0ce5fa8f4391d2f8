//! The `compare` command: the conflict report for two skills.

use anyhow::{Result, anyhow, ensure};
use skill_analysis::compare::Resolution;

use super::subject;
use crate::io::options::{Common, Format};
use crate::io::output::{self, Status};
use crate::io::project::Project;
use crate::io::writer;
use crate::render::compare::Comparison;
use crate::render::page::Page;
use crate::render::versioned;

#[derive(clap::Args)]
pub struct Args {
    /// A skill's name, folder or file
    a: String,
    /// The skill to compare it with
    b: String,
    /// The one of the two that keeps the contested request [default: the one that it fits better]
    #[arg(long, value_name = "SKILL")]
    keep: Option<String>,
    /// Put the new descriptions in the skills' files
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    writer: writer::Flags,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: Args) -> Result<Status> {
    let writer = args.writer.open()?;
    let mut wanted = vec![args.a.as_str(), args.b.as_str()];
    wanted.extend(args.keep.as_deref());
    let (project, ids) = Project::with_skills(&args.common, &wanted)?;
    ensure!(ids[0] != ids[1], "`{}` and `{}` are the same skill", args.a, args.b);
    let owner = ids.get(2).copied();
    ensure!(
        owner.is_none_or(|owner| ids[..2].contains(&owner)),
        "--keep takes one of the two skills"
    );
    let analysis = &project.analysis;
    let resolution = match &writer {
        Some(writer) => {
            let [first, second] = [ids[0], ids[1]].map(|id| subject::text(analysis.entry(id)));
            let texts = [first?, second?];
            let sides = [(ids[0], texts[0].as_str()), (ids[1], texts[1].as_str())];
            let parted = Resolution::by_model(analysis, sides, owner, writer);
            if writer.is_waiting()? {
                return Ok(Status::Success);
            }
            parted.map_err(|error| anyhow!(error))?
        }
        None => Resolution::keeping(analysis, ids[0], ids[1], owner),
    };
    let comparison = Comparison::new(analysis, &resolution);
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => {
            let mut page = Page::text(&comparison.names.join(" and "));
            comparison.show(&mut page);
            if resolution.fix.is_some() && !args.write {
                page.paragraph("Nothing was written; `--write` applies it.");
            }
            if resolution.strategy.is_some() && writer.is_none() {
                page.paragraph(
                    "`--with` has a model read both bodies, and reword both descriptions.",
                );
            }
            output::text(out, &page.finish(project.semantic()))?;
        }
        Format::Json => output::json(out, &versioned(&project, &comparison))?,
    }
    if args.write {
        for (id, edit) in resolution.fix.iter().flat_map(|fix| &fix.edits) {
            subject::write(analysis.entry(*id), edit)?;
        }
    }
    Ok(Status::Success)
}
