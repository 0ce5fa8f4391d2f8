//! Any text, as a trigger-test file: each case has a place, and adding one loses none.

#![no_main]

use skill_analysis::suite::{self, Format, Suite};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for format in [Format::Json, Format::JsonLines, Format::Yaml, Format::Csv] {
        let cases = match Suite::parse(text, format) {
            Ok(suite) => suite.map(|suite| suite.cases).unwrap_or_default(),
            Err(error) => {
                assert!(text.get(error.span).is_some());
                continue;
            }
        };
        assert!(cases.iter().all(|case| text.get(case.span.clone()).is_some()));
        if let Ok(longer) =
            suite::add_cases(text, format, "tides", &[("is it: \"low\"?".into(), true)])
        {
            let after = Suite::parse(&longer, format).unwrap().unwrap().cases;
            assert!(cases.iter().all(|old| after.iter().any(|new| new.query == old.query)));
            assert!(after.iter().any(|new| new.query == "is it: \"low\"?"));
        }
    }
});
