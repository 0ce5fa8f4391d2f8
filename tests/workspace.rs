//! Finding skills on disk, and which of them compete.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox, diagnostics, skill_text};

const TIDES: &str =
    "Looks up tide times for a harbour. Use when someone says \"show the tide table\".";
const BREAD: &str = "Suggests bread recipes by flour type. Use when someone wants to bake a loaf.";
const PAIR_RULES: [&str; 3] = ["overlap", "duplicate-trigger", "duplicate-name"];

/// Writes a skill that is named for its folder.
fn add(sandbox: &Sandbox, folder: impl AsRef<Path>, description: &str) {
    let name = folder.as_ref().file_name().unwrap().to_str().unwrap();
    sandbox.write(folder.as_ref().join("SKILL.md"), skill_text(name, description));
}

fn check(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.json(&[&["check", "--semantic", "off"], args].concat())
}

fn field<'a>(items: impl IntoIterator<Item = &'a Value>, key: &str) -> Vec<&'a str> {
    items.into_iter().map(|item| item[key].as_str().unwrap()).collect()
}

fn skill_paths(report: &Value) -> Vec<&str> {
    field(report["skills"].as_array().unwrap(), "path")
}

/// The names of the skills that `rank --installed` can offer.
fn offered(command: &mut std::process::Command) -> Vec<String> {
    command.args([
        "rank",
        "tides",
        "--installed",
        "--top",
        "0",
        "--semantic",
        "off",
        "--format",
        "json",
    ]);
    let report = Outcome::of(command).json();
    let mut names = field(report["results"][0]["ranking"].as_array().unwrap(), "name");
    names.sort_unstable();
    names.into_iter().map(String::from).collect()
}

#[test]
fn copies_never_collide_and_their_rival_names_them_once() {
    let sandbox = Sandbox::new();
    for folder in ["skills", ".claude/skills", ".agents/skills", "backup/2024", "dist/skills"] {
        add(&sandbox, format!("{folder}/tides"), TIDES);
    }
    add(
        &sandbox,
        "docs/ja/skills/tides",
        "港の満潮と干潮の時刻を調べます。出航を計画するときに使用してください。",
    );
    add(&sandbox, "tests/fixtures/tide-sample", TIDES);
    let report = check(&sandbox, &[]);
    for rule in PAIR_RULES {
        assert_eq!(diagnostics(&report, rule), [] as [&Value; 0]);
    }

    add(&sandbox, "skills/high-water", TIDES);
    let report = check(&sandbox, &["skills/high-water/SKILL.md"]);
    let [overlap] = diagnostics(&report, "overlap")[..] else { panic!("one overlap: {report:#}") };
    assert_eq!(overlap["related"][0]["path"], "skills/tides/SKILL.md");
}

#[test]
fn a_folder_that_is_asked_for_is_the_main_library() {
    let sandbox = Sandbox::with_skills(&[("bread", BREAD)]);
    sandbox.write(".gitignore", "fixtures/\n");
    add(&sandbox, "fixtures/old [v1]/skills/tides", TIDES);
    add(&sandbox, "fixtures/old [v1]/more/high-water", TIDES);
    let report = check(&sandbox, &["fixtures/old [v1]"]);
    assert_eq!(
        field(diagnostics(&report, "overlap"), "path"),
        ["fixtures/old [v1]/more/high-water/SKILL.md", "fixtures/old [v1]/skills/tides/SKILL.md"]
    );
}

#[test]
fn the_config_excludes_and_a_bad_manifest_stops_nothing() {
    let sandbox = Sandbox::with_skills(&[("bread", BREAD), ("tides", TIDES)]);
    sandbox.write("skill-analyzer.toml", "exclude = [\"skills/tides\"]\n");
    sandbox.write(".claude-plugin/plugin.json", "{\"name\": ");
    let outcome = sandbox.run(&["check", "--semantic", "off", "--format", "json"]);
    assert_eq!(skill_paths(&outcome.json()), ["skills/bread/SKILL.md"]);
    assert_eq!(outcome.json()["diagnostics"][0]["rule"], "invalid-manifest");
}

