//! Every fix, in every way that a description can be written.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::lint::context::Context;
use crate::lint::finding::FixKind;
use crate::testing::{self, skill_text};

const STATEMENTS: [&str; 3] = [
    "Looks up tide times for a harbour.",
    "Looks up 🌊 tide times, à la carte.",
    "Reads the harbour's tide tables.",
];
const TRIGGERS: [&str; 2] = [
    "Use when someone says \"plan my trip\" or \"low tide\".",
    "Use when someone asks for high water in a harbour.",
];
const RIVAL: &str = "Books berths in a marina. Use when someone says \"plan my trip\", or asks for high water in a harbour.";

fn written(style: usize, [first, second]: [&str; 2]) -> String {
    match style {
        0 => format!("{first} {second}"),
        1 => format!("{first}\n  {second}"),
        2 => format!("'{} {second}' # note", first.replace('\'', "''")),
        3 => format!("\"{first} {}\"", second.replace('"', "\\\"")),
        4 => format!(">-\n  {first}\n  {second}"),
        _ => format!("|\n    {first}\n    {second}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_fix_keeps_the_yaml_valid_and_every_other_byte(style in 0..6_usize, statement in 0..3_usize, trigger in 0..2_usize, crlf: bool) {
        let ends = |text: &str| if crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
        let before = ends("---\nname:   tides # 😀\ndescription: ");
        let after = ends("\nlicense:  'MIT'\n---\n## Triggers\n\n- \"check the water depth\"\n");
        let text = format!("{before}{}{after}", ends(&written(style, [STATEMENTS[statement], TRIGGERS[trigger]])));
        let analysis = testing::analysis(&[("tides/SKILL.md", &text), ("berths/SKILL.md", &skill_text("berths", RIVAL))]);
        let cx = Context::new(&analysis, 0);
        let fixes: Vec<_> = cx.findings().iter().flat_map(|finding| cx.fixes(finding)).collect();
        prop_assert!(fixes.iter().any(|fix| fix.kind == FixKind::Wording));

        for (fix, edit) in fixes.iter().flat_map(|fix| fix.edits.iter().filter(|(id, _)| *id == 0).map(move |(_, edit)| (fix, edit))) {
            let fixed = edit.apply(&text);
            let yaml: serde_yaml::Value = serde_yaml::from_str(fixed.split("---").nth(1).unwrap()).unwrap();
            prop_assert!(yaml["description"].as_str().unwrap().starts_with(STATEMENTS[statement]), "{}", fixed);
            prop_assert_eq!(fixed.matches('\r').count(), if crlf { fixed.matches('\n').count() } else { 0 });
            if fix.kind == FixKind::Silence {
                prop_assert!(edit.span.is_empty());
            } else {
                prop_assert!(fixed.starts_with(&before) && fixed.ends_with(&after), "{}", fixed);
                prop_assert_eq!(fixed.contains("# note"), style == 2);
                prop_assert!(fixed.matches("\\\"").count() <= text.matches("\\\"").count(), "{}", fixed);
            }
        }
    }
}
