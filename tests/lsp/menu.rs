//! The menu of code actions, and the six tests' hints.

use serde_json::{Value, json};

use super::client::{Editor, file_of, uri};
use super::{AUDIT, REVIEW, action, example, squiggled};
use crate::support::{Sandbox, skill_text};

fn titles(editor: &mut Editor, path: &str, needle: &str) -> Vec<String> {
    let actions = editor.request_at("codeAction", path, needle);
    let actions = actions.as_array().unwrap().iter();
    actions.map(|action| action["title"].as_str().unwrap().to_owned()).collect()
}

/// The example library, in a client that resolves edits and asks for folded hints.
fn as_our_editors_do(open: &str) -> (Sandbox, Editor) {
    let sandbox = Sandbox::with_fixture("example");
    let mut editor = Editor::spawn(sandbox.command(&["lsp"]), &sandbox.root);
    editor.initialize_with(json!({
        "capabilities": {
            "workspace": {"workspaceEdit": {"documentChanges": true}},
            "textDocument": {"codeAction": {
                "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
                "dataSupport": true,
                "resolveSupport": {"properties": ["edit"]},
            }},
            "window": {"showDocument": {"support": true}},
        },
        "rootUri": uri(&sandbox.root),
        "initializationOptions": {"fold-hints": true, "semantic": "off"},
    }));
    editor.open(open);
    editor.settle();
    (sandbox, editor)
}

fn all_diagnostics(editor: &Editor, path: &str) -> Vec<Value> {
    editor.published[&editor.root.join(path)]["diagnostics"].as_array().unwrap().clone()
}

#[test]
fn the_menu_is_short_with_a_fix_first_and_one_way_to_silence() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    for needle in [squiggled(&editor, REVIEW, "overlap"), "description".into()] {
        let titles = titles(&mut editor, REVIEW, &needle);
        let silencing: Vec<_> = titles.iter().filter(|it| it.starts_with("Silence")).collect();
        assert_eq!(silencing, ["Silence overlap with security-audit"]);
        assert!(titles.len() <= 6 && titles[0] != *silencing[0], "{titles:#?}");
        assert!(titles[0].contains("security-audit"), "{titles:#?}");
    }
}

#[test]
fn hints_have_their_fixes_on_the_key_alone_and_are_silenced_together() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    let sound = "Waters house plants on a schedule. Use when someone asks when to water a fern.";
    editor.change(REVIEW, &skill_text("pr-review", sound));
    editor.settle();
    assert!(all_diagnostics(&editor, REVIEW).len() > 1);
    let in_text = editor.request_at("codeAction", REVIEW, "house plants");
    assert!(in_text.as_array().unwrap().iter().all(|it| it["kind"] != "quickfix"), "{in_text:#}");

    let silence = action(&mut editor, REVIEW, "description", "Silence these hints");
    editor.apply(&silence["edit"]);
    editor.settle();
    assert_eq!(all_diagnostics(&editor, REVIEW), [] as [Value; 0]);
}

#[test]
fn folded_hints_are_one_diagnostic_that_gives_way_to_a_warning() {
    let path = "sql-tuning/SKILL.md";
    let (_sandbox, mut editor) = as_our_editors_do(path);
    let [hints] = &all_diagnostics(&editor, path)[..] else { panic!("one diagnostic") };
    assert_eq!(hints["severity"], 4);
    assert!(hints["message"].as_str().unwrap().contains("T6"), "{hints}");
    assert_eq!(squiggled(&editor, path, "hints"), "description");
    assert_eq!(editor.told(), "");

    let settings = json!({"semantic": "off", "rules": {"description-length": "high"}});
    editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    editor.settle();
    let [warning] = &all_diagnostics(&editor, path)[..] else { panic!("one diagnostic") };
    assert_eq!(warning["code"], "description-length");
}

/// The first fix on the description that changes the rival's file.
fn fix_for_rival(editor: &mut Editor) -> Value {
    let actions = editor.request_at("codeAction", REVIEW, "description");
    let mut actions = actions.as_array().unwrap().iter();
    let rival = uri(&editor.root.join(AUDIT));
    actions.find(|action| action["command"]["arguments"][0] == rival).unwrap().clone()
}

#[test]
fn an_edit_is_made_when_it_is_chosen_and_the_other_file_is_shown() {
    let (sandbox, mut editor) = as_our_editors_do(REVIEW);
    let fix = fix_for_rival(&mut editor);
    assert_eq!(fix.get("edit"), None);
    let fix = editor.request("codeAction/resolve", fix);
    editor.apply(&fix["edit"]);
    assert!(editor.text(AUDIT).contains("pr-review"));

    editor.request("workspace/executeCommand", fix["command"].clone());
    let shown = editor.heard.iter().find(|it| it["method"] == "window/showDocument").unwrap();
    assert_eq!(file_of(&shown["params"]["uri"]), sandbox.root.join(AUDIT));
    assert_eq!(shown["params"]["takeFocus"], false);
}

#[test]
fn a_fix_that_no_longer_holds_when_it_is_chosen_says_so() {
    let (_sandbox, mut editor) = as_our_editors_do(REVIEW);
    let fix = fix_for_rival(&mut editor);
    editor.change(REVIEW, &skill_text("pr-review", "Waters house plants on a schedule."));
    let fix = editor.request("codeAction/resolve", fix);
    assert_eq!([fix.get("edit"), fix.get("command")], [None, None]);
    editor.until(|editor| editor.told().contains("nothing is changed"));
}

#[test]
fn a_broken_reference_is_offered_the_file_that_it_likely_means() {
    let (sandbox, mut editor) = example(&[REVIEW]);
    for file in ["references/checklist.md", "step-1.md"] {
        sandbox.write(format!("pr-review/{file}"), "");
    }
    let links = "\n[a](references/cheklist.md)\n\n[b](step-1.md) [c](step-2.md)\n";
    editor.change(REVIEW, &(editor.text(REVIEW) + links));
    assert!(!titles(&mut editor, REVIEW, "step-2").concat().contains("Did you mean"));
    let fix = action(&mut editor, REVIEW, "cheklist", "Did you mean");
    editor.apply(&fix["edit"]);
    assert!(editor.text(REVIEW).contains("[a](references/checklist.md)"));
}
