//! The library and the open documents at one moment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use skill_analysis::{Analysis, Edit, Entry, SkillId, Span};
use tower_lsp::lsp_types::*;

use super::capabilities::Abilities;
use super::convert;

/// An open document.
#[derive(Clone)]
pub struct Open {
    pub uri: Url,
    pub version: i32,
    pub text: Arc<str>,
    /// The skill that the document is, or whose trigger tests it holds.
    pub entry: Option<Entry>,
    pub is_skill: bool,
}

/// Cheap to clone, and free of locks.
#[derive(Clone)]
pub struct Snapshot {
    /// Its embedder answers from the cache only.
    pub analysis: Analysis,
    /// Each skill by its entry's file.
    pub ids: Arc<FxHashMap<PathBuf, SkillId>>,
    /// By the path that the editor opened, which a link can make differ from the entry's.
    pub open: Arc<BTreeMap<PathBuf, Open>>,
    /// False while the library is only one file that hasn't been indexed yet.
    pub indexed: bool,
    pub abilities: Abilities,
}

impl Snapshot {
    /// The skill that an open document belongs to.
    pub fn owner(&self, open: &Open) -> Option<SkillId> {
        self.ids.get(&open.entry.as_ref()?.file).copied()
    }

    /// The skills that open documents belong to.
    pub fn open_ids(&self) -> Vec<SkillId> {
        self.open.values().filter_map(|open| self.owner(open)).unique().collect()
    }

    /// The open documents that belong to a skill.
    pub fn documents(&self, id: SkillId) -> impl Iterator<Item = (&PathBuf, &Open)> {
        let file = &self.analysis.entry(id).file;
        self.open
            .iter()
            .filter(move |(_, open)| open.entry.as_ref().is_some_and(|entry| entry.file == *file))
    }

    /// The skill at a URI, open or not.
    pub fn skill_at(&self, uri: &Url) -> Option<SkillId> {
        let file = convert::path(uri)?;
        self.open
            .get(&file)
            .and_then(|open| self.owner(open))
            .or_else(|| self.ids.get(&file).copied())
    }

    /// A skill's own file, if it is open.
    pub fn buffer(&self, id: SkillId) -> Option<&Open> {
        self.documents(id).map(|(_, open)| open).find(|open| open.is_skill)
    }

    /// A skill's URI, as the client spells it where the file is open.
    pub fn uri(&self, id: SkillId) -> Option<Url> {
        self.buffer(id)
            .map(|open| open.uri.clone())
            .or_else(|| convert::uri(&self.analysis.entry(id).file))
    }

    pub fn range(&self, id: SkillId, span: &Span) -> Range {
        convert::range(&self.analysis.skill(id).source, span, self.buffer(id).is_some())
    }

    pub fn location(&self, id: SkillId, span: &Span) -> Option<Location> {
        Some(Location::new(self.uri(id)?, self.range(id, span)))
    }

    /// Edits to skills, then a folder's renaming. Each open document's edit carries its version,
    /// so that a client refuses one that has gone stale.
    pub fn workspace_edit(
        &self,
        edits: &[(SkillId, Edit)],
        moves: Vec<(&Path, PathBuf)>,
    ) -> Option<WorkspaceEdit> {
        let by_skill =
            edits.iter().into_group_map_by(|(id, _)| *id).into_iter().sorted_by_key(|(id, _)| *id);
        let documents = by_skill.map(|(id, edits)| {
            let edits = edits
                .into_iter()
                .map(|(_, edit)| TextEdit::new(self.range(id, &edit.span), edit.text.clone()));
            Some((self.uri(id)?, self.buffer(id).map(|open| open.version), edits.collect()))
        });
        let renames = moves.into_iter().map(|(old, new)| {
            Some(RenameFile {
                old_uri: convert::uri(old)?,
                new_uri: convert::uri(&new)?,
                options: None,
                annotation_id: None,
            })
        });
        Some(
            self.document_edits(documents.collect::<Option<_>>()?, renames.collect::<Option<_>>()?),
        )
    }

    /// The edit that gives an open document a new text.
    pub fn replacement(&self, open: &Open, new: &str) -> WorkspaceEdit {
        let Edit { span, text } = Edit::between(&open.text, new);
        let edit = TextEdit::new(convert::text_range(&open.text, &span), text);
        self.document_edits(vec![(open.uri.clone(), Some(open.version), vec![edit])], Vec::new())
    }

    fn document_edits(
        &self,
        documents: Vec<(Url, Option<i32>, Vec<TextEdit>)>,
        renames: Vec<RenameFile>,
    ) -> WorkspaceEdit {
        if !self.abilities.versioned_edits {
            return WorkspaceEdit::new(
                documents.into_iter().map(|(uri, _, edits)| (uri, edits)).collect(),
            );
        }
        let edits = documents.into_iter().map(|(uri, version, edits)| {
            let text_document = OptionalVersionedTextDocumentIdentifier { uri, version };
            DocumentChangeOperation::Edit(TextDocumentEdit {
                text_document,
                edits: edits.into_iter().map(OneOf::Left).collect(),
            })
        });
        let renames = renames
            .into_iter()
            .map(|rename| DocumentChangeOperation::Op(ResourceOp::Rename(rename)));
        WorkspaceEdit {
            document_changes: Some(DocumentChanges::Operations(edits.chain(renames).collect())),
            ..Default::default()
        }
    }
}
