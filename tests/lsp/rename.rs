//! Renaming a skill.

use serde_json::{Value, json};

use super::client::Editor;
use super::{churn, start};
use crate::support::Sandbox;

const SEND: &str = "skills/invoice-send/SKILL.md";
const PAY: &str = "skills/bill-pay/SKILL.md";

/// Each file that names the skill, with NAME for its name.
const FILES: [(&str, &str); 6] = [
    (
        "skills/NAME/SKILL.md",
        "---\nname: NAME\ndescription: 'Pays bills. First response: \"Using NAME.\"'\n---\n",
    ),
    ("skills/NAME/agents/openai.yaml", "interface:\n  default_prompt: Use $NAME now.\n"),
    (
        SEND,
        "---\nname: invoice-send\ndescription: Sends invoices. Not for supplier bills; use NAME.\n\
         # skill-analyzer: allow overlap NAME\n---\nSee [`NAME`](../NAME/SKILL.md).\n",
    ),
    ("evals/NAME-triggers.json", r#"[{"query": "pay this bill", "should_trigger": true}]"#),
    ("skill-analyzer.toml", "accepted-pairs = [[\"invoice-send\", \"NAME\"]]\n"),
    (".claude-plugin/plugin.json", r#"{"name": "books", "skills": ["./skills/NAME"]}"#),
];

fn library() -> (Sandbox, Editor) {
    let sandbox = Sandbox::new();
    for (path, text) in FILES {
        sandbox.write(path.replace("NAME", "bill-pay"), text.replace("NAME", "bill-pay"));
    }
    sandbox.write("CHANGES.md", "# Changes\n\nAdded bill-pay.\n");
    let mut editor = start(&sandbox, "off");
    editor.open(PAY);
    editor.settle();
    (sandbox, editor)
}

fn rename(editor: &mut Editor, from: &str, name: &str) -> Value {
    let mut params = editor.at(from, "bill-pay");
    params["newName"] = json!(name);
    editor.response("textDocument/rename", params)
}

#[test]
fn every_sure_mention_changes_and_the_rest_are_listed() {
    let (sandbox, mut editor) = library();
    editor.open(SEND);
    assert_eq!(editor.request_at("prepareRename", SEND, "bill-pay")["placeholder"], "bill-pay");
    let edit = rename(&mut editor, SEND, "payables")["result"].take();
    assert_eq!(edit["documentChanges"][0]["kind"], "rename");
    editor.apply(&edit);
    churn::save_all(&mut editor);
    for (path, text) in FILES {
        assert_eq!(
            sandbox.read(path.replace("NAME", "payables")),
            text.replace("NAME", "payables")
        );
    }
    editor.until(|editor| editor.told().ends_with("something else: CHANGES.md:3\n"));
    let lenses = editor.request_at("codeLens", "skills/payables/SKILL.md", "");
    assert!(lenses.to_string().contains("1 unverified"), "{lenses}");
}

#[test]
fn a_bad_or_taken_name_is_refused() {
    let (sandbox, mut editor) = library();
    sandbox.write("evals/paying-triggers.json", "");
    for (name, refusal) in
        [("Pay Bills", "A name"), ("invoice-send", "has that name"), ("paying", "exists already")]
    {
        let answer = rename(&mut editor, PAY, name);
        assert!(answer["error"]["message"].as_str().unwrap().contains(refusal), "{answer}");
    }
}

#[test]
#[cfg(unix)]
fn a_folder_stays_only_if_moving_it_would_break_a_link() {
    for (target, moves) in [("skills", 2), ("skills/bill-pay", 1)] {
        let (sandbox, mut editor) = library();
        std::os::unix::fs::symlink(target, sandbox.root.join("mirror")).unwrap();
        editor.notify("textDocument/didSave", editor.at(PAY, ""));
        editor.settle();
        let edit = rename(&mut editor, PAY, "payables").to_string();
        assert_eq!(edit.matches("newUri").count(), moves);
        editor.until(|editor| editor.told().contains("CHANGES.md"));
        assert_eq!(editor.told().contains("stays: mirror links to it."), moves == 1);
    }
}

#[test]
fn nothing_is_renamed_while_the_config_is_broken() {
    let (sandbox, mut editor) = library();
    sandbox.write("skill-analyzer.toml", "exclude = [\"skills/invoice-send\"]\ntypo = 1\n");
    editor.until(|editor| editor.told().contains("skill-analyzer.toml:2"));
    let refusal = rename(&mut editor, PAY, "payables")["error"]["message"].take();
    assert_eq!(refusal, "Mend skill-analyzer.toml first.");
}

#[test]
fn unsaved_text_and_a_file_that_has_just_changed_get_the_right_edits() {
    let (sandbox, mut editor) = library();
    let licensed = |text: &str| text.replacen("name:", "license: Apache-2.0\nname:", 1);
    editor.change(PAY, &licensed(&editor.text(PAY)));
    sandbox.write(SEND, licensed(&sandbox.read(SEND)));
    let edit = rename(&mut editor, PAY, "payables")["result"].take();
    // An editor may leave unsaved text behind when it moves a folder.
    assert_eq!(edit["documentChanges"].as_array().unwrap().last().unwrap()["kind"], "rename");
    editor.apply(&edit);
    for (path, text) in [FILES[0], FILES[2]] {
        let expected = licensed(&text.replace("NAME", "payables"));
        assert_eq!(editor.text(path.replace("NAME", "payables")), expected);
    }
}
