use super::ProblemKind::{self, *};
use super::{Frontmatter, description, file};
use crate::syntax::frontmatter::problem::Limit as Passed;

#[test]
fn every_style_gives_the_same_text_and_exact_places() {
    let spellings = [
        "Tides é it's 😀 done",
        "Tides é\n  it's 😀\n  done # skill-analyzer: allow x",
        "\n  Tides é it's 😀 done",
        "'Tides é it''s\n  😀 done' # é",
        "\"Tides \\u00e9 it's \\\n  \\U0001F600 done\"",
        ">- # é > |\n  Tides é\n  it's 😀 done",
        "|\n    Tides é it's 😀 done\n",
        "&a !!str Tides é it's 😀 done",
    ];
    for spelling in spellings {
        for eol in ["\n", "\r\n", "\r"] {
            let text = file(&format!("# ü😀\nname: é\ndescription: {spelling}\nlicense: MIT"));
            let text = format!("\u{feff}{}", text.replace("---", "--- ").replace('\n', eol));
            let parsed = Frontmatter::parse(&text);
            assert_eq!(parsed.problem, None, "{text:?}");
            let scalar = parsed.text("description").unwrap();
            assert_eq!(scalar.text, "Tides é it's 😀 done", "{text:?}");
            for word in ["Tides", "done"] {
                let at = scalar.text.find(word).unwrap();
                let span = scalar.file_span(at..at + word.len());
                assert_eq!(&text[span.clone()], word, "{text:?}");
                assert_eq!(scalar.text_offset(span.start + 1), Some(at + 1));
            }
            assert_eq!(scalar.text_offset(4), None);
            assert_eq!(&text[parsed.field("license").unwrap().value_span.clone()], "MIT");
            assert_eq!(text[parsed.body_start..].trim(), "# Body");
        }
    }
}

#[test]
fn value_spans_hold_quotes_and_headers_but_no_comment() {
    let text = file("a: \"x\" # c\nb: >-\n  y\n\nc: [1, 2] # d\nd:\ne: yes\nf: |\n  # text");
    let parsed = Frontmatter::parse(&text);
    let spans: Vec<_> = parsed.fields.iter().map(|it| &text[it.value_span.clone()]).collect();
    assert_eq!(spans, ["\"x\"", ">-\n  y", "[1, 2]", "", "yes", "|\n  # text"]);
    assert_eq!(parsed.comments.iter().map(|it| &it.text).collect::<Vec<_>>(), ["c", "d"]);
    assert_eq!((parsed.flag("e"), parsed.flag("a")), (Some(true), None));
}

#[test]
fn each_mistake_is_named_placed_recovered_and_repaired() {
    let one_line = true;
    let cases: &[(&str, ProblemKind, &str, &str, &str)] = &[
        ("Use when: x", Colon { one_line }, ":", "Use when: x", "\"Use when: x\""),
        ("A\n  b: \"c\"", Colon { one_line: false }, ":", "A b: \"c\"", "'A\n  b: \"c\"'"),
        ("[Draft] A", Opening { with: '[', one_line }, "[", "[Draft] A", "\"[Draft] A\""),
        ("**A** b", Opening { with: '*', one_line }, "*", "**A** b", "\"**A** b\""),
        ("> A b", Opening { with: '>', one_line }, ">", "A b", "A b"),
        ("A.\nB c.", Unindented, "B c.", "A. B c.", "A.\n  B c."),
        ("|\nA b.\nC.", Unindented, "A b.", "A b.\nC.", "|\n  A b.\n  C."),
        ("\"A\nb c\"", UnindentedQuote, "b c\"", "A b c", "\"A\n  b c\""),
        ("\"A b", UnclosedQuote, "\"", "A b", "\"A b\""),
        ("\"Say \"a\" b\"", InnerQuote, "\"", "Say \"a\" b", "\"Say \\\"a\\\" b\""),
        ("\"A\" or \"b\"", InnerQuote, "\"", "\"A\" or \"b\"", "'\"A\" or \"b\"'"),
        ("'It's b'", InnerQuote, "'", "It's b", "'It''s b'"),
        ("\"C:\\new\\dir\"", BadEscape, "\\", "C:\\new\\dir", "\"C:\\\\new\\\\dir\""),
        ("A #1\n  b", Hash, "#", "A #1 b", "\"A #1\n  b\""),
        (">\n\tA\n\tb", OddIndent, "\t", "A b", ">\n  A\n  b"),
        (">\n\u{a0}\u{a0}A b", OddIndent, "\u{a0}\u{a0}", "A b", ">\n  A b"),
    ];
    for (broken, kind, place, meant, mended) in cases {
        let wrap = |value| file(&format!("name: a\ndescription: {value}\nlicense: MIT"));
        let text = wrap(broken);
        let parsed = Frontmatter::parse(&text);
        let problem = parsed.problem.as_ref().expect(broken);
        assert_eq!((&problem.kind, &text[problem.span.clone()]), (kind, *place), "{broken}");
        assert_eq!(description(&text), *meant);
        assert_eq!(parsed.text("license").unwrap().text, "MIT");
        assert_eq!(parsed.repair(&text).expect(broken).edit.apply(&text), wrap(mended));
    }
}

