//! The list of commands.

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::commands::{self, Status};

/// Predicts which agent skill wins a request, and why one will miss, misfire or collide.
#[derive(Parser)]
#[command(name = "skill-analyzer", version, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report why skills will miss, misfire or collide
    Check(commands::check::Args),
    /// Rank every skill against a request
    Rank(commands::rank::Args),
    /// Show a rule's page
    Explain(commands::explain::Args),
    /// Fetch the embedding model, or show its state
    Model(commands::model::Args),
    /// Refit the scoring weights from a folder of labelled data
    #[command(hide = true)]
    Fit(commands::fit::Args),
}

impl Cli {
    pub fn run(self) -> Result<Status> {
        match self.command {
            Command::Check(args) => commands::check::run(args),
            Command::Rank(args) => commands::rank::run(args),
            Command::Explain(args) => commands::explain::run(args),
            Command::Model(args) => commands::model::run(args),
            Command::Fit(args) => commands::fit::run(args),
        }
    }
}
