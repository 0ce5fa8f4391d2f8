//! One call of a judge, bounded in time and in output.

use std::fmt;
use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use skill_analysis::decode;
use skill_analysis::prose::{clip, quote};

use super::group::Group;

/// The most bytes that a judge may print on each of its two streams.
const MOST_OUTPUT: usize = 1 << 20;

const POLL: Duration = Duration::from_millis(5);

/// How long the output of a judge that has ended may take to arrive.
const GRACE: Duration = Duration::from_secs(2);

/// Why a call gave no answer. It reads on from "the judge".
pub enum Failure {
    Io(io::Error),
    Hung(Duration),
    Flooded,
    /// With what it printed.
    Crashed(ExitStatus, String),
    Unreadable(String),
}

/// Runs a program with `input` on its standard input, and gives its standard output. Nothing
/// that it started is left running.
pub fn call(words: &[String], input: &str, timeout: Duration) -> Result<String, Failure> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = Group::spawn(&mut command).map_err(Failure::Io)?;
    if let Some(mut stdin) = group.leader.stdin.take() {
        let input = input.to_owned();
        // A judge needn't read all of it, so a broken pipe is no failure.
        thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let (flood, flooded) = crossbeam_channel::unbounded();
    let stdout = collect(group.leader.stdout.take(), flood.clone());
    let stderr = collect(group.leader.stderr.take(), flood.clone());

    let started = Instant::now();
    let status = loop {
        if flooded.recv_timeout(POLL).is_ok() {
            return Err(Failure::Flooded);
        } else if let Some(status) = group.leader.try_wait().map_err(Failure::Io)? {
            break status;
        } else if started.elapsed() > timeout {
            return Err(Failure::Hung(timeout));
        }
    };
    // A child that it left behind would hold the pipes open.
    drop(group);
    let [answer, complaint] = [stdout, stderr].map(|it| it.recv_timeout(GRACE).unwrap_or_default());
    if !flooded.is_empty() {
        Err(Failure::Flooded)
    } else if status.success() {
        Ok(answer)
    } else {
        Err(Failure::Crashed(status, answer + "\n" + &complaint))
    }
}

/// Reads a stream to its end on another thread, or tells `flood` that it has passed the limit.
fn collect(
    stream: Option<impl Read + Send + 'static>,
    flood: crossbeam_channel::Sender<()>,
) -> Receiver<String> {
    let (sender, receiver) = crossbeam_channel::bounded(1);
    thread::spawn(move || {
        let mut bytes = Vec::new();
        stream?.take(MOST_OUTPUT as u64).read_to_end(&mut bytes).ok()?;
        if bytes.len() == MOST_OUTPUT {
            flood.send(()).ok()
        } else {
            sender.send(decode(bytes).0).ok()
        }
    });
    receiver
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => write!(f, "could not be run: {error}"),
            Self::Hung(limit) => write!(
                f,
                "gave no answer in {} s, and was stopped; --judge-timeout allows more",
                limit.as_secs()
            ),
            Self::Flooded => write!(f, "printed over {} MiB, and was stopped", MOST_OUTPUT >> 20),
            Self::Crashed(status, said) => match said.lines().rfind(|it| !it.trim().is_empty()) {
                Some(last) => write!(f, "failed with {status}: {}", clip(last, 200)),
                None => write!(f, "failed with {status}"),
            },
            Self::Unreadable(answer) if answer.trim().is_empty() => write!(f, "printed nothing"),
            Self::Unreadable(answer) => {
                write!(f, "printed {}, which is neither a listed skill nor \"none\"", quote(answer))
            }
        }
    }
}
