//! `report` and `collisions`, and lists of skills as input.

use std::fs::File;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox, diagnostics, repository, skill_text};
use crate::verify;

pub const TIDES: &str =
    "Looks up tide times for a harbour. Use when someone asks for high or low water.";
pub const BREAD: &str =
    "Suggests sourdough recipes. Use when a baker asks about starters or proofing.";

/// A description that is markup in every format.
pub const ODD: &str = "Reads tide | tables `x` </script><img src=y> [a](http://b) {0}\n::error::z \u{1b}[31m 100%. \
    Use when user says: \"high | </script> \u{1b}[2J water {0} [a](b) 5%\".";

const OFF: &str = "--semantic=off";

fn twins() -> Sandbox {
    Sandbox::with_skills(&[("bread", BREAD), ("tide-times", TIDES), ("tides", TIDES)])
}

fn team() -> Sandbox {
    let (sandbox, list) = (Sandbox::new(), repository().join("tests/page/library.txt"));
    for line in std::fs::read_to_string(list).unwrap().lines().filter(|line| !line.starts_with('#'))
    {
        let (name, description) = line.split_once(": ").unwrap();
        sandbox.skill(name, description);
    }
    sandbox
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn twins_are_a_cluster_and_should_merge() {
    let report = twins().json(&["batch", OFF]);
    let [first, second] = ["skills/tide-times/SKILL.md", "skills/tides/SKILL.md"];
    assert_eq!(report["clusters"][0]["skills"], json!([first, second]));
    assert!(list(&report["clusters"][0]["keywords"]).contains(&json!("tide")));
    assert_eq!(report["conflicts"][0]["advice"]["action"], "MERGE");
    assert_eq!(report["top_edits"][0]["merge"], json!({"from": second, "into": first}));
    assert_eq!(report["heatmap"]["cells"], json!([[0, 1, report["conflicts"][0]["overlap"]]]));

    let healths = list(&report["skills"]).iter().map(|skill| skill["health"].as_f64().unwrap());
    assert!((healths.sum::<f64>() / 3.0 - report["health"].as_f64().unwrap()).abs() < 0.01);
}

#[test]
fn copies_count_once() {
    let sandbox = twins();
    let alone = sandbox.json(&["report", OFF]);
    // This host has no skills of its own to join the list.
    sandbox.write(".cursor/skills/tides/SKILL.md", skill_text("tides", TIDES));
    let mirrored = sandbox.json(&["report", OFF]);
    assert_eq!(
        (&mirrored["totals"]["skills"], &mirrored["totals"]["files"]),
        (&json!(3), &json!(4))
    );
    for key in ["health", "clusters", "heatmap"] {
        assert_eq!(mirrored[key], alone[key], "{key}");
    }
    assert_eq!(sandbox.json(&["collisions", OFF])["total_descriptions_analyzed"], 3);
}

#[test]
fn making_the_top_edits_raises_health_as_predicted_and_breaks_up_clusters() {
    let sandbox = team();
    let before = sandbox.json(&["report", OFF]);
    sandbox.write("old.json", before.to_string());
    let edits = list(&before["top_edits"]);
    assert_eq!(edits.len(), 5);
    for edit in edits {
        for change in list(&edit["changes"]) {
            let (path, lines) = (text(&change["path"]), &change["lines"]);
            let old = sandbox.read(path);
            assert!(old.contains(text(&lines["before"])), "{change}");
            sandbox.write(path, old.replacen(text(&lines["before"]), text(&lines["after"]), 1));
        }
        if let Some(path) = edit["merge"]["from"].as_str() {
            std::fs::remove_file(sandbox.root.join(path)).unwrap();
        }
    }
    let after = sandbox.json(&["report", OFF, "--against", "old.json"]);
    let [old, predicted, new] = [&before["health"], &edits[4]["health_after"], &after["health"]]
        .map(|it| it.as_f64().unwrap());
    assert!(predicted > old + 5.0 && (new - predicted).abs() < 3.0, "{old} {predicted} {new}");
    let clustered = |report: &Value| report["totals"]["clustered_skills"].as_u64().unwrap();
    assert!(clustered(&after) < clustered(&before));

    assert_eq!(after["comparison"]["health_before"], before["health"]);
    assert!(list(&after["comparison"]["pairs"]).iter().any(|pair| pair["after"].is_null()));
    let table =
        sandbox.run(&["report", OFF, "--against", "old.json", "--format", "markdown"]).stdout;
    assert!(
        table.contains(&format!("| Health | {old:.2} | {new:.2} | \\{:+.2} |", new - old)),
        "{table}"
    );
}

#[test]
fn an_edit_that_needs_quotes_is_shown_as_yaml() {
    let sandbox = Sandbox::new();
    for (name, description) in [
        (
            "tides",
            r#"Looks up tide times for a harbour. Use when user says "low tide", "plan my trip", "high water"."#,
        ),
        (
            "trains",
            r#"Books rail tickets for a journey. Use when user says "next train", "plan my trip", "book a seat"."#,
        ),
    ] {
        sandbox.write(
            format!("{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {description}\n---\n"),
        );
    }
    let report = sandbox.json(&["report", OFF]);
    let yaml = text(&report["top_edits"][0]["changes"][0]["lines"]["after"]);
    assert!(yaml.starts_with("description: ") && yaml.contains("for: "), "{yaml}");
    for format in ["text", "markdown"] {
        let shown = sandbox.run(&["report", OFF, "--format", format]).stdout;
        assert!(yaml.lines().all(|line| shown.contains(line)), "{shown}");
    }
}

#[test]
fn against_names_a_file_that_is_no_report() {
    let sandbox = twins();
    sandbox.write("check.json", sandbox.json(&["check", OFF]).to_string());
    let outcome = sandbox.run(&["report", OFF, "--against", "check.json"]);
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains("check.json is not the output of `report --format json`"));
}

