//! The evidence for each risk.

use itertools::Itertools;

use super::{Level, Mode, Risk, UMBRELLA};
use crate::body::KEPT_TOKENS;
use crate::conflict::Band;
use crate::context::Context;
use crate::finding::Finding;
use crate::prose::{count, quote};
use crate::queries::{Origin, Trial};
use crate::rules::placement;
use crate::severity::Severity;
use crate::text::{self, Language};
use crate::trigger_tests::Verdict;

/// One reason to expect a failure.
struct Sign {
    level: Level,
    evidence: String,
    fix: String,
}

fn sign(level: Level, evidence: impl Into<String>, fix: impl Into<String>) -> Sign {
    Sign { level, evidence: evidence.into(), fix: fix.into() }
}

/// The rules whose findings are evidence for a mode, from a severity up, and what to do.
const RULE_SIGNS: [(Mode, &[&str], Severity, Level, &str); 7] = [
    (
        Mode::F1,
        &["missing-frontmatter", "missing-description", "invalid-yaml", "truncated-value"],
        Severity::High,
        Level::High,
        "Mend the frontmatter.",
    ),
    (
        Mode::F1,
        &["not-discovered", "file-name", "unreadable"],
        Severity::High,
        Level::High,
        "Put a readable SKILL.md where the host looks.",
    ),
    (
        Mode::F1,
        &["description-too-long"],
        Severity::Medium,
        Level::Medium,
        "Shorten the description, with its triggers first.",
    ),
    (
        Mode::F1,
        &["description-too-short", "vague-description"],
        Severity::Medium,
        Level::Medium,
        "Say what the skill does, and when to use it.",
    ),
    (
        Mode::F1,
        &["triggers-in-body"],
        Severity::Medium,
        Level::Medium,
        "Move the body's trigger phrases into the description.",
    ),
    (
        Mode::F2,
        &["generic-trigger"],
        Severity::Medium,
        Level::Medium,
        "Tie each everyday phrase to the skill's subject.",
    ),
    (
        Mode::F3,
        &["duplicate-trigger"],
        Severity::High,
        Level::High,
        "Leave the shared trigger to one of the two skills.",
    ),
];

impl Context<'_> {
    /// The risks F1 to F6, given the skill's [`findings`](Self::findings).
    pub fn risks(&self, findings: &[Finding]) -> [Risk; 6] {
        let modes = [
            (Mode::F1, miss(self)),
            (Mode::F2, false_positive(self)),
            (Mode::F3, collision(self)),
            (Mode::F4, hijack(self, findings)),
            (Mode::F5, dropout(self)),
            (Mode::F6, delayed_load(self)),
        ];
        modes.map(|(mode, own)| {
            let from_rules = RULE_SIGNS.iter().filter(|row| row.0 == mode).filter_map(
                |&(_, rules, floor, level, fix)| {
                    let found = findings.iter().find(|finding| {
                        rules.contains(&finding.rule) && finding.severity >= floor
                    })?;
                    Some(sign(level, &found.message, fix))
                },
            );
            let signs: Vec<Sign> =
                from_rules.chain(own).sorted_by(|a, b| b.level.cmp(&a.level)).collect();
            Risk {
                mode,
                level: signs.first().map_or(Level::Low, |sign| sign.level),
                fix: signs.first().map(|sign| sign.fix.clone()),
                evidence: signs.into_iter().map(|sign| sign.evidence).collect(),
                heuristic: mode.is_heuristic(),
            }
        })
    }
}

/// The worst of the trials that go wrong in one way. It weighs most when the author wrote it.
fn wrong_trial(
    cx: &Context<'_>,
    kind: impl Fn(&Trial) -> bool,
    fix: impl Fn(&Trial) -> String,
) -> Option<Sign> {
    let wrong: Vec<&Trial> =
        cx.trials().iter().filter(|trial| cx.is_alarming(trial) && kind(trial)).collect();
    let worst = wrong.iter().max_by(|a, b| a.error().total_cmp(&b.error()))?;
    let level = if worst.request.origin == Origin::Authored { Level::High } else { Level::Medium };
    let more = match wrong.len() - 1 {
        0 => String::new(),
        others => format!(" The same goes for {}.", count(others, "other request")),
    };
    Some(sign(level, worst.summary(cx.library) + &more, fix(worst)))
}

