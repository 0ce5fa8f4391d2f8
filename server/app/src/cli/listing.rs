//! The `listing` command: what a host shows its model.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use skill_analysis::Library;

use crate::io::options::{Common, Format};
use crate::io::output::{self, Status};
use crate::io::project::Sources;
use crate::render::listing;
use crate::render::page::Page;

#[derive(clap::Args)]
pub struct Args {
    /// The folder that the host starts in [default: the workspace]
    path: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: Args) -> Result<Status> {
    ensure!(args.common.host.len() < 2, "a listing is one host's; give --host once");
    let sources = Sources::gather(&args.common, args.path.as_slice())?;
    let library = Library::new(sources.entries, sources.config);
    let listing = library.listing(library.commonest_host());
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &listing::page(&library, &listing, Page::text))?,
        Format::Json => output::json(out, &listing::Report::new(&library, &listing))?,
    }
    Ok(Status::Success)
}
