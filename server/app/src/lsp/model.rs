//! The embedding model, which may have to be downloaded and may be slow. Nothing waits for it.

use std::path::PathBuf;
use std::sync::Arc;

use skill_analysis::{Config, Embedder, ModelChoice, NoModel, Semantic};
use tower_lsp::lsp_types::MessageType;

use super::editor::Editor;
use super::events::{Event, Events};
use super::features::status::ModelState;
use super::progress::Progress;
use crate::io::model::{self, Mode, Model, Observer, Unavailable};

/// The settings that choose a model.
type Choice = (Semantic, ModelChoice, Option<PathBuf>);

pub enum ModelEvent {
    /// A scan has read this config.
    Wanted(Box<Config>),
    Loaded {
        choice: Choice,
        model: Arc<Model>,
        is_slow: bool,
    },
    Failed(Choice, String),
}

pub struct Models {
    wanted: Option<Choice>,
    pub state: ModelState,
    pub error: Option<String>,
    /// It is a network, not the built-in table, so its vectors must be fetched ahead.
    pub is_slow: bool,
    /// Answers at once: for a slow model, from its cache alone.
    pub instant: Arc<dyn Embedder>,
    /// Runs the model.
    pub computing: Arc<dyn Embedder>,
    editor: Editor,
    events: Events,
    use_cache: bool,
}

impl Models {
    pub fn new(editor: Editor, events: Events, use_cache: bool) -> Self {
        Self {
            wanted: None,
            state: ModelState::Loading,
            error: None,
            is_slow: false,
            instant: Arc::new(NoModel),
            computing: Arc::new(NoModel),
            editor,
            events,
            use_cache,
        }
    }

    /// Takes an event, and says whether it has changed the model.
    pub fn take(&mut self, event: ModelEvent) -> bool {
        match event {
            ModelEvent::Wanted(config) => return self.load(*config),
            ModelEvent::Loaded { choice, model, is_slow }
                if self.wanted.as_ref() == Some(&choice) =>
            {
                let reporter = Reporter { choice, events: self.events.clone() };
                self.state = ModelState::Ready;
                self.is_slow = is_slow;
                self.instant = model.embedder(Mode::CachedOnly);
                self.computing = model.observed_embedder(Mode::Compute, reporter);
            }
            ModelEvent::Failed(choice, error) if self.wanted.as_ref() == Some(&choice) => {
                let message = format!(
                    "no embedding model, so T5 is skipped and scores go by words alone: {error}"
                );
                self.editor.tell(MessageType::WARNING, &message);
                self.go_without(ModelState::Unavailable, Some(error));
            }
            ModelEvent::Loaded { .. } | ModelEvent::Failed(..) => return false,
        }
        true
    }

    /// Starts to load the config's model, unless it is the one already asked for.
    fn load(&mut self, config: Config) -> bool {
        let choice = (config.semantic, config.model, config.model_path.clone());
        if self.wanted.replace(choice.clone()).as_ref() == Some(&choice) {
            return false;
        }
        if config.semantic == Semantic::Off {
            self.go_without(ModelState::Off, None);
            return true;
        }
        self.go_without(ModelState::Loading, None);
        let progress = Progress::begin(&self.editor, "Downloading the embedding model (MB)");
        let events = self.events.clone();
        let use_cache = self.use_cache;
        let is_slow = model::source(&config).is_some();
        std::thread::spawn(move || {
            let report = |step| {
                if let model::Progress::Download { done, total } = step {
                    progress.report((done >> 20) as usize, (total >> 20) as usize);
                }
            };
            events.send(Event::Model(match model::load(&config, use_cache, &report) {
                Ok(model) => ModelEvent::Loaded { choice, model, is_slow },
                Err(error) => ModelEvent::Failed(choice, error.to_string()),
            }));
        });
        true
    }

    fn go_without(&mut self, state: ModelState, error: Option<String>) {
        self.state = state;
        self.error = error;
        self.is_slow = false;
        self.instant = Arc::new(NoModel);
        self.computing = Arc::new(NoModel);
    }
}

/// Tells the event loop of a model that breaks after it was found.
struct Reporter {
    choice: Choice,
    events: Events,
}

impl Observer for Reporter {
    fn failed(&self, error: &Unavailable) {
        self.events.send(Event::Model(ModelEvent::Failed(self.choice.clone(), error.to_string())));
    }
}