#[test]
fn against_reads_a_page_and_follows_a_root_that_moved() {
    let sandbox = twins();
    sandbox.run(&["report", OFF, "--format", "html", "--out", "old.html"]);
    let report = sandbox.json(&["report", OFF, "--root", "skills", "--against", "old.html"]);
    assert_eq!(report["library"]["name"], "skills");
    assert_eq!(report["skills"][0]["path"], "bread/SKILL.md");
    for key in ["warnings", "pairs", "skills"] {
        assert_eq!(report["comparison"][key], json!([]), "{key}");
    }

    sandbox.write("other.html", "<!doctype html><p>Hello");
    let outcome = sandbox.run(&["report", OFF, "--against", "other.html"]);
    assert!(outcome.code == 2 && outcome.stderr.contains("other.html is not the output"));
}

#[test]
fn against_warns_of_another_library() {
    let sandbox = team();
    sandbox.write("old.json", twins().json(&["report", OFF]).to_string());
    let compare = || sandbox.run(&["report", OFF, "--against", "old.json", "--format=json"]);
    let outcome = compare();
    assert!(outcome.stderr.contains("no skill in common"), "{}", outcome.stderr);
    let comparison = &outcome.json()["comparison"];
    assert_eq!((list(&comparison["warnings"]).len(), &comparison["pairs"]), (1, &json!([])));

    sandbox.skill("bread", BREAD);
    assert!(compare().stderr.contains("only 1 skill in common, of 3 then and 27 now"));
}

#[test]
fn a_failure_is_a_hint_until_it_is_judged() {
    let failure = |report: &Value, query: &str| {
        let found = list(&report["failures"]).iter().find(|failure| failure["query"] == query);
        found.map(|failure| json!([failure["evidence"], failure["verified"]]))
    };
    let sandbox = verify::harbour();
    let report = sandbox.json(&["report"]);
    assert_eq!(failure(&report, verify::OBLIQUE), Some(json!(["predicted", false])));
    let shown = sandbox.run(&["report"]).stdout;
    assert!(shown.contains("0 failing, and 1 unverified hint"), "{shown}");
    assert!(!shown.contains("Trigger tests that fail"), "{shown}");

    let sandbox = verify::verified();
    let report = sandbox.json(&["report"]);
    assert_eq!(failure(&report, verify::OBLIQUE), None);
    assert_eq!(failure(&report, verify::LOST), Some(json!(["judged", true])));
    assert_eq!(report["verified"]["tests_judged"], 4);
    let shown = sandbox.run(&["report"]).stdout;
    assert!(shown.contains("which goes to `currents` (judged)."), "{shown}");
}

