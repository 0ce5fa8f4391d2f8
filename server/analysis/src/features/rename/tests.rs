use std::sync::Arc;

use super::*;
use crate::library::config::Config;
use crate::syntax::suite::Suite;
use crate::testing;

fn head(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n")
}

/// The skill `name`, with these test files, and the skill `berths`.
fn library(name: &str, test_files: &[&str]) -> Library {
    let mut entries = [name, "berths"]
        .map(|name| testing::entry(&format!("skills/{name}/SKILL.md"), &head(name, "Helps."), &[]));
    let text = r#"[{"query": "is the sea out", "should_trigger": true}]"#;
    for path in test_files {
        entries[0].suites.push(Arc::new(SuiteFile {
            path: path.to_string(),
            file: Path::new("/").join(path),
            text: text.into(),
            encoding: Encoding::default(),
            suite: Suite::parse(text, Format::Json).map(Option::unwrap),
        }));
    }
    Library::new(entries.into(), Config::default())
}

/// A file's new text, and how many mentions are left in it.
fn renamed(old: &str, new: &str, file: &str, text: &str) -> (String, usize) {
    let library = library(old, &[]);
    let rename = Rename::new(&library, 0, new, |_| None).unwrap();
    let Changes { edits, left } = rename.changes(&Path::new("/").join(file), text).unwrap();
    (edits.iter().rev().fold(text.to_owned(), |text, edit| edit.apply(&text)), left.len())
}

#[test]
fn only_whole_words_change() {
    let text = |name| {
        head(name, &format!("Reads a tide. First response: \"Using {name} for your tides.\""))
    };
    assert_eq!(
        renamed("tide", "sea-level", "skills/tide/SKILL.md", &text("tide")),
        (text("sea-level"), 0)
    );
}

#[test]
fn a_name_that_yaml_would_misread_is_quoted() {
    for new in ["no", "on", "null", "true", "404", "0x1f", "2024-01-31"] {
        let (text, _) = renamed("tide", new, "skills/tide/SKILL.md", &head("tide", "Helps."));
        assert_eq!(text, head(&format!("\"{new}\""), "Helps."));
        let (tests, _) = renamed("tide", new, "skills/tide/evals/a.yaml", "skill: tide\n");
        assert_eq!(tests, format!("skill: \"{new}\"\n"));
    }
}

#[test]
fn another_skills_handoffs_comments_links_and_references_change() {
    let text = |name: &str| {
        format!(
            "---\nname: berths\ndescription: Books berths. For high water, see {name}.\n\
             # skill-analyzer: allow overlap {name}\n---\n\
             Run /{name}, or `{name}`, or the {name} skill.\n\
             See [{name}](../{name}/SKILL.md) and skills/{name}/notes.md.\n\
             Not `tide-tables`, pip install tide-table, or docs/tide-table.md.\n"
        )
    };
    let changed = renamed("tide-table", "tides", "skills/berths/SKILL.md", &text("tide-table"));
    assert_eq!(changed, (text("tides"), 2));
}

#[test]
fn an_ordinary_word_changes_only_where_it_is_surely_the_skill() {
    let text = |name| {
        format!(
            "The tide/current, `tide`, $tide. Ask the {name} skill: ../{name}/a.md\n\
             ## Related skills\n- **{name}**: see [{name}](../{name}/SKILL.md)"
        )
    };
    assert_eq!(renamed("tide", "sea", "skills/berths/notes.md", &text("tide")), (text("sea"), 2));
}

#[test]
fn side_files_manifests_and_the_config_change() {
    for (file, text, left) in [
        ("skills/tide/agents/openai.yaml", "default_prompt: Use $NAME to read a tide.", 0),
        (".claude-plugin/plugin.json", r#"{"name": "tide", "skills": ["./skills/NAME"]}"#, 1),
        ("skill-analyzer.toml", "exclude = [\"tide\"]\naccepted-pairs = [[\"a\", \"NAME\"]]", 1),
        ("skills/berths/evals/a.json", r#"[{"query": "a tide", "expected_skill": "NAME"}]"#, 0),
        ("README.md", "See skills/tide/SKILL.md.", 1),
    ] {
        let changed = renamed("tide", "sea", file, &text.replace("NAME", "tide"));
        assert_eq!(changed, (text.replace("NAME", "sea"), left), "{file}");
    }
}

#[test]
fn test_files_move_with_the_name_or_are_noted() {
    let files = [
        "evals/sea_tide-triggers.json",
        "evals/sea-tide/a.json",
        "evals/sea-tide/b.json",
        "evals/tide.json",
        "skills/sea-tide/evals/sea-tide.json",
    ];
    let library = library("sea-tide", &files);
    let rename = Rename::new(&library, 0, "ebb", |_| None).unwrap();
    let moves = rename.moves.iter().map(|found| found.to.to_str().unwrap()).collect_vec();
    assert_eq!(moves, ["/skills/ebb", "/evals/ebb-triggers.json", "/evals/ebb"]);
    assert_eq!(rename.notes, ["Rename evals/tide.json, or its tests won't run."]);
    assert_eq!(Rename::new(&library, 0, "ebb", |_| Some("no".into())).unwrap().notes.len(), 5);
}
