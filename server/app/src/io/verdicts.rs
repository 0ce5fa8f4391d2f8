//! The verdicts file on disk.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use skill_analysis::prose::count;
use skill_analysis::{VERDICTS_FILE, VerdictFile};

use super::{files, workspace};

pub fn path(root: &Path) -> PathBuf {
    root.join(VERDICTS_FILE)
}

/// The verdicts of the workspace at `root`. With no file, there are none.
pub fn read(root: &Path) -> Result<VerdictFile> {
    let file = path(root);
    if !file.exists() {
        return Ok(VerdictFile::default());
    }
    let unreadable = || format!("cannot read {VERDICTS_FILE}");
    let (text, _) = workspace::read_text(&file).with_context(unreadable)?;
    VerdictFile::parse(&text).with_context(unreadable)
}

/// A warning about the lines that couldn't be read, if there are any.
pub fn damage(file: &VerdictFile) -> Option<String> {
    let first = file.damaged.first()?;
    let more = if file.damaged.len() > 5 { ", …" } else { "" };
    Some(format!(
        "{VERDICTS_FILE}:{first}: {} left out, as no verdict can be read there ({}{more}). \
         A merge's markers do no other harm, and the next `verify` removes them",
        count(file.damaged.len(), "line"),
        file.damaged.iter().take(5).join(", "),
    ))
}

/// Changes the file as it now stands, so that two runs at once lose nothing, and gives the result.
pub fn change(root: &Path, change: impl FnOnce(VerdictFile) -> VerdictFile) -> Result<VerdictFile> {
    let mut changed = VerdictFile::default();
    files::update(&path(root), |text| {
        changed = change(VerdictFile::parse(text)?);
        changed.damaged.clear();
        let is_unneeded = changed.is_empty() && text.is_empty();
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(if is_unneeded { String::new() } else { changed.to_text().replace('\n', line_end) })
    })?;
    Ok(changed)
}

pub fn record(root: &Path, new: &VerdictFile) -> Result<VerdictFile> {
    change(root, |mut file| {
        file.update(new);
        file
    })
}
