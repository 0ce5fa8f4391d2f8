//! The `review` command.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn review(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.json(&[&["review", "--semantic", "off"], args].concat())
}

#[test]
fn the_overall_score_is_the_mean_of_the_dimensions() {
    let report = review(&Sandbox::with_fixture("review"), &["seed-order"]);
    assert_eq!((&report["version"], &report["type"]), (&json!(1), &json!("workflow")));
    let dimensions = report["dimensions"].as_array().unwrap();
    assert_eq!((dimensions.len(), &dimensions[0]["name"]), (13, &json!("Token Efficiency")));
    let sum: f64 = dimensions.iter().map(|it| it["score"].as_f64().unwrap()).sum();
    assert_eq!(report["overall"], (sum / 13.0 * 10.0).round() / 10.0);
    assert_eq!(
        report["files"][1],
        json!({"path": "references/spacing.md", "lines": 6, "skipped": null})
    );
}

#[test]
fn the_type_can_be_given() {
    let report = review(&Sandbox::with_fixture("review"), &["seed-order", "--type", "principle"]);
    assert_eq!([&report["type"], &report["type_alternative"]], ["principle", "workflow"]);
    assert_eq!(report["dimensions"][5]["name"], "Rule Clarity");
}

#[test]
fn the_plan_starts_from_the_skills_own_tests_and_holds_some_out() {
    let sandbox = Sandbox::with_fixture("review");
    let case = |at| json!({"query": format!("order seeds for bed {at}"), "should_trigger": true});
    sandbox.write(
        "seed-order/evals/trigger-eval.json",
        Value::from_iter((0..12).map(case)).to_string(),
    );
    let report = review(&sandbox, &["seed-order"]);
    let firing = report["trigger_plan"]["should_trigger"].as_array().unwrap();
    assert_eq!((firing.len(), firing.iter().filter(|it| it["held_out"] == true).count()), (10, 4));
    assert_eq!(firing[0]["query"], "order seeds for bed 0");
}

#[test]
fn markdown_goes_to_a_file_and_the_skill_stays_text() {
    let sandbox = Sandbox::with_fixture("review");
    let text = sandbox.read("seed-order/SKILL.md")
        + "\nCount ![a](a.png) <img src=x> or you will be penalized. That is unacceptable.\n";
    sandbox.write("seed-order/SKILL.md", &text);
    let run = |out| sandbox.run(&["review", "seed-order", "--semantic", "off", "--out", out]);
    assert_eq!((run("audit.md").code, run("seed-order/SKILL.md").code), (0, 2));
    let page = sandbox.read("audit.md");
    assert!(page.starts_with("# Review of seed-order") && page.contains("**Shift:** "), "{page}");
    assert!(page.contains(r"Count !\[a\](a.png) \<img src=x\>, so that"), "{page}");
    assert_eq!(page.matches("signals in the text").count(), 1);
    assert_eq!(sandbox.read("seed-order/SKILL.md"), text);
}

#[test]
#[cfg(unix)]
fn files_that_cannot_be_read_are_listed_and_skipped() {
    let sandbox = Sandbox::with_fixture("review");
    sandbox.write("recipe-style/huge.md", "a".repeat(2 << 20));
    sandbox.write("recipe-style/logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    let link =
        |to, name| std::os::unix::fs::symlink(to, sandbox.root.join("recipe-style").join(name));
    link(sandbox.write("private.md", "Private."), "outside.md").unwrap();
    link("nowhere".into(), "stale.md").unwrap();
    let report = review(&sandbox, &["recipe-style"]);
    let files = &report["files"].as_array().unwrap()[1..];
    let causes =
        files.iter().map(|file| file["skipped"].as_str().unwrap().split(':').next().unwrap());
    assert_eq!(
        causes.collect::<Vec<_>>(),
        ["larger than 1 MiB", "binary", "a link that leaves the skill's folder", "unreadable"]
    );
}

#[test]
fn standing_instructions_are_refused() {
    let sandbox = Sandbox::with_fixture("review");
    for name in ["CLAUDE.md", "AGENTS.md"] {
        sandbox.write(name, "Be brief.");
        let outcome = sandbox.run(&["review", name]);
        assert_eq!(outcome.code, 2);
        assert!(outcome.stderr.contains(&format!("{name} is not a skill")), "{}", outcome.stderr);
    }
}
