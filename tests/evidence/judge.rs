//! `--judge`, with shell scripts as judges.

use std::io::Read;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox};

/// Logs each request, runs the test's own lines, then goes by one word.
const SCRIPT: &str = r#"input=$(cat)
request=$(printf '%s\n' "$input" | tail -n 1)
echo "$request" >> calls
OWN_LINES
case $request in *tide*) echo tides ;; *berth*) echo berths ;; *) echo none ;; esac
"#;

fn workspace(own_lines: &str) -> Sandbox {
    let sandbox = Sandbox::with_fixture("transcripts");
    sandbox.write("judge.sh", SCRIPT.replace("OWN_LINES", own_lines));
    let cases = [("when is low tide", true), ("slack water", true), ("book a berth", false)];
    let cases = cases.map(|(query, label)| json!({"query": query, "should_trigger": label}));
    sandbox.write("skills/tides/evals/eval_queries.json", json!(cases).to_string());
    sandbox
}

fn command(sandbox: &Sandbox, args: &[&str]) -> Command {
    let mut command = sandbox.command(args);
    command.args(["--semantic", "off", "--format", "json"]).env_remove("SKILL_ANALYZER_JUDGE");
    command.env("SKILL_ANALYZER_CACHE", sandbox.home.join("cache"));
    command
}

fn test(sandbox: &Sandbox, flags: &[&str]) -> Outcome {
    Outcome::of(command(sandbox, &["test", "tides", "--judge", "sh judge.sh"]).args(flags))
}

