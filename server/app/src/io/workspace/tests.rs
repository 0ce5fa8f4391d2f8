//! The workspace on a real disk.

use std::fs;

use tempfile::TempDir;

use super::*;

const TESTS: &str = r#"[{"query": "when is low tide?", "should_trigger": true}]"#;

fn skill(description: &str) -> String {
    format!(
        "---\nname: tides\ndescription: {description}\n---\n\nSee [the table](notes/table.md).\n"
    )
}

/// A folder with spaces and brackets in its name.
struct Disk(TempDir);

impl Disk {
    fn with_skills(folders: &[&str]) -> Self {
        let disk = Self(TempDir::with_prefix("my [skills] ").unwrap());
        for folder in folders {
            disk.write(&format!("{folder}/SKILL.md"), &skill("Saved."));
        }
        disk
    }

    fn at(&self, path: &str) -> PathBuf {
        let file = self.0.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        file
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.at(path), text).unwrap();
    }

    #[cfg(unix)]
    fn link(&self, path: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.at(path)).unwrap();
    }

    fn scan_with(&self, folder: &str, config: &Config) -> Workspace {
        Workspace::scan(self.0.path(), &[self.0.path().join(folder)], config)
    }

    fn scan(&self) -> Workspace {
        self.scan_with("", &Config::default())
    }
}

fn skills(workspace: &Workspace) -> Vec<Entry> {
    workspace.entries().into_iter().filter(Entry::is_own_skill).collect()
}

fn folders(workspace: &Workspace) -> Vec<String> {
    skills(workspace).iter().map(|entry| entry.path.replace("/SKILL.md", "")).collect()
}

#[test]
fn ignored_folders_are_left_out_but_a_hosts_skills_never_are() {
    let disk = Disk::with_skills(&[
        ".claude/skills/a",
        ".claude/worktrees/b",
        ".gemini/skills/c",
        "build/d",
        "node_modules/e",
        "skills/f",
        "skills/private",
        "skills/target",
        "target/debug/g",
    ]);
    disk.write(".gitignore", "\u{feff}build/\r\n.claude\r\n");
    disk.write("skills/.gitignore", "private\n");
    disk.write("skills/h/Skill.MD", &skill("Saved."));
    let found =
        [".claude/skills/a", ".gemini/skills/c", "skills/f", "skills/h/Skill.MD", "skills/target"];
    assert_eq!(folders(&disk.scan()), found);
    assert_eq!(folders(&disk.scan_with("build", &Config::default())), ["build/d"]);

    let exclude = [".*", ".gemini", "./skills/**"].map(String::from).into();
    let config = Config { exclude, ..Config::default() };
    assert_eq!(folders(&disk.scan_with("", &config)), [".claude/skills/a"]);
}

#[cfg(unix)]
#[test]
fn one_real_file_is_one_skill_by_any_of_its_paths() {
    let disk = Disk::with_skills(&["skills/tides"]);
    disk.link(".agents/skills", "../skills");
    disk.link(".claude/skills/tides/SKILL.md", "../../../skills/tides/SKILL.md");
    disk.link("skills/tides/up", "..");
    let mut workspace = disk.scan();
    let [entry] = &skills(&workspace)[..] else { panic!("one skill") };
    assert_eq!(entry.path, "skills/tides/SKILL.md");
    assert_eq!(
        entry.place.other_paths,
        [".agents/skills/tides/SKILL.md", ".claude/skills/tides/SKILL.md"]
    );
    assert_eq!(entry.place.hosts, HostSet::of(&[Host::ClaudeCode, Host::Codex]));
    assert_eq!(workspace.problems(), ["skills/tides/up: a link loop; it wasn't followed"]);

    let edited =
        workspace.set_buffer(&disk.at(".agents/skills/tides/SKILL.md"), Some(&skill("Typed.")));
    let edited = edited.unwrap();
    assert_eq!((&edited.file, edited.skill.description()), (&entry.file, Some("Typed.")));
    assert_eq!(skills(&workspace), [edited]);
}

#[cfg(unix)]
#[test]
fn links_that_fan_out_or_point_at_each_other_come_to_an_end() {
    let disk = Disk::with_skills(&["40/tides"]);
    for level in 0..40 {
        disk.link(&format!("{level}/left"), &format!("../{}", level + 1));
        disk.link(&format!("{level}/right"), &format!("../{}", level + 1));
    }
    disk.link("a/to-b", "../b");
    disk.link("b/to-a", "../a");
    assert_eq!(folders(&disk.scan()), ["40/tides"]);
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let disk = Disk::with_skills(&["d"]);
    let pipe = std::process::Command::new("mkfifo").arg(disk.at("a/SKILL.md")).status();
    assert!(pipe.unwrap().success());
    fs::File::create(disk.at("b/SKILL.md")).unwrap().set_len(SKILL_LIMIT + 1).unwrap();
    disk.link("c/SKILL.md", "../gone.md");
    let entries = skills(&disk.scan());
    assert_eq!(
        entries.iter().map(|entry| entry.skill.refusal.as_deref()).collect_vec(),
        [
            Some("it is a pipe, socket or device, not a regular file"),
            Some("it is larger than 4 MiB"),
            Some("it is a link to `../gone.md`, which doesn't exist"),
            None
        ]
    );
}

#[cfg(unix)]
#[test]
fn a_mirror_of_broken_links_is_one_problem() {
    let disk = Disk::with_skills(&["a"]);
    for n in 0..6 {
        disk.link(&format!(".gemini/skills/{n}/SKILL.md"), "moved.md");
    }
    let workspace = disk.scan();
    assert_eq!(folders(&workspace), ["a"]);
    assert_eq!(workspace.problems(), [".gemini/skills: 6 skills link to files that don't exist"]);
}

