//! The language server, as an author types into one description.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::client::Editor;
use crate::{megabytes, memory, row};

const KEY: &str = "\ndescription: ";
const TYPED: &str = "Checks a change for mistakes, looks over the tests and drafts a summary of the work for the team. ";
const KEYSTROKE: Duration = Duration::from_millis(50);

/// The skill of median size among those with an unquoted description.
fn typical_skill(workspace: &Path) -> PathBuf {
    let files = ignore::Walk::new(workspace)
        .flatten()
        .map(ignore::DirEntry::into_path)
        .filter(|file| file.ends_with("SKILL.md"));
    let plain = files.filter_map(|file| {
        let text = fs::read_to_string(&file).ok()?;
        text.split_once(KEY)?.1.starts_with(char::is_alphabetic).then_some((text.len(), file))
    });
    let mut plain: Vec<_> = plain.collect();
    plain.sort();
    plain.swap_remove(plain.len() / 2).1
}

fn start(binary: &Path, workspace: &Path, file: &Path, flags: &[&str]) -> (Editor, Duration) {
    let mut command = Command::new(binary);
    let start = Instant::now();
    command.arg("lsp").args(flags);
    let mut editor = Editor::start(command, workspace, json!({"semantic": "required"}));
    editor.open(file);
    editor.await_version(file, 0);
    (editor, start.elapsed())
}

fn timed(times: &mut Vec<Duration>, work: impl FnOnce()) {
    let start = Instant::now();
    work();
    times.push(start.elapsed());
}

fn percentiles(mut times: Vec<Duration>) -> String {
    times.sort();
    let [median, high] =
        [50, 95].map(|share| times[times.len() * share / 100].as_secs_f64() * 1000.0);
    format!("{high:.1} ms at the 95th percentile, median {median:.1} ms")
}

/// The clock ticks that Linux has charged to a process.
fn ticks(process: u32) -> Option<u64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    stat.rsplit(") ")
        .next()?
        .split(' ')
        .skip(11)
        .take(2)
        .map(|field| field.parse::<u64>().ok())
        .sum()
}

pub fn run(binary: &Path, workspace: &Path) {
    let file = typical_skill(workspace);
    let (_, first) = start(binary, workspace, &file, &["--no-cache"]);
    row("first diagnostics, no cached vectors", format!("{} ms", first.as_millis()));

    let began = Instant::now();
    let (mut editor, _) = start(binary, workspace, &file, &[]);
    let status = editor.settle();
    assert_eq!(status["model"], "ready");
    row(
        "at rest after",
        format!("{:.1} s, {} skills", began.elapsed().as_secs_f64(), status["skills"]),
    );

    let text = editor.text(&file);
    let [mut edits, mut hovers, mut actions] = [const { Vec::new() }; 3];
    for length in 1..=TYPED.len() {
        let typed = text.replacen(KEY, &format!("{KEY}{}", &TYPED[..length]), 1);
        timed(&mut edits, || {
            let version = editor.change(&file, &typed);
            editor.await_version(&file, version);
        });
        timed(&mut hovers, || drop(editor.request_at("hover", &file, "description: ")));
        timed(&mut actions, || drop(editor.request_at("codeAction", &file, "description: ")));
        std::thread::sleep(KEYSTROKE);
    }
    row("edit to diagnostics", percentiles(edits));
    row("hover", percentiles(hovers));
    row("code actions", percentiles(actions));

    editor.settle();
    let process = editor.server.id();
    let before = ticks(editor.server.id());
    std::thread::sleep(Duration::from_secs(3));
    if let Some((before, after)) = before.zip(ticks(process)) {
        row("clock ticks used in 3 idle seconds", after - before);
    }
    row("peak memory of the server", megabytes(memory(process, "VmHWM")));
}
