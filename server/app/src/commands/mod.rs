//! One module for each command: its flags, and a thin call of the engine.

pub mod audit;
pub mod bench_rewrite;
pub mod check;
pub mod collisions;
pub mod common;
pub mod compare;
pub mod completions;
pub mod coverage;
pub mod explain;
pub mod fit;
pub mod model;
pub mod negative;
pub mod rank;
pub mod report;
pub mod review;
pub mod rewrite;
pub mod test;
pub mod usage;

/// How a command ended: its exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// `--fail-on` was met, or a trigger test failed.
    Failed = 1,
    BadInput = 2,
}
