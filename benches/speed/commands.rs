//! The time and memory of `check`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::{megabytes, memory, row};

const RUNS: usize = 3;

fn check(binary: &Path, workspace: &Path) -> Command {
    let mut command = Command::new(binary);
    command
        .args(["check", "--semantic", "required", "--fail-on", "never", "--root"])
        .arg(workspace);
    command
}

/// The wall time, the peak memory, and whether the command succeeded.
fn measure(command: &mut Command) -> (Duration, Option<u64>, bool) {
    let start = Instant::now();
    let mut peak = None;
    let mut child =
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program to start");
    loop {
        peak = peak.max(memory(child.id(), "VmHWM"));
        if let Some(status) = child.try_wait().unwrap() {
            return (start.elapsed(), peak, status.success());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// The median run, after one that fills the caches.
fn median(command: &mut Command) -> (Duration, Option<u64>, bool) {
    let mut runs: Vec<_> = (0..=RUNS).map(|_| measure(command)).skip(1).collect();
    runs.sort();
    runs[RUNS / 2]
}

fn report(measure: &str, (time, peak, _): (Duration, Option<u64>, bool)) {
    row(measure, format!("{:.2} s, {}", time.as_secs_f64(), megabytes(peak)));
}

pub fn warm(binary: &Path, workspace: &Path, beside: Option<&Path>) {
    let result = median(&mut check(binary, workspace));
    assert!(result.2, "check failed");
    report("check, vectors cached", result);
    if let Some(other) = beside {
        report(
            &other.file_name().unwrap_or_default().to_string_lossy(),
            median(Command::new(other).arg(workspace)),
        );
    }
}

pub fn cold(binary: &Path, workspace: &Path) {
    let result = measure(check(binary, workspace).arg("--no-cache"));
    assert!(result.2, "check failed");
    report("check --no-cache", result);
}