#[test]
fn a_scan_says_when_the_workspace_is_large() {
    for (count, expected) in [(5, false), (60, true)] {
        let names = (0..count).map(|number| format!("skills/s{number}")).collect_vec();
        let disk = Disk::with_skills(&names.iter().map(String::as_str).collect_vec());
        let is_large = std::cell::Cell::new(false);
        disk.scan().rescan_with(&|| is_large.set(true));
        assert_eq!(is_large.get(), expected);
    }
}

#[test]
fn a_rescan_keeps_what_is_unchanged_and_sees_an_edit_within_one_tick() {
    let disk = Disk::with_skills(&["a", "b"]);
    let mut workspace = disk.scan();
    let before = workspace.entries();
    assert_eq!(before[0].missing, ["notes/table.md"]);

    let modified = fs::metadata(disk.at("b/SKILL.md")).unwrap().modified().unwrap();
    disk.write("b/SKILL.md", &skill("Fixed."));
    fs::File::options()
        .write(true)
        .open(disk.at("b/SKILL.md"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    disk.write("a/notes/table.md", "");
    workspace.rescan();
    let after = workspace.entries();
    assert!(Arc::ptr_eq(&before[0].skill, &after[0].skill));
    assert!(Arc::ptr_eq(&before[0].place, &after[0].place));
    assert_eq!(after[1].skill.description(), Some("Fixed."));
    assert_eq!(after, disk.scan().entries());
    assert!(after[0].missing.is_empty());
}

#[test]
fn a_background_scan_is_adopted_under_newer_buffers() {
    let disk = Disk::with_skills(&["a", "b"]);
    let mut workspace =
        Workspace::empty(disk.0.path(), &[disk.0.path().into()], &Config::default());
    let mut background = workspace.clone();
    let first = workspace.set_buffer(&disk.at("a/SKILL.md"), Some(&skill("Typed."))).unwrap();
    background.rescan();
    workspace.adopt(background);
    assert_eq!(folders(&workspace), ["a", "b"]);
    assert_eq!(workspace.entries()[0], first);
    let closed = workspace.set_buffer(&disk.at("a/SKILL.md"), None).unwrap();
    assert_eq!(closed.skill.description(), Some("Saved."));
}

#[test]
fn a_file_outside_brings_only_the_skills_beside_it() {
    let disk = Disk::with_skills(&["inside/a", "away/b", "away/c", "away/deep/d"]);
    let mut workspace = disk.scan_with("inside", &Config::default());
    workspace.set_buffer(&disk.at("away/b/SKILL.md"), Some(&skill("Typed.")));
    workspace.rescan();
    assert_eq!(folders(&workspace), ["away/b", "away/c", "inside/a"]);
    workspace.set_buffer(&disk.at("away/b/SKILL.md"), None);
    workspace.rescan();
    assert_eq!(folders(&workspace), ["inside/a"]);
}

#[test]
fn trigger_tests_are_attached_from_disk_and_from_buffers() {
    let disk = Disk::with_skills(&["skills/tides"]);
    disk.write("skills/tides/evals/any.json", TESTS);
    disk.write("skills/tides/package.json", r#"{"name": "tides"}"#);
    disk.write("evals/tides.json", TESTS);
    let mut workspace = disk.scan();
    let suites = |entry: &Entry| entry.suites.iter().map(|suite| suite.path.clone()).collect_vec();
    assert_eq!(
        suites(&workspace.entries()[0]),
        ["evals/tides.json", "skills/tides/evals/any.json"]
    );

    workspace.set_buffer(&disk.at("evals/tides.json"), Some("{}"));
    let entry = workspace.set_buffer(&disk.at("skills/tides/new.json"), Some(TESTS)).unwrap();
    assert_eq!(suites(&entry), ["skills/tides/evals/any.json", "skills/tides/new.json"]);
    assert_eq!(workspace.entries(), [entry]);
    assert_eq!(workspace.set_buffer(&disk.at("README.md"), Some("")), None);
}

#[test]
fn a_folder_inside_a_plugin_knows_its_plugin_and_its_side_file() {
    let disk = Disk::with_skills(&["sea/skills/tides"]);
    disk.write("sea/.codex-plugin/plugin.json", r#"{"name": "sea"}"#);
    disk.write(
        "sea/skills/tides/agents/openai.yaml",
        "policy:\n  allow_implicit_invocation: false\n",
    );
    let entries = skills(&disk.scan_with("sea/skills", &Config::default()));
    assert_eq!((entries[0].place.plugin.as_deref(), entries[0].manual_only()), (Some("sea"), true));
}

#[test]
fn only_changes_that_can_alter_an_entry_matter() {
    let disk = Disk::with_skills(&["a"]);
    let workspace = disk.scan();
    assert_eq!(workspace.watched_folders(), [disk.0.path().to_owned(), disk.at("a")]);
    disk.write("a/evals/x.yaml", TESTS);
    disk.write("a/evals/results.json", r#"{"passed": 3}"#);
    disk.write("state.json", TESTS);
    let matters = |path: &str| workspace.matters(&disk.0.path().join(path));
    for path in ["a", "b/skill.md", ".gitignore", "a/evals/x.yaml", "a/notes/table.md"] {
        assert!(matters(path), "{path}");
    }
    for path in ["src/main.rs", "a/SKILL.md~", ".git/index", "node_modules/x/package.json"] {
        assert!(!matters(path), "{path}");
    }
    assert!(matters(".claude-plugin/plugin.json") && matters("a/agents/openai.yaml"));
    assert!(!matters("a/evals/results.json") && !matters("state.json"));
}
