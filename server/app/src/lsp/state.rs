//! What the server knows, and what a keystroke does to it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::Value;
use skill_analysis::{Analysis, Config, Embedder, Entry, NoModel, SkillId};
use tokio::runtime::Handle;
use tokio::sync::{Notify, watch};
use tower_lsp::Client;
use tower_lsp::lsp_types::{MessageType, Url};

use super::capabilities::Abilities;
use super::features::diagnostics;
use super::features::status::{Status, StatusChanged};
use super::outbox::{Outbox, Publication};
use super::snapshot::{Open, Snapshot};
use super::worker::Due;
use crate::io::options::Common;
use crate::io::project::is_skill_file;
use crate::io::workspace::Workspace;

/// What the protocol's thread and the background thread share.
pub struct Shared {
    pub client: Client,
    pub runtime: Handle,
    pub abilities: Abilities,
    /// The flags that the server was started with.
    pub flags: Common,
    /// Becomes true once the workspace has been indexed.
    pub indexed: watch::Sender<bool>,
    /// Wakes the background thread.
    pub work: Condvar,
    mail: Notify,
    /// Counts edits. Background results from before the last one are thrown away.
    revision: AtomicU64,
    state: Mutex<State>,
}

pub struct State {
    pub folders: Vec<PathBuf>,
    /// The initialization options, until the client sends a configuration.
    pub settings: Value,
    pub workspace: Workspace,
    /// The last settled library, with the edits since laid over it.
    pub analysis: Option<Analysis>,
    /// The embedder that runs the model, for commands.
    pub computing: Arc<dyn Embedder>,
    pub ids: Arc<FxHashMap<PathBuf, SkillId>>,
    pub open: Arc<BTreeMap<PathBuf, Open>>,
    pub due: Due,
    pub outbox: Outbox,
    pub status: Status,
}

impl Shared {
    pub fn new(
        client: Client,
        abilities: Abilities,
        flags: Common,
        folders: Vec<PathBuf>,
        options: Value,
    ) -> Self {
        let root = folders.first().map_or(Path::new("."), PathBuf::as_path);
        let state = State {
            workspace: Workspace::empty(root, &folders, &Config::default()),
            folders,
            settings: options,
            analysis: None,
            computing: Arc::new(NoModel),
            ids: Arc::default(),
            open: Arc::default(),
            due: Due::first_scan(),
            outbox: Outbox::default(),
            status: Status::default(),
        };
        Self {
            client,
            runtime: Handle::current(),
            abilities,
            flags,
            indexed: watch::Sender::new(false),
            work: Condvar::new(),
            mail: Notify::new(),
            revision: AtomicU64::new(0),
            state: Mutex::new(state),
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state, then wakes whoever may have work or mail because of it.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.work.notify_one();
        self.mail.notify_one();
        result
    }

    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::Relaxed)
    }

    /// Takes an opened or changed document's text.
    pub fn edit(&self, file: &Path, uri: Url, version: i32, text: &str) {
        let mut state = self.lock();
        self.revision.fetch_add(1, Ordering::Relaxed);
        let entry = state.workspace.set_buffer(file, Some(text));
        let open = Open {
            uri,
            version,
            text: text.into(),
            entry: entry.clone(),
            is_skill: is_skill_file(file),
        };
        Arc::make_mut(&mut state.open).insert(file.to_owned(), open);
        state.lay_over(entry);
    }

    pub fn close(&self, file: &Path) {
        self.update(|state| {
            self.revision.fetch_add(1, Ordering::Relaxed);
            Arc::make_mut(&mut state.open).remove(file);
            let entry = state.workspace.set_buffer(file, None);
            if entry.as_ref().is_none_or(|entry| entry.file != file || entry.place.read_only) {
                state.outbox.clear(|shown| shown == file);
            }
            state.lay_over(entry);
            state.due.disk_changed();
        });
    }

    /// Publishes an open document's diagnostics, even if they haven't changed.
    pub fn answer(&self, file: &Path) {
        self.update(|state| {
            let Some(open) = state.open.get(file) else { return };
            let found = state
                .view(file, self.abilities)
                .map(|(snapshot, id)| diagnostics::of_document(&snapshot, id, file, open));
            let publication = Publication::new(
                file,
                open.uri.clone(),
                Some(open.version),
                found.unwrap_or_default(),
            );
            state.outbox.send(publication);
        });
    }

    /// Publishes what has changed among results worked out at `revision`. False if they are stale.
    pub fn commit(&self, revision: u64, publications: Vec<Publication>) -> bool {
        self.update(|state| {
            let current = revision == self.revision();
            publications
                .into_iter()
                .filter(|_| current)
                .for_each(|publication| state.outbox.update(publication));
            current
        })
    }

    /// Shows the user a message, from any thread.
    pub fn tell(&self, kind: MessageType, message: String) {
        let client = self.client.clone();
        self.runtime.spawn(async move {
            client.show_message(kind, format!("skill-analyzer: {message}")).await
        });
    }

    /// Sends the outbox to the client, and then the status if it has changed.
    pub async fn deliver(self: Arc<Self>) {
        let mut told = None;
        loop {
            let next = self.lock().outbox.next();
            if let Some(params) = next {
                self.client
                    .publish_diagnostics(params.uri, params.diagnostics, params.version)
                    .await;
                // Let an edit in between two of a long run.
                tokio::task::yield_now().await;
                continue;
            }
            let status = self.lock().status();
            if self.abilities.status && told.as_ref() != Some(&status) {
                self.client.send_notification::<StatusChanged>(told.insert(status).clone()).await;
            }
            self.mail.notified().await;
        }
    }
}

