//! The `completions` command: a script that teaches a shell the commands and flags.

use anyhow::Result;
use clap_complete::Shell;

use crate::io::output::{self, Status};

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args, mut definition: clap::Command) -> Result<Status> {
    // The generator panics when a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut definition, "skill-analyzer", &mut script);
    // For Bash it spells the hyphen of our name in two ways, and then completes no command's flags.
    let script = String::from_utf8(script)?.replace("skill__subcmd__analyzer", "skill__analyzer");
    output::raw(None, &script)?;
    Ok(Status::Success)
}
