//! Keeps some requests from a rewrite, so that they can judge it.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::base::text;
use crate::library::requests::Request;
use crate::library::{Entry, SuiteFile};
use crate::predict::Analysis;
use crate::syntax::skill::Skill;

/// 40% of each side of `requests`. The choice depends on their words and on `seed` alone.
pub(crate) fn choose(requests: &[Request], seed: u64) -> Vec<Request> {
    // FNV-1a, which is the same on every platform and in every release.
    let hash = |text: &str| {
        let bytes = seed.to_le_bytes().into_iter().chain(text.bytes()).chain([0; 4]);
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        })
    };
    let side = |should_fire| {
        let side = requests.iter().filter(|request| request.should_fire == should_fire);
        let shuffled = side.sorted_by_key(|request| hash(&request.text));
        let held = (shuffled.len() * 4 + 5) / 10;
        shuffled.take(held).cloned().collect_vec()
    };
    [side(true), side(false)].concat()
}

/// The library without these requests, in any skill's tests or body.
pub(crate) fn hide(analysis: &Analysis, requests: &[Request]) -> Analysis {
    if requests.is_empty() {
        return analysis.clone();
    }
    let keys: FxHashSet<String> =
        requests.iter().map(|request| text::normalise(&request.text)).collect();
    let is_hidden = |text: &str| keys.contains(&text::normalise(text));
    let without = |entry: &Entry| {
        let mut cases =
            entry.suites.iter().flat_map(|file| &file.suite).flat_map(|suite| &suite.cases);
        let shows = cases.any(|case| is_hidden(&case.query))
            || entry.skill.body.examples.iter().any(|example| is_hidden(&example.text));
        shows.then(|| {
            let mut skill = Skill::clone(&entry.skill);
            skill.body.examples.retain(|example| !is_hidden(&example.text));
            let suites = entry.suites.iter().map(|file| {
                let mut file = SuiteFile::clone(file);
                if let Ok(suite) = &mut file.suite {
                    suite.cases.retain(|case| !is_hidden(&case.query));
                }
                Arc::new(file)
            });
            Entry { skill: Arc::new(skill), suites: suites.collect(), ..entry.clone() }
        })
    };
    analysis.with(analysis.ids().filter_map(|id| Some((id, without(analysis.entry(id))?))))
}
