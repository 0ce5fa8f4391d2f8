//! Which library a report is about.

use std::path::Path;

use serde::Serialize;
use skill_analysis::Entry;

use crate::io::git::Repository;

#[derive(Serialize)]
pub struct Library {
    /// The name of its root folder, or of its list. Never a whole path, as a report is shared.
    pub name: String,
    /// The commit that is checked out. The files may have changed since.
    pub commit: Option<String>,
}

impl Library {
    /// The library that `entry` is in.
    pub fn of(entry: &Entry) -> Self {
        let named = root(entry).unwrap_or(&entry.file);
        Self {
            name: named.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            commit: root(entry).and_then(commit),
        }
    }
}

/// There is none outside a repository, or without git.
fn commit(folder: &Path) -> Option<String> {
    Repository::around(folder).ok()?.revision("HEAD").ok()?.commit
}

/// The folder that the entry's path starts from. A skill in a list has none.
fn root(entry: &Entry) -> Option<&Path> {
    entry.file.ancestors().find(|folder| folder.join(&entry.path) == entry.file)
}
