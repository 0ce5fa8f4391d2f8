use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::syntax::body::Body;

/// Each trigger, after the first letter of its kind ("/" for a command).
fn triggers(listing: &str) -> String {
    let show = |trigger: &Trigger| {
        assert!(
            trigger.text.starts_with(&crate::base::text::one_line(&listing[trigger.span.clone()]))
        );
        let kind = match trigger.kind {
            TriggerKind::Quoted => "Q ",
            TriggerKind::Listed => "L ",
            TriggerKind::Clause => "C ",
            TriggerKind::Command => "",
        };
        format!("{kind}{}", trigger.text)
    };
    Parts::parse(listing).triggers.iter().map(show).join(" | ")
}

/// The exclusions, then the hand-offs, with "?" after an uncertain one.
fn borders(listing: &str) -> String {
    let parts = Parts::parse(listing);
    let name = |handoff: &Handoff| {
        assert_eq!(listing[handoff.span.clone()], handoff.target);
        format!("→ {}{}", handoff.target, if handoff.certain { "" } else { "?" })
    };
    let exclusions = parts.exclusions.iter().map(|phrase| phrase.text.clone());
    exclusions.chain(parts.handoffs.iter().map(name)).join(" | ")
}

fn positive(listing: &str) -> String {
    Parts::parse(listing).positive_text(listing)
}

#[test]
fn reads_the_canonical_form() {
    let listing = "Plans beds. Use when user says: dig a bed, when should I sow, /sow. Do NOT activate \
                   for: mowing (use lawn-care), ponds. First response: \"Using the beds skill.\"";
    let parts = Parts::parse(listing);
    assert_eq!(parts.statement.iter().map(|span| &listing[span.clone()]).join(""), "Plans beds.");
    assert_eq!(triggers(listing), "L dig a bed | L when should I sow | /sow");
    assert_eq!(borders(listing), "mowing | ponds | → lawn-care");
    assert_eq!(parts.first_response.unwrap().text, "Using the beds skill.");
    assert_eq!(
        positive(listing),
        "Plans beds. Use when user says: dig a bed, when should I sow, /sow."
    );
}

#[test]
fn reads_triggers_as_authors_write_them() {
    for (listing, expected) in [
        (
            "Use when the user mentions 'mulch,' 'what's eating this,' or 'slugs.'",
            "Q mulch | Q what's eating this | Q slugs",
        ),
        ("Reads the gardener's notes and the neighbours' plans.", ""),
        ("Use when digging beds, or when the soil is wet.", "C digging beds | C the soil is wet"),
        ("Use when asked to plan, build, or repair a shed.", "C plan, build, or repair a shed"),
        ("Use when building a shed, fence, or gate.", "C building a shed, fence, or gate"),
        (
            "Use when asked to prune a rose, or stake the beans.",
            "L prune a rose | L stake the beans",
        ),
        ("Use for compost, leaf mould or mulch.", "L compost | L leaf mould or mulch"),
        (
            "Plans beds.\nKeywords: raised bed,\n  crop\u{a0}rotation",
            "L raised bed | L crop rotation",
        ),
        ("Use when:\n- sowing seeds\n- frost is due", "C sowing seeds | L frost is due"),
        ("WHEN: “sow now”, “last frost”", "Q sow now | Q last frost"),
        ("Plans beds when the user says \"dig\".", "Q dig"),
        ("Writes a \"to do\" list.", ""),
    ] {
        assert_eq!(triggers(listing), expected, "{listing}");
    }
}

#[test]
fn reads_exclusions_and_handoffs_as_authors_write_them() {
    for (clause, expected) in [
        ("Not for mowing; use lawn-care.", "mowing | → lawn-care"),
        ("NOT for mowing — see garden:lawn-care.", "mowing | → lawn-care"),
        (
            "Do not use for mowing (lawn-care) or ponds (pond-care).",
            "mowing | ponds | → lawn-care? | → pond-care?",
        ),
        ("Skip when the ground is frozen.", "the ground is frozen"),
        ("For mowing, see lawns.", "mowing | → lawns?"),
        ("If the user wants to mow, use the lawns skill instead.", "mow | → lawns"),
        ("Use `lawn-care` for mowing.", "mowing | → lawn-care"),
        ("Mowing belongs to `lawn-care`.", "Mowing | → lawn-care"),
        ("`lawn-care` owns mowing.", "mowing | → lawn-care?"),
        ("Unlike lawn-care, it never mows.", "→ lawn-care?"),
        ("Not for mowing; route that to the right skill.", "mowing"),
        ("Uses soil-test and a spade.", ""),
        ("For best results, use fresh compost.", ""),
    ] {
        assert_eq!(borders(&format!("Plans beds. {clause}")), expected, "{clause}");
    }
    assert_eq!(borders("Use yt-dlp for downloading talks."), "");
}

#[test]
fn what_counts_against_a_match_is_cut_out() {
    for (listing, expected) in [
        ("Plans beds. Not for mowing. Draws maps.", "Plans beds. Draws maps."),
        ("Plans beds (for mowing, see lawn-care) and paths.", "Plans beds and paths."),
        ("Use when digging, but not for mowing.", "Use when digging."),
        ("Plans beds; mowing belongs to lawn-care.", "Plans beds."),
        ("Gives tips, not legal advice.", "Gives tips."),
    ] {
        assert_eq!(positive(listing), expected);
    }
}

