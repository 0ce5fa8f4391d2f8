//! `listing`, and what follows from a host's list: rivals, room, and findings on other files.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox, diagnostics, skill_text};

const TIDES: &str = "Looks up tide times for a harbour. Use when someone plans a launch.";
const FERRIES: &str = "Looks up ferry sailings. Use when someone asks when the next ferry leaves.";
const PLUGIN: &str = ".claude-plugin/plugin.json";

/// A workspace, and what a running host listed for it.
#[derive(Deserialize)]
struct Row {
    id: String,
    host: String,
    files: BTreeMap<String, String>,
    listed: Vec<Listed>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Listed {
    name: String,
    text: String,
}

/// Neither order nor spacing counts.
fn comparable(mut listed: Vec<Listed>) -> Vec<Listed> {
    for entry in &mut listed {
        entry.text = entry.text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    listed.sort();
    listed
}

fn entries<'a>(listing: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    listing[key].as_array().unwrap().iter().filter(|entry| entry["kind"] != "built-in")
}

fn listing(sandbox: &Sandbox, host: &str) -> Value {
    sandbox.json(&["listing", "--host", host])
}

fn project(skills: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, description) in skills {
        sandbox.write(format!(".claude/skills/{name}/SKILL.md"), skill_text(name, description));
    }
    sandbox
}

