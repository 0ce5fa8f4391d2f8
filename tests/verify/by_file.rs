//! Question and answer files, and the verdicts file that they fill.

use serde_json::json;

use super::*;

#[test]
fn an_answer_against_the_label_is_asked_again_and_the_majority_is_kept() {
    let sandbox = harbour();
    let first = record(&sandbox, questions(&sandbox, &[]).iter().map(answer).collect());
    assert_eq!((first.code, &first.json()["to_ask_again"]), (1, &json!(1)));
    for expected in [1, 0] {
        let [again] = &questions(&sandbox, &[])[..] else { panic!("one question is due") };
        assert_eq!(again["requests"], json!([LOST]));
        let outcome = record(&sandbox, vec![json!({"id": again["id"], "reply": {"1": "tides"}})]);
        assert_eq!(outcome.json()["to_ask_again"], expected);
    }
    let report = sandbox.json(&["verify"]);
    assert_eq!(report["tests"], json!({"verified": 4, "failing": 0, "stale": 0, "unverified": 0}));
}

#[test]
fn a_prompt_lists_every_skill_and_gives_no_label_away() {
    let question = questions(&harbour(), &[]).remove(0);
    assert_eq!(question["skills"], json!(["berths", "bread", "currents", "tides"]));
    let prompt = question["prompt"].as_str().unwrap();
    assert!(prompt.find("- tides: Looks up") < prompt.find(OBLIQUE));
    assert!(!prompt.contains("should_trigger") && !prompt.contains("true"));
}

#[test]
fn answers_may_come_in_parts_and_twice_and_for_one_skill() {
    let sandbox = harbour();
    let asked = questions(&sandbox, &["tides", "--batch", "2"]);
    assert!(asked.len() >= 3);
    for question in asked.iter().rev() {
        let outcome = record(&sandbox, vec![answer(question)]);
        assert!(outcome.json()["recorded"].as_u64() > Some(0), "{}", outcome.stderr);
    }
    let before = sandbox.read(FILE);
    let again = record(&sandbox, asked.iter().map(answer).collect());
    assert!(again.stderr.contains("recorded already"), "{}", again.stderr);
    assert_eq!(sandbox.read(FILE), before);
}

#[test]
fn an_answer_about_an_older_description_is_not_recorded() {
    let sandbox = harbour();
    let route = questions(&sandbox, &[]).remove(0);
    sandbox.skill("tides", "Something else.");
    assert_eq!(record(&sandbox, vec![answer(&route)]).json()["recorded"], 0);
}

#[test]
fn a_bad_answer_leaves_its_item_open_and_is_never_a_miss() {
    let sandbox = harbour();
    let route = questions(&sandbox, &[]).remove(0);
    let with = |reply: &str| record(&sandbox, vec![json!({"id": route["id"], "reply": reply})]);
    let refusal = with("I'd rather not.");
    assert!(refusal.code == 2 && refusal.stderr.contains("I'd rather not"), "{}", refusal.stderr);
    assert!(!sandbox.root.join(FILE).exists());

    let partial = with(r#"{"1": "ferries", "2": ["tides"], "4": "berths"}"#);
    for cause in ["\"ferries\" is no listed skill", "neither text nor null", "gives no answer"] {
        assert!(partial.stderr.contains(cause), "{}", partial.stderr);
    }
    assert_eq!(partial.json()["tests"]["unverified"], 3);
}

#[test]
fn a_body_a_far_skill_and_a_move_cost_nothing() {
    let sandbox = verified();
    sandbox.write("skills/tides/SKILL.md", sandbox.read("skills/tides/SKILL.md") + "More.\n");
    sandbox.skill("bread", "Suggests sourdough recipes.");
    std::fs::rename(sandbox.root.join("skills"), sandbox.root.join("library")).unwrap();
    assert_eq!(open_requests(&sandbox), [""; 0]);
}

#[test]
fn a_new_rival_makes_only_the_requests_near_it_stale() {
    let sandbox = verified();
    sandbox.skill("slipways", "Finds a slipway to launch from.");
    assert_eq!(open_requests(&sandbox), [OBLIQUE]);
}

#[test]
fn check_fails_on_a_stale_verdict_with_no_model() {
    let sandbox = verified();
    sandbox.write(
        "skills/tides/evals/eval_queries.json",
        json!([{"query": OBLIQUE, "should_trigger": true}]).to_string(),
    );
    assert_eq!(sandbox.run(&["verify", "--check"]).code, 0);
    sandbox.skill("tides", "Looks up tide times.");
    let outcome = sandbox.run(&["verify", "--check"]);
    assert!(outcome.code == 1 && outcome.stdout.contains("1 stale"), "{}", outcome.stdout);
}

#[test]
fn merge_markers_lose_only_their_own_lines() {
    let sandbox = verified();
    let whole = sandbox.read(FILE);
    let (head, tail) = whole.split_at(whole.find("{\"request\"").unwrap());
    sandbox.write(FILE, format!("{head}<<<<<<< ours\n{tail}=======\n{{\"requ\n>>>>>>> theirs\n"));
    let outcome = sandbox.run(&["verify", "--check", "--format", "json"]);
    assert!(outcome.stderr.contains("4 lines left out"), "{}", outcome.stderr);
    assert_eq!(outcome.json()["tests"]["verified"], 3);
    record(&sandbox, Vec::new());
    assert_eq!(sandbox.read(FILE), whole);
}

#[test]
fn a_file_from_a_later_version_is_refused_and_left_alone() {
    let sandbox = harbour();
    let answers = questions(&sandbox, &[]).iter().map(answer).collect();
    sandbox.write(FILE, "{\"version\":2}\n");
    let outcome = record(&sandbox, answers);
    assert!(outcome.code == 2 && outcome.stderr.contains("format version 2"), "{}", outcome.stderr);
    assert_eq!(sandbox.read(FILE), "{\"version\":2}\n");
    let check = sandbox.run(&["check", "--format", "json"]);
    assert_eq!((check.code, check.json()["skills"].as_array().unwrap().len()), (2, 4));
}

#[test]
fn the_file_holds_no_path_and_nothing_of_installed_skills() {
    let sandbox = harbour();
    let diary = crate::support::skill_text("tide-diary", "Keeps my private tide times.");
    sandbox.write(sandbox.home.join(".claude/skills/tide-diary/SKILL.md"), diary);
    let asked = questions(&sandbox, &["--installed"]);
    assert!(!sandbox.read("questions.json").contains("diary"));
    record(&sandbox, asked.iter().map(answer).collect());
    let file = sandbox.read(FILE);
    assert!(!file.contains("diary") && !file.contains('/'), "{file}");
    assert_eq!(sandbox.json(&["verify", "--check", "--installed"])["tests"]["stale"], 0);
}
