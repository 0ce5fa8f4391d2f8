//! A client gets only what it has offered to take.

use serde_json::{Value, json};

use super::REVIEW;
use super::client::{Editor, uri};
use crate::support::Sandbox;

fn start(capabilities: Value) -> (Sandbox, Editor) {
    let sandbox = Sandbox::with_fixture("example");
    let mut editor = Editor::spawn(sandbox.command(&["lsp"]), &sandbox.root);
    editor.initialize_with(json!({
        "capabilities": capabilities,
        "rootUri": uri(&sandbox.root),
        "trace": "compact",
        "initializationOptions": {"semantic": "off"},
    }));
    editor.open(REVIEW);
    editor.settle();
    (sandbox, editor)
}

#[test]
fn a_client_that_offers_nothing_gets_plain_text_and_no_edit() {
    let (sandbox, mut editor) = start(json!({}));
    assert_eq!(editor.diagnostics(REVIEW, "overlap")[0].get("relatedInformation"), None);

    let hover = editor.request_at("hover", REVIEW, "description")["contents"].take();
    let text = hover["value"].as_str().unwrap();
    assert_eq!(hover["kind"], "plaintext");
    assert!(text.contains("\n- security-audit: overlap") && !text.contains(['*', '\\']), "{text}");
    let fields = editor.request_at("completion", REVIEW, "description");
    assert_eq!(fields[0]["documentation"]["kind"], "plaintext");

    let actions = editor.request_at("codeAction", REVIEW, "description");
    assert!(!actions.as_array().unwrap().is_empty());
    for action in actions.as_array().unwrap() {
        assert!(action["command"].is_string() && action.get("edit").is_none(), "{action}");
        // Verifying needs a model, which this editor hasn't named.
        if action["command"] != "skill-analyzer.verify" {
            editor.request("workspace/executeCommand", action.clone());
        }
    }
    let arguments = [uri(&sandbox.root.join(super::AUDIT))];
    let rewrite = json!({"command": "skill-analyzer.rewrite", "arguments": arguments});
    let refusal = editor.response("workspace/executeCommand", rewrite);
    assert_eq!(refusal["error"]["message"], "this editor takes no edits from a server");
}

#[test]
fn without_action_literals_a_fix_is_a_command() {
    let workspace = json!({"applyEdit": true, "workspaceEdit": {"documentChanges": true}});
    let (_sandbox, mut editor) = start(json!({"workspace": workspace}));
    let fix = super::action(&mut editor, REVIEW, "description", "exclude it in security-audit");
    editor.request("workspace/executeCommand", fix);
    editor.until(|editor| {
        editor.diagnostics(REVIEW, "overlap").iter().all(|found| found["severity"] == 4)
    });
}
