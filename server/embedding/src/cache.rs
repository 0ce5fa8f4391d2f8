//! A network's vectors: one file for each text, and the latest in memory. No fault here is an error.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use lru::LruCache;
use xxhash_rust::xxh3::xxh3_64;

use crate::Embedding;

/// The name holds the version of the files' layout: a checksum, then the embedding.
const FOLDER: &str = "vectors-2";
const DISK_LIMIT: u64 = 512 << 20;
const TEXTS_IN_MEMORY: NonZeroUsize = NonZeroUsize::new(2048).unwrap();

/// A hash of the model and the text.
pub type Key = u128;

pub struct Cache {
    folder: Option<PathBuf>,
    memory: Mutex<LruCache<Key, Embedding>>,
}

impl Cache {
    /// Starts afresh if the files have outgrown their limit.
    pub fn open(root: Option<&Path>) -> Self {
        let folder = root.map(|root| root.join(FOLDER));
        if let Some(folder) = &folder {
            if cache_usage(root).bytes > DISK_LIMIT {
                _ = fs::remove_dir_all(folder);
            }
            _ = fs::create_dir_all(folder);
        }
        Self { folder, memory: Mutex::new(LruCache::new(TEXTS_IN_MEMORY)) }
    }

    pub fn get(&self, key: Key) -> Option<Embedding> {
        if let Some(embedding) = self.memory().get(&key) {
            return Some(embedding.clone());
        }
        let file = fs::read(self.path(key)?).ok()?;
        // A file that is damaged or still being written fails its checksum.
        let (checksum, bytes) = file.split_first_chunk()?;
        if *checksum != xxh3_64(bytes).to_le_bytes() {
            return None;
        }
        Embedding::from_bytes(bytes)
    }

    pub fn put(&self, key: Key, embedding: &Embedding) {
        self.memory().put(key, embedding.clone());
        if let Some(path) = self.path(key) {
            let bytes = embedding.to_bytes();
            _ = fs::write(path, [&xxh3_64(&bytes).to_le_bytes(), &bytes[..]].concat());
        }
    }

    fn path(&self, key: Key) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{key:032x}")))
    }

    fn memory(&self) -> MutexGuard<'_, LruCache<Key, Embedding>> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The size of the vector cache on disk.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CacheUsage {
    pub bytes: u64,
    pub limit: u64,
}

pub fn cache_usage(root: Option<&Path>) -> CacheUsage {
    let files = root.into_iter().flat_map(|root| fs::read_dir(root.join(FOLDER))).flatten();
    let sizes = files.flatten().flat_map(|file| file.metadata()).map(|file| file.len());
    CacheUsage { bytes: sizes.sum(), limit: DISK_LIMIT }
}
