//! When a verdict decides, and when it goes stale.

use std::sync::Arc;

use super::*;
use crate::library::config::Config;
use crate::predict::{Evidence, Query};
use crate::testing::{self, skill_text};

const REQUEST: &str = "can I launch the dinghy at the harbour";
const SKILLS: [(&str, &str); 4] = [
    ("tides", "Looks up times of high and low water."),
    ("berths", "Books a berth in a harbour."),
    ("bread", "Suggests bread recipes."),
    ("weather", "Gives the shipping forecast."),
];

/// A model chose `weather` for a test of `tides`, and found that those two overlap.
fn verdicts() -> Arc<VerdictFile> {
    let analysis = testing::described(&SKILLS);
    let stamp = |id| analysis.stamp(id).unwrap().clone();
    let nearest = analysis.nearest_stamps(REQUEST, Host::Spec);
    assert_eq!(nearest, [&stamp(1)]);
    let request = RequestVerdict {
        request: REQUEST.into(),
        answers: vec![Some(stamp(3))],
        evidence: Evidence::Judged,
        by: "a test".into(),
        host: "spec".into(),
        listings: vec![stamp(0), stamp(1), stamp(3)],
    };
    let both_claim = Some("is it safe to sail at noon".into());
    let pair = PairVerdict { pair: [stamp(0), stamp(3)], both_claim, by: "a test".into() };
    Arc::new(VerdictFile { requests: vec![request], pairs: vec![pair], damaged: Vec::new() })
}

fn judged() -> Analysis {
    testing::described(&SKILLS).with_verdicts(verdicts())
}

/// The library after one description changed: as it is while typing, and once rebuilt.
fn edited(id: SkillId, description: &str) -> [Analysis; 2] {
    let name = SKILLS[id].0;
    let entry = testing::entry(&format!("{name}/SKILL.md"), &skill_text(name, description), &[]);
    let typed = judged().with([(id, entry)]);
    let entries = typed.ids().map(|id| typed.entry(id).clone()).collect();
    let rebuilt = typed.rebuilt(entries, Config::default(), typed.shared_embedder());
    [typed, rebuilt]
}

#[test]
fn a_fresh_verdict_overrules_the_router() {
    let analysis = judged();
    let query = Query::build(&[REQUEST], analysis.embedder()).remove(0);
    let routes = analysis.predictor().route(&query, Some(0), 1);
    let routes = routes.iter().map(|it| (it.skill, it.probability, it.evidence)).collect_vec();
    assert_eq!(routes, [(3, 1.0, Evidence::Judged), (0, 0.0, Evidence::Judged)]);
    assert_eq!(analysis.predictor().rivals(0)[0], (3, 51));
    assert_eq!(analysis.predictor().pair(3, 0).evidence, Evidence::Judged);
}

#[test]
fn its_own_the_chosen_and_a_near_skill_make_it_stale_and_a_far_one_does_not() {
    for (id, is_stale) in [(0, true), (1, true), (2, false), (3, true)] {
        for analysis in edited(id, &format!("{} Works offline.", SKILLS[id].1)) {
            assert_eq!(analysis.verdict(REQUEST, Some(0)).is_stale(), is_stale, "{id}");
            assert_eq!(analysis.pair_verdict(0, 3).is_stale(), id == 0 || id == 3, "{id}");
        }
    }
}

#[test]
fn a_skill_that_comes_near_makes_it_stale() {
    for analysis in edited(2, "Launches a dinghy.") {
        assert!(analysis.verdict(REQUEST, Some(0)).is_stale());
    }
}

#[test]
fn undoing_an_edit_brings_it_back() {
    let [typed, rebuilt] = edited(0, "Something else.");
    for analysis in [typed, rebuilt] {
        let undone = analysis.with([(0, judged().entry(0).clone())]);
        assert!(undone.verdict(REQUEST, Some(0)).fresh().is_some());
        assert!(undone.pair_verdict(0, 3).fresh().is_some());
    }
}

#[test]
fn it_says_nothing_of_a_skill_that_it_was_not_asked_for() {
    assert!(judged().verdict(REQUEST, Some(2)).fresh().is_none());
    assert_eq!(judged().verdict("bake a loaf", Some(2)), VerdictState::Open);
    assert_eq!(judged().pair_verdict(0, 1), VerdictState::Open);
}
