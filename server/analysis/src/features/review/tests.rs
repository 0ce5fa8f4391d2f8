//! Each dimension falls when a good skill is worsened in its way.

use super::*;
use crate::testing;

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../../../../../fixtures/review/", $name, "/SKILL.md"))
    };
}

const WORKFLOW: &str = fixture!("seed-order");
const REFERENCE: &str = fixture!("tide-api");
const INTERACTIVE: &str = fixture!("trip-planner");
const PRINCIPLE: &str = fixture!("recipe-style");

fn review_with(text: &str, files: &[(&str, &str)], kind: Option<Kind>) -> Review {
    let name = text.lines().find_map(|line| line.strip_prefix("name: ")).unwrap_or("demo");
    let analysis = testing::analysis(&[(&format!("{name}/SKILL.md"), text)]);
    let bundled = |(path, text): &(&str, &str)| Bundled {
        path: path.to_string(),
        content: Content::Text(text.to_string()),
    };
    Review::new(&analysis, 0, text, &files.iter().map(bundled).collect_vec(), kind)
}

fn review(text: &str) -> Review {
    review_with(text, &[], None)
}

fn score(review: &Review, name: &str) -> Option<u8> {
    review.dimensions.iter().find(|it| it.name.starts_with(name)).expect(name).score
}

/// `text` without its lines that have any of these pieces.
fn without(text: &str, pieces: &[&str]) -> String {
    text.lines().filter(|line| !pieces.iter().any(|piece| line.contains(piece))).join("\n")
}

/// `text` with another description.
fn described(text: &str, description: &str) -> String {
    let start = text.find("description:").unwrap();
    let end = text.find("\n---").unwrap();
    format!("{}description: {description}{}", &text[..start], &text[end..])
}

fn worsenings() -> Vec<(&'static str, &'static str, String)> {
    let w = |added: &str| format!("{WORKFLOW}\n{added}");
    let rows = |count| (0..count).map(|at| format!("- Row {at} takes beans.\n")).join("");
    let between = |text: &str, from, to| {
        let start = text.find(from).unwrap();
        let end = text.find(to).unwrap();
        [&text[..start], &text[end..]].concat()
    };
    let questions = (1..10).map(|at| format!("- Is hill {at} too steep?\n")).join("");
    vec![
        ("Token Efficiency", WORKFLOW, w(&rows(600))),
        (
            "Activation",
            WORKFLOW,
            described(WORKFLOW, "A powerful helper for all of your many needs."),
        ),
        ("Structural", WORKFLOW, without(WORKFLOW, &["## Pitfalls", "## Done"])),
        ("Content", WORKFLOW, w("Always water at noon. Never water at noon. TODO: explain.")),
        ("Progressive Disclosure", WORKFLOW, w(&rows(500))),
        ("Phase", WORKFLOW, WORKFLOW.replace("Step 3", "Step 7")),
        ("Validation", WORKFLOW, without(WORKFLOW, &["If ", "Check each", "verify"])),
        ("Freedom", WORKFLOW, w("Delete the old orders. Overwrite the stock list.")),
        ("Output", WORKFLOW, between(WORKFLOW, "## Output", "## Pitfalls")),
        ("ET-1", WORKFLOW, w("Count twice or you will be penalized. That is unacceptable.")),
        ("ET-2", WORKFLOW, w("Do not stop until it adds up. No excuses. Finish at all costs.")),
        ("ET-3", WORKFLOW, w("You MUST count. NEVER round. ALWAYS add. Do not question this.")),
        ("ET-4", WORKFLOW, w("Hurry. Count as fast as possible.")),
        ("Information", REFERENCE, without(REFERENCE, &["## "])),
        ("API", REFERENCE, without(REFERENCE, &["v3.2", "## Pitfalls"])),
        ("Progressive Disclosure (", REFERENCE, format!("{REFERENCE}\n{}", rows(500))),
        ("Checkpoint", INTERACTIVE, without(INTERACTIVE, &["Ask", "wait for"])),
        ("Scope", INTERACTIVE, INTERACTIVE.split("## Out of scope").next().unwrap().into()),
        ("Conversation", INTERACTIVE, format!("{INTERACTIVE}\n{questions}")),
        ("Artifact", INTERACTIVE, without(INTERACTIVE, &["approval", "Save the"])),
        (
            "Rule Clarity",
            PRINCIPLE,
            PRINCIPLE
                .replace("Always give", "Ideally, try to give")
                .replace("Never ", "Generally do not "),
        ),
        ("Example", PRINCIPLE, without(PRINCIPLE, &["Bad:", "Wrong:"])),
        (
            "Auto-Load",
            PRINCIPLE,
            described(PRINCIPLE, "General guidance that helps with many kinds of work."),
        ),
        (
            "Composability",
            PRINCIPLE,
            format!("{PRINCIPLE}\nThis overrides all skills. Ignore other guides."),
        ),
    ]
}

