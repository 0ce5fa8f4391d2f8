//! `check --since` and `test --since`: what a change did.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::report::{BREAD, TIDES};
use crate::support::{Outcome, Sandbox, skill_text};
use crate::verify;

const TRAINS: &str =
    "Books rail tickets for a journey. Use when user says: \"plan my trip\", \"next train\".";
const FERRIES: &str =
    "Finds a car ferry to an island. Use when user says: \"plan my trip\", \"next crossing\".";
const QUILTS: &str = "Designs quilt blocks and works out the fabric to cut. Use for patchwork.";

pub fn git(sandbox: &Sandbox, args: &[&str]) -> String {
    let mut command = sandbox.program("git");
    command.args(["-c", "user.name=t", "-c", "user.email=t@example.org"]).args(args);
    for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_NO_LAZY_FETCH"] {
        command.env_remove(name);
    }
    let outcome = Outcome::of(command.env("GIT_CONFIG_NOSYSTEM", "1"));
    assert_eq!(outcome.code, 0, "git {args:?}: {}", outcome.stderr);
    outcome.stdout
}

pub fn committed(sandbox: Sandbox) -> Sandbox {
    if !sandbox.root.join(".git/HEAD").exists() {
        git(&sandbox, &["init", "--initial-branch=main"]);
    }
    git(&sandbox, &["add", "."]);
    git(&sandbox, &["commit", "-m", "Change"]);
    sandbox
}

/// It has two faults already: a shared trigger, and a duplicate.
fn old_library() -> Sandbox {
    committed(Sandbox::with_skills(&[
        ("bread", BREAD),
        ("ferries", FERRIES),
        ("tide-times", TIDES),
        ("tides", TIDES),
        ("trains", TRAINS),
    ]))
}

fn since(sandbox: &Sandbox, revision: &str) -> Value {
    sandbox.json(&["check", "--since", revision])
}

/// The folder and rule of each finding above low.
fn findings(report: &Value) -> Vec<String> {
    let found = report["diagnostics"].as_array().unwrap().iter();
    let label = |found: &Value| {
        let [path, rule] = ["path", "rule"].map(|key| found[key].as_str().unwrap());
        format!("{} {rule}", path.rsplit('/').nth(1).unwrap())
    };
    found.filter(|it| it["severity"] != "low").map(label).sorted().dedup().collect()
}

fn blamed(report: &Value) -> Vec<String> {
    findings(report).iter().map(|it| it.split(' ').next().unwrap().to_owned()).dedup().collect()
}

#[test]
fn a_harmless_change_passes_in_a_library_with_old_faults() {
    let sandbox = old_library();
    assert_eq!(sandbox.run(&["check", "--fail-on=high"]).code, 1);
    assert_eq!(sandbox.run(&["check", "--since=HEAD", "--fail-on=low"]).code, 0);
    sandbox.skill("quilts", QUILTS);
    sandbox.write("skills/tides/SKILL.md", skill_text("tides", TIDES).replace('\n', "\r\n"));
    let report = since(&sandbox, "HEAD");
    assert_eq!(findings(&report), [""; 0]);
    let added = json!([{"path": "skills/quilts/SKILL.md", "name": "quilts", "change": "added"}]);
    assert_eq!(report["since"]["files"], added);
}

#[test]
fn a_new_or_reworded_skill_takes_the_blame_for_its_pair() {
    for name in ["loaves", "ferries"] {
        let sandbox = old_library();
        sandbox.skill(name, BREAD);
        let report = since(&sandbox, "HEAD");
        assert!(findings(&report).contains(&format!("{name} overlap")));
        assert_eq!(blamed(&report), [name]);
        assert_eq!(report["pairs"].as_array().unwrap().len(), 1);
        assert_eq!(sandbox.run(&["check", "--since=HEAD", "--fail-on=high"]).code, 1);
    }
}

#[test]
fn a_renamed_skill_keeps_its_old_findings_old() {
    let sandbox = old_library();
    for name in ["tides", "trains"] {
        fs::remove_dir_all(sandbox.root.join("skills").join(name)).unwrap();
    }
    sandbox.skill("sea-levels", &format!("{TIDES} Quickly."));
    sandbox.skill("railways", TRAINS);
    fs::rename(sandbox.root.join("skills"), sandbox.root.join("library")).unwrap();
    let report = since(&sandbox, "HEAD");
    assert_eq!(findings(&report), [""; 0]);
    let files = report["since"]["files"].as_array().unwrap();
    let former = files.iter().filter_map(|file| file["former_name"].as_str());
    assert_eq!(former.collect_vec(), ["trains", "tides"]);
}

