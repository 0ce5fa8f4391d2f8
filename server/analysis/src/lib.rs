//! The engine of skill-analyzer: text in, findings out.
//!
//! This crate knows no files, network, async, protocol or terminal. It takes
//! embeddings as data, and returns byte ranges and edits.

pub mod assessment;
pub mod body;
pub mod config;
pub mod conflict;
pub mod context;
pub mod debug;
pub mod decode;
pub mod description;
pub mod finding;
pub mod fixes;
pub mod frontmatter;
pub mod hosts;
pub mod install;
pub mod library;
pub mod prose;
pub mod queries;
pub mod report;
pub mod review;
pub mod risks;
pub mod rules;
pub mod scores;
pub mod severity;
pub mod skill;
pub mod source;
pub mod span;
pub mod suite;
pub mod text;
pub mod transcript;
pub mod trigger_tests;
pub mod vectors;

mod suppression;
#[cfg(test)]
mod testing;
