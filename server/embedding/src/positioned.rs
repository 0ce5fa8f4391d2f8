//! Reads and writes at an offset, so that threads can share a file.

use std::fs::File;
use std::io::{self, ErrorKind};

/// Leaves the rest of `buffer` as it is where the file ends.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
}

/// A short write means a full disk.
pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    #[cfg(unix)]
    let written = std::os::unix::fs::FileExt::write_at(file, bytes, offset)?;
    #[cfg(windows)]
    let written = std::os::windows::fs::FileExt::seek_write(file, bytes, offset)?;
    if written < bytes.len() { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
}
