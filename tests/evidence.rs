//! Transcripts and judges: `audit --transcript`, `usage` and `--judge`.

mod hosts;
#[cfg(unix)]
mod judge;
mod transcripts;
mod usage;
