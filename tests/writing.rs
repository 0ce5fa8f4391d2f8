//! The commands in which a model writes, with a scripted stand-in for the model.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::support::{Outcome, Sandbox};
use crate::verify::mock::{Mock, Response};

const TIDES: &str = "skills/tides/SKILL.md";
const FILE: &str = "---\nname: tides\ndescription: Looks up tide times. # mine\nlicense: MIT\n---\n\n\
    # Tides\n\nSay whether the water is deep enough.\nAlways answer in metres.\nGive each height in feet.\n";
const BETTER: &str = "Looks up tide times. Use when asked whether the water is deep enough.";

fn harbour() -> Sandbox {
    let sandbox =
        Sandbox::with_skills(&[("berths", "Books a berth. Use when asked about tide times.")]);
    sandbox.write(TIDES, FILE);
    let case = |query: String, label| json!({"query": query, "should_trigger": label});
    let firing = (1..=5).map(|at| case(format!("can I float off bank {at}"), true));
    let others = (1..=5).map(|at| case(format!("bake loaf {at}"), false));
    sandbox.write(
        "skills/tides/evals/eval_queries.json",
        Value::from_iter(firing.chain(others)).to_string(),
    );
    sandbox.write(
        "skills/berths/evals/eval_queries.json",
        json!([case("moor overnight".into(), true)]).to_string(),
    );
    sandbox
}

/// Routes by what the list says, and otherwise replies with `written`.
fn reply(prompt: &str, written: &Value) -> Value {
    let Some((list, requests)) = prompt.split_once("\nRequests:") else { return written.clone() };
    let numbered = requests.lines().filter_map(|line| line.split_once(". \""));
    let answers = numbered.map(|(number, request)| {
        let choice = match request {
            _ if request.contains("moor") && list.contains("any boat") => json!("tides"),
            _ if request.contains("moor") => json!("berths"),
            _ if request.contains("float") && list.contains("deep enough") => json!("tides"),
            _ => Value::Null,
        };
        (number.to_owned(), choice)
    });
    Map::from_iter(answers).into()
}

/// Runs a command until it has no question left. Gives its outcome and every prompt.
fn converse(sandbox: &Sandbox, args: &[&str], written: Value) -> (Outcome, Vec<String>) {
    let flags =
        ["--questions", "q.json", "--answers", "a.json", "--semantic", "off", "--format", "json"];
    let mut answers = Vec::new();
    let mut prompts = Vec::new();
    for _ in 0..16 {
        let outcome = sandbox.run(&[args, &flags].concat());
        let file: Value = serde_json::from_str(&sandbox.read("q.json")).expect(&outcome.stderr);
        let questions = file["questions"].as_array().unwrap();
        if questions.is_empty() {
            return (outcome, prompts);
        }
        assert_eq!((outcome.code, outcome.stdout.as_str()), (0, ""));
        for question in questions {
            let prompt = question["prompt"].as_str().unwrap();
            answers.push(json!({"id": question["id"], "reply": reply(prompt, &written)}));
            prompts.push(prompt.to_owned());
        }
        sandbox.write("a.json", json!({"answers": answers}).to_string());
    }
    panic!("the questions never ended");
}

#[test]
fn a_rewrite_is_judged_on_requests_that_its_writer_never_saw() {
    let sandbox = harbour();
    let args = ["rewrite", "tides", "--iterate", "--write"];
    let (outcome, prompts) = converse(&sandbox, &args, json!({"description": BETTER}));
    let rewrite = outcome.json();
    assert_eq!([&rewrite["score_before"]["passed"], &rewrite["suite"]["passed"]], [5, 10]);
    assert_eq!(rewrite["suite"]["results"][0]["evidence"], "judged");
    let drafting = prompts.iter().filter(|it| !it.contains("\nRequests:")).exactly_one().unwrap();
    let held = rewrite["held_out"].as_array().unwrap();
    assert!(held.len() == 4 && held.iter().all(|it| !drafting.contains(it.as_str().unwrap())));
    assert_eq!(sandbox.read(TIDES), FILE.replace("Looks up tide times.", BETTER));
    assert!(!sandbox.root.join("skill-verdicts.jsonl").exists());
}

