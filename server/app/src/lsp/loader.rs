//! Getting the model that the config wants, without ever holding up the server.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use skill_analysis::{Config, Embedder, ModelChoice, NoModel, Semantic};
use tower_lsp::lsp_types::MessageType;

use super::features::status::ModelState;
use super::progress::Progress;
use super::state::Shared;
use crate::io::model::{self, Mode, Model, Observer, Unavailable};

/// A model that is on disk opens within this, which spares a first pass without it.
const OPENING: Duration = Duration::from_millis(50);

pub struct Loader {
    shared: Arc<Shared>,
    wanted: Option<(Semantic, ModelChoice, Option<PathBuf>)>,
    loading: Option<Receiver<Result<Arc<Model>, Unavailable>>>,
    model: Option<Arc<Model>>,
}

impl Loader {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self { shared, wanted: None, loading: None, model: None }
    }

    /// Starts to load the config's model, unless it is the one already asked for.
    pub fn want(&mut self, config: &Config) {
        let wanted = Some((config.semantic, config.model, config.model_path.clone()));
        if wanted == self.wanted {
            return;
        }
        (self.wanted, self.model, self.loading) = (wanted, None, None);
        if config.semantic == Semantic::Off {
            return set_state(&self.shared, ModelState::Off, None);
        }
        set_state(&self.shared, ModelState::Loading, None);
        let (sender, receiver) = mpsc::channel();
        let shared = self.shared.clone();
        let config = config.clone();
        self.loading = Some(receiver);
        std::thread::spawn(move || {
            let progress = Progress::begin(&shared, "Downloading the embedding model (MB)");
            let report = |step| {
                if let model::Progress::Download { done, total } = step {
                    progress.report(done >> 20, total >> 20);
                }
            };
            if sender.send(model::load(&config, !shared.flags.no_cache, &report)).is_ok() {
                shared.update(|state| state.due.look_again());
            }
        });
    }

    /// Whether a model has arrived since the last call.
    pub fn has_changed(&mut self) -> bool {
        let Some(outcome) =
            self.loading.as_ref().and_then(|loading| loading.recv_timeout(OPENING).ok())
        else {
            return false;
        };
        self.loading = None;
        match outcome {
            Ok(model) => {
                set_state(&self.shared, ModelState::Ready, None);
                self.model = Some(model);
            }
            Err(error) => Reporter(self.shared.clone()).failed(&error),
        }
        self.model.is_some()
    }

    /// The embedder that answers from the cache, and the one that runs the model.
    pub fn embedders(&self) -> [Arc<dyn Embedder>; 2] {
        match &self.model {
            Some(model) => [
                model.embedder(Mode::CachedOnly),
                model.observed_embedder(Mode::Compute, Reporter(self.shared.clone())),
            ],
            None => [Arc::new(NoModel), Arc::new(NoModel)],
        }
    }
}

fn set_state(shared: &Shared, model: ModelState, error: Option<String>) {
    shared.update(|state| (state.status.model, state.status.model_error) = (model, error));
}

struct Reporter(Arc<Shared>);

impl Observer for Reporter {
    fn failed(&self, error: &Unavailable) {
        let message =
            format!("no embedding model, so T5 is skipped and scores go by words alone: {error}");
        self.0.tell(MessageType::WARNING, message);
        set_state(&self.0, ModelState::Unavailable, Some(error.to_string()));
    }
}
