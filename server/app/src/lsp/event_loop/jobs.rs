//! How each job is started, and what its outcome does to the state.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use tower_lsp::lsp_types::MessageType;

use super::State;
use crate::io::workspace::Workspace;
use crate::lsp::convert;
use crate::lsp::features::diagnostics;
use crate::lsp::features::status::{ModelState, Status};
use crate::lsp::jobs::library::{Diagnosed, Rebuilt, Reuse, Scored};
use crate::lsp::jobs::{Outcome, disk, library};
use crate::lsp::outbox::Mail;
use crate::lsp::progress::Progress;
use crate::lsp::schedule::Job;
use crate::lsp::settings::Settings;

/// How many skills one job scores. Anything more urgent can run between two jobs.
const SCORED_AT_ONCE: usize = 128;
/// A model that is on disk opens within this, which spares a first pass without it.
const MODEL_OPENING: Duration = Duration::from_millis(50);
/// How often the disk is scanned where it can't be watched.
const POLL: Duration = Duration::from_secs(5);

type Work = Box<dyn FnOnce() -> Outcome + Send>;

impl State {
    pub(super) fn start(&mut self, job: Job) {
        self.schedule.unbook(job);
        if let Some(work) = self.work_for(job) {
            self.schedule.started(job);
            self.threads.start(job, work);
        }
    }

    /// `None` when there turns out to be nothing to do.
    fn work_for(&mut self, job: Job) -> Option<Work> {
        let snapshot = self.snapshot();
        let cancel = self.cancel.clone();
        let events = self.events.clone();
        Some(match job {
            Job::Diagnose => {
                let document = self.documents.next_to_diagnose()?;
                document.outdated = false;
                let versions = mem::take(&mut document.unanswered);
                let open = document.open.clone();
                Box::new(move || library::diagnose(&snapshot, &open, versions))
            }
            Job::Rivals => {
                let before = self.library.built.clone();
                let files = self.library.edited.keys();
                let edited = files.filter_map(|file| snapshot.ids.get(file).copied()).collect_vec();
                Box::new(move || library::rivals(&snapshot.with_model(), &before, &edited, &cancel))
            }
            Job::Warm => Box::new(move || library::warm(snapshot, &cancel)),
            Job::Rebuild => {
                self.library.edited.clear();
                let reuse = mem::replace(&mut self.library.reuse, Reuse::Everything);
                // After embedding, the model is asked for whatever its cache couldn't keep.
                let embedder = if self.backlog.is_worked_off() {
                    self.models.computing.clone()
                } else {
                    self.models.instant.clone()
                };
                Box::new(move || library::rebuild(&snapshot, reuse, embedder))
            }
            Job::Watch => {
                let watcher = self.disk.watcher.take();
                Box::new(move || disk::watch(&snapshot, watcher, events))
            }
            Job::Scan | Job::Poll => {
                let scan = disk::Scan {
                    snapshot,
                    folders: self.disk.folders.clone(),
                    flags: self.flags.clone(),
                    from_editor: self.disk.from_editor.clone(),
                    change: mem::take(&mut self.disk.change),
                    forced: mem::take(&mut self.disk.must_scan) || job == Job::Poll,
                    watcher: self.disk.watcher.take(),
                    editor: self.editor.clone(),
                    events,
                };
                Box::new(move || scan.run())
            }
            Job::Embed => {
                let ids = self.backlog.take_some();
                Box::new(move || library::embed(&snapshot, &ids))
            }
            Job::Rescore => {
                let ids = self.rescore.pass.next(SCORED_AT_ONCE);
                let snapshot =
                    if self.backlog.is_empty() { snapshot.with_model() } else { snapshot };
                Box::new(move || library::rescore(&snapshot, &ids, &cancel))
            }
        })
    }

    pub(super) fn finish(&mut self, job: Job, outcome: Outcome, now: Instant) {
        match outcome {
            Outcome::Diagnosed(diagnosed) => self.diagnosed(diagnosed),
            Outcome::Rivals(scored) => self.rivals_scored(scored, now),
            Outcome::Warmed => self.warmed(now),
            Outcome::Rebuilt(rebuilt) => self.rebuilt(rebuilt, now),
            Outcome::Watched(watched) => self.watched(*watched, now),
            Outcome::Scanned(scanned) => {
                self.disk.watcher = scanned.watcher;
                if let Some((settings, workspace)) = scanned.found {
                    self.scanned(settings, workspace, now);
                }
            }
            Outcome::Embedded => self.embedded(now),
            Outcome::Rescored(scored) => self.rescored(scored, now),
            // The edit that cancelled it has booked what must follow.
            Outcome::Cancelled => {}
            Outcome::Panicked => {
                tracing::error!("the job {job:?} failed; the next change will try again");
                if job.is_background() {
                    self.library.reuse = Reuse::Nothing;
                    // No request may wait for ever.
                    self.library.indexed = true;
                }
            }
        }
        if job == Job::Diagnose && self.documents.next_to_diagnose().is_some() {
            self.schedule.book(Job::Diagnose, now);
        }
    }

    fn diagnosed(&mut self, Diagnosed { publication, versions }: Diagnosed) {
        if !self.documents.is_open(&publication.params.uri) {
            return;
        }
        if versions.is_empty() {
            return self.outbox.post(Mail::IfChanged(publication));
        }
        for version in versions {
            let mut publication = publication.clone();
            publication.params.version = Some(version);
            self.outbox.post(Mail::Always(publication));
        }
    }

