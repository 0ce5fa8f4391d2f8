//! One module for each command: its flags, and a thin call of the engine.

pub mod check;
pub mod common;
pub mod explain;
pub mod fit;
pub mod model;
pub mod rank;

/// How a command ended: its exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// `--fail-on` was met, or a trigger test failed.
    Failed = 1,
    BadInput = 2,
}