#[test]
fn every_format_is_the_same_each_time() {
    let sandbox = team();
    for format in ["text", "markdown", "json", "html"] {
        let run = || sandbox.run(&["report", OFF, "--format", format]).stdout;
        assert!(run() == run(), "{format}");
    }
}

#[test]
fn it_fails_only_when_asked_to_and_never_scores_an_empty_folder() {
    let sandbox = twins();
    assert_eq!(sandbox.run(&["report", OFF]).code, 0);
    assert_eq!(sandbox.run(&["report", OFF, "--fail-on", "high"]).code, 1);
    for command in ["report", "collisions"] {
        let outcome = Sandbox::new().run(&[command, OFF]);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (2, ""));
    }
}

#[test]
fn a_skills_text_stays_text() {
    let sandbox = Sandbox::new();
    for (folder, name) in [("a", "a|</script>`\u{1b}[1m"), ("b", "b\n# <b>")] {
        sandbox
            .write(format!("{folder}/SKILL.md"), skill_text(&Value::from(name).to_string(), ODD));
    }
    let show = |args: &[&str]| {
        Outcome::of(sandbox.command(args).arg(OFF).env("CLICOLOR_FORCE", "1")).stdout
    };
    for terminal in [show(&["report"]), show(&["collisions"])] {
        assert!(terminal.contains("</script>") && !terminal.contains("\u{1b}[2J"));
    }
    let markdown = show(&["report", "--format", "markdown"]);
    assert!(markdown.contains(r"high \| \</script\>"), "{markdown}");
    // The heatmap is an indented block, in which nothing is markup.
    for line in markdown.lines().filter(|line| !line.starts_with("    ") || line.contains(" - ")) {
        assert!(!line.replace(r"\<", "").contains(['<', '\u{1b}']), "{line}");
    }
    let html = show(&["report", "--format", "html"]);
    assert_eq!((html.matches("</script>").count(), html.matches("<img").count()), (2, 0));
}

#[test]
fn output_grows_in_step_with_the_skills_when_all_are_the_same() {
    let size = |skills: usize, command: &str| {
        let sandbox = Sandbox::new();
        // Names of lone digits, which say nothing that could tell the skills apart.
        let name = |number: usize| number.to_string().chars().join("-");
        let line = |number| format!("tides-{}: {TIDES} Trigger with \"low tide\".\n", name(number));
        sandbox.write("list.txt", (1000..1000 + skills).map(line).collect::<String>());
        sandbox.json(&[command, "list.txt", OFF]).to_string().len()
    };
    for command in ["report", "collisions"] {
        assert!(size(400, command) < size(100, command) * 5, "{command}");
    }
}

#[test]
fn collisions_lists_classed_pairs_by_plugin_from_standard_input() {
    let sandbox = Sandbox::new();
    let lines = format!("[sea] tides: {TIDES}\r\n\r\n[port] tides: {TIDES}\r\nbread: {BREAD}\r\n");
    let input = File::open(sandbox.write("list.txt", lines)).unwrap();
    let outcome =
        Outcome::of(sandbox.command(&["collisions", "-", OFF, "--format=json"]).stdin(input));
    let found = outcome.json();
    assert_eq!((outcome.code, &found["total_descriptions_analyzed"]), (0, &json!(3)));
    let [collision] = list(&found["collisions"]) else { panic!("one collision: {found}") };
    let fields = ["skill_a", "skill_b", "classification"].map(|key| text(&collision[key]));
    assert_eq!(fields, ["sea/tides", "port/tides", "DUPLICATE"]);
    assert!(text(&collision["note"]).ends_with("It takes both plugins installed."));

    let report = sandbox.json(&["check", "list.txt", OFF]);
    assert_eq!(diagnostics(&report, "duplicate-name").len(), 0);
}

