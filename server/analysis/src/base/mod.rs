//! Text, places in it, and severities. Nothing here knows what a skill is.

pub mod decode;
pub mod prose;
pub mod severity;
pub mod source;
pub mod span;
pub mod text;
