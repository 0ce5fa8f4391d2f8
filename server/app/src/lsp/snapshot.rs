//! The library and the open documents at one moment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use skill_analysis::{Analysis, Embedder, Entry, NoModel, SkillId, Span};
use tower_lsp::lsp_types::{Location, Range, Url};

use super::capabilities::Abilities;
use super::convert;
use super::documents::Open;
use super::settings::Settings;
use crate::io::workspace::{Workspace, real_path};

/// Each skill by its entry's file.
pub type Ids = FxHashMap<PathBuf, SkillId>;

/// Cheap to clone, and never changed by the event loop.
#[derive(Clone)]
pub struct Snapshot {
    /// Its embedder never waits for a slow model.
    pub analysis: Analysis,
    pub ids: Arc<Ids>,
    /// In the order that they were last edited.
    pub open: Arc<[Arc<Open>]>,
    pub workspace: Arc<Workspace>,
    pub settings: Arc<Settings>,
    /// The embedder that runs the model, however long that takes.
    pub computing: Arc<dyn Embedder>,
    /// False while the library is empty, or is only one file that hasn't been indexed yet.
    pub indexed: bool,
    pub abilities: Abilities,
}

impl Snapshot {
    /// This snapshot, for work that may wait for the model.
    pub fn with_model(mut self) -> Self {
        self.analysis = self.analysis.with_embedder(self.computing.clone());
        self
    }

    /// This snapshot, with the config of the folder that a skill is in.
    pub fn for_skill(&self, id: SkillId) -> Self {
        let mut snapshot = self.clone();
        if let Some(config) = self.settings.own_config(&self.analysis.entry(id).file) {
            snapshot.analysis = self.analysis.with_config(config);
        }
        snapshot
    }

    /// The library as one document sees it, and the skill that it belongs to. The skill has that
    /// document's text, and edits to it go there. One that isn't indexed is in a library alone.
    pub fn for_document(&self, open: &Arc<Open>) -> Option<(Self, SkillId)> {
        let entry = open.entry.as_ref()?;
        let Some(id) = self.owner(open) else {
            let config = self.analysis.config().clone();
            let alone = Self {
                analysis: Analysis::new(vec![entry.clone()], config, Arc::new(NoModel)),
                ids: Arc::new(Ids::from_iter([(entry.file.clone(), 0)])),
                open: Arc::new([open.clone()]),
                indexed: false,
                ..self.clone()
            };
            return Some((alone.for_skill(0), 0));
        };
        let mut snapshot = self.for_skill(id);
        if open.is_skill && self.buffer(id).is_some_and(|latest| latest.uri != open.uri) {
            let own = Entry {
                skill: entry.skill.clone(),
                missing: entry.missing.clone(),
                ..self.analysis.entry(id).clone()
            };
            snapshot.analysis = snapshot.analysis.with([(id, own)]);
            let others = self.open.iter().filter(|other| other.uri != open.uri);
            snapshot.open = others.chain([open]).cloned().collect();
        }
        Some((snapshot, id))
    }

    /// As [`for_document`](Self::for_document), for a skill that need not be open.
    pub fn for_uri(&self, uri: &Url) -> Option<(Self, SkillId)> {
        if let Some(open) = self.document(uri).filter(|open| self.owner(open).is_some()) {
            return self.for_document(open);
        }
        let id = *self.ids.get(&convert::path(uri)?)?;
        Some((self.for_skill(id), id))
    }

    /// The open document at a URI, however that is spelt.
    pub fn document(&self, uri: &Url) -> Option<&Arc<Open>> {
        let file = convert::path(uri)?;
        let as_spelt = self.open.iter().find(|open| open.uri == *uri);
        as_spelt.or_else(|| self.open.iter().rfind(|open| open.file == file))
    }

    /// The open document for a file, by any path to it.
    pub fn document_of_file(&self, file: &Path) -> Option<&Open> {
        let mut namesakes =
            self.open.iter().filter(|open| open.file.file_name() == file.file_name());
        namesakes.rfind(|open| real_path(&open.file) == real_path(file)).map(Arc::as_ref)
    }

    /// The skill that an open document belongs to.
    pub fn owner(&self, open: &Open) -> Option<SkillId> {
        self.ids.get(&open.entry.as_ref()?.file).copied()
    }

    /// The skills that open documents belong to, the last edited first.
    pub fn open_ids(&self) -> Vec<SkillId> {
        self.open.iter().rev().filter_map(|open| self.owner(open)).unique().collect()
    }

    /// The open document whose text a skill has.
    pub fn buffer(&self, id: SkillId) -> Option<&Open> {
        let file = &self.analysis.entry(id).file;
        let is_of_skill = |open: &Open| open.entry.as_ref().is_some_and(|own| own.file == *file);
        self.open.iter().map(Arc::as_ref).rfind(|open| open.is_skill && is_of_skill(open))
    }

    /// A skill's URI, as the client spells it where the file is open.
    pub fn uri(&self, id: SkillId) -> Option<Url> {
        match self.buffer(id) {
            Some(open) => Some(open.uri.clone()),
            None => self.closed_uri(id),
        }
    }

    /// A skill's URI as the server spells it. A skill with no file has none.
    pub fn closed_uri(&self, id: SkillId) -> Option<Url> {
        convert::uri(&self.analysis.entry(id).file)
    }

    pub fn range(&self, id: SkillId, span: &Span) -> Range {
        convert::range(&self.analysis.skill(id).source, span, self.buffer(id).is_some())
    }

    pub fn location(&self, id: SkillId, span: &Span) -> Option<Location> {
        Some(Location::new(self.uri(id)?, self.range(id, span)))
    }
}
