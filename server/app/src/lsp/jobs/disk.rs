//! The jobs that read and watch the disk.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::Outcome;
use crate::io::files;
use crate::io::options::Common;
use crate::io::workspace::Workspace;
use crate::lsp::editor::Editor;
use crate::lsp::events::{DiskChange, Event, Events};
use crate::lsp::model::ModelEvent;
use crate::lsp::progress::Progress;
use crate::lsp::settings::Settings;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::watcher::Watcher;

pub struct Scan {
    pub snapshot: Snapshot,
    pub folders: Vec<PathBuf>,
    pub flags: Common,
    pub from_editor: Value,
    pub change: DiskChange,
    /// Scan even if no change on disk matters.
    pub forced: bool,
    pub watcher: Option<Watcher>,
    pub editor: Editor,
    pub events: Events,
}

pub struct Scanned {
    /// `None` when no change mattered.
    pub found: Option<(Settings, Workspace)>,
    pub watcher: Option<Watcher>,
}

impl Scan {
    pub fn run(mut self) -> Outcome {
        let mut matters = true;
        if let Some(watcher) = &mut self.watcher {
            watcher.forget(&self.change);
            matters = self.forced || watcher.matters(&self.change, &self.snapshot.workspace);
        }
        let found = matters.then(|| self.read());
        Outcome::Scanned(Box::new(Scanned { found, watcher: self.watcher }))
    }

    fn read(&self) -> (Settings, Workspace) {
        let _progress = Progress::begin(&self.editor, "Finding skills");
        let open = &self.snapshot.open;
        let lone_file = open.iter().map(|open| open.file.as_path()).min();
        let settings =
            Settings::read(self.folders.clone(), lone_file, &self.flags, &self.from_editor);
        files::confine_to(&settings.bounds());
        // The model loads while the folders are walked.
        self.events.send(Event::Model(ModelEvent::Wanted(Box::new(settings.config.clone()))));

        let mut workspace = Arc::unwrap_or_clone(self.snapshot.workspace.clone());
        if !settings.finds_same_skills(&self.snapshot.settings) {
            workspace.adopt(settings.empty_workspace());
        }
        tracing::debug!("walking the workspace");
        workspace.rescan_with(&|| self.events.send(Event::WorkspaceIsLarge));
        (settings, workspace)
    }
}

pub struct Watched {
    pub watcher: Watcher,
    /// Whether any folder is newly watched, or else why not all can be.
    pub any_new: Result<bool, String>,
}

pub fn watch(snapshot: &Snapshot, watcher: Option<Watcher>, events: Events) -> Outcome {
    let mut watcher = watcher.unwrap_or_else(|| Watcher::new(events));
    let any_new = watcher.follow(&snapshot.workspace, &snapshot.settings);
    Outcome::Watched(Box::new(Watched { watcher, any_new }))
}
