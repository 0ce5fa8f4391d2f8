use crate::base::prose::quote;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::heuristics::{Detail, QueryResult};
use crate::lint::rules::{Identity, Rule, RuleId};
use crate::predict::trials::Trial;

impl RuleId {
    pub const TRIGGER_COVERAGE: Self = Self("trigger-coverage");
}

pub static RULE: Rule = Rule {
    id: RuleId::TRIGGER_COVERAGE,
    summary: "T5: no trigger phrase is close in meaning to a request",
    severity: super::HINT_OR_LOUDER,
    page: "\
T5 is the embedding cosine between a request and the closest trigger phrase; a description with no \
triggers is matched by its opening sentences. With several requests it is their median: 0.75 \
passes, 0.50 warns, and less fails. Without the model it is skipped.

Long requests score low even when they work, so this is a hint until a verdict confirms a \
miss. It reports every confirmed miss that `keyword-coverage` doesn't. Add a trigger in the words \
that users choose.",
    failure: Some(super::MISS),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: super::add_trigger,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let test = &cx.heuristics().trigger_coverage;
    let by_words = &cx.heuristics().keyword_coverage;
    let closest = |query: &QueryResult| match &query.detail {
        Detail::ClosestTrigger(phrase) => format!("{} (cosine {:.2})", quote(phrase), query.value),
        _ => String::new(),
    };
    let is_cause = |trial: &Trial, _: Option<&QueryResult>| {
        let mut words = by_words.queries.iter().filter(|query| query.query == trial.request.text);
        trial.request.should_fire && !words.any(|query| query.result.falls_short())
    };
    super::on_queries(
        cx,
        test,
        is_cause,
        |_, shortfall| {
            let advice = |query| format!(" The closest trigger is {}.", closest(query));
            shortfall.map_or_else(String::new, advice)
        },
        |worst| {
            let request = quote(&worst.query);
            let closest = closest(worst);
            format!(
                "T5: {}; aim for 0.75. The trigger closest to {request} is {closest}.",
                test.reason
            )
        },
    )
}
