//! What users stored with release 35b27be still opens, whole.
//!
//! `fixtures/released` holds a config, a baseline, a report, trigger tests and suppression comments
//! as that release read and wrote them. Never edit those files: add a folder for a new format.

use itertools::Itertools;
use serde_json::Value;

use crate::support::{Sandbox, diagnostics};

fn paths(report: &Value, rule: &str) -> Vec<String> {
    let found = diagnostics(report, rule);
    found.iter().map(|it| it["path"].as_str().unwrap().to_owned()).unique().collect()
}

#[test]
fn every_key_of_the_config_still_counts() {
    let sandbox = Sandbox::with_fixture("released");
    let outcome = sandbox.run(&["check", "--format", "json"]);
    assert_eq!((outcome.code, outcome.stderr.as_str()), (1, ""));
    let report = outcome.json();
    assert_eq!(report["semantic"], false);
    assert_eq!(paths(&report, "missing-frontmatter"), [""; 0], "`drafts/` is excluded");
    assert_eq!(paths(&report, "no-boundary"), [""; 0], "the rule is off");
    assert_eq!(diagnostics(&report, "specificity")[0]["severity"], "medium");
    assert!(!paths(&report, "duplicate-trigger").contains(&"knots/SKILL.md".to_owned()));
}

#[test]
fn suppression_comments_still_silence_a_rule_or_one_rival() {
    let report = Sandbox::with_fixture("released").json(&["check"]);
    assert_eq!(
        paths(&report, "first-response"),
        ["dinner-plans/SKILL.md", "meal-planner/SKILL.md"]
    );
    assert_eq!(paths(&report, "overlap"), ["meal-planner/SKILL.md"]);
}

#[test]
fn the_baseline_still_covers_every_finding_that_it_recorded() {
    let sandbox = Sandbox::with_fixture("released");
    let outcome = sandbox.run(&["check", "--baseline", "baseline.json", "--fail-on", "medium"]);
    assert_eq!(outcome.code, 0, "{}{}", outcome.stdout, outcome.stderr);
    assert_eq!(sandbox.run(&["check", "--fail-on", "medium"]).code, 1);
}

#[test]
fn a_report_can_still_be_compared_against() {
    let report = Sandbox::with_fixture("released").json(&["report", "--against", "report.json"]);
    assert_eq!(report["comparison"]["totals_before"]["skills"], 3);
}

#[test]
fn trigger_tests_are_still_read_in_json_and_yaml() {
    let report = Sandbox::with_fixture("released").json(&["test"]);
    let suites = report["suites"].as_array().unwrap();
    let results = suites.iter().flat_map(|suite| suite["results"].as_array().unwrap());
    let cases = results
        .map(|case| (case["query"].as_str().unwrap(), case["should_trigger"].as_bool().unwrap()));
    assert_eq!(
        cases.collect_vec(),
        [
            ("how do I tie a sailing knot", true),
            ("plan my meals", false),
            ("write a shopping list for the week", true),
            ("teach me the bowline", false),
        ]
    );
}
