//! Text for a terminal says each thing once, and the worst first.

use serde_json::json;

use crate::support::{Sandbox, diagnostics, skill_text};

#[test]
fn a_pair_is_reported_once_with_the_text_of_its_fix() {
    let sandbox = Sandbox::with_fixture("example");
    assert_eq!(diagnostics(&sandbox.json(&["check"]), "overlap").len(), 2);
    let text = sandbox.run(&["check"]).stdout;
    assert_eq!(text.matches("[overlap]").count(), 1, "{text}");
    let inserts =
        |line: &str| line.trim().starts_with("+ ") && line.contains("Do NOT activate for");
    assert!(text.lines().any(inserts), "{text}");

    // Checked alone, either side has it.
    for skill in ["pr-review", "security-audit"] {
        assert_eq!(sandbox.run(&["check", skill]).stdout.matches("[overlap]").count(), 1);
    }
}

#[test]
fn a_message_that_many_skills_share_is_shown_once() {
    let sandbox = Sandbox::new();
    for name in ["knots", "moons", "sails", "tides", "winds", "yawls"] {
        let text =
            skill_text(name, &format!("Explains {name}.")) + "See [it](references/gone.md).\n";
        sandbox.write(format!("{name}/SKILL.md"), text);
    }
    let text = sandbox.run(&["check"]).stdout;
    assert_eq!(text.matches("[broken-reference]").count(), 1, "{text}");
    assert!(text.contains("The same in 5 more files") && !text.contains("yawls/"), "{text}");
    assert!(sandbox.run(&["check", "--all"]).stdout.contains("yawls/SKILL.md:"));
}

#[test]
fn optional_hints_are_counted_only_where_they_can_matter() {
    let sandbox = Sandbox::with_skills(&[(
        "tides",
        "Looks up tide times. Use when user says: when is high tide. Not for: \"chart the tide\".",
    )]);
    let text = |flags: &[&str]| sandbox.run(&[&["check"], flags].concat()).stdout;
    assert!(text(&[]).contains("Checked 1 skill: no findings."), "{}", text(&[]));
    assert!(text(&["--all"]).contains("low[first-response]"));
    assert!(text(&["--fail-on", "low"]).contains(" low (--all shows"));

    // Each of these lifts one of the six tests above a hint.
    sandbox.write("skill-analyzer.toml", "profile = \"strict\"");
    assert!(text(&[]).contains("high[first-response]"));
    sandbox.write("skill-analyzer.toml", "[rules]\nfirst-response = \"medium\"");
    assert!(text(&[]).contains("medium[first-response]"));
    let cases = json!([{"query": "chart the tide", "should_trigger": true}]);
    sandbox.write("skills/tides/evals/eval_queries.json", cases.to_string());
    assert!(text(&[]).contains("one of this skill's own exclusions"), "{}", text(&[]));
}

fn two_suites() -> Sandbox {
    let sandbox = Sandbox::with_skills(&[
        ("knots", "Teaches sailing knots. Use when user says: tie a bowline."),
        ("tides", "Looks up tide times. Use when user says: when is high tide."),
    ]);
    let suite = |queries: &[&str]| {
        let cases = queries.iter().map(|query| json!({"query": query, "should_trigger": true}));
        json!(cases.collect::<Vec<_>>()).to_string()
    };
    sandbox.write("skills/knots/evals/eval_queries.json", suite(&["tie a bowline"]));
    sandbox.write(
        "skills/tides/evals/eval_queries.json",
        suite(&["when is high tide", "bake a cake"]),
    );
    sandbox
}

#[test]
fn several_suites_show_only_what_goes_wrong() {
    let sandbox = two_suites();
    let text = sandbox.run(&["test"]).stdout;
    assert!(text.contains("`tides` misses \"bake a cake\"") && !text.contains("bowline"), "{text}");
    assert!(text.contains("2 passed, 0 failed, 1 unverified"), "{text}");
    assert!(sandbox.run(&["test", "--all"]).stdout.contains("tie a bowline"));
}

#[test]
fn one_suite_has_its_failures_first() {
    let text = two_suites().run(&["test", "tides"]).stdout;
    assert!(text.find("bake a cake").unwrap() < text.find("when is high tide").unwrap(), "{text}");
}

#[test]
fn one_rule_can_be_checked_alone() {
    let sandbox = Sandbox::with_fixture("example");
    let outcome = sandbox.run(&["check", "--rule", "first-response", "--fail-on", "medium"]);
    assert_eq!(outcome.code, 0);
    assert!(
        outcome.stdout.contains("low[first-response]") && !outcome.stdout.contains("[overlap]")
    );
    let typo = sandbox.run(&["check", "--rule", "overlp"]);
    assert!(typo.code == 2 && typo.stderr.contains("did you mean `overlap`"), "{}", typo.stderr);
}

#[test]
fn an_accepted_pair_that_names_no_skill_gets_a_warning() {
    let sandbox = Sandbox::with_fixture("example");
    let pairs = r#"accepted-pairs = [["pr-reveiw", "security-audit"], ["sql-tuning", "*"]]"#;
    sandbox.write("skill-analyzer.toml", pairs);
    let warnings = sandbox.run(&["check"]).stderr;
    assert_eq!(warnings.lines().count(), 2, "{warnings}");
    assert!(warnings.contains("`pr-reveiw`") && warnings.contains("did you mean `pr-review`"));
    assert!(warnings.contains("`*`"), "{warnings}");
}

#[test]
fn an_audit_fits_a_screen_unless_asked_for_more() {
    let sandbox = Sandbox::with_fixture("example");
    let short = sandbox.run(&["audit", "pr-review"]).stdout;
    assert!(short.lines().count() <= 30 && short.contains("F3 Collision"), "{short}");
    let all = sandbox.run(&["audit", "pr-review", "--all"]).stdout;
    assert!(all.contains("The six tests") && all.contains("Conflict with"), "{all}");
}
