//! What holds of every index, whatever the weights.

use std::sync::Arc;

use itertools::Itertools;

use super::*;
use crate::hosts::{Host, HostSet};
use crate::library::Visibility;
use crate::predict::embedding::NoModel;
use crate::syntax::skill::Skill;

const TIDES: &str = "Looks up high and low tides for a harbour. Use when someone asks about tides.";
const BREAD: &str = "Suggests bread recipes by flour type. Use when someone wants to bake a loaf.";

fn fingerprint(name: &str, description: &str) -> Arc<Fingerprint> {
    Fingerprint::build(&[&Skill::from_description(name, description)], &NoModel).remove(0)
}

fn visibility(group: usize) -> Visibility {
    Visibility { group, corpus: 0, hosts: HostSet::ALL }
}

fn query(text: &str) -> Query {
    Query::build(&[text], &NoModel).remove(0)
}

/// Tides, bread, then skills for made-up products.
fn library(size: usize) -> Index {
    let filler = (2..size).map(|n| {
        fingerprint(&format!("tool{n}"), &format!("Exports ledger{} records from tool{n}.", n % 7))
    });
    let fingerprints =
        [fingerprint("tide-table", TIDES), fingerprint("bread", BREAD)].into_iter().chain(filler);
    Index::new(
        fingerprints.enumerate().map(|(id, fingerprint)| (fingerprint, visibility(id))).collect(),
    )
}

fn skills(routes: &[Route]) -> Vec<usize> {
    routes.iter().map(|route| route.skill).collect()
}

#[test]
fn a_probability_does_not_depend_on_how_many_are_asked_for() {
    let index = library(100);
    let query = query("export the ledger3 records");
    let all = index.route(&query, None, 0);
    assert_eq!(all.len(), 100);
    assert!(all.is_sorted_by(|a, b| a.probability >= b.probability));
    for top in [1, 12, 30] {
        assert_eq!(index.route(&query, None, top), all[..top]);
    }
    for route in &all {
        assert!(index.route(&query, Some(route.skill), 1).contains(route), "{route:?}");
    }
}

#[test]
fn a_weak_fit_counts_for_less_among_many_skills() {
    let [few, many] = [100, 600].map(|size| {
        library(size).route(&query("the low road to Scotland"), Some(0), 1)[0].probability
    });
    assert!(many < few / 2.0, "{few}, then {many}");
}

#[test]
fn only_skills_that_load_together_compete() {
    let only = |host| HostSet::of(&[host]);
    let visibilities = [
        Visibility { hosts: only(Host::Codex), ..visibility(0) },
        Visibility { hosts: only(Host::Cursor), ..visibility(0) },
        Visibility { hosts: only(Host::Cursor), ..visibility(2) },
        Visibility { hosts: HostSet::NONE, ..visibility(3) },
        Visibility { corpus: 1, ..visibility(4) },
        visibility(5),
    ];
    let index = Index::new(
        visibilities.map(|visibility| (fingerprint("tide-table", TIDES), visibility)).to_vec(),
    );
    let rivals = |id| index.rivals(id).into_iter().map(|rival| rival.0).sorted().collect_vec();
    let expected = [vec![5], vec![2, 5], vec![1, 5], vec![], vec![], vec![0, 2]];
    assert_eq!([0, 1, 2, 3, 4, 5].map(rivals), expected);
    let query = query("when is high tide");
    assert_eq!(skills(&index.route(&query, None, 0)), [0, 2, 5]);
    assert_eq!(skills(&index.route(&query, Some(1), 0)), [1, 2, 5]);
    assert_eq!(skills(&index.route(&query, Some(3), 0)), [3]);
}

#[test]
fn a_change_is_seen_from_both_sides_and_can_be_undone() {
    for size in [5, 100] {
        let index = library(size);
        let changed = index.with(vec![(1, fingerprint("sea-levels", TIDES))]);
        let overlap = changed.overlap(0, 1);
        assert!(overlap > 80 && index.overlap(0, 1) <= 20, "{size}: {overlap}");
        assert_eq!((changed.rivals(0)[0], changed.rivals(1)[0]), ((1, overlap), (0, overlap)));
        assert!(changed.route(&query("bake a loaf of bread"), Some(1), 1)[0].probability < 0.5);
        let undone = changed.with(vec![(1, fingerprint("bread", BREAD))]);
        assert_eq!(undone.rivals(0), index.rivals(0));
    }
}

#[test]
fn identical_descriptions_give_twenty_rivals_each() {
    let docs = (0..300).map(|id| (fingerprint(&format!("copy{id}"), TIDES), visibility(id)));
    let rivals = Index::new(docs.collect()).rivals(299);
    assert_eq!(rivals.iter().map(|rival| rival.0).collect_vec(), (0..20).collect_vec());
    assert!(rivals.iter().all(|rival| rival.1 > 80), "{rivals:?}");
}

#[test]
fn empty_texts_and_libraries_score_nothing() {
    assert_eq!(Index::new(Vec::new()).route(&query("tides"), None, 0), []);
    let index = Index::new(vec![
        (fingerprint("", ""), visibility(0)),
        (fingerprint("?", "!"), visibility(1)),
    ]);
    assert!(index.pair(0, 1).overlap <= 20);
    for route in index.route(&query(""), None, 0) {
        assert!((0.0..0.5).contains(&route.probability), "{route:?}");
    }
}

