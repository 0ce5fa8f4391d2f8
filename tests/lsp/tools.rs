//! The server's commands.

use serde_json::json;

use super::client::{Editor, file_of, uri};
use super::{AUDIT, NOTES, NOTES_TESTS, REVIEW, action, example};
use crate::support::Sandbox;
use crate::verify::mock::{Mock, Response};

#[test]
fn ranks_a_request() {
    let (sandbox, mut editor) = example(&[]);
    let best = editor.execute("rank", json!(["draft the changelog", 2]))["ranking"][0].take();
    assert_eq!((file_of(&best["uri"]), &best["line"]), (sandbox.root.join(NOTES), &json!(2)));
    assert!(best["probability"].as_f64().unwrap() > 0.5);
    let empty = editor.response(
        "workspace/executeCommand",
        json!({"command": "skill-analyzer.rank", "arguments": [" "]}),
    );
    assert_eq!(empty["error"]["message"], "the query is empty");
}

#[test]
fn saves_a_test_once_to_disk_or_to_its_open_buffer() {
    let (sandbox, mut editor) = example(&[NOTES_TESTS]);
    let review = json!([uri(&sandbox.root.join(REVIEW)), "look over my diff"]);
    assert_eq!([0; 2].map(|_| editor.execute("saveTest", review.clone())["added"].take()), [1, 0]);
    let saved: serde_json::Value =
        serde_json::from_str(&sandbox.read("pr-review/evals/eval_queries.json")).unwrap();
    assert_eq!(saved, json!([{"query": "look over my diff", "should_trigger": true}]));

    let opposite = editor.execute("saveTest", json!([review[0], review[1], false]));
    assert_eq!(
        opposite["message"],
        "Not saved: pr-review/evals/eval_queries.json already says that \"look over my diff\" should \
         trigger pr-review. Change it there."
    );

    let notes = json!([uri(&sandbox.root.join(NOTES)), "tag a release", false]);
    let in_buffer = editor.execute("saveTest", notes);
    assert!(in_buffer["message"].as_str().unwrap().contains("yet to save"), "{in_buffer}");
    assert!(
        editor.text(NOTES_TESTS).contains("tag a release")
            && !sandbox.read(NOTES_TESTS).contains("tag a release")
    );
}

#[test]
fn twenty_tests_saved_at_once_are_all_kept() {
    for open in [&[][..], &[NOTES_TESTS]] {
        let (sandbox, mut editor) = example(open);
        let skill = uri(&sandbox.root.join(NOTES));
        for number in 0..20 {
            let arguments = json!([skill, format!("announce version {number}")]);
            let command = json!({"command": "skill-analyzer.saveTest", "arguments": arguments});
            editor.ask("workspace/executeCommand", command);
        }
        for _ in 0..20 {
            let answer = editor.wait(|message| message.get("method").is_none());
            assert_eq!(answer["result"]["added"], 1, "{answer}");
        }
        assert_eq!(editor.text(NOTES_TESTS).matches("announce version").count(), 20);
    }
}

#[test]
fn a_cancelled_rewrite_makes_no_edit() {
    let (sandbox, mut editor) = example(&[NOTES, NOTES_TESTS]);
    let vague = editor.text(NOTES).replace("says:", "says: tell me more,");
    editor.change(NOTES, &vague);
    let skill = uri(&sandbox.root.join(NOTES));
    let command = |name: &str| json!({"command": name, "arguments": [skill, "tag a release"]});
    // This keeps the turn to write until the editor reads on, and so makes its edit.
    editor.ask("workspace/executeCommand", command("skill-analyzer.saveTest"));
    let id = editor.ask("workspace/executeCommand", command("skill-analyzer.rewrite"));
    editor.notify("$/cancelRequest", json!({"id": id}));
    let answer = editor.wait(|message| message["id"] == id && message.get("method").is_none());
    assert_eq!(answer["error"]["code"], -32800);
    // Writes run in order, so the rewrite is over when this one is.
    editor.execute("saveTest", json!([skill, "cut a release"]));
    assert_eq!(editor.text(NOTES), vague);
    assert_eq!(editor.execute("rewrite", json!([skill]))["changed"], true);
}

