//! Squiggles, as buffers, the disk and the settings change.

use std::fs;

use serde_json::json;

use super::client::{Editor, file_of, uri};
use super::{AUDIT, NOTES, NOTES_TESTS, REVIEW, action, example, start};
use crate::support::{Sandbox, skill_text};

fn overlaps(editor: &Editor) -> [usize; 2] {
    [REVIEW, AUDIT].map(|path| editor.diagnostics(path, "overlap").len())
}

#[test]
fn one_fix_clears_both_files_with_and_without_the_model() {
    for semantic in ["required", "off"] {
        let sandbox = Sandbox::with_fixture("example");
        let mut editor = start(&sandbox, semantic);
        editor.open(REVIEW);
        assert_eq!(editor.settle()["model"], if semantic == "off" { "off" } else { "ready" });
        let found = editor.diagnostics(REVIEW, "overlap").remove(0);
        assert_eq!(found["source"], "skill-analyzer");
        assert!(found["message"].as_str().unwrap().contains("`security-audit`"));
        assert_eq!(
            file_of(&found["relatedInformation"][0]["location"]["uri"]),
            sandbox.root.join(AUDIT)
        );
        assert_eq!(overlaps(&editor), [1, 1]);

        let squiggled = editor.text(REVIEW)[editor.span(REVIEW, &found["range"])].to_owned();
        let fix = action(&mut editor, REVIEW, &squiggled, "exclude it in security-audit");
        editor.apply(&fix["edit"]);
        editor.settle();
        let left = [REVIEW, AUDIT].map(|path| editor.diagnostics(path, "overlap")).concat();
        assert!(left.iter().all(|found| found["severity"] == 4), "more than hints: {left:?}");
        assert!(editor.text(AUDIT).contains("pr-review)"));
    }
}

#[test]
fn a_closed_rivals_squiggle_follows_the_buffer() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    editor.change(
        REVIEW,
        &skill_text("pr-review", "Waters house plants on a schedule that suits each one."),
    );
    editor.settle();
    assert_eq!(overlaps(&editor), [0, 0]);
    editor.close(REVIEW);
    editor.settle();
    assert_eq!(overlaps(&editor), [1, 1]);
}

#[test]
fn every_edit_is_answered_with_its_version() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    let versions: Vec<i64> =
        (0..20).map(|_| editor.change(REVIEW, &(editor.text(REVIEW) + "x"))).collect();
    versions.into_iter().for_each(|version| editor.await_version(REVIEW, version));
}

#[test]
fn columns_count_utf16_units() {
    let sandbox = Sandbox::with_skills(&[
        ("a", "é😀 Reads tides. Use when user says: plan my trip."),
        ("b", "Books trains. Use when user says: plan my trip."),
    ]);
    let (mut editor, path) = (start(&sandbox, "off"), "skills/a/SKILL.md");
    editor.settle();
    let span = editor.span(path, &editor.diagnostics(path, "duplicate-trigger")[0]["range"]);
    assert_eq!(&editor.text(path)[span], "plan my trip");
}

#[test]
fn the_disk_is_watched() {
    let (sandbox, mut editor) = example(&[]);
    let text = sandbox.read(AUDIT);
    for _ in 0..2 {
        fs::remove_dir_all(sandbox.root.join("security-audit")).unwrap();
        editor.until(|editor| overlaps(editor) == [0, 0]);
        sandbox.write(AUDIT, &text);
        editor.until(|editor| overlaps(editor) == [1, 1]);
        sandbox.write(
            AUDIT,
            skill_text("security-audit", "Waters house plants on a schedule that suits each one."),
        );
        editor.until(|editor| overlaps(editor) == [0, 0]);
    }
    sandbox.write("new/deep/broken/SKILL.md", "");
    editor.until(|editor| {
        editor.diagnostics("new/deep/broken/SKILL.md", "missing-frontmatter").len() == 1
    });
}

#[test]
fn config_and_settings_apply_without_a_restart() {
    let (sandbox, mut editor) = example(&[REVIEW]);
    sandbox.write("skill-analyzer.toml", "[rules]\noverlap = \"off\"\n");
    editor.until(|editor| overlaps(editor) == [0, 0]);

    let settings =
        json!({"skill-analyzer": {"typo": 1, "semantic": "off", "rules": {"overlap": "low"}}});
    editor.notify("workspace/didChangeConfiguration", json!({"settings": settings}));
    editor.settle();
    assert_eq!(editor.diagnostics(REVIEW, "overlap")[0]["severity"], 4);

    sandbox.write("skill-analyzer.toml", "\nprofile = \"loud\"\n");
    editor.until(|editor| {
        editor.heard.iter().any(|message| message.to_string().contains("skill-analyzer.toml:2: "))
    });
    assert_eq!(overlaps(&editor), [1, 1]);
}

