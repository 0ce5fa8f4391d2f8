//! The embedding model, its download and its vector cache.
//!
//! [`Encoder`] is the way in. It answers from the cache where it can, and loads the network only
//! for the first text that isn't there.

mod bert;
mod cache;
mod catalog;
mod download;
mod embedding;
mod encoder;
mod error;
mod network;
mod positioned;
mod store;
mod words;
mod workers;

pub use cache::{CacheUsage, cache_usage};
pub use catalog::{ENGLISH, MULTILINGUAL, Pinned, PinnedFile};
pub use embedding::{DIMENSIONS, Embedding, Vector};
pub use encoder::{Encoder, Source};
pub use error::Error;
pub use store::{Files, Store};

/// How far a long piece of work has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// Bytes of the model.
    Download { done: u64, total: u64 },
    /// Texts of one call that weren't cached.
    Embed { done: u64, total: u64 },
}
