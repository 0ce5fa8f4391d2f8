//! Text to embeddings: from the cache, else from the network.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::thread;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::cache::{Cache, Key};
use crate::network::Network;
use crate::{Embedding, Error, Files, Pinned, Progress, Store};

/// Part of every cache key. Raise it when the same model and text would give other bytes.
const RECIPE: u32 = 3;
/// Far more than the network reads of any real text.
const MAX_TEXT_BYTES: usize = 8 * 1024;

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
    network: OnceLock<Result<Network, Error>>,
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
        let seed = xxh3_64(format!("{RECIPE} {identity}").as_bytes());
        let cache = Cache::open(if use_cache { store.folder.as_deref() } else { None });
        let encoder = Self { source, store, files, seed, cache, network: OnceLock::new() };
        if matches!(encoder.source, Source::Folder(_)) {
            // No checksum vouches for these files, so try them. The cache remembers a success.
            encoder.embed(&[""], &|_| {})?;
        }
        Ok(encoder)
    }

    /// The embedding of `text`, if it is cached. This never loads or waits for the network.
    pub fn cached(&self, text: &str) -> Option<Embedding> {
        self.cache.get(self.key(text))
    }

    /// The embedding of each text. The network is loaded for the first that isn't cached.
    pub fn embed(
        &self,
        texts: &[&str],
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Vec<Embedding>, Error> {
        let mut found = BTreeMap::new();
        let mut missing = BTreeMap::new();
        for &text in texts {
            match self.cached(text) {
                Some(embedding) => _ = found.insert(self.key(text), embedding),
                None => _ = missing.insert(self.key(text), capped(text)),
            }
        }
        if !missing.is_empty() {
            // While a rayon worker waits for rten's pool it takes on other tasks, and one of
            // those could wait for the network that it is loading. A plain thread just waits.
            let computed =
                thread::scope(|scope| scope.spawn(|| self.compute(missing, progress)).join());
            found.extend(computed.map_err(|_| Error::run("it panicked"))??);
        }
        Ok(texts.iter().map(|text| found[&self.key(text)].clone()).collect())
    }

    fn compute(
        &self,
        texts: BTreeMap<Key, &str>,
        progress: &dyn Fn(Progress),
    ) -> Result<Vec<(Key, Embedding)>, Error> {
        let network = self.network.get_or_init(|| self.load(progress));
        let network = network.as_ref().map_err(Error::clone)?;
        let total = texts.len() as u64;
        progress(Progress::Embed { done: 0, total });
        let mut embeddings = Vec::new();
        for (done, (key, text)) in (1..).zip(texts) {
            let embedding = network.embed(text)?;
            self.cache.put(key, &embedding);
            embeddings.push((key, embedding));
            progress(Progress::Embed { done, total });
        }
        Ok(embeddings)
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
