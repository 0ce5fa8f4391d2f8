//! A temporary workspace, and the binary run inside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_skill-analyzer");

/// The text of a `SKILL.md`.
pub fn skill_text(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {}\n---\n\n# {name}\n", Value::from(description))
}

pub fn repository() -> PathBuf {
    dunce::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap()
}

/// A workspace and an empty home folder. Only the model's cache is shared with the machine.
pub struct Sandbox {
    pub root: PathBuf,
    pub home: PathBuf,
    _folder: TempDir,
}

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(folder.path()).unwrap();
        let [root, home] = ["project", "home"].map(|name| base.join(name));
        fs::create_dir_all(root.join(".git")).unwrap();
        fs::create_dir(&home).unwrap();
        Self { root, home, _folder: folder }
    }

    /// A workspace with these names and descriptions under `skills/`.
    pub fn with_skills(skills: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        for (name, description) in skills {
            sandbox.skill(name, description);
        }
        sandbox
    }

    /// A workspace that is a copy of one folder of `fixtures`.
    pub fn with_fixture(name: &str) -> Self {
        let (sandbox, source) = (Self::new(), repository().join("fixtures").join(name));
        for found in ignore::WalkBuilder::new(&source).standard_filters(false).build() {
            let file = found.unwrap().into_path();
            if file.is_file() {
                sandbox.write(file.strip_prefix(&source).unwrap(), fs::read(&file).unwrap());
            }
        }
        sandbox
    }

    pub fn skill(&self, name: &str, description: &str) -> PathBuf {
        self.write(format!("skills/{name}/SKILL.md"), skill_text(name, description))
    }

    /// Writes a file, by its path from the root or an absolute one.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, content).unwrap();
        file
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// A program, set to run in the workspace with the empty home folder.
    pub fn program(&self, program: &str) -> Command {
        let cache = std::env::var_os("SKILL_ANALYZER_CACHE")
            .map_or_else(|| dirs::cache_dir().unwrap().join("skill-analyzer"), PathBuf::from);
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null()).env("SKILL_ANALYZER_CACHE", cache);
        command.env("HOME", &self.home).env("USERPROFILE", &self.home);
        for name in [
            "CLAUDE_CONFIG_DIR",
            "CODEX_HOME",
            "XDG_CONFIG_HOME",
            "CLICOLOR_FORCE",
            "SKILL_ANALYZER_WITH",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    /// Runs a command with `--format json`, which must end with status 0 or 1.
    pub fn json(&self, args: &[&str]) -> Value {
        let outcome = Outcome::of(self.command(args).args(["--format", "json"]));
        assert!(outcome.code < 2, "{args:?}: {}", outcome.stderr);
        outcome.json()
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}", self.stderr))
    }
}

/// The diagnostics of one rule in the JSON of `check`.
pub fn diagnostics<'a>(report: &'a Value, rule: &str) -> Vec<&'a Value> {
    report["diagnostics"].as_array().unwrap().iter().filter(|found| found["rule"] == rule).collect()
}
