//! The `report` command.

use anyhow::{Result, bail};

use super::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Status> {
    bail!("this command isn't built yet")
}
