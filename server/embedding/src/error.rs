//! Why there is no model.

use std::fmt::Display;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{model} isn't downloaded, and HF_HUB_OFFLINE is set")]
    Offline { model: &'static str },
    #[error("can't download {url}: {cause}")]
    Download { url: String, cause: String },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("the model failed: {0}")]
    Run(String),
    #[error("there is no cache folder: set SKILL_ANALYZER_CACHE")]
    NoCacheFolder,
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        Self::File { path: path.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn run(cause: impl Display) -> Self {
        Self::Run(cause.to_string())
    }
}
