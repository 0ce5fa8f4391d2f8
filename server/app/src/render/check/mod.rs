//! The findings of `check`, in each of its formats.

mod fix_text;
pub mod github;
pub mod json;
mod repeats;
pub mod sarif;
mod shown;
pub mod summary;
pub mod text;
