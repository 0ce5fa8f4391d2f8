//! The list of commands.

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::commands::{self, Status};
use crate::lsp;

/// Predicts which agent skill wins a request, and why one will miss, misfire or collide.
#[derive(Parser)]
#[command(name = "skill-analyzer", version, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the language server on standard input and output
    Lsp(lsp::Args),
    /// Report why skills will miss, misfire or collide
    Check(commands::check::Args),
    /// Sum up a library: its health, conflicts and the edits that matter most
    #[command(visible_alias = "batch")]
    Report(commands::report::Args),
    /// List the pairs of skills that duplicate or overlap each other
    Collisions(commands::collisions::Args),
    /// Rank every skill against a request
    Rank(commands::rank::Args),
    /// Find why one skill misses or misfires, and what to change
    Audit(commands::audit::Args),
    /// Explain the conflict between two skills, and how to settle it
    Compare(commands::compare::Args),
    /// Show which requests each of a skill's triggers catches
    Coverage(commands::coverage::Args),
    /// Show the exclusions that a skill lacks
    Negative(commands::negative::Args),
    /// Run trigger tests, or draft them
    Test(commands::test::Args),
    /// Rewrite a skill's description
    Rewrite(commands::rewrite::Args),
    /// Score the quality of one skill's instructions and files
    Review(commands::review::Args),
    /// Show how skills fired in real transcripts
    Usage(commands::usage::Args),
    /// Show a rule's page
    Explain(commands::explain::Args),
    /// Fetch the embedding model, or show its state
    Model(commands::model::Args),
    /// Print a shell's completion script
    Completions(commands::completions::Args),
    /// Refit the scoring weights from a folder of labelled data
    #[command(hide = true)]
    Fit(commands::fit::Args),
    /// Measure `rewrite --iterate` on requests that it never saw
    #[command(hide = true)]
    BenchRewrite(commands::bench_rewrite::Args),
}

impl Cli {
    pub fn run(self) -> Result<Status> {
        match self.command {
            Command::Lsp(args) => lsp::run(args),
            Command::Check(args) => commands::check::run(args),
            Command::Report(args) => commands::report::run(args),
            Command::Collisions(args) => commands::collisions::run(args),
            Command::Rank(args) => commands::rank::run(args),
            Command::Audit(args) => commands::audit::run(args),
            Command::Compare(args) => commands::compare::run(args),
            Command::Coverage(args) => commands::coverage::run(args),
            Command::Negative(args) => commands::negative::run(args),
            Command::Test(args) => commands::test::run(args),
            Command::Rewrite(args) => commands::rewrite::run(args),
            Command::Review(args) => commands::review::run(args),
            Command::Usage(args) => commands::usage::run(args),
            Command::Explain(args) => commands::explain::run(args),
            Command::Model(args) => commands::model::run(args),
            Command::Completions(args) => commands::completions::run(args),
            Command::Fit(args) => commands::fit::run(args),
            Command::BenchRewrite(args) => commands::bench_rewrite::run(args),
        }
    }
}
