//! All that can happen to the server. Sending an event is the only way to change its state.

use std::path::PathBuf;

use serde_json::Value;
use tokio::sync::oneshot;
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

use super::features::status::Status;
use super::jobs::Outcome;
use super::model::ModelEvent;
use super::schedule::Job;
use super::snapshot::Snapshot;

pub enum Event {
    /// The client is ready to hear from the server.
    Initialized,
    Opened(TextDocumentItem),
    Edited {
        uri: Url,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    },
    Closed(Url),
    Disk(DiskChange),
    /// The scan that is running has come to many folders.
    WorkspaceIsLarge,
    Settings(Value),
    Folders {
        added: Vec<PathBuf>,
        removed: Vec<PathBuf>,
    },
    Model(ModelEvent),
    Request(Request),
    AskStatus(oneshot::Sender<Status>),
    Finished(Job, Outcome),
    /// The request that had the turn to write has ended.
    WriteFinished,
}

/// Paths that have changed on disk. Most of them won't matter.
#[derive(Default)]
pub struct DiskChange {
    pub paths: Vec<PathBuf>,
    /// Those that were deleted or moved, and so have lost any watch on them.
    pub removed: Vec<PathBuf>,
    /// Events were lost, so anything may have changed.
    pub unknown: bool,
}

impl DiskChange {
    /// Past this many paths, it is quicker to scan than to ask whether any matters.
    const MOST_PATHS: usize = 1024;

    pub fn of(paths: Vec<PathBuf>) -> Self {
        Self { paths, ..Self::default() }
    }

    pub fn merge(&mut self, later: Self) {
        self.paths.extend(later.paths);
        self.paths.dedup();
        self.removed.extend(later.removed);
        self.removed.dedup();
        self.unknown |= later.unknown;
        if self.paths.len().max(self.removed.len()) > Self::MOST_PATHS {
            *self = Self { unknown: true, ..Self::default() };
        }
    }
}

/// Work for the client, which runs on a thread of its own with a snapshot.
pub struct Request {
    pub needs: Needs,
    pub run: Box<dyn FnOnce(Snapshot) + Send>,
}

/// What a request waits for before it gets its snapshot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    /// The workspace's first index.
    Index,
    /// The index, and the end of every earlier request that changes files.
    TurnToWrite,
}

/// The way in to the event loop, from any thread.
#[derive(Clone)]
pub struct Events(pub crossbeam_channel::Sender<Event>);

impl Events {
    pub fn send(&self, event: Event) {
        // The loop ends only with the process.
        let _ = self.0.send(event);
    }
}
