//! The `skill-analyzer` binary: the language server and the commands.

mod cli;
mod commands;
mod files;
mod judge;
mod lsp;
mod model;
mod output;
mod page;
mod project;
mod settings;
mod transcripts;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let status =
        cli::Cli::parse().run().inspect_err(|error| output::error(format_args!("{error:#}")));
    let status = status.ok().filter(|_| !output::erred()).unwrap_or(commands::Status::BadInput);
    ExitCode::from(status as u8)
}
