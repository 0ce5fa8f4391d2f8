//! What a pipeline relies on: exit statuses, SARIF, annotations, baselines, and our own skill.

use std::process::Stdio;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::report::{BREAD, ODD, TIDES};
use crate::support::{Outcome, Sandbox, repository, skill_text};

const OFF: &str = "--semantic=off";
const TRAINS: &str =
    "Books rail tickets for a journey. Use when user says: \"plan my trip\", \"next train\".";
const FERRIES: &str =
    "Finds a car ferry to an island. Use when user says: \"plan my trip\", \"next crossing\".";

fn old_library() -> Sandbox {
    let skills = [
        ("bread", BREAD),
        ("ferries", FERRIES),
        ("tide-times", TIDES),
        ("tides", TIDES),
        ("trains", TRAINS),
    ];
    let sandbox = Sandbox::with_skills(&skills);
    assert_eq!(sandbox.run(&["check", OFF, "--write-baseline", "base.json"]).code, 0);
    sandbox
}

/// The skill and rule of each finding above low that the baseline lacks.
fn new_findings(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.json(&["check", OFF, "--baseline", "base.json"]);
    let found =
        report["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] != "low");
    let label = |found: &Value| {
        let [path, rule] = ["path", "rule"].map(|key| found[key].as_str().unwrap());
        format!("{} {rule}", path.rsplit('/').nth(1).unwrap())
    };
    found.map(label).dedup().collect()
}

#[test]
fn fail_on_sets_the_exit_status() {
    let sandbox = Sandbox::with_skills(&[("ferries", FERRIES), ("trains", TRAINS)]);
    let levels = ["critical", "high", "medium", "low", "never"];
    assert_eq!(
        levels.map(|level| sandbox.run(&["check", OFF, "--fail-on", level]).code),
        [0, 1, 1, 1, 0]
    );
}

#[test]
fn a_baseline_survives_moved_lines_moved_folders_and_rewording() {
    let sandbox = old_library();
    assert_eq!(sandbox.run(&["check", OFF, "--fail-on=low", "--baseline", "base.json"]).code, 0);

    let reworded = TRAINS.replace("Books rail", "Finds and books railway");
    sandbox.write(
        "skills/trains/SKILL.md",
        skill_text("trains", &reworded).replacen("\n", "\n# Ours\n\n", 1),
    );
    sandbox.skill("bread", &BREAD.replace("recipes", "recipes and baking schedules"));
    std::fs::rename(sandbox.root.join("skills"), sandbox.root.join("library")).unwrap();
    assert_eq!(new_findings(&sandbox), [""; 0]);
}

#[test]
fn a_baseline_lets_a_new_collision_fail() {
    let sandbox = old_library();
    sandbox.skill("loaves", BREAD);
    let found = new_findings(&sandbox);
    assert!(found.contains(&"loaves overlap".into()));
    assert!(found.iter().all(|it| it.starts_with("loaves")), "{found:?}");
    assert_eq!(sandbox.run(&["check", OFF, "--fail-on=high", "--baseline", "base.json"]).code, 1);
}

#[test]
fn a_baseline_hides_neither_a_second_phrase_nor_a_pair_that_grew_worse() {
    let sandbox = old_library();
    sandbox.skill("ferries", &FERRIES.replace("next crossing", "next train"));
    assert!(new_findings(&sandbox).contains(&"ferries duplicate-trigger".into()));
    sandbox.skill("ferries", TRAINS);
    assert!(new_findings(&sandbox).contains(&"ferries overlap".into()));
}

fn edit_baseline(sandbox: &Sandbox, edit: impl FnOnce(&mut Value)) {
    let mut baseline: Value = serde_json::from_str(&sandbox.read("base.json")).unwrap();
    edit(&mut baseline);
    sandbox.write("base.json", baseline.to_string());
}

#[test]
fn a_score_that_drifts_is_no_finding_and_a_rename_is_followed() {
    let sandbox = old_library();
    edit_baseline(&sandbox, |baseline| baseline["pairs"] = json!([]));
    std::fs::remove_dir_all(sandbox.root.join("skills/trains")).unwrap();
    sandbox.skill("railways", TRAINS);
    assert_eq!(new_findings(&sandbox), [""; 0]);
}

#[test]
fn a_rule_that_a_baseline_never_knew_waits_for_a_change() {
    let sandbox = Sandbox::with_skills(&[("tides", "Tides.")]);
    sandbox.run(&["check", OFF, "--write-baseline", "base.json"]);
    edit_baseline(&sandbox, |baseline| baseline["findings"] = json!([]));
    assert_eq!(new_findings(&sandbox), ["tides description-too-short"]);
    edit_baseline(&sandbox, |baseline| baseline["rules"] = json!(["overlap"]));
    assert_eq!(new_findings(&sandbox), [""; 0]);
    sandbox.skill("tides", "Sea tides.");
    assert_eq!(new_findings(&sandbox), ["tides description-too-short"]);
}

#[test]
fn the_first_baseline_format_is_still_read() {
    let sandbox = Sandbox::with_skills(&[("ferries", FERRIES), ("trains", TRAINS)]);
    let record = json!({
        "skill": "trains", "rule": "duplicate-trigger", "subject": "plan my trip",
        "severity": "high", "count": 1,
    });
    let baseline = json!({"version": 1, "semantic": false, "findings": [record], "pairs": []});
    sandbox.write("base.json", baseline.to_string());
    let found = new_findings(&sandbox).into_iter().filter(|it| it.ends_with("duplicate-trigger"));
    assert_eq!(found.collect_vec(), ["ferries duplicate-trigger"]);
}

#[test]
fn a_bad_baseline_is_refused() {
    let sandbox = Sandbox::with_skills(&[("tides", TIDES)]);
    sandbox.write("newer.json", r#"{"version": 3}"#);
    sandbox.write("cut.json", "{\n\"version\": 1,");
    for (file, error) in [
        ("newer.json", "newer.json has format version 3, and this release reads version 2"),
        ("cut.json", "cut.json is not a baseline"),
        ("absent.json", "cannot read absent.json"),
    ] {
        let outcome = sandbox.run(&["check", OFF, "--baseline", file]);
        assert!(outcome.code == 2 && outcome.stderr.contains(error), "{}", outcome.stderr);
    }
}

fn odd_library() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["one", "two"] {
        sandbox.write(format!("my é, 5%/{name}/SKILL.md"), skill_text(name, ODD));
    }
    sandbox
}

#[test]
fn sarif_has_rules_places_and_text_that_stays_text() {
    let log = odd_library().run(&["check", OFF, "--format", "sarif"]).json();
    assert_eq!(log["version"], "2.1.0");
    let run = &log["runs"][0];
    let results = run["results"].as_array().unwrap();
    for result in results {
        let index = result["ruleIndex"].as_u64().unwrap() as usize;
        assert_eq!(run["tool"]["driver"]["rules"][index]["id"], result["ruleId"]);
    }
    assert!(results.iter().map(|result| result["partialFingerprints"].to_string()).all_unique());
    assert!(results[0]["partialFingerprints"]["primaryLocationLineHash"].is_string());

    let result = results.iter().find(|result| result["ruleId"] == "duplicate-trigger").unwrap();
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "my%20%C3%A9%2C%205%25/one/SKILL.md");
    assert_eq!((&place["region"]["startLine"], &result["level"]), (&json!(3), &json!("error")));
    let message = result["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"water {{0}} \[a\](b)"), "{message}");
}

#[test]
fn each_annotation_is_one_command() {
    let outcome = odd_library().run(&["check", OFF, "--format", "github"]);
    assert_eq!(outcome.code, 1);
    assert!(
        outcome.stdout.starts_with("::error file=my é%2C 5%25/one/SKILL.md,line=3,endLine=3,col=")
    );
    for line in outcome.stdout.lines() {
        let (command, message) = line.strip_prefix("::").unwrap().split_once("::").unwrap();
        assert_eq!(command.matches(',').count(), command.matches('=').count() - 1, "{line}");
        assert!(!message.contains(char::is_control) && !message.replace("%25", "").contains('%'));
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let sandbox = old_library();
    let commands: [&[&str]; 5] = [
        &["report", OFF],
        &["report", OFF, "--format=html"],
        &["collisions", OFF],
        &["check", OFF, "--format=github", "--fail-on=never"],
        &["completions", "bash"],
    ];
    for args in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::of(sandbox.command(args).stdout(Stdio::from(writer)));
        assert_eq!((outcome.code, outcome.stderr.as_str()), (0, ""), "{args:?}");
    }
}

#[test]
fn every_shell_completes_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(Sandbox::new().run(&["completions", shell]).stdout.contains("write-baseline"));
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_a_commands_flag() {
    let sandbox = Sandbox::new();
    let script = sandbox.run(&["completions", "bash"]).stdout
        + "COMP_WORDS=(skill-analyzer report --ag); COMP_CWORD=2\n\
           _skill__analyzer skill-analyzer --ag report; echo \"${COMPREPLY[@]}\"";
    let file = sandbox.write("complete.bash", script);
    assert_eq!(Outcome::of(sandbox.program("bash").arg(file)).stdout, "--against\n");
}

#[test]
fn our_own_skill_passes_the_strict_profile() {
    let (sandbox, skills) = (Sandbox::new(), repository().join("skills"));
    let skills = skills.to_str().unwrap();
    let flags = ["--root", skills, "--semantic=required"];
    let checked =
        sandbox.run(&[&["check", "--profile=strict", "--fail-on=low"][..], &flags].concat());
    assert_eq!(checked.code, 0, "{}{}", checked.stdout, checked.stderr);
}
