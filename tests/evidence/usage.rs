//! `usage`.

use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox};

const TESTS: &str = "skills/berths/evals/eval_queries.json";

fn usage(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    sandbox.run(&[&["usage", "--semantic", "off"], args].concat())
}

/// Two requests for a berth that no skill answered, then one after the skill has loaded.
fn with_misses() -> Sandbox {
    let sandbox = Sandbox::with_fixture("transcripts");
    let turns = [
        "User: book a berth at the marina\nAssistant: I can't.",
        "User: the marina?\nAssistant: Yes.",
        "User: thanks\nAssistant: Welcome.",
        "User: reserve a mooring for Friday\nAssistant: I can't.",
        "User: find a visitor berth\nAssistant: Skill(berths)",
        "User: book a berth there\nAssistant: Booked.",
    ];
    sandbox.write("chats/monday.txt", turns.join("\n"));
    sandbox
}

#[test]
fn counts_what_fired_and_what_never_did() {
    let sandbox = Sandbox::with_fixture("transcripts");
    sandbox.write("sessions/notes.md", "# Not a conversation\n");
    let report = usage(&sandbox, &["sessions", "sessions/miss.jsonl", "--format", "json"]).json();
    assert_eq!([&report["transcripts"], &report["other_files"], &report["requests"]], [9, 1, 16]);
    let tides = &report["skills"][0];
    assert_eq!(
        (&tides["name"], &tides["fired"], &tides["typed"]),
        (&json!("tides"), &json!(5), &json!(1))
    );
    assert_eq!(report["never_fired"], json!(["berths", "knots"]));
    assert_eq!(report["other_skills"], json!({"marine-helper": 1}));
    // Where the skill wasn't on offer, its description missed nothing.
    assert!(!report["missed"].to_string().contains("Cowes"));
}

#[test]
fn a_resumed_session_is_counted_once() {
    let sandbox = Sandbox::with_fixture("transcripts");
    let text = sandbox
        .read("sessions/healthy.jsonl")
        .replace(r#""type":"user""#, r#""uuid":"1","type":"user""#);
    sandbox.write("two/old.jsonl", &text);
    sandbox.write("two/resumed.jsonl", &text);
    let report = usage(&sandbox, &["two", "--format", "json"]).json();
    assert_eq!([&report["requests"], &report["skills"][0]["fired"]], [2, 1]);
}

#[test]
fn writes_nothing_unless_it_is_told_which() {
    let sandbox = with_misses();
    for flags in [&["--write"][..], &["--write", "--pick", "1,3"]] {
        let outcome = usage(&sandbox, &[&["chats"], flags].concat());
        assert_eq!(outcome.code, 2);
        assert!(outcome.stdout.contains("\"reserve a mooring for Friday\""), "{}", outcome.stdout);
        assert!(outcome.stderr.contains("nothing was written"));
        assert!(!sandbox.root.join(TESTS).exists());
    }
}

#[test]
fn adds_the_chosen_requests_once() {
    let sandbox = with_misses();
    let saved = || serde_json::from_str::<Vec<Value>>(&sandbox.read(TESTS)).unwrap();
    let report = usage(&sandbox, &["chats", "--format", "json", "--write", "--pick", "2"]).json();
    assert_eq!(report["missed"].as_array().unwrap().len(), 2);
    assert_eq!(saved(), [json!({"query": report["missed"][1]["query"], "should_trigger": true})]);
    for _ in 0..2 {
        assert_eq!(usage(&sandbox, &["chats", "--write", "--yes"]).code, 0);
        assert_eq!(saved().len(), 2);
    }
}

#[test]
fn needs_a_path_with_a_conversation() {
    let sandbox = Sandbox::with_fixture("transcripts");
    for (args, error) in [
        (&[][..], "<PATH>"),
        (&["skills"][..], "no conversation found in skills"),
        (&["nowhere"][..], "cannot open nowhere"),
    ] {
        let outcome = usage(&sandbox, args);
        assert_eq!(outcome.code, 2);
        assert!(outcome.stderr.contains(error), "{}", outcome.stderr);
    }
}
