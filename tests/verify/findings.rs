//! What the other commands make of verdicts.

use serde_json::{Value, json};

use super::*;
use crate::support::diagnostics;

fn loud(report: &Value) -> Vec<String> {
    let all = report["diagnostics"].as_array().unwrap().iter();
    let loud = all.filter(|it| it["severity"] != "low" && it["path"] == "skills/tides/SKILL.md");
    loud.map(|it| {
        format!("{} {}", it["severity"].as_str().unwrap(), it["message"].as_str().unwrap())
    })
    .collect()
}

fn result<'a>(report: &'a Value, query: &str) -> &'a Value {
    let results = report["suites"][0]["results"].as_array().unwrap();
    results.iter().find(|result| result["query"] == query).unwrap()
}

#[test]
fn a_failure_that_is_only_predicted_is_a_hint_everywhere() {
    let sandbox = harbour();
    let report = sandbox.json(&["check"]);
    assert_eq!(loud(&report), [""; 0]);
    let hint = diagnostics(&report, "keyword-coverage")[0]["message"].as_str().unwrap();
    assert!(hint.starts_with("Unverified: ") && hint.contains(OBLIQUE), "{hint}");
    assert_eq!(report["skills"][3]["risks"]["F1"], "low");

    let audit = sandbox.json(&["audit", "tides"]);
    assert_eq!(audit["failure_mode"], Value::Null);
    assert!(audit["unverified"][0].as_str().unwrap().contains(OBLIQUE));

    assert_eq!(result(&sandbox.json(&["test"]), OBLIQUE)["evidence"], "predicted");
    assert_eq!(sandbox.run(&["test"]).code, 1);
    assert_eq!(sandbox.run(&["test", "--fail-on", "verified"]).code, 0);

    let strict = loud(&sandbox.json(&["check", "--profile", "strict"]));
    assert!(strict.iter().any(|finding| finding.contains(OBLIQUE)), "{strict:?}");
}

#[test]
fn verdicts_decide_test_check_rank_and_audit_alike() {
    let sandbox = verified();
    let tests = sandbox.json(&["test"]);
    let row =
        |query| ["result", "evidence", "winner"].map(|key| result(&tests, query)[key].clone());
    assert_eq!(row(OBLIQUE), ["pass", "judged", "tides"]);
    assert_eq!(row(LOST), ["fail", "judged", "currents"]);
    assert_eq!(sandbox.run(&["test", "--fail-on", "verified"]).code, 1);

    let findings = loud(&sandbox.json(&["check"]));
    let miss = format!("high Your request \"{LOST}\" goes to `currents` (judged).");
    assert!(findings.iter().any(|finding| finding.starts_with(&miss)), "{findings:?}");
    assert!(!findings.concat().contains(OBLIQUE));

    let best = &sandbox.json(&["rank", LOST, "--top", "1"])["results"][0]["ranking"];
    assert_eq!(
        [&best[0]["name"], &best[0]["evidence"], &best[1]],
        [&json!("currents"), &json!("judged"), &Value::Null]
    );
    assert_eq!(sandbox.json(&["audit", "tides"])["failure_mode"], "F4");
}

#[test]
fn a_stale_verdict_says_so_and_decides_nothing() {
    let sandbox = verified();
    sandbox.skill("tides", "Looks up tide times and heights for a harbour. Use for low water.");
    let tests = sandbox.json(&["test"]);
    let row = result(&tests, LOST);
    assert_eq!(
        [&row["result"], &row["evidence"], &row["stale"]],
        [&json!("pass"), &json!("predicted"), &json!(true)]
    );
    assert_eq!(loud(&sandbox.json(&["check"])), [""; 0]);
}

#[test]
fn a_confirmed_overlap_quotes_its_request() {
    let sandbox = verified();
    let report = sandbox.json(&["check"]);
    let overlap = diagnostics(&report, "overlap")[0];
    assert_eq!(overlap["severity"], "high");
    assert!(overlap["message"].as_str().unwrap().contains(BOTH_CLAIM), "{overlap}");
    assert_eq!(report["pairs"][0]["evidence"], "judged");
    assert_eq!(sandbox.json(&["report"])["conflicts"][0]["evidence"], "judged");
}

#[test]
fn a_dismissed_overlap_goes_quiet() {
    let same = "Books a berth or a mooring at a marina for a visiting yacht.";
    let sandbox = Sandbox::with_skills(&[("berths", same), ("moorings", same)]);
    assert_eq!(sandbox.json(&["check"])["pairs"][0]["evidence"], "predicted");
    record(&sandbox, questions(&sandbox, &[]).iter().map(answer).collect());
    let report = sandbox.json(&["check"]);
    assert!(
        diagnostics(&report, "overlap").is_empty()
            && diagnostics(&report, "no-boundary").is_empty()
    );
    assert_eq!(sandbox.json(&["report"])["conflicts"], json!([]));
}
