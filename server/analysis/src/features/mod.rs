//! What commands and editors ask for, beyond the findings of one skill.

pub mod audit;
pub mod baseline;
pub mod changes;
pub mod compare;
pub mod coverage;
pub mod installed;
pub mod negative;
mod part;
pub mod rename;
pub mod report;
pub mod review;
pub mod rewrite;
pub mod transcript;
pub mod trigger_tests;
pub mod verify;
mod vocabulary;
pub mod writing;
