//! `check`, `rank` and `explain`.

use std::fs;

use serde_json::json;

use crate::support::{Outcome, Sandbox, diagnostics, repository};

const OFF: [&str; 2] = ["--semantic", "off"];

fn run(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    sandbox.run(&[args, &OFF].concat())
}

#[test]
fn the_json_has_skills_pairs_and_diagnostics() {
    let report = Sandbox::with_fixture("example").json(&["check", "--semantic", "required"]);
    assert_eq!((&report["version"], &report["semantic"]), (&json!(1), &json!(true)));
    let notes = &report["skills"][2];
    assert_eq!(notes["path"], "release-notes/SKILL.md");
    assert_eq!(
        notes["triggers"],
        json!(["write release notes", "draft the changelog", "summarise this release"])
    );
    assert_eq!(notes["tests"]["T6"]["value"], 24);
    let closest = &notes["tests"]["T5"]["queries"][0];
    assert_eq!(
        (&closest["origin"], &closest["closest_trigger"]),
        (&json!("authored"), &json!("write release notes"))
    );
    assert_eq!((&notes["risks"]["F1"], &notes["risks"]["F3"]), (&json!("low"), &json!("low")));

    let [pair] = &report["pairs"].as_array().unwrap()[..] else { panic!("one pair") };
    assert_eq!(
        (&pair["a"], &pair["b"]),
        (&json!("pr-review/SKILL.md"), &json!("security-audit/SKILL.md"))
    );
    assert!(pair["overlap"].as_u64().unwrap() > 50 && pair["class"] == "OVERLAP");
    assert_eq!(diagnostics(&report, "overlap")[0]["related"][0]["path"], pair["b"]);
}

#[test]
fn without_the_model_the_output_says_what_was_skipped() {
    let sandbox = Sandbox::with_fixture("example");
    let report = sandbox.json(&["check", "--semantic", "off"]);
    assert_eq!(report["semantic"], false);
    assert_eq!(
        report["skills"][2]["tests"]["T5"],
        json!({"result": "skipped", "reason": "no model"})
    );
    assert!(run(&sandbox, &["check"]).stdout.contains("T5 was skipped"));
}

#[test]
fn text_shows_the_source_and_hides_low_findings() {
    let sandbox = Sandbox::with_fixture("example");
    let text = run(&sandbox, &["check"]).stdout;
    assert!(
        text.contains("[overlap]")
            && text.contains("--> pr-review/SKILL.md:")
            && text.contains("^^^"),
        "{text}"
    );
    assert!(!text.contains("[first-response]") && text.contains(" low (--all"), "{text}");
    assert!(run(&sandbox, &["check", "--all"]).stdout.contains("low[first-response]"));
}

#[test]
fn the_exit_status_follows_fail_on() {
    let sandbox = Sandbox::with_skills(&[(
        "tides",
        "Looks up tide times for a harbour. Use when someone asks about tides.",
    )]);
    let code = |args: &[&str]| run(&sandbox, &[&["check"], args].concat()).code;
    assert_eq!(
        [
            code(&[]),
            code(&["--fail-on", "low"]),
            code(&["--fail-on", "high", "--profile", "strict"])
        ],
        [0, 1, 1]
    );
    sandbox.write("skills/empty/SKILL.md", "");
    assert_eq!([code(&[]), code(&["--fail-on", "never"]), code(&["nowhere"])], [1, 0, 2]);
    assert_eq!(run(&Sandbox::new(), &["check"]).code, 2);
}

#[test]
fn one_skill_is_reported_alone_but_judged_against_its_workspace() {
    let sandbox = Sandbox::with_fixture("example");
    for path in ["pr-review/SKILL.md", "pr-review"] {
        let report = sandbox.json(&["check", path, "--semantic", "off"]);
        assert_eq!(
            (report["skills"].as_array().unwrap().len(), diagnostics(&report, "overlap").len()),
            (1, 1)
        );
    }
}

