//! Turns a description's sentences into requests, for drafts and rewrites.

pub mod claims;
pub mod subject;
pub mod vocabulary;
pub mod voice;
