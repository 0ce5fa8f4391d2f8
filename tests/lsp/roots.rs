//! What the workspace is, and which changes on disk the server follows.

use std::fs;

use serde_json::json;

use super::client::{Editor, uri};
use super::{AUDIT, NOTES, REVIEW, example, start};
use crate::support::{Sandbox, skill_text};

#[test]
fn each_folder_has_its_own_config() {
    let sandbox = Sandbox::with_fixture("example");
    let second = sandbox.home.join("second");
    let twin = sandbox.read(NOTES).replace("release-notes", "notes");
    let twin = sandbox.write(second.join("notes/SKILL.md"), twin);
    let drafts =
        [&sandbox.root, &second].map(|root| sandbox.write(root.join("wip/a/SKILL.md"), ""));
    let mut editor = Editor::spawn(sandbox.command(&["lsp"]), &sandbox.root);
    let folders = [&sandbox.root, &second].map(|root| json!({"uri": uri(root), "name": "root"}));
    editor.initialize(json!(folders), json!({"semantic": "off"}));
    editor.open(&twin);
    let seen = |editor: &Editor| {
        let overlaps = [&sandbox.root.join(NOTES), &twin]
            .map(|file| editor.diagnostics(file, "overlap").len());
        (
            overlaps,
            drafts.each_ref().map(|file| editor.diagnostics(file, "missing-frontmatter").len()),
        )
    };
    editor.until(|editor| seen(editor) == ([1, 1], [1, 1]));

    let config = second.join("skill-analyzer.toml");
    sandbox.write(&config, "exclude = [\"/wip\"]\n[rules]\noverlap = \"off\"\n");
    editor.until(|editor| seen(editor) == ([1, 0], [1, 0]));
    fs::rename(config, sandbox.root.join("skill-analyzer.toml")).unwrap();
    editor.until(|editor| seen(editor) == ([0, 1], [0, 1]));
}

#[test]
fn root_path_alone_is_a_workspace_and_the_whole_disk_is_none() {
    let sandbox = Sandbox::with_fixture("example");
    for (key, value, skills) in
        [("rootPath", json!(sandbox.root), 5), ("rootUri", json!("file://"), 0)]
    {
        let mut editor = Editor::spawn(sandbox.command(&["lsp"]), &sandbox.root);
        let options = json!({"semantic": "off"});
        editor.initialize_with(
            json!({key: value, "capabilities": {}, "initializationOptions": options}),
        );
        assert_eq!(editor.settle()["skills"], skills, "{key}");
    }
}

#[test]
fn a_reference_in_an_ignored_folder_is_watched() {
    let sandbox = Sandbox::new();
    let skill =
        skill_text("tides", "Reads tides.") + "See [the table](references/made/table.md).\n";
    let skill = sandbox.write("tides/SKILL.md", skill);
    sandbox.write(".gitignore", "references/\n");
    let mut editor = start(&sandbox, "off");
    let broken = |editor: &Editor| editor.diagnostics(&skill, "broken-reference").len();
    for whole_folder in [false, true, false] {
        editor.until(|editor| broken(editor) == 1);
        let table = sandbox.write("tides/references/made/table.md", "");
        editor.until(|editor| broken(editor) == 0);
        if whole_folder {
            fs::remove_dir_all(sandbox.root.join("tides/references")).unwrap();
        } else {
            fs::remove_file(table).unwrap();
        }
    }
    editor.until(|editor| broken(editor) == 1);
}

#[test]
fn the_debug_log_shows_that_other_tools_json_starts_no_walk() {
    let sandbox = Sandbox::with_fixture("example");
    let log = sandbox.home.join("log");
    let mut command = sandbox.command(&["lsp", "--log", "debug"]);
    command.stderr(fs::File::create(&log).unwrap());
    let mut editor = Editor::start(command, &sandbox.root, json!({"semantic": "off"}));
    editor.settle();
    let count = |line: &str| sandbox.read(&log).matches(line).count();
    let walks = count("walking the workspace");
    for path in ["state.json", "pr-review/cache.yaml", "release-notes/evals/results.json"] {
        let scans = count("Scan took");
        sandbox.write(path, "{\"passed\": 3}");
        editor.until(|_| count("Scan took") > scans);
    }
    assert_eq!(count("walking the workspace"), walks);
    sandbox.write("pr-review/triggers.json", r#"[{"query": "a", "should_trigger": true}]"#);
    editor.until(|_| count("walking the workspace") > walks);
}

#[test]
fn a_fix_for_a_rival_that_has_just_changed_on_disk_is_right_or_absent() {
    let (sandbox, mut editor) = example(&[REVIEW]);
    let changed = sandbox.read(AUDIT).replacen("name:", "license: Apache-2.0\nname:", 1);
    sandbox.write(AUDIT, &changed);
    let actions = editor.request_at("codeAction", REVIEW, "description");
    let mut edits = actions.as_array().unwrap().iter().map(|action| &action["edit"]);
    if let Some(edit) = edits.find(|edit| edit["documentChanges"].get(1).is_some()) {
        editor.apply(edit);
    }
    let head = changed.split_inclusive("description:").next().unwrap();
    assert!(editor.text(AUDIT).starts_with(head), "{}", editor.text(AUDIT));
    editor.settle();
    if !editor.text(AUDIT).contains("pr-review") {
        super::action(&mut editor, REVIEW, "description", "exclude it in security-audit");
    }
}

#[test]
fn a_file_with_invalid_bytes_gets_no_edit() {
    let (sandbox, mut editor) = example(&[REVIEW]);
    super::action(&mut editor, REVIEW, "description", "exclude it in security-audit");
    sandbox.write(AUDIT, [sandbox.read(AUDIT).as_bytes(), b"caf\xe9\n"].concat());
    editor.until(|editor| !editor.diagnostics(AUDIT, "unreadable").is_empty());
    let audit = uri(&sandbox.root.join(AUDIT));
    let actions = editor.request_at("codeAction", REVIEW, "description");
    for action in actions.as_array().unwrap() {
        assert!(!action["edit"].to_string().contains(&audit), "{action}");
    }
    let rewrite = json!({"command": "skill-analyzer.rewrite", "arguments": [audit]});
    let refusal = editor.response("workspace/executeCommand", rewrite)["error"]["message"].take();
    assert!(refusal.as_str().unwrap().contains("not valid UTF-8"), "{refusal}");
}