#[test]
fn skills_in_two_plugins_compete_one_severity_lower() {
    let severity = |second: &str| {
        let sandbox = Sandbox::new();
        let plugins =
            ["sea", "land"].map(|name| json!({"name": name, "source": format!("./{name}")}));
        sandbox.write(".claude-plugin/marketplace.json", json!({"plugins": plugins}).to_string());
        add(&sandbox, "sea/skills/tides", TIDES);
        add(&sandbox, format!("{second}/skills/tide-times"), TIDES);
        diagnostics(&check(&sandbox, &[]), "overlap")[0]["severity"].clone()
    };
    assert_eq!([severity("sea"), severity("land")], ["critical", "high"]);
}

#[test]
fn installed_skills_are_rivals_only_when_asked_for_and_get_no_findings() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".claude/skills/tides", TIDES);
    add(&sandbox, sandbox.home.join(".claude/skills/high-water"), TIDES);
    add(&sandbox, sandbox.home.join(".gemini/skills/low-water"), TIDES);
    assert!(diagnostics(&check(&sandbox, &[]), "overlap").is_empty());

    let report = check(&sandbox, &["--installed"]);
    assert_eq!(skill_paths(&report), [".claude/skills/tides/SKILL.md"]);
    let [overlap] = diagnostics(&report, "overlap")[..] else { panic!("one overlap: {report:#}") };
    assert!(overlap["message"].as_str().unwrap().contains("`high-water`"));
}

#[test]
fn a_personal_skill_shadows_the_projects_unless_they_are_the_same() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".claude/skills/tides", TIDES);
    add(&sandbox, sandbox.home.join(".claude/skills/tides"), TIDES);
    assert!(diagnostics(&check(&sandbox, &["--installed"]), "duplicate-name").is_empty());

    add(&sandbox, ".claude/skills/tides", &format!("{TIDES} Covers beaches too."));
    let report = check(&sandbox, &["--installed"]);
    let found = diagnostics(&report, "duplicate-name")[0];
    assert_eq!(found["severity"], "critical");
    assert!(found["message"].as_str().unwrap().contains("Claude Code will use that one"));
    assert_eq!(report["skills"][0]["risks"]["F4"], "high");
}

#[test]
fn variables_move_the_personal_folders() {
    let sandbox = Sandbox::with_skills(&[("bread", BREAD)]);
    for folder in [".claude/skills/unused", "one/skills/for-claude", "two/skills/for-codex"] {
        add(&sandbox, sandbox.home.join(folder), TIDES);
    }
    let mut command = sandbox.command(&[]);
    command
        .env("CLAUDE_CONFIG_DIR", sandbox.home.join("one"))
        .env("CODEX_HOME", sandbox.home.join("two"));
    assert_eq!(offered(&mut command), ["bread", "for-claude", "for-codex"]);
}

#[test]
fn only_the_installed_version_of_an_enabled_plugin_counts() {
    let sandbox = Sandbox::with_skills(&[("bread", BREAD)]);
    let plugins = sandbox.home.join(".claude/plugins");
    let shop = plugins.join("cache/shop");
    for folder in [
        "sea/1.9.0/skills/older",
        "sea/1.10.0/skills/newer",
        "sea/1.10.0/docs/stray",
        "sky/1.0.0/skills/clouds",
    ] {
        add(&sandbox, shop.join(folder), TIDES);
    }
    assert_eq!(offered(&mut sandbox.command(&[])), ["bread", "clouds", "newer"]);

    let at = |version: &str| json!([{"installPath": shop.join(version)}]);
    let record = json!({"plugins": {"sea@shop": at("sea/1.9.0"), "sky@shop": at("sky/1.0.0")}});
    sandbox.write(plugins.join("installed_plugins.json"), record.to_string());
    sandbox.write(".claude/settings.json", r#"{"enabledPlugins": {"sky@shop": false}}"#);
    assert_eq!(offered(&mut sandbox.command(&[])), ["bread", "older"]);
}
