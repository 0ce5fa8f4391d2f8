//! The embedding model, as the engine and the commands use it.

mod terminal;

use std::sync::{Arc, OnceLock};

use skill_analysis::text::Language;
use skill_analysis::{Config, Embedder, Embedding, ModelChoice, Vector};
use skill_embedding::{ENGLISH, Encoder, MULTILINGUAL, Pinned, Source, Store};
pub use skill_embedding::{Error as Unavailable, Progress};

pub use self::terminal::{Meter, for_command};

/// The model that the config asks for.
pub struct Model {
    encoder: Encoder,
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

/// The download that stands for a choice of model.
pub fn pinned(choice: ModelChoice) -> &'static Pinned {
    match choice {
        ModelChoice::English => &ENGLISH,
        ModelChoice::Multilingual => &MULTILINGUAL,
    }
}

/// Finds the model, and downloads it if it isn't on this machine. The network itself is loaded
/// later, for the first text that isn't cached.
pub fn load(
    config: &Config,
    use_cache: bool,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Arc<Model>, Unavailable> {
    let source =
        config.model_path.clone().map_or(Source::Pinned(pinned(config.model)), Source::Folder);
    Ok(Arc::new(Model {
        encoder: Encoder::open(source, Store::from_env(), use_cache, progress)?,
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
        if self.mode == Mode::CachedOnly || !self.available() {
            return texts.iter().map(|text| encoder.cached(text).map(adopt)).collect();
        }
        let mut answers = vec![None; texts.len()];
        let progress = |progress| self.observer.progress(progress);
        let outcome = encoder.embed(texts, &progress, &mut |positions, embedding| {
            let embedding = adopt(embedding);
            positions.iter().for_each(|&at| answers[at] = Some(embedding.clone()));
        });
        if let Err(error) = outcome {
            failure.get_or_init(|| {
                self.observer.failed(&error);
                error
            });
        }
        answers
    }

    fn available(&self) -> bool {
        self.model.failure.get().is_none()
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
