//! `audit --transcript`.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox};

fn audit(sandbox: &Sandbox, transcript: &str, flags: &[&str]) -> Value {
    sandbox.json(&[&["audit", "tides", "--transcript", transcript], flags].concat())
}

fn cited(report: &Value) -> Value {
    report["transcript"]["cited"].as_array().unwrap().iter().map(|it| it["turn"].clone()).collect()
}

#[test]
fn names_each_failure_mode_and_cites_its_turns() {
    let sandbox = Sandbox::with_fixture("transcripts");
    let expected = [
        ("sessions/miss.jsonl", json!("F1"), json!([2])),
        ("sessions/typed.jsonl", json!("F1"), json!([1, 2])),
        ("sessions/false-positive.jsonl", json!("F2"), json!([1, 2])),
        ("sessions/collision.jsonl", json!("F3"), json!([1])),
        ("sessions/hijack.jsonl", json!("F4"), json!([1])),
        ("sessions/dropout.jsonl", json!("F5"), json!([1, 3])),
        ("sessions/delayed.jsonl", json!("F6"), json!([1, 3])),
        ("pasted.txt", json!("F6"), json!([1, 2])),
        ("sessions/healthy.jsonl", Value::Null, json!([1])),
    ];
    for semantic in ["off", "auto"] {
        for (file, mode, turns) in &expected {
            let report = audit(&sandbox, file, &["--semantic", semantic]);
            assert_eq!(
                (&report["failure_mode"], &cited(&report)),
                (mode, turns),
                "{file} {semantic}"
            );
            assert_eq!(report["root_cause"].is_null(), mode.is_null());
        }
    }
}

#[test]
fn a_healthy_transcript_reads_as_no_failure() {
    let sandbox = Sandbox::with_fixture("transcripts");
    let mut command =
        sandbox.command(&["audit", "tides", "--transcript", "-", "--semantic", "off"]);
    let input = File::open(sandbox.root.join("sessions/healthy.jsonl")).unwrap();
    let outcome = Outcome::of(command.stdin(input));
    assert_eq!((outcome.code, outcome.stderr.as_str()), (0, ""));
    assert!(outcome.stdout.contains("no failure"), "{}", outcome.stdout);
}

#[test]
fn the_skills_on_offer_are_the_rivals() {
    let sandbox = Sandbox::with_fixture("transcripts");
    let report = audit(&sandbox, "sessions/hijack.jsonl", &["--semantic", "off"]);
    assert!(report["explanation"].as_str().unwrap().contains("`marine-helper`"));
    assert!(report["conflicts"][0].to_string().contains("marine-helper"));

    let report = audit(&sandbox, "sessions/not-offered.jsonl", &["--semantic", "off"]);
    assert_eq!([&report["failure_mode"], &report["root_cause"]], ["F1", "not-offered"]);
}

#[test]
fn stream_json_takes_its_request_from_a_flag() {
    let sandbox = Sandbox::with_fixture("transcripts");
    let with =
        |flag| audit(&sandbox, "run.stream.jsonl", &["--semantic", "off", flag, "is it ebbing?"]);
    let report = with("--query");
    assert_eq!(report["failure_mode"], "F1");
    assert_eq!(report["transcript"]["cited"][0]["request"], "is it ebbing?");
    assert_eq!(with("--not")["failure_mode"], Value::Null);
}

#[test]
fn a_miss_becomes_a_saved_test_and_a_fixed_description() {
    let sandbox = Sandbox::with_fixture("transcripts");
    let run = |args: &[&str]| sandbox.run(&[args, &["--semantic", "off"]].concat()).code;
    run(&[
        "audit",
        "tides",
        "--transcript",
        "sessions/miss.jsonl",
        "--query",
        "zebra",
        "--save-test",
    ]);
    assert!(!sandbox.root.join("skills/tides/evals").exists());
    let flags = ["--transcript", "sessions/miss.jsonl", "--query", "causeway", "--save-test"];
    assert_eq!(run(&[&["audit", "tides"], &flags[..]].concat()), 0);
    let saved: Value =
        serde_json::from_str(&sandbox.read("skills/tides/evals/eval_queries.json")).unwrap();
    let query = "is the causeway walkable at six, or under water?";
    assert_eq!(saved, json!([{"query": query, "should_trigger": true}]));

    assert_eq!(run(&["test", "tides"]), 1);
    assert_eq!(run(&["rewrite", "tides", "--query", query, "--write"]), 0);
    assert!(sandbox.read("skills/tides/SKILL.md").contains("causeway"));
    assert_eq!(run(&["test", "tides"]), 0);
}

#[test]
fn broken_lines_are_counted_and_skipped() {
    let sandbox = Sandbox::with_fixture("transcripts");
    let text = sandbox.read("sessions/delayed.jsonl");
    sandbox.write("cut.jsonl", format!("{{\"type\": \"new\"}}\nnot json\n{text}{{\"type\": \"us"));
    let flags = ["--transcript", "cut.jsonl", "--semantic", "off", "--format", "json"];
    let outcome = sandbox.run(&[&["audit", "tides"], &flags[..]].concat());
    assert_eq!(
        outcome.stderr,
        "warning: cut.jsonl: skipped 2 broken or cut-off lines, from line 2\n"
    );
    assert_eq!((outcome.code, &outcome.json()["failure_mode"]), (0, &json!("F6")));
}

#[test]
fn a_file_with_no_conversation_is_an_error() {
    let sandbox = Sandbox::with_fixture("transcripts");
    let files: [&[u8]; 4] = [b"", b"# Notes\n", b"{\"type\": \"summary\"}\n", b"\x89PNG\0\xff\n"];
    for content in files {
        sandbox.write("odd", content);
        let outcome = sandbox.run(&["audit", "tides", "--transcript", "odd", "--semantic", "off"]);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (2, ""));
        assert!(outcome.stderr.starts_with("error: odd: no conversation found: expected"));
    }
}
