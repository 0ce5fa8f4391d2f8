//! What a command may write, and what it may show of other files.

use std::fs;
use std::process::Stdio;

use crate::support::{Sandbox, skill_text};

const TIDES: &str = "Looks up tide times for a harbour. Use when someone says \"low tide\".";
/// `check --fix` adds the name.
const NAMELESS: &str = "---\ndescription: Looks up tide times for a harbour.\n---\n";
const SKILL: &str = "skills/tides/SKILL.md";

#[test]
fn no_command_writes_while_the_config_is_broken() {
    let sandbox = Sandbox::new();
    sandbox.write(SKILL, NAMELESS);
    sandbox
        .skill("gales", "Forecasts wind at sea. Use when someone says \"gale\" or \"low tide\".");
    let gales = sandbox.read("skills/gales/SKILL.md");
    sandbox.write("skill-analyzer.toml", "exclude = [\"skills\"]\nprofil = \"strict\"\n");
    for command in [
        "check --fix",
        "check --write-baseline out.json",
        "report --out out.json",
        "test gales --generate --write",
        "rewrite gales --write",
    ] {
        let outcome = sandbox.run(&command.split(' ').collect::<Vec<_>>());
        assert!(outcome.code == 2 && outcome.stderr.contains("skill-analyzer.toml:2"), "{command}");
        assert_eq!(sandbox.read(SKILL), NAMELESS);
        assert_eq!(sandbox.read("skills/gales/SKILL.md"), gales);
        assert!(!sandbox.root.join("out.json").exists(), "{command}");
        assert!(!sandbox.root.join("skills/gales/evals").exists(), "{command}");
    }
}

#[test]
fn only_the_flag_puts_installed_skills_in_a_result_to_share() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/skills/tides/SKILL.md", skill_text("tides", TIDES));
    let personal = skill_text("my-secret", &format!("{TIDES} Also for moorings."));
    sandbox.write(sandbox.home.join(".claude/skills/my-secret/SKILL.md"), personal);
    sandbox.write("skill-analyzer.toml", "installed = true\n");
    assert!(sandbox.run(&["check", "--all"]).stdout.contains("my-secret"));
    for command in ["check -a --format sarif", "check -a --format github", "report --format html"] {
        let mut args: Vec<_> = command.split(' ').collect();
        assert!(!sandbox.run(&args).stdout.contains("my-secret"), "{command}");
        args.push("--installed");
        assert!(sandbox.run(&args).stdout.contains("my-secret"), "{command}");
    }
    sandbox.run(&["check", "--all", "--out", "out.txt"]);
    assert!(!sandbox.read("out.txt").contains("my-secret"));
}

#[test]
fn a_comment_is_not_pulled_into_its_value() {
    let sandbox = Sandbox::new();
    let text = "---\nname: tides\ndescription: Reads tides #TODO shorten\n---\n";
    sandbox.write(SKILL, text);
    sandbox.run(&["check", "--fix"]);
    assert_eq!(sandbox.read(SKILL), text);
}

