//! Which files and folders the walk leaves out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use skill_analysis::HostFolder;

use super::{paths, read_text};

/// Folders that tools fill, and nobody keeps skills in.
pub const SKIPPED: [&str; 7] =
    [".git", ".hg", ".jj", ".venv", "__pycache__", "node_modules", "target"];

/// The `.gitignore` files in force in one folder, innermost last.
#[derive(Debug, Clone, Default)]
pub struct Ignores(Vec<Arc<Gitignore>>);

impl Ignores {
    /// Those of the repository around `folder`, which apply before its own.
    pub fn above(folder: &Path, root: &Path) -> Self {
        let top = paths::repository(folder).or(folder.starts_with(root).then_some(root));
        let Some(top) = top else { return Self::default() };
        let above: Vec<_> = folder.ancestors().skip(1).filter(|at| at.starts_with(top)).collect();
        let ignores = above.iter().rev().fold(Self::default(), |all, at| all.with_own(at));
        // A folder that was asked for is wanted, even where all its contents are ignored.
        if ignores.hides(&folder.join("any-skill"), true) { Self::default() } else { ignores }
    }

    /// These, and the `.gitignore` in `folder` if it can be read.
    pub fn with_own(mut self, folder: &Path) -> Self {
        if let Ok((text, _)) = read_text(folder.join(".gitignore")) {
            let mut builder = GitignoreBuilder::new(folder);
            for line in text.lines() {
                // Git, too, passes over a pattern that it can't read.
                _ = builder.add_line(None, line);
            }
            self.0.extend(builder.build().ok().map(Arc::new));
        }
        self
    }

    pub fn hides(&self, path: &Path, is_dir: bool) -> bool {
        let verdicts = self.0.iter().rev().map(|file| file.matched(path, is_dir));
        verdicts.filter(|verdict| !verdict.is_none()).map(|v| v.is_ignore()).next() == Some(true)
    }
}

/// The `exclude` setting: patterns as in a `.gitignore` at the root.
#[derive(Debug, Clone)]
pub struct Excludes {
    patterns: Gitignore,
    /// The folders that have patterns of their own, outermost first.
    own: Vec<(PathBuf, Gitignore)>,
}

impl Excludes {
    pub fn new(root: &Path, patterns: &[String], problems: &mut Vec<String>) -> Self {
        let mut builder = GitignoreBuilder::new(root);
        for pattern in patterns {
            let line = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            if let Err(error) = builder.add_line(None, line.unwrap_or(pattern)) {
                problems.push(format!("exclude: {error}"));
            }
        }
        Self { patterns: builder.build().unwrap_or_else(|_| Gitignore::empty()), own: Vec::new() }
    }

    /// Gives a folder other patterns, which start from its own repository's root.
    pub fn replace_in(&mut self, folder: &Path, patterns: &[String], problems: &mut Vec<String>) {
        let own = Self::new(&paths::find_root(folder), patterns, problems);
        self.own.push((folder.to_owned(), own.patterns));
    }

    /// A host's folder is left out only by a pattern that names it, not by one such as `.*`.
    pub fn hides(&self, path: &Path, is_dir: bool) -> bool {
        let own = self.own.iter().rfind(|(folder, _)| path.starts_with(folder));
        let patterns = own.map_or(&self.patterns, |(_, patterns)| patterns);
        let ignore::Match::Ignore(pattern) = patterns.matched(path, is_dir) else { return false };
        let by_chance = pattern.original().contains(".*");
        !(by_chance && HostFolder::named(paths::name(path)).is_some())
    }
}
