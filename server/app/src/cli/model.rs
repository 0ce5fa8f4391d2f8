//! The `model` command.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Subcommand;
use indicatif::DecimalBytes;
use serde::Serialize;
use skill_analysis::{Config, Semantic};
use skill_embedding::{Files, Source, Store, cache_usage, table};

use crate::io::config;
use crate::io::model::{self, Meter};
use crate::io::options::{Common, Format};
use crate::io::output::{self, BOLD, GOOD, JSON_VERSION, Status, WARN};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// How to print the model's state
    #[arg(long, value_enum, default_value_t, global = true)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Action {
    /// Download the model, or verify the copy that is here and repair it
    Fetch,
    /// Show where the model and the cached vectors are, with no network call
    Status,
}

pub fn run(args: Args) -> Result<Status> {
    let config = config::for_command(&args.common, &args.common.root()?)?;
    let store = Store::from_env();
    if matches!(args.action, Action::Fetch) {
        fetch(&config, &store)?;
    }
    let report = Report::new(&config, &store);
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &report.text()?)?,
        Format::Json => output::json(out, &report)?,
    }
    Ok(Status::Success)
}

fn fetch(config: &Config, store: &Store) -> Result<()> {
    if let Some(Source::Pinned(pinned)) = model::source(config) {
        store.distrust(pinned);
        ensure!(
            config.semantic != Semantic::Off || store.find(pinned).is_some(),
            "`semantic` is off, so nothing is downloaded; pass `--semantic auto` to fetch the model"
        );
    }
    let meter = Meter::default();
    model::load(config, false, &|progress| meter.show(progress))?;
    Ok(())
}

#[derive(Serialize)]
struct Report {
    version: u32,
    /// A model's name, or the folder that `model-path` names.
    model: String,
    revision: Option<&'static str>,
    present: bool,
    /// Why it isn't present.
    reason: Option<String>,
    weights: Option<String>,
    tokenizer: Option<String>,
    semantic: Semantic,
    offline: bool,
    cache: CacheReport,
}

#[derive(Serialize)]
struct CacheReport {
    folder: Option<String>,
    vector_bytes: u64,
    vector_limit: u64,
}

impl Report {
    fn new(config: &Config, store: &Store) -> Self {
        let shown = |path: &PathBuf| path.display().to_string();
        let (model, revision, files) = match model::source(config) {
            None => (table::NAME.into(), None, Ok(None)),
            Some(Source::Folder(folder)) => {
                let files = Files::in_folder(&folder).map_err(|error| error.to_string());
                (shown(&folder), None, files.map(Some))
            }
            Some(Source::Pinned(pinned)) => {
                let size = pinned.bytes() / 1_000_000;
                let advice = format!("not downloaded; `skill-analyzer model fetch` gets {size} MB");
                (
                    pinned.name.into(),
                    Some(pinned.revision),
                    store.find(pinned).map(Some).ok_or(advice),
                )
            }
        };
        let found = files.as_ref().ok().and_then(Option::as_ref);
        let usage = cache_usage(store.folder.as_deref());
        Self {
            version: JSON_VERSION,
            model,
            revision,
            present: files.is_ok(),
            weights: found.map(|files| shown(&files.weights)),
            tokenizer: found.map(|files| shown(&files.tokenizer)),
            reason: files.err(),
            semantic: config.semantic,
            offline: store.offline,
            cache: CacheReport {
                folder: store.folder.as_ref().map(shown),
                vector_bytes: usage.bytes,
                vector_limit: usage.limit,
            },
        }
    }

    fn text(&self) -> Result<String> {
        let (style, state) = match (&self.reason, self.revision) {
            (Some(reason), _) => (WARN, reason.as_str()),
            (None, Some(_)) => (GOOD, "verified"),
            (None, None) if self.weights.is_none() => (GOOD, "ready, with nothing to download"),
            (None, None) => (GOOD, "found"),
        };
        let [used, limit] = [self.cache.vector_bytes, self.cache.vector_limit].map(DecimalBytes);
        let rows = [
            ("revision", self.revision.map(String::from)),
            ("weights", self.weights.clone()),
            ("cache", self.cache.folder.clone()),
            ("vectors", Some(format!("{used} of at most {limit}"))),
            ("network", self.offline.then(|| "not used, as HF_HUB_OFFLINE is set".into())),
            (
                "semantic",
                (self.semantic == Semantic::Off).then(|| "off: the model isn't used".into()),
            ),
        ];
        let model = output::plain(&self.model);
        let state = output::plain(state);
        let mut text = format!("{BOLD}{model}{BOLD:#}: {style}{state}{style:#}\n");
        for (label, value) in rows {
            if let Some(value) = value {
                writeln!(text, "  {label:<9} {}", output::plain(&value))?;
            }
        }
        Ok(text)
    }
}