fn miss(cx: &Context<'_>) -> Vec<Sign> {
    let add_phrases = "Add the phrases that users type to the description.";
    let unanswered = |trial: &Trial| trial.request.should_fire && trial.lost_to().is_none();
    let mut signs = Vec::from_iter(wrong_trial(cx, unanswered, |_| add_phrases.into()));
    let tests = cx.tests();
    if tests.specificity.result == Verdict::Fail && cx.skill.parts.triggers.is_empty() {
        let evidence =
            format!("It names no trigger, and its specificity is {}.", tests.specificity.reason);
        signs.push(sign(Level::Medium, evidence, add_phrases));
    }
    if [&tests.keyword_coverage, &tests.trigger_coverage]
        .iter()
        .all(|test| test.result == Verdict::Fail)
    {
        let evidence =
            format!("It has {}, and no trigger is close to them.", tests.keyword_coverage.reason);
        signs.push(sign(Level::Medium, evidence, add_phrases));
    }
    signs
}

fn false_positive(cx: &Context<'_>) -> Vec<Sign> {
    let exclude =
        |_: &Trial| "Name that kind of request after \"Do NOT activate for:\".".to_owned();
    Vec::from_iter(wrong_trial(cx, |trial| !trial.request.should_fire, exclude))
}

fn collision(cx: &Context<'_>) -> Vec<Sign> {
    let signs = cx.conflicts().iter().take(3).map(|conflict| {
        let name = cx.name_of(conflict.b);
        let level = if conflict.band >= Band::Fail { Level::High } else { Level::Medium };
        let fix = if conflict.class.is_some() && conflict.pair.same_intent {
            format!("Merge it with `{name}`, or give each a job of its own.")
        } else {
            format!("Say which requests belong to `{name}`, and hand them over.")
        };
        sign(level, format!("Its overlap with `{name}` is {}.", conflict.pair.overlap), fix)
    });
    signs.collect()
}

fn hijack(cx: &Context<'_>, findings: &[Finding]) -> Vec<Sign> {
    let shadowed = findings
        .iter()
        .find(|finding| finding.rule == "duplicate-name" && placement::is_shadowed(cx));
    let mut signs = Vec::from_iter(
        shadowed.map(|finding| sign(Level::High, &finding.message, "Rename the skill.")),
    );
    let taken = |trial: &Trial| trial.request.should_fire && trial.lost_to().is_some();
    signs.extend(wrong_trial(cx, taken, |trial| {
        let winner = trial.lost_to().map_or("", |route| cx.name_of(route.skill));
        format!("Claim that request's phrase here, and exclude it in `{winner}`.")
    }));
    for conflict in cx.conflicts() {
        let [inside, around] = conflict.pair.contained;
        if inside >= UMBRELLA && around < UMBRELLA {
            let name = cx.name_of(conflict.b);
            let evidence = format!("`{name}` is broader, and lists most of this skill's keywords.");
            signs.push(sign(
                Level::Medium,
                evidence,
                format!("Make `{name}` hand this topic over."),
            ));
        }
    }
    signs
}

fn dropout(cx: &Context<'_>) -> Vec<Sign> {
    let body = &cx.skill.body;
    let late = body.late_rule.iter().map(|rule| {
        let line = cx.skill.source.position(rule.span.start).line + 1;
        let evidence = format!(
            "The standing rule {} on line {line} is lost after compaction.",
            quote(&rule.text)
        );
        sign(Level::High, evidence, "Move standing rules to the top of the body.")
    });
    let long = (body.tokens > KEPT_TOKENS).then(|| {
        let evidence = format!(
            "The body is about {} tokens, and only the first 5,000 survive compaction.",
            body.tokens
        );
        sign(Level::Medium, evidence, "Move reference material into bundled files.")
    });
    late.chain(long).collect()
}

