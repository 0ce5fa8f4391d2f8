//! The language server, through the protocol.

mod at_rest;
mod capabilities;
mod churn;
mod client;
mod diagnostics;
mod features;
mod hosts;
mod hovers;
#[cfg(unix)]
mod links;
mod menu;
mod protocol;
mod rename;
mod roots;
mod tools;
mod verdicts;

use serde_json::{Value, json};

use self::client::Editor;
use crate::support::Sandbox;

const REVIEW: &str = "pr-review/SKILL.md";
const AUDIT: &str = "security-audit/SKILL.md";
const NOTES: &str = "release-notes/SKILL.md";
const NOTES_TESTS: &str = "release-notes/evals/eval_queries.json";

fn start(sandbox: &Sandbox, semantic: &str) -> Editor {
    Editor::start(
        sandbox.command(&["lsp", "--stdio"]),
        &sandbox.root,
        json!({"semantic": semantic}),
    )
}

/// The example library with some files open, at rest, without the model.
fn example(open: &[&str]) -> (Sandbox, Editor) {
    let sandbox = Sandbox::with_fixture("example");
    let mut editor = start(&sandbox, "off");
    open.iter().for_each(|path| editor.open(path));
    editor.settle();
    (sandbox, editor)
}

fn hover(editor: &mut Editor, path: &str, needle: &str) -> String {
    editor.request_at("hover", path, needle)["contents"]["value"].as_str().unwrap().to_owned()
}

/// The text under a file's first squiggle with this code.
fn squiggled(editor: &Editor, path: &str, code: &str) -> String {
    let span = editor.span(path, &editor.diagnostics(path, code)[0]["range"]);
    editor.text(path)[span].to_owned()
}

/// The code action at `needle` whose title holds `title`.
fn action(editor: &mut Editor, path: &str, needle: &str, title: &str) -> Value {
    let actions = editor.request_at("codeAction", path, needle);
    let found = actions
        .as_array()
        .unwrap()
        .iter()
        .find(|action| action["title"].as_str().unwrap().contains(title));
    found.unwrap_or_else(|| panic!("no {title:?} in {actions:#}")).clone()
}