#[test]
fn a_rename_answers_for_the_hand_off_that_it_breaks() {
    let sandbox = old_library();
    sandbox.skill("quilts", &format!("{QUILTS} Do NOT activate for: baking (use bread-maker)."));
    sandbox.skill("bread-maker", "Sets the programme of a bread machine for a kind of dough.");
    let sandbox = committed(sandbox);
    fs::remove_dir_all(sandbox.root.join("skills/bread-maker")).unwrap();
    assert_eq!(findings(&since(&sandbox, "HEAD")), ["quilts unknown-handoff"]);
    sandbox.skill("machine", "Sets the programme of a bread machine for a kind of dough.");
    assert_eq!(findings(&since(&sandbox, "HEAD")), ["machine unknown-handoff"]);
}

#[test]
fn a_deleted_reference_is_a_new_finding() {
    let sandbox = old_library();
    sandbox
        .write("skills/bread/SKILL.md", skill_text("bread", BREAD) + "Run [it](scripts/a.py).\n");
    let script = sandbox.write("skills/bread/scripts/a.py", "");
    let sandbox = committed(sandbox);
    fs::remove_file(script).unwrap();
    assert_eq!(findings(&since(&sandbox, "HEAD")), ["bread broken-reference"]);
}

#[test]
fn a_branch_is_compared_with_the_commit_that_it_left() {
    let sandbox = old_library();
    git(&sandbox, &["branch", "topic"]);
    fs::remove_dir_all(sandbox.root.join("skills/tide-times")).unwrap();
    let sandbox = committed(sandbox);
    git(&sandbox, &["checkout", "topic"]);
    sandbox.skill("loaves", BREAD);
    assert_eq!(blamed(&since(&committed(sandbox), "main")), ["loaves"]);
}

#[test]
fn named_files_are_reported_alone_and_the_first_commit_is_all_new() {
    let sandbox = Sandbox::with_skills(&[("tide-times", TIDES), ("tides", TIDES)]);
    git(&sandbox, &["init"]);
    let report = sandbox.json(&["check", "--since=HEAD", "skills/tides/SKILL.md"]);
    assert_eq!(blamed(&report), ["tides"]);
    assert_eq!(report["since"]["commit"], Value::Null);
}

#[cfg(unix)]
#[test]
fn what_git_ignores_is_unchanged_and_links_stay_in_their_version() {
    let sandbox = old_library();
    sandbox.write(".gitignore", ".claude\n");
    let sandbox = committed(sandbox);
    sandbox.write(".claude/skills/mine/SKILL.md", skill_text("mine", "Short."));
    let link = sandbox.root.join(".claude/skills/bread");
    std::os::unix::fs::symlink("../../skills/bread", link).unwrap();
    assert_eq!(since(&sandbox, "HEAD")["since"]["files"], json!([]));
    sandbox.skill("bread", "Bakes.");
    assert_eq!(findings(&since(&sandbox, "HEAD")), ["bread description-too-short"]);
}

#[test]
fn skills_that_are_pushed_out_of_the_list_are_named() {
    let sandbox = Sandbox::new();
    let add = |name: &str, text: &str| {
        sandbox.write(format!(".claude/skills/{name}/SKILL.md"), skill_text(name, text));
    };
    sandbox.write("skill-analyzer.toml", "context-window = 200000\n");
    add("tides", &"Tide tables for harbours. ".repeat(30));
    git(&sandbox, &["init"]);
    git(&sandbox, &["add", "."]);
    git(&sandbox, &["commit", "-m", "Start"]);
    add("bread", &"Sourdough loaves and rye. ".repeat(39));
    let report = since(&sandbox, "HEAD");
    assert_eq!(
        report["since"]["pushed_out"],
        json!([{"host": "claude-code", "skills": ["tides"]}])
    );
    assert!(findings(&report).contains(&"bread listing-budget".into()));
}

#[test]
fn a_stale_verdict_is_reported_and_its_prediction_fails_nothing() {
    let sandbox = committed(verify::verified());
    sandbox.skill("tides", "Looks up tide times and heights for any harbour. Use for low water.");
    let report = since(&sandbox, "HEAD");
    assert_eq!(findings(&report), [""; 0]);
    let stale = report["since"]["stale_verdicts"].as_array().unwrap();
    assert!(stale.iter().all(|it| it["path"] == "skills/tides/SKILL.md"));
    assert_eq!(stale.iter().filter(|it| it["query"].is_string()).count(), 4);
    assert!(stale.iter().any(|it| it["query"].is_null() && it["skill"] == "currents"));

    assert!(sandbox.json(&["test", "--since=HEAD"])["unverified_failures"].as_u64() > Some(0));
    assert_eq!(sandbox.run(&["test", "--since=HEAD"]).code, 0);
    assert_eq!(sandbox.run(&["test", "--since=HEAD", "--fail-on=any"]).code, 1);
    assert_eq!(sandbox.run(&["verify", "--check"]).code, 1);
}