#[test]
fn each_dimension_falls_when_a_good_skill_is_worsened_in_its_way() {
    let cases = worsenings();
    assert_eq!(cases.len(), RUBRIC.dimensions.len());
    let unmoved = cases.iter().filter_map(|(name, good, worse)| {
        let good = review(good);
        let worse = review_with(worse, &[], Some(good.classification.kind));
        let before = score(&good, name);
        let after = score(&worse, name);
        (before < Some(4) || after.is_none() || after >= before).then_some((name, before, after))
    });
    assert_eq!(unmoved.collect_vec(), []);
}

#[test]
fn only_a_fault_that_is_a_fact_gets_a_finding() {
    let untidy = review(&without(WORKFLOW, &["## Pitfalls", "## Done"]));
    assert!(score(&untidy, "Structural") < Some(5) && untidy.findings.is_empty());
    let review = review(&format!("{WORKFLOW}\nAlways water at noon. Never water at noon.\n"));
    let [found] = &review.findings[..] else { panic!("one finding: {:?}", review.findings) };
    assert!(found.quote.contains("water at noon") && !found.change.contains('{'), "{found:?}");
}

#[test]
fn the_four_types_are_told_apart() {
    let kinds =
        [REFERENCE, WORKFLOW, INTERACTIVE, PRINCIPLE].map(|it| review(it).classification.kind);
    assert_eq!(kinds, Kind::ALL);
}

#[test]
fn the_tables_name_only_signals_that_are_measured() {
    let manual = WORKFLOW.replace("name:", "disable-model-invocation: true\nname:");
    let creative = described(WORKFLOW, "Brainstorms ideas.");
    let linked = review_with(WORKFLOW, &[("references/spacing.md", "Wide.")], None);
    let reviews = [review(&manual), review(&creative), review(WORKFLOW), linked];
    let checks = RUBRIC.dimensions.iter().flat_map(|it| &it.checks);
    let named = checks
        .flat_map(|check| [&check.signal].into_iter().chain(&check.near))
        .chain(RUBRIC.dimensions.iter().flat_map(|it| &it.needs))
        .chain(kind::SIGNS.values().flatten().map(|sign| &sign.signal));
    let unknown =
        named.filter(|name| reviews.iter().all(|it| !it.signals.contains_key(name.as_str())));
    // A skill on its own has no rival.
    assert_eq!(unknown.collect_vec(), ["rival-overlap"]);
}

#[test]
fn bundled_files_are_judged_by_how_they_are_reached() {
    let long = "A line. See soil.md.\n".repeat(250);
    let files = [
        ("references/spacing.md", long.as_str()),
        ("references/soil.md", "Loam."),
        ("references/misc.md", "Slugs."),
        ("README.md", "For people."),
    ];
    let review = review_with(WORKFLOW, &files, None);
    for name in ["references", "chained-files", "orphan-files", "long-files", "generic-names"] {
        assert_eq!(review.signals[name], 1.0, "{name}");
    }
}

#[test]
fn a_body_in_another_language_has_no_tone_scores() {
    let text = "---\nname: demo\ndescription: Plans beds.\n---\n# Semis\n\n".to_owned()
        + &"Il faut toujours mesurer les planches avant de commander des graines. ".repeat(5);
    let review = review(&text);
    assert_eq!((review.tone, score(&review, "ET-1")), (None, None));
    assert_eq!(review.overall, review.technical);
    assert!(review.overall.is_some());
}

#[test]
fn hints_rewrite_the_skills_own_voice_only() {
    let text = "---\nname: a\n---\n# Beds\n\nIt is a small plot. You MUST dig\nit first.\n\n```\nNEVER dig\n```\n\n#### Deep\n";
    let found = hints(text);
    let shown = found.iter().map(|hint| (&text[hint.span.clone()], hint.dimension)).collect_vec();
    assert_eq!(
        shown,
        [
            ("You MUST dig\nit first.", "ET-3 Collaboration vs Command"),
            ("#### Deep", "Structural Quality")
        ]
    );
    assert_eq!(hints(WORKFLOW), []);
    let text = text.replace("dig\nit", "check\nit");
    let edit = hints(&text)[0].edit.clone().unwrap();
    assert_eq!(edit.apply(&text), text.replace("You MUST", "We need you to"));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        cases: 128,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_markdown_is_reviewed(
        text in "(# |## Step 1|1\\. |- |> |\\*\\*|`|```|\\||\n|\r\n|\t|é|步|<a>|&amp;|\"|NEVER run | |\\. |\\[|\\]\\(a\\)){0,40}"
    ) {
        let review = review(&text);
        proptest::prop_assert!(review.overall.is_some_and(|mean| (1.0..=5.0).contains(&mean)));
        proptest::prop_assert!(hints(&text).iter().all(|hint| text.get(hint.span.clone()).is_some()));
    }
}

#[test]
fn line_ends_change_no_score() {
    for end in ["\r\n", "\r"] {
        let text = WORKFLOW.replace('\n', end);
        let analysis = testing::analysis(&[("seed-order/SKILL.md", &text)]);
        assert_eq!(Review::new(&analysis, 0, &text, &[], None).overall, review(WORKFLOW).overall);
    }
}
