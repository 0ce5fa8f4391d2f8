//! Diagnostics and the status on their way to the client: in order for each file, open files first.

use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tower_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};

use super::editor::Editor;
use super::features::status::{Status, StatusChanged};

/// One file's diagnostics.
#[derive(Clone)]
pub struct Publication {
    pub params: PublishDiagnosticsParams,
    /// `None` when there are no diagnostics.
    digest: Option<u64>,
}

impl Publication {
    /// `version` is the document's, where it is open.
    pub fn new(uri: Url, version: Option<i32>, diagnostics: Vec<Diagnostic>) -> Self {
        let digest = (!diagnostics.is_empty())
            .then(|| FxBuildHasher.hash_one(serde_json::to_vec(&diagnostics).unwrap_or_default()));
        Self { params: PublishDiagnosticsParams { uri, diagnostics, version }, digest }
    }
}

pub enum Mail {
    /// Sent even if the client has the same diagnostics already.
    Always(Publication),
    IfChanged(Publication),
    /// Clears one URI's diagnostics, ahead of whatever is posted later.
    Clear(Url),
    /// Clears the diagnostics of every URI but these.
    KeepOnly(FxHashSet<Url>),
    Status(Status),
    AskStatus(oneshot::Sender<Status>),
}

/// The event loop's end of the outbox.
pub struct Outbox(UnboundedSender<Mail>);

impl Outbox {
    pub fn start(editor: Editor) -> Self {
        let (sender, mail) = mpsc::unbounded_channel();
        editor.runtime.clone().spawn(deliver(editor, mail));
        Self(sender)
    }

    pub fn post(&self, mail: Mail) {
        // Delivery ends only with the process.
        let _ = self.0.send(mail);
    }
}

async fn deliver(editor: Editor, mut mail: UnboundedReceiver<Mail>) {
    let client = editor.client;
    let mut queue = Queue::default();
    let mut told = None;
    while let Some(first) = mail.recv().await {
        queue.take(first);
        loop {
            while let Ok(next) = mail.try_recv() {
                queue.take(next);
            }
            let Some(params) = queue.pop() else { break };
            client.publish_diagnostics(params.uri, params.diagnostics, params.version).await;
            // Lets an edit in between two of a long run.
            tokio::task::yield_now().await;
        }
        if editor.abilities.status && told.as_ref() != Some(&queue.status) {
            told = Some(queue.status.clone());
            client.send_notification::<StatusChanged>(queue.status.clone()).await;
        }
    }
}

#[derive(Default)]
struct Queue {
    /// For open files: every one is sent.
    urgent: VecDeque<PublishDiagnosticsParams>,
    /// For the rest: only each file's newest.
    bulk: BTreeMap<Url, PublishDiagnosticsParams>,
    /// The digest of what the client has, or is about to, for each URI with any diagnostics.
    shown: FxHashMap<Url, u64>,
    status: Status,
}

impl Queue {
    fn take(&mut self, mail: Mail) {
        match mail {
            Mail::Always(publication) => self.push(publication),
            Mail::IfChanged(publication) => {
                if self.shown.get(&publication.params.uri).copied() != publication.digest {
                    self.push(publication);
                }
            }
            Mail::Clear(uri) => self.clear(uri),
            Mail::KeepOnly(kept) => {
                let gone = self.shown.keys().filter(|uri| !kept.contains(uri));
                for uri in gone.cloned().collect::<Vec<_>>() {
                    self.push(Publication::new(uri, None, Vec::new()));
                }
            }
            Mail::Status(status) => self.status = status,
            Mail::AskStatus(reply) => {
                let idle = self.status.idle && self.urgent.is_empty() && self.bulk.is_empty();
                // The request may have been cancelled.
                let _ = reply.send(Status { idle, ..self.status.clone() });
            }
        }
    }

    fn push(&mut self, Publication { params, digest }: Publication) {
        match digest {
            Some(digest) => self.shown.insert(params.uri.clone(), digest),
            None => self.shown.remove(&params.uri),
        };
        if params.version.is_some() {
            self.bulk.remove(&params.uri);
            self.urgent.push_back(params);
        } else {
            self.bulk.insert(params.uri.clone(), params);
        }
    }

    fn clear(&mut self, uri: Url) {
        let was_waiting = self.bulk.remove(&uri).is_some();
        if self.shown.remove(&uri).is_some() || was_waiting {
            self.urgent.push_back(PublishDiagnosticsParams::new(uri, Vec::new(), None));
        }
    }

    fn pop(&mut self) -> Option<PublishDiagnosticsParams> {
        self.urgent.pop_front().or_else(|| self.bulk.pop_first().map(|(_, params)| params))
    }
}
