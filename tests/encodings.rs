//! Files as people save them.

use serde_json::{Value, json};

use crate::support::{Sandbox, diagnostics};

const FIRST: &str = "Looks up tide times for a marée harbour. Use when someone says \"low tide\",";
const SECOND: &str = "\"what's the tide\" or \"spring tides\". Not for weather (use sea-weather).";
const RIVAL: &str =
    "Forecasts wind and waves at sea. Use when someone says \"low tide\" or \"gale\".";
const SUITE: &str = r#"[
  {"query": "what's the tide at the marée harbour", "should_trigger": true},
  {"query": "will there be a gale", "should_trigger": false}
]
"#;
const YAML_SUITE: &str = "\
should_trigger:
  - what's the tide at the marée harbour
should_not_trigger:
  - will there be a gale
";
const CONFIG: &str = "profile = \"strict\"\n\n[rules]\nfirst-response = \"off\"\n";

/// Turns a text into the bytes of a file.
type Saver = fn(&str) -> Vec<u8>;

fn utf8(text: &str) -> Vec<u8> {
    text.into()
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

/// Each way of saving, and the rule that it must set off in a skill.
const SAVERS: [(&str, Saver, Option<&str>); 6] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into(), None),
    ("trailing spaces", |text| text.replace('\n', "  \n").into(), None),
    ("no last line end", |text| text.trim_end().into(), None),
    ("BOM", |text| format!("\u{feff}{text}").into(), Some("byte-order-mark")),
    ("UTF-16LE", |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes), Some("unreadable")),
    ("UTF-16BE", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes), Some("unreadable")),
];

