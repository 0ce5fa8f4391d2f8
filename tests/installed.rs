//! `installed`, and `--installed` from a folder with no skills.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::report::{BREAD, TIDES};
use crate::support::{Sandbox, repository, skill_text};

const QUILTS: &str = "Designs quilt blocks and works out the fabric to cut. Use for patchwork.";

/// Writes a plugin with these names and descriptions in `folder`.
fn plugin(sandbox: &Sandbox, folder: PathBuf, name: &str, skills: &[(&str, &str)]) -> PathBuf {
    sandbox.write(folder.join(".claude-plugin/plugin.json"), json!({"name": name}).to_string());
    for (name, description) in skills {
        sandbox
            .write(folder.join(format!("skills/{name}/SKILL.md")), skill_text(name, description));
    }
    folder
}

/// Installs a plugin as Claude Code does.
fn install(sandbox: &Sandbox, name: &str, skills: &[(&str, &str)]) {
    let store = sandbox.home.join(".claude/plugins");
    let folder = plugin(sandbox, store.join(format!("cache/shop/{name}/1.0.0")), name, skills);
    let file = store.join("installed_plugins.json");
    let text = std::fs::read_to_string(&file).unwrap_or("{}".into());
    let mut record: Value = serde_json::from_str(&text).unwrap();
    record["plugins"][format!("{name}@shop")] = json!([{"scope": "user", "installPath": folder}]);
    sandbox.write(file, record.to_string());
}

fn personal(sandbox: &Sandbox, name: &str, description: &str) {
    let file = sandbox.home.join(format!(".claude/skills/{name}/SKILL.md"));
    sandbox.write(file, skill_text(name, description));
}

/// `number` skills of about 300 characters, which share no word.
fn fillers(prefix: &str, number: usize) -> Vec<(String, String)> {
    let letter = |at: usize| char::from(b'a' + (at % 26) as u8);
    let filler = |at: usize| {
        let name = format!("{prefix}{}{}", letter(at / 26), letter(at));
        let words = (0..36).map(|word| format!("{name}{}{}", letter(word / 26), letter(word)));
        let description = words.collect_vec().join(" ");
        (name, description)
    };
    (0..number).map(filler).collect()
}

fn borrowed(skills: &[(String, String)]) -> Vec<(&str, &str)> {
    skills.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect()
}

fn claude(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.json(&[&["installed", "--semantic=off"], args].concat())["hosts"][0].take()
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
}

#[test]
fn an_empty_machine_is_a_result() {
    let outcome = Sandbox::new().run(&["installed"]);
    assert!(outcome.code == 0 && outcome.stdout.contains("No host on this machine"));
}