#[test]
fn an_explanation_names_the_deciding_words() {
    let text = "Fixes photos. Use when user says: \"red eye\". Do NOT activate for: video clips.";
    let index = Index::new(vec![(fingerprint("retouch", text), visibility(0))]);
    let explain = |text| index.explain(&query(text), 0).to_string();
    assert_eq!(
        explain("red eye in a wedding picture"),
        r#"claims "red eye"; has "eye", "red"; lacks "wedding", "picture""#
    );
    assert_eq!(explain("video clips"), r#"excludes "video clips"; lacks "clips", "video""#);
}

fn pair(skills: [(&str, &str); 2]) -> Pair {
    let docs = skills
        .iter()
        .enumerate()
        .map(|(id, (name, text))| (fingerprint(name, text), visibility(id)));
    Index::new(docs.collect()).pair(0, 1)
}

#[test]
fn a_hand_off_counts_only_for_what_it_says() {
    let overlap = |[first, second]: [&str; 2], request: &str| {
        let sow = format!("Plans seed sowing for a vegetable bed. {request} {first}");
        let dig = format!("Plans digging and manure for a vegetable bed. {request} {second}");
        pair([("sow-plan", &sow), ("dig-plan", &dig)]).overlap
    };
    let idle = ["Not for juggling bananas (use dig-plan).", "Not for yodelling (use sow-plan)."];
    let real = ["Not for digging or manure (use dig-plan).", "Not for seed sowing (use sow-plan)."];
    let shared = "Use when user says: \"prepare my vegetable bed\".";
    let alike = "Use for allotments, kitchen gardens, city farms.";
    for request in [alike, shared] {
        assert_eq!(overlap(idle, request), overlap(["", ""], request));
    }
    assert!(overlap(real, alike) < overlap(idle, alike));
    assert_eq!(overlap(real, shared), overlap(idle, shared));
}

#[test]
fn each_shape_is_known() {
    let photos = ("photo-fix", "Repairs old photos. Use for scratches or faded colour in photos.");
    let cases = [
        (("tide-table", TIDES), ("sea-levels", TIDES), Shape::Duplicate),
        (photos, ("manners", "Sets the tone. Use for every message."), Shape::ClaimsEverything(1)),
        (photos, ("studio", "Routes work on photos to the right skill."), Shape::Router(1)),
        (
            (
                "archive",
                "Looks after a family archive. Use for letters, diaries, deeds, tapes, or repairing scratches and faded colour in old photos.",
            ),
            photos,
            Shape::General(0),
        ),
        (
            ("oak-care", "Prunes and feeds an oak through its first five winters."),
            ("elm-care", "Prunes and feeds an elm through its first five winters."),
            Shape::TemplatedSiblings,
        ),
        (
            ("typeset", "Converts Markdown notes into LaTeX."),
            ("flatten", "Converts LaTeX notes into Markdown."),
            Shape::OppositeDirections,
        ),
        (
            ("one", "Use when asked to \"trim\" a .wav file."),
            ("two", "Use when asked to \"trim\" a .mp4 file."),
            Shape::DifferentFileTypes,
        ),
        (
            ("bed-sowing", "Sows seed in a vegetable bed."),
            ("bed-watering", "Waters a vegetable bed. Use after sowing."),
            Shape::DifferentStages,
        ),
    ];
    for (first, second, shape) in cases {
        let found = pair([first, second]);
        assert_eq!(found.shape, Some(shape), "{first:?}");
        assert!(!shape.tells_apart() || found.overlap <= 20, "{found:?}");
    }
}

#[test]
fn a_kept_query_is_routed_as_a_new_one_whichever_skill_is_edited() {
    const REQUEST: &str = "when is high tide for my bread delivery";
    let edit = |index: &Index, id, name, text| index.with(vec![(id, fingerprint(name, text))]);
    let first = edit(&library(100), 0, "tide-table", "Looks up high tides.");
    let second = edit(&first, 0, "tide-table", "Draws charts.");
    let rival_too = edit(&second, 1, "bread", "Plans a bread delivery for high tide.");
    let kept = first.queries(0, &[REQUEST], &NoModel).remove(0);

    let routes = [&first, &second, &rival_too, &library(90)].map(|index| {
        let routes = index.route(&kept, Some(0), 2);
        assert_eq!(routes, index.route(&query(REQUEST), Some(0), 2));
        routes
    });
    assert!(routes.iter().tuple_windows().all(|(a, b)| a != b));

    let again = second.queries(0, &["draw a chart", REQUEST], &NoModel);
    assert_eq!(again[0].text, "draw a chart");
    assert!(Arc::ptr_eq(&again[1], &kept));
}

#[test]
fn a_huge_library_finds_rivals_and_winners_without_scoring_every_skill() {
    let index = library(4100);
    assert!(index.corpus(0).is_huge());
    let request = query("export the records from tool4000");
    // Asking for every skill scores every skill.
    assert_eq!(index.route(&request, None, 1), index.route(&request, None, 0)[..1]);
    assert_eq!(skills(&index.route(&request, None, 1)), [4000]);
    // No other skill has a word of this one's, and it still gets a ranking.
    assert_eq!(index.route(&query("bake a loaf"), None, 5).len(), 5);

    let edited = index.with(vec![(4099, fingerprint("tool4099", TIDES))]);
    assert_eq!(edited.rivals(0)[0].0, 4099);
    assert_eq!(edited.rivals(4099)[0].0, 0);
}
