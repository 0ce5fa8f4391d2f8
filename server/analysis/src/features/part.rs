//! Having a model word two competing skills apart.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::compare::{Resolution, Strategy, Wording};
use super::writing::{self, Choices, DATA_NOTICE, RULES, Writer};
use crate::base::prose::{and_list, clip, count, quote};
use crate::base::span::Edit;
use crate::library::SkillId;
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::predict::Analysis;

const TASK: &str = "\
An AI agent loads a skill by its name and description alone. The two skills below compete for the \
same requests. Read their bodies, find how they really differ, and reword their descriptions so \
that each such request has one owner. Take a contested phrase out of the description that gives it \
up, or narrow it. Use one strategy:

- input-type: they are given different things, such as a diff or a whole file.
- action: they do different things to one object, such as create or review.
- scope: they take on different amounts, or one is general and yields to its specialist.
- explicit-exclusion: none of those, but each has ground of its own.
- merge: they do the same job, and no honest wording parts them. Change neither.";

const FORMAT: &str = r#"Reply with one JSON object and nothing else. Give null for a description that should stay as it is:
{"strategy": "one of the five", "advice": "one sentence on which takes what", "first": "the first skill's whole new description", "second": "the second's"}"#;

const LONGEST_ADVICE: usize = 400;

#[derive(Deserialize)]
struct Reply {
    strategy: Strategy,
    advice: String,
    first: Option<String>,
    second: Option<String>,
}

/// One of the two skills, with its whole file.
pub type Side<'a> = (SkillId, &'a str);

impl Resolution {
    /// The model's wording for both skills, checked, and judged on their trigger tests.
    pub fn by_model(
        analysis: &Analysis,
        sides: [Side<'_>; 2],
        owner: Option<SkillId>,
        writer: &dyn Writer,
    ) -> Result<Self, String> {
        let [a, b] = sides.map(|(id, _)| id);
        let found = Self::new(analysis, a, b);
        if found.strategy.is_none() {
            return Ok(found);
        }
        let prompt = prompt(analysis, sides, owner, &found);
        let (reply, edits) = writing::ask(writer, &prompt, |reply: Reply| {
            let edits = edits(analysis, sides, &reply)?;
            Ok((reply, edits))
        })?;
        let mut advice = clip(&reply.advice, LONGEST_ADVICE);
        let after = analysis.with_edits(&edits);
        if !edits.is_empty() {
            advice += &effect(analysis, &after, [a, b], writer)?;
        }
        let wordings = edits.iter().map(|&(skill, _)| Wording {
            skill,
            excludes: None,
            gives_up: Vec::new(),
            description: after.skill(skill).listing.clone(),
        });
        let title =
            format!("Reword {}", and_list(edits.iter().map(|(id, _)| &analysis.skill(*id).name)));
        Ok(Self {
            strategy: Some(reply.strategy),
            advice,
            wordings: wordings.collect(),
            overlap_after: (!edits.is_empty()).then(|| after.local().overlap(a, b)),
            fix: (!edits.is_empty()).then_some(Fix { title, edits, kind: FixKind::Wording }),
            ..found
        })
    }
}

fn prompt(
    analysis: &Analysis,
    sides: [Side<'_>; 2],
    owner: Option<SkillId>,
    found: &Resolution,
) -> String {
    let [first, second] = sides.map(|(id, text)| {
        let cx = Context::new(analysis, id);
        let description = cx.skill.description().unwrap_or_default().trim_end();
        let when_to_use = &cx.skill.listing[description.len()..];
        json!({
            "name": cx.skill.name,
            "description": description,
            "also_listed_after_it": when_to_use.trim(),
            "most_characters": cx.longest_rewording().saturating_sub(when_to_use.chars().count()),
            "may_change": !cx.entry.place.read_only,
            "body": writing::body(text),
        })
    });
    let judged = analysis.pair_verdict(sides[0].0, sides[1].0).fresh();
    let judged = judged.and_then(|verdict| verdict.both_claim.as_ref());
    let contested = judged.into_iter().chain(&found.conflict.pair.shared_triggers);
    let contested = contested.chain(found.ambiguous.iter().map(|it| &it.query)).unique();
    let data = json!({
        "first": first,
        "second": second,
        "contested": contested.collect_vec(),
        "the_author_gives_those_to": owner.map(|id| &analysis.skill(id).name),
    });
    format!("{TASK}\n\n{RULES}\n\n{DATA_NOTICE}\n\n{data:#}\n\n{FORMAT}\n")
}

fn edits(
    analysis: &Analysis,
    sides: [Side<'_>; 2],
    reply: &Reply,
) -> Result<Vec<(SkillId, Edit)>, String> {
    let mut edits = Vec::new();
    if reply.strategy == Strategy::Merge {
        return Ok(edits);
    }
    for ((id, text), new) in sides.into_iter().zip([&reply.first, &reply.second]) {
        let Some(new) = new else { continue };
        let cx = Context::new(analysis, id);
        edits.extend(
            writing::checked(&cx, new, text, cx.longest_rewording())?.map(|edit| (id, edit)),
        );
    }
    Ok(edits)
}

/// A sentence on how the two skills' own tests fare. The model that wrote the wording never saw them.
fn effect(
    before: &Analysis,
    after: &Analysis,
    pair: [SkillId; 2],
    writer: &dyn Writer,
) -> Result<String, String> {
    let tests = writing::rivals_tests(before, &pair);
    if tests.is_empty() {
        return Ok(" Unverified: neither skill has trigger tests.".into());
    }
    let [old, new] = [before, after].map(|analysis| {
        Choices::ask(writer, analysis, pair[0], tests.iter().map(|(_, test)| test.as_str()))
    });
    let [old, new] = [old?, new?];
    let passed = tests.iter().filter(|(id, test)| old.goes_to(before, test, *id)).collect_vec();
    let passes = tests.iter().filter(|(id, test)| new.goes_to(after, test, *id)).collect_vec();
    let mut effect = format!(
        " Judged on {} that should fire one of them: {} passed before, and {} after.",
        count(tests.len(), "test"),
        passed.len(),
        passes.len(),
    );
    let lost =
        and_list(passed.iter().filter(|it| !passes.contains(it)).map(|(_, test)| quote(test)));
    if !lost.is_empty() {
        effect += &format!(" It now fails {lost}.");
    }
    Ok(effect)
}
