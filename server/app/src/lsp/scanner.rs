//! Reading the config and the workspace from disk, in the background.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use skill_analysis::Config;
use tower_lsp::lsp_types::MessageType;

use super::loader::Loader;
use super::progress::Progress;
use super::state::Shared;
use super::watcher::Watcher;
use crate::io::config;
use crate::io::workspace::{self, Workspace};

/// How often the disk is scanned where it can't be watched.
const POLL: Duration = Duration::from_secs(5);

pub struct Scanner {
    shared: Arc<Shared>,
    watcher: Watcher,
    /// Whether the watcher has yet to follow the last scan.
    unwatched: bool,
    /// What the workspace was last made with.
    scope: Option<(Vec<PathBuf>, Config)>,
    /// The folders where a config file could appear.
    config_folders: Vec<PathBuf>,
    /// The troubles that the user has been told of, and that still hold.
    told: Vec<String>,
}

impl Scanner {
    pub fn new(shared: Arc<Shared>) -> Self {
        let watcher = Watcher::new(shared.clone());
        Self {
            shared,
            watcher,
            unwatched: false,
            scope: None,
            config_folders: Vec::new(),
            told: Vec::new(),
        }
    }

    pub fn config(&self) -> Config {
        self.scope.as_ref().map(|(_, config)| config.clone()).unwrap_or_default()
    }

    /// Reads the config and walks the folders. Says whether the folders or settings have changed.
    pub fn rescan(&mut self, mut workspace: Workspace, loader: &mut Loader) -> bool {
        let _progress = Progress::begin(&self.shared, "Finding skills");
        let (folders, from_editor, first_open) = self.shared.update(|state| {
            (state.folders.clone(), state.settings.clone(), state.open.keys().next().cloned())
        });
        let start = folders
            .first()
            .cloned()
            .or_else(|| Some(first_open?.parent()?.to_owned()))
            .unwrap_or_default();
        let root = workspace::find_root(&start);
        self.config_folders = start
            .ancestors()
            .take_while(|folder| folder.starts_with(&root))
            .map(Path::to_owned)
            .collect();

        let mut troubles = Vec::new();
        let file = self.shared.flags.config.clone().or_else(|| config::find(&start, &root));
        let read = file.map(|file| {
            config::read(&file)
                .map_err(|error| format!("{error}; going on with the default settings"))
        });
        let mut config = read
            .and_then(|read| read.map_err(|trouble| troubles.push(trouble)).ok())
            .unwrap_or_default();
        // Key by key, so that one typo can't switch a download back on.
        let layers = [self.shared.flags.settings(), from_editor];
        for (key, value) in layers.iter().filter_map(Value::as_object).flatten() {
            match config.overridden(&json!({key: value})) {
                Ok(overridden) => config = overridden,
                Err(error) => troubles.push(format!("the setting `{key}` is ignored: {error}")),
            }
        }
        loader.want(&config);

        let scope = (folders, config);
        let is_new = self.scope.as_ref() != Some(&scope);
        if is_new {
            workspace = Workspace::empty(&root, &scope.0, &scope.1);
            self.scope = Some(scope);
        }
        let open = self.shared.lock().open.clone();
        for (file, open) in open.iter().filter(|(_, open)| open.is_skill) {
            workspace.set_buffer(file, Some(&open.text));
        }
        workspace.rescan();

        for trouble in troubles.iter().filter(|trouble| !self.told.contains(trouble)) {
            self.shared.tell(MessageType::ERROR, trouble.clone());
        }
        for problem in workspace.problems().iter().filter(|problem| !self.told.contains(problem)) {
            tracing::warn!("{problem}");
        }
        self.told = [&troubles, workspace.problems()].concat();
        self.shared.update(|state| {
            state.workspace.adopt(workspace);
            // A scan can change which skill a document is, or belongs to.
            for (file, open) in Arc::make_mut(&mut state.open) {
                open.entry = state.workspace.set_buffer(file, Some(&open.text));
            }
        });
        self.unwatched = true;
        is_new
    }

    /// Watches what the last scan found. It can wait until the open files have their diagnostics.
    pub fn watch(&mut self) {
        if !std::mem::take(&mut self.unwatched) {
            return;
        }
        let (workspace, roots) =
            self.shared.update(|state| (state.workspace.clone(), state.folders.clone()));
        let mut folders = workspace.watched_folders();
        folders.extend(self.config_folders.iter().cloned());
        let any_new = self.watcher.follow(&roots, folders);
        self.shared.update(|state| {
            if any_new {
                state.due.check_disk_again();
            }
            state.due.poll = self.watcher.has_failed().then(|| Instant::now() + POLL);
        });
    }
}
