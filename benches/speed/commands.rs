//! The time and memory of `check`, beside another linter's.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::{megabytes, memory, name, row};

const RUNS: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    time: Duration,
    peak_memory: Option<u64>,
    succeeded: bool,
}

pub fn run(binary: &Path, workspace: &Path, other: Option<&Path>) {
    let mut check = Command::new(binary);
    check.args(["check", "--no-cache", "--semantic", "required", "--fail-on", "never", "--root"]);
    check.arg(workspace);
    let mut own_runs = Vec::new();
    let mut other_runs = Vec::new();
    // They take turns, so that a busy moment slows both.
    for _ in 0..RUNS {
        own_runs.push(measure(&mut check));
        other_runs.extend(other.map(|other| measure(Command::new(other).arg(workspace))));
    }
    assert!(own_runs.iter().all(|run| run.succeeded), "check failed");
    report("check", own_runs);
    if let Some(other) = other {
        report(&name(other), other_runs);
    }
}

fn measure(command: &mut Command) -> Run {
    let start = Instant::now();
    let mut peak_memory = None;
    let mut child =
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program to start");
    loop {
        peak_memory = peak_memory.max(memory(child.id(), "VmHWM"));
        if let Some(status) = child.try_wait().unwrap() {
            return Run { time: start.elapsed(), peak_memory, succeeded: status.success() };
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn report(program: &str, mut runs: Vec<Run>) {
    runs.sort();
    let median = runs[runs.len() / 2];
    row(program, format!("{:.3} s, {}", median.time.as_secs_f64(), megabytes(median.peak_memory)));
}
