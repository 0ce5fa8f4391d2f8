//! A library, with what is predicted about it.

use std::ops::Deref;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Predictor;
use super::embedding::Embedder;
use super::local::{Fingerprint, Index, Query};
use super::verdicts::Verdicts;
use crate::base::span::Edit;
use crate::library::config::Config;
use crate::library::{Entry, Library, SkillId};
use crate::syntax::skill::Skill;
use crate::syntax::verdicts::VerdictFile;

/// An immutable snapshot, cheap to clone, that derefs to its [`Library`].
///
/// [`Analysis::with`] lays a few changed skills over it, which is how a keystroke is scored and a
/// fix is tried. That keeps the word statistics and install sets; [`Analysis::rebuilt`] redoes them.
#[derive(Clone)]
pub struct Analysis {
    library: Library,
    index: Index,
    embedder: Arc<dyn Embedder>,
    pub(super) verdicts: Verdicts,
}

impl Deref for Analysis {
    type Target = Library;

    fn deref(&self) -> &Library {
        &self.library
    }
}

/// Fingerprints by the name and text that they were made from.
type Fingerprints<'a> = FxHashMap<(&'a str, &'a str), Arc<Fingerprint>>;

impl Analysis {
    /// `entries` are in path order, which makes every result deterministic.
    pub fn new(entries: Vec<Entry>, config: Config, embedder: Arc<dyn Embedder>) -> Self {
        Self::build(entries, config, embedder, Fingerprints::default())
    }

    /// What [`Analysis::new`] gives, with this one's verdicts and reusing its work. The model must be the same.
    pub fn rebuilt(
        &self,
        entries: Vec<Entry>,
        config: Config,
        embedder: Arc<dyn Embedder>,
    ) -> Self {
        let complete = self.ids().filter(|&id| self.has_vectors(id));
        let known = complete.map(|id| (listed(self.skill(id)), self.index.fingerprint(id).clone()));
        Self::build(entries, config, embedder, known.collect())
            .with_verdicts(self.verdict_file().clone())
    }

    fn build(
        entries: Vec<Entry>,
        config: Config,
        embedder: Arc<dyn Embedder>,
        known: Fingerprints<'_>,
    ) -> Self {
        let skills = entries.iter().map(|entry| entry.skill.clone()).collect_vec();
        let skills = skills.iter().map(|skill| skill.as_listed());
        let unknown = skills.clone().filter(|skill| !known.contains_key(&listed(skill)));
        let unknown: Vec<&Skill> = unknown.unique_by(|skill| listed(skill)).collect();
        let (library, built) = rayon::join(
            || Library::new(entries, config),
            || Fingerprint::build(&unknown, &*embedder),
        );
        let built: Fingerprints<'_> = unknown.into_iter().map(listed).zip(built).collect();
        let docs = skills.enumerate().map(|(id, skill)| {
            let fingerprint = known.get(&listed(skill)).unwrap_or_else(|| &built[&listed(skill)]);
            (fingerprint.clone(), library.installs().visibility(id))
        });
        let index = Index::new(docs.collect());
        let verdicts = Verdicts::new(Arc::default(), &library);
        Self { library, index, embedder, verdicts }
    }

    /// This analysis with some skills replaced. Only those whose listed text changed are rescored.
    pub fn with(&self, changes: impl IntoIterator<Item = (SkillId, Entry)>) -> Self {
        let changes = changes.into_iter().collect_vec();
        let mut fingerprints = Vec::new();
        for (id, entry) in &changes {
            let lacks_vectors = self.embedder.available() && !self.has_vectors(*id);
            if listed(&entry.skill) != listed(self.skill(*id)) || lacks_vectors {
                let edited =
                    self.index.fingerprint(*id).edited(entry.skill.as_listed(), &*self.embedder);
                fingerprints.push((*id, Arc::new(edited)));
            }
        }
        let index = if fingerprints.is_empty() {
            self.index.clone()
        } else {
            self.index.with(fingerprints)
        };
        let ids = changes.iter().map(|(id, _)| *id).collect_vec();
        let library = self.library.with(changes);
        let verdicts = self.verdicts.after_edits(&library, &ids);
        Self { library, index, embedder: self.embedder.clone(), verdicts }
    }

    /// This analysis as it would be after a fix's edits.
    pub fn with_edits(&self, edits: &[(SkillId, Edit)]) -> Self {
        self.with(edits.iter().map(|(id, edit)| {
            let skill = Arc::new(self.skill(*id).edited(edit));
            (*id, Entry { skill, ..self.entry(*id).clone() })
        }))
    }

    /// The same analysis, asking another source for the vectors that it needs from now on.
    pub fn with_embedder(&self, embedder: Arc<dyn Embedder>) -> Self {
        Self { embedder, ..self.clone() }
    }

    /// The same analysis, judged by other rule levels and bands.
    pub fn with_config(&self, config: Arc<Config>) -> Self {
        Self { library: self.library.with_config(config), ..self.clone() }
    }

    /// The one source of every answer on who wins a request and which skills overlap.
    pub fn predictor(&self) -> &dyn Predictor {
        self
    }

    /// The local model alone, whatever the verdicts say. An edit makes verdicts stale, so its
    /// effect can only be measured from one prediction to another.
    pub fn local(&self) -> &dyn Predictor {
        &self.index
    }

    /// A query for each text, to try the skill `id` on.
    pub(super) fn queries(&self, id: SkillId, texts: &[&str]) -> Vec<Arc<Query>> {
        self.index.queries(id, texts, &*self.embedder)
    }

    /// The same skills with no verdicts, for work that compares scores before and after an edit.
    pub fn without_verdicts(&self) -> Self {
        self.with_verdicts(Arc::default())
    }

    /// The same skills, with these verdicts in place of any that it had.
    pub fn with_verdicts(&self, file: Arc<VerdictFile>) -> Self {
        Self { verdicts: Verdicts::new(file, &self.library), ..self.clone() }
    }

    /// Whether a skill's scores have every vector that the model can give them.
    pub fn has_vectors(&self, id: SkillId) -> bool {
        self.index.fingerprint(id).is_complete()
    }

    /// Asks `embedder` for the vectors of these skills, so that it has them cached.
    pub fn fetch_vectors(&self, ids: &[SkillId], embedder: &dyn Embedder) {
        Fingerprint::build(
            &ids.iter().map(|&id| self.skill(id).as_listed()).collect_vec(),
            embedder,
        );
    }

    pub fn embedder(&self) -> &dyn Embedder {
        &*self.embedder
    }

    pub fn shared_embedder(&self) -> Arc<dyn Embedder> {
        self.embedder.clone()
    }
}

/// All that a skill's scores depend on.
fn listed(skill: &Skill) -> (&str, &str) {
    (&skill.name, &skill.as_listed().listing)
}