#[test]
fn a_broken_config_is_marked_until_it_is_mended() {
    let (sandbox, mut editor) = example(&[REVIEW]);
    let config = "skill-analyzer.toml";
    sandbox.write(config, "\nprofile = \"loud\"\n");
    editor.until(|editor| !editor.diagnostics(config, "settings").is_empty());
    assert_eq!(editor.diagnostics(config, "settings")[0]["range"]["start"]["line"], 1);
    let lenses = editor.request_at("codeLens", REVIEW, "").to_string();
    assert!(lenses.contains("Error in skill-analyzer.toml, line 2"), "{lenses}");

    sandbox.write(config, "profile = \"strict\"\n");
    editor.until(|editor| editor.diagnostics(config, "settings").is_empty());
}

#[test]
fn workspace_folders_come_and_go() {
    let (sandbox, mut editor) = example(&[]);
    let twin = sandbox.write(
        sandbox.home.join("more/notes/SKILL.md"),
        sandbox.read(NOTES).replace("release-notes", "notes"),
    );
    let folder = json!([{"uri": uri(&sandbox.home.join("more")), "name": "more"}]);
    for (added, removed, expected) in [(&folder, &json!([]), 1), (&json!([]), &folder, 0)] {
        editor.notify(
            "workspace/didChangeWorkspaceFolders",
            json!({"event": {"added": added, "removed": removed}}),
        );
        editor.settle();
        assert_eq!(
            [
                editor.diagnostics(NOTES, "overlap").len(),
                editor.diagnostics(&twin, "overlap").len()
            ],
            [expected; 2]
        );
    }
}

#[test]
fn trigger_tests_follow_the_description_in_another_pane() {
    let (_sandbox, mut editor) = example(&[NOTES_TESTS, NOTES]);
    let [miss] = &editor.diagnostics(NOTES_TESTS, "trigger-test")[..] else { panic!("one miss") };
    assert!(
        editor.text(NOTES_TESTS)[editor.span(NOTES_TESTS, &miss["range"])]
            .contains("tell our customers")
    );

    let fix = action(&mut editor, NOTES_TESTS, "tell our", "release-notes: Add the trigger");
    editor.apply(&fix["edit"]);
    editor.settle();
    assert_eq!(editor.diagnostics(NOTES_TESTS, "trigger-test").len(), 0);

    editor.change(NOTES_TESTS, r#"[{"query": "this SQL query is slow", "should_trigger": true}]"#);
    editor.settle();
    assert!(
        editor.diagnostics(NOTES_TESTS, "trigger-test")[0]["message"]
            .as_str()
            .unwrap()
            .contains("may go to `sql-tuning`")
    );

    editor.change(NOTES_TESTS, r#"[{"query": "a", "should_trigger": true"#);
    editor.settle();
    assert_eq!(editor.diagnostics(NOTES_TESTS, "trigger-test")[0]["severity"], 1);
}

#[test]
fn a_comment_silences_one_finding() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    let line = editor.span(REVIEW, &editor.diagnostics(REVIEW, "overlap")[0]["range"]);
    let squiggled = editor.text(REVIEW)[line].to_owned();
    let fix = action(&mut editor, REVIEW, &squiggled, "Silence overlap with security-audit");
    editor.apply(&fix["edit"]);
    editor.settle();
    assert!(editor.text(REVIEW).contains("# skill-analyzer: allow overlap security-audit\n"));
    assert_eq!(overlaps(&editor), [0, 1]);
}

#[test]
fn a_test_file_that_is_not_read_says_why() {
    let sandbox = Sandbox::with_skills(&[("tides", "Looks up tide times for a harbour.")]);
    let path = "skills/tides/evals/cases.json";
    sandbox.write(path, r#"[{"query": "low tide?", "must_trigger": true}]"#);
    let mut editor = start(&sandbox, "off");
    editor.open(path);
    editor.until(|editor| editor.diagnostics(path, "trigger-test").len() == 1);
    let found = &editor.diagnostics(path, "trigger-test")[0];
    assert!(found["message"].as_str().unwrap().contains("`must_trigger` isn't a known label"));
}
