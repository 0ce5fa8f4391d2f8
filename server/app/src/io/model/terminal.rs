//! The model in a command: `--semantic`, and progress on standard error.

use std::io::{self, IsTerminal};
use std::process;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use skill_analysis::{Config, Embedder, NoModel, Semantic};

use super::{Mode, Observer, Progress, Unavailable, load};
use crate::io::output::{self, Status};

/// A call for fewer new texts is brief, and its bar would only disturb its caller's.
const MANY_TEXTS: u64 = 100;
const REQUIRED: &str = "the embedding model is required";

/// The embedder that `config.semantic` asks for. With `auto`, a model that can't be had is a
/// warning; with `required`, an error.
pub fn for_command(config: &Config, use_cache: bool) -> Result<Arc<dyn Embedder>> {
    if config.semantic == Semantic::Off {
        return Ok(Arc::new(NoModel));
    }
    let meter = Meter::default();
    let loaded = load(config, use_cache, &|progress| meter.show(progress));
    meter.clear();
    let required = config.semantic == Semantic::Required;
    match loaded {
        Ok(model) => Ok(model.observed_embedder(Mode::Compute, Terminal { meter, required })),
        Err(error) if required => Err(error).context(REQUIRED),
        Err(error) => {
            warn_of_absence(&error);
            Ok(Arc::new(NoModel))
        }
    }
}

fn warn_of_absence(error: &Unavailable) {
    output::warning(format_args!("going on without the embedding model: {error}"));
    output::note(
        "trigger-coverage (T5) is skipped, and overlap and routing compare words alone; \
         `skill-analyzer model fetch` tries again, and `--semantic off` silences this",
    );
}

struct Terminal {
    meter: Meter,
    required: bool,
}

impl Observer for Terminal {
    fn progress(&self, progress: Progress) {
        self.meter.show(progress);
    }

    fn failed(&self, error: &Unavailable) {
        self.meter.clear();
        if self.required {
            // The engine would go on to print results that lack the model.
            output::error(format_args!("{REQUIRED}: {error}"));
            process::exit(Status::BadInput as i32);
        }
        warn_of_absence(error);
    }
}

/// Shows progress: a bar on a terminal, else one line for each kind of work.
#[derive(Default)]
pub struct Meter(Mutex<State>);

#[derive(Default)]
struct State {
    download: Gauge,
    embedding: Gauge,
    /// Summed over all calls, which may overlap.
    texts_done: u64,
    texts: u64,
}

impl Meter {
    pub fn show(&self, progress: Progress) {
        let mut state = self.state();
        match progress {
            Progress::Download { done, total } => {
                let template =
                    "Downloading the model {wide_bar} {decimal_bytes}/{decimal_total_bytes}";
                let line = || format!("downloading the embedding model ({} MB)", total / 1_000_000);
                return state.download.set(done, total, template, line);
            }
            Progress::Embed { total, .. } if total < MANY_TEXTS => return,
            Progress::Embed { done: 0, total } => state.texts += total,
            Progress::Embed { .. } => state.texts_done += 1,
        }
        let done = state.texts_done;
        let total = state.texts;
        let template = "Embedding new text {wide_bar} {pos}/{len}";
        state.embedding.set(done, total, template, || "embedding text that isn't cached".into());
    }

    /// Takes any unfinished bar off the screen.
    pub fn clear(&self) {
        let mut state = self.state();
        (state.download.bar, state.embedding.bar) = (None, None);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
struct Gauge {
    /// Clears itself when dropped.
    bar: Option<ProgressBar>,
    announced: bool,
}

impl Gauge {
    fn set(&mut self, done: u64, total: u64, template: &str, line: impl Fn() -> String) {
        if done >= total {
            self.bar = None;
        } else if io::stderr().is_terminal() {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template(template).expect("a valid template");
                ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
            });
            bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
        } else if !self.announced {
            self.announced = true;
            output::note(line());
        }
    }
}
