//! `check --since`: only what a change did.

use anyhow::Result;
use skill_analysis::changes::{Change, Changes};
use skill_analysis::{Assessment, Depth};

use super::{Args, Format, print};
use crate::io::output;
use crate::io::project::Project;
use crate::render::changes::Since;
use crate::render::check::json;
use crate::render::page::Page;

/// Prints the result, and returns the files that changed or have a new finding.
pub fn run(
    args: &Args,
    project: &Project,
    revision: &str,
    depth: Depth,
) -> Result<Vec<Assessment>> {
    let (revision, before) = project.at_revision(revision)?;
    let changes = Changes::new(&before, &project.analysis);
    project.warn_of_broken_suites();
    let mut assessments = changes.assess(depth);
    assessments.retain(|Assessment { id, findings, .. }| {
        project.covers(*id) && (changes.change(*id) > Change::None || !findings.is_empty())
    });
    let since = Since::new(project, &revision, &changes);
    let out = args.common.out.as_deref();
    let page = |new_page| since.page(project, &assessments, args.all, new_page);
    match args.format {
        Format::Text => output::text(out, &page(Page::text))?,
        Format::Markdown => output::raw(out, &page(Page::markdown))?,
        Format::Json => output::json(out, &json::Report::new(project, &assessments).since(since))?,
        Format::Sarif | Format::Github => print(args, project, &assessments)?,
    }
    Ok(assessments)
}
