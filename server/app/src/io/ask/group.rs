//! A process that is stopped together with its children.

use std::io;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use process_wrap::std::{ChildWrapper, CommandWrap};

type Child = Mutex<Box<dyn ChildWrapper>>;

/// A terminal's Ctrl-C doesn't reach another process group, so we stop these ourselves.
static RUNNING: Mutex<Vec<Weak<Child>>> = Mutex::new(Vec::new());

/// Dropping it stops every process in it.
pub struct Group(Arc<Child>);

impl Group {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        {
            stop_all_on_signal();
            command.wrap(process_wrap::std::ProcessGroup::leader());
        }
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut running = locked(&RUNNING);
        let child = Arc::new(Mutex::new(command.spawn()?));
        running.retain(|child| child.strong_count() > 0);
        running.push(Arc::downgrade(&child));
        Ok(Self(child))
    }

    pub fn leader(&self) -> MutexGuard<'_, Box<dyn ChildWrapper>> {
        locked(&self.0)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // This fails only for a group that is gone already.
        let _ = self.leader().kill();
    }
}

/// Stops every group, and runs `then` before another can start.
#[cfg(unix)]
fn stop_all<T>(then: impl FnOnce() -> T) -> T {
    let running = locked(&RUNNING);
    let children: Vec<Arc<Child>> = running.iter().filter_map(Weak::upgrade).collect();
    // These stay locked, so that no caller reports the kill as its own failure.
    let mut stopped: Vec<_> = children.iter().map(|child| locked(child)).collect();
    for child in &mut stopped {
        let _ = child.start_kill();
    }
    then()
}

#[cfg(unix)]
fn stop_all_on_signal() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else {
            return;
        };
        std::thread::spawn(move || {
            for signal in &mut signals {
                let _ = stop_all(|| signal_hook::low_level::emulate_default_handler(signal));
            }
        });
    });
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
