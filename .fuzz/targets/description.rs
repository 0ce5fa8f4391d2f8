//! Any text, as a description and as a request: every part lies within it, and rewording it is safe.

#![no_main]

use skill_analysis::description::{Parts, edit, phrases};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parts = Parts::parse(text);
    let triggers = parts.triggers.iter().map(|trigger| &trigger.span);
    let handoffs = parts.handoffs.iter().map(|handoff| &handoff.span);
    let phrases = parts.exclusions.iter().chain(&parts.first_response).map(|phrase| &phrase.span);
    for span in
        triggers.chain(handoffs).chain(phrases).chain(&parts.statement).chain(&parts.negative)
    {
        assert!(text.get(span.clone()).is_some(), "{span:?}");
    }
    parts.positive_text(text);
    phrases::whole_triggers(&parts).count();
    phrases::spoken_triggers(text, &parts).count();
    phrases::as_exclusion(text);
    for trigger in parts.triggers.iter().take(3) {
        edit::remove_trigger(text, &trigger.span);
    }
    assert!(edit::add_triggers(text, &["chart the quay".into()]).contains("chart the quay"));
    assert!(edit::add_exclusion(text, "ferry fares", Some("ferries")).contains("ferry fares"));
    edit::add_first_response(text, "tides");
});
