use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const WORDS: &[&str] = &[
    "tide",
    "harbour",
    "é",
    "😀",
    "献立",
    "it's",
    "\"low\"",
    "for:",
    "#1",
    "a\\b",
    "[x]",
    "-",
    "\n",
    "\u{a0}",
    "true",
    "---",
    "a-rather-long-word-that-fills-a-line",
];
const STYLES: &[&str] = &[
    "Reads 😀 tides é",
    "Reads 😀\n  tides é",
    "'Reads 😀 it''s\n  tides'",
    "\"Reads \\U0001F600 \\\"low\\\"\n  tides\"",
    ">\n  Reads 😀\n  tides\n\n  daily",
    "|-\n    Reads 😀\n    tides",
];
const SCRAPS: &[&str] = &[
    "name",
    "description",
    "metadata",
    ":",
    ": ",
    ": ",
    "\n",
    "\n",
    "\r\n",
    "\n  ",
    "\t",
    " ",
    "\"",
    "'",
    "\\",
    "#",
    " #",
    "[",
    "]",
    "{",
    "}",
    "|",
    ">",
    "- ",
    "? ",
    "&a ",
    "*a",
    "!",
    "é",
    "😀",
    "\u{a0}",
    "\u{85}",
    "\0",
    "---",
    "...",
    "x y",
    ",",
    "%",
    "：",
];

fn config() -> ProptestConfig {
    let seeded = ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() };
    ProptestConfig { cases: seeded.cases * 8, failure_persistence: None, ..seeded }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_edit_sets_the_value_and_touches_nothing_else(
        written in select(STYLES),
        eol in select(&["\n", "\r\n"][..]),
        words in prop::collection::vec(select(WORDS), 0..12),
        cut in (0..30usize, 0..8usize),
    ) {
        let before = "---\nname: a # é\ndescription: ".replace('\n', eol);
        let after = "\n# note\nlicense: MIT\n---\nBody 😀\n".replace('\n', eol);
        let text = format!("{before}{}{after}", written.replace('\n', eol));
let parsed = Frontmatter::parse(&text);
let mut value = description(&text);
        let span = value.floor_char_boundary(cut.0)..value.floor_char_boundary(cut.0 + cut.1);
        value.replace_range(span, &words.join(" "));

        let new = parsed.set_text(&text, "description", &value).unwrap().apply(&text);
        prop_assert!(new.starts_with(&before) && new.ends_with(&after), "{new}");
        prop_assert_eq!(new.matches('\n').count(), new.matches(eol).count());
        let yaml = &new[Frontmatter::parse(&new).yaml];
        let strict: serde_yaml::Value = serde_yaml::from_str(yaml).unwrap();
        prop_assert_eq!(strict["description"].as_str().unwrap().trim(), value.trim());
        let style = |text: &str| Frontmatter::parse(text).text("description").unwrap().style;
        if style(&text) == Style::Literal && !value.trim().is_empty() {
            prop_assert_eq!(style(&new), Style::Literal);
        }
    }

    #[test]
    fn any_scraps_are_read_and_edited_within_bounds(
        scraps in prop::collection::vec(select(SCRAPS), 0..14),
        opening in select(&["", "description: ", "name: a\nmetadata:\n  b: "][..]),
        closing in select(&["", "\n---\nBody"][..]),
    ) {
        let text = format!("---\n{opening}{}{closing}", scraps.concat());
        let parsed = Frontmatter::parse(&text);
        let head = &text[..parsed.body_start];
        let mut spans: Vec<_> = parsed.problem.iter().map(|it| it.span.clone()).collect();
        for field in &parsed.fields {
            spans.extend([field.key_span.clone(), field.value_span.clone()]);
            field.value.each_scalar(&mut |scalar| {
                let places = scalar.text.char_indices();
                spans.extend(places.map(|(at, c)| scalar.file_span(at..at + c.len_utf8())));
            });
        }
        prop_assert!(spans.into_iter().all(|span| head.get(span).is_some()), "{text:?}");
        if let Some(repair) = parsed.repair(head) {
            prop_assert_eq!(Frontmatter::parse(&repair.edit.apply(head)).problem, None);
        }
        if let Some(edit) = parsed.set_text(head, "description", "A: b") {
            prop_assert_eq!(description(&edit.apply(head)), "A: b");
        }
        parsed.add_comment(head, "note");
    }
}