/// The files of a workspace, before they are saved.
#[derive(Clone)]
struct Files {
    folder: &'static str,
    description: String,
    suite: (&'static str, String),
}

impl Default for Files {
    fn default() -> Self {
        let description = format!("{FIRST} {SECOND}");
        Self { folder: "skills", description, suite: ("cases.json", SUITE.into()) }
    }
}

impl Files {
    fn check(&self, save: Saver) -> Value {
        let (sandbox, Self { folder, description, suite }) = (Sandbox::new(), self);
        let skill = format!("---\nname: tides\ndescription: {description}\n---\n\n# Tides\n");
        sandbox.write(format!("{folder}/tides/SKILL.md"), save(&skill));
        sandbox.write(format!("{folder}/tides/evals/{}", suite.0), save(&suite.1));
        sandbox.write(
            format!("{folder}/sea-weather/SKILL.md"),
            crate::support::skill_text("sea-weather", RIVAL),
        );
        sandbox.write("skill-analyzer.toml", save(CONFIG));
        sandbox.json(&["check", "--semantic", "off"])
    }
}

/// The members of a list in a report, each cut down to `keys`.
fn columns(list: &Value, keys: &[&str]) -> Vec<Value> {
    let row = |row: &Value| keys.iter().map(|key| row.pointer(key).cloned()).collect();
    list.as_array().unwrap().iter().map(row).collect()
}

/// All that a report concludes, without places or the author's own words, and without `except`.
fn verdicts(report: &Value, except: Option<&str>) -> Value {
    let tests = (1..=6).flat_map(|n| [format!("/tests/T{n}/result"), format!("/tests/T{n}/value")]);
    let tests: Vec<String> = tests.collect();
    let mut found = columns(&report["diagnostics"], &["/rule", "/severity"]);
    found.retain(|row| row[0].as_str() != except);
    found.sort_by_key(Value::to_string);
    let counts = |key| {
        let lists = columns(&report["skills"], &[key]);
        lists.iter().map(|row| row[0].as_array().unwrap().len()).collect::<Vec<_>>()
    };
    json!({
        "tests": columns(&report["skills"], &tests.iter().map(String::as_str).collect::<Vec<_>>()),
        "parts": [counts("/triggers"), counts("/exclusions")],
        "pairs": columns(&report["pairs"], &["/overlap", "/collision"]),
        "found": found,
    })
}

fn assert_as_usual(files: impl IntoIterator<Item = Files>) {
    let usual = verdicts(&Files::default().check(utf8), None);
    for files in files {
        let which = (files.folder, &files.description, &files.suite);
        assert_eq!(verdicts(&files.check(utf8), None), usual, "{which:?}");
    }
}

#[test]
fn the_usual_files_are_all_read() {
    let report = Files::default().check(utf8);
    let tides = &report["skills"][1];
    assert_eq!(tides["triggers"], json!(["low tide", "what's the tide", "spring tides"]));
    assert_eq!(tides["tests"]["T1"]["result"], "pass");
    assert_eq!(diagnostics(&report, "description-length")[0]["severity"], "high");
    assert!(diagnostics(&report, "first-response").is_empty());
}

#[test]
fn encodings_and_line_ends_change_nothing_but_their_own_warning() {
    for files in
        [Files::default(), Files { suite: ("cases.yml", YAML_SUITE.into()), ..Files::default() }]
    {
        let usual = files.check(utf8);
        for (name, save, warning) in SAVERS {
            let report = files.check(save);
            assert_eq!(verdicts(&report, warning), verdicts(&usual, None), "{name}");
            assert_eq!(report["skills"][1]["description"], files.description, "{name}");
            assert!(warning.is_none_or(|rule| diagnostics(&report, rule).len() == 1), "{name}");
        }
    }
}

#[test]
fn invalid_bytes_are_named_and_the_file_is_still_read_but_never_written() {
    let sandbox = Sandbox::new();
    let skill = b"---\ndescription: Looks up tide times for a harbour.\n---\n\nMar\xE9e\n";
    let file = sandbox.write("skills/tides/SKILL.md", skill);
    sandbox.write("skill-analyzer.toml", b"profile = \"strict\"\n# caf\xE9\n");

    let outcome = sandbox.run(&["check", "--format", "json"]);
    assert!(outcome.stderr.contains("skill-analyzer.toml:2: a byte here is not valid UTF-8"));
    let report = outcome.json();
    assert_eq!(diagnostics(&report, "unreadable")[0]["range"]["start"]["line"], 5);
    assert_eq!(diagnostics(&report, "description-length")[0]["severity"], "high");

    let outcome = sandbox.run(&["check", "--fix"]);
    assert!(outcome.stderr.contains("line 5: a byte here is not valid"), "{}", outcome.stderr);
    assert_eq!(std::fs::read(file).unwrap(), skill);
}

#[test]
fn invalid_bytes_in_a_manifest_are_named() {
    let sandbox = Sandbox::with_skills(&[("tides", FIRST)]);
    sandbox.write(
        ".claude-plugin/plugin.json",
        b"{\"name\": \"sea\",\n\"description\": \"mar\xe9e\"}",
    );
    let report = sandbox.json(&["check"]);
    let found = diagnostics(&report, "unreadable")[0];
    assert_eq!(found["path"], ".claude-plugin/plugin.json");
    assert_eq!(found["range"]["start"]["line"], 2);
}

#[test]
fn utf16_without_a_mark_is_named_as_the_cause() {
    let sandbox = Sandbox::new();
    let skill = crate::support::skill_text("tides", RIVAL);
    sandbox.write("skills/tides/SKILL.md", utf16(&skill, u16::to_le_bytes));
    let report = sandbox.json(&["check"]);
    assert_eq!(columns(&report["diagnostics"], &["/rule"]), [json!(["unreadable"])]);
    assert!(report["diagnostics"][0]["message"].as_str().unwrap().contains("UTF-16"));
}

#[test]
fn every_scalar_style_gives_the_same_result() {
    let lines = format!("{FIRST}\n  {SECOND}");
    let styles = [
        lines.clone(),
        format!("\n  {lines}"),
        format!("'{}'", lines.replace('\'', "''")),
        format!("\"{}\"", lines.replace('"', "\\\"").replace('é', "\\xE9")),
        format!(">\n  {lines}"),
        format!("|+\n  {lines}\n"),
    ];
    assert_as_usual(styles.map(|description| Files { description, ..Files::default() }));
}

#[test]
fn typography_changes_nothing() {
    let in_both = |from: &str, to: &str| {
        let Files { folder, description, suite } = Files::default();
        let suite = (suite.0, suite.1.replace(from, to));
        Files { folder, description: description.replace(from, to), suite }
    };
    let curly = Files::default().description.replace(" \"", " “").replace('"', "”");
    assert_as_usual([
        Files { description: curly, ..Files::default() },
        in_both("'", "’"),
        in_both("é", "e\u{301}"),
        in_both("e t", "e\u{a0}t"),
        in_both("Use when ", "Use\u{a0}when\u{a0}"),
    ]);
}

#[test]
fn the_suites_format_and_the_path_change_nothing() {
    assert_as_usual([
        Files { suite: ("my cases [2].yaml", YAML_SUITE.into()), ..Files::default() },
        Files { folder: "my skills [é] (new) {1}", ..Files::default() },
    ]);
}
