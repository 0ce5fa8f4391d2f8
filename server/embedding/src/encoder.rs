//! Text to embeddings: from the cache, else from the network.

use std::path::PathBuf;
use std::sync::{OnceLock, mpsc};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::cache::{Cache, Key};
use crate::network::Network;
use crate::workers::Workers;
use crate::{Embedding, Error, Files, Pinned, Progress, Store, bert};

/// Part of every cache key. Raise it when the same model and text would give other bytes.
const RECIPE: u32 = 2;
/// Far more than the network reads of any real text.
const MAX_TEXT_BYTES: usize = 8 * 1024;
/// How many texts are tokenized before the workers get them.
const SUBMIT_TEXTS: usize = 256;

/// Where the model comes from.
#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    Pinned(&'static Pinned),
    Folder(PathBuf),
}

pub struct Encoder {
    source: Source,
    store: Store,
    files: Files,
    /// Tells this model's keys from another's.
    seed: u64,
    cache: Cache,
    workers: OnceLock<Result<Workers, Error>>,
}

impl Encoder {
    /// Finds the model, downloading it if need be. Without `use_cache`, no vector is read from
    /// disk or written to it.
    pub fn open(
        source: Source,
        store: Store,
        use_cache: bool,
        progress: &dyn Fn(Progress),
    ) -> Result<Self, Error> {
        let (files, identity) = match &source {
            Source::Pinned(model) => (store.fetch(model, progress)?, model.revision.to_owned()),
            Source::Folder(folder) => {
                let files = Files::in_folder(folder)?;
                let identity = files.fingerprint()?;
                (files, identity)
            }
        };
        let seed = xxh3_64(format!("{RECIPE} {} {identity}", bert::weight_range()).as_bytes());
        let cache = Cache::open(store.folder.as_deref().filter(|_| use_cache));
        let encoder = Self { source, store, files, seed, cache, workers: OnceLock::new() };
        if matches!(encoder.source, Source::Folder(_)) {
            // No checksum vouches for these files, so try them. The cache remembers a success.
            encoder.embed(&[""], &|_| {}, &mut |_, _| {})?;
        }
        Ok(encoder)
    }

    /// The embedding of `text`, if it is cached. This never loads or waits for the network.
    pub fn cached(&self, text: &str) -> Option<Embedding> {
        self.cache.get(self.key(text))
    }

    /// Calls `each` once for every distinct text, in any order, with its positions in `texts`.
    /// Calls with fewer new texts are served first.
    pub fn embed(
        &self,
        texts: &[&str],
        progress: &dyn Fn(Progress),
        each: &mut dyn FnMut(&[usize], Embedding),
    ) -> Result<(), Error> {
        let mut positions = FxHashMap::<Key, Vec<usize>>::default();
        for (position, text) in texts.iter().enumerate() {
            positions.entry(self.key(text)).or_default().push(position);
        }
        let mut missing = Vec::new();
        for (key, positions) in positions {
            match self.cache.get(key) {
                Some(embedding) => each(&positions, embedding),
                None => missing.push((key, positions)),
            }
        }
        if missing.is_empty() {
            return Ok(());
        }

        let workers = self.workers.get_or_init(|| Workers::start(self.load(progress)?));
        let workers = workers.as_ref().map_err(Error::clone)?;
        let total = missing.len() as u64;
        progress(Progress::Embed { done: 0, total });
        let numbered: Vec<(usize, &str)> =
            missing.iter().map(|(_, positions)| capped(texts[positions[0]])).enumerate().collect();
        let (reply, results) = mpsc::channel();
        for some in numbered.chunks(SUBMIT_TEXTS) {
            workers.submit(some, missing.len(), &reply)?;
        }
        drop(reply);
        for (done, (number, result)) in (1..).zip(results) {
            let ((key, positions), embedding) = (&missing[number], result?);
            self.cache.put(*key, &embedding);
            each(positions, embedding);
            progress(Progress::Embed { done, total });
        }
        Ok(())
    }

    fn key(&self, text: &str) -> Key {
        xxh3_128_with_seed(capped(text).as_bytes(), self.seed)
    }

    /// A download that no longer loads is hashed again, and replaced.
    fn load(&self, progress: &dyn Fn(Progress)) -> Result<Network, Error> {
        Network::load(&self.files).or_else(|error| {
            let Source::Pinned(model) = self.source else { return Err(error) };
            tracing::warn!("verifying the model again: {error}");
            self.store.distrust(model);
            Network::load(&self.store.fetch(model, progress)?)
        })
    }
}

fn capped(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
}
