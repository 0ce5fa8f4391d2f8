use crate::base::prose::quote;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::fixes::exclusion;
use crate::lint::heuristics::QueryResult;
use crate::lint::risks::Mode;
use crate::lint::rules::{Failure, Identity, Rule, RuleId};
use crate::predict::trials::Trial;

impl RuleId {
    pub const NEGATIVE_GAP: Self = Self("negative-gap");
}

pub static RULE: Rule = Rule {
    id: RuleId::NEGATIVE_GAP,
    summary: "T3: a nearby request that isn't the skill's may still fire it",
    severity: super::HINT_OR_LOUDER,
    page: "\
T3 tries requests that should not fire the skill: those in its trigger tests, or else the five \
nearest that belong to other skills. A request's risk is medium from a predicted 25% and high from \
50%. One medium warns, and one high fails. That is a hint until a verdict confirms a misfire.

An exclusion works best when it is close to the request's own words:

```yaml
description: \"Reviews a pull request. Do NOT activate for: writing a pull request's summary (use pr-writer).\"
```",
    failure: Some(Failure { mode: Mode::F2, risk: None, advice: "Say which requests the skill is not for." }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let test = &cx.heuristics().negative_gap;
    let owner = |query: &QueryResult| cx.trials()[query.trial].request.owner;
    // Taking a contested rival's request is part of the overlap, which has its own finding.
    let is_cause = |trial: &Trial, _: Option<&QueryResult>| {
        let explained = |owner| {
            cx.accepts(owner)
                || cx.rivals().iter().any(|&(rival, overlap)| {
                    rival == owner && overlap > cx.analysis.config().bands.overlap[0]
                })
        };
        !trial.request.should_fire && !trial.request.owner.is_some_and(explained)
    };
    let advice = |trial: &Trial, _: Option<&QueryResult>| match trial.request.owner {
        Some(owner) => {
            format!(" It belongs to `{}`, and nothing here excludes it.", cx.label_of(owner))
        }
        None => " It shouldn't fire this skill, and no exclusion stops it.".to_owned(),
    };
    super::on_queries(cx, test, is_cause, advice, |worst| {
        let whose = owner(worst)
            .map_or_else(String::new, |owner| format!(", a request for `{}`", cx.label_of(owner)));
        format!("T3: {} of firing this skill, such as {}{whose}.", test.reason, quote(&worst.query))
    })
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let misfire = super::worst_trials(cx, false).find(|trial| super::is_about(finding, trial));
    Vec::from_iter(misfire.and_then(|trial| exclusion::against_trial(cx, trial)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::severity::Severity;
    use crate::library::requests::{Origin, Request};
    use crate::testing;

    #[test]
    fn the_fix_stops_a_misfire() {
        let tides = "Looks up tide times and tide heights for a harbour.";
        let analysis =
            testing::described(&[("tides", tides), ("bread", "Suggests bread recipes.")]);
        let requests = || vec![Request::new("Paint a harbour tide mural", false, Origin::Authored)];
        let cx = Context::with_requests(&analysis, 0, requests());
        let finding = &RULE.findings(&cx)[0];
        assert!(
            finding.severity == Severity::Low && finding.message.contains("may fire this skill")
        );

        let fixed = analysis.with_edits(&cx.fixes(finding)[0].edits);
        assert!(fixed.skill(0).listing.starts_with(&format!("{tides} Do NOT activate for: ")));
        assert!(!Context::with_requests(&fixed, 0, requests()).trials()[0].fires());
    }
}
