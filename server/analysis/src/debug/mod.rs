//! Why one skill goes wrong, and what to write instead.
//!
//! [`audit`] names the failure and its cause. [`draft`] writes trigger tests, [`run`] runs them and
//! [`saving`] stores them. [`rewrite`] changes a description one tried step at a time.

pub mod audit;
pub mod benchmark;
mod claims;
pub mod coverage;
pub mod draft;
pub(crate) mod holdout;
pub mod negative;
pub mod resolution;
pub mod rewrite;
pub mod run;
pub mod saving;
mod subject;
mod vocabulary;
mod voice;
