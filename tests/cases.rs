//! The inputs of `fixtures/cases.json`, each checked by the binary with the real model.
//!
//! A case lists the findings that `must` appear and those that `must_not`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::support::{Outcome, Sandbox};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    id: String,
    expect: String,
    files: BTreeMap<String, String>,
    symlinks: BTreeMap<String, String>,
    /// The workspace and the home folder, when they are subfolders of the files.
    root: String,
    home: Option<String>,
    flags: Vec<String>,
    must: Vec<Pattern>,
    must_not: Vec<Pattern>,
    /// What the only skill's description must be read as.
    description: Option<String>,
}

/// Matches the diagnostics that have all that it states.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Pattern {
    rule: Option<String>,
    /// The skill's folder.
    skill: Option<String>,
    line: Option<u64>,
    loud: bool,
}

impl Pattern {
    fn matches(&self, found: &Value) -> bool {
        let folder = Path::new(found["path"].as_str().unwrap()).parent().unwrap();
        self.rule.as_ref().is_none_or(|rule| found["rule"] == *rule)
            && self.skill.as_ref().is_none_or(|skill| folder.ends_with(skill))
            && self.line.is_none_or(|line| found["range"]["start"]["line"] == line)
            && (!self.loud || found["severity"] == "high" || found["severity"] == "critical")
    }
}

fn all() -> Vec<Case> {
    serde_json::from_str(include_str!("../fixtures/cases.json")).unwrap()
}

fn check(case: &Case) -> Value {
    let sandbox = Sandbox::new();
    for (path, text) in &case.files {
        sandbox.write(path, text);
    }
    for (path, target) in &case.symlinks {
        let link = sandbox.root.join(path);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, link).unwrap();
        #[cfg(windows)]
        std::os::windows::fs::symlink_file(target.replace('/', "\\"), link).unwrap();
    }
    let root = sandbox.root.join(&case.root);
    let mut command = sandbox.command(&["check", "--format", "json", "--semantic", "required"]);
    command.arg(&root).arg("--root").arg(&root).args(&case.flags);
    if let Some(home) = case.home.as_ref().map(|home| sandbox.root.join(home)) {
        command.env("HOME", &home).env("USERPROFILE", &home);
    }
    let outcome = Outcome::of(&mut command);
    assert!(outcome.code < 2, "{}", outcome.stderr);
    outcome.json()
}

fn passes(test: &str) {
    let case = all().into_iter().find(|case| case.id.replace('-', "_") == test).unwrap();
    let report = check(&case);
    let found = report["diagnostics"].as_array().unwrap();
    for wanted in &case.must {
        let is_there = found.iter().any(|found| wanted.matches(found));
        assert!(is_there, "{}\nno {wanted:?} in {:#}", case.expect, report["diagnostics"]);
    }
    for found in found {
        let is_unwanted = case.must_not.iter().any(|unwanted| unwanted.matches(found));
        assert!(!is_unwanted, "{}\nunwanted {found:#}", case.expect);
    }
    if let Some(description) = &case.description {
        let skills = report["skills"].as_array().unwrap().iter();
        let read: Vec<_> =
            skills.map(|skill| skill["description"].as_str().unwrap().trim()).collect();
        assert_eq!(read, [description]);
    }
}

macro_rules! cases {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            passes(stringify!($name));
        })*

        #[test]
        fn every_case_is_a_test() {
            let ids: Vec<_> = all().iter().map(|case| case.id.replace('-', "_")).collect();
            assert_eq!(ids, [$(stringify!($name)),*]);
        }
    };
}

cases! {
    literal_block_description
    unindented_continuation
    colon_in_plain_description
    generated_unquoted_values
    no_frontmatter
    utf8_bom
    lower_case_filename
    symlinked_skill_file
    category_folder_too_deep
    description_over_1024
    length_counted_in_bytes
    listing_budget_overflow
    personal_shadows_project
    umbrella_steals_prompts
    triggers_only_in_body
    everyday_phrase_triggers
    prompt_language_mismatch
    valid_claude_code_fields
    mutual_handoff
    paraphrase
    manual_only_twin
    chinese_near_copy
    templated_siblings
    host_mirrors
}
