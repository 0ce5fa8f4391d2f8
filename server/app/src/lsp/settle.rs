//! Building the library afresh in the background, so that a server at rest reports exactly what
//! `check` would.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use skill_analysis::{Analysis, CONFIG_FILE, Embedder, Entry, SkillId};

use super::features::diagnostics;
use super::features::status::Tally;
use super::loader::Loader;
use super::progress::Progress;
use super::scanner::Scanner;
use super::snapshot::Snapshot;
use super::state::Shared;

/// How many skills are embedded, or scored, between looks at whether the work is still wanted.
const EMBEDDED_AT_ONCE: usize = 32;
const SCORED_AT_ONCE: usize = 128;

pub struct Settler {
    shared: Arc<Shared>,
    loader: Loader,
    scanner: Scanner,
    /// Whether the library was built with another model, or other settings, than those now wanted.
    outdated: bool,
    ever_published: bool,
}

impl Settler {
    pub fn new(shared: Arc<Shared>) -> Self {
        let loader = Loader::new(shared.clone());
        let scanner = Scanner::new(shared.clone());
        Self { shared, loader, scanner, outdated: true, ever_published: false }
    }

    /// The embedder that answers from the cache, and the one that runs the model.
    pub fn embedders(&self) -> [Arc<dyn Embedder>; 2] {
        self.loader.embedders()
    }

    /// `None` when an edit or a change on disk cut it short, and it must be run again.
    pub fn settle(&mut self) -> Option<()> {
        let shared = self.shared.clone();
        let (paths, asked, workspace) = shared.update(|state| {
            (state.due.take_paths(), state.due.take_rescan(), state.workspace.clone())
        });
        let rescan = asked
            || paths.iter().any(|path| path.ends_with(CONFIG_FILE) || workspace.matters(path));
        if rescan {
            self.outdated |= self.scanner.rescan(workspace, &mut self.loader);
        }
        self.outdated |= self.loader.has_changed();

        let (revision, entries, previous, stale) = shared.update(|state| {
            (
                shared.revision(),
                state.workspace.entries(),
                state.analysis.clone().filter(|_| !self.outdated),
                state.due.stale,
            )
        });
        let is_current =
            |analysis: &Analysis| analysis.ids().map(|id| analysis.entry(id)).eq(&entries);
        if !stale && previous.as_ref().is_some_and(is_current) {
            self.scanner.watch();
            return Some(());
        }
        shared.update(|state| state.due.stale = true);

        let config = self.scanner.config();
        let [cached, computing] = self.embedders();
        let analysis = match previous {
            Some(previous) => previous.rebuilt(entries.clone(), config.clone(), cached.clone()),
            None => Analysis::new(entries.clone(), config.clone(), cached.clone()),
        };
        self.outdated = false;
        let mut snapshot = self.install(analysis, revision);
        self.publish_open(&snapshot);
        self.scanner.watch();

        let lacks_vectors =
            |id: &SkillId| computing.available() && !snapshot.analysis.has_vectors(*id);
        let lacking: Vec<SkillId> = snapshot
            .open_ids()
            .into_iter()
            .chain(snapshot.analysis.ids())
            .filter(lacks_vectors)
            .unique()
            .collect();
        if !lacking.is_empty() {
            if lacking.len() > EMBEDDED_AT_ONCE && !self.ever_published {
                self.publish_all(&snapshot, revision)?;
            }
            self.embed(&snapshot.analysis, &lacking, &*computing, revision)?;
            snapshot = self.install(
                snapshot.analysis.rebuilt(entries, config, computing.clone()).with_embedder(cached),
                revision,
            );
        }
        snapshot.analysis = snapshot.analysis.with_embedder(computing);
        self.publish_all(&snapshot, revision)?;
        if shared.abilities.refreshes_code_lens {
            let client = shared.client.clone();
            shared.runtime.spawn(async move { client.code_lens_refresh().await });
        }
        shared.update(|state| (shared.revision() == revision).then(|| state.due.stale = false))
    }

