//! Finding skills on disk.
