//! An author's trigger tests: [`draft`] writes them, [`run`] runs them and [`saving`] stores them.

pub mod draft;
pub mod holdout;
pub mod run;
pub mod saving;
