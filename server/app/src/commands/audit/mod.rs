//! The `audit` command.

pub mod page;

use anyhow::{Result, bail};
use serde::Serialize;

use super::Status;
use crate::output::JSON_VERSION;
use crate::project::Project;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Status> {
    bail!("this command isn't built yet")
}

/// A JSON result, with the fields that all of them open with.
pub fn versioned(project: &Project, result: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        semantic: bool,
        #[serde(flatten)]
        result: T,
    }
    Versioned { version: JSON_VERSION, semantic: project.semantic(), result }
}
