//! An author's trigger tests: [`draft`] writes them, [`run`] runs them and [`saving`] stores them.

pub mod draft;
mod generate;
pub mod holdout;
pub mod run;
pub mod saving;
