use super::*;
use crate::features::report;
use crate::testing::{self, skill_text};

const TIDES: &str = "Looks up tide times for a harbour. Use when asked for high or low water.";
const BREAD: &str =
    "Suggests sourdough recipes, whenever bakers need starters or proofing schedules.";

fn analysis(files: &[(String, String)]) -> Analysis {
    testing::analysis(&files.iter().map(|(path, text)| (&**path, &**text)).collect_vec())
}

fn file(folder: &str, name: &str, description: &str) -> (String, String) {
    (format!("{folder}/SKILL.md"), skill_text(name, description))
}

fn edits_and_health(files: &[(String, String)]) -> (Vec<TopEdit>, f64) {
    let analysis = analysis(files);
    let assessments = analysis.assess_all(
        &analysis.ids().collect_vec(),
        crate::lint::assessment::Depth::Findings,
        || (),
    );
    let health = report::health(&analysis, assessments.iter().map(|it| (it.id, it.health)));
    (of(&analysis, &report::counted(&analysis, &assessments), 5), health.unwrap())
}

#[test]
fn making_the_edits_gives_the_predicted_health() {
    let mut files = vec![
        file("bread", "loaves", BREAD),
        file("tide-times", "tide-times", TIDES),
        file("tides", "tides", TIDES),
    ];
    let (edits, before) = edits_and_health(&files);
    let [merge, rename] = &edits[..] else { panic!("two edits: {edits:#?}") };
    assert_eq!(merge.merge, Some(Fate { stays: 1, goes: 2 }));
    assert!(merge.gain > rename.gain && rename.gain > 0.0);
    assert!((before + merge.gain + rename.gain - rename.health_after).abs() < 1e-9);

    let [change] = &rename.changes[..] else { panic!("one change") };
    assert_eq!((&*change.before, &*change.after), ("name: \"loaves\"\n", "name: \"bread\"\n"));
    files[0].1 = files[0].1.replace(&change.before, &change.after);
    files.pop();
    assert_eq!(edits_and_health(&files), (Vec::new(), rename.health_after));
}

#[test]
fn a_skill_that_went_is_not_edited_again() {
    let files =
        (0..8).map(|number| format!("tides-{number}")).map(|name| file(&name, &name, TIDES));
    let (edits, _) = edits_and_health(&files.collect_vec());
    assert_eq!(edits.len(), 5);
    for (at, edit) in edits.iter().enumerate() {
        let goes = edit.merge.unwrap().goes;
        assert!(edits[at + 1..].iter().all(|later| !later.skills.contains(&goes)));
    }
}

#[test]
fn an_insertion_comes_with_the_line_before_it() {
    let skill = |text| Skill::parse("demo", text, Default::default());
    let change = Change::between(0, &skill("---\nb: 2\n---\n"), &skill("---\na: 1\nb: 2\n---\n"));
    assert_eq!((&*change.before, &*change.after), ("---\n", "---\na: 1\n"));
}

#[test]
fn a_change_holds_whole_fields() {
    let skill = |fields| {
        Skill::parse(
            "demo",
            &format!("---\nname: demo\n{fields}license: MIT\n---\n"),
            Default::default(),
        )
    };
    let before = "description: >-\n  Reads tides.\n\n  Knows ports.\n  Draws curves.\n";
    for after in [
        before.replace("ports", "harbours"),
        format!("{before}  Warns.\n"),
        format!("{before}when_to_use: At sea.\n"),
    ] {
        let change = Change::between(0, &skill(before.to_owned()), &skill(after.clone()));
        assert_eq!((&*change.before, change.after), (before, after));
    }
}