    fn rivals_scored(&mut self, scored: Vec<Scored>, now: Instant) {
        let ids = &self.library.ids;
        for document in self.documents.iter_mut() {
            let id = document.open.entry.as_ref().and_then(|entry| ids.get(&entry.file));
            if scored.iter().any(|scored| Some(&scored.id) == id) {
                document.outdated = true;
                self.schedule.book(Job::Diagnose, now);
            }
        }
        self.publish(scored);
    }

    /// Publishes the diagnostics of closed files.
    fn publish(&mut self, scored: Vec<Scored>) {
        for Scored { id, publications, score } in scored {
            self.rescore.scores.extend(score.map(|score| (id, score)));
            for publication in publications {
                self.rescore.published.insert(publication.params.uri.clone());
                let file = convert::path(&publication.params.uri);
                if !file.is_some_and(|file| self.documents.has_file(&file)) {
                    self.outbox.post(Mail::IfChanged(publication));
                }
            }
        }
    }

    pub(super) fn diagnose_all(&mut self, now: Instant) {
        for document in self.documents.iter_mut() {
            document.outdated = true;
        }
        self.schedule.book(Job::Diagnose, now);
    }

    fn scanned(&mut self, settings: Settings, workspace: Workspace, now: Instant) {
        for trouble in settings.troubles.iter().filter(|new| !self.settings.troubles.contains(new))
        {
            self.editor.tell(MessageType::ERROR, &trouble.message);
        }
        let known = self.workspace.problems();
        for problem in workspace.problems().iter().filter(|new| !known.contains(new)) {
            tracing::warn!("{problem}");
        }
        if settings != *self.settings {
            self.settings = Arc::new(settings);
            self.library.reuse = self.library.reuse.min(Reuse::Fingerprints);
        }
        // The buffers are laid over it afresh: a scan can change which skill a document is, and a
        // new link which file.
        let mut fresh = self.settings.empty_workspace();
        fresh.adopt(workspace);
        for document in self.documents.iter_mut() {
            document.parse(&mut fresh);
        }
        self.threads.discard(mem::replace(&mut self.workspace, Arc::new(fresh)));
        self.disk.has_scanned = true;
        self.disk.must_watch = true;
        let is_opening = self.models.state == ModelState::Loading;
        self.schedule.book(Job::Rebuild, if is_opening { now + MODEL_OPENING } else { now });
    }

    fn rebuilt(&mut self, rebuilt: Option<Rebuilt>, now: Instant) {
        // Watching can wait until the open files have their diagnostics.
        if mem::take(&mut self.disk.must_watch) {
            self.schedule.book(Job::Watch, now);
        }
        let Some(Rebuilt { analysis, ids, unembedded }) = rebuilt else { return };
        let library = &mut self.library;
        let analysis = analysis.with_embedder(self.models.instant.clone());
        // The edits that were made while it was being built.
        let edited = library.edited.values();
        let edits = edited.filter_map(|entry| Some((*ids.get(&entry.file)?, entry.clone())));
        let edits = edits.filter(|(id, entry)| analysis.entry(*id) != entry).collect_vec();
        if !edits.is_empty() {
            library.reuse = library.reuse.min(Reuse::Fingerprints);
        }
        let current = analysis.with(edits);
        self.threads.discard(mem::replace(&mut library.current, current));
        self.threads.discard(mem::replace(&mut library.built, analysis));
        library.ids = Arc::new(ids);
        library.indexed = true;

        self.rescore.pass.begin(library.current.len());
        self.rescore.scores.clear();
        self.rescore.published.clear();
        self.schedule.unbook(Job::Embed);
        self.schedule.unbook(Job::Rescore);
        let embeds_first = self.refill_backlog(unembedded, now);
        self.schedule.book(if embeds_first { Job::Embed } else { Job::Rescore }, now);
        self.diagnose_all(now);
    }

    fn rescored(&mut self, scored: Vec<Scored>, now: Instant) {
        self.rescore.pass.advance(scored.len());
        self.publish(scored);
        let rescore = &mut self.rescore;
        let (done, total) = rescore.pass.progress();
        if done < total {
            let begin = || Progress::begin(&self.editor, "Scoring skills");
            rescore.progress.get_or_insert_with(begin).report(done, total);
            return self.schedule.book(Job::Rescore, now);
        }
        rescore.progress = None;
        rescore.ever_finished = true;
        let mut kept = mem::take(&mut rescore.published);
        kept.extend(self.documents.snapshot().iter().map(|open| open.uri.clone()));
        for publication in diagnostics::of_settings(&self.settings) {
            kept.insert(publication.params.uri.clone());
            self.outbox.post(Mail::IfChanged(publication));
        }
        self.outbox.post(Mail::KeepOnly(kept));
        rescore.totals = Status::of(&self.library.current, &rescore.scores);
        self.editor.refresh_code_lenses();
        if !self.backlog.is_empty() {
            self.schedule.book(Job::Embed, now);
        }
    }

    fn watched(&mut self, watched: disk::Watched, now: Instant) {
        self.disk.watcher = Some(watched.watcher);
        let was_polled = mem::replace(&mut self.disk.is_polled, watched.any_new.is_err());
        match watched.any_new {
            // A folder can change before it is watched.
            Ok(true) => self.scan_now(now),
            Ok(false) => {}
            Err(cause) => {
                self.schedule.book(Job::Poll, now + POLL);
                if !was_polled {
                    let message = format!(
                        "cannot watch every folder ({cause}), so changes on disk show after a few seconds"
                    );
                    self.editor.tell(MessageType::WARNING, &message);
                }
            }
        }
    }
}
