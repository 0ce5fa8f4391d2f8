//! Hovers, lenses, completion and navigation.

use serde_json::{Value, json};

use super::client::{Editor, file_of, uri};
use super::{NOTES, REVIEW, example, start};
use crate::support::Sandbox;

const SEND: &str = "skills/invoice-send/SKILL.md";
const PAY: &str = "skills/bill-pay/SKILL.md";

fn invoices() -> (Sandbox, Editor) {
    let sandbox = Sandbox::with_skills(&[(
        "bill-pay",
        "Pays bills from suppliers. First response: \"Using bill-pay.\"",
    )]);
    let send = "---\nname: invoice-send\ndescription: Sends invoices. Not for supplier bills; use bill-pay.\n\n---\nSee [terms](notes/terms.md).\n";
    sandbox.write(SEND, send);
    sandbox.write("skills/invoice-send/notes/terms.md", "");
    let mut editor = start(&sandbox, "off");
    editor.open(SEND);
    editor.settle();
    (sandbox, editor)
}

fn hover(editor: &mut Editor, path: &str, needle: &str) -> String {
    editor.request_at("hover", path, needle)["contents"]["value"].as_str().unwrap().to_owned()
}

fn strings<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.pointer(pointer).unwrap().as_str().unwrap())
        .collect()
}

#[test]
fn the_descriptions_hover_has_risks_tests_and_rivals() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    let text = hover(&mut editor, REVIEW, "description");
    assert!(text.lines().next().unwrap().contains("`security-audit`"), "{text}");
    for part in [
        "F1",
        "F2",
        "**F3 collision**, high",
        "F4",
        "F5",
        "F6",
        "T1",
        "T4 first response (no First",
        "T6",
        "**security-audit**, overlap",
        "Collision score 0.",
        "/1024",
    ] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    assert!(text.lines().count() <= 18, "{text}");
}

#[test]
fn a_triggers_hover_says_who_claims_and_wins_it() {
    let (_sandbox, mut editor) = example(&[NOTES, REVIEW]);
    assert!(
        hover(&mut editor, NOTES, "draft the")
            .starts_with("**This skill wins** \"draft the changelog\"")
    );
    editor.change(REVIEW, "---\nname: pr-review\ndescription: 'Reviews. Use when user says: draft the changelog.'\n---\n");
    assert!(hover(&mut editor, NOTES, "draft the").contains("also a trigger of `pr-review`"));
}

#[test]
fn a_skills_text_stays_text_in_a_hover() {
    let (sandbox, mut editor) = invoices();
    sandbox.skill("bill-pay", "Pays ![bills](https://example.com/a.png) <img src=x>.");
    editor.notify("textDocument/didSave", editor.at(SEND, ""));
    editor.settle();
    assert!(
        hover(&mut editor, SEND, "bill-pay")
            .ends_with(r"Pays !\[bills\](https\://example.com/a.png) \<img src=x\>.")
    );
}

#[test]
fn the_lens_counts_tests_and_characters() {
    let (_sandbox, mut editor) = example(&[NOTES]);
    let lenses = editor.request_at("codeLens", NOTES, "");
    assert_eq!(lenses[0]["range"]["start"]["line"], 2);
    let [summary, _, length] = strings(&lenses, "/command/title")[..] else {
        panic!("three lenses")
    };
    assert!(summary.starts_with("Health ") && summary.ends_with(" · 0 rivals"), "{summary}");
    assert_eq!(length, "150/1024 characters");
}

#[test]
fn completes_fields_values_and_skill_names() {
    let (_sandbox, mut editor) = invoices();
    let fields = editor.request_at("completion", SEND, "\n---\nSee");
    assert!(
        strings(&fields, "/label").contains(&"allowed-tools")
            && !strings(&fields, "/label").contains(&"name")
    );
    assert_eq!(strings(&editor.request_at("completion", SEND, "pay."), "/label"), ["bill-pay"]);
    assert_eq!(editor.request_at("completion", SEND, "invoices"), Value::Null);

    editor.change(SEND, &editor.text(SEND).replace("\n\n---", "\neffort: \n---"));
    assert!(
        strings(&editor.request_at("completion", SEND, "\n---\nSee"), "/label").contains(&"xhigh")
    );
    assert!(hover(&mut editor, SEND, "effort").contains("`xhigh`"));
}

#[test]
fn navigates_to_skills_and_bundled_files() {
    let (sandbox, mut editor) = invoices();
    assert_eq!(
        file_of(&editor.request_at("definition", SEND, "bill-pay")["uri"]),
        sandbox.root.join(PAY)
    );
    assert!(
        file_of(&editor.request_at("definition", SEND, "notes/")["uri"])
            .ends_with("notes/terms.md")
    );

    editor.open(PAY);
    let references = editor.request_at("references", PAY, "bill-pay");
    assert_eq!(strings(&references, "/uri"), [uri(&sandbox.root.join(SEND))]);
    assert_eq!(&editor.text(SEND)[editor.span(SEND, &references[0]["range"])], "bill-pay");
    assert_eq!(
        strings(&editor.request("workspace/symbol", json!({"query": "invsend"})), "/name"),
        ["invoice-send"]
    );
}
