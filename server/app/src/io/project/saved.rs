//! Reading back a JSON file that an earlier run wrote.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::io::workspace;

/// Reads `file` as `what`, in a format that is now at `newest`.
pub fn read<T: DeserializeOwned>(file: &Path, what: &str, newest: u32) -> Result<T> {
    parse(&workspace::read_input(file)?, file, what, newest)
}

/// As [`read`], for `text` that came from `file`.
pub fn parse<T: DeserializeOwned>(text: &str, file: &Path, what: &str, newest: u32) -> Result<T> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a `version`")]
    struct Versioned {
        version: u32,
    }
    let name = file.display();
    let other = || format!("{name} is not {what}");
    let Versioned { version } = serde_json::from_str(text).with_context(other)?;
    ensure!(
        (1..=newest).contains(&version),
        "{name} has format version {version}, and this release reads version {newest}"
    );
    serde_json::from_str(text).with_context(other)
}
