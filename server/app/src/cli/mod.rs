//! The command line. Each command is one module: its flags, and a thin call of the engine.

mod audit;
mod audit_transcript;
mod bench_rewrite;
mod check;
mod collisions;
mod compare;
mod completions;
mod coverage;
mod explain;
mod fit;
mod installed;
mod listing;
mod model;
mod negative;
mod rank;
mod report;
mod review;
mod rewrite;
mod subject;
mod test;
mod usage;
mod verify;

use anyhow::Result;
use clap::Subcommand;

use crate::io::output::Status;

#[derive(Subcommand)]
pub enum Command {
    /// Report why skills will miss, misfire or collide
    Check(check::Args),
    /// Sum up a library: its health, conflicts and the edits that matter most
    #[command(visible_alias = "batch")]
    Report(report::Args),
    /// List the pairs of skills that duplicate or overlap each other
    Collisions(collisions::Args),
    /// Show what a host lists to its model, and what it leaves out or cuts
    Listing(listing::Args),
    /// Show how your installed skills fit and clash, or vet one before you install it
    Installed(installed::Args),
    /// Rank every skill against a request
    Rank(rank::Args),
    /// Find why one skill misses or misfires, and what to change
    Audit(audit::Args),
    /// Explain the conflict between two skills, and how to settle it
    Compare(compare::Args),
    /// Show which requests each of a skill's triggers catches
    Coverage(coverage::Args),
    /// Show the exclusions that a skill lacks
    Negative(negative::Args),
    /// Run trigger tests, or draft them
    Test(test::Args),
    /// Ask a real model which skill each test loads, and which pairs overlap
    Verify(verify::Args),
    /// Rewrite a skill's description
    Rewrite(rewrite::Args),
    /// Score the quality of one skill's instructions and files
    Review(review::Args),
    /// Show how skills fired in real transcripts
    Usage(usage::Args),
    /// Show a rule's page
    Explain(explain::Args),
    /// Fetch the embedding model, or show its state
    Model(model::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// Refit the scoring weights from a folder of labelled data
    #[command(hide = true)]
    Fit(fit::Args),
    /// Measure `rewrite --iterate` on requests that it never saw
    #[command(hide = true)]
    BenchRewrite(bench_rewrite::Args),
}

impl Command {
    /// `definition` is the whole command line, which completion scripts are made from.
    pub fn run(self, definition: fn() -> clap::Command) -> Result<Status> {
        match self {
            Self::Check(args) => check::run(args),
            Self::Report(args) => report::run(args),
            Self::Collisions(args) => collisions::run(args),
            Self::Listing(args) => listing::run(args),
            Self::Installed(args) => installed::run(args),
            Self::Rank(args) => rank::run(args),
            Self::Audit(args) => audit::run(args),
            Self::Compare(args) => compare::run(args),
            Self::Coverage(args) => coverage::run(args),
            Self::Negative(args) => negative::run(args),
            Self::Test(args) => test::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Rewrite(args) => rewrite::run(args),
            Self::Review(args) => review::run(args),
            Self::Usage(args) => usage::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Model(args) => model::run(args),
            Self::Completions(args) => completions::run(args, definition()),
            Self::Fit(args) => fit::run(args),
            Self::BenchRewrite(args) => bench_rewrite::run(args),
        }
    }
}
