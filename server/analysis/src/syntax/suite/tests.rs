use super::Format::{Csv, Json, JsonLines, Toml, Yaml};
use super::*;

const SHAPES: &[(Format, &str)] = &[
    (
        Json,
        r#"[{"query": "löw tide", "should_trigger": true}, {"query": "bus", "should_trigger": false}]"#,
    ),
    (
        Json,
        r#"{"skill": "t", "cases": [{"prompt": "löw tide", "should_activate": "yes"}, {"q": "bus", "shouldTrigger": 0},]}"#,
    ),
    (
        Json,
        r#"{"train": [{"text": "löw tide", "expect": "trigger"}], "test": [{"text": "bus", "expect": "no-trigger"}]}"#,
    ),
    (
        Json,
        r#"[{"prompt": "löw tide", "expect": {"triggers": true}}, {"prompt": "x"}, {"prompt": "bus", "type": "should_not_trigger"}]"#,
    ),
    (
        Json,
        r#"{"skill": "t", "cases": [{"prompt": "löw tide", "expected_skill": "t", "should_not_trigger": ["b"]}, {"prompt": "bus", "expected_skill": "b"}]}"#,
    ),
    (
        Json,
        "\u{feff}// é\r\n{\"should_trigger\": [\"löw tide\"],\r\n\"should_not_trigger\": [{\"q\": \"bus\"}]}",
    ),
    (Yaml, "should_trigger: [\n  löw tide,\n]\nshould_not_trigger: [\n\"bus\"\n]\n"),
    (Yaml, "- query: löw tide\n  should_trigger: yes # é\n- query: 'bus'\n  should_trigger: false"),
    (
        Yaml,
        "\u{feff}triggers:\r\n  should_trigger:\r\n    - >\r\n      löw tide\r\n  should_not_trigger: [bus]\r\n",
    ),
    (
        Yaml,
        "should_trigger_prompts:\n  - prompt: löw tide\n    reason: r\nshould_not_trigger_prompts:\n  - prompt: bus\n",
    ),
    (
        Yaml,
        "-\n    question: löw tide\n    expected: fire\n-\n    question: bus\n    expected: no_fire\n",
    ),
    (Yaml, "- {q: löw tide, expected_trigger: true}\n---\n- {q: bus, expected_trigger: false}\n"),
    (
        Yaml,
        "on: &on {should_fire: true}\ncases:\n- <<: *on\n  q: löw tide\n- <<: *on\n  q: bus\n  should_fire: no\n",
    ),
];

/// Shapes that are read and never written.
const READ_ONLY: &[(Format, &str)] = &[
    (
        JsonLines,
        "{\"q\": \"löw tide\", \"should_trigger\": true}\r\n\r\n{\"q\": \"bus\", \"should_trigger\": false}",
    ),
    (Csv, "id,should_trigger,prompt\n1,TRUE,\"löw tide\"\n,,\n2,false,bus\n"),
    (Csv, "Tide tests\r\nQuery;Should trigger\r\nlöw tide;yes\r\nbus;no\r\n"),
    (Yaml, "q: löw tide\nshould_fire: true\n---\nq: bus\nshould_fire: false\n"),
    (
        Yaml,
        "tests:\n- vars: {request: löw tide}\n  assert: [{type: skill-used, value: t}]\n- vars: {ask: bus}\n  assert: [{type: not-skill-used, value: [t]}]\n",
    ),
];

fn cases(text: &str, format: Format) -> Vec<(String, bool)> {
    let suite = Suite::parse(text, format).expect(text).expect(text);
    suite.cases.into_iter().map(|case| (case.query, case.should_trigger)).collect()
}

#[test]
fn every_shape_gives_the_same_cases_with_their_places() {
    for &(format, text) in SHAPES.iter().chain(READ_ONLY) {
        assert_eq!(
            cases(text, format),
            [("löw tide".into(), true), ("bus".into(), false)],
            "{text}"
        );
        for case in Suite::parse(text, format).unwrap().unwrap().cases {
            assert_eq!(text[case.span], case.query);
        }
    }
}

