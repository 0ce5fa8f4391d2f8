//! Any bytes, as a `SKILL.md`: they are read, every finding has a place, and safe fixes settle.

#![no_main]

use std::sync::Arc;

use skill_analysis::rules::form;
use skill_analysis::{Analysis, Context, Entry, FixKind, NoModel, Skill};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut text, mut encoding) = skill_analysis::decode(bytes.to_vec());
    for _ in 0..256 {
        let entry = Entry {
            path: "demo/SKILL.md".into(),
            file: "/demo/SKILL.md".into(),
            skill: Arc::new(Skill::parse("demo", &text, encoding)),
            place: Arc::default(),
            suites: Vec::new(),
            missing: Vec::new(),
        };
        let analysis = Analysis::new(vec![entry], Default::default(), Arc::new(NoModel));
        let cx = Context::new(&analysis, 0);
        let mut safe = None;
        for finding in cx.findings() {
            assert!(text.get(finding.span.clone()).is_some(), "{finding:?}");
            let is_form = form::RULES.iter().any(|rule| rule.id == finding.rule);
            for fix in cx.fixes(&finding) {
                let fixed = fix.edits[0].1.apply(&text);
                safe = safe.or((is_form && fix.kind == FixKind::Safe).then_some(fixed));
            }
        }
        let Some(fixed) = safe else { return };
        // The encoding holds a place in the text as it was decoded.
        (text, encoding) = (fixed, Default::default());
    }
    panic!("the safe fixes never settle");
});
