//! Markdown pages about a skill, written to a temporary folder for the editor to open.

use std::io;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

use crate::io::files;
use crate::lsp::convert;

/// Only its owner can read it.
static FOLDER: OnceLock<io::Result<TempDir>> = OnceLock::new();

pub fn write(skill_name: &str, kind: &str, markdown: &str) -> Result<Url> {
    let folder = FOLDER.get_or_init(|| {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder.prefix("skill-analyzer-").tempdir()
    });
    let folder = folder.as_ref().map_err(|error| anyhow!("no temporary folder: {error}"))?;
    let name = skill_name.chars().take(64).map(|c| if c.is_alphanumeric() { c } else { '-' });
    let file = folder.path().join(format!("{}.{kind}.md", String::from_iter(name)));
    files::write(&file, markdown.as_bytes())?;
    convert::uri(&file).context("the page has no URI")
}

pub fn remove_all() {
    if let Some(Ok(folder)) = FOLDER.get() {
        // It may have been removed already.
        let _ = std::fs::remove_dir_all(folder.path());
    }
}
