//! The skill that the benchmark types into, and a copy of its workspace in which it has many tests.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use tempfile::TempDir;

pub const DESCRIPTION: &str = "\ndescription: ";

pub struct Workspace {
    pub root: PathBuf,
    /// The skill of median size, among those with an unquoted description.
    pub skill: PathBuf,
}

impl Workspace {
    pub fn new(root: &Path) -> Self {
        let mut skills = unquoted_skills(root);
        skills.sort_by_key(|(_, text)| text.len());
        Self { root: root.to_owned(), skill: skills.swap_remove(skills.len() / 2).0 }
    }

    /// A copy in `folder`, where the skill has `count` trigger tests. Each request is the opening
    /// of another description, and every second one should fire the skill.
    pub fn with_tests(&self, count: usize, folder: &TempDir) -> Self {
        let root = dunce::canonicalize(folder.path()).unwrap();
        let copy_of = |file: &Path| root.join(file.strip_prefix(&self.root).unwrap());
        for file in skill_files(&self.root) {
            write(&copy_of(&file), &fs::read(&file).unwrap());
        }
        let skills = unquoted_skills(&self.root);
        let tests = skills.iter().take(count).enumerate().map(|(at, (_, text))| {
            let description = text.split_once(DESCRIPTION).unwrap().1.lines().next().unwrap();
            let words: Vec<&str> = description.split(' ').take(16).collect();
            json!({"query": words.join(" "), "should_trigger": at % 2 == 0})
        });
        let tests: Vec<_> = tests.collect();
        assert_eq!(tests.len(), count, "too few skills to make the tests from");
        let skill = copy_of(&self.skill);
        write(
            &skill.with_file_name("evals/eval_queries.json"),
            json!(tests).to_string().as_bytes(),
        );
        Self { root, skill }
    }
}

fn skill_files(root: &Path) -> Vec<PathBuf> {
    let found = ignore::Walk::new(root).flatten().map(ignore::DirEntry::into_path);
    let mut files: Vec<_> = found.filter(|file| file.ends_with("SKILL.md")).collect();
    files.sort();
    files
}

/// The skills whose description can be typed into from its start, with their text.
fn unquoted_skills(root: &Path) -> Vec<(PathBuf, String)> {
    let read = |file: PathBuf| {
        let text = fs::read_to_string(&file).ok()?;
        text.split_once(DESCRIPTION)?.1.starts_with(char::is_alphabetic).then_some((file, text))
    };
    skill_files(root).into_iter().filter_map(read).collect()
}

fn write(file: &Path, bytes: &[u8]) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}