#[test]
fn mistakes_in_keys_and_fences_are_repaired() {
    let good = "---\nname: a\ndescription: B\nmetadata:\n  c: d\n---\n\n# Body\n";
    let cases = [
        (good.replace(": B", ":B"), KeySpacing),
        (good.replace(": B", ":\u{a0}B"), KeySpacing),
        (good.replace(": B", "：B"), KeySpacing),
        (good.replace("desc", " desc"), MisalignedKey),
        (good.replace("name", " name"), MisalignedKey),
        (good.replace("  c", "\tc"), OddIndent),
        (format!("\n\n{good}"), LateFence),
        (good.replace("d\n---", "d\n--"), BadFence),
        (good.replace("---", "—"), BadFence),
        (good.replace("d\n---", "d"), Unclosed),
    ];
    for (text, kind) in cases {
        let parsed = Frontmatter::parse(&text);
        assert_eq!(parsed.problem.as_ref().map(|it| &it.kind), Some(&kind), "{text}");
        assert_eq!(description(&text), "B");
        assert_eq!(parsed.repair(&text).expect(&text).edit.apply(&text), good);
    }
}

#[test]
fn a_rule_in_the_body_does_not_close_the_block() {
    let text = "---\nname: a\ndescription: B\n\n# Title\n\nSome text.\n\n---\n\nMore.\n";
    let parsed = Frontmatter::parse(text);
    assert_eq!(parsed.problem.unwrap().kind, Unclosed);
    assert_eq!(description(text), "B");
}

#[test]
fn a_half_typed_key_joins_no_value() {
    let text = file("name: a\ndescription: B c.\nlicen\ncompatibility: d");
    let problem = Frontmatter::parse(&text).problem.unwrap();
    assert_eq!((problem.kind, &text[problem.span]), (StrayLine, "licen"));
    assert_eq!(description(&text), "B c.");
}

#[test]
fn a_repeated_key_is_a_problem_and_the_last_counts() {
    let text = file("description: A\ndescription: B");
    let problem = Frontmatter::parse(&text).problem.unwrap();
    assert_eq!((problem.kind, problem.span), (DuplicateKey("description".into()), 19..30));
    assert_eq!(description(&text), "B");
}

#[test]
fn a_list_that_closes_at_the_margin_is_accepted() {
    let parsed = Frontmatter::parse(&file("tags: [\n  a,\nb\n]\nname: c"));
    assert_eq!(parsed.problem, None);
    assert_eq!(parsed.field("tags").unwrap().value.items().len(), 2);
}

#[test]
fn text_cut_by_a_hash_is_restored_but_comments_are_not() {
    for (written, meant, cut) in [
        ("Finds ticket #204 fast", "Finds ticket #204 fast", true),
        ("Counts the # of rows", "Counts the # of rows", true),
        ("# Counts stock", "# Counts stock", true),
        ("Finds #1. # skill-analyzer: allow x", "Finds #1.", true),
        ("Writes C# code", "Writes C# code", false),
        ("Counts stock. # keep this short", "Counts stock.", false),
        ("Counts stock # TODO say more", "Counts stock", false),
        ("Counts stock #TODO say more", "Counts stock", false),
    ] {
        let parsed = Frontmatter::parse(&file(&format!("description: {written}")));
        let scalar = parsed.text("description").unwrap();
        assert_eq!((&*scalar.text, scalar.truncated_at.is_some()), (meant, cut));
        assert_eq!(parsed.problem, None);
    }
}

#[test]
fn files_without_a_block_have_no_problem() {
    for text in ["", "# Title\n\n---\na: b\n---\n", "\n---\n\nJust a rule.\n"] {
        assert_eq!(Frontmatter::parse(text), Frontmatter::default());
    }
}

#[test]
fn limits_are_refused() {
    let bomb = (1..12).map(|n| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9)));
    let wide = format!("a: &a [{}]\nb: [{}]", "x,".repeat(2000), "*a,".repeat(2000));
    for (yaml, limit) in [
        (format!("description: {}", "é".repeat(40_000)), Passed::Size),
        (format!("a: {}{}", "[".repeat(40), "]".repeat(40)), Passed::Depth),
        (format!("a: {}", "[".repeat(60_000)), Passed::Depth),
        (format!("a: b: c\nd: {}", "[".repeat(60_000)), Passed::Depth),
        (format!("k0: &k0 x\n{}", bomb.collect::<String>()), Passed::Aliases),
        (wide, Passed::Aliases),
        ("a: &a [*a]".into(), Passed::Aliases),
    ] {
        assert_eq!(Frontmatter::parse(&file(&yaml)).problem.unwrap().kind, Limit(limit));
    }
    assert_eq!(description(&file("a: &a Tides\ndescription: *a")), "Tides");
}
