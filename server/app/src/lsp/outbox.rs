//! Diagnostics on their way to the client: in order for each file, and open files first.

use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use rustc_hash::{FxBuildHasher, FxHashMap};
use tower_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};

/// One file's diagnostics.
pub struct Publication {
    pub file: PathBuf,
    params: PublishDiagnosticsParams,
    digest: u64,
}

impl Publication {
    /// `version` is the document's, where it is open.
    pub fn new(file: &Path, uri: Url, version: Option<i32>, diagnostics: Vec<Diagnostic>) -> Self {
        let digest = FxBuildHasher.hash_one(serde_json::to_vec(&diagnostics).unwrap_or_default());
        Self {
            file: file.to_owned(),
            params: PublishDiagnosticsParams { uri, diagnostics, version },
            digest,
        }
    }
}

#[derive(Default)]
pub struct Outbox {
    /// For open files: every one is sent.
    urgent: VecDeque<PublishDiagnosticsParams>,
    /// For the rest: only each file's newest.
    bulk: BTreeMap<PathBuf, PublishDiagnosticsParams>,
    /// What the client has, or is about to, for each file with any diagnostics.
    shown: FxHashMap<PathBuf, (u64, Url)>,
}

impl Outbox {
    pub fn send(&mut self, Publication { file, params, digest }: Publication) {
        if params.diagnostics.is_empty() {
            self.shown.remove(&file);
        } else {
            self.shown.insert(file.clone(), (digest, params.uri.clone()));
        }
        if params.version.is_some() {
            self.bulk.remove(&file);
            self.urgent.push_back(params);
        } else {
            self.bulk.insert(file, params);
        }
    }

    /// Sends a publication unless the client has the same already.
    pub fn update(&mut self, publication: Publication) {
        let shown = self.shown.get(&publication.file).map(|(digest, _)| *digest);
        if shown != (!publication.params.diagnostics.is_empty()).then_some(publication.digest) {
            self.send(publication);
        }
    }

    /// Clears the diagnostics of each closed file that `is_gone`.
    pub fn clear(&mut self, is_gone: impl Fn(&Path) -> bool) {
        let gone: Vec<_> = self.shown.extract_if(|file, _| is_gone(file)).collect();
        for (file, (_, uri)) in gone {
            self.send(Publication::new(&file, uri, None, Vec::new()));
        }
    }

    pub fn next(&mut self) -> Option<PublishDiagnosticsParams> {
        self.urgent.pop_front().or_else(|| self.bulk.pop_first().map(|(_, params)| params))
    }

    pub fn is_empty(&self) -> bool {
        self.urgent.is_empty() && self.bulk.is_empty()
    }
}
