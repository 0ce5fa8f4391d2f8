//! The skills on disk and in open editor buffers.
