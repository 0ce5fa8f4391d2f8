//! The `report` command: a whole library's health, and the edits that matter most.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use skill_analysis::Depth;

use crate::cli::check::FailOn;
use crate::io::options::Common;
use crate::io::output::{self, Status};
use crate::io::project::Project;
use crate::render::page::Page;
use crate::render::report::against::Earlier;
use crate::render::report::document::Document;
use crate::render::report::{TOP_OF_PAGE, html, outline};

/// How many rows a section has by default, and so how many conflicts get a tried rewording.
const TOP: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Folders, a manifest.json, or a file or `-` with lines of `[plugin] name: description`
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with status 1 on a finding of this severity or worse
    #[arg(long, value_enum, value_name = "SEVERITY", default_value_t = FailOn::Never)]
    fail_on: FailOn,
    /// Show what changed since this report, saved as JSON or HTML
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Rows in each section, and conflicts that get new wording; 0 for all [default: 10; html: 100]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
    /// One page that needs no network
    Html,
}

pub fn run(mut args: Args) -> Result<Status> {
    args.common.is_shared = args.format != Format::Text;
    let earlier = args.against.as_deref().map(Earlier::read).transpose()?;
    let project = Project::open(&args.common, &args.paths)?;
    let assessments = project.assess(Depth::Findings);
    let top = match args.top {
        Some(0) => usize::MAX,
        Some(top) => top,
        None if args.format == Format::Html => TOP_OF_PAGE,
        None => TOP,
    };
    let mut document = Document::new(&project.analysis, &assessments, top);
    document.comparison = earlier.map(|earlier| earlier.compared_with(&document));

    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &outline::write(&document, top, Page::text))?,
        Format::Markdown => output::raw(out, &outline::write(&document, top, Page::markdown))?,
        Format::Json => output::json(out, &document)?,
        Format::Html => output::raw(out, &html::page(&project.analysis, &document))?,
    }
    Ok(args.fail_on.status(&assessments))
}
