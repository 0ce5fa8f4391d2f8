//! The six trigger tests, as findings.

pub mod description_length;
pub mod first_response;
pub mod keyword_coverage;
pub mod negative_gap;
pub mod specificity;
pub mod trigger_coverage;

use itertools::Itertools;

use super::{Failure, Rule, RuleId};
use crate::base::prose::{count, quote};
use crate::base::severity::Severity;
use crate::library::config::Profile;
use crate::library::requests::Origin;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::fixes::triggers;
use crate::lint::heuristics::{Grade, Heuristic, QueryResult};
use crate::lint::risks::Mode;
use crate::predict::trials::Trial;

pub const RULES: &[&Rule] = &[
    &keyword_coverage::RULE,
    &specificity::RULE,
    &negative_gap::RULE,
    &first_response::RULE,
    &trigger_coverage::RULE,
    &description_length::RULE,
];

const HINT: &str = "low; under `strict`, medium for a warn and high for a fail";
const HINT_OR_LOUDER: &str = "low; high when a request is known to go wrong; under `strict`, medium for a warn or a predicted failure, and high for a fail";

const MISS: Failure = Failure {
    mode: Mode::F1,
    risk: None,
    advice: "Add the phrases that users type to the description.",
};

/// Whether a finding is one of the six tests' hints, which cost no health.
pub fn is_hint(finding: &Finding) -> bool {
    finding.severity == Severity::Low && RULES.iter().any(|rule| rule.id == finding.rule)
}

/// Whether `rule` is one of the six tests, and nothing could raise its findings above a hint.
pub fn can_only_hint(cx: &Context<'_>, rule: RuleId) -> bool {
    let config = cx.analysis.config();
    RULES.iter().any(|test| test.id == rule)
        && config.profile == Profile::Recommended
        && !config.rules.contains_key(rule.as_str())
        && !cx.has_known_requests()
}

/// The finding for a test that falls short, at the profile's severity.
fn hint(cx: &Context<'_>, test: &Heuristic, message: impl FnOnce() -> String) -> Option<Finding> {
    let severity = match (cx.analysis.config().profile, test.result) {
        (_, Grade::Skipped | Grade::Pass) => return None,
        (Profile::Recommended, _) => Severity::Low,
        (Profile::Strict, Grade::Warn) => Severity::Medium,
        (Profile::Strict, Grade::Fail) => Severity::High,
    };
    Some(Finding::new(severity, cx.skill.anchor(), message()))
}

/// A heuristic's queries that fall short, the one likeliest to go wrong first.
fn shortfalls<'a>(
    cx: &'a Context<'_>,
    test: &'a Heuristic,
) -> impl Iterator<Item = (&'a QueryResult, &'a Trial)> {
    let short = test.queries.iter().filter(|query| query.result.falls_short());
    short
        .map(|query| (query, &cx.trials()[query.trial]))
        .sorted_by(|a, b| b.1.error().total_cmp(&a.1.error()))
}

/// The finding for a heuristic on requests. It is about the worst request that goes wrong and that
/// `is_cause` lays to this heuristic, if there is one. Otherwise it is the [`hint`].
fn on_queries(
    cx: &Context<'_>,
    test: &Heuristic,
    is_cause: impl Fn(&Trial, Option<&QueryResult>) -> bool,
    advice: impl Fn(&Trial, Option<&QueryResult>) -> String,
    hint_message: impl FnOnce(&QueryResult) -> String,
) -> Vec<Finding> {
    let hint =
        shortfalls(cx, test).next().and_then(|(worst, _)| hint(cx, test, || hint_message(worst)));
    let mut wrong = Vec::new();
    for (at, trial) in cx.trials().iter().enumerate().filter(|(_, trial)| cx.is_suspect(trial)) {
        let shortfall = shortfall(test, at);
        let is_authored = trial.request.origin == Origin::Authored;
        let is_likely = shortfall.is_some() && (is_authored || test.result.falls_short());
        if (trial.is_confirmed_wrong() || is_likely) && is_cause(trial, shortfall) {
            wrong.push((trial, shortfall));
        }
    }
    if wrong.iter().any(|(trial, _)| trial.is_confirmed_wrong()) {
        wrong.retain(|(trial, _)| trial.is_confirmed_wrong());
    }
    let worst = wrong.iter().min_by(|a, b| b.0.error().total_cmp(&a.0.error()));
    let Some(&(trial, shortfall)) = worst else { return Vec::from_iter(hint) };

    let severity = if trial.is_confirmed_wrong() {
        Severity::High
    } else if cx.is_alarming(trial) {
        Severity::Medium
    } else {
        Severity::Low
    };
    let severity = hint.map_or(severity, |hint| hint.severity.max(severity));
    let advice = if trial.is_excluded { String::new() } else { advice(trial, shortfall) };
    let more = match wrong.len() - 1 {
        0 => String::new(),
        others if trial.is_confirmed_wrong() => {
            format!(" It fails {}.", count(others, "more test"))
        }
        others => format!(" So may {}.", count(others, "other request")),
    };
    let message = format!("{}{more}{advice}", trial.summary(cx.analysis));
    let mut finding = Finding::new(severity, cx.skill.anchor(), message);
    finding.trial = cx.trials().iter().position(|other| std::ptr::eq(other, trial));
    if let Some(route) = trial.lost_to() {
        let winner = cx.analysis.skill(route.skill);
        let message = format!("`{}` wins it ({})", winner.name, route.evidence);
        finding = finding.related(route.skill, winner.anchor(), message);
    }
    vec![finding]
}

