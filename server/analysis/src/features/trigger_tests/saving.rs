//! Where a skill's new trigger tests go, and what that file then reads.

use std::path::PathBuf;

use crate::base::source::Position;
use crate::base::text;
use crate::library::{Entry, EntryKind, SuiteFile};
use crate::syntax::suite::{self, Format, SuiteError};

/// A new trigger-test file, from the skill's folder.
const NEW_FILE: &str = "evals/eval_queries.json";

/// A trigger-test file with cases added.
#[derive(Debug, Clone, PartialEq)]
pub struct Saved {
    /// Relative to the root, as an entry's is.
    pub path: String,
    pub file: PathBuf,
    /// The text that `text` was made from: empty for a new file. A caller must not write over a
    /// file that reads otherwise.
    pub old: String,
    pub text: String,
    /// How many of the cases were new.
    pub added: usize,
    /// The new cases.
    cases: Vec<(String, bool)>,
    skill: String,
}

impl Saved {
    /// What the file should read if it now reads `current`, which another writer may have changed.
    pub fn added_to(&self, current: &str) -> Result<String, String> {
        let format = Format::of(&self.path).unwrap_or(Format::Json);
        suite::add_cases(current, format, &self.skill, &self.cases)
            .map_err(|error| located(&self.path, current, &error))
    }
}

/// The skill's trigger-test file, or a new one, with each of `cases` that no file of its has.
/// The error names the file, the line and the cause.
pub fn add_tests(entry: &Entry, cases: &[(String, bool)]) -> Result<Saved, String> {
    if entry.kind() == EntryKind::Command {
        return Err(format!("{} is a command, and only a skill has trigger tests", entry.path));
    }
    if entry.place.read_only {
        return Err(format!("{} is an installed skill, and is not changed", entry.path));
    }
    if let Some(problem) = problems(entry).next() {
        return Err(problem);
    }
    let known = entry.suites.iter().flat_map(|file| &file.suite).flat_map(|suite| &suite.cases);
    let mut known: Vec<String> = known.map(|case| text::normalise(&case.query)).collect();
    let mut new = cases.to_vec();
    new.retain(|(query, _)| {
        let key = text::normalise(query);
        let is_new = !query.trim().is_empty() && !known.contains(&key);
        known.push(key);
        is_new
    });

    let mut writable =
        entry.suites.iter().filter(|file| file.suite.as_ref().is_ok_and(|suite| suite.can_add));
    let usual = writable.clone().find(|file| file.path.ends_with(NEW_FILE));
    let mut saved = match usual.or(writable.next()) {
        Some(file) => Saved {
            path: file.path.clone(),
            file: file.file.clone(),
            old: file.text.clone(),
            text: String::new(),
            added: new.len(),
            cases: new,
            skill: entry.skill.name.clone(),
        },
        None => Saved {
            path: format!(
                "{}{NEW_FILE}",
                &entry.path[..entry.path.rfind('/').map_or(0, |at| at + 1)]
            ),
            file: entry.file.with_file_name("evals").join("eval_queries.json"),
            old: String::new(),
            text: String::new(),
            added: new.len(),
            cases: new,
            skill: entry.skill.name.clone(),
        },
    };
    saved.text = saved.added_to(&saved.old)?;
    Ok(saved)
}

/// "file:line: cause" for each of a skill's trigger-test files that can't be read.
pub fn problems(entry: &Entry) -> impl Iterator<Item = String> {
    entry.suites.iter().filter_map(|file| {
        let SuiteFile { path, text, suite, .. } = &**file;
        suite.as_ref().err().map(|error| located(path, text, error))
    })
}

fn located(path: &str, text: &str, error: &SuiteError) -> String {
    format!("{path}:{}: {error}", Position::of(text, error.span.start).line + 1)
}