#[test]
fn the_skill_is_named_by_the_file_or_by_all_its_cases() {
    let skill = |text| Suite::parse(text, Json).unwrap().unwrap().skill;
    assert_eq!(skill(SHAPES[0].1), None);
    assert_eq!(skill(SHAPES[1].1).unwrap(), "t");
    assert_eq!(skill(r#"[{"q": "a", "skill": "u", "should_trigger": true}]"#).unwrap(), "u");
}

#[test]
fn other_files_are_not_ours_broken_or_not() {
    for text in [
        "",
        r#"{"evals": [{"prompt": "trigger a build", "expected_output": "b"}]}"#,
        r#"{"results": [{"query": "a", "should_trigger": true, "trigger_rate": 0.5, "pass": true}]}"#,
        r#"{"properties": {"query": {"type": "string"}, "should_trigger": {"type": "boolean"}}}"#,
        r#"{"evals": [{"prompt": "trigger a build" "#,
    ] {
        assert_eq!(Suite::parse(text, Json), Ok(None), "{text}");
        assert_eq!(why_unread("evals.json", text, Json), None, "{text}");
    }
}

#[test]
fn a_broken_suite_gives_its_place_and_cause() {
    for (format, text, place, cause) in [
        (Json, r#"[{"query": “a”, "should_trigger": true}]"#, "“", "curly quote"),
        (Json, r#"[{"query": "a", "should_trigger": "maybe"}]"#, "\"maybe\"", "true or false"),
        (
            Json,
            r#"[{"q": "a", "should_trigger": true}, {"qu": "b", "should_trigger": true}]"#,
            "\"qu\"",
            "no `query`",
        ),
        (Yaml, "- query: a: b\n  should_trigger: true\n", ":", "invalid YAML"),
    ] {
        let error = Suite::parse(text, format).unwrap_err();
        assert_eq!(&text[error.span], place);
        assert!(error.message.contains(cause), "{}", error.message);
    }
}

#[test]
fn cases_are_added_to_every_shape_without_losing_a_byte() {
    let new = [("say \"hi\": #1".to_owned(), true), ("rain".to_owned(), false)];
    let halves = [(Json, r#"{"should_trigger": ["a"]}"#), (Yaml, "should_trigger:\n- a\n")];
    for &(format, text) in SHAPES.iter().chain(&halves) {
        let added = add_cases(text, format, "t", &new).expect(text);
        let all = cases(&added, format);
        assert_eq!(all.len(), cases(text, format).len() + 2, "{added}");
        assert!(new.iter().all(|case| all.contains(case)), "{added}");
        let mut kept = added.chars();
        assert!(text.chars().all(|c| kept.any(|other| other == c)), "{added}");
        assert_eq!(add_cases(&added, format, "t", &new).unwrap(), added);
    }
}

#[test]
fn new_cases_follow_the_layout_of_the_file() {
    let new = [("a".to_owned(), true), ("b".to_owned(), false)];
    assert_eq!(
        add_cases("", Json, "t", &new).unwrap(),
        "[\n  {\"query\": \"a\", \"should_trigger\": true},\n  {\"query\": \"b\", \"should_trigger\": false}\n]\n"
    );
    assert_eq!(
        add_cases("", Yaml, "t", &new).unwrap(),
        "- query: \"a\"\n  should_trigger: true\n- query: \"b\"\n  should_trigger: false\n"
    );
    let case = |query, label| {
        format!("\t{{\r\n\t\t\"q\": \"{query}\",\r\n\t\t\"expect\": \"{label}\"\r\n\t}}")
    };
    assert_eq!(
        add_cases(&format!("[\r\n{}\r\n]", case("a", "trigger")), Json, "t", &new).unwrap(),
        format!("[\r\n{},\r\n{}\r\n]", case("a", "trigger"), case("b", "no-trigger"))
    );
    assert!(add_cases(r#"{"name": "other"}"#, Json, "t", &new).is_err());
    assert!(add_cases("{\"should_tr\r\nigger\":[\"a\"]}", Yaml, "t", &new[..1]).is_err());
}

#[test]
fn a_file_whose_only_label_is_mistyped_is_an_error() {
    assert!(Suite::parse(r#"[{"query": "low tide", "should_trigger":ture}]"#, Json).is_err());
}

#[test]
fn a_format_that_is_only_read_is_never_added_to() {
    for &(format, text) in READ_ONLY {
        assert!(!Suite::parse(text, format).unwrap().unwrap().can_add, "{text}");
        assert!(add_cases(text, format, "t", &[("rain".into(), true)]).is_err(), "{text}");
    }
}

#[test]
fn a_new_case_keeps_the_files_own_style() {
    for (format, old, new) in [
        (
            Yaml,
            "-\n  q: a\n  should_fire: no\n",
            "-\n  q: a\n  should_fire: no\n-\n  q: \"b\"\n  should_fire: true\n",
        ),
        (
            Json,
            "{\"cases\": []}",
            "{\"cases\": [\n  {\"query\": \"b\", \"should_trigger\": true}\n]}",
        ),
        (
            Json,
            "{\"should_fire\": [\n \"a\" // why\n]}",
            "{\"should_fire\": [\n \"a\", // why\n \"b\"\n]}",
        ),
        (
            Json,
            "{\"should_fire\": [\n \"a\", // why\n]}",
            "{\"should_fire\": [\n \"a\", // why\n \"b\",\n]}",
        ),
        (
            Yaml,
            "- q: a\n  expected_skill: u\n",
            "- q: a\n  expected_skill: u\n- q: \"b\"\n  expected_skill: \"t\"\n",
        ),
    ] {
        assert_eq!(add_cases(old, format, "t", &[("b".into(), true)]).as_deref(), Ok(new));
    }
}

#[test]
fn a_file_that_looks_like_tests_and_gives_none_has_a_cause() {
    for (name, format, text, cause) in [
        ("a.json", Json, r#"[{"utterance": "a", "should_trigger": true}]"#, "no `query`"),
        ("a.json", Json, r#"[{"query": "a", "must_trigger": true}]"#, "`must_trigger` isn't"),
        ("trigger-tests.json", Json, r#"[{"query": "a", "ok": true}]"#, "no `should_trigger`"),
        ("trigger-tests.yaml", Yaml, "positive:\n- when is low tide\n", "`positive` is neither"),
        ("a.csv", Csv, "id,should_trigger\n1,true\n", "no row has both"),
        ("a.toml", Toml, "[[case]]\nquery = 'a'\nshould_trigger = true", "TOML isn't read"),
    ] {
        assert_eq!(Suite::parse(text, format), Ok(None), "{text}");
        assert!(why_unread(name, text, format).expect(text).message.contains(cause), "{text}");
    }
    let half = Suite::parse("- {q: a, expected: fire}\n- {q: b, expected: hold}", Yaml);
    assert!(half.unwrap().unwrap().left_out.unwrap().message.contains("`expected` must be"));
}
