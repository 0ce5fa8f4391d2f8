//! What a hover says, and in which order.

use super::{AUDIT, NOTES, NOTES_TESTS, REVIEW, example, hover, squiggled};

fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part} in its place:\n{text}")).1;
    }
}

#[test]
fn a_squiggle_has_its_mode_risk_and_advice_then_evidence_then_scores() {
    let (_sandbox, mut editor) = example(&[REVIEW, AUDIT]);
    for (path, rival) in [(REVIEW, "`security-audit`"), (AUDIT, "`pr-review`")] {
        let found = editor.diagnostics(path, "overlap").remove(0);
        let risk =
            ["high", "high", "medium", "low"][found["severity"].as_u64().unwrap() as usize - 1];
        let phrase = squiggled(&editor, path, "overlap");
        let text = hover(&mut editor, path, &phrase);
        assert!(text.starts_with(&format!("**F3 collision, {risk} risk**")), "{text}");
        assert_in_order(
            &text,
            &[rival, "\n- ", "*Predicted, and not yet checked.", "collision score 0."],
        );
        assert!(!text.contains("wins"), "{text}");
    }
}

#[test]
fn the_description_has_its_risks_then_hints_then_scores() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    let text = hover(&mut editor, REVIEW, "description");
    assert!(text.starts_with("**F3 collision"), "{text}");
    assert_in_order(&text, &["Predicted", "T6:", "F1 miss", "F6", "/1024", "collision score 0."]);
}

#[test]
fn a_sound_description_is_not_said_to_fail() {
    let path = "sql-tuning/SKILL.md";
    let (_sandbox, mut editor) = example(&[path]);
    let text = hover(&mut editor, path, "description");
    assert!(text.starts_with("**F1 to F6: low risk.** Nothing needs to change."), "{text}");
    assert!(text.contains("Optional hints") && !text.to_lowercase().contains("fail"), "{text}");
}

#[test]
fn a_trigger_says_who_wins_it_unless_it_has_a_finding() {
    let (_sandbox, mut editor) = example(&[NOTES, REVIEW]);
    let text = hover(&mut editor, NOTES, "draft the");
    assert!(text.starts_with("**This skill wins** \"draft the changelog\""), "{text}");
    editor.change(REVIEW, "---\nname: pr-review\ndescription: 'Reviews. Use when user says: draft the changelog.'\n---\n");
    let text = hover(&mut editor, NOTES, "draft the");
    assert_in_order(&text, &["**F3 collision, high risk**", "also a trigger of `pr-review`"]);
    assert!(!text.contains("wins"), "{text}");
}

#[test]
fn a_test_that_goes_wrong_leads_with_its_failure_mode() {
    let (_sandbox, mut editor) = example(&[NOTES_TESTS]);
    let tests = r#"[{"query": "draft the changelog", "should_trigger": false},
        {"query": "this SQL query is slow", "should_trigger": true}]"#;
    editor.change(NOTES_TESTS, tests);
    for (query, lead) in [("draft", "**F2 false positive, low"), ("SQL", "**F4 hijack, low")] {
        let text = hover(&mut editor, NOTES_TESTS, query);
        assert!(text.starts_with(lead), "{text}");
        assert_in_order(
            &text,
            &["Verify the skill", "Unverified", "*Predicted, and not yet checked.", "% `"],
        );
    }
}

#[test]
fn findings_outside_the_description_have_hovers_too() {
    let (_sandbox, mut editor) = example(&[REVIEW]);
    editor.change(REVIEW, &(editor.text(REVIEW) + "\nRead [this](gone.md).\n"));
    let text = hover(&mut editor, REVIEW, "gone.md");
    assert_in_order(&text, &["medium risk", "`gone.md` is not", "*Found in the files.*"]);
    editor.change(REVIEW, "# No frontmatter\n");
    assert!(hover(&mut editor, REVIEW, "No").starts_with("**F1 miss, high risk**"));
}