fn column(outcome: &Outcome, key: &str) -> Value {
    let report = outcome.json();
    report["suites"][0]["results"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn calls(sandbox: &Sandbox) -> usize {
    sandbox.read("calls").lines().count()
}

/// Lines that start a child, which holds the pipe `alive` open for as long as it lives.
const CHILD: &str = "case $request in *slack*) sleep 600 > alive & wait ;; esac";

/// Opens that pipe, which blocks until the child has started.
fn open_child(sandbox: &Sandbox) -> std::fs::File {
    let pipe = sandbox.root.join("alive");
    let (sender, opened) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(std::fs::File::open(pipe).unwrap()));
    opened.recv_timeout(std::time::Duration::from_secs(120)).expect("the judge never started")
}

#[test]
fn the_judge_decides_and_the_prediction_stands_beside_it() {
    let sandbox = workspace("");
    let outcome = test(&sandbox, &[]);
    assert_eq!(outcome.code, 1);
    assert!(outcome.stderr.starts_with("note: 9 calls of `sh` to make"), "{}", outcome.stderr);
    assert_eq!(column(&outcome, "observed"), json!([1.0, 0.0, 0.0]));
    assert_eq!(column(&outcome, "result"), json!(["pass", "fail", "pass"]));
    assert_eq!(column(&outcome, "winner"), json!(["tides", null, "berths"]));
    assert!(column(&outcome, "probability")[1].as_f64().unwrap() > 0.5);
}

#[test]
fn the_rate_is_over_three_calls() {
    let sandbox = workspace("[ $(grep -c 'low tide' calls) = 1 ] && { echo none; exit; }");
    let rate = column(&test(&sandbox, &["--judge-jobs", "1"]), "observed")[0].as_f64().unwrap();
    assert_eq!((rate * 300.0).round(), 200.0);
}

#[test]
fn answers_are_cached_by_content() {
    let sandbox = workspace("");
    test(&sandbox, &["--no-cache"]);
    assert!(!sandbox.home.join("cache").exists());
    let first = test(&sandbox, &[]);
    assert_eq!((test(&sandbox, &[]).stdout, calls(&sandbox)), (first.stdout, 18));
    test(&sandbox, &["--no-cache"]);
    assert_eq!(calls(&sandbox), 27);
    sandbox.skill("knots", "Teaches knots.");
    test(&sandbox, &[]);
    assert_eq!(calls(&sandbox), 36);
    sandbox.write("judge.sh", SCRIPT.replace("OWN_LINES", "# changed"));
    test(&sandbox, &[]);
    assert_eq!(calls(&sandbox), 45);
}

#[test]
fn a_bad_call_is_an_error_and_the_other_results_are_kept() {
    for (behaviour, error) in [
        ("echo 'no credit' >&2; exit 3", "failed with exit status: 3: no credit"),
        ("kill -9 $$", "failed with signal: 9"),
        ("yes", "printed over 1 MiB"),
        ("yes >&2", "printed over 1 MiB"),
        ("echo perhaps; exit", "printed \"perhaps\", which is neither"),
        ("exit", "printed nothing"),
    ] {
        let sandbox = workspace(&format!("case $request in *slack*) {behaviour} ;; esac"));
        let outcome = test(&sandbox, &[]);
        assert_eq!(column(&outcome, "result"), json!(["pass", "error", "pass"]), "{behaviour}");
        assert_eq!((outcome.code, &outcome.json()["failed"]), (2, &json!(0)));
        assert!(outcome.stderr.contains(error), "{}", outcome.stderr);
        assert!(test(&sandbox, &[]).stderr.starts_with("note: 3 calls"));
    }
}

#[test]
fn a_judge_that_hangs_is_stopped_with_its_children() {
    let sandbox = workspace(CHILD);
    sandbox.program("mkfifo").arg("alive").status().unwrap();
    std::thread::scope(|scope| {
        let run = scope.spawn(|| test(&sandbox, &["--judge-timeout", "3"]));
        assert_eq!(open_child(&sandbox).read(&mut [0]).unwrap(), 0);
        let outcome = run.join().unwrap();
        assert_eq!(column(&outcome, "result"), json!(["pass", "error", "pass"]));
        assert!(outcome.stderr.contains("gave no answer in 3 s"));
    });
}

#[test]
fn an_interrupt_stops_the_judge_too() {
    let sandbox = workspace(CHILD);
    sandbox.program("mkfifo").arg("alive").status().unwrap();
    let mut run = command(&sandbox, &["test", "tides", "--judge", "sh judge.sh"]);
    let mut run = run.stderr(Stdio::null()).spawn().unwrap();
    let mut child = open_child(&sandbox);
    sandbox.program("sh").args(["-c", &format!("kill {}", run.id())]).status().unwrap();
    assert_eq!(child.read(&mut [0]).unwrap(), 0);
    assert_eq!(run.wait().unwrap().code(), None);
}

#[test]
fn a_judge_that_keeps_failing_is_given_up() {
    let sandbox = workspace("exit 1");
    let cases = (0..20).map(|at| json!({"query": format!("tide {at}"), "should_trigger": true}));
    sandbox.write("skills/tides/evals/eval_queries.json", cases.collect::<Value>().to_string());
    assert_eq!((test(&sandbox, &["--judge-jobs", "1"]).code, calls(&sandbox)), (2, 4));
}

#[test]
fn skill_text_comes_on_standard_input_alone() {
    let sandbox = workspace("printf '%s' \"$input\" > input; echo \"$@\" > arguments");
    let description = "Ties knots. $(touch made) `touch made`; 'a' \"b\"";
    sandbox.skill("knots", description);
    let args = ["test", "tides", "--judge-jobs", "1", "--judge", "sh judge.sh '$HOME' *"];
    Outcome::of(&mut command(&sandbox, &args));
    assert!(sandbox.read("input").contains(&format!("\n- knots: {description}\n")));
    assert_eq!(sandbox.read("arguments"), "$HOME *\n");
    assert!(!sandbox.root.join("made").exists());
}

#[test]
fn only_the_user_names_a_judge() {
    let sandbox = workspace("");
    let mut unasked = command(&sandbox, &["test", "tides"]);
    Outcome::of(unasked.env("SKILL_ANALYZER_JUDGE", "sh judge.sh"));
    sandbox.write("skill-analyzer.toml", "judge = \"sh judge.sh\"\n");
    assert_eq!(Outcome::of(&mut command(&sandbox, &["test", "tides"])).code, 2);
    let mut asked = command(&sandbox, &["test", "tides", "--judge"]);
    assert!(Outcome::of(&mut asked).stderr.contains("--judge needs a command"));
    assert!(!sandbox.root.join("calls").exists());

    Outcome::of(asked.env("SKILL_ANALYZER_JUDGE", "sh judge.sh"));
    assert_eq!(calls(&sandbox), 9);
}

#[test]
fn a_rewrite_answers_what_the_judge_saw() {
    let lines = r#"case $request in *ebb*)
        printf '%s\n' "$input" | grep -q '^- tides:.*ebb' && echo tides || echo none; exit ;; esac"#;
    let sandbox = workspace(lines);
    let args = [
        "rewrite",
        "tides",
        "--iterate",
        "--query",
        "find the ebb times",
        "--judge",
        "sh judge.sh",
    ];
    let outcome = Outcome::of(&mut command(&sandbox, &args));
    let report = outcome.json();
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    assert!(report["description"].as_str().unwrap().contains("ebb"));
    assert_eq!(report["suite"]["results"][0]["observed"], 1.0);

    sandbox.write("judge.sh", "exit 1");
    let before = sandbox.read("skills/tides/SKILL.md");
    assert_eq!(Outcome::of(command(&sandbox, &args).arg("--write")).code, 2);
    assert_eq!(sandbox.read("skills/tides/SKILL.md"), before);
}
