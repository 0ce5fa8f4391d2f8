//! The vector cache: on disk where that works, else in memory. No fault here is an error.

mod memory;
mod ring;
#[cfg(test)]
mod ring_tests;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use self::memory::Memory;
use self::ring::Ring;
use crate::Embedding;

/// The name holds the version of the file's layout, which includes its limit.
const FILE_NAME: &str = "vectors-1.bin";
const DISK_LIMIT: u64 = 512 << 20;
const MEMORY_LIMIT: usize = 32 << 20;

/// A hash of the model and the text.
pub type Key = u128;

pub struct Cache {
    disk: Option<Ring>,
    /// Holds only what the disk didn't take.
    memory: Mutex<Memory>,
}

impl Cache {
    pub fn open(folder: Option<&Path>) -> Self {
        let disk = folder.map(|folder| folder.join(FILE_NAME)).and_then(|path| {
            let note = |cause: &_| tracing::info!("no vector cache: {}: {cause}", path.display());
            Ring::open(&path, DISK_LIMIT).inspect_err(note).ok()
        });
        Self { disk, memory: Mutex::new(Memory::new(MEMORY_LIMIT)) }
    }

    pub fn get(&self, key: Key) -> Option<Embedding> {
        let on_disk = self.disk.as_ref().and_then(|disk| disk.get(key));
        Embedding::from_bytes(&on_disk.or_else(|| self.memory().get(key))?)
    }

    pub fn put(&self, key: Key, embedding: &Embedding) {
        let bytes = embedding.to_bytes();
        if self.disk.as_ref().is_none_or(|disk| disk.put(key, &bytes).is_err()) {
            self.memory().put(key, bytes);
        }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The size of the vector cache on disk.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CacheUsage {
    pub bytes: u64,
    pub limit: u64,
}

pub fn cache_usage(folder: Option<&Path>) -> CacheUsage {
    let file = folder.and_then(|folder| folder.join(FILE_NAME).metadata().ok());
    CacheUsage { bytes: file.map_or(0, |file| file.len()), limit: DISK_LIMIT }
}
