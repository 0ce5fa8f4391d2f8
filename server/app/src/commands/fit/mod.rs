//! The `fit` command: refits the scoring weights, and measures them on libraries left out.

mod data;
mod metrics;
mod pairs;
mod regression;
mod routing;
mod trials;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;
use skill_analysis::config::{Config, Semantic};
use skill_analysis::scores::{self, Weights};
use skill_analysis::vectors::{Embedder, NoModel};

use self::data::Data;
use super::Status;
use crate::{files, model, output};

const HEADER: &str =
    "# Written by `skill-analyzer fit DATA --weights FILE`. See docs/accuracy.md.\n";

#[derive(clap::Args)]
pub struct Args {
    /// A folder with queries.jsonl, routing/, pairs.jsonl and pairs/
    data: PathBuf,
    /// Write the fitted weights to this file
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Only count the words of the skills in DATA/libraries, and write their rarity to this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["weights", "dump"])]
    rarity: Option<PathBuf>,
    /// Write every example's signals to this file, as JSON lines
    #[arg(long, value_name = "FILE")]
    dump: Option<PathBuf>,
}

/// The examples, as measured without the model and with it.
struct Examples {
    requests: [Vec<trials::Trial>; 2],
    pairs: [Vec<pairs::Example>; 2],
}

/// For each library, the weights without vectors and with them, fitted on all the others.
struct Folds(BTreeMap<String, [Weights; 2]>);

impl Folds {
    fn get(&self, library: &str, semantic: bool) -> &Weights {
        &self.0[library][usize::from(semantic)]
    }
}

impl Examples {
    fn fit(&self, left_out: Option<&str>) -> [Weights; 2] {
        [false, true].map(|semantic| {
            let pass = usize::from(semantic);
            let keep = |library: &str, has: bool| Some(library) != left_out && has == semantic;
            let requests = self.requests[pass].iter();
            let requests = requests.filter(|t| keep(&t.library, t.contest.semantic)).collect_vec();
            let pairs = self.pairs[pass].iter().filter(|p| keep(&p.library, p.evidence.semantic));
            Weights { overlap: pairs::fit(pairs), ..routing::fit(&requests) }
        })
    }

    fn dump(&self) -> String {
        let requests = self.requests.iter().flatten().map(|trial| json!(trial));
        let pairs = self.pairs.iter().flatten().map(|pair| json!(pair));
        requests.chain(pairs).map(|row| format!("{row}\n")).collect()
    }
}

pub fn run(args: Args) -> Result<Status> {
    if let Some(file) = &args.rarity {
        let libraries = data::libraries(&args.data.join("libraries"))?;
        let skills = libraries.values().map(|all| all.iter().map(|skill| &**skill).collect());
        write(file, &scores::rarity_table(&skills.collect_vec()))?;
        return Ok(Status::Success);
    }
    let data = Data::read(&args.data)?;
    let model =
        model::for_command(&Config { semantic: Semantic::Required, ..Config::default() }, true)?;
    let embedders: [&dyn Embedder; 2] = [&NoModel, &*model];
    let examples = Examples {
        requests: embedders.map(|embedder| trials::gather(&data.routing, embedder)),
        pairs: embedders.map(|embedder| pairs::gather(&data.pairs, embedder)),
    };
    if let Some(file) = &args.dump {
        write(file, &examples.dump())?;
    }
    let names = data.routing.iter().map(|set| &set.name).chain(data.pairs.iter().map(|s| &s.name));
    let names = names.unique().collect_vec();
    let folds = Folds(names.par_iter().map(|&n| (n.clone(), examples.fit(Some(n)))).collect());
    let report = [
        "Each library is scored by weights fitted on the others.\n".to_owned(),
        routing::report(&examples.requests, &folds, &data.routing, &*model),
        pairs::report(&examples.pairs, &folds, &data.pairs, &*model),
    ];
    output::raw(None, &report.concat())?;
    if let Some(file) = &args.weights {
        let [words, model] = examples.fit(None);
        write(file, &format!("{HEADER}{}{}", model.to_toml(true), words.to_toml(false)))?;
    }
    Ok(Status::Success)
}

fn write(file: &Path, text: &str) -> Result<()> {
    files::write(file, text.as_bytes()).context("the result is not saved")
}
