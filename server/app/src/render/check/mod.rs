//! The findings of `check`, in each of its formats.

pub mod github;
pub mod json;
pub mod sarif;
mod shown;
pub mod summary;
pub mod text;
