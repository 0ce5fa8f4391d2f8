//! Watching the disk. Editors' own watchers miss checkouts and deleted folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use notify::event::ModifyKind;
use notify::{
    ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use tower_lsp::lsp_types::MessageType;

use super::state::Shared;

/// inotify takes a watch for each folder, so only those that the scan entered are watched, and
/// `node_modules` costs none. Elsewhere one watch covers a tree, and many are slow.
const BY_FOLDER: bool = cfg!(target_os = "linux");

type Watched = Arc<Mutex<BTreeSet<PathBuf>>>;

pub struct Watcher {
    shared: Arc<Shared>,
    system: notify::Result<RecommendedWatcher>,
    watched: Watched,
    failed: bool,
}

impl Watcher {
    pub fn new(shared: Arc<Shared>) -> Self {
        let watched = Watched::default();
        let listener = shared.clone();
        let known = watched.clone();
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let system = RecommendedWatcher::new(move |event| heard(&listener, &known, event), config);
        Self { shared, system, watched, failed: false }
    }

    /// Watches `folders`, which are mostly under `roots`, and nothing else. Says whether any is new.
    pub fn follow(&mut self, roots: &[PathBuf], folders: Vec<PathBuf>) -> bool {
        let is_covered = |folder: &PathBuf| {
            !BY_FOLDER && roots.iter().any(|root| folder.starts_with(root) && folder != root)
        };
        let wanted: BTreeSet<PathBuf> =
            folders.into_iter().filter(|folder| !is_covered(folder)).collect();
        let watched = lock(&self.watched).clone();
        let system = match &mut self.system {
            Ok(system) => system,
            Err(error) => {
                let cause = error.to_string();
                self.fail(&cause);
                return false;
            }
        };
        for folder in watched.difference(&wanted) {
            // A deleted folder has lost its watch already.
            let _ = system.unwatch(folder);
            lock(&self.watched).remove(folder);
        }
        let mut any_new = false;
        for folder in wanted.difference(&watched) {
            let deep = !BY_FOLDER && roots.contains(folder);
            // Noted first, so that a deletion right after the watch begins takes it off again.
            lock(&self.watched).insert(folder.clone());
            match system.watch(
                folder,
                if deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive },
            ) {
                Ok(()) => any_new = true,
                Err(error) => {
                    lock(&self.watched).remove(folder);
                    if matches!(error.kind, ErrorKind::MaxFilesWatch) {
                        self.fail(&error.to_string());
                        return any_new;
                    }
                }
            }
        }
        self.failed = false;
        any_new
    }

    /// Whether some folder isn't watched, so that the disk has to be polled.
    pub fn has_failed(&self) -> bool {
        self.failed
    }

    fn fail(&mut self, cause: &str) {
        if !std::mem::replace(&mut self.failed, true) {
            let message = format!(
                "cannot watch every folder ({cause}), so changes on disk show after a few seconds"
            );
            self.shared.tell(MessageType::WARNING, message);
        }
    }
}

fn heard(shared: &Shared, watched: &Watched, event: notify::Result<Event>) {
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
        // Events were lost, and with them perhaps the news that a watch has ended.
        lock(watched).clear();
        return shared.update(|state| state.due.disk_changed());
    };
    if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
        event.paths.iter().for_each(|path| forget(&mut lock(watched), path));
    }
    if !event.kind.is_access() {
        shared.update(|state| state.due.paths_changed(event.paths));
    }
}

/// A folder that is made again under the same name needs a new watch, as do those below it.
fn forget(watched: &mut BTreeSet<PathBuf>, gone: &Path) {
    let below: Vec<PathBuf> = watched
        .range(gone.to_owned()..)
        .take_while(|folder| folder.starts_with(gone))
        .cloned()
        .collect();
    for folder in below {
        watched.remove(&folder);
    }
}

fn lock(watched: &Watched) -> MutexGuard<'_, BTreeSet<PathBuf>> {
    watched.lock().unwrap_or_else(PoisonError::into_inner)
}
