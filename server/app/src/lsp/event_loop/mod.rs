//! The one loop that owns the server's state.
//!
//! Each turn takes every waiting event, parses the documents that were edited, and starts the jobs
//! that [`Schedule`] picks. `inputs` has what each event does, and `jobs` how each job is started
//! and what its outcome changes.

mod inputs;
mod jobs;
mod slow_model;

use std::collections::{BTreeMap, VecDeque};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use crossbeam_channel::Receiver;
use rustc_hash::FxHashSet;
use serde_json::Value;
use skill_analysis::{Analysis, Config, Entry, NoModel, SkillId};
use tokio_util::sync::CancellationToken;
use tower_lsp::lsp_types::Url;

use self::slow_model::Backlog;
use super::documents::Documents;
use super::editor::Editor;
use super::events::{DiskChange, Event, Events, Needs, Request};
use super::features::status::{Score, Status};
use super::jobs::Threads;
use super::jobs::library::Reuse;
use super::model::Models;
use super::outbox::{Mail, Outbox};
use super::progress::Progress;
use super::schedule::{Next, Pass, Schedule};
use super::settings::Settings;
use super::snapshot::{Ids, Snapshot};
use super::watcher::Watcher;
use crate::io::options::Common;
use crate::io::workspace::Workspace;

/// The most events in one turn, so that a flood of them can't keep jobs from starting.
const EVENTS_PER_TURN: usize = 4096;

/// Starts the loop on a thread of its own, and gives the way in to it.
pub fn start(
    editor: Editor,
    flags: Common,
    folders: Vec<PathBuf>,
    options: Value,
) -> Result<Events> {
    let (sender, inbox) = crossbeam_channel::unbounded();
    let events = Events(sender);
    let threads = Threads::new(editor.runtime.clone(), events.clone())?;
    let own_events = events.clone();
    std::thread::Builder::new().name("event loop".into()).spawn(move || {
        let mut state = State::new(editor, own_events, threads, flags);
        state.disk.folders = folders;
        state.disk.from_editor = options;
        state.run(&inbox);
    })?;
    Ok(events)
}

struct State {
    editor: Editor,
    events: Events,
    threads: Threads,
    outbox: Outbox,
    flags: Common,
    schedule: Schedule,
    /// Cancelled, and replaced, when an edit makes the background's results useless.
    cancel: CancellationToken,
    documents: Documents,
    workspace: Arc<Workspace>,
    settings: Arc<Settings>,
    disk: Disk,
    models: Models,
    backlog: Backlog,
    library: Library,
    rescore: Rescore,
    /// The requests that wait for the index, or for their turn to write.
    waiting: VecDeque<Request>,
    is_writing: bool,
    /// The last that was posted.
    status: Status,
}

/// What the next scan starts from.
#[derive(Default)]
struct Disk {
    folders: Vec<PathBuf>,
    /// The initialization options, until the client sends a configuration.
    from_editor: Value,
    change: DiskChange,
    /// The next scan is to run even if no change on disk matters.
    must_scan: bool,
    /// The watcher has yet to follow the last scan.
    must_watch: bool,
    has_scanned: bool,
    is_large: bool,
    is_polled: bool,
    /// It is away while a job uses it.
    watcher: Option<Watcher>,
}

struct Library {
    /// As the last rebuild left it.
    built: Analysis,
    /// `built`, with the edits since laid over it.
    current: Analysis,
    ids: Arc<Ids>,
    /// The entries that were edited since the last rebuild began, by their file.
    edited: BTreeMap<PathBuf, Entry>,
    reuse: Reuse,
    indexed: bool,
}

/// The pass that publishes every skill's diagnostics.
#[derive(Default)]
struct Rescore {
    pass: Pass,
    scores: BTreeMap<SkillId, Score>,
    published: FxHashSet<Url>,
    progress: Option<Progress>,
    ever_finished: bool,
    /// What the last whole pass added up to.
    totals: Status,
}

impl State {
    fn new(editor: Editor, events: Events, threads: Threads, flags: Common) -> Self {
        let settings = Settings::default();
        let empty = Analysis::new(Vec::new(), Config::default(), Arc::new(NoModel));
        Self {
            outbox: Outbox::start(editor.clone()),
            schedule: Schedule::default(),
            cancel: CancellationToken::new(),
            documents: Documents::default(),
            workspace: Arc::new(settings.empty_workspace()),
            settings: Arc::new(settings),
            disk: Disk::default(),
            models: Models::new(editor.clone(), events.clone(), !flags.no_cache),
            library: Library {
                built: empty.clone(),
                current: empty,
                ids: Arc::default(),
                edited: BTreeMap::new(),
                reuse: Reuse::Nothing,
                indexed: false,
            },
            backlog: Backlog::default(),
            rescore: Rescore::default(),
            waiting: VecDeque::new(),
            is_writing: false,
            status: Status::default(),
            editor,
            events,
            threads,
            flags,
        }
    }

    fn run(&mut self, inbox: &Receiver<Event>) {
        loop {
            let first = match self.schedule.next(Instant::now()) {
                Next::Start(_) => None,
                Next::WaitUntil(time) => inbox.recv_deadline(time).ok(),
                Next::WaitForEvent => inbox.recv().ok(),
            };
            for event in first.into_iter().chain(inbox.try_iter().take(EVENTS_PER_TURN)) {
                self.guarded(|state| state.take(event, Instant::now()));
            }
            self.guarded(|state| state.start_work(Instant::now()));
        }
    }

    /// A bug that one file brings out must not end the server.
    fn guarded(&mut self, step: impl FnOnce(&mut Self)) {
        if panic::catch_unwind(AssertUnwindSafe(|| step(self))).is_err() {
            tracing::error!("a step of the event loop failed; the next change will try again");
        }
    }

    fn start_work(&mut self, now: Instant) {
        self.parse_edited(now);
        while let Next::Start(job) = self.schedule.next(now) {
            self.start(job);
        }
        self.answer_waiting();
        self.post_status();
    }

    fn answer_waiting(&mut self) {
        for request in std::mem::take(&mut self.waiting) {
            self.answer(request);
        }
    }

    /// Runs a request with the state as it is, or keeps it until it can run.
    fn answer(&mut self, request: Request) {
        let must_wait = match request.needs {
            Needs::Nothing => false,
            Needs::Index => !self.library.indexed,
            Needs::TurnToWrite => !self.library.indexed || self.is_writing,
        };
        if must_wait {
            return self.waiting.push_back(request);
        }
        let writes = request.needs == Needs::TurnToWrite;
        self.is_writing |= writes;
        let snapshot = self.snapshot();
        self.threads
            .answer(move || (request.run)(snapshot), writes.then_some(Event::WriteFinished));
    }

    fn post_status(&mut self) {
        let status = Status {
            idle: self.library.indexed && self.schedule.is_idle(),
            model: self.models.state,
            model_error: self.models.error.clone(),
            ..self.rescore.totals.clone()
        };
        if status != self.status {
            self.status = status.clone();
            self.outbox.post(Mail::Status(status));
        }
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            analysis: self.library.current.clone(),
            ids: self.library.ids.clone(),
            open: self.documents.snapshot(),
            workspace: self.workspace.clone(),
            settings: self.settings.clone(),
            computing: self.models.computing.clone(),
            indexed: self.library.indexed,
            abilities: self.editor.abilities,
        }
    }
}