#[test]
fn tests_saved_by_several_processes_at_once_are_all_kept() {
    let sandbox = Sandbox::with_skills(&[("tides", TIDES)]);
    let runs = (0..6).map(|n| {
        let file = format!("talk-{n}.txt");
        sandbox.write(&file, format!("User: when is low tide at pier {n}?\nAssistant: At noon.\n"));
        let mut command =
            sandbox.command(&["audit", "tides", "--transcript", &file, "--save-test"]);
        command.stdout(Stdio::null()).spawn().unwrap()
    });
    for mut run in runs.collect::<Vec<_>>() {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(sandbox.read("skills/tides/evals/eval_queries.json").matches("pier").count(), 6);
}

#[cfg(unix)]
#[test]
fn a_rewrite_of_a_file_that_changed_while_it_waited_its_turn_is_refused() {
    use std::io::Read;

    let sandbox = Sandbox::with_fixture("example");
    let file = sandbox.root.join("pr-review/SKILL.md");
    let other_writer = fs::File::open(file.parent().unwrap()).unwrap();
    other_writer.lock().unwrap();
    let mut command = sandbox.command(&["rewrite", "pr-review", "--first-response", "--write"]);
    let mut run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The proposal is printed after the skill is read, and before it is written.
    run.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let theirs = skill_text("pr-review", "Reviews pull requests.");
    fs::write(&file, &theirs).unwrap();
    drop(other_writer);
    let stderr = String::from_utf8(run.wait_with_output().unwrap().stderr).unwrap();
    assert!(stderr.contains("changed meanwhile"), "{stderr}");
    assert_eq!(sandbox.read(&file), theirs);
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::{MetadataExt, chown, symlink};
    use std::path::Path;

    use super::*;
    use crate::support::diagnostics;

    fn link(sandbox: &Sandbox, path: &str, target: &Path) {
        let link = sandbox.root.join(path);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(target, link).unwrap();
    }

    #[test]
    fn a_fix_keeps_the_owner() {
        let sandbox = Sandbox::new();
        let file = sandbox.write(SKILL, NAMELESS);
        // Only root can give a file away. For anyone else, the owner to keep is themselves.
        let _ = chown(&file, Some(4321), Some(4321));
        let owner = || fs::metadata(&file).map(|file| (file.uid(), file.gid())).unwrap();
        let before = owner();
        sandbox.run(&["check", "--fix"]);
        assert!(sandbox.read(SKILL).contains("name: tides"));
        assert_eq!(owner(), before);
    }

    #[test]
    fn a_result_goes_outside_by_its_real_path_but_not_through_a_link() {
        let sandbox = Sandbox::with_skills(&[("tides", TIDES)]);
        let outside = sandbox.write(sandbox.home.join("notes.txt"), "mine");
        let hook = sandbox.root.join(".git/hook");
        let absent = sandbox.home.join("absent");
        link(&sandbox, "report.html", &outside);
        link(&sandbox, "skill-baseline.json", &absent);
        link(&sandbox, "out", &sandbox.home);
        link(&sandbox, "hook.txt", &hook);
        for args in [
            ["report", "--out", "report.html"],
            ["check", "--write-baseline", "skill-baseline.json"],
            ["check", "--out", "out/notes.txt"],
            ["check", "--out", "hook.txt"],
        ] {
            let outcome = sandbox.run(&args);
            assert!(outcome.stderr.contains("leads out of the workspace"), "{args:?}");
            assert_eq!(outcome.code, 2);
        }
        assert_eq!(sandbox.read(&outside), "mine");
        assert!(!absent.exists() && !hook.exists());
        assert_eq!(sandbox.run(&["report", "--out", "../home/notes.txt"]).code, 0);
        assert_ne!(sandbox.read(&outside), "mine");
    }

    #[test]
    fn a_linked_in_skill_is_analysed_and_never_changed() {
        let sandbox = Sandbox::new();
        let outside = sandbox.write(sandbox.home.join("tides/SKILL.md"), NAMELESS);
        link(&sandbox, "skills/tides", outside.parent().unwrap());
        assert_eq!(diagnostics(&sandbox.json(&["check"]), "missing-name").len(), 1);
        for path in [".", "skills/tides", SKILL] {
            let outcome = sandbox.run(&["check", "--fix", path]);
            assert!(outcome.stderr.contains("leads out of the workspace"), "{path}");
            assert_eq!(sandbox.read(&outside), NAMELESS);
        }
    }

    #[test]
    fn an_outside_file_that_is_no_skill_is_never_quoted() {
        let sandbox = Sandbox::with_skills(&[("tides", TIDES)]);
        let secret = sandbox.write(sandbox.home.join("keys"), "---\npassword: hunter2\n");
        let cases = r#"[{"query": "hunter2 hunter2", "should_trigger": true}]"#;
        let tests = sandbox.write(sandbox.home.join("other/eval_queries.json"), cases);
        link(&sandbox, "skills/leak/SKILL.md", &secret);
        let token = sandbox.write(sandbox.home.join("token"), "hunter2");
        link(&sandbox, ".claude-plugin/plugin.json", &token);
        link(&sandbox, "skills/tides/evals", tests.parent().unwrap());
        let note = sandbox.write(sandbox.home.join("notes/diary.md"), "hunter2 $1\n");
        link(&sandbox, ".claude/commands", note.parent().unwrap());
        for command in [
            "listing --host claude-code",
            "check --all",
            "check --format json",
            "check --diff",
            "check --fix",
            "review leak",
            "review tides",
            "test tides --generate --write",
        ] {
            let outcome = sandbox.run(&command.split(' ').collect::<Vec<_>>());
            assert!(!(outcome.stdout + &outcome.stderr).contains("hunter2"), "{command}");
        }
        assert_eq!(diagnostics(&sandbox.json(&["check"]), "unreadable").len(), 1);
        assert_eq!(sandbox.read(&secret), "---\npassword: hunter2\n");
        assert_eq!(sandbox.read(&tests), cases);
    }
}