#[test]
fn the_actions_rewrite_draft_and_open_reports() {
    let (sandbox, mut editor) = example(&[NOTES]);
    editor.change(NOTES, &editor.text(NOTES).replace("says:", "says: tell me more,"));
    let mut choose = |title| {
        let command = action(&mut editor, NOTES, "name", title)["command"].take();
        editor.request("workspace/executeCommand", command)
    };
    for (title, heading) in [("Open the audit", "# Audit"), ("Open the quality review", "# Review")]
    {
        let page = std::fs::read_to_string(file_of(&choose(title)["uri"])).unwrap();
        assert!(page.starts_with(heading) && page.contains("release-notes"), "{page}");
    }
    assert!(choose("Draft trigger tests")["added"].as_u64().unwrap() > 0);
    assert!(sandbox.read(NOTES_TESTS).contains("tell our customers"));
    choose("Rewrite the description");
    assert!(!editor.text(NOTES).contains("tell me more"));
    assert!(
        editor.execute("report", json!([]))["html"].as_str().unwrap().contains("security-audit")
    );
}

#[test]
fn a_fix_with_a_blank_selects_it_and_is_flagged_until_it_is_filled() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    let fix = action(&mut editor, REVIEW, "code review", "say which requests");
    editor.apply(&fix["edit"]);
    editor.request("workspace/executeCommand", fix["command"].clone());
    editor.settle();
    let shown = editor.heard.iter().find(|it| it["method"] == "window/showDocument").unwrap();
    let selection = &shown["params"]["selection"];
    assert_eq!(&editor.text(REVIEW)[editor.span(REVIEW, selection)], "[FILL-IN]");
    assert_eq!(editor.diagnostics(REVIEW, "unfilled-blank")[0]["range"], *selection);
}

#[test]
fn a_models_wording_is_shown_as_a_diff_and_applied_only_when_approved() {
    let written = json!({"strategy": "scope", "advice": "By scope.", "second": "Audits repositories for leaked secrets."});
    let mock = Mock::new(move |_, _| Response::Text(written.to_string()));
    let sandbox = Sandbox::with_fixture("example");
    let mut command = sandbox.command(&["lsp", "--with", "openai:m"]);
    command.env("OPENAI_BASE_URL", &mock.url).env("OPENAI_API_KEY", "none");
    command.env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1");
    let mut editor = Editor::start(command, &sandbox.root, json!({"semantic": "off"}));
    editor.open(REVIEW);
    editor.settle();
    let part = action(&mut editor, REVIEW, "description", "reword this skill and security-audit");
    for (button, is_changed) in [("Discard", false), ("Apply", true)] {
        editor.button = button;
        let result = editor.request("workspace/executeCommand", part["command"].clone());
        assert_eq!(result["changed"], is_changed);
        assert_eq!(editor.text(AUDIT).contains("vulnerabilities and"), !is_changed);
    }
    let shown = editor.heard.iter().find(|it| it["method"] == "window/showDocument").unwrap();
    let page = std::fs::read_to_string(file_of(&shown["params"]["uri"])).unwrap();
    assert!(page.contains("+ Audits repositories for leaked secrets."), "{page}");
}

#[test]
fn review_hints_are_off_until_asked_for_and_offer_their_rewrite() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    editor.change(REVIEW, &(editor.text(REVIEW) + "\nYou MUST ALWAYS run the tests first.\n\nNEVER skip a file.\n\nYou MUST NOT guess.\n"));
    editor.settle();
    assert_eq!(editor.diagnostics(REVIEW, "review").len(), 0);

    let settings = json!({"semantic": "off", "review-hints": true});
    editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    editor.settle();
    assert_eq!(editor.diagnostics(REVIEW, "review")[0]["severity"], 4);
    let fix = action(&mut editor, REVIEW, "You MUST ALWAYS", "Reword as");
    editor.apply(&fix["edit"]);
    assert!(
        !editor.text(REVIEW).contains("MUST ALWAYS")
            && editor.text(REVIEW).contains("the tests first")
    );
}
