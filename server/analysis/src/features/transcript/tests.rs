use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::base::decode::{Encoding, encode};
use crate::library::requests::{Origin, Request};
use crate::lint::risks::Mode;
use crate::testing;

fn user(text: &str) -> Value {
    json!({"type": "user", "message": {"content": text}})
}

fn reply(text: &str) -> Value {
    json!({"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}})
}

fn call(tool: &str, input: Value) -> Value {
    let block = json!({"type": "tool_use", "id": "c1", "name": tool, "input": input});
    json!({"type": "assistant", "message": {"content": [block]}})
}

fn load(name: &str) -> Value {
    call("Skill", json!({"skill": name}))
}

fn attachment(attachment: Value) -> Value {
    json!({"type": "attachment", "attachment": attachment})
}

fn offer(content: &str, is_initial: bool) -> Value {
    attachment(json!({"type": "skill_listing", "content": content, "isInitial": is_initial}))
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// Each turn as "request → loads".
fn outline(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let turn = |turn: Turn| {
        let loads: Vec<&str> = turn.loads.iter().map(|load| load.name.as_str()).collect();
        format!("{} → {}", turn.request, loads.join(" "))
    };
    read(bytes.as_ref()).0.into_iter().map(turn).collect()
}

#[test]
fn only_what_the_user_typed_is_a_request() {
    let text = lines(&[
        user("<system-reminder>Be brief.</system-reminder>\nlow  tide?"),
        load("tides"),
        json!({"type": "user", "message": {"content": [{"type": "tool_result", "content": "ok"}]}}),
        json!({"type": "user", "isMeta": true, "message": {"content": "# Tides"}}),
        json!({"type": "user", "isSidechain": true, "message": {"content": "look it up"}}),
        json!({"type": "user", "isCompactSummary": true, "message": {"content": "So far…"}}),
        user("[Request interrupted by user]"),
        user("<local-command-stdout>Done</local-command-stdout>"),
        user("<command-name>/berths</command-name><command-args>today</command-args>"),
    ]);
    assert_eq!(outline(text), ["low tide? → tides", "/berths today → "]);
}

#[test]
fn broken_lines_are_counted_and_unknown_ones_are_not() {
    let known =
        lines(&[user("low tide?"), json!({"type": "weather", "message": 3}), reply("Noon.")]);
    let (turns, summary) = read(format!("ent\": 1}}\n\n{known}{{\"type\": \"us").as_bytes());
    assert_eq!((turns.len(), turns[0].line), (1, 3));
    assert_eq!((summary.broken, summary.first_broken), (2, Some(1)));
}

#[test]
fn any_encoding_and_line_end_reads_alike() {
    let text = lines(&[user("marée basse?"), load("tides")]);
    for encoding in [Encoding::Utf8WithMark, Encoding::Utf16Le, Encoding::Utf16Be] {
        let bytes = encode(&text.replace('\n', "\r\n"), encoding).unwrap();
        assert_eq!(outline(&bytes), ["marée basse? → tides"]);
        assert_eq!(read(&bytes).0[0].loads[0].line, 2);
    }
    let latin: Vec<u8> = format!("\r{text}").chars().map(|c| c as u8).collect();
    assert_eq!(outline(&latin), ["mar\u{fffd}e basse? → tides"]);
    assert_eq!(read(&latin).1.first_invalid, Some(2));
    let halved = r#"{"type": "user", "message": {"content": "tide \ud83c"}}"#;
    assert!(outline(halved)[0].starts_with("tide \u{fffd}"));
}

#[test]
fn a_huge_string_costs_only_itself() {
    for data in ["A", "\"", "\\", "a\u{1}", "é"].map(|unit| unit.repeat(3 << 19)) {
        let content = json!([{"type": "image", "data": data}, {"type": "text", "text": "tide?"}]);
        let text =
            lines(&[json!({"type": "user", "message": {"content": content}}), load("tides")]);
        assert_eq!(outline(text), ["tide? → tides"]);
    }
}

#[test]
fn a_call_in_pieces_counts_once() {
    let piece = |event: Value| json!({"type": "stream_event", "event": event});
    let delta =
        |text| piece(json!({"type": "content_block_delta", "delta": {"partial_json": text}}));
    let mut records = vec![
        piece(json!({"type": "content_block_start", "content_block": {"name": "Skill"}})),
        delta("{\"skill\": \"ti"),
        delta("des\"}"),
        piece(json!({"type": "content_block_stop"})),
    ];
    assert_eq!(outline(lines(&records)), [" → tides"]);
    records.push(load("tides"));
    assert_eq!(outline(json!(records).to_string()), [" → tides"]);
}

#[test]
fn to_read_a_skill_is_to_load_it_unless_one_is_editing_it() {
    let [read, edit] =
        ["Read", "Edit"].map(|it| call(it, json!({"file_path": "/s/tides/SKILL.md"})));
    let records = [user("tide?"), read.clone(), user("reword it"), read.clone(), edit];
    assert_eq!(outline(lines(&records)), ["tide? → tides", "reword it → "]);
    assert_eq!(outline(lines(&[user("review my skill"), read])), ["review my skill → "]);
}

#[test]
fn pasted_text_has_many_styles() {
    let text = "Monday's chat\n**User:** low tide\nat the quay?\n```\nuser: root\n```\n\
        **Assistant:** I'll use the `tides` skill.\n## User\nand a berth?\n## Claude\n\
        I didn't use the berths skill.\n[09:14] Human: book it\nAI: ⏺ Skill(port:berths)";
    let expected =
        ["low tide at the quay? user: root → tides", "and a berth? → ", "book it → port:berths"];
    assert_eq!(outline(text), expected);
    assert_eq!(read(text.as_bytes()).1.broken, 0);
    let copied = "\u{1b}[1mUser:\u{1b}[0m tide?\nAssistant: Using\u{a0}the tides\u{a0}skill.";
    assert_eq!(outline(copied), ["tide? → tides"]);
}

const TIDES: &str = "Looks up tide times for a harbour. Use when user says: low tide, high tide. \
    Do NOT activate for: email backlog. First response: \"Opening the almanac.\"";

fn case(text: &str, given: &[(&str, bool)]) -> Case {
    let analysis = testing::described(&[("tides", TIDES), ("recipes", "Scales cooking recipes.")]);
    let given = given.iter().map(|&(text, side)| Request::new(text, side, Origin::Authored));
    let mut evidence = Evidence::new(&analysis, 0, given.collect());
    let mut reader = Reader::default();
    reader.feed(text.as_bytes(), &mut |turn, list| evidence.add(turn, list));
    let summary = reader.finish(&mut |turn, list| evidence.add(turn, list));
    evidence.conclude(&summary)
}

fn mode(records: &[Value], given: &[(&str, bool)]) -> Option<Mode> {
    case(&lines(records), given).audit.diagnosis.map(|found| found.mode)
}

fn cause(records: &[Value]) -> String {
    case(&lines(records), &[]).audit.diagnosis.unwrap().cause.id
}

#[test]
fn the_list_on_offer_can_be_the_root_cause() {
    let [ask, answer] = [user("when is low tide?"), reply("No idea.")];
    let with = |list: &[Value]| cause(&[list, &[ask.clone(), answer.clone()]].concat());
    assert_eq!(with(&[offer("- recipes: Scales.", true)]), "not-offered");
    assert_eq!(with(&[offer("- tides\n- recipes: Scales.", true)]), "listing-budget");
    assert_ne!(with(&[offer("- recipes: Scales.", false)]), "not-offered");
    assert_ne!(
        with(&[offer("- recipes: Scales.", true), offer("- tides: Tides.", false)]),
        "not-offered"
    );
    // It was installed after the request.
    let late = [offer("- recipes: Scales.", true), ask, answer, offer("- tides: Tides.", false)];
    assert_eq!(cause(&late), "not-offered");
}

#[test]
fn a_call_that_the_host_refuses_is_a_miss() {
    let error =
        json!({"type": "tool_result", "tool_use_id": "c1", "is_error": true, "content": "No"});
    let refusal = json!({"type": "user", "message": {"content": [error]}});
    assert_eq!(cause(&[user("when is low tide?"), load("tides"), refusal]), "load-failed");
}

#[test]
fn a_namesake_from_a_plugin_is_another_skill() {
    let after = |list: &[Value]| {
        mode(&[list, &[user("when is low tide?"), load("sea:tides")]].concat(), &[])
    };
    assert_eq!(after(&[]), Some(Mode::F4));
    assert_eq!(
        after(&[offer("- tides: Tide times.\n- sea:tides: Sea levels.", true)]),
        Some(Mode::F4)
    );
    // Its description shows that it is this skill, installed as a plugin.
    assert_eq!(after(&[offer(&format!("- sea:tides: {TIDES}"), true)]), None);
}

#[test]
fn a_listed_name_may_have_another_beside_it() {
    let content = "- a (b: c): One.\n- not a skill\n- sea:d (e)\n- f g: Two: three.\n- h:";
    let names = ["a", "sea:d", "f g", "h"].map(String::from);
    let listing = Listing::parse(content, Some(names.to_vec()), None);
    assert!(listing.is_whole);
    assert_eq!(
        names.map(|name| listing.skills[&name].clone()),
        ["One. - not a skill", "", "Two: three.", ""]
    );
}

#[test]
fn a_load_may_answer_the_request_before_a_queued_one() {
    let queued = attachment(json!({"type": "queued_command", "prompt": "keep the answer short"}));
    let records = [user("when is low tide?"), call("Bash", json!({})), queued, load("tides")];
    assert_eq!(outline(lines(&records)), ["when is low tide? → ", "keep the answer short → tides"]);
    assert_eq!(mode(&records, &[]), None);
}

#[test]
fn a_subagent_that_the_session_never_names_belongs_to_its_request() {
    let asked = |text: &str, id: &str| json!({"type": "user", "promptId": id, "message": {"content": text}});
    let mut aside = [asked("look it up", "1"), load("tides")];
    aside.iter_mut().for_each(|record| record["isSidechain"] = true.into());
    let mut subagent = Reader::default();
    subagent.feed(lines(&aside).as_bytes(), &mut |_, _| {});
    let mut reader = Reader::default();
    reader.add_subagent("nested", subagent);
    let session =
        lines(&[asked("tide?", "1"), reply("Noon."), asked("thanks", "2"), reply("Fine.")]);
    let mut loads = Vec::new();
    reader.feed(session.as_bytes(), &mut |turn, _| loads.push(turn.loads.len()));
    reader.finish(&mut |turn, _| loads.push(turn.loads.len()));
    assert_eq!(loads, [1, 0]);
}

/// The pinned Claude Code lists its skills again, so this can't be cut from its files.
#[test]
fn a_list_that_is_not_sent_after_a_compaction_is_the_root_cause() {
    let list = offer("- tides: Tide times.", true);
    let compaction = json!({"type": "system", "subtype": "compact_boundary"});
    let before = [list.clone(), user("hello"), reply("Hello."), compaction];
    let after = [user("when is low tide?"), reply("No idea.")];
    assert_eq!(cause(&[&before[..], &after].concat()), "not-relisted");
    assert_ne!(cause(&[&before[..], &[list], &after].concat()), "not-relisted");
}

#[test]
fn an_older_codex_rollout_has_raw_calls() {
    let record = |kind: &str, payload: Value| json!({"type": kind, "payload": payload});
    let run = |id: &str, arguments: Value, output: &str| {
        let call =
            json!({"type": "function_call", "call_id": id, "arguments": arguments.to_string()});
        let output = json!({"type": "function_call_output", "call_id": id, "output": output});
        [call, output].map(|payload| record("response_item", payload))
    };
    let records = [
        &[record("event_msg", json!({"type": "user_message", "message": "tide?"}))][..],
        &run("1", json!({"command": ["bash", "-lc", "cat tides/SKILL.md"]}), "Exit code: 0"),
        &run("2", json!({"cmd": "cat knots/SKILL.md"}), "Process exited with code 1"),
        &run("3", json!({"command": "cat a/SKILL.md b/SKILL.md"}), "Exit code: 0"),
    ];
    assert_eq!(outline(lines(&records.concat())), ["tide? → tides a b"]);
}

#[test]
fn these_are_no_failures() {
    let [ask, tides] = [user("when is low tide?"), load("tides")];
    let compaction = json!({"type": "system", "subtype": "compact_boundary"});
    let healthy: [&[Value]; 8] = [
        &[user("rename this file"), reply("Done."), user("commit it"), reply("Done.")],
        &[ask.clone(), tides.clone(), user("and high tide?"), reply("At six.")],
        &[ask.clone(), tides.clone(), compaction, user("and high tide?"), reply("At six.")],
        &[ask.clone(), tides.clone(), user("you forgot the date"), reply("Monday.")],
        &[user("low tide, and scale my recipe"), tides.clone(), load("recipes")],
        &[user("double this cake recipe"), load("recipes")],
        &[user("hello"), reply("Hello."), ask.clone(), tides.clone()],
        // The first was interrupted.
        &[ask.clone(), ask, tides],
    ];
    for records in healthy {
        assert_eq!(mode(records, &[]), None, "{}", lines(records));
    }
    let announced = "User: when is low tide?\nAssistant: Opening the almanac. It is at noon.";
    assert_eq!(case(announced, &[]).audit.diagnosis, None);
}

#[test]
fn a_compaction_that_leaves_the_skill_out_is_a_dropout() {
    let records = [
        user("when is low tide?"),
        load("tides"),
        json!({"type": "system", "subtype": "compact_boundary"}),
        attachment(json!({"type": "invoked_skills", "skills": [{"name": "recipes"}]})),
        user("and when is high tide?"),
        reply("No idea."),
    ];
    assert_eq!(cause(&records), "not-restored");
}

#[test]
fn the_author_has_the_last_word_on_what_should_fire() {
    let stayed_out = [user("when is low tide?"), reply("No idea.")];
    assert_eq!(mode(&stayed_out, &[("low tide", false)]), None);
    let loaded = [user("sort my email backlog"), load("tides")];
    assert_eq!(mode(&loaded, &[]), Some(Mode::F2));
    assert_eq!(mode(&loaded, &[("sort my email", true)]), None);
    let mut slow = vec![call("Bash", json!({})); 5];
    slow.push(load("tides"));
    assert_eq!(mode(&slow, &[("when is low tide?", true)]), Some(Mode::F6));
}

#[test]
fn a_long_transcript_keeps_the_turns_that_matter() {
    let filler = lines(&[user("rename this variable"), reply("Done.")]).repeat(700);
    let text =
        format!("{filler}{}{filler}", lines(&[user("when is low tide?"), reply("No idea.")]));
    let found = case(&text, &[]);
    assert_eq!((found.citations[0].turn, found.citations[0].line), (701, 1401));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn pieces_read_as_the_whole_does(
        noise in prop::collection::vec((0..400usize, any::<u8>()), 0..4),
        size in 1..40usize,
        is_wide: bool,
    ) {
        let text = lines(&[user("marée \"basse\" \\"), load("tides"), user("🌊?"), reply("No.")]);
        let encoding = if is_wide { Encoding::Utf16Le } else { Encoding::Utf8 };
        let mut bytes = encode(&text.replace('\n', "\r\n"), encoding).unwrap();
        for (at, byte) in noise {
            bytes.insert(at.min(bytes.len()), byte);
        }
let mut reader = Reader::default();
let mut turns = Vec::new();
        bytes.chunks(size).for_each(|piece| reader.feed(piece, &mut |turn, _| turns.push(turn)));
        let summary = reader.finish(&mut |turn, _| turns.push(turn));
        prop_assert_eq!((turns, summary), read(&bytes));
    }
}
