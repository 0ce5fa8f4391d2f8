//! The `skill-analyzer` binary: the language server and the commands.

mod cli;
mod commands;
mod files;
mod model;
mod output;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let status = cli::Cli::parse().run().unwrap_or_else(|error| {
        output::error(format_args!("{error:#}"));
        commands::Status::BadInput
    });
    ExitCode::from(status as u8)
}
