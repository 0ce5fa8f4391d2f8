//! The six trigger tests, as findings.

pub mod description_length;
pub mod first_response;
pub mod keyword_coverage;
pub mod negative_gap;
pub mod specificity;
pub mod trigger_coverage;

use itertools::Itertools;

use super::Rule;
use crate::base::prose::count;
use crate::base::severity::Severity;
use crate::base::text;
use crate::library::config::Profile;
use crate::library::requests::Origin;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::heuristics::{Grade, Heuristic, QueryResult};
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
const HINT_OR_LOUDER: &str = "low; medium or high when a request is predicted to go wrong; under `strict`, medium for a warn and high for a fail";

/// The error from which the router counts as confident that a request goes wrong.
const CONFIDENT: f32 = 0.97;

/// The most words in a request that the router can be confident of when no rival plainly wins it.
/// A longer one tells a story, whose point an agent sees and the router may not.
const PLAIN_REQUEST: usize = 10;

/// Whether a finding is one of the six tests' hints, which cost no health.
pub fn is_hint(finding: &Finding) -> bool {
    finding.severity == Severity::Low && RULES.iter().any(|rule| rule.id == finding.rule)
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

/// A test's queries that fall short, the one likeliest to go wrong first.
fn shortfalls<'a>(
    cx: &'a Context<'_>,
    test: &'a Heuristic,
) -> impl Iterator<Item = (&'a QueryResult, &'a Trial)> {
    let short = test.queries.iter().filter(|query| query.result.falls_short());
    short
        .map(|query| (query, &cx.trials()[query.trial]))
        .sorted_by(|a, b| b.1.error().total_cmp(&a.1.error()))
}

/// The finding for a test on queries. Where the router also expects some of the queries that fall
/// short to go wrong, and `is_cause` lays them to this test, it is louder and is about the worst of
/// them. Otherwise it is the [`hint`].
fn on_queries(
    cx: &Context<'_>,
    test: &Heuristic,
    is_cause: impl Fn(&QueryResult, &Trial) -> bool,
    advice: impl Fn(&QueryResult) -> String,
    hint_message: impl FnOnce(&QueryResult) -> String,
) -> Vec<Finding> {
    let hint =
        shortfalls(cx, test).next().and_then(|(worst, _)| hint(cx, test, || hint_message(worst)));
    let counts =
        |query: &QueryResult| query.origin == Origin::Authored || test.result.falls_short();
    let wrong: Vec<_> = shortfalls(cx, test)
        .filter(|(query, trial)| cx.is_alarming(trial) && counts(query) && is_cause(query, trial))
        .collect();
    let Some(&(query, trial)) = wrong.first() else { return Vec::from_iter(hint) };

    let confident = query.origin == Origin::Authored
        && query.result == Grade::Fail
        && trial.error() >= CONFIDENT
        && (text::word_count(&query.query) <= PLAIN_REQUEST
            || trial.lost_to().is_some_and(|winner| winner.probability >= CONFIDENT));
    let severity = if confident { Severity::High } else { Severity::Medium };
    let more = match wrong.len() - 1 {
        0 => String::new(),
        others => format!(" The same goes for {}.", count(others, "other request")),
    };
    let message = format!("{}{}{more}", trial.summary(cx.analysis), advice(query));
    let finding = Finding::new(
        hint.map_or(severity, |hint| hint.severity.max(severity)),
        cx.skill.anchor(),
        message,
    );
    vec![match trial.lost_to() {
        Some(route) => {
            let winner = cx.analysis.skill(route.skill);
            finding.related(
                route.skill,
                winner.anchor(),
                format!("`{}` is predicted to win it", winner.name),
            )
        }
        None => finding,
    }]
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
    fn a_predicted_miss_is_louder_and_loudest_when_authored() {
        let first = |origin| {
            severities("", vec![Request::new("suggest bread recipes by flour type", true, origin)])
                [0]
        };
        assert_eq!(first(Origin::Authored), (RuleId::KEYWORD_COVERAGE, Severity::High));
        assert_eq!(first(Origin::Derived), (RuleId::KEYWORD_COVERAGE, Severity::Medium));
    }

    #[test]
    fn the_config_sets_a_rules_severity_or_turns_it_off() {
        let config =
            "[rules]\nspecificity = 'critical'\nfirst-response = 'off'\ndescription-length = 'off'";
        assert_eq!(severities(config, vec![]), [(RuleId::SPECIFICITY, Severity::Critical)]);
    }
}