#[test]
fn a_bad_config_is_an_error_and_the_skills_are_still_checked() {
    let sandbox = Sandbox::with_fixture("example");
    sandbox.write("skill-analyzer.toml", "profile = \"strict\"\nhost = 3\n");
    let outcome = run(&sandbox, &["check"]);
    assert_eq!(outcome.code, 2);
    assert!(
        outcome.stderr.contains("skill-analyzer.toml:2: unknown field `host`"),
        "{}",
        outcome.stderr
    );
    assert!(outcome.stdout.contains("Checked 5 skills"));
}

#[test]
fn fix_applies_what_diff_shows_and_then_has_nothing_to_do() {
    let (sandbox, path) = (Sandbox::new(), "skills/bikes/SKILL.md");
    let broken = "\u{feff}---\r\nname: bikes\r\ndescription: Guides bicycle upkeep 🚲. Use for: brakes or gears.\r\n---\r\nBody\r\n";
    sandbox.write(path, broken);
    assert!(run(&sandbox, &["check", "--diff"]).stdout.contains("+description: \"Guides"));
    assert_eq!(sandbox.read(path), broken);

    let fixed = "---\r\nname: bikes\r\ndescription: \"Guides bicycle upkeep 🚲. Use for: brakes or gears.\"\r\n---\r\nBody\r\n";
    for note in ["1 file changed", "0 files changed"] {
        let outcome = run(&sandbox, &["check", "--fix", "--fail-on", "medium"]);
        assert!(
            outcome.stderr.contains(note) && outcome.code == 0,
            "{}{}",
            outcome.stdout,
            outcome.stderr
        );
        assert_eq!(sandbox.read(path), fixed);
    }
}

#[test]
fn rank_names_the_winner_or_says_that_none_fires() {
    let sandbox = Sandbox::with_fixture("example");
    sandbox.write("queries.json", r#"["this query is slow", "bake me a cake"]"#);
    let results = sandbox.json(&[
        "rank",
        "--queries",
        "queries.json",
        "--top",
        "0",
        "--semantic",
        "required",
    ])["results"]
        .take();
    assert_eq!(
        (&results[0]["ranking"][0]["name"], results[0]["ranking"].as_array().unwrap().len()),
        (&json!("sql-tuning"), 5)
    );
    let fires =
        [0, 1].map(|query| results[query]["ranking"][0]["probability"].as_f64().unwrap() >= 0.5);
    assert_eq!(fires, [true, false]);
    assert!(
        run(&sandbox, &["rank", "bake me a cake"]).stdout.contains("No skill is predicted to fire")
    );
    assert!(
        run(&sandbox, &["rank", "this query is slow", "--explain"])
            .stdout
            .contains("claims \"this query is slow\"")
    );
    assert_eq!(run(&sandbox, &["rank", " "]).code, 2);
}

#[test]
fn explain_shows_a_page_or_suggests_a_rule() {
    let sandbox = Sandbox::new();
    assert!(run(&sandbox, &["explain", "t1"]).stdout.starts_with("keyword-coverage\n"));
    assert!(run(&sandbox, &["explain", "overlp"]).stderr.contains("did you mean `overlap`"));
}

#[test]
fn the_rule_reference_is_current() {
    let committed = fs::read_to_string(repository().join("docs/rules.md")).unwrap();
    let current = Sandbox::new().run(&["explain", "--format", "markdown"]).stdout;
    assert!(
        committed == current,
        "run `cargo run -- explain --format markdown --out docs/rules.md`"
    );
}

#[test]
fn a_result_replaces_no_skill_or_test_file() {
    let sandbox = Sandbox::with_fixture("example");
    for file in ["pr-review/SKILL.md", "release-notes/evals/eval_queries.json"] {
        let before = sandbox.read(file);
        for flags in [["check", "--out"], ["report", "--out"], ["check", "--write-baseline"]] {
            let outcome = sandbox.run(&[&flags[..], &[file, "--semantic", "off"]].concat());
            assert!(outcome.code == 2 && outcome.stderr.contains("would replace"), "{flags:?}");
        }
        assert_eq!(sandbox.read(file), before);
    }
    let again =
        ["rewrite", "pr-review", "--semantic", "off", "--format", "json", "--out", "a.json"];
    assert_eq!([(); 2].map(|()| sandbox.run(&again).code), [0, 0]);
}
