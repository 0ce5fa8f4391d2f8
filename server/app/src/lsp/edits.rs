//! The edits that the server hands to the editor, and the checks that each must pass.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use skill_analysis::{Edit, Encoding, SkillId};
use tower_lsp::lsp_types::*;

use super::convert;
use super::documents::Open;
use super::snapshot::Snapshot;
use crate::io::workspace;

impl Snapshot {
    /// The edit for a fix to skills' frontmatter. It is refused whole if any part is unsafe.
    pub fn fix_edit(&self, edits: &[(SkillId, Edit)]) -> Result<WorkspaceEdit> {
        let by_skill = edits.iter().cloned().into_group_map().into_iter();
        let documents = by_skill.sorted_by_key(|(id, _)| *id);
        let documents = documents.map(|(id, edits)| self.skill_edit(id, &edits));
        Ok(self.workspace_edit(documents.try_collect()?, Vec::new()))
    }

    fn skill_edit(&self, id: SkillId, edits: &[Edit]) -> Result<TextDocumentEdit> {
        if let Some(open) = self.buffer(id) {
            self.check_editable(&open.file)?;
            return Ok(text_edit(open.uri.clone(), Some(open.version), &open.text, edits));
        }
        let entry = self.analysis.entry(id);
        ensure!(!entry.place.read_only, "{} is an installed skill", entry.path);
        // A closed file has no version, so the editor can't tell that an edit to it is stale.
        let text = self.check_editable(&entry.file)?.unwrap_or_default();
        let head = entry.skill.source.head();
        ensure!(text.starts_with(head), "{} has just changed on disk; try again", entry.path);
        let uri = convert::uri(&entry.file).context("the skill has no URI")?;
        Ok(text_edit(uri, None, &text, edits))
    }

    /// The edit that gives an open document a new text.
    pub fn replacement(&self, open: &Open, new: &str) -> Result<WorkspaceEdit> {
        self.check_editable(&open.file)?;
        let edit = Edit::between(&open.text, new);
        let document = text_edit(open.uri.clone(), Some(open.version), &open.text, &[edit]);
        Ok(self.workspace_edit(vec![document], Vec::new()))
    }

    /// Refuses a file that a link puts outside the workspace, and one with invalid bytes, which
    /// saving it would destroy. Gives its text on disk, if it is there.
    pub fn check_editable(&self, file: &Path) -> Result<Option<String>> {
        let name = file.display();
        ensure!(!self.settings.leads_outside(file), "{name} is a link out of the workspace");
        if !file.exists() {
            return Ok(None);
        }
        let (text, encoding) =
            workspace::read_text(file).with_context(|| format!("cannot read {name}"))?;
        if let Some(line) = encoding.invalid_line(&text) {
            bail!("{name}:{line}: {}", Encoding::INVALID_BYTES);
        }
        Ok(Some(text))
    }

    /// Edits to documents and then moves, in the form that the client takes.
    pub fn workspace_edit(
        &self,
        documents: Vec<TextDocumentEdit>,
        moves: Vec<RenameFile>,
    ) -> WorkspaceEdit {
        if !self.abilities.versioned_edits {
            let changes = documents.into_iter().map(|document| {
                let edits = document.edits.into_iter().map(|edit| match edit {
                    OneOf::Left(edit) => edit,
                    OneOf::Right(annotated) => annotated.text_edit,
                });
                (document.text_document.uri, edits.collect())
            });
            return WorkspaceEdit::new(changes.collect());
        }
        let edits = documents.into_iter().map(DocumentChangeOperation::Edit);
        let moves = moves.into_iter().map(ResourceOp::Rename).map(DocumentChangeOperation::Op);
        let operations = DocumentChanges::Operations(edits.chain(moves).collect());
        WorkspaceEdit { document_changes: Some(operations), ..Default::default() }
    }
}

/// Edits to `text`. An open document's carry its version, so that a client refuses stale ones.
pub fn text_edit(uri: Url, version: Option<i32>, text: &str, edits: &[Edit]) -> TextDocumentEdit {
    let edits = edits.iter().map(|edit| {
        let range = convert::file_range(text, &edit.span, version.is_some());
        OneOf::Left(TextEdit::new(range, edit.text.clone()))
    });
    let text_document = OptionalVersionedTextDocumentIdentifier { uri, version };
    TextDocumentEdit { text_document, edits: edits.collect() }
}
