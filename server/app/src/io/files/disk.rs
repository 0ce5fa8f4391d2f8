//! Locks a file, and replaces it in one step, so that even a killed process loses nothing.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

/// How the name of a file that is still being written starts.
const UNFINISHED: &str = ".skill-analyzer-unfinished-";

/// No write takes this long, so an older unfinished file or lock is a stuck or killed run's.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// Keeps other threads and processes from writing `file` until the result is dropped.
pub fn lock(file: &Path) -> io::Result<File> {
    let folder = file.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // The file itself is about to be replaced, and a lock file beside it would be litter.
    #[cfg(unix)]
    if let Ok(handle) = File::open(folder) {
        match wait_for(handle) {
            Err(error) if error.kind() != ErrorKind::TimedOut => {}
            locked => return locked,
        }
    }
    // Windows and some network disks can't lock a folder.
    wait_for(File::create(std::env::temp_dir().join("skill-analyzer-write.lock"))?)
}

fn wait_for(handle: File) -> io::Result<File> {
    let deadline = Instant::now() + ABANDONED_AFTER;
    while Instant::now() < deadline {
        match handle.try_lock() {
            Ok(()) => return Ok(handle),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(2)),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    Err(io::Error::new(ErrorKind::TimedOut, "another program has kept its folder locked"))
}

/// Replaces the content of `file`, a real path. Its owner, permissions and other names stay.
pub fn store(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(file).ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = file.parent().ok_or(ErrorKind::IsADirectory)?;
    remove_abandoned(folder);
    // Not the builder's own open, whose files only their owner can read.
    let mut new = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        if has_hard_links(&old) || copy_owner(&old, new.as_file()).is_err() {
            // A rename would part the file from its other names, or from its owner.
            return fs::write(file, bytes);
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(file)?;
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

#[cfg(unix)]
fn copy_owner(from: &Metadata, to: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(to, Some(from.uid()), Some(from.gid()))
}

#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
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
        store(&folder.path().join("SKILL.md"), b"new").unwrap();
        assert_eq!([old.exists(), recent.exists()], [false, true]);
    }

    #[test]
    fn keeps_links_and_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let [real, soft, hard] = ["real", "soft", "hard"].map(|name| folder.path().join(name));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&real, &soft).unwrap();

        crate::io::files::write(&soft, b"new").unwrap();
        assert!(soft.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);

        fs::hard_link(&real, &hard).unwrap();
        store(&real, b"newer").unwrap();
        assert_eq!(fs::read(&hard).unwrap(), b"newer");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
