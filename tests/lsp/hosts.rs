//! Manifests, commands and a host's own skills, in an editor.

use serde_json::json;

use super::client::file_of;
use super::{action, start};
use crate::support::{Sandbox, skill_text};

const PLUGIN: &str = ".claude-plugin/plugin.json";
const COMMAND: &str = "commands/ticket.md";
const REVIEW: &str = "skills/diff-check/SKILL.md";

fn plugin() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(PLUGIN, r#"{"name": "desk", "skills": "skills"}"#);
    sandbox.write(COMMAND, "---\ndescription: Finds ticket #204 or any other\n---\nGo.\n");
    let review = "Looks for bugs in a diff or pull request. Use when someone asks for a review of \
                  their code changes. For tidying, use simplify.";
    sandbox.write(REVIEW, skill_text("diff-check", review));
    sandbox
}

#[test]
fn a_manifest_and_a_command_get_findings_and_fixes() {
    let sandbox = plugin();
    let mut editor = start(&sandbox, "off");
    assert_eq!(editor.settle()["skills"], 1);
    for (path, rule, needle, title, mended) in [
        (PLUGIN, "invalid-manifest", "skills\"}", "Change to", "\"./skills\""),
        (COMMAND, "truncated-value", "#204", "Quote", "\"Finds ticket #204 or any other\""),
    ] {
        assert_eq!(editor.diagnostics(path, rule).len(), 1, "while closed");
        editor.open(path);
        editor.settle();
        assert_eq!(editor.diagnostics(path, rule).len(), 1, "while open");
        let actions = editor.request_at("codeAction", path, needle);
        assert!(actions.as_array().unwrap().iter().all(|action| action["kind"] == "quickfix"));
        let fix = action(&mut editor, path, needle, title);
        editor.apply(&fix["edit"]);
        editor.settle();
        assert!(editor.text(path).contains(mended) && editor.diagnostics(path, rule).is_empty());
    }
    editor.change(PLUGIN, "{\"name\": ");
    editor.settle();
    assert_eq!(editor.diagnostics(PLUGIN, "invalid-manifest").len(), 1);
}

#[test]
fn a_new_command_and_a_changed_setting_are_noticed() {
    let sandbox = Sandbox::new();
    let text = "Looks up tide times for a harbour. Use when someone plans a launch.";
    let tides = ".claude/skills/tides/SKILL.md";
    sandbox.write(tides, skill_text("tides", text));
    let mut editor = start(&sandbox, "off");
    editor.settle();
    sandbox.write(".claude/commands/ebb.md", skill_text("ebb", text));
    editor.until(|editor| editor.diagnostics(tides, "overlap").len() == 1);
    sandbox.write(".claude/settings.json", r#"{"skillOverrides": {"ebb": "off"}}"#);
    editor.until(|editor| editor.diagnostics(tides, "overlap").is_empty());
}

#[test]
fn a_built_in_has_nothing_to_open_or_rename() {
    let sandbox = plugin();
    let mut editor = start(&sandbox, "off");
    editor.open(REVIEW);
    editor.settle();
    let overlap = &editor.diagnostics(REVIEW, "overlap")[0];
    assert_eq!(
        (&overlap["data"]["rival"], overlap.get("relatedInformation")),
        (&json!("code-review"), None)
    );
    assert!(editor.request_at("definition", REVIEW, "simplify").is_null());
    assert!(editor.request_at("prepareRename", REVIEW, "simplify").is_null());
    let symbols = editor.request("workspace/symbol", json!({"query": ""}));
    assert_eq!(symbols.as_array().unwrap().len(), 2);
    let best =
        editor.execute("rank", json!(["rebind a keyboard shortcut", 1]))["ranking"][0].take();
    assert_eq!((&best["kind"], &best["uri"]), (&json!("built-in"), &json!(null)));
}

#[test]
fn shows_a_hosts_listing_with_unsaved_text() {
    let sandbox = plugin();
    sandbox.write(PLUGIN, r#"{"name": "desk"}"#);
    let mut editor = start(&sandbox, "off");
    editor.open(REVIEW);
    editor.change(REVIEW, &skill_text("diff-check", "Reads ![a](diff) aloud."));
    editor.settle();
    let mut page = |arguments| {
        std::fs::read_to_string(file_of(&editor.execute("listing", arguments)["uri"])).unwrap()
    };
    let listed = page(json!([]));
    assert!(listed.starts_with("# What Claude Code lists"), "{listed}");
    assert!(listed.contains(r"desk:diff-check: Reads !\[a\](diff) aloud."), "{listed}");
    assert!(page(json!(["gemini-cli"])).contains("isn't in a folder or a plugin"));
}
