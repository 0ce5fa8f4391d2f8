//! Results as text, Markdown, JSON, SARIF and HTML, for the command line and the server alike.

pub mod audit;
pub mod changes;
pub mod check;
pub mod compare;
pub mod installed;
pub mod listing;
pub mod markdown;
pub mod page;
pub mod report;
pub mod review;
pub mod rewrite;
pub mod test;
pub mod transcript;

use serde::Serialize;

use crate::io::output::JSON_VERSION;
use crate::io::project::Project;

/// A JSON result, with the fields that all of them open with.
pub fn versioned(project: &Project, result: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        semantic: bool,
        #[serde(flatten)]
        result: T,
    }
    Versioned { version: JSON_VERSION, semantic: project.semantic(), result }
}
