//! The embedding model, as the engine and the commands use it.

mod terminal;

use std::sync::{Arc, OnceLock};

use skill_analysis::text::Language;
use skill_analysis::{Config, Embedder, Embedding, ModelChoice, Vector};
use skill_embedding::{Encoder, MULTILINGUAL, Source, Store, table};
pub use skill_embedding::{Error as Unavailable, Progress};

pub use self::terminal::{Meter, for_command};

/// The model that the config asks for.
pub struct Model {
    /// `None` for the built-in table, which answers at once and needs no cache.
    encoder: Option<Encoder>,
    multilingual: bool,
    failure: OnceLock<Unavailable>,
}

/// What an embedder does about a text that isn't cached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Runs the model, and blocks until it is done.
    Compute,
    /// Answers `None` at once.
    CachedOnly,
}

/// The network that the config asks for, or `None` for the built-in table.
pub fn source(config: &Config) -> Option<Source> {
    match (&config.model_path, config.model) {
        (Some(folder), _) => Some(Source::Folder(folder.clone())),
        (None, ModelChoice::Multilingual) => Some(Source::Pinned(&MULTILINGUAL)),
        (None, ModelChoice::English) => None,
    }
}

/// Finds the model, and downloads it if it is a network that isn't on this machine.
pub fn load(
    config: &Config,
    use_cache: bool,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Arc<Model>, Unavailable> {
    let open = |source| Encoder::open(source, Store::from_env(), use_cache, progress);
    Ok(Arc::new(Model {
        encoder: source(config).map(open).transpose()?,
        multilingual: config.model == ModelChoice::Multilingual,
        failure: OnceLock::new(),
    }))
}

impl Model {
    pub fn embedder(self: &Arc<Self>, mode: Mode) -> Arc<dyn Embedder> {
        self.observed_embedder(mode, ())
    }

    /// An embedder that tells `observer` how its work is going.
    pub fn observed_embedder(
        self: &Arc<Self>,
        mode: Mode,
        observer: impl Observer + 'static,
    ) -> Arc<dyn Embedder> {
        Arc::new(ModelEmbedder { model: self.clone(), mode, observer })
    }
}

/// Hears from an embedder, on whichever threads call it.
pub trait Observer: Send + Sync {
    fn progress(&self, _: Progress) {}

    /// The model broke after it was found. From now on it isn't available.
    fn failed(&self, error: &Unavailable) {
        tracing::warn!("going on without the embedding model: {error}");
    }
}

impl Observer for () {}

struct ModelEmbedder<O> {
    model: Arc<Model>,
    mode: Mode,
    observer: O,
}

impl<O: Observer> Embedder for ModelEmbedder<O> {
    fn embed(&self, texts: &[&str]) -> Vec<Option<Arc<Embedding>>> {
        let Model { encoder, failure, .. } = &*self.model;
        let Some(encoder) = encoder else {
            return texts.iter().map(|text| Some(adopt(table::embed(text)))).collect();
        };
        if self.mode == Mode::Compute && self.available() {
            match encoder.embed(texts, &|progress| self.observer.progress(progress)) {
                Ok(all) => return all.into_iter().map(|one| Some(adopt(one))).collect(),
                Err(error) => {
                    failure.get_or_init(|| {
                        self.observer.failed(&error);
                        error
                    });
                }
            }
        }
        texts.iter().map(|text| encoder.cached(text).map(adopt)).collect()
    }

    fn available(&self) -> bool {
        self.model.failure.get().is_none()
    }

    fn is_instant(&self) -> bool {
        self.model.encoder.is_none()
    }

    fn understands(&self, language: Language) -> bool {
        self.available() && (self.model.multilingual || language == Language::English)
    }
}

/// The same embedding, in the engine's types.
fn adopt(embedding: skill_embedding::Embedding) -> Arc<Embedding> {
    let vector = |skill_embedding::Vector { values, scale }| Vector { values, scale };
    let words = embedding.words.into_iter().map(|(span, word)| (span, vector(word))).collect();
    Arc::new(Embedding { sentence: vector(embedding.sentence), words })
}
