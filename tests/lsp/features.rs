//! Lenses, completion and navigation.

use serde_json::{Value, json};

use super::client::{Editor, file_of, uri};
use super::{NOTES, example, hover, start};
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

fn strings<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.pointer(pointer).unwrap().as_str().unwrap())
        .collect()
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
fn a_space_opens_the_list_of_skills_only_in_a_hand_off() {
    let (_sandbox, mut editor) = invoices();
    for (ending, is_offered) in [
        ("Not for bills (use ", true),
        ("For bills, see ", true),
        ("For bills run `", true),
        ("For bills use bill-", true),
        ("Use when asked to run ", false),
        ("Build, check, run ", false),
        ("Use when they want to see ", false),
        ("Explains how to use ", false),
        ("See ", false),
    ] {
        editor.change(SEND, &format!("---\ndescription: Sends invoices. {ending}\n---\n"));
        let mut params = editor.at(SEND, "\n---\n");
        params["context"] = json!({"triggerKind": 2, "triggerCharacter": " "});
        let items = editor.request("textDocument/completion", params);
        assert_eq!(items.is_array(), is_offered, "{ending}");
    }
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
