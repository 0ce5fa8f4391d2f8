//! The commands that change a file, or open a page.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context as _, Result, anyhow, ensure};
use serde_json::{Value, json};
use skill_analysis::SkillId;
use skill_analysis::rewrite::Rewrite;
use skill_analysis::trigger_tests::draft::Draft;
use skill_analysis::trigger_tests::saving;
use tempfile::TempDir;
use tower_lsp::lsp_types::{MessageType, ShowDocumentParams, Url, WorkspaceEdit};

use super::commands::Call;
use crate::io::files;
use crate::lsp::convert;

/// Where pages are written for the editor to open. Only its owner can read it.
static PAGES: Mutex<Option<TempDir>> = Mutex::new(None);

pub fn remove_pages() {
    PAGES.lock().unwrap_or_else(PoisonError::into_inner).take();
}

fn pages() -> Result<PathBuf> {
    let mut pages = PAGES.lock().unwrap_or_else(PoisonError::into_inner);
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = pages.take().map_or_else(|| builder.prefix("skill-analyzer-").tempdir(), Ok)?;
    Ok(pages.insert(folder).path().to_owned())
}

impl Call {
    /// Writes a Markdown page about a skill, and asks the editor to open it.
    pub(super) fn open_page(&self, id: SkillId, kind: &str, markdown: &str) -> Result<Value> {
        let name = &self.snapshot.analysis.skill(id).name;
        let name: String =
            name.chars().take(64).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let file = pages()?.join(format!("{name}.{kind}.md"));
        files::write(&file, markdown.as_bytes())?;
        let uri = convert::uri(&file).context("the page has no URI")?;
        self.show(uri.clone());
        Ok(json!({"uri": uri}))
    }

    pub(super) fn rewrite(&self, id: SkillId) -> Result<Value> {
        let rewrite = Rewrite::new(&self.snapshot.analysis, id);
        let fix = rewrite.fix();
        if let Some(fix) = &fix {
            self.apply(
                self.snapshot
                    .workspace_edit(&fix.edits, Vec::new())
                    .context("the skill has no URI")?,
            )?;
        }
        let outcome = fix.as_ref().map_or("The description is left as it is", |fix| &fix.title);
        self.shared.tell(MessageType::INFO, format!("{outcome}. {}", rewrite.needs.join(" ")));
        Ok(json!({"changed": fix.is_some()}))
    }

    pub(super) fn draft_tests(&self, id: SkillId) -> Result<Value> {
        let draft = Draft::new(&self.snapshot.analysis, id);
        ensure!(!draft.cases.is_empty(), "{}", draft.needs.join(" "));
        let saved = self.save_tests(id, &draft.labelled())?;
        let caution = "These tests were drawn from descriptions, so passing them proves little: put them in your users' words.";
        self.shared.tell(MessageType::INFO, format!("{caution} {}", draft.needs.join(" ")));
        self.show(serde_json::from_value(saved["uri"].clone())?);
        Ok(saved)
    }

    /// Adds cases to a skill's trigger tests: in the buffer if the file is open, else on disk.
    pub(super) fn save_tests(&self, id: SkillId, cases: &[(String, bool)]) -> Result<Value> {
        // The library may not have caught up with the last test that was saved.
        let mut workspace = self.shared.lock().workspace.clone();
        let file = &self.snapshot.analysis.entry(id).file;
        workspace.rescan();
        let entry = workspace
            .entries()
            .into_iter()
            .find(|entry| entry.file == *file)
            .context("the skill is gone")?;
        let saved = saving::add_tests(&entry, cases).map_err(|error| anyhow!(error))?;
        match self.snapshot.open.get(&saved.file).filter(|_| saved.added > 0) {
            Some(open) => {
                ensure!(
                    open.text.trim() == saved.old.trim(),
                    "{} holds something other than trigger tests",
                    saved.path
                );
                self.apply(self.snapshot.replacement(open, &saved.text))?;
            }
            None => files::save_tests(&saved)?,
        }
        self.shared.update(|state| state.due.disk_changed());
        Ok(json!({"uri": convert::uri(&saved.file), "added": saved.added}))
    }

    fn apply(&self, edit: WorkspaceEdit) -> Result<()> {
        let answer = self.shared.runtime.block_on(self.shared.client.apply_edit(edit))?;
        ensure!(answer.applied, "the editor refused the edit; the file may have changed meanwhile");
        Ok(())
    }

    fn show(&self, uri: Url) {
        if !self.shared.abilities.shows_documents {
            return self.shared.tell(MessageType::INFO, format!("see {uri}"));
        }
        let client = self.shared.client.clone();
        let params =
            ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
        self.shared.runtime.spawn(async move { client.show_document(params).await });
    }
}
