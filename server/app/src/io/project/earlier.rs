//! A project as it was at a git revision.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use skill_analysis::{
    Analysis, Entry, EntryKind, Host, SKILL_FILE, VERDICTS_FILE, may_hold_trigger_tests,
};

use super::{Project, is_checked_file, is_skill_file};
use crate::io::git::{Repository, Revision, Snapshot};
use crate::io::verdicts;
use crate::io::workspace::{self, Workspace};

impl Project {
    /// The same folders at a revision, with that revision's verdicts and today's config.
    pub fn at_revision(&self, name: &str) -> Result<(Revision, Analysis)> {
        ensure!(self.listed.is_empty(), "--since compares SKILL.md files, not a list of skills");
        let repository = Repository::around(&self.root)?;
        for folder in &self.folders {
            ensure!(
                folder.starts_with(&repository.top),
                "--since compares one repository, and {} is outside {}",
                folder.display(),
                repository.top.display()
            );
        }
        let revision = repository.revision(name)?;
        let snapshot = Snapshot::new(&repository, &revision, is_scanned, &self.files_in_use())?;

        let root = snapshot.place_of(&self.root);
        let folders = self.folders.iter().map(|folder| snapshot.place_of(folder)).collect_vec();
        // A folder that is new since the revision was empty then.
        for folder in folders.iter().filter(|folder| !folder.ancestors().any(Path::is_symlink)) {
            _ = fs::create_dir_all(folder);
        }
        let config = self.analysis.config();
        let mut workspace = Workspace::scan(&root, &folders, config);
        let found: FxHashSet<String> = workspace.entries().into_iter().map(|it| it.path).collect();
        // A file that is named on the command line is read even where the config excludes it.
        for entry in self.reported.iter().map(|&id| self.analysis.entry(id)) {
            let file = snapshot.place_of(&entry.file);
            if !found.contains(&entry.path)
                && let Ok((text, _)) = workspace::read_text(&file)
            {
                workspace.set_buffer(&file, Some(&text));
            }
        }
        let mut entries = workspace.entries();
        for Entry { file, missing, .. } in &mut entries {
            // The snapshot has only the files that a scan reads.
            missing.retain(|to| !file.ancestors().any(|folder| snapshot.had(&folder.join(to))));
        }
        let verdicts = verdicts::read(&root).unwrap_or_default();
        let analysis =
            self.analysis.rebuilt(entries, config.clone(), self.analysis.shared_embedder());
        Ok((revision, analysis.with_verdicts(Arc::new(verdicts))))
    }

    /// The files that today's library was read from, by every path to them.
    fn files_in_use(&self) -> FxHashSet<PathBuf> {
        let mut files = vec![verdicts::path(&self.root)];
        let settings = Host::all().filter_map(|host| host.table().settings);
        files.extend(settings.flat_map(|it| it.project).map(|name| self.root.join(name)));
        for entry in self.analysis.checked_ids().map(|id| self.analysis.entry(id)) {
            files.extend([entry.file.clone(), workspace::real_path(&entry.file)]);
            files.extend(entry.place.other_paths.iter().map(|path| self.root.join(path)));
            files.extend(entry.suites.iter().map(|suite| suite.file.clone()));
            if entry.kind() == EntryKind::Skill {
                files.push(entry.file.with_file_name("agents").join("openai.yaml"));
            }
        }
        files.into_iter().collect()
    }
}

/// Whether a scan may read the file at `path`, in a tree that has `all` these paths.
fn is_scanned(path: &Path, all: &FxHashSet<PathBuf>) -> bool {
    let is_beside_skill = all.contains(&path.with_file_name(SKILL_FILE));
    let slashed = path.iter().map(|part| part.to_string_lossy()).join("/");
    is_skill_file(path)
        || is_checked_file(&Path::new("/").join(path))
        || workspace::manifest_kind(path).is_some()
        || [".gitignore", "openai.yaml", VERDICTS_FILE].iter().any(|name| path.ends_with(name))
        || may_hold_trigger_tests(&slashed, is_beside_skill)
}
