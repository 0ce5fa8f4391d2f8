//! Why one skill goes wrong, and what to write instead.

pub mod resolution;