#[test]
fn each_host_has_only_what_it_installed_and_the_projects_own_folder() {
    let sandbox = Sandbox::with_skills(&[("unpublished", QUILTS)]);
    install(&sandbox, "sea", &[("tides", TIDES)]);
    sandbox.write(".claude/skills/bread/SKILL.md", skill_text("bread", BREAD));
    sandbox.write(sandbox.home.join(".codex/skills/quilts/SKILL.md"), skill_text("quilts", QUILTS));
    let report = sandbox.json(&["installed"]);
    let own = |host: &Value| {
        let skills = host["skills"].as_array().unwrap().iter();
        skills.filter(|it| it["kind"] != "built-in").map(|it| it["name"].to_string()).join(" ")
    };
    assert_eq!(column(&report["hosts"], "host"), ["claude-code", "codex"]);
    assert_eq!(own(&report["hosts"][0]), r#""bread" "sea:tides""#);
    assert_eq!(own(&report["hosts"][1]), r#""quilts""#);
}

#[test]
fn a_double_is_advised_away_once_and_a_plugins_own_pairs_are_left_alone() {
    let sandbox = Sandbox::new();
    install(&sandbox, "sea", &[("tides", TIDES), ("quilts", QUILTS), ("patchwork", QUILTS)]);
    personal(&sandbox, "tide-times", TIDES);
    let report = claude(&sandbox, &[]);
    assert_eq!(column(&report["clashes"], "kind"), ["duplicate"]);
    assert_eq!(column(&report["advice"], "name"), ["tide-times"]);

    let settings = format!("{{{}}}", report["setting"].as_str().unwrap());
    sandbox.write(sandbox.home.join(".claude/settings.json"), settings);
    let report = claude(&sandbox, &[]);
    assert_eq!([&report["clashes"], &report["advice"]], [&json!([]); 2]);
}

#[test]
fn the_advice_loses_few_skills_frees_what_it_says_and_fits_one_screen() {
    let sandbox = Sandbox::new();
    for (name, number) in [("big", 55), ("mid", 50), ("top", 45)] {
        install(&sandbox, name, &borrowed(&fillers(name, number)));
    }
    let report = claude(&sandbox, &[]);
    assert!(report["lose_text"].as_array().unwrap().len() > 70);
    let commands = column(&report["advice"], "command");
    assert_eq!(commands, ["claude plugin disable big@shop", "claude plugin disable top@shop"]);
    assert!(sandbox.run(&["installed", "--semantic=off"]).stdout.lines().count() <= 40);

    let settings = json!({"enabledPlugins": {"big@shop": false, "top@shop": false}});
    sandbox.write(sandbox.home.join(".claude/settings.json"), settings.to_string());
    let after = claude(&sandbox, &[]);
    let used = |report: &Value| report["budget"]["used"].as_u64().unwrap();
    let freed = report["advice"].as_array().unwrap().iter().map(|it| it["frees"].as_u64().unwrap());
    assert_eq!(used(&after), used(&report) - freed.sum::<u64>());
    assert_eq!(after["lose_text"], json!([]));
}

#[test]
fn what_never_fires_goes_before_what_is_used() {
    let sandbox = Sandbox::new();
    personal(&sandbox, "tides", &"Tide tables for harbours. ".repeat(39));
    personal(&sandbox, "bread", &"Sourdough loaves and rye. ".repeat(38));
    personal(&sandbox, "quilts", &"Patchwork blocks to sew. ".repeat(2));
    sandbox.write("skill-analyzer.toml", "context-window = 200000\n");
    let call = json!({"type": "tool_use", "id": "t", "name": "Skill", "input": {"skill": "bread"}});
    let records = [
        json!({"type": "user", "message": {"role": "user", "content": "bake a rye loaf"}}),
        json!({"type": "assistant", "message": {"role": "assistant", "content": [call]}}),
    ];
    sandbox.write("sessions/one.jsonl", records.iter().join("\n"));
    let report = claude(&sandbox, &["--transcripts", "sessions"]);
    assert_eq!(report["never_fired"], json!(["quilts", "tides"]));
    assert_eq!(column(&report["advice"], "name"), ["tides"]);
    assert_eq!(column(&report["advice"], "reason"), ["it never fired"]);
}

#[test]
fn vetting_reports_only_what_the_newcomer_does() {
    let sandbox = Sandbox::new();
    install(&sandbox, "sea", &[("tides", TIDES)]);
    personal(&sandbox, "tide-times", TIDES);
    personal(&sandbox, "bread", BREAD);
    let vet = |path: &str| {
        let code = sandbox.run(&["installed", "--semantic=off", path]).code;
        (code, column(&claude(&sandbox, &[path])["clashes"], "kind").join(" "))
    };
    plugin(&sandbox, "craft".into(), "craft", &[("quilts", QUILTS), ("patchwork", QUILTS)]);
    assert_eq!(vet("craft"), (0, String::new()));
    plugin(&sandbox, "bakery".into(), "bakery", &[("loaves", BREAD)]);
    assert_eq!(vet("bakery"), (1, "duplicate".into()));
    sandbox.write("lone/loaves/SKILL.md", skill_text("loaves", BREAD));
    assert_eq!(vet("lone/loaves/SKILL.md"), (1, "duplicate".into()));
    sandbox.write("lone/bread/SKILL.md", skill_text("bread", QUILTS));
    assert_eq!(vet("lone/bread"), (1, "shadows".into()));
    plugin(&sandbox, "newer".into(), "sea", &[("tides", QUILTS)]);
    assert_eq!(vet("newer"), (0, String::new()));

    sandbox.write("empty/notes.txt", "");
    let outcome = sandbox.run(&["installed", "empty"]);
    assert!(outcome.code == 2 && outcome.stderr.contains("no skill or command found in empty"));
}

#[test]
fn vetting_names_what_would_be_pushed_out() {
    let sandbox = Sandbox::new();
    install(&sandbox, "zoo", &borrowed(&fillers("zoo", 40)));
    plugin(&sandbox, "ant".into(), "ant", &borrowed(&fillers("ant", 50)));
    let report = claude(&sandbox, &["ant"]);
    let pushed_out = report["pushed_out"].as_array().unwrap();
    assert!(pushed_out.contains(&json!("zoo:zoobn")) && report["without_room"] == json!([]));
    // Plugins get their room in the order of the settings, where a new one comes last. Only the
    // host's own skills come after it.
    let settings = json!({"enabledPlugins": {"zoo@shop": true}});
    sandbox.write(sandbox.home.join(".claude/settings.json"), settings.to_string());
    assert_eq!(claude(&sandbox, &["ant"])["pushed_out"], json!(["security-review"]));
    let status = |level| sandbox.run(&["installed", "ant", "--semantic=off", level]).code;
    assert_eq!(["--fail-on=high", "--fail-on=medium"].map(status), [0, 1]);
}

#[test]
fn every_command_takes_the_installed_skills_from_an_empty_folder_and_edits_none() {
    let sandbox = Sandbox::new();
    install(&sandbox, "sea", &[("tides", TIDES)]);
    personal(&sandbox, "tide-times", TIDES);
    let file = sandbox.home.join(".claude/skills/tide-times/SKILL.md");
    let text = format!("\u{feff}{}", sandbox.read(&file));
    sandbox.write(&file, &text);
    let transcript = repository().join("fixtures/transcripts/sessions/miss.jsonl");
    let commands: [&[&str]; 13] = [
        &["check", "--fix"],
        &["report"],
        &["report", "--format=html"],
        &["collisions"],
        &["listing"],
        &["rank", "when is high water"],
        &["audit", "tide-times"],
        &["compare", "tide-times", "sea:tides"],
        &["coverage", "tide-times"],
        &["negative", "tide-times"],
        &["test", "tide-times", "--generate"],
        &["review", "tide-times"],
        &["usage", transcript.to_str().unwrap()],
    ];
    for args in commands {
        let outcome = sandbox.run(&[args, &["--installed"]].concat());
        assert!(
            outcome.code < 2 && outcome.stdout.contains("tide-times"),
            "{args:?}: {}",
            outcome.stderr
        );
    }
    sandbox.run(&["rewrite", "tide-times", "--write", "--installed"]);
    sandbox.run(&["test", "tide-times", "--generate", "--write", "--installed"]);
    assert_eq!(sandbox.read(&file), text);
    assert_eq!(file.parent().unwrap().read_dir().unwrap().count(), 1);

    sandbox.run(&["verify", "--installed", "--questions", "questions.json"]);
    assert!(!sandbox.read("questions.json").contains("tide"));
}

#[test]
fn findings_with_installed_skills_are_set_apart() {
    let sandbox = Sandbox::with_skills(&[("a-tides", TIDES), ("quilts", "Quilts.")]);
    personal(&sandbox, "tide-times", TIDES);
    let text = sandbox.run(&["check", "--installed"]).stdout;
    let (own, apart) = text.split_once("With your installed skills").unwrap();
    assert!(
        own.contains("too-short") && !own.contains("tide-times") && apart.contains("[overlap]")
    );
    let report = sandbox.json(&["check", "--installed"]);
    assert_eq!(crate::support::diagnostics(&report, "overlap")[0]["installed"], true);
}
