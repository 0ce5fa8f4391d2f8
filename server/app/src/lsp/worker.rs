//! The background thread: what is due after an edit or a change on disk, and when.

use std::collections::BTreeMap;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use itertools::Itertools;
use skill_analysis::{Analysis, Context, RIVALS_SHOWN, SkillId};

use super::features::diagnostics;
use super::settle::Settler;
use super::snapshot::Snapshot;
use super::state::Shared;

/// The pause in typing after which the new text is embedded.
const REFINE_AFTER: Duration = Duration::from_millis(120);
/// The pause in typing after which the whole library is rescored.
const SETTLE_AFTER: Duration = Duration::from_millis(500);
/// How long the disk must be still, so that a checkout is one rescore, and the longest wait for it.
const DISK_QUIET: Duration = Duration::from_millis(150);
const DISK_PATIENCE: Duration = Duration::from_secs(3);
/// Past this many changed paths, it is quicker to scan than to ask whether any matters.
const PATHS_KEPT: usize = 256;

/// The work that is waiting.
#[derive(Default)]
pub struct Due {
    /// The edited skills, each with the library before its edit if that bears on others.
    edited: BTreeMap<SkillId, Option<Analysis>>,
    rivals: bool,
    refine: Option<Instant>,
    settle: Option<Instant>,
    /// When the disk began to change, and the paths that have.
    disk: Option<(Instant, Vec<PathBuf>)>,
    /// When to look at the disk unasked, where it can't be watched.
    pub poll: Option<Instant>,
    rescan: bool,
    scan_again: bool,
    /// Published findings may differ from a fresh `check`'s.
    pub stale: bool,
    busy: bool,
}

enum Job {
    Rivals,
    Refine,
    Settle,
}

impl Due {
    pub fn first_scan() -> Self {
        Self { settle: Some(Instant::now()), rescan: true, stale: true, ..Self::default() }
    }

    pub fn edited(&mut self, id: SkillId, before: Option<&Analysis>) {
        let now = Instant::now();
        self.rivals |= before.is_some();
        self.stale |= before.is_some();
        let known = self.edited.entry(id).or_default();
        *known = known.take().or_else(|| before.cloned());
        self.refine = Some(now + REFINE_AFTER);
        if self.stale && !self.rescan {
            self.settle = Some(now + SETTLE_AFTER);
        }
    }

    /// Books a refinement of the open skills alone: older ids mean nothing in a new library.
    pub fn start_over(&mut self, open: Vec<SkillId>) {
        self.edited = open.into_iter().map(|id| (id, None)).collect();
        self.refine.get_or_insert_with(Instant::now);
    }

    /// Books one more scan, after the running job: a folder can change before it is watched.
    pub fn check_disk_again(&mut self) {
        self.scan_again = true;
        self.look_again();
    }

    /// Whether a scan is wanted. Asking clears the wish.
    pub fn take_rescan(&mut self) -> bool {
        mem::take(&mut self.rescan) | mem::take(&mut self.scan_again)
    }

    pub fn rescan_now(&mut self) {
        (self.rescan, self.settle) = (true, Some(Instant::now()));
    }

    /// Books a settling, which does nothing if nothing has changed.
    pub fn look_again(&mut self) {
        self.settle.get_or_insert_with(Instant::now);
    }

    /// Something on disk has surely changed.
    pub fn disk_changed(&mut self) {
        self.rescan = true;
        self.paths_changed(Vec::new());
    }

    /// These paths have changed, which may not matter.
    pub fn paths_changed(&mut self, paths: Vec<PathBuf>) {
        let now = Instant::now();
        let (since, known) = self.disk.get_or_insert((now, Vec::new()));
        known.extend(paths);
        known.dedup();
        if known.len() > PATHS_KEPT {
            known.clear();
            self.rescan = true;
        }
        self.settle = Some((now + DISK_QUIET).min(*since + DISK_PATIENCE));
    }

    pub fn take_paths(&mut self) -> Vec<PathBuf> {
        self.disk.take().map(|(_, paths)| paths).unwrap_or_default()
    }

    /// Whether the disk or the settings have changed since the running job began.
    pub fn outdates_scan(&self) -> bool {
        self.rescan
    }

    pub fn is_idle(&self) -> bool {
        !self.busy && !self.rivals && self.refine.is_none() && self.settle.is_none()
    }

    /// The most urgent job that is due, or else when the next will be.
    fn next(&mut self) -> Result<Job, Option<Instant>> {
        let now = Instant::now();
        let is_due = |time: &mut Option<Instant>| time.take_if(|time| *time <= now).is_some();
        if is_due(&mut self.poll) {
            self.rescan_now();
            return self.next();
        }
        match () {
            () if mem::take(&mut self.rivals) => Ok(Job::Rivals),
            () if is_due(&mut self.refine) => Ok(Job::Refine),
            () if is_due(&mut self.settle) => Ok(Job::Settle),
            () => Err([self.refine, self.settle, self.poll].into_iter().flatten().min()),
        }
    }
}

