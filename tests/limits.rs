//! Hostile files: each gets one clear finding, and the skills beside it are still analysed.
#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::Value;

use crate::support::{BINARY, Outcome, Sandbox, diagnostics, skill_text};

const TIDES: &str =
    "Looks up tide times for a harbour. Use when someone asks for high or low water.";

/// Runs under caps on memory and processor time that only a blow-up would reach.
fn capped(sandbox: &Sandbox, command: &str) -> Outcome {
    let script =
        format!("ulimit -d 4000000 -t 600; exec \"$0\" {command} --semantic off --format json");
    Outcome::of(sandbox.program("sh").args(["-c", &script, BINARY]).env("RAYON_NUM_THREADS", "2"))
}

/// The messages of the high and critical findings on one skill.
fn loud<'a>(report: &'a Value, name: &str) -> Vec<&'a str> {
    let own = report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|found| found["path"] == format!("skills/{name}/SKILL.md"));
    own.filter(|found| found["severity"] == "high" || found["severity"] == "critical")
        .map(|found| found["message"].as_str().unwrap())
        .collect()
}

#[test]
fn each_limit_gives_one_refusal_with_its_cause() {
    let sandbox = Sandbox::with_skills(&[("tides", TIDES), ("tide-times", TIDES)]);
    let levels = (1..12)
        .map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9)));
    let hostile = [
        ("bomb", format!("---\na0: &a0 [x]\n{}---\n", levels.collect::<String>()), "alias"),
        (
            "wide",
            format!("---\na: &a [{}]\nb: [{}]\n---\n", "x,".repeat(2000), "*a,".repeat(2000)),
            "alias",
        ),
        ("deep", format!("---\na: {}{}\n---\n", "[".repeat(20_000), "]".repeat(20_000)), "32"),
        ("long", skill_text("long", &"tide ".repeat(20_000)), "64 KiB"),
        ("line", "tide ".repeat((4 << 20) / 5), "frontmatter"),
        ("huge", "tide ".repeat(1 << 20), "4 MiB"),
    ];
    for (name, text, _) in &hostile {
        sandbox.write(format!("skills/{name}/SKILL.md"), text);
    }
    let pipe = sandbox.write("skills/pipe/notes.md", "").with_file_name("SKILL.md");
    assert!(Command::new("mkfifo").arg(pipe).status().unwrap().success());
    symlink("..", sandbox.root.join("skills/tides/loop")).unwrap();

    let report = capped(&sandbox, "check").json();
    for (name, cause) in
        hostile.iter().map(|(name, _, cause)| (*name, *cause)).chain([("pipe", "file")])
    {
        let messages = loud(&report, name);
        assert!(messages.len() == 1 && messages[0].contains(cause), "{name}: {messages:?}");
    }
    assert_eq!(diagnostics(&report, "overlap").len(), 2);
}

#[test]
fn an_oversized_test_or_config_file_is_refused() {
    let sandbox = Sandbox::with_skills(&[("tides", TIDES)]);
    for path in ["skills/tides/evals/eval_queries.json", "skill-analyzer.toml"] {
        let file = std::fs::File::options()
            .write(true)
            .open(sandbox.write(path, "[{\"query\": \"a\", \"should_trigger\": true}"))
            .unwrap();
        file.set_len(65 << 20).unwrap();
        let outcome = capped(&sandbox, "check");
        let refusal = outcome.stderr.lines().find(|line| line.contains(path));
        assert!(refusal.is_some_and(|line| line.contains("64 MiB")), "{}", outcome.stderr);
        assert_eq!(outcome.json()["skills"][0]["name"], "tides");
    }
}

#[test]
fn output_grows_in_step_with_identical_descriptions() {
    let size = |skills: usize| {
        let sandbox = Sandbox::new();
        (0..skills).for_each(|number| drop(sandbox.skill(&format!("tides-{number:04}"), TIDES)));
        let outcome = capped(&sandbox, "check");
        assert_eq!(diagnostics(&outcome.json(), "overlap").len(), skills * 5);
        outcome.stdout.len()
    };
    assert!(size(400) < size(100) * 5);
}
