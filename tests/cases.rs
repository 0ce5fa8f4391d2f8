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
    /// Any of these, if there are some.
    rules: Vec<String>,
    /// The skill's folder.
    skill: Option<String>,
    line: Option<u64>,
    /// High or critical.
    loud: bool,
    /// Medium or more.
    shown: bool,
}

impl Pattern {
    fn matches(&self, found: &Value) -> bool {
        let folder = Path::new(found["path"].as_str().unwrap()).parent().unwrap();
        self.rule.as_ref().is_none_or(|rule| found["rule"] == *rule)
            && (self.rules.is_empty() || self.rules.iter().any(|rule| found["rule"] == *rule))
            && (!self.shown || found["severity"] != "low")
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
    named_like_bundled_skill
    everyday_words_in_names
    command_stub_hides_skill
    marketplace_omits_skill
    plugin_list_omits_category
    manifest_path_without_dot
    manifest_path_is_file
    manifest_lists_missing_skill
    strict_false_beside_plugin_json
    plugin_root_is_the_skill
    flat_markdown_in_skills_folder
    child_skill_under_skill
    upload_with_two_skill_files
    meant_and_escaped_placeholders
    bang_after_a_letter
    manual_only_ignored_by_codex
    manual_only_in_one_host_of_two
    colon_under_codex
    two_bracket_argument_hint
    argument_hint_is_a_list
    unescaped_inner_quotes
    comment_above_frontmatter
    two_frontmatter_blocks
    plugin_prefix_in_name
    tag_in_description_on_upload
    agent_without_fork
    occasion_under_own_key
    two_terse_twins
    broad_sibling_claims_monitoring
    japanese_next_and_status
    bare_verbs_as_triggers
    format_skill_claims_content_words
    reference_lives_at_plugin_root
    script_at_repository_root
    path_relative_to_paths_field
    version_key_in_plugin_skill
    flow_list_in_metadata
    two_bracket_hint_in_claude_code
    angle_and_bracket_hint_in_claude_code
    disjoint_paths
    skill_switched_off
    command_is_a_rival
    handoff_to_command_or_built_in
    link_in_indented_code
    dashes_end_frontmatter
}