pub fn spawn(shared: Arc<Shared>) {
    std::thread::spawn(move || {
        // A pool of its own, so that a keystroke's parallel steps never queue behind a rescore.
        let pool = rayon::ThreadPoolBuilder::new().start_handler(|_| lower_priority()).build();
        let Ok(pool) = pool.inspect_err(|error| tracing::error!("cannot start threads: {error}"))
        else {
            return;
        };
        let mut settler = Settler::new(shared.clone());
        loop {
            let job = wait(&shared);
            let run = || match job {
                Job::Rivals => update_rivals(&shared),
                Job::Refine => refine(&shared, &settler),
                Job::Settle => settle(&shared, &mut settler),
            };
            if panic::catch_unwind(AssertUnwindSafe(|| pool.install(run))).is_err() {
                tracing::error!("background analysis failed; the next change will try again");
                shared.indexed.send_replace(true);
            }
            shared.update(|state| state.due.busy = false);
        }
    });
}

fn wait(shared: &Shared) -> Job {
    let mut state = shared.lock();
    loop {
        state = match state.due.next() {
            Ok(job) => {
                state.due.busy = true;
                return job;
            }
            Err(None) => shared.work.wait(state).unwrap_or_else(PoisonError::into_inner),
            Err(Some(time)) => {
                let wait = time.saturating_duration_since(Instant::now());
                shared.work.wait_timeout(state, wait).unwrap_or_else(PoisonError::into_inner).0
            }
        };
    }
}

fn settle(shared: &Shared, settler: &mut Settler) {
    if settler.settle().is_none() {
        shared.update(|state| {
            state.due.settle.get_or_insert_with(|| Instant::now() + SETTLE_AFTER);
        });
    }
}

/// The edited skills, and the library to judge them in.
struct Edits {
    revision: u64,
    snapshot: Snapshot,
    edited: BTreeMap<SkillId, Option<Analysis>>,
}

impl Edits {
    fn now(shared: &Shared) -> Option<Self> {
        let state = shared.lock();
        Some(Self {
            revision: shared.revision(),
            snapshot: state.snapshot(shared.abilities)?,
            edited: state.due.edited.clone(),
        })
    }

    /// The skills whose findings the edits most likely changed: their rivals before and after,
    /// and those whose trigger tests are open. Settling catches any other.
    fn affected(&self) -> Vec<SkillId> {
        let now = &self.snapshot.analysis;
        let changes = self.edited.iter().filter_map(|(&id, before)| Some((id, before.as_ref()?)));
        let rivals = changes
            .flat_map(|(id, before)| [before, now].map(|analysis| rivals(analysis, id)))
            .flatten();
        let tested = self
            .snapshot
            .open
            .values()
            .filter(|open| !open.is_skill)
            .filter_map(|open| self.snapshot.owner(open));
        tested.chain(rivals).unique().collect()
    }

    /// Publishes skills one by one, until the next edit.
    fn publish(&self, shared: &Shared, ids: impl IntoIterator<Item = SkillId>) -> bool {
        ids.into_iter().all(|id| {
            let publications =
                || diagnostics::of_skill(&self.snapshot, id, &self.snapshot.analysis.findings(id));
            shared.revision() == self.revision && shared.commit(self.revision, publications())
        })
    }
}

fn rivals(analysis: &Analysis, id: SkillId) -> Vec<SkillId> {
    let pass = analysis.config().bands.overlap[0];
    let close = analysis
        .predictor()
        .rivals(id)
        .into_iter()
        .filter(|(_, overlap)| *overlap > pass)
        .map(|(rival, _)| rival);
    let claimants = analysis
        .trigger_keys(id)
        .iter()
        .flat_map(|key| analysis.claimants(id, key).take(RIVALS_SHOWN));
    close.chain(claimants).collect()
}

/// Makes the rivals' squiggles come and go with the edited skill's.
fn update_rivals(shared: &Shared) {
    if let Some(edits) = Edits::now(shared) {
        edits.publish(shared, edits.affected());
    }
}

/// Embeds the edited skills' newest text, scores them again with it, and embeds what their hovers
/// and fixes will ask for.
fn refine(shared: &Shared, settler: &Settler) {
    let Some(mut edits) = Edits::now(shared) else { return };
    let ids: Vec<SkillId> = edits.edited.keys().copied().collect();
    let [cached, computing] = settler.embedders();
    let analysis = edits.snapshot.analysis.with_embedder(computing);
    let analysis = analysis.with(ids.iter().map(|&id| (id, analysis.entry(id).clone())));
    shared.update(|state| {
        if shared.revision() == edits.revision {
            state.analysis = Some(analysis.with_embedder(cached));
        }
    });
    edits.snapshot.analysis = analysis.clone();
    if !edits.publish(shared, ids.iter().copied().chain(edits.affected())) {
        return;
    }
    shared.update(|state| state.due.edited.retain(|_, _| shared.revision() != edits.revision));
    for &id in ids.iter().filter(|_| analysis.embedder().available()) {
        let cx = Context::new(&analysis, id);
        analysis.embedder().embed(
            &cx.skill
                .parts
                .triggers
                .iter()
                .take(64)
                .map(|trigger| trigger.text.as_str())
                .collect_vec(),
        );
        for finding in cx.findings().iter().take_while(|_| shared.revision() == edits.revision) {
            cx.fixes(finding);
        }
    }
}

/// Lets keystrokes, and the editor itself, go ahead of background work.
fn lower_priority() {
    // Only on Linux is a nice value one thread's own.
    #[cfg(target_os = "linux")]
    // SAFETY: `nice` takes no pointers, and failing changes nothing.
    unsafe {
        libc::nice(5);
    }
}
