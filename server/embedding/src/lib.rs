//! The embedding model, its download and its vector cache.
