//! A file of bounded size that several processes share, with nothing of it held in memory.
//!
//! ```text
//! head     8 bytes: the position of the next record; it only grows
//! index    a hash table; a slot has a record's position and length, and 32 bits of its key
//! records  a ring, so the newest overwrite the oldest; each is a value and then its seal
//! ```
//!
//! A look-up is two positioned reads and takes no lock. The seal binds a value to its whole key,
//! so a record that is stale, torn, cut or damaged is just a miss, and any bytes at all are a
//! valid file. Writers take a lock only so that they don't overwrite each other.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_128;

use super::Key;
use crate::positioned::{read_at, write_at};

const SLOT_BYTES: usize = 16;
/// Sixteen slots: wide enough that a bucket practically never overflows before the ring does.
const BUCKET_BYTES: usize = 16 * SLOT_BYTES;
const INDEX_START: u64 = BUCKET_BYTES as u64;
/// One slot for each kilobyte of the limit, where a short phrase takes two kilobytes.
const LIMIT_PER_BUCKET: u64 = 16 << 10;
const MAX_RECORD_BYTES: u32 = 1 << 20;
/// No cache has had this many bytes written to it.
const IMPLAUSIBLE_HEAD: u64 = 1 << 56;
const LOCK_TRIES: u32 = 200;
const LOCK_PAUSE: Duration = Duration::from_micros(500);

pub struct Ring {
    file: File,
    /// `None` when the cache can only be read.
    writer: Option<Mutex<Writer>>,
    buckets: u64,
    records_start: u64,
    capacity: u64,
}

impl Ring {
    /// Opens or creates a file that never grows past `limit` bytes.
    pub fn open(path: &Path, limit: u64) -> io::Result<Self> {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("not a regular file"));
        }
        let writable = |path: &Path| {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::options().read(true).write(true).create(true).truncate(false).open(path)
        };
        // The lock is a file of its own because on Windows a lock keeps readers out.
        let (file, writer) = match (writable(path), writable(&path.with_extension("lock"))) {
            (Ok(file), Ok(lock)) => (file, Some(Mutex::new(Writer { lock, stuck: false }))),
            _ => (File::open(path)?, None),
        };
        let buckets = limit / LIMIT_PER_BUCKET;
        let records_start = INDEX_START + buckets * BUCKET_BYTES as u64;
        Ok(Self { file, writer, buckets, records_start, capacity: limit - records_start })
    }

    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let (_, slots) = self.bucket(key).ok()?;
        let fits = |slot: &Slot| slot.tag == tag(key) && slot.length <= MAX_RECORD_BYTES;
        let slot = slots.into_iter().find(fits)?;
        let mut record = vec![0; slot.length as usize];
        read_at(&self.file, &mut record, self.offset(slot.position)).ok()?;
        let (value, found) = record.split_last_chunk()?;
        if *found != seal(key, value) {
            return None;
        }
        record.truncate(value.len());
        Some(record)
    }

    pub fn put(&self, key: Key, value: &[u8]) -> io::Result<()> {
        let record = [value, &seal(key, value)].concat();
        if record.len() as u64 > self.capacity.min(MAX_RECORD_BYTES.into()) {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let writer = self.writer.as_ref().ok_or(ErrorKind::PermissionDenied)?;
        let mut writer = writer.lock().unwrap_or_else(PoisonError::into_inner);
        writer.acquire()?;
        let outcome = self.append(key, &record);
        _ = writer.lock.unlock();
        outcome
    }

    fn append(&self, key: Key, record: &[u8]) -> io::Result<()> {
        let mut head = [0; 8];
        read_at(&self.file, &mut head, 0)?;
        let head = Some(u64::from_le_bytes(head)).filter(|&head| head < IMPLAUSIBLE_HEAD);
        let (mut position, length) = (head.unwrap_or(0), record.len() as u64);
        let room = self.capacity - position % self.capacity;
        if room < length {
            position += room;
        }
        write_at(&self.file, record, self.offset(position))?;
        write_at(&self.file, &(position + length).to_le_bytes(), 0)?;

        // Take the key's own slot, else an empty one, else the oldest. One from the future is damaged.
        let (bucket_start, slots) = self.bucket(key)?;
        let choice = (0..slots.len()).max_by_key(|&at| {
            let slot = slots[at];
            let age = position.checked_sub(slot.position).unwrap_or(u64::MAX);
            (slot.tag == tag(key), slot.length == 0, age)
        });
        let slot = Slot { position, length: length as u32, tag: tag(key) };
        let offset = bucket_start + (choice.unwrap_or(0) * SLOT_BYTES) as u64;
        write_at(&self.file, &slot.to_bytes(), offset)
    }

    /// Where the key's bucket starts, and its slots.
    fn bucket(&self, key: Key) -> io::Result<(u64, [Slot; BUCKET_BYTES / SLOT_BYTES])> {
        let start = INDEX_START + (key as u64 % self.buckets) * BUCKET_BYTES as u64;
        let mut bytes = [0; BUCKET_BYTES];
        read_at(&self.file, &mut bytes, start)?;
        Ok((start, std::array::from_fn(|at| Slot::from_bytes(bytes.as_chunks().0[at]))))
    }

    fn offset(&self, position: u64) -> u64 {
        self.records_start + position % self.capacity
    }
}

struct Writer {
    lock: File,
    /// The last wait ran out, as when the holder is suspended, so the next shouldn't wait.
    stuck: bool,
}

impl Writer {
    fn acquire(&mut self) -> io::Result<()> {
        let mut tries = if self.stuck { 0 } else { LOCK_TRIES };
        // Where the file system has no locks, the seals keep readers safe all the same.
        while let Err(TryLockError::WouldBlock) = self.lock.try_lock() {
            if tries == 0 {
                self.stuck = true;
                return Err(ErrorKind::WouldBlock.into());
            }
            tries -= 1;
            thread::sleep(LOCK_PAUSE);
        }
        self.stuck = false;
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Slot {
    position: u64,
    length: u32,
    tag: u32,
}

impl Slot {
    fn from_bytes(bytes: [u8; SLOT_BYTES]) -> Self {
        let bits = u128::from_le_bytes(bytes);
        Self { position: bits as u64, length: (bits >> 64) as u32, tag: (bits >> 96) as u32 }
    }

    fn to_bytes(self) -> [u8; SLOT_BYTES] {
        let Self { position, length, tag } = self;
        (u128::from(position) | u128::from(length) << 64 | u128::from(tag) << 96).to_le_bytes()
    }
}

/// Never 0, which is an empty slot's.
fn tag(key: Key) -> u32 {
    (key >> 96) as u32 | 1
}

fn seal(key: Key, value: &[u8]) -> [u8; 16] {
    (xxh3_128(value) ^ key).to_le_bytes()
}