#[test]
fn a_confirmed_loss_is_on_the_winner_though_another_test_failed_before() {
    const TAKEN: &str = "tide times at Oban";
    let sandbox = committed(verify::verified());
    let unchanged = sandbox.run(&["test", "--since=HEAD"]);
    assert!(unchanged.code == 0 && unchanged.stdout.contains("bears on 0 tests"));

    sandbox.skill("oban", "Knows Oban: its tide times, its shops and its weather.");
    let answer = |question: &Value| {
        let mut answer = verify::answer(question);
        let mut requests = question["requests"].as_array().into_iter().flatten();
        if let Some(at) = requests.position(|request| request == TAKEN) {
            let mut reply: Value = serde_json::from_str(answer["reply"].as_str().unwrap()).unwrap();
            reply[(at + 1).to_string()] = json!("oban");
            answer["reply"] = json!(reply.to_string());
        }
        answer
    };
    verify::record(&sandbox, verify::questions(&sandbox, &[]).iter().map(answer).collect());
    let report = since(&sandbox, "HEAD");
    assert_eq!(blamed(&report), ["oban"]);
    assert!(report["diagnostics"].to_string().contains("goes to `oban` (judged)"));
    let request = &report["since"]["requests"][0];
    let fields = ["path", "query", "former_winner", "winner"].map(|key| &request[key]);
    assert_eq!(fields, ["skills/oban/SKILL.md", TAKEN, "tides", "oban"]);
    assert_eq!(sandbox.run(&["test", "--since=HEAD"]).code, 1);
    assert_eq!(sandbox.json(&["test", "--since=HEAD"])["failed"], 1);
}

#[test]
fn each_trouble_with_git_says_what_to_do() {
    let sandbox = old_library();
    sandbox.skill("quilts", QUILTS);
    let sandbox = committed(sandbox);
    let source = format!("file://{}", sandbox.root.display());
    git(&sandbox, &["branch", "topic"]);
    git(&sandbox, &["config", "uploadpack.allowFilter", "true"]);
    sandbox.skill("bread", QUILTS);
    let sandbox = committed(sandbox);
    git(&sandbox, &["clone", "--depth=1", &source, "../shallow"]);
    git(&sandbox, &["clone", "--filter=blob:none", &source, "../partial"]);
    sandbox.write("../plain/a/SKILL.md", skill_text("a", BREAD));
    for (folder, revision, advice) in [
        (".", "nowhere", "git knows no commit called `nowhere`"),
        (".", "--output=x", "git knows no commit called `--output=x`"),
        ("../shallow", "HEAD~1", "`fetch-depth: 0`"),
        ("../partial", "topic", "try --since origin/topic"),
        ("../partial", "HEAD~1", "If this is a partial clone"),
        ("../plain", "HEAD", "--write-baseline"),
    ] {
        let mut command = sandbox.command(&["check", &format!("--since={revision}")]);
        let outcome = Outcome::of(command.current_dir(sandbox.root.join(folder)));
        assert!(outcome.code == 2 && outcome.stderr.contains(advice), "{}", outcome.stderr);
    }
    let outcome =
        Outcome::of(sandbox.command(&["check", "--since=HEAD"]).env("PATH", &sandbox.home));
    assert!(outcome.stderr.contains("no `git` on PATH"), "{}", outcome.stderr);
}

#[cfg(unix)]
#[test]
fn no_hook_or_filter_runs_and_the_repository_is_left_as_it_was() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = old_library();
    sandbox.write(".gitattributes", "* filter=mine diff=mine\n");
    let sandbox = committed(sandbox);
    let script = format!("#!/bin/sh\ntouch '{}/ran'\n", sandbox.home.display());
    for hook in ["post-checkout", "post-index-change", "reference-transaction"] {
        let file = sandbox.write(format!(".git/hooks/{hook}"), &script);
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let program = sandbox.root.join(".git/hooks/post-checkout");
    for key in ["core.fsmonitor", "filter.mine.clean", "filter.mine.smudge", "diff.mine.textconv"] {
        git(&sandbox, &["config", key, program.to_str().unwrap()]);
    }
    sandbox.skill("ferries", BREAD);
    let state = || {
        let all = ignore::WalkBuilder::new(&sandbox.root).standard_filters(false).build();
        let all = all.map(|found| found.unwrap().into_path());
        all.map(|path| (path.metadata().unwrap().modified().unwrap(), path)).sorted().collect_vec()
    };
    let before = state();
    assert_eq!(blamed(&since(&sandbox, "HEAD")), ["ferries"]);
    assert!(state() == before && !sandbox.home.join("ran").exists());

    git(&sandbox, &["status"]);
    assert!(sandbox.home.join("ran").exists(), "an ordinary git command does run them");
}
