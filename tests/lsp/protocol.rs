//! The edges of the protocol.

use serde_json::{Value, json};

use super::client::{Editor, uri};
use super::{AUDIT, REVIEW, action, example};
use crate::support::Sandbox;

fn is_alive(editor: &mut Editor) -> bool {
    editor.request_at("hover", REVIEW, "description").is_object()
}

#[test]
fn exits_with_its_input_still_open() {
    let (_sandbox, mut editor) = example(&[]);
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
    let _input = {
        editor.send_bytes(br#"{"jsonrpc": "2.0", "method": "exit"}"#);
        editor.server.stdin.take()
    };
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn ends_when_the_client_dies() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    drop(editor.server.stdin.take());
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    for body in [
        &b"{not json"[..],
        b"[]",
        b"\xff\xfe",
        b"",
        br#"{"jsonrpc": "2.0", "id": 900, "method": 5}"#,
    ] {
        editor.send_bytes(body);
        assert_eq!(editor.wait(|message| message.get("error").is_some())["error"]["code"], -32700);
    }
    assert_eq!(
        editor.response("textDocument/hover", json!({"position": 3}))["error"]["code"],
        -32602
    );
    editor.notify("textDocument/didChange", json!({"textDocument": 1}));
    assert!(is_alive(&mut editor));
}

#[test]
fn unknown_and_foreign_documents_get_empty_answers() {
    let (sandbox, mut editor) = example(&[REVIEW]);
    let in_git = uri(&sandbox.root.join(REVIEW)).replace("file:", "git:");
    for uri in [in_git, "untitled:Untitled-1".into(), uri(&sandbox.root.join("README.md"))] {
        editor.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": "skill", "version": 1, "text": "x"}}),
        );
        let params = json!({"textDocument": {"uri": uri}, "position": {"line": 0, "character": 0}});
        assert_eq!(editor.request("textDocument/hover", params), Value::Null);
    }
    let never_opened = json!({"uri": uri(&sandbox.root.join(AUDIT)), "version": 2});
    editor.notify(
        "textDocument/didChange",
        json!({"textDocument": never_opened, "contentChanges": [{"text": ""}]}),
    );
    editor.settle();
    assert_eq!([REVIEW, AUDIT].map(|path| editor.diagnostics(path, "overlap").len()), [1, 1]);
}

#[test]
fn stale_versions_and_wild_ranges_do_no_harm() {
    let (sandbox, mut editor) = example(&[REVIEW]);
    let document = |version| json!({"uri": uri(&sandbox.root.join(REVIEW)), "version": version});
    let far = json!({"line": 4_000_000, "character": 4_000_000});
    let append = json!([{"range": {"start": far, "end": far}, "text": "more"}]);
    editor.notify(
        "textDocument/didChange",
        json!({"textDocument": document(7), "contentChanges": append}),
    );
    editor.notify(
        "textDocument/didChange",
        json!({"textDocument": document(3), "contentChanges": [{"text": ""}]}),
    );
    editor.await_version(REVIEW, 7);
    for method in ["hover", "completion", "definition", "codeAction", "prepareRename"] {
        let mut params = editor.at(REVIEW, "");
        (params["position"], params["range"]["start"]) = (far.clone(), far.clone());
        editor.request(&format!("textDocument/{method}"), params);
    }
    editor.settle();
    assert_eq!(editor.diagnostics(REVIEW, "overlap").len(), 1);
}

#[test]
fn a_fix_names_the_version_that_it_is_for() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    let version = editor.change(REVIEW, &(editor.text(REVIEW) + "More.\n"));
    let fix = action(&mut editor, REVIEW, "description", "Add a First response line");
    assert_eq!(fix["edit"]["documentChanges"][0]["textDocument"]["version"], version);
}

#[test]
fn with_no_workspace_a_file_is_judged_with_the_skills_beside_it() {
    let sandbox = Sandbox::with_fixture("example");
    let mut editor = Editor::spawn(sandbox.command(&["lsp"]), &sandbox.root);
    editor.initialize(Value::Null, json!({"semantic": "off"}));
    editor.open(REVIEW);
    editor.settle();
    assert_eq!(editor.diagnostics(REVIEW, "overlap").len(), 1);
}

#[test]
fn answers_in_the_clients_own_spelling_of_a_uri() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("a b/[x]/SKILL.md", "");
    let (mut editor, spelt) =
        (super::start(&sandbox, "off"), uri(&file).replace('[', "%5b").replace(']', "%5d"));
    editor.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": spelt, "languageId": "markdown", "version": 4, "text": ""}}),
    );
    editor.until(|editor| {
        editor
            .published
            .get(&file)
            .is_some_and(|params| params["uri"] == spelt && params["version"] == 4)
    });
    assert_eq!(editor.diagnostics(&file, "missing-frontmatter").len(), 1);
}

#[test]
fn diagnostics_are_under_one_spelling_of_a_uri_at_a_time() {
    let sandbox = Sandbox::new();
    let own = uri(&sandbox.write("c++/SKILL.md", ""));
    let spelt = own.replace('+', "%2B");
    let mut editor = super::start(&sandbox, "off");
    editor.settle();
    let document = json!({"uri": spelt, "languageId": "markdown", "version": 1, "text": ""});
    for (method, cleared, shown) in [("didOpen", &own, &spelt), ("didClose", &spelt, &own)] {
        editor.notify(&format!("textDocument/{method}"), json!({"textDocument": document}));
        for (uri, is_empty) in [(cleared, true), (shown, false)] {
            let sent = editor.wait(|message| message["params"].get("diagnostics").is_some());
            assert_eq!(sent["params"]["uri"], *uri);
            assert_eq!(sent["params"]["diagnostics"] == json!([]), is_empty);
        }
    }
}

#[test]
fn an_unknown_dollar_request_is_answered() {
    let (_sandbox, mut editor) = example(&[]);
    assert_eq!(editor.response("$/unknown", json!({}))["error"]["code"], -32601);
}

#[test]
fn no_message_or_title_has_a_control_character() {
    let (sandbox, mut editor) = example(&[REVIEW]);
    let name = r#"name: "security\e[31m\a-audit""#;
    sandbox.write(AUDIT, sandbox.read(AUDIT).replace("name: security-audit", name));
    editor.until(|editor| !editor.diagnostics(AUDIT, "invalid-name").is_empty());
    let actions = editor.request_at("codeAction", REVIEW, "description");
    let symbols = editor.request("workspace/symbol", json!({"query": ""}));
    let found = editor.diagnostics(REVIEW, "overlap").remove(0);
    let mut texts = vec![&found["message"], &found["relatedInformation"][0]["message"]];
    texts.extend(actions.as_array().unwrap().iter().map(|action| &action["title"]));
    texts.extend(symbols.as_array().unwrap().iter().map(|symbol| &symbol["name"]));
    assert!(found["message"].as_str().unwrap().contains("[31m"));
    for text in texts {
        assert!(!text.as_str().unwrap().contains(char::is_control), "{text}");
    }
}
