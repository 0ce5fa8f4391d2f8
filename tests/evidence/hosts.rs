//! Transcripts that Claude Code and Codex wrote. `tests/hosts/transcripts` says what happens in each.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn audit(file: &str, flags: &[&str]) -> Value {
    let args = ["audit", "tides", "--semantic", "off", "--transcript", &format!("{file}.jsonl")];
    Sandbox::with_fixture("transcripts").json(&[&args, flags].concat())
}

fn usage(paths: &[&str]) -> Value {
    Sandbox::with_fixture("transcripts").json(&[&["usage", "--semantic", "off"], paths].concat())
}

/// How often a skill fired, and was typed.
fn counts(report: &Value, name: &str) -> Value {
    let skills = report["skills"].as_array().unwrap();
    let skill = skills.iter().find(|skill| skill["name"] == name);
    skill.map_or(json!([0, 0]), |skill| json!([skill["fired"], skill["typed"]]))
}

#[test]
fn these_loads_are_good() {
    for (file, turn, request) in [
        ("claude-code/queued", 2, json!("when is low tide at Rye? keep it short")),
        ("claude-code/subagent", 1, json!("when is low tide at Rye?")),
        ("claude-code/teammate", 2, Value::Null),
        ("claude-code/cat", 1, json!("when is low tide at Rye?")),
        ("codex/healthy", 1, json!("when is low tide at Rye?")),
        ("codex/run.stream", 1, Value::Null),
    ] {
        let report = audit(file, &[]);
        let cited = &report["transcript"]["cited"][0];
        assert_eq!(report["failure_mode"], Value::Null, "{file}");
        assert_eq!(
            [&cited["turn"], &cited["request"], &cited["loaded"]],
            [&json!(turn), &request, &json!(["tides"])],
            "{file}"
        );
    }
}

#[test]
fn these_failures_are_not_the_wordings() {
    for (file, mode, cause) in [
        ("claude-code/refused", "F1", "load-failed"),
        ("claude-code/renamed", "F1", "not-offered"),
        ("claude-code/compacted", "F5", "not-restored"),
        ("codex/compacted", "F5", "not-restored"),
        ("codex/names-only", "F1", "names-only"),
    ] {
        let report = audit(file, &[]);
        assert_eq!([&report["failure_mode"], &report["root_cause"]], [mode, cause], "{file}");
    }
}

#[test]
fn a_read_of_another_skill_is_a_hijack() {
    let report = audit("codex/hijack", &[]);
    assert_eq!(report["failure_mode"], "F4");
    assert_eq!(report["transcript"]["cited"][0]["loaded"], json!(["sailing"]));
}

#[test]
fn only_the_user_makes_requests() {
    assert_eq!(usage(&["claude-code/teammate.jsonl"])["requests"], 1);
    assert_eq!(usage(&["claude-code/queued.jsonl"])["requests"], 2);
}

#[test]
fn a_subagent_is_counted_once_with_its_session() {
    let report = usage(&["claude-code/subagent.jsonl", "claude-code/subagent"]);
    assert_eq!([&report["transcripts"], &report["missed"]], [&json!(1), &json!([])]);
    assert_eq!(counts(&report, "tides"), json!([1, 0]));
}

#[test]
fn a_namesake_and_a_refused_call_fire_nothing() {
    let report = usage(&["claude-code/namesake.jsonl", "claude-code/refused.jsonl"]);
    assert_eq!(counts(&report, "tides"), json!([0, 0]));
    assert_eq!(report["other_skills"], json!({"market:tides": 1}));
}

#[test]
fn codex_loads_by_a_read_that_works_or_by_a_typed_name() {
    let report = usage(&["codex/healthy.jsonl"]);
    let counts = ["tides", "berths", "sailing", "knots"].map(|name| counts(&report, name));
    assert_eq!(json!(counts), json!([[1, 0], [1, 0], [0, 0], [0, 1]]));
}
