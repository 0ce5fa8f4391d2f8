//! The tests that need requests: T1, T3 and T5.

use itertools::Itertools;

use super::{Detail, Grade, Heuristic, Measure, QueryResult, rounded};
use crate::base::prose::{count, percent};
use crate::base::text;
use crate::lint::context::Context;
use crate::lint::risks::Level;
use crate::predict::trials::{FIRES, Trial};

/// The probability of a misfire from which its risk is medium.
const MEDIUM_RISK: f32 = 0.25;

/// The most trigger phrases of one skill that are embedded.
const MAX_TRIGGERS: usize = 64;

const OTHER_LANGUAGE: &str = "its queries are in another language";

pub(super) fn keyword_coverage(cx: &Context<'_>) -> Heuristic {
    let verdict = |share| Grade::from_floors(share, 0.6, 0.3);
    let results = measure(cx, true, |trial| {
        if !trial.reliable {
            return Err(OTHER_LANGUAGE);
        }
        let query = &trial.request.text;
        let words = text::words(query, cx.skill.language);
        let content: Vec<_> =
            words.iter().filter(|word| !word.stop).unique_by(|word| &word.stem).collect();
        if content.is_empty() {
            return Err("its queries have no content words");
        }
        let missing = content.iter().filter(|word| !cx.skill.stems.contains(&word.stem));
        let missing: Vec<String> =
            missing.map(|word| query[word.span.clone()].to_owned()).collect();
        let share = (content.len() - missing.len()) as f32 / content.len() as f32;
        Ok((verdict(share), share, Detail::Missing(missing)))
    });
    summarise(results, |median, queries| {
        (verdict(median), format!("{} of the words of {}", percent(median), origins(queries)))
    })
}

pub(super) fn negative_gap(cx: &Context<'_>) -> Heuristic {
    let results = measure(cx, false, |trial| {
        let (verdict, risk) = match trial.probability {
            _ if !trial.reliable => return Err(OTHER_LANGUAGE),
            FIRES.. => (Grade::Fail, Level::High),
            MEDIUM_RISK.. => (Grade::Warn, Level::Medium),
            _ => (Grade::Pass, Level::Low),
        };
        Ok((verdict, trial.probability, Detail::Risk(risk)))
    });
    summarise(results, |_, queries| {
        let at_risk = queries.iter().filter(|query| query.result.falls_short()).count();
        let worst = queries.iter().map(|query| query.result).max().unwrap_or(Grade::Pass);
        (worst, format!("{at_risk} of {} at risk", origins(queries)))
    })
}

pub(super) fn trigger_coverage(cx: &Context<'_>) -> Heuristic {
    let embedder = cx.analysis.embedder();
    let skill = cx.skill;
    if !cx.trials().iter().any(|trial| trial.request.should_fire) {
        return Heuristic::skipped("no queries");
    } else if !embedder.available() {
        return Heuristic::skipped("no model");
    } else if !embedder.understands(skill.language) {
        return Heuristic::skipped(format!("the model doesn't know {}", skill.language));
    }
    // A description with no trigger phrases is matched by its opening sentences.
    let mut phrases: Vec<&str> =
        skill.parts.triggers.iter().map(|trigger| trigger.text.as_str()).collect();
    if phrases.is_empty() {
        phrases.extend(skill.parts.statement.iter().map(|span| &skill.listing[span.clone()]));
    }
    phrases.truncate(MAX_TRIGGERS);
    if phrases.is_empty() {
        return Heuristic::skipped("no trigger phrases");
    }
    let vectors = embedder.embed(&phrases);
    let verdict = |cosine| Grade::from_floors(cosine, 0.75, 0.5);
    let results = measure(cx, true, |trial| {
        if !embedder.understands(trial.query.language) {
            return Err(OTHER_LANGUAGE);
        }
        let not_ready = "the vectors aren't ready yet";
        let query = trial.query.sentence().ok_or(not_ready)?;
        let cosines = vectors.iter().zip(&phrases).filter_map(|(vector, phrase)| {
            Some((query.cosine(&vector.as_ref()?.sentence).min(1.0), phrase))
        });
        let (cosine, phrase) = cosines.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or(not_ready)?;
        Ok((verdict(cosine), cosine, Detail::ClosestTrigger((*phrase).to_owned())))
    });
    summarise(results, |median, queries| {
        (verdict(median), format!("cosine {median:.2} on {}", origins(queries)))
    })
}

