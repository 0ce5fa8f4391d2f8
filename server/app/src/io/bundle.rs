//! Reads the files in a skill's folder, and nothing outside it.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use ignore::{DirEntry, WalkBuilder};
use itertools::Itertools;
use skill_analysis::review::{Bundled, Content};

use crate::io::project::is_skill_file;
use crate::io::workspace;

const LARGEST: u64 = 1 << 20;
const MOST_FILES: usize = 500;
/// Folders that tools fill, and that no author bundles.
const GENERATED: [&str; 2] = ["node_modules", "__pycache__"];

/// The files beside and below `main`, in path order. Hidden files and other skills are left out.
pub fn read(main: &Path) -> Vec<Bundled> {
    let Some(folder) = main.parent().and_then(|folder| dunce::canonicalize(folder).ok()) else {
        return Vec::new();
    };
    let is_own = |found: &DirEntry| {
        let is_folder = found.file_type().is_some_and(|kind| kind.is_dir());
        let is_foreign = || {
            GENERATED.iter().any(|name| found.file_name() == *name)
                || found.path().join("SKILL.md").is_file()
        };
        if is_folder { !is_foreign() } else { !is_skill_file(found.path()) }
    };
    let mut walk = WalkBuilder::new(&folder);
    walk.standard_filters(false).hidden(true).filter_entry(is_own).sort_by_file_name(Ord::cmp);
    let bundled = |path: &Path, content| {
        let parts = path.strip_prefix(&folder).unwrap_or(path).iter();
        Bundled { path: parts.map(|part| part.to_string_lossy()).join("/"), content }
    };
    let mut found = walk.build().filter_map(|found| match found {
        Ok(found) if found.file_type().is_some_and(|kind| kind.is_dir()) => None,
        Ok(found) => {
            let content = text(found.path(), &folder).map_or_else(Content::Skipped, Content::Text);
            Some(bundled(found.path(), content))
        }
        Err(ignore::Error::WithPath { path, err }) => {
            let cause = err.io_error().map_or_else(|| err.to_string(), |it| it.kind().to_string());
            Some(bundled(&path, Content::Skipped(format!("unreadable: {cause}"))))
        }
        Err(error) => Some(bundled(&folder, Content::Skipped(format!("unreadable: {error}")))),
    });
    let mut files = found.by_ref().take(MOST_FILES).collect_vec();
    let why = format!("this and later files: only the first {MOST_FILES} are read");
    files.extend(found.next().map(|file| Bundled { content: Content::Skipped(why), ..file }));
    files
}

/// A file's text, or why it is skipped.
fn text(file: &Path, folder: &Path) -> Result<String, String> {
    let unreadable = |error| format!("unreadable: {error}");
    let real = dunce::canonicalize(file).map_err(unreadable)?;
    if !real.starts_with(folder) {
        return Err("a link that leaves the skill's folder".into());
    }
    if fs::metadata(&real).map_err(unreadable)?.len() > LARGEST {
        return Err("larger than 1 MiB".into());
    }
    match workspace::read_text(&real) {
        Ok((text, _)) if !text.contains(|c: char| c < '\u{8}') => Ok(text),
        Err(error) if error.kind() != ErrorKind::InvalidData => Err(unreadable(error)),
        _ => Err("binary".into()),
    }
}
