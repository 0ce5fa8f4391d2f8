//! The `skill-analyzer` binary: the language server and the commands.

mod cli;
mod io;
mod lsp;
mod render;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::io::output::{self, Status};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Predicts which agent skill wins a request, and why one will miss, misfire or collide.
#[derive(Parser)]
#[command(name = "skill-analyzer", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the language server on standard input and output
    Lsp(lsp::Args),
    #[command(flatten)]
    Cli(cli::Command),
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Lsp(args) => lsp::run(args),
        Command::Cli(command) => command.run(Arguments::command),
    };
    let status = match result {
        Ok(_) if output::erred() => Status::BadInput,
        Ok(status) => status,
        Err(error) => {
            output::error(format_args!("{error:#}"));
            Status::BadInput
        }
    };
    ExitCode::from(status as u8)
}