/// The result of each query on one side that can be judged, or why none can.
fn measure(
    cx: &Context<'_>,
    should_fire: bool,
    judge: impl Fn(&Trial) -> Result<(Grade, f32, Detail), &'static str>,
) -> Result<Vec<QueryResult>, &'static str> {
    let mut results = Vec::new();
    let mut reason = "no queries";
    for (index, trial) in
        cx.trials().iter().enumerate().filter(|(_, trial)| trial.request.should_fire == should_fire)
    {
        match judge(trial) {
            Ok((result, value, detail)) => {
                let query = trial.request.text.clone();
                let origin = trial.request.origin;
                results.push(QueryResult {
                    trial: index,
                    query,
                    origin,
                    result,
                    value: rounded(value),
                    detail,
                });
            }
            Err(why) => reason = why,
        }
    }
    if results.is_empty() { Err(reason) } else { Ok(results) }
}

fn summarise(
    results: Result<Vec<QueryResult>, &'static str>,
    conclude: impl Fn(f32, &[QueryResult]) -> (Grade, String),
) -> Heuristic {
    results.map_or_else(Heuristic::skipped, |queries| {
        let values: Vec<f64> =
            queries.iter().map(|query| query.value).sorted_by(f64::total_cmp).collect();
        let median = values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]) as f32;
        let (verdict, reason) = conclude(median, &queries);
        Heuristic { queries, ..Heuristic::new(verdict, Some(Measure::share(median)), reason) }
    })
}

/// "3 authored queries".
fn origins(queries: &[QueryResult]) -> String {
    let origin = queries.iter().map(|query| query.origin).all_equal_value();
    count(
        queries.len(),
        &origin.map_or_else(|_| "query".to_owned(), |origin| format!("{origin} query")),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::requests::{Origin, Request};
    use crate::testing;

    fn run(test: fn(&Context<'_>) -> Heuristic, requests: &[(&str, bool)]) -> Heuristic {
        let analysis = testing::described(&[
            ("tides", "Looks up tide times for a harbour. Not for weather."),
            ("bread", "Suggests bread recipes by flour type."),
        ]);
        let requests =
            requests.iter().map(|(text, fire)| Request::new(*text, *fire, Origin::Authored));
        test(&Context::with_requests(&analysis, 0, requests.collect()))
    }

    #[test]
    fn coverage_is_the_median_share_of_claimed_words() {
        let test = run(
            keyword_coverage,
            &[("the harbour tides", true), ("harbour weather", true), ("ferry fares", true)],
        );
        assert_eq!((test.result, test.value), (Grade::Warn, Some(Measure::Share(0.5))));
        let each: Vec<Grade> = test.queries.iter().map(|query| query.result).collect();
        assert_eq!(each, [Grade::Pass, Grade::Warn, Grade::Fail]);
        assert_eq!(test.queries[1].detail, Detail::Missing(vec!["weather".into()]));
    }

    #[test]
    fn one_high_risk_fails_the_negative_gap() {
        assert_eq!(run(negative_gap, &[("a rye bread recipe", false)]).result, Grade::Pass);
        let both = [("a rye bread recipe", false), ("look up tide times for the harbour", false)];
        assert_eq!(run(negative_gap, &both).result, Grade::Fail);
    }

    #[test]
    fn a_skipped_test_says_why() {
        assert_eq!(run(keyword_coverage, &[]).reason, "no queries");
        assert_eq!(run(trigger_coverage, &[("low tide", true)]).reason, "no model");
        assert_eq!(run(keyword_coverage, &[("明天港口几点退潮", true)]).reason, OTHER_LANGUAGE);
    }
}
