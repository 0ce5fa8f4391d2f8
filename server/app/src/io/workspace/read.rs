//! Reads files without blocking or running out of memory, and only when they have changed.

use std::{
    fs::{self, Metadata, OpenOptions},
    io::{self, Read},
    path::Path,
    time::{Duration, SystemTime},
};

use anyhow::Context;
use skill_analysis::{Encoding, decode};
use xxhash_rust::xxh3::xxh3_64;

use crate::io::output;

const MIB: u64 = 1 << 20;
/// The largest `SKILL.md` that is read, in bytes.
pub const SKILL_LIMIT: u64 = skill_analysis::MAX_SKILL_BYTES as u64;
/// The largest test, manifest or config file that is read, in bytes.
pub const FILE_LIMIT: u64 = 64 * MIB;
/// The coarsest clock among common file systems.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// Reads and decodes a regular file of at most 64 MiB. The error doesn't name the file.
pub fn read_text(file: impl AsRef<Path>) -> io::Result<(String, Encoding)> {
    let file = file.as_ref();
    read_bytes(file, &fs::metadata(file)?, FILE_LIMIT).and_then(to_text)
}

/// Reads a file that the user named, with a warning if it has invalid bytes.
pub fn read_input(file: &Path) -> anyhow::Result<String> {
    let name = file.display().to_string();
    let bytes = fs::metadata(file).and_then(|metadata| read_bytes(file, &metadata, FILE_LIMIT));
    input_text(bytes.with_context(|| format!("cannot read {name}"))?, &name)
}

/// The text of the input called `name`, with a warning if it has invalid bytes.
pub fn input_text(bytes: Vec<u8>, name: &str) -> anyhow::Result<String> {
    let (text, encoding) = to_text(bytes).with_context(|| format!("cannot read {name}"))?;
    if let Some(line) = encoding.invalid_line(&text) {
        output::warn_of_invalid_bytes(name, line);
    }
    Ok(text)
}

fn to_text(bytes: Vec<u8>) -> io::Result<(String, Encoding)> {
    let (text, encoding) = decode(bytes);
    if text.lines().next().is_some_and(|line| line.contains('\0')) {
        let cause = "line 1 has a zero byte, as in a binary file or UTF-16 with no byte order \
                     mark; save it as UTF-8";
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    Ok((text, encoding))
}

pub fn too_large(limit: u64) -> io::Error {
    let cause = format!("it is larger than {} MiB", limit / MIB);
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}

fn read_bytes(file: &Path, metadata: &Metadata, limit: u64) -> io::Result<Vec<u8>> {
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe, socket or device" };
        return Err(io::Error::other(format!("it is {kind}, not a regular file")));
    }
    if metadata.len() > limit {
        return Err(too_large(limit));
    }
    let mut options = OpenOptions::new();
    // Opening must not wait if a pipe has taken the file's place since it was looked at.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    options.read(true).open(file)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

/// What changes when a file is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Stamp {
    size: u64,
    modified: SystemTime,
    /// The inode and its change time, which a tool that restores times can't hide.
    inode: (u64, i64, i64),
}

impl Stamp {
    /// `None` for a file so new that it could be written again without its time moving.
    fn of(metadata: &Metadata) -> Option<Self> {
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let inode = (0, 0, 0);
        let modified = metadata.modified().ok()?;
        let age = modified.elapsed().unwrap_or_else(|ahead| ahead.duration());
        (age > CLOCK_TICK).then_some(Self { size: metadata.len(), modified, inode })
    }
}

/// A value parsed from a file, with what is needed to tell that it still holds.
#[derive(Debug, Clone)]
pub struct Parsed<T> {
    pub value: T,
    stamp: Option<Stamp>,
    hash: u64,
}

impl<T: Clone> Parsed<T> {
    /// Parses `file`, or the reason why it can't be read, unless that is the same as `before`.
    pub fn refresh(
        before: Option<&Self>,
        file: &Path,
        limit: u64,
        parse: impl FnOnce(io::Result<(String, Encoding)>) -> T,
    ) -> Self {
        let metadata = fs::metadata(file);
        let stamp = metadata.as_ref().ok().and_then(Stamp::of);
        if let Some(before) = before.filter(|before| stamp.is_some() && before.stamp == stamp) {
            return before.clone();
        }
        let bytes = metadata.and_then(|metadata| read_bytes(file, &metadata, limit));
        let (stamp, hash) = match &bytes {
            Ok(bytes) => (stamp, xxh3_64(bytes)),
            Err(error) => (None, !xxh3_64(error.to_string().as_bytes())),
        };
        let value = match before.filter(|before| before.hash == hash) {
            Some(before) => before.value.clone(),
            None => parse(bytes.and_then(to_text)),
        };
        Self { value, stamp, hash }
    }
}
