//! Transcripts and judges: `audit --transcript`, `usage` and `--judge`.

#[cfg(unix)]
mod judge;
mod transcripts;
mod usage;