    /// Makes `analysis` the one that keystrokes are scored in, with any edits since `revision`.
    fn install(&self, analysis: Analysis, revision: u64) -> Snapshot {
        let ids =
            Arc::new(analysis.ids().map(|id| (analysis.entry(id).file.clone(), id)).collect());
        let shared = &self.shared;
        let [_, computing] = self.embedders();
        let (snapshot, _old) = shared.update(|state| {
            (state.ids, state.computing) = (ids, computing);
            let mut edits: Vec<(SkillId, Entry)> = Vec::new();
            if shared.revision() != revision {
                let entries = state.workspace.entries().into_iter();
                edits.extend(
                    entries.filter_map(|entry| Some((*state.ids.get(&entry.file)?, entry))),
                );
                edits.retain(|(id, entry)| analysis.entry(*id) != entry);
            }
            let analysis = analysis.with(edits);
            // The old library is freed after the lock is.
            let old = state.analysis.replace(analysis.clone());
            let snapshot = Snapshot {
                analysis,
                ids: state.ids.clone(),
                open: state.open.clone(),
                indexed: true,
                abilities: shared.abilities,
            };
            state.due.start_over(snapshot.open_ids());
            (snapshot, old)
        });
        snapshot
    }

    /// Publishes the open documents at once, as they are now.
    fn publish_open(&self, installed: &Snapshot) {
        let shared = &self.shared;
        let (revision, snapshot) =
            shared.update(|state| (shared.revision(), state.snapshot(shared.abilities)));
        let snapshot = snapshot.as_ref().unwrap_or(installed);
        for id in snapshot.open_ids() {
            shared.commit(
                revision,
                diagnostics::of_skill(snapshot, id, &snapshot.analysis.findings(id)),
            );
        }
        shared.indexed.send_replace(true);
    }

    fn embed(
        &self,
        analysis: &Analysis,
        ids: &[SkillId],
        embedder: &dyn Embedder,
        revision: u64,
    ) -> Option<()> {
        let progress = Progress::begin(&self.shared, "Embedding descriptions");
        for (number, chunk) in ids.chunks(EMBEDDED_AT_ONCE).enumerate() {
            self.still_wanted(revision)?;
            progress.report((number * EMBEDDED_AT_ONCE) as u64, ids.len() as u64);
            // The profiles are dropped: their vectors are in the cache for the rebuild.
            analysis.fetch_vectors(chunk, embedder);
        }
        Some(())
    }

    fn publish_all(&mut self, snapshot: &Snapshot, revision: u64) -> Option<()> {
        let shared = &self.shared;
        let analysis = &snapshot.analysis;
        let progress = Progress::begin(shared, "Scoring skills");
        let ids: Vec<SkillId> =
            snapshot.open_ids().into_iter().chain(analysis.own_ids()).unique().collect();
        let mut tally = Tally::default();
        let mut files = FxHashSet::default();
        for (number, chunk) in ids.chunks(SCORED_AT_ONCE).enumerate() {
            self.still_wanted(revision)?;
            progress.report((number * SCORED_AT_ONCE) as u64, ids.len() as u64);
            let scored = chunk.par_iter().map(|&id| {
                let findings = (shared.revision() == revision).then(|| analysis.findings(id))?;
                Some((id, diagnostics::of_skill(snapshot, id, &findings), findings))
            });
            let mut publications = Vec::new();
            for (id, own, findings) in scored.collect::<Option<Vec<_>>>()? {
                tally.add(analysis, id, &findings);
                files.extend(own.iter().map(|publication| publication.file.clone()));
                publications.extend(own);
            }
            shared.commit(revision, publications).then_some(())?;
        }
        self.ever_published = true;
        shared.commit(revision, diagnostics::of_ownerless(snapshot)).then_some(())?;
        shared.update(|state| {
            state.outbox.clear(|file| !files.contains(file) && !state.open.contains_key(file));
            tally.report(analysis, &mut state.status);
        });
        Some(())
    }

    fn still_wanted(&self, revision: u64) -> Option<()> {
        (self.shared.revision() == revision && !self.shared.lock().due.outdates_scan())
            .then_some(())
    }
}
