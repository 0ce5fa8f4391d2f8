//! Writes that lose nothing, and stay in the workspace.
//!
//! Every function here ends in [`commit`], which checks the place, takes a lock, and only then
//! looks at what the file holds.

mod bounds;
mod disk;

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use skill_analysis::trigger_tests::saving::Saved;
use skill_analysis::{Encoding, encode};

pub use self::bounds::{confine_to, forbid, is_linked_out, remember_typed};
use super::workspace;

/// What a text file holds. A file that doesn't exist is empty.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Content {
    pub text: String,
    pub encoding: Encoding,
}

/// Writes a result, in place of whatever the file held.
pub fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    commit(file, || Ok(Some(bytes.to_vec())))
}

/// Writes `new`, unless the file no longer holds the `old` that it was made from.
pub fn replace(file: &Path, old: &Content, new: &Content) -> Result<()> {
    commit(file, || {
        ensure!(current(file)? == *old, "it has changed since it was read; run again");
        encoded(&new.text, new.encoding).map(Some)
    })
}

/// Reads a file, and writes what `change` makes of its text, with no other write between the two.
/// The encoding is kept. `change` must not write a file itself.
pub fn update(file: &Path, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
    commit(file, || {
        let old = current(file)?;
        let new = change(&old.text)?;
        if new == old.text { Ok(None) } else { encoded(&new, old.encoding).map(Some) }
    })
}

/// Adds the new cases to their trigger-test file, as that file now stands.
pub fn save_tests(saved: &Saved) -> Result<()> {
    if saved.added == 0 {
        return Ok(());
    }
    update(&saved.file, |text| saved.added_to(text).map_err(|error| anyhow!(error)))
}

/// Stores the bytes that `make` returns, if any. `make` runs under the lock.
fn commit(file: &Path, make: impl FnOnce() -> Result<Option<Vec<u8>>>) -> Result<()> {
    let write = || -> Result<()> {
        let target = bounds::allowed_target(file)?;
        if file.metadata().is_ok_and(|found| !found.is_file()) {
            // A device or a pipe, such as /dev/stdout, has no content to guard.
            return Ok(std::fs::write(file, make()?.unwrap_or_default())?);
        }
        let _lock = disk::lock(&target)?;
        if let Some(bytes) = make()? {
            disk::store(&target, &bytes)?;
        }
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", file.display()))
}

fn current(file: &Path) -> Result<Content> {
    let (text, encoding) = match workspace::read_text(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Content::default()),
        read => read?,
    };
    if let Some(line) = encoding.invalid_line(&text) {
        bail!("line {line}: {}", Encoding::INVALID_BYTES);
    }
    Ok(Content { text, encoding })
}

fn encoded(text: &str, encoding: Encoding) -> Result<Vec<u8>> {
    encode(text, encoding).context("it has invalid bytes")
}

#[cfg(test)]
mod tests {
    use std::{fs, thread};

    use super::*;

    #[test]
    fn updates_from_many_threads_are_all_kept_and_leave_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("new/list.txt");
        thread::scope(|scope| {
            for _ in 0..20 {
                scope.spawn(|| update(&file, |text| Ok(format!("{text}line\n"))).unwrap());
            }
        });
        assert_eq!(fs::read_to_string(&file).unwrap().lines().count(), 20);
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }

    #[test]
    fn a_change_made_from_old_content_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("SKILL.md");
        fs::write(&file, "theirs").unwrap();
        let content = |text: &str| Content { text: text.into(), ..Content::default() };
        let error = replace(&file, &content("old"), &content("ours")).unwrap_err();
        assert!(format!("{error:#}").contains("has changed"));
        assert_eq!(fs::read_to_string(&file).unwrap(), "theirs");
    }

    #[test]
    fn an_update_keeps_the_byte_order_mark() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("cases.json");
        fs::write(&file, "\u{feff}a").unwrap();
        update(&file, |text| Ok(format!("[{text}]"))).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "\u{feff}[a]");
    }
}
