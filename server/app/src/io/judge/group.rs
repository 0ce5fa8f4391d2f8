//! A process that is stopped together with its children.

use std::io;
use std::process::{Child, Command};

/// The most groups that may run at once.
pub const MOST: usize = 32;

/// Dropping it stops every process in it.
pub struct Group {
    pub leader: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        platform::spawn(command).map(|leader| Self { leader })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        platform::stop(&mut self.leader);
        // Both fail only for a process that is gone already.
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;
    use std::sync::Once;
    use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

    use super::{Child, Command, MOST, io};

    /// The ids of the groups that are running; 0 is a free place. A terminal's Ctrl-C doesn't
    /// reach another process group, so a signal handler stops these.
    static RUNNING: [AtomicI32; MOST] = [const { AtomicI32::new(0) }; MOST];

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(install_handlers);
        let child = command.process_group(0).spawn()?;
        replace(0, child.id() as i32);
        Ok(child)
    }

    pub fn stop(leader: &mut Child) {
        let id = leader.id() as i32;
        kill(id);
        replace(id, 0);
    }

    fn replace(old: i32, new: i32) {
        RUNNING.iter().any(|place| place.compare_exchange(old, new, SeqCst, SeqCst).is_ok());
    }

    fn kill(group: i32) {
        // SAFETY: the call takes no pointer, and `group` is one that this process made.
        unsafe { libc::killpg(group, libc::SIGKILL) };
    }

    fn install_handlers() {
        let handler = on_signal as extern "C" fn(libc::c_int) as libc::sighandler_t;
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: the handler uses only atomics and async-signal-safe calls.
            unsafe {
                // Under `nohup`, a signal stays ignored.
                if libc::signal(signal, handler) == libc::SIG_IGN {
                    libc::signal(signal, libc::SIG_IGN);
                }
            }
        }
    }

    extern "C" fn on_signal(signal: libc::c_int) {
        RUNNING.iter().map(|place| place.load(SeqCst)).filter(|&id| id != 0).for_each(kill);
        // SAFETY: both calls are async-signal-safe.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use super::{Child, Command, io};

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub fn stop(leader: &mut Child) {
        if matches!(leader.try_wait(), Ok(None)) {
            // If this fails, the leader alone is stopped.
            let id = leader.id().to_string();
            let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id]).output();
        }
    }
}