fn delayed_load(cx: &Context<'_>) -> Vec<Sign> {
    let triggers = &cx.skill.parts.triggers;
    let all_late =
        triggers.iter().all(|trigger| is_later_step(&trigger.text) || is_jargon(&trigger.text));
    let Some(first) = triggers
        .first()
        .filter(|_| all_late && cx.is_offered() && cx.skill.language == Language::English)
    else {
        return Vec::new();
    };
    let misses = cx.trials().iter().any(|trial| trial.request.should_fire && cx.is_alarming(trial));
    let evidence =
        format!("Its triggers, such as {}, name only later steps or jargon.", quote(&first.text));
    vec![sign(
        if misses { Level::High } else { Level::Medium },
        evidence,
        "Add the request that a user opens with.",
    )]
}

fn is_later_step(trigger: &str) -> bool {
    const LATER: [&str; 9] = [
        "after",
        "afterwards",
        "once",
        "already",
        "finished",
        "completed",
        "done",
        "final",
        "finalize",
    ];
    text::normalise(trigger).split(' ').any(|word| LATER.contains(&word))
}

/// Whether every word is an identifier, such as `onSubmit` or `max_retries`.
fn is_jargon(trigger: &str) -> bool {
    let identifier = |word: &str| {
        let camel = word.chars().tuple_windows().any(|(a, b)| a.is_lowercase() && b.is_uppercase());
        word.contains(['_', '('])
            || word.contains("::")
            || (camel && word.starts_with(char::is_lowercase))
    };
    trigger.split_whitespace().all(identifier)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::Library;
    use crate::queries::Request;
    use crate::testing::{self, skill_text};

    const TIDES: &str =
        "Looks up tide times for a harbour. Use when someone asks for high or low water.";

    fn raised(library: &Library, requests: &[(&str, bool)]) -> Vec<(Mode, Level)> {
        let requests =
            requests.iter().map(|(text, fire)| Request::new(*text, *fire, Origin::Authored));
        let cx = Context::with_requests(library, 0, requests.collect());
        let raised = cx.risks(&cx.findings()).into_iter().filter(|risk| risk.level > Level::Low);
        raised
            .inspect(|risk| assert!(risk.fix.is_some() && !risk.evidence.is_empty()))
            .map(|risk| (risk.mode, risk.level))
            .collect()
    }

    #[test]
    fn each_wrong_request_raises_its_own_mode() {
        let library = testing::described(&[
            ("tides", TIDES),
            ("bread", "Suggests bread recipes by flour type."),
        ]);
        assert_eq!(raised(&library, &[("tide times for the harbour", true)]), []);
        assert_eq!(
            raised(&library, &[("can I launch my dinghy", true)]),
            [(Mode::F1, Level::High)]
        );
        assert_eq!(
            raised(&library, &[("tide times for the harbour", false)]),
            [(Mode::F2, Level::High)]
        );
        assert_eq!(
            raised(&library, &[("bread recipes for rye flour", true)]),
            [(Mode::F4, Level::High)]
        );
    }

    #[test]
    fn twins_collide() {
        let library = testing::described(&[("tides", TIDES), ("tide-times", TIDES)]);
        assert!(raised(&library, &[]).contains(&(Mode::F3, Level::High)));
    }

    #[test]
    fn a_long_body_drops_out() {
        let text = skill_text("demo", TIDES) + &"Read the table for the day.\n".repeat(1500);
        assert_eq!(raised(&testing::single(&text, &[]), &[]), [(Mode::F5, Level::Medium)]);
    }

    #[test]
    fn triggers_for_later_steps_load_late() {
        let late = "Converts tide tables. Use when user says: \"after the survey is finished\", \"datum_offset\".";
        assert_eq!(
            raised(&testing::described(&[("tides", late)]), &[]),
            [(Mode::F6, Level::Medium)]
        );
    }
}