/// The requests on one side that go wrong: confirmed ones first, then the likeliest.
fn worst_trials<'a>(cx: &'a Context<'_>, should_fire: bool) -> impl Iterator<Item = &'a Trial> {
    let side = cx.trials().iter().filter(|trial| trial.request.should_fire == should_fire);
    side.filter(|trial| cx.is_suspect(trial)).sorted_by(|a, b| {
        b.is_confirmed_wrong().cmp(&a.is_confirmed_wrong()).then(b.error().total_cmp(&a.error()))
    })
}

/// The fix for the missed request that a finding quotes. A hint that names none has no fix.
fn add_trigger(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let missed = worst_trials(cx, true).find(|trial| is_about(finding, trial));
    Vec::from_iter(missed.and_then(|trial| triggers::for_trial(cx, trial)))
}

fn is_about(finding: &Finding, trial: &Trial) -> bool {
    finding.message.contains(&quote(&trial.request.text))
}

/// A heuristic's result for the trial at this position, if it falls short.
fn shortfall(test: &Heuristic, trial: usize) -> Option<&QueryResult> {
    test.queries.iter().find(|query| query.trial == trial && query.result.falls_short())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::config::Config;
    use crate::library::requests::Request;
    use crate::lint::rules::RuleId;
    use crate::testing::{self, skill_text};

    fn severities(config: &str, requests: Vec<Request>) -> Vec<(RuleId, Severity)> {
        let skills = [
            ("tides", "Looks up tide times for a harbour."),
            ("bread", "Suggests bread recipes by flour type."),
        ];
        let body =
            "## When to use\n\n- \"suggest bread recipes by flour type\"\n".repeat(requests.len());
        let entries = skills.map(|(name, text)| {
            testing::entry(&format!("{name}/SKILL.md"), &(skill_text(name, text) + &body), &[])
        });
        let analysis = testing::analysis_of(entries.into(), Config::parse(config).unwrap());
        let cx = Context::with_requests(&analysis, 0, requests);
        RULES
            .iter()
            .flat_map(|rule| rule.findings(&cx))
            .map(|finding| (finding.rule, finding.severity))
            .collect()
    }

    #[test]
    fn the_profile_sets_how_loud_a_failed_test_is() {
        let rules = [RuleId::SPECIFICITY, RuleId::FIRST_RESPONSE, RuleId::DESCRIPTION_LENGTH];
        assert_eq!(severities("", vec![]), rules.map(|rule| (rule, Severity::Low)));
        assert_eq!(
            severities("profile = 'strict'", vec![]),
            rules.map(|rule| (rule, Severity::High))
        );
    }

    #[test]
    fn a_miss_is_a_hint_until_it_is_more_than_predicted() {
        let miss = Request::new("suggest bread recipes by flour type", true, Origin::Authored);
        let first = |config, request: &Request| severities(config, vec![request.clone()])[0];
        assert_eq!(first("", &miss), (RuleId::KEYWORD_COVERAGE, Severity::Low));
        assert_eq!(first("profile = 'strict'", &miss), (RuleId::KEYWORD_COVERAGE, Severity::High));
        let reported = Request { is_reported: true, ..miss };
        assert_eq!(first("", &reported), (RuleId::KEYWORD_COVERAGE, Severity::High));
    }

    #[test]
    fn a_test_that_the_skills_own_exclusion_quotes_needs_no_model() {
        let description = "Looks up tide times. Do NOT activate for: \"tide times for Oban\".";
        let analysis = testing::described(&[("tides", description)]);
        let request = Request::new("Tide times for Oban?", true, Origin::Authored);
        let worst = &Context::with_requests(&analysis, 0, vec![request]).findings()[0];
        assert_eq!(worst.severity, Severity::High);
        assert!(worst.message.ends_with("own exclusions."), "{}", worst.message);
    }

    #[test]
    fn the_config_sets_a_rules_severity_or_turns_it_off() {
        let config =
            "[rules]\nspecificity = 'critical'\nfirst-response = 'off'\ndescription-length = 'off'";
        assert_eq!(severities(config, vec![]), [(RuleId::SPECIFICITY, Severity::Critical)]);
    }
}
