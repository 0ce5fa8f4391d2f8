//! Refits the local model's weights, and measures them on libraries left out.

mod data;
mod metrics;
mod pairs;
mod regression;
mod routing;
mod trials;
mod written;

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

pub use self::data::{Data, LabelFile, Libraries};
use super::embedding::{Embedder, NoModel};
use super::local::{self, OverlapSignals, Weights};

/// Labelled data, measured and ready to fit.
pub struct Fitting<'a> {
    data: &'a Data,
    model: &'a dyn Embedder,
    /// The examples as measured without the model, and with it.
    requests: [Vec<trials::Trial>; 2],
    pairs: [Vec<pairs::Example>; 2],
    written: [Vec<regression::Choice<OverlapSignals>>; 2],
}

/// For each library, the weights without vectors and with them, fitted on all the others.
struct Folds(BTreeMap<String, [Weights; 2]>);

impl Folds {
    fn get(&self, library: &str, semantic: bool) -> &Weights {
        &self.0[library][usize::from(semantic)]
    }
}

impl<'a> Fitting<'a> {
    pub fn new(data: &'a Data, model: &'a dyn Embedder) -> Self {
        let embedders: [&dyn Embedder; 2] = [&NoModel, model];
        Self {
            data,
            model,
            requests: embedders.map(|embedder| trials::gather(&data.routing, embedder)),
            pairs: embedders.map(|embedder| pairs::gather(&data.pairs, embedder)),
            written: embedders.map(written::gather),
        }
    }

    /// Markdown tables, in which each library is scored by weights fitted on the others.
    pub fn report(&self) -> String {
        let Data { routing, pairs } = self.data;
        let names = routing.iter().map(|set| &set.name).chain(pairs.iter().map(|set| &set.name));
        let names = names.unique().collect_vec();
        let folds = names.par_iter().map(|&name| (name.clone(), self.fit(Some(name))));
        let folds = Folds(folds.collect());
        routing::report(&self.requests, &folds, routing, self.model)
            + &pairs::report(&self.pairs, &folds, pairs, self.model)
    }

    /// The weights fitted on every library, as the tables of `weights.toml`.
    pub fn weights(&self) -> String {
        let [words, model] = self.fit(None);
        model.to_toml(true) + &words.to_toml(false)
    }

    /// Every example's signals, as JSON lines.
    pub fn dump(&self) -> String {
        let requests = self.requests.iter().flatten().map(|trial| json!(trial));
        let pairs = self.pairs.iter().flatten().map(|pair| json!(pair));
        requests.chain(pairs).map(|row| format!("{row}\n")).collect()
    }

    fn fit(&self, left_out: Option<&str>) -> [Weights; 2] {
        [false, true].map(|semantic| {
            let pass = usize::from(semantic);
            let keep = |library: &str, has: bool| Some(library) != left_out && has == semantic;
            let requests = self.requests[pass].iter();
            let requests = requests.filter(|t| keep(&t.library, t.contest.semantic)).collect_vec();
            let pairs = self.pairs[pass].iter().filter(|p| keep(&p.library, p.measure.semantic));
            Weights { overlap: pairs::fit(pairs, &self.written[pass]), ..routing::fit(&requests) }
        })
    }
}

/// How rare each word is among these libraries, as the text of `rarity.txt`.
pub fn rarity_table(libraries: &Libraries) -> String {
    let skills = libraries.values().map(|all| all.iter().map(|skill| &**skill).collect());
    local::rarity_table(&skills.collect_vec())
}
