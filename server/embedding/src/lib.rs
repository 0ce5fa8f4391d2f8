//! Text to vectors.
//!
//! [`table`] is the built-in model for English, and needs no file. An [`Encoder`] runs a network
//! that is downloaded or in a folder of the user's. It answers from its cache where it can.

mod cache;
mod catalog;
mod download;
mod embedding;
mod encoder;
mod error;
mod network;
mod store;
pub mod table;
mod weights;
mod words;

pub use cache::{CacheUsage, cache_usage};
pub use catalog::{MULTILINGUAL, Pinned, PinnedFile};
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
