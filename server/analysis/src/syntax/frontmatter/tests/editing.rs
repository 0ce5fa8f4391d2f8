use super::*;

fn set(text: &str, key: &str, value: &str) -> String {
    Frontmatter::parse(text).set_text(text, key, value).expect(text).apply(text)
}

#[test]
fn a_value_keeps_its_style_unless_the_style_cannot_hold_it() {
    for (before, value, after) in [
        ("A. # note", "A. B.", "A. B. # note"),
        ("A.", "A. Not for: b.", "\"A. Not for: b.\""),
        ("A.", "Says: \"b\".", "'Says: \"b\".'"),
        ("A.", "12", "\"12\""),
        ("'A.'", "A. It's", "'A. It''s'"),
        ("\"\\u00e9\"", "é \"b\"", "\"\\u00e9 \\\"b\\\"\""),
        ("|\n    A.\n    B.", "A.\nB.\nC: d.", "|\n    A.\n    B.\n    C: d."),
        (">-\n  A b c\n  d", "A c d", ">-\n  A c\n  d"),
        ("A b\n  c.", "A b c. D: e.", "\"A b\n  c. D: e.\""),
        ("A #1 b", "A #1 b", "\"A #1 b\""),
        ("Use when: x", "Use when: x, y", "\"Use when: x, y\""),
    ] {
        let wrap = |value| file(&format!("description: {value}\nname: a"));
        assert_eq!(set(&wrap(before), "description", value), wrap(after));
    }
}

#[test]
fn new_text_is_wrapped_to_the_authors_width() {
    let first = "Looks up the times of high and low water for any listed harbour";
    let text = file(&format!("description: >\n  {first}\n  on a day."));
    let more = "Do NOT activate for: river levels, weather forecasts, ferry timetables.";
    assert_eq!(
        set(&text, "description", &format!("{first} on a day. {more}")),
        file(&format!(
            "description: >\n  {first}\n  on a day. Do NOT activate for: river levels, weather forecasts,\n  ferry timetables."
        ))
    );
}

#[test]
fn missing_keys_and_blocks_are_added() {
    assert_eq!(set(&file("description: B"), "name", "a"), file("name: a\ndescription: B"));
    assert_eq!(set(&file("name: a"), "description", "B"), file("name: a\ndescription: B"));
    assert_eq!(set(&file("name:\nx: y"), "name", "a"), file("name: a\nx: y"));
    assert_eq!(set("# T\r\n", "name", "a"), "---\r\nname: a\r\n---\r\n# T\r\n");
}

#[test]
fn one_repair_mends_many_mistakes_but_not_thousands() {
    let keys = |count, value| file(&(0..count).map(|n| format!("k{n}: {value}")).join("\n"));
    let repaired = |text: &str| Some(Frontmatter::parse(text).repair(text)?.edit.apply(text));
    assert_eq!(repaired(&keys(5, "a: b")), Some(keys(5, "\"a: b\"")));
    assert_eq!(repaired(&keys(2000, "a: b")), None);
}

#[test]
fn a_comment_goes_last_and_stays_out_of_a_block_scalar() {
    let text = file("description: |\n  A");
    let edit = Frontmatter::parse(&text).add_comment(&text, "hello").unwrap();
    assert_eq!(edit.apply(&text), file("description: |\n  A\n# hello"));
}

#[test]
fn a_block_with_a_broken_fence_is_not_edited() {
    for fence in ["---", "--"] {
        let text =
            format!("{fence}\nname: a\ndescription: A, and\n\n# Title\n\nSee: this\nand this.\n");
        assert_eq!(Frontmatter::parse(&text).set_text(&text, "description", "B\u{3}"), None);
    }
}
