//! The evidence for each risk.

use itertools::Itertools;

use super::consequence::{advice_on_conflict, advice_on_trial};
use super::{Level, Mode, Risk, UMBRELLA};
use crate::base::prose::{count, quote};
use crate::base::severity::Severity;
use crate::base::text::{self, Language};
use crate::library::requests::Origin;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::heuristics::Grade;
use crate::lint::rules::{RuleId, placement};
use crate::predict::conflict::Band;
use crate::predict::trials::Trial;
use crate::syntax::body::KEPT_TOKENS;

/// One reason to expect a failure.
struct Sign {
    level: Level,
    evidence: String,
    fix: String,
}

fn sign(level: Level, evidence: impl Into<String>, fix: impl Into<String>) -> Sign {
    Sign { level, evidence: evidence.into(), fix: fix.into() }
}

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
            let from_rules = findings.iter().filter_map(|finding| of_finding(finding, mode));
            let from_rules = from_rules.unique_by(|sign| sign.fix.clone());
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

/// The sign that a finding is for `mode`, by what its rule says.
fn of_finding(finding: &Finding, mode: Mode) -> Option<Sign> {
    let failure = finding.rule.rule().failure.as_ref()?;
    let level = failure.risk?;
    let floor = if level == Level::High { Severity::High } else { Severity::Medium };
    let counts = failure.mode == mode && finding.severity >= floor;
    counts.then(|| sign(level, &finding.message, failure.advice))
}

/// The worst of the trials that go wrong in one way. One that is only predicted raises no risk.
fn wrong_trial(cx: &Context<'_>, kind: impl Fn(&Trial) -> bool) -> Option<Sign> {
    let level = |trial: &Trial| match trial.request.origin {
        _ if !cx.is_alarming(trial) => Level::Low,
        Origin::Authored => Level::High,
        Origin::Derived | Origin::Generated => Level::Medium,
    };
    let wrong = cx.trials().iter().filter(|trial| cx.is_suspect(trial) && kind(trial));
    let wrong = wrong.max_set_by_key(|trial| level(trial));
    let worst = wrong.iter().max_by(|a, b| a.error().total_cmp(&b.error()))?;
    let more = match wrong.len() - 1 {
        0 => String::new(),
        others => format!(" The same goes for {}.", count(others, "other request")),
    };
    Some(sign(level(worst), worst.summary(cx.analysis) + &more, advice_on_trial(cx, worst)))
}

fn miss(cx: &Context<'_>) -> Vec<Sign> {
    let add_phrases = "Add the phrases that users type to the description.";
    let unanswered = |trial: &Trial| trial.request.should_fire && trial.lost_to().is_none();
    let mut signs = Vec::from_iter(wrong_trial(cx, unanswered));
    let heuristics = cx.heuristics();
    if heuristics.specificity.result == Grade::Fail && cx.skill.parts.triggers.is_empty() {
        let evidence = format!(
            "It names no trigger, and its specificity is {}.",
            heuristics.specificity.reason
        );
        signs.push(sign(Level::Medium, evidence, add_phrases));
    }
    signs
}

fn false_positive(cx: &Context<'_>) -> Vec<Sign> {
    Vec::from_iter(wrong_trial(cx, |trial| !trial.request.should_fire))
}

fn collision(cx: &Context<'_>) -> Vec<Sign> {
    let signs = cx.conflicts().iter().take(3).map(|conflict| {
        let name = cx.label_of(conflict.b);
        let level = if conflict.band >= Band::Fail { Level::High } else { Level::Medium };
        let fix = advice_on_conflict(cx, conflict);
        sign(level, format!("Its overlap with `{name}` is {}.", conflict.pair.overlap), fix)
    });
    signs.collect()
}

fn hijack(cx: &Context<'_>, findings: &[Finding]) -> Vec<Sign> {
    let shadowed = findings
        .iter()
        .find(|finding| finding.rule == RuleId::DUPLICATE_NAME && placement::is_shadowed(cx));
    let mut signs = Vec::from_iter(
        shadowed.map(|finding| sign(Level::High, &finding.message, "Rename the skill.")),
    );
    let taken = |trial: &Trial| trial.request.should_fire && trial.lost_to().is_some();
    signs.extend(wrong_trial(cx, taken));
    for conflict in cx.conflicts() {
        let [inside, around] = conflict.pair.contained;
        if inside >= UMBRELLA && around < UMBRELLA {
            let name = cx.label_of(conflict.b);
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
    if !all_late || !cx.is_offered() || cx.skill.language != Language::English {
        return Vec::new();
    }
    let Some(first) = triggers.first() else { return Vec::new() };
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
    use crate::library::requests::Request;
    use crate::predict::Analysis;
    use crate::testing::{self, skill_text};

    const TIDES: &str =
        "Looks up tide times for a harbour. Use when someone asks for high or low water.";

    fn raised(analysis: &Analysis, requests: &[(&str, bool)]) -> Vec<(Mode, Level)> {
        let requests = requests.iter().map(|(text, fire)| Request {
            is_reported: true,
            ..Request::new(*text, *fire, Origin::Authored)
        });
        let cx = Context::with_requests(analysis, 0, requests.collect());
        let raised = cx.risks(&cx.findings()).into_iter().filter(|risk| risk.level > Level::Low);
        raised
            .inspect(|risk| assert!(risk.fix.is_some() && !risk.evidence.is_empty()))
            .map(|risk| (risk.mode, risk.level))
            .collect()
    }

    #[test]
    fn each_wrong_request_raises_its_own_mode() {
        let analysis = testing::described(&[
            ("tides", TIDES),
            ("bread", "Suggests bread recipes by flour type."),
        ]);
        assert_eq!(raised(&analysis, &[("tide times for the harbour", true)]), []);
        assert_eq!(
            raised(&analysis, &[("can I launch my dinghy", true)]),
            [(Mode::F1, Level::High)]
        );
        assert_eq!(
            raised(&analysis, &[("tide times for the harbour", false)]),
            [(Mode::F2, Level::High)]
        );
        assert_eq!(
            raised(&analysis, &[("bread recipes for rye flour", true)]),
            [(Mode::F4, Level::High)]
        );
    }

    #[test]
    fn a_failure_that_is_only_predicted_raises_none() {
        let analysis = testing::described(&[("tides", TIDES)]);
        let miss = Request::new("can I launch my dinghy", true, Origin::Authored);
        let cx = Context::with_requests(&analysis, 0, vec![miss]);
        let risk = &cx.risks(&cx.findings())[Mode::F1 as usize];
        assert_eq!(risk.level, Level::Low);
        assert!(risk.evidence[0].starts_with("Unverified: "), "{}", risk.evidence[0]);
    }

    #[test]
    fn twins_collide() {
        let analysis = testing::described(&[("tides", TIDES), ("tide-times", TIDES)]);
        assert!(raised(&analysis, &[]).contains(&(Mode::F3, Level::High)));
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
