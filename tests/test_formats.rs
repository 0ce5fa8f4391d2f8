//! Trigger tests in other tools' formats and places.

use crate::support::Sandbox;

fn library() -> Sandbox {
    let sandbox = Sandbox::with_skills(&[
        ("tides", "Looks up tide times for a harbour. Use when someone says \"low tide\"."),
        ("gales", "Forecasts wind and waves at sea. Use when someone says \"gale warning\"."),
    ]);
    sandbox.write(".claude-plugin/plugin.json", r#"{"name": "sea"}"#);
    sandbox
}

/// Each test that `test` runs, as "skill +request" or "skill -request", sorted.
fn tests_run(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.json(&["test"]);
    let mut run = Vec::new();
    for suite in report["suites"].as_array().unwrap() {
        for row in suite["results"].as_array().unwrap() {
            let sign = if row["should_trigger"] == true { '+' } else { '-' };
            let [skill, query] = [&suite["skill"], &row["query"]].map(|it| it.as_str().unwrap());
            run.push(format!("{skill} {sign}{query}"));
        }
    }
    run.sort();
    run
}

fn grader(fields: &str) -> String {
    format!("---\ntype: tool_used\ntool: Skill\n{fields}\n---\n")
}

#[test]
fn plugin_eval_cases_go_to_the_skills_that_their_graders_match() {
    let sandbox = library();
    sandbox.write("evals/low/prompt.md", "---\nruns: 3\n---\n\nwhen is\nlow tide?\n");
    let documented = r#"input_match: '"skill"\s*:\s*"(?:[\w-]+:)?tides"'"#;
    sandbox.write("evals/low/graders/fired.md", grader(documented));
    sandbox.write("evals/low/graders/quiet.md", grader("input_match: sea:gales\nmin: 0\nmax: 0"));
    sandbox.write(
        "evals/bus/case.yaml",
        "execution:\n  prompt: next bus?\ngraders:\n  - {type: tool_used, tool: Skill, max: 0}\n",
    );
    sandbox.write("evals/style/prompt.md", "be brief");
    sandbox.write("evals/style/graders/judge.md", "---\ntype: llm\n---\nPASS if brief.");
    assert_eq!(
        tests_run(&sandbox),
        [
            "gales -next bus?",
            "gales -when is low tide?",
            "tides +when is low tide?",
            "tides -next bus?"
        ]
    );
    assert!(!sandbox.run(&["check"]).stderr.contains("left out"));
}

#[test]
fn a_promptfoo_config_is_shared_out_and_never_written() {
    let sandbox = library();
    let config = "tests:\n  - vars: {request: low tide?}\n    assert:\n      \
        - {type: skill-used, value: 'sea:tides'}\n      - {type: not-skill-used, value: gales}\n";
    sandbox.write("promptfooconfig.yaml", config);
    assert_eq!(tests_run(&sandbox), ["gales -low tide?", "tides +low tide?"]);
    assert_eq!(sandbox.run(&["test", "gales", "--generate", "--write"]).code, 0);
    assert_eq!(sandbox.read("promptfooconfig.yaml"), config);
    assert!(sandbox.read("skills/gales/evals/eval_queries.json").contains("should_trigger"));
}

#[test]
fn each_usual_place_is_read() {
    let json = r#"[{"query": "low tide?", "should_trigger": true}, {"query": "bus?", "should_trigger": false}]"#;
    let winners =
        "- {prompt: low tide?, expected_skill: tides}\n- {prompt: bus?, expected_skill: buses}";
    for (path, text) in [
        ("skills/tides/tests/cases.json", json),
        ("skills/tides-workspace/eval_set.json", json),
        ("skills/tides/evals/routing.yaml", winners),
        ("evals/tides.prompts.csv", "id,should_trigger,prompt\n1,true,low tide?\n2,false,bus?\n"),
    ] {
        let sandbox = library();
        sandbox.write(path, text);
        assert_eq!(tests_run(&sandbox), ["tides +low tide?", "tides -bus?"], "{path}");
    }
}

#[test]
fn tests_that_are_not_run_get_a_warning_with_the_cause() {
    let sandbox = library();
    sandbox
        .write("skills/tides/evals/a.json", "[\n{\"utterance\": \"a\", \"should_trigger\": true}]");
    sandbox.write("skills/tides/evals/b.yaml", b"should_trigger:\n- low tide\n- mar\xE9e\n");
    sandbox.write("evals/misc.json", r#"[{"query": "a", "should_trigger": true}]"#);
    sandbox.write("evals/old/prompt.md", "next bus?");
    sandbox.write("evals/old/graders/fired.md", grader("input_match: buses"));
    for command in ["check", "test"] {
        let stderr = sandbox.run(&[command]).stderr;
        for warning in [
            "a.json:2: trigger tests are left out: this case has no `query`",
            "b.yaml:3: a byte here is not valid UTF-8",
            "misc.json:1: trigger tests are left out: the file is for no skill",
            "prompt.md:1: trigger tests are left out: no skill here matches `input_match: buses`",
        ] {
            assert!(stderr.contains(warning), "{command}: {stderr}");
        }
    }
}
