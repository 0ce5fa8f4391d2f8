//! The world outside the engine: files, settings, the terminal's streams and models.

pub mod ask;
pub mod bundle;
pub mod config;
pub mod files;
pub mod git;
pub mod judge;
pub mod model;
pub mod options;
pub mod output;
pub mod project;
pub mod transcripts;
pub mod verdicts;
pub mod verify;
pub mod workspace;
pub mod writer;
