//! Any file and any new description: the edit gives that value, and changes no other field.

#![no_main]

use skill_analysis::Frontmatter;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, value) = input.split_once('\0').unwrap_or((input, "Reads: tides # \"now\""));
    let before = Frontmatter::parse(text);
    let Some(edit) = before.set_text(text, "description", value) else { return };
    assert!(edit.span.end <= before.body_start);
    let edited = edit.apply(text);
    let after = Frontmatter::parse(&edited);
    assert_eq!(after.text("description").map_or("", |scalar| scalar.text.trim()), value.trim());
    assert!(before.problem.is_some() || after.problem.is_none());
    // Where a fence is broken, the body's start is a guess that an edit may move.
    let body = &text[before.body_start..];
    assert!(edited.ends_with(body));
    assert!(before.problem.is_some() || edited[after.body_start..] == *body);
    let name =
        |frontmatter: &Frontmatter| frontmatter.text("name").map(|scalar| scalar.text.clone());
    assert!(before.problem.is_some() || name(&before) == name(&after));
});
