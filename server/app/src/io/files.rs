//! Writes that lose nothing, even when the process is killed.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use anyhow::{Context, Result};
use skill_analysis::trigger_tests::saving::Saved;
use skill_analysis::{Encoding, encode};

use super::workspace;

/// How the name of a file that is still being written starts.
const UNFINISHED: &str = ".skill-analyzer-unfinished-";

/// No write takes this long, so an older unfinished file is a killed run's.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// Replaces a file's content in one step, keeping its permissions and any link to it.
pub fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    replace(file, bytes).with_context(|| format!("cannot write {}", file.display()))
}

/// As [`write`], in the encoding that the file was read in.
pub fn write_text(file: &Path, text: &str, encoding: Encoding) -> Result<()> {
    let bytes = encode(text, encoding).with_context(|| {
        format!(
            "cannot write {}: its encoding can't hold the new text; save it as UTF-8",
            file.display()
        )
    })?;
    write(file, &bytes)
}

fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(file).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || has_hard_links(old)) {
        // A rename would replace a device or pipe, and part a file from its other names.
        return fs::write(file, bytes);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let target: PathBuf = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
    let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    remove_abandoned(folder);
    // Not the builder's own open, whose files only their owner can read.
    let mut new = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(&target)?;
    Ok(())
}

fn remove_abandoned(folder: &Path) {
    for file in folder.read_dir().into_iter().flatten().flatten() {
        let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
        if file.file_name().to_string_lossy().starts_with(UNFINISHED)
            && age() > Some(ABANDONED_AFTER)
        {
            // It is only litter, so failing to remove it stops nothing.
            let _ = fs::remove_file(file.path());
        }
    }
}

#[cfg(unix)]
fn has_hard_links(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_hard_links(_: &Metadata) -> bool {
    false
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn the_next_write_clears_up_after_a_killed_one() {
        let folder = tempfile::tempdir().unwrap();
        let [old, recent] =
            ["old", "recent"].map(|name| folder.path().join(format!("{UNFINISHED}{name}")));
        fs::File::create(&old).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        fs::File::create(&recent).unwrap();
        write(&folder.path().join("SKILL.md"), b"new").unwrap();
        assert_eq!([old.exists(), recent.exists()], [false, true]);
    }

    #[test]
    fn keeps_links_and_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let [real, soft, hard] = ["real", "soft", "hard"].map(|name| folder.path().join(name));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&real, &soft).unwrap();

        write(&soft, b"new").unwrap();
        assert!(soft.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);

        fs::hard_link(&real, &hard).unwrap();
        write(&real, b"newer").unwrap();
        assert_eq!(fs::read(&hard).unwrap(), b"newer");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}

/// Writes a trigger-test file, unless what is on disk isn't what the new text was made from.
pub fn save_tests(saved: &Saved) -> Result<()> {
    if saved.added == 0 {
        return Ok(());
    }
    if saved.file.exists() {
        let (now, _) = workspace::read_text(&saved.file)
            .with_context(|| format!("cannot read {}", saved.path))?;
        let is_blank = saved.old.is_empty() && ["", "[]"].contains(&now.trim());
        ensure!(
            now == saved.old || is_blank,
            "{} is left alone: it has changed, or holds something other than trigger tests",
            saved.path
        );
    }
    write_text(&saved.file, &saved.text, saved.encoding)
}
