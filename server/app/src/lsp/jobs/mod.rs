//! The work that the event loop hands out. A job gets a snapshot and a cancel token, runs on
//! another thread, and changes nothing: its outcome goes back to the loop as an event.

pub mod disk;
pub mod library;

use std::panic::{self, AssertUnwindSafe};
use std::time::Instant;

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::runtime::Handle;

use super::events::{Event, Events};
use super::schedule::Job;

pub enum Outcome {
    Diagnosed(library::Diagnosed),
    Rivals(Vec<library::Scored>),
    Warmed,
    /// `None` when the library is as it was.
    Rebuilt(Option<library::Rebuilt>),
    Watched(Box<disk::Watched>),
    Scanned(Box<disk::Scanned>),
    Embedded,
    Rescored(Vec<library::Scored>),
    Cancelled,
    Panicked,
}

pub struct Threads {
    /// A pool of its own, so that a keystroke's parallel steps never queue behind a rescore.
    background: ThreadPool,
    runtime: Handle,
    events: Events,
}

impl Threads {
    pub fn new(runtime: Handle, events: Events) -> Result<Self> {
        let background = ThreadPoolBuilder::new().start_handler(|_| lower_priority()).build()?;
        Ok(Self { background, runtime, events })
    }

    pub fn start(&self, job: Job, work: impl FnOnce() -> Outcome + Send + 'static) {
        let events = self.events.clone();
        let run = move || {
            let start = Instant::now();
            let outcome = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or(Outcome::Panicked);
            tracing::debug!("{job:?} took {:.1?}", start.elapsed());
            events.send(Event::Finished(job, outcome));
        };
        if job.is_background() {
            self.background.spawn(run);
        } else {
            self.runtime.spawn_blocking(run);
        }
    }

    /// Runs a client's request, and then sends `last` even if that panics.
    pub fn answer(&self, work: impl FnOnce() + Send + 'static, last: Option<Event>) {
        let events = self.events.clone();
        self.runtime.spawn_blocking(move || {
            // The panic is in the log, and the request gets an error.
            let _ = panic::catch_unwind(AssertUnwindSafe(work));
            if let Some(event) = last {
                events.send(event);
            }
        });
    }

    /// Frees something large, which would hold up the event loop.
    pub fn discard(&self, value: impl Send + 'static) {
        self.background.spawn(move || drop(value));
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
