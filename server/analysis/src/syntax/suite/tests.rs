use super::Format::{Json, Yaml};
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
];

fn cases(text: &str, format: Format) -> Vec<(String, bool)> {
    let suite = Suite::parse(text, format).expect(text).expect(text);
    suite.cases.into_iter().map(|case| (case.query, case.should_trigger)).collect()
}

#[test]
fn every_shape_gives_the_same_cases_with_their_places() {
    for &(format, text) in SHAPES {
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
        let added = add_cases(text, format, &new).expect(text);
        let all = cases(&added, format);
        assert_eq!(all.len(), cases(text, format).len() + 2, "{added}");
        assert!(new.iter().all(|case| all.contains(case)), "{added}");
        let mut kept = added.chars();
        assert!(text.chars().all(|c| kept.any(|other| other == c)), "{added}");
        assert_eq!(add_cases(&added, format, &new).unwrap(), added);
    }
}

#[test]
fn new_cases_follow_the_layout_of_the_file() {
    let new = [("a".to_owned(), true), ("b".to_owned(), false)];
    assert_eq!(
        add_cases("", Json, &new).unwrap(),
        "[\n  {\"query\": \"a\", \"should_trigger\": true},\n  {\"query\": \"b\", \"should_trigger\": false}\n]\n"
    );
    assert_eq!(
        add_cases("", Yaml, &new).unwrap(),
        "- query: \"a\"\n  should_trigger: true\n- query: \"b\"\n  should_trigger: false\n"
    );
    let case = |query, label| {
        format!("\t{{\r\n\t\t\"q\": \"{query}\",\r\n\t\t\"expect\": \"{label}\"\r\n\t}}")
    };
    assert_eq!(
        add_cases(&format!("[\r\n{}\r\n]", case("a", "trigger")), Json, &new).unwrap(),
        format!("[\r\n{},\r\n{}\r\n]", case("a", "trigger"), case("b", "no-trigger"))
    );
    assert!(add_cases(r#"{"name": "other"}"#, Json, &new).is_err());
    assert!(add_cases("{\"should_tr\r\nigger\":[\"a\"]}", Yaml, &new[..1]).is_err());
}

#[test]
fn a_file_whose_only_label_is_mistyped_is_an_error() {
    assert!(Suite::parse(r#"[{"query": "low tide", "should_trigger":ture}]"#, Json).is_err());
}
