//! Skills that are reached through links.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::client::{Editor, file_of, uri};
use super::{AUDIT, REVIEW, action, start};
use crate::support::Sandbox;

#[test]
fn a_fix_goes_to_the_tab_that_asked() {
    let sandbox = Sandbox::with_skills(&[("tides", "Looks up tide times for a harbour.")]);
    fs::create_dir(sandbox.root.join(".claude")).unwrap();
    symlink("../skills", sandbox.root.join(".claude/skills")).unwrap();
    let tabs = ["skills/tides/SKILL.md", ".claude/skills/tides/SKILL.md"];
    let mut editor = start(&sandbox, "off");
    tabs.iter().for_each(|tab| editor.open(tab));
    editor.change(tabs[0], &editor.text(tabs[0]).replace("a harbour", "any harbour, bay or river"));
    editor.settle();
    for (tab, other) in [(tabs[1], tabs[0]), (tabs[0], tabs[1])] {
        let untouched = editor.text(other);
        let description = editor.text(tab).split('"').nth(1).unwrap().to_owned();
        let fix = action(&mut editor, tab, "description", "Add a First response line");
        let edited = file_of(&fix["edit"]["documentChanges"][0]["textDocument"]["uri"]);
        assert_eq!(edited, sandbox.root.join(tab));
        editor.apply(&fix["edit"]);
        assert!(editor.text(tab).contains(&format!("{description} First response")));
        assert_eq!(editor.text(other), untouched);
    }
}

/// The example, with `security-audit` kept outside the workspace and linked in.
fn linked_in() -> (Sandbox, Editor) {
    let sandbox = Sandbox::with_fixture("example");
    fs::create_dir(sandbox.home.join("kept")).unwrap();
    let outside = sandbox.home.join("kept/security-audit");
    fs::rename(sandbox.root.join("security-audit"), &outside).unwrap();
    symlink(outside, sandbox.root.join("security-audit")).unwrap();
    let mut editor = start(&sandbox, "off");
    editor.open(REVIEW);
    editor.settle();
    (sandbox, editor)
}

#[test]
fn a_linked_folder_is_followed_when_it_is_deleted_and_made_again() {
    let (sandbox, mut editor) = linked_in();
    let text = sandbox.read(AUDIT);
    let overlaps = |editor: &Editor| editor.diagnostics(REVIEW, "overlap").len();
    for deleted in ["kept/security-audit", "kept", "kept/security-audit"] {
        assert_eq!(overlaps(&editor), 1);
        fs::remove_dir_all(sandbox.home.join(deleted)).unwrap();
        editor.until(|editor| overlaps(editor) == 0);
        sandbox.write(sandbox.home.join("kept").join(AUDIT), &text);
        editor.until(|editor| overlaps(editor) == 1);
    }
}

#[test]
fn nothing_outside_the_workspace_is_edited_through_a_link() {
    let (sandbox, mut editor) = linked_in();
    let audit = uri(&sandbox.root.join(AUDIT));
    editor.open(AUDIT);
    for asking in [REVIEW, AUDIT] {
        let actions = editor.request_at("codeAction", asking, "description");
        for action in actions.as_array().unwrap() {
            assert!(!action["edit"].to_string().contains(&audit), "{action}");
        }
    }
    let mut rename = editor.at(AUDIT, "security-audit");
    rename["newName"] = json!("audit");
    let command = |name: &str| json!({"command": name, "arguments": [audit, "scan this"]});
    for (method, params) in [
        ("textDocument/rename", rename),
        ("workspace/executeCommand", command("skill-analyzer.saveTest")),
        ("workspace/executeCommand", command("skill-analyzer.rewrite")),
    ] {
        let answer = editor.response(method, params).to_string();
        assert!(answer.contains("a link out of the workspace"), "{answer}");
    }
    assert!(!sandbox.home.join("kept/security-audit/evals").exists());
}