#[test]
fn collisions_is_an_empty_list_when_there_are_none() {
    let sandbox = Sandbox::with_skills(&[("bread", BREAD), ("tides", TIDES)]);
    assert_eq!(sandbox.json(&["collisions", OFF])["collisions"], json!([]));
}

#[test]
fn inside_a_skills_folder_and_no_repository_its_siblings_are_rivals() {
    let sandbox = twins();
    std::fs::remove_dir(sandbox.root.join(".git")).unwrap();
    for path in [&["SKILL.md"][..], &["."], &[]] {
        let mut command = sandbox.command(&["check", OFF, "--format=json"]);
        command.args(path).current_dir(sandbox.root.join("skills/tides"));
        let report = Outcome::of(&mut command).json();
        let [found] = diagnostics(&report, "overlap")[..] else { panic!("one overlap: {report}") };
        assert_eq!(found["related"][0]["path"], "tide-times/SKILL.md");
    }
}

#[test]
fn findings_point_into_a_list() {
    let tides =
        "Reads 潮汐 tables for a harbour. Use when user says: \"low tide\", \"plan my trip\".";
    let trains =
        "Books rail tickets for a journey. Use when user says: 'next train', 'plan my trip'.";
    let skills = json!({"skills": [
        {"name": "tides", "description": tides}, {"description": trains, "name": "trains"},
    ]});
    let sandbox = Sandbox::new();
    for (file, content) in [
        ("list.txt", format!("# Ours\n[sea] tides: {tides}\n\n[sea] trains: {trains}")),
        ("manifest.json", format!("{skills:#}")),
        ("minified.json", skills.to_string()),
    ] {
        sandbox.write(file, &content);
        let report = sandbox.json(&["check", file, OFF]);
        let found = diagnostics(&report, "duplicate-trigger");
        assert_eq!(found.len(), 2, "{file}");
        for finding in found {
            let at =
                |end: &str, key: &str| finding["range"][end][key].as_u64().unwrap() as usize - 1;
            let line = content.lines().nth(at("start", "line")).unwrap().chars();
            let underlined: String =
                line.take(at("end", "column")).skip(at("start", "column")).collect();
            assert_eq!((text(&finding["file"]), underlined.as_str()), (file, "plan my trip"));
        }
        assert_eq!(diagnostics(&report, "file-name").len(), 0);
    }
}

#[test]
fn a_malformed_item_gets_its_place_and_cause_and_the_rest_go_on() {
    let sandbox = Sandbox::new();
    let good = json!({"name": "tides", "description": TIDES});
    for (file, content, error, analysed) in [
        ("a.txt", format!("tides: {TIDES}\n  just words"), "a.txt:2:3: there is no colon", true),
        (
            "b.json",
            format!("{{\"skills\": [{good},\n {{\"name\": 4}}]}}"),
            "b.json:2:11: `name` must be a string",
            true,
        ),
        (
            "c.json",
            format!("{{\"skills\": [{good},\n7]}}"),
            "c.json:2:1: a skill must be an object",
            true,
        ),
        (
            "d.json",
            "{\"skills\": [\n{\"name\" 1}]}".into(),
            "d.json:2:9: not a manifest: expected `:`",
            false,
        ),
        ("e.json", "{}".into(), "missing field `skills`", false),
        ("f.txt", "\n".into(), "no skills found in f.txt", false),
    ] {
        sandbox.write(file, content);
        let outcome = sandbox.run(&["collisions", file, OFF]);
        assert!(outcome.stderr.contains(error), "{}", outcome.stderr);
        assert_eq!((outcome.code, outcome.stdout.contains("among 1 description")), (2, analysed));
    }
    assert!(sandbox.run(&["check", "a.txt", "--fix", OFF]).stderr.contains("not a list of skills"));
}
