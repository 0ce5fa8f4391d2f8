//! Paths on disk, and the forms that the rest of the program knows them by.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// The repository that holds `from`; without one, `from` itself, or its folder if it is a file.
pub fn find_root(from: &Path) -> PathBuf {
    let from = absolute(from);
    let folder = if from.is_dir() { &from } else { from.parent().unwrap_or(&from) };
    repository(folder).unwrap_or(folder).to_owned()
}

pub fn repository(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|at| at.join(".git").exists())
}

/// An absolute path without `.` or `..`. Links stay as they are, unless `..` has to cross one.
pub fn absolute(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    if path.components().any(|part| part == Component::ParentDir) {
        return real(&path);
    }
    dunce::simplified(&path).components().collect()
}

/// The path with every link resolved, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    })
}

/// The path as text, with `/` between folders and none at the end.
pub fn slashed(path: &Path) -> String {
    let mut text = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    text.truncate(text.trim_end_matches('/').len());
    text
}

/// The path as it is shown: from the root if it is under it, else whole.
pub fn shown(root: &Path, path: &Path) -> String {
    slashed(path.strip_prefix(root).unwrap_or(path))
}

/// The last part of a path; empty if it has none, or that isn't Unicode.
pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or("")
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