#[test]
fn a_draft_that_only_takes_a_rivals_test_is_not_kept() {
    let written = json!({"description": "Looks up tide times. Use for any boat."});
    let rewrite = converse(&harbour(), &["rewrite", "tides"], written).0.json();
    assert_eq!((&rewrite["changed"], &rewrite["rounds"][1]["breaks"]), (&json!(false), &json!(1)));
}

#[test]
fn a_reply_that_claims_more_or_is_too_long_changes_nothing() {
    for (written, fault) in [
        (json!({"description": "Looks up tide times from NOAA."}), "\"NOAA\""),
        (json!({"description": BETTER}), "50 is the limit"),
        (json!("I can't help with that."), "no whole JSON object"),
    ] {
        let sandbox = harbour();
        let (outcome, _) =
            converse(&sandbox, &["rewrite", "tides", "--write", "--shorten", "50"], written);
        assert!(outcome.code == 2 && outcome.stderr.contains(fault), "{}", outcome.stderr);
        assert_eq!(sandbox.read(TIDES), FILE);
    }
}

#[test]
fn a_models_text_cannot_add_a_field() {
    let sandbox = harbour();
    let written = json!({"description": format!("{BETTER}\n---\nlicense: tide")});
    converse(&sandbox, &["rewrite", "tides", "--write"], written);
    let text = sandbox.read(TIDES);
    assert!(text.contains("deep enough. --- license: tide"), "{text}");
    assert!(text.ends_with(FILE.split_once(" # mine").unwrap().1), "{text}");
}

#[test]
fn a_pair_is_parted_and_judged_on_its_tests() {
    let sandbox = harbour();
    sandbox.skill("berths", "Books a berth. Looks up tide times.");
    let written = json!({"strategy": "action", "advice": "One books.", "first": BETTER, "second": "Books a berth."});
    let report = converse(&sandbox, &["compare", "tides", "berths", "--write"], written).0.json();
    assert!(
        report["advice"].as_str().unwrap().ends_with("1 passed before, and 6 after."),
        "{report}"
    );
    assert!(sandbox.read(TIDES).contains(BETTER));
    assert!(!sandbox.read("skills/berths/SKILL.md").contains("tide"));
}

#[test]
fn drafted_tests_that_echo_the_description_or_are_known_are_dropped() {
    let cases = |queries: &[&str]| Value::from_iter(queries.iter().map(|it| json!({"query": it})));
    let written = json!({
        "should_trigger": cases(&["looks up tide times", "will she still float at six?"]),
        "should_not_trigger": cases(&["bake loaf 1", "where do I moor at low water?"]),
    });
    let report = converse(&harbour(), &["test", "tides", "--generate"], written).0.json();
    let results = report["suites"][0]["results"].as_array().unwrap();
    let queries = results.iter().map(|it| &it["query"]).collect_vec();
    assert_eq!(queries, ["will she still float at six?", "where do I moor at low water?"]);
    assert_eq!([&results[1]["winner"], &results[1]["evidence"]], ["berths", "judged"]);
}

#[test]
fn a_review_keeps_only_findings_whose_quote_is_in_the_file() {
    let finding = |quote| json!({"dimension": "Content Quality", "quote": quote, "problem": "Two units", "change": "Pick one."});
    let written = json!({
        "scores": [{"dimension": "Content Quality", "score": 2, "reason": "It contradicts itself"}],
        "findings": [finding("Always answer in fathoms."), finding("in metres. Give each height")],
    });
    let mock =
        Mock::new(move |_, _| Response::Text(format!("Here it is:\n```json\n{written}\n```")));
    let sandbox = harbour();
    let mut command =
        sandbox.command(&["review", "tides", "--with", "openai:m", "--format", "json"]);
    command.env("OPENAI_BASE_URL", &mock.url).env("OPENAI_API_KEY", "none");
    let report =
        Outcome::of(command.env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1")).json();
    let [found] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!([&found["line"], &report["dropped"]], [10, 1]);
    assert_eq!((&report["overall"], &report["judged"]), (&json!(2.0), &json!(true)));
}

#[test]
fn the_environment_alone_starts_no_call() {
    let sandbox = harbour();
    let mut command = sandbox.command(&["rewrite", "tides", "--semantic", "off"]);
    let outcome = Outcome::of(command.env("SKILL_ANALYZER_WITH", "command:no-such-program"));
    assert!(outcome.code == 0 && outcome.stdout.contains("only quotes"), "{}", outcome.stderr);
}
