//! One run of a program, bounded in time and in output.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use skill_analysis::decode;
use skill_analysis::prose::clip;

use super::group::Group;
use super::{Failure, Limits, redacted};

/// The most bytes that a program may print on each of its two streams.
const MOST_OUTPUT: usize = 1 << 20;

const POLL: Duration = Duration::from_millis(5);

/// How long the output of a program that has ended may take to arrive.
const GRACE: Duration = Duration::from_secs(2);

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    stderr: String,
}

impl Finished {
    /// What it printed, if it succeeded.
    pub fn output(self) -> Result<String, Failure> {
        if self.status.success() { Ok(self.stdout) } else { Err(self.failure()) }
    }

    /// Its status, and the last thing that it said.
    pub fn failure(&self) -> Failure {
        let lines = self.stdout.lines().chain(self.stderr.lines());
        let status = self.status;
        Failure::new(match lines.rev().find(|line| !line.trim().is_empty()) {
            Some(last) => format!("failed with {status}: {}", clip(last, 200)),
            None => format!("failed with {status}"),
        })
    }
}

/// A command line that a user wrote, split as a shell would. No shell runs it.
pub fn words(line: &str) -> anyhow::Result<Vec<String>> {
    let words = shell_words::split(line)?;
    anyhow::ensure!(!words.is_empty(), "the command is empty");
    if let Some(word) = words.iter().find(|word| ["|", "&&", ">", "<"].contains(&word.as_str())) {
        crate::io::output::warning(format_args!(
            "the command runs without a shell, so `{word}` is only an argument; use a script"
        ));
    }
    Ok(words)
}

pub fn command(words: &[String]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// Runs a program with `input` on its standard input. Nothing that it started is left running.
pub fn run(mut command: Command, input: &str, limits: Limits<'_>) -> Result<Finished, Failure> {
    let unrunnable = |error: io::Error| Failure::new(format!("could not be run: {error}"));
    let flooded =
        || Failure::new(format!("printed over {} MiB, and was stopped", MOST_OUTPUT >> 20));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let group = Group::spawn(command).map_err(unrunnable)?;
    if let Some(mut stdin) = group.leader().stdin().take() {
        let input = input.to_owned();
        // It needn't read all of it, so a broken pipe is no failure.
        thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let (flood, floods) = crossbeam_channel::unbounded();
    let stdout = collect(group.leader().stdout().take(), flood.clone());
    let stderr = collect(group.leader().stderr().take(), flood.clone());

    let started = Instant::now();
    let status = loop {
        if floods.recv_timeout(POLL).is_ok() {
            return Err(flooded());
        }
        if let Some(status) = group.leader().try_wait().map_err(unrunnable)? {
            break status;
        }
        if (limits.is_cancelled)() {
            return Err(Failure::cancelled());
        }
        if started.elapsed() > limits.timeout {
            return Err(Failure::timed_out(limits.timeout));
        }
    };
    // A child that it left behind would hold the pipes open.
    drop(group);
    let [stdout, stderr] = [stdout, stderr].map(|it| it.recv_timeout(GRACE).unwrap_or_default());
    if floods.is_empty() { Ok(Finished { status, stdout, stderr }) } else { Err(flooded()) }
}

/// Reads a stream to its end on another thread, or tells `flood` that it has passed the limit.
fn collect(stream: Option<impl Read + Send + 'static>, flood: Sender<()>) -> Receiver<String> {
    let (sender, receiver) = crossbeam_channel::bounded(1);
    thread::spawn(move || {
        let mut bytes = Vec::new();
        stream?.take(MOST_OUTPUT as u64).read_to_end(&mut bytes).ok()?;
        if bytes.len() == MOST_OUTPUT {
            flood.send(()).ok()
        } else {
            sender.send(redacted(&decode(bytes).0)).ok()
        }
    });
    receiver
}
