//! What each event does to the state, and the jobs that it books.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use skill_analysis::Entry;
use tower_lsp::lsp_types::{TextDocumentItem, Url};

use super::State;
use super::slow_model::Backlog;
use crate::lsp::convert;
use crate::lsp::events::Event;
use crate::lsp::jobs::library::Reuse;
use crate::lsp::model::ModelEvent;
use crate::lsp::outbox::Mail;
use crate::lsp::schedule::Job;

/// How long a newly opened file waits for a small workspace's index, before it is judged alone
/// for the time being. It doesn't wait for a large one's.
const FIRST_ANSWER: Duration = Duration::from_millis(150);

impl State {
    pub(super) fn take(&mut self, event: Event, now: Instant) {
        match event {
            Event::Initialized => self.scan_now(now),
            Event::Opened(item) => self.open(item, now),
            Event::Edited { uri, version, changes } => {
                self.documents.edit(&uri, version, &changes);
                self.schedule.book(Job::Diagnose, now);
            }
            Event::Closed(uri) => self.close(&uri, now),
            Event::Disk(change) => {
                self.disk.change.merge(change);
                self.schedule.disk_changed(now);
            }
            Event::WorkspaceIsLarge => {
                self.disk.is_large = true;
                self.schedule.book(Job::Diagnose, now);
            }
            Event::Settings(settings) => {
                if !settings.is_null() && settings != self.disk.from_editor {
                    self.disk.from_editor = settings;
                    self.scan_now(now);
                }
            }
            Event::Folders { added, removed } => {
                let folders = &mut self.disk.folders;
                folders.retain(|folder| !removed.contains(folder) && !added.contains(folder));
                folders.extend(added);
                self.scan_now(now);
            }
            Event::Model(event) => {
                // The scan that wants a model books a rebuild itself.
                let is_from_scan = matches!(event, ModelEvent::Wanted(_));
                if self.models.take(event) {
                    self.library.reuse = Reuse::Nothing;
                    self.backlog = Backlog::default();
                    if !is_from_scan && self.disk.has_scanned {
                        self.schedule.book(Job::Rebuild, now);
                    }
                }
            }
            Event::Request(request) => {
                self.parse_edited(now);
                // Behind those that wait, to keep the order of writes.
                self.waiting.push_back(request);
                self.answer_waiting();
            }
            Event::AskStatus(reply) => {
                self.parse_edited(now);
                self.post_status();
                self.outbox.post(Mail::AskStatus(reply));
            }
            Event::Finished(job, outcome) => {
                self.schedule.finished(job);
                self.parse_edited(now);
                self.finish(job, outcome, now);
            }
            Event::WriteFinished => self.is_writing = false,
        }
    }

    pub(super) fn scan_now(&mut self, now: Instant) {
        self.disk.must_scan = true;
        self.schedule.book(Job::Scan, now);
    }

    fn open(&mut self, item: TextDocumentItem, now: Instant) {
        let Some(file) = convert::path(&item.uri) else { return };
        // What was published while it was closed would stay under the server's spelling.
        if let Some(closed) = convert::uri(&file).filter(|uri| *uri != item.uri)
            && !self.documents.is_open(&closed)
        {
            self.outbox.post(Mail::Clear(closed));
        }
        if !self.disk.folders.iter().any(|folder| file.starts_with(folder)) {
            self.scan_now(now);
        }
        self.documents.open(file, item);
        let waits = !self.library.indexed && !self.disk.is_large;
        self.schedule.book(Job::Diagnose, if waits { now + FIRST_ANSWER } else { now });
    }

    fn close(&mut self, uri: &Url, now: Instant) {
        let Some(open) = self.documents.close(uri) else { return };
        let entry = Arc::make_mut(&mut self.workspace).set_buffer(&open.file, None);
        let own_entry = entry.as_ref().filter(|entry| !entry.place.read_only);
        if own_entry.and_then(|entry| convert::uri(&entry.file)).as_ref() != Some(uri) {
            self.outbox.post(Mail::Clear(open.uri.clone()));
        }
        // Another tab may have the same file open, through a link.
        for document in self.documents.iter_mut() {
            if document.open.shares_skill_with(&open) {
                document.unparsed = true;
                document.outdated = true;
                self.schedule.book(Job::Diagnose, now);
            }
        }
        if let Some(entry) = entry {
            self.lay_over(entry, now);
        }
        if open.entry.is_some() {
            self.disk.must_scan = true;
            self.schedule.disk_changed(now);
        }
    }

    /// Parses each edited document once, however many edits it has had.
    pub(super) fn parse_edited(&mut self, now: Instant) {
        let mut entries = Vec::new();
        for document in self.documents.iter_mut().filter(|document| document.unparsed) {
            entries.extend(document.parse(Arc::make_mut(&mut self.workspace)));
        }
        for entry in entries {
            self.lay_over(entry, now);
        }
    }

    /// Puts a changed entry into the library, and books the work that follows from it.
    fn lay_over(&mut self, entry: Entry, now: Instant) {
        let library = &mut self.library;
        library.edited.insert(entry.file.clone(), entry.clone());
        let Some(&id) = library.ids.get(&entry.file) else {
            // It is a new skill, or the library hasn't been built yet.
            if self.disk.has_scanned {
                self.schedule.book(Job::Rebuild, now);
            }
            return;
        };
        if self.models.is_slow {
            self.schedule.text_to_embed(now);
        }
        if !self.documents.has_file(&entry.file) {
            self.schedule.book(Job::Rivals, now);
        }
        let old = library.current.entry(id);
        if *old == entry {
            return;
        }
        if !same_to_others(old, &entry) {
            mem::take(&mut self.cancel).cancel();
            self.schedule.description_edited(now);
        }
        library.current = library.current.with([(id, entry)]);
        library.reuse = library.reuse.min(Reuse::Fingerprints);
    }
}

/// Whether no other skill's findings can tell the two apart, as after most edits to a body.
fn same_to_others(old: &Entry, new: &Entry) -> bool {
    fn requests(entry: &Entry) -> impl Iterator<Item = (&str, bool)> {
        entry.skill.body.examples.iter().map(|request| (request.text.as_str(), request.quoted))
    }
    old.skill.frontmatter == new.skill.frontmatter
        && old.skill.refusal == new.skill.refusal
        && old.suites == new.suites
        && requests(old).eq(requests(new))
}
