//! Verdicts in the editor.

use serde_json::{Value, json};

use super::client::{Editor, uri};
use super::{action, start};
use crate::support::Sandbox;
use crate::verify::mock::{Mock, Response};
use crate::verify::{self, FILE, LOST, OBLIQUE};

const TIDES: &str = "skills/tides/SKILL.md";
const TESTS: &str = "skills/tides/evals/eval_queries.json";

fn opened(mut editor: Editor) -> Editor {
    editor.open(TIDES);
    editor.open(TESTS);
    editor.settle();
    editor
}

fn with_model(sandbox: &Sandbox, mock: &Mock) -> Editor {
    let mut command = sandbox.command(&["lsp", "--with", "openai:small"]);
    command
        .env("OPENAI_BASE_URL", &mock.url)
        .env("NO_PROXY", "127.0.0.1")
        .env("no_proxy", "127.0.0.1");
    opened(Editor::start(command, &sandbox.root, json!({})))
}

fn honest() -> Mock {
    Mock::new(|_, prompt| Response::Text(verify::reply_to(prompt)))
}

fn lens(editor: &mut Editor) -> Value {
    let document = json!({"textDocument": {"uri": uri(&editor.root.join(TIDES))}});
    editor.request("textDocument/codeLens", document)[1]["command"].clone()
}

/// The severity and message of each squiggle in the test file.
fn failures(editor: &Editor) -> Vec<String> {
    let found = editor.diagnostics(TESTS, "trigger-test");
    found
        .iter()
        .map(|it| format!("{} {}", it["severity"], it["message"].as_str().unwrap()))
        .collect()
}

#[test]
fn verifying_turns_a_hint_into_a_pass_and_finds_the_real_miss() {
    let (sandbox, mock) = (verify::harbour(), honest());
    let mut editor = with_model(&sandbox, &mock);
    let [hint] = &failures(&editor)[..] else { panic!("one predicted miss") };
    assert!(hint.starts_with("4 Unverified: this should fire `tides`"), "{hint}");
    let before = lens(&mut editor);
    assert_eq!(before["title"], "4 unverified · Verify this skill");
    let offered = action(&mut editor, TIDES, "description", "Verify this skill");
    assert_eq!(offered["command"]["command"], before["command"]);
    assert!(mock.requests().is_empty());

    let result = editor.execute("verify", before["arguments"].clone());
    assert_eq!(result["calls"], 3);
    editor.until(|editor| editor.diagnostics(TIDES, "overlap").len() == 1);
    editor.settle();
    assert_eq!(lens(&mut editor)["title"], "3 verified, 1 failing");
    assert_eq!(failures(&editor), ["2 This should fire `tides`, but goes to `currents` (judged)."]);
    assert!(editor.told().contains("go to small at 127.0.0.1"), "{}", editor.told());
    let hover = editor.request_at("hover", TESTS, LOST)["contents"]["value"].to_string();
    assert!(
        hover.contains("**F4 hijack, high risk**") && hover.contains("judged by openai"),
        "{hover}"
    );
    assert_eq!(editor.execute("verify", before["arguments"].clone())["calls"], 0);
}

#[test]
fn typing_makes_verdicts_stale_at_once_and_undoing_brings_them_back() {
    let sandbox = verify::verified();
    let mut editor = opened(start(&sandbox, "auto"));
    let text = editor.text(TIDES);
    let is_warned = |editor: &Editor| {
        editor.published[&editor.root.join(TIDES)].to_string().contains("(judged)")
    };
    assert!(is_warned(&editor));

    let version = editor.change(TIDES, &text.replace("Looks up", "Looks up all"));
    editor.await_version(TIDES, version);
    assert!(!is_warned(&editor));
    assert_eq!(lens(&mut editor)["title"], "4 stale · Verify this skill");
    editor.settle();
    assert!(failures(&editor)[0].starts_with("4 Unverified, as its verdict is stale"));

    let version = editor.change(TIDES, &text);
    editor.await_version(TIDES, version);
    assert!(is_warned(&editor));
    assert_eq!(lens(&mut editor)["title"], "3 verified, 1 failing");
}

#[test]
fn the_file_is_followed_on_disk() {
    let recorded = verify::verified().read(FILE);
    let sandbox = verify::harbour();
    let mut editor = opened(start(&sandbox, "auto"));
    sandbox.write(FILE, recorded);
    editor.until(|editor| failures(editor).concat().contains("judged"));
    sandbox.write(FILE, "{\"version\":2}\n");
    editor.until(|editor| {
        editor.told().contains("format version 2") && !failures(editor).concat().contains("judged")
    });
}

#[test]
fn which_skill_wins_can_ask_the_model_and_records_nothing() {
    let (sandbox, mock) = (verify::harbour(), honest());
    let mut editor = with_model(&sandbox, &mock);
    let best = &editor.execute("ask", json!([OBLIQUE, 3]))["ranking"][0];
    assert_eq!([&best["name"], &best["evidence"]], ["tides", "judged"]);
    assert!(!sandbox.root.join(FILE).exists());
}

#[test]
fn a_setting_cannot_name_the_model() {
    let sandbox = verify::harbour();
    let settings = json!({"with": "command:touch called"});
    let mut editor = opened(Editor::start(sandbox.command(&["lsp"]), &sandbox.root, settings));
    let call =
        json!({"command": "skill-analyzer.verify", "arguments": [uri(&sandbox.root.join(TIDES))]});
    let response = editor.response("workspace/executeCommand", call);
    assert!(response["error"]["message"].as_str().unwrap().contains("no model is named"));
    assert!(!sandbox.root.join("called").exists());
}