#[test]
fn agrees_with_what_running_hosts_listed() {
    let mut wrong = Vec::new();
    for line in include_str!("../fixtures/host-listings.jsonl").lines() {
        let row: Row = serde_json::from_str(line).unwrap();
        let sandbox = Sandbox::new();
        for (path, text) in &row.files {
            sandbox.write(path, text);
        }
        let ours = listing(&sandbox, &row.host);
        let ours = entries(&ours, "skills").map(|entry| Listed::deserialize(entry).unwrap());
        let ours = comparable(ours.collect());
        let real = comparable(row.listed);
        if ours != real {
            wrong.push(format!("{} {}: {ours:?}, not {real:?}", row.host, row.id));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn says_why_each_skill_is_left_out() {
    let sandbox = project(&[("tides", TIDES), ("off", TIDES), ("sea/deep", TIDES)]);
    sandbox.write(".claude/settings.json", r#"{"skillOverrides": {"off": "off"}}"#);
    sandbox.write(".claude/commands/tides.md", "Say the tide.");
    sandbox.write("web/.claude/skills/ferries/SKILL.md", skill_text("ferries", FERRIES));
    let listing = listing(&sandbox, "claude-code");
    let reasons: Vec<_> = entries(&listing, "left_out").map(|it| it["reason"].clone()).collect();
    assert_eq!(
        reasons,
        [
            ".claude/skills/tides/SKILL.md has the same name",
            "the host's settings turn it off",
            "the host looks only 1 folder deep",
            "it belongs to a project further down, and loads only for work there"
        ]
    );
    let text = sandbox.run(&["listing"]).stdout;
    assert!(text.starts_with("What Claude Code lists") && text.contains("Left out"), "{text}");
}

#[test]
fn a_list_with_no_skills_is_a_result() {
    let outcome = Sandbox::new().run(&["listing", "--host", "copilot-cli", "--format", "json"]);
    assert_eq!((outcome.code, entries(&outcome.json(), "skills").count()), (0, 0));
}

/// The first figures are what the running hosts gave for these descriptions of 300 characters.
#[test]
fn the_room_is_shared_as_each_host_shares_it() {
    let sandbox = Sandbox::new();
    let text = format!("{}Z", &"abcdefghi ".repeat(30)[..299]);
    for name in (0..200).map(|number| format!("s{number:03}")) {
        for folder in [".claude", ".codex"] {
            sandbox.write(format!("{folder}/skills/{name}/SKILL.md"), skill_text(&name, &text));
        }
    }
    let lengths = |host| {
        let mut lengths = BTreeMap::new();
        for entry in entries(&listing(&sandbox, host), "skills") {
            *lengths.entry(entry["text"].as_str().unwrap().len()).or_insert(0) += 1;
        }
        Vec::from_iter(lengths)
    };
    assert_eq!(lengths("claude-code"), [(0, 127), (300, 73)]);
    assert_eq!(lengths("copilot-cli"), [(0, 163), (300, 37)]);
    assert!(lengths("codex").iter().all(|(length, _)| (69..=74).contains(length)));

    // Less room, by the host's settings and then by ours.
    sandbox.write(".claude/settings.json", r#"{"skillListingBudgetFraction": 0.005}"#);
    assert_eq!(lengths("claude-code")[1], (300, 24));
    sandbox.write("skill-analyzer.toml", "context-window = 200000");
    assert_eq!(lengths("claude-code"), [(0, 200)]);
}

#[test]
fn only_listed_text_is_scored() {
    let winner = |folder: &str, tides: &str| {
        let sandbox = Sandbox::new();
        sandbox.write(format!("{folder}/skills/a/SKILL.md"), format!("---\n{tides}\n---\n"));
        sandbox.write(format!("{folder}/skills/b/SKILL.md"), skill_text("b", FERRIES));
        let ranked = sandbox.json(&["rank", "is the causeway flooded", "--semantic", "off"]);
        let best = &ranked["results"][0]["ranking"][0];
        best["name"] == "a" && best["probability"].as_f64().unwrap() >= 0.5
    };
    let when = "Use when someone asks if the causeway is flooded.";
    let with_field = format!("description: {TIDES}\nwhen_to_use: {when}");
    assert!(winner(".claude", &with_field) && !winner(".codex", &with_field));
    let long = format!("description: {}{when}", "And so on. ".repeat(100));
    assert!(winner(".claude", &long) && !winner(".codex", &long));
}

#[test]
fn a_built_in_is_a_rival_with_no_file() {
    let review = "Looks for bugs in a diff or pull request. Use when someone asks for a review of \
                  their code changes.";
    let sandbox = project(&[("diff-check", review), ("tides", TIDES)]);
    let report = sandbox.json(&["check"]);
    let overlap = diagnostics(&report, "overlap")[0];
    assert!(overlap["message"].as_str().unwrap().contains("`code-review` comes with Claude Code"));
    assert_eq!((&overlap["related"], report["skills"].as_array().unwrap().len()), (&json!([]), 2));
    assert!(overlap["severity"] == "high" && diagnostics(&report, "duplicate-trigger").is_empty());
    for command in ["review", "rewrite", "audit", "test"] {
        let outcome = sandbox.run(&[command, "code-review"]);
        assert!(outcome.code == 2 && outcome.stderr.contains("has no file"), "{}", outcome.stderr);
    }
    for args in [&["report"][..], &["compare", "diff-check", "code-review"], &["check", "--fix"]] {
        let outcome = sandbox.run(args);
        assert!(outcome.code < 2, "{}", outcome.stderr);
    }

    let unplaced = Sandbox::with_skills(&[("diff-check", review), ("tides", TIDES)]);
    assert!(diagnostics(&unplaced.json(&["check"]), "overlap").is_empty());
}

#[test]
fn a_command_gets_the_rules_of_form() {
    let sandbox = project(&[("tides", TIDES)]);
    let command = ".claude/commands/sea/ticket.md";
    sandbox.write(command, "---\ndescription: Finds ticket #204 or any other\n---\nGo.\n");
    sandbox.write(".claude/commands/bare.md", "Say the tide.\n");
    let report = sandbox.json(&["check", command]);
    let found = report["diagnostics"].as_array().unwrap();
    assert_eq!((found.len(), &found[0]["rule"]), (1, &json!("truncated-value")));
    sandbox.run(&["check", "--fix"]);
    assert!(sandbox.read(command).contains("\"Finds ticket #204 or any other\""));
    assert_eq!(sandbox.read(".claude/commands/bare.md"), "Say the tide.\n");
}

#[test]
fn a_manifests_finding_is_in_every_format_and_is_fixed() {
    let sandbox = Sandbox::new();
    sandbox.write("extra/tides/SKILL.md", skill_text("tides", TIDES));
    sandbox.write(PLUGIN, "{\r\n  \"name\": \"sea\",\r\n  \"skills\": \"extra\"\r\n}\r\n");
    for format in ["text", "json", "sarif", "github"] {
        let Outcome { code, stdout, .. } = sandbox.run(&["check", "--format", format]);
        assert!(code == 1 && stdout.contains(PLUGIN) && stdout.contains("must start"), "{stdout}");
    }
    sandbox.run(&["check", "--write-baseline", "baseline.json"]);
    assert_eq!(sandbox.run(&["check", "--baseline", "baseline.json"]).code, 0);

    assert_eq!(sandbox.run(&["check", "--fix"]).code, 0);
    assert_eq!(
        sandbox.read(PLUGIN),
        "{\r\n  \"name\": \"sea\",\r\n  \"skills\": \"./extra\"\r\n}\r\n"
    );
    assert_eq!(listing(&sandbox, "claude-code")["skills"][0]["name"], "sea:tides");
}

#[test]
fn skills_of_two_nested_projects_are_no_rivals() {
    let overlaps = |second: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("web/.claude/skills/tides/SKILL.md", skill_text("tides", TIDES));
        sandbox.write(format!("{second}.claude/skills/ebb/SKILL.md"), skill_text("ebb", TIDES));
        let report = sandbox.json(&["check"]);
        diagnostics(&report, "overlap").iter().filter(|found| found["severity"] != "low").count()
    };
    assert_eq!(["api/", ""].map(overlaps), [0, 2]);
}

#[test]
fn a_broken_settings_file_is_named_and_left_out() {
    let sandbox = project(&[("tides", TIDES)]);
    sandbox.write(".claude/settings.json", "{\"skillOverrides\": ");
    let outcome = sandbox.run(&["listing"]);
    assert!(outcome.stderr.contains(".claude/settings.json: not valid JSON"), "{}", outcome.stderr);
    assert!(outcome.stdout.contains("tides: Looks up"));
}
