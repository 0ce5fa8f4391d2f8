//! `verify`, and what its verdicts decide.

mod by_file;
mod endpoints;
mod findings;
pub mod mock;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::support::Sandbox;

pub const FILE: &str = "skill-verdicts.jsonl";

/// The router expects this test of `tides` to fail. A model knows better.
pub const OBLIQUE: &str = "can I launch at noon";

/// The router expects this one to pass, and the model gives it to `currents`.
pub const LOST: &str = "tide times for slack water";

pub const BOTH_CLAIM: &str = "when does the tide turn";

pub fn harbour() -> Sandbox {
    let sandbox = Sandbox::with_skills(&[
        ("tides", "Looks up tide times and heights for a harbour. Use for high or low water."),
        ("currents", "Gives the set and rate of streams in a channel, hour by hour."),
        ("berths", "Books a berth or a mooring at a marina for a visiting yacht."),
        ("bread", "Suggests bread recipes by flour type."),
    ]);
    let cases =
        [("tide times at Oban", true), (OBLIQUE, true), (LOST, true), ("book a berth", false)];
    let cases = cases.map(|(query, label)| json!({"query": query, "should_trigger": label}));
    sandbox.write("skills/tides/evals/eval_queries.json", json!(cases).to_string());
    sandbox
}

/// A stand-in for a model that reads the prompt, and nothing else.
pub fn reply_to(prompt: &str) -> String {
    let mut answers = Map::new();
    let lines = prompt.lines().collect_vec();
    for (at, line) in lines.iter().enumerate() {
        let Some((number, rest)) = line.split_once('.') else { continue };
        if number.parse::<usize>().is_err() {
            continue;
        }
        let answer = match serde_json::from_str::<String>(rest) {
            Ok(request) => json!(choose(&request)),
            Err(_) => {
                let pair = lines[at + 1..at + 3].concat();
                let has = |name: &str| pair.contains(&format!("- {name}: "));
                let collides = has("unit-converter") || (has("tides") && has("currents"));
                json!(collides.then_some(BOTH_CLAIM))
            }
        };
        answers.insert(number.to_owned(), answer);
    }
    Value::Object(answers).to_string()
}

fn choose(request: &str) -> Option<&str> {
    match request {
        LOST => Some("currents"),
        OBLIQUE => Some("tides"),
        _ if request.contains(" called ") || request.contains(" named ") => {
            request.trim_end_matches('.').rsplit(' ').next()
        }
        _ if request.contains("tide") => Some("tides"),
        _ if request.contains("berth") => Some("berths"),
        _ => None,
    }
}

/// The open and stale questions.
pub fn questions(sandbox: &Sandbox, skills: &[&str]) -> Vec<Value> {
    let outcome = sandbox.run(&[&["verify", "--questions", "questions.json"], skills].concat());
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    let file: Value = serde_json::from_str(&sandbox.read("questions.json")).unwrap();
    file["questions"].as_array().unwrap().clone()
}

pub fn open_requests(sandbox: &Sandbox) -> Vec<String> {
    let questions = questions(sandbox, &[]);
    let requests = questions.iter().filter_map(|question| question["requests"].as_array());
    requests.flatten().map(|request| request.as_str().unwrap().to_owned()).sorted().collect()
}

pub fn answer(question: &Value) -> Value {
    json!({"id": question["id"], "reply": reply_to(question["prompt"].as_str().unwrap())})
}

pub fn record(sandbox: &Sandbox, answers: Vec<Value>) -> crate::support::Outcome {
    sandbox.write("answers.json", json!({"answers": answers}).to_string());
    sandbox.run(&["verify", "--answers", "answers.json", "--format", "json"])
}

/// The harbour, with every question answered.
pub fn verified() -> Sandbox {
    let sandbox = harbour();
    for _ in 0..2 {
        let outcome = record(&sandbox, questions(&sandbox, &[]).iter().map(answer).collect());
        assert_eq!(outcome.code, 1, "{}", outcome.stderr);
    }
    sandbox
}