#[test]
fn reads_other_languages() {
    for (listing, expected_triggers, expected_borders) in [
        (
            "规划菜地。当用户需要播种或施肥时使用。不适用于：修剪草坪，请使用 lawn-care。",
            "C 播种 | C 施肥",
            "修剪草坪 | → lawn-care",
        ),
        (
            "畑を計画します。「種をまく」と言われたときに使う。芝刈りには使用しません。",
            "Q 種をまく",
            "芝刈り",
        ),
        (
            "밭을 계획합니다. 씨앗 심기 시 사용하세요. 잔디 깎기에는 사용하지 마세요.",
            "C 씨앗 심기",
            "잔디 깎기",
        ),
        (
            "À utiliser quand l'utilisateur veut semer. Ne pas utiliser pour la tonte.",
            "C semer",
            "la tonte",
        ),
        ("Verwenden, wenn jemand „Beet planen“ sagt. Nicht für Rasen.", "Q Beet planen", "Rasen"),
        ("Úsalo cuando quieras sembrar. No usar para el césped.", "C quieras sembrar", "el césped"),
        ("Use quando precisar semear. Não use para relva.", "C precisar semear", "relva"),
        ("Usare quando si semina. Non usare per il prato.", "C si semina", "il prato"),
        ("Gebruik bij zaaien. Niet gebruiken voor gras.", "C zaaien", "gras"),
        ("Используй, когда пора сеять. Не используй для газона.", "C пора сеять", "газона"),
    ] {
        assert_eq!(
            (&*triggers(listing), &*borders(listing)),
            (expected_triggers, expected_borders)
        );
    }
}

fn scraps() -> impl Strategy<Value = String> {
    let scraps = "Use when|use |user says|Not for|For |see |a-b|x/y-z| skill|instead| or | and |to |asks |\
                  First response|route |owns |fix |my |this |it |start |building |what |not |before |\
                  , |. |; |: | — |(|)|\"|'|`|“|”|\n|\n- |\n## Triggers\n|](|é|😀|当用户|时使用|或|。|l'| |/";
    let scrap = prop::sample::select(scraps.split('|').collect::<Vec<_>>());
    prop::collection::vec(scrap, 0..16).prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_read_and_edited_with_sound_spans(text in scraps()) {
        let parts = Parts::parse(&text);
        for trigger in &parts.triggers {
            prop_assert!(trigger.text.starts_with(&crate::base::text::one_line(&text[trigger.span.clone()])));
            let shorter = edit::remove_trigger(&text, &trigger.span);
            prop_assert!(shorter.is_none_or(|shorter| shorter.len() < text.len()));
        }
        for handoff in &parts.handoffs {
            prop_assert_eq!(&text[handoff.span.clone()], &handoff.target);
        }
        for request in Body::parse(&text, 0).examples {
            prop_assert_eq!(crate::base::text::one_line(&text[request.span]), request.text);
        }
        prop_assert!(parts.positive_text(&text).len() <= text.len());
        prop_assert!(edit::add_triggers(&text, &["sow seeds".into()]).contains("sow seeds"));
        prop_assert!(edit::add_exclusion(&text, "mowing", None).contains("mowing"));
        for phrase in phrases::whole(&text).into_iter().chain(phrases::whole_triggers(&parts)) {
            prop_assert!(!phrase.is_empty() && phrase.trim() == phrase);
        }
    }
}

#[test]
fn a_contrast_is_no_trigger() {
    let parts =
        Parts::parse("Use when the user runs `/sow`. Use for deeper beds than a plain `/dig`.");
    let commands = parts.triggers.iter().filter(|trigger| trigger.kind == TriggerKind::Command);
    assert_eq!(commands.map(|trigger| &*trigger.text).collect::<Vec<_>>(), ["/sow"]);
}

#[test]
fn a_short_quotation_keeps_its_qualifier() {
    assert_eq!(
        triggers(r#"Use when asked to "print", "fold" or "sign" a birthday card."#),
        "Q print a birthday card | Q fold a birthday card | Q sign a birthday card"
    );
    assert_eq!(triggers(r#"Triggers on "sow" or "dig" in any language."#), "Q sow | Q dig");
}

#[test]
fn reads_hand_offs_in_chinese_japanese_and_korean() {
    for (listing, expected) in [
        ("查询火车票价。预订酒店请使用 hotel-booking。", "预订酒店 | → hotel-booking"),
        ("電車の運賃を調べる。宿の予約は hotel-booking を使う。", "宿の予約は | → hotel-booking"),
        (
            "기차 요금을 알려준다. 숙소 예약은 hotel-booking 을 사용한다.",
            "숙소 예약은 | → hotel-booking",
        ),
        ("電車の運賃を調べる。検索には fare-cli を使って表にする。", ""),
    ] {
        assert_eq!(borders(listing), expected, "{listing}");
    }
}