impl State {
    /// The whole library, once there is one.
    pub fn snapshot(&self, abilities: Abilities) -> Option<Snapshot> {
        let analysis = self.analysis.clone()?;
        Some(Snapshot {
            analysis,
            ids: self.ids.clone(),
            open: self.open.clone(),
            indexed: true,
            abilities,
        })
    }

    /// The skill that an open document belongs to: in the library, or else in one of its own.
    pub fn view(&self, file: &Path, abilities: Abilities) -> Option<(Snapshot, SkillId)> {
        let entry = self.open.get(file)?.entry.as_ref()?;
        if let Some(&id) = self.ids.get(&entry.file) {
            return Some((self.snapshot(abilities)?, id));
        }
        let config =
            self.analysis.as_ref().map(|analysis| analysis.config().clone()).unwrap_or_default();
        let analysis = Analysis::new(vec![entry.clone()], config, Arc::new(NoModel));
        let ids = Arc::new(FxHashMap::from_iter([(entry.file.clone(), 0)]));
        Some((Snapshot { analysis, ids, open: self.open.clone(), indexed: false, abilities }, 0))
    }

    pub fn status(&self) -> Status {
        Status { idle: self.due.is_idle() && self.outbox.is_empty(), ..self.status.clone() }
    }

    /// Puts a changed entry into the library, and books the work that follows from it.
    fn lay_over(&mut self, entry: Option<Entry>) {
        let Some(entry) = entry else { return };
        let (Some(analysis), Some(&id)) = (&self.analysis, self.ids.get(&entry.file)) else {
            return self.due.rescan_now();
        };
        let bears_on_others = !same_to_others(analysis.entry(id), &entry);
        self.due.edited(id, bears_on_others.then_some(analysis));
        if *analysis.entry(id) != entry {
            self.analysis = Some(analysis.with([(id, entry)]));
        }
    }
}

/// Whether no other skill's findings can tell the two apart, as after most edits to a body.
fn same_to_others(old: &Entry, new: &Entry) -> bool {
    let requests = |entry: &Entry| {
        entry
            .skill
            .body
            .examples
            .iter()
            .map(|request| (request.text.clone(), request.quoted))
            .collect::<Vec<_>>()
    };
    let [before, after] = [&old.skill, &new.skill];
    (&before.frontmatter, &before.refusal, &old.suites)
        == (&after.frontmatter, &after.refusal, &new.suites)
        && requests(old) == requests(new)
}
