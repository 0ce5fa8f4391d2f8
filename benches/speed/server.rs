//! A language server, as an author opens a skill and types into its description.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::client::{Editor, uri};
use crate::workspace::{DESCRIPTION, Workspace};
use crate::{megabytes, memory, name, row};

const TYPED: &str = "Checks a change for mistakes, looks over the tests and drafts a summary of the work for the team. ";
const KEYSTROKE: Duration = Duration::from_millis(50);
const STARTS: usize = 9;
const MANY_TESTS: usize = 200;

/// A server is at rest when it has used no processor time for this long.
const STILL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
struct Server<'a> {
    program: &'a Path,
    arguments: &'a [&'a str],
}

pub fn run(binary: &Path, root: &Path, other: Option<&Path>) {
    let workspace = Workspace::new(root);
    let own = Server { program: binary, arguments: &["lsp", "--no-cache"] };
    println!(" the language server");
    own.time_first_diagnostics(&workspace);
    let began = Instant::now();
    let mut session = own.start(&workspace);
    let status = session.editor.settle();
    assert_eq!(status["model"], "ready");
    let seconds = began.elapsed().as_secs_f64();
    row("every skill published", format!("{seconds:.1} s, {} skills", status["skills"]));
    session.time_typing(&workspace.skill);
    session.editor.settle();
    session.report_use();
    drop(session);

    if let Some(program) = other {
        let other = Server { program, arguments: &[] };
        println!(" {}", name(program));
        other.time_first_diagnostics(&workspace);
        let mut session = other.start(&workspace);
        session.wait_until_still();
        session.time_typing(&workspace.skill);
        session.report_use();
    }

    println!(" the language server, on a skill with {MANY_TESTS} tests");
    let folder = tempfile::tempdir().unwrap();
    let workspace = workspace.with_tests(MANY_TESTS, &folder);
    let mut session = own.start(&workspace);
    session.editor.settle();
    session.time_typing(&workspace.skill);
}

impl Server<'_> {
    /// Starts it, opens the skill, and waits for that file's first diagnostics.
    fn start(self, workspace: &Workspace) -> Session {
        let mut command = Command::new(self.program);
        command.args(self.arguments).stderr(Stdio::null());
        let mut editor = Editor::spawn(command, &workspace.root);
        let root = uri(&workspace.root);
        // VS Code, Neovim and Helix all resolve a code action when it is chosen.
        let actions = json!({
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
            "dataSupport": true,
            "resolveSupport": {"properties": ["edit"]},
        });
        let parameters = json!({
            "rootUri": root,
            "workspaceFolders": [{"uri": root, "name": "root"}],
            "capabilities": {"textDocument": {
                "codeAction": actions,
                "hover": {"contentFormat": ["markdown"]},
                "publishDiagnostics": {"relatedInformation": true, "versionSupport": true},
            }},
        });
        let reply = editor.request("initialize", parameters);
        editor.notify("initialized", json!({}));
        editor.open(&workspace.skill);
        editor.await_version(&workspace.skill, 0);
        let sync = &reply["capabilities"]["textDocumentSync"];
        Session { editor, wants_whole_text: *sync == 1 || sync["change"] == 1 }
    }

    fn time_first_diagnostics(self, workspace: &Workspace) {
        let mut times = Vec::new();
        for _ in 0..STARTS {
            timed(&mut times, || self.start(workspace));
        }
        row("first diagnostics", format!("{:.1} ms", percentile(&mut times, 50)));
    }
}

struct Session {
    editor: Editor,
    /// The server takes no ranges in an edit.
    wants_whole_text: bool,
}

impl Session {
    fn time_typing(&mut self, file: &Path) {
        let text = self.editor.text(file);
        let [mut edits, mut hovers, mut actions] = [const { Vec::new() }; 3];
        for length in 1..=TYPED.len() {
            let typed =
                text.replacen(DESCRIPTION, &format!("{DESCRIPTION}{}", &TYPED[..length]), 1);
            timed(&mut edits, || self.change(file, &typed, length as i64));
            timed(&mut hovers, || self.editor.request_at("hover", file, "description: "));
            timed(&mut actions, || self.editor.request_at("codeAction", file, "description: "));
            sleep(KEYSTROKE);
        }
        for (measure, mut times) in
            [("edit to diagnostics", edits), ("hover", hovers), ("code actions", actions)]
        {
            let high = percentile(&mut times, 95);
            let median = percentile(&mut times, 50);
            row(measure, format!("{high:.1} ms at the 95th percentile, median {median:.1} ms"));
        }
    }

    fn change(&mut self, file: &Path, text: &str, version: i64) {
        if self.wants_whole_text {
            let document = json!({"uri": uri(file), "version": version});
            let change = json!({"textDocument": document, "contentChanges": [{"text": text}]});
            self.editor.notify("textDocument/didChange", change);
        } else {
            self.editor.change(file, text);
        }
        self.editor.await_version(file, version);
    }

    fn wait_until_still(&self) {
        while self.ticks_during(STILL).is_some_and(|ticks| ticks > 0) {}
    }

    fn report_use(&self) {
        if let Some(ticks) = self.ticks_during(Duration::from_secs(3)) {
            row("clock ticks used in 3 idle seconds", ticks);
        }
        row("peak memory", megabytes(memory(self.editor.server.id(), "VmHWM")));
    }

    /// The clock ticks that Linux charges to the server while it is left alone.
    fn ticks_during(&self, time: Duration) -> Option<u64> {
        let ticks = || -> Option<u64> {
            let stat =
                fs::read_to_string(format!("/proc/{}/stat", self.editor.server.id())).ok()?;
            let user_and_system = stat.rsplit(") ").next()?.split(' ').skip(11).take(2);
            user_and_system.map(|field| field.parse::<u64>().ok()).sum()
        };
        let before = ticks();
        sleep(time);
        Some(ticks()? - before?)
    }
}

/// Adds the time of `work` to `times`. Dropping its result isn't timed.
fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) {
    let start = Instant::now();
    let _result = work();
    times.push(start.elapsed());
}

/// In milliseconds.
fn percentile(times: &mut [Duration], share: usize) -> f64 {
    times.sort();
    times[times.len() * share / 100].as_secs_f64() * 1000.0
}
