//! The tests that read the description alone: T2, T4 and T6.

use itertools::Itertools;

use super::{Grade, Heuristic, Measure};
use crate::base::prose::count;
use crate::base::text::{self, Language};
use crate::lint::context::Context;

pub(super) fn specificity(cx: &Context<'_>) -> Heuristic {
    let skill = cx.skill;
    if skill.language != Language::English {
        return Heuristic::skipped(format!("it can't tell nouns from verbs in {}", skill.language));
    }
    let stems = text::content_stems(&skill.parts.positive_text(&skill.listing), skill.language);
    let nouns = stems.iter().filter(|stem| !text::is_everyday(stem) && !text::is_action_verb(stem));
    let criteria = [
        (2, nouns.unique().count() >= 2, "nouns of its domain"),
        (2, skill.parts.triggers.len() >= 5, "five trigger phrases"),
        (2, skill.parts.first_response.is_some(), "a First response line"),
        (1, text::sentences(&skill.listing).len() >= 3, "three sentences"),
        (1, stems.iter().any(|stem| text::is_action_verb(stem)), "a verb that names its job"),
    ];
    let points: usize = criteria.iter().filter(|(_, met, _)| *met).map(|(points, ..)| points).sum();
    let lacks = criteria.iter().filter(|(_, met, _)| !met).map(|(.., what)| *what).collect();
    let verdict = Grade::from_floors(points as f32, 7.0, 4.0);
    Heuristic {
        lacks,
        ..Heuristic::new(verdict, Some(Measure::Count(points)), format!("{points} of 8 points"))
    }
}

pub(super) fn first_response(cx: &Context<'_>) -> Heuristic {
    let Some(line) = &cx.skill.parts.first_response else {
        return Heuristic::new(Grade::Fail, None, "no First response line");
    };
    let spaced = |text: &str| format!(" {} ", text::normalise(&text.replace(['-', '_'], " ")));
    if spaced(&line.text).contains(&spaced(&cx.skill.name)) {
        Heuristic::new(Grade::Pass, None, "the line names the skill")
    } else {
        Heuristic::new(Grade::Warn, None, "the line doesn't name the skill")
    }
}

pub(super) fn description_length(cx: &Context<'_>) -> Heuristic {
    if matches!(cx.skill.language, Language::Chinese | Language::Japanese) {
        return Heuristic::skipped(format!("{} isn't measured in words", cx.skill.language));
    }
    let words = text::word_count(&cx.skill.listing);
    let verdict = match words {
        100..=400 => Grade::Pass,
        50..=99 | 401..=600 => Grade::Warn,
        _ => Grade::Fail,
    };
    Heuristic::new(verdict, Some(Measure::Count(words)), count(words, "word"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    fn run(test: fn(&Context<'_>) -> Heuristic, description: &str) -> Heuristic {
        test(&Context::new(&testing::described(&[("tide-tables", description)]), 0))
    }

    #[test]
    fn specificity_adds_its_points() {
        let full = "Converts tide tables for a harbour. Use when user says: low tide, high tide, slack water, \
                    spring tide, tidal range. First response: \"Using tide-tables.\"";
        assert_eq!(run(specificity, full).value, Some(Measure::Count(8)));
        let bare = run(specificity, "Converts tide tables for a harbour.");
        assert_eq!((bare.result, bare.value), (Grade::Fail, Some(Measure::Count(3))));
        assert_eq!(
            bare.lacks,
            ["five trigger phrases", "a First response line", "three sentences"]
        );
    }

    #[test]
    fn first_response_must_name_the_skill() {
        let verdicts = [
            "Reads tides. First response: \"Opening Tide Tables.\"",
            "Reads tides. First response: \"On it.\"",
            "Reads tides.",
        ]
        .map(|description| run(first_response, description).result);
        assert_eq!(verdicts, [Grade::Pass, Grade::Warn, Grade::Fail]);
    }

    #[test]
    fn length_has_five_bands() {
        use Grade::{Fail, Pass, Warn};
        let verdicts = [49, 50, 99, 100, 400, 401, 600, 601]
            .map(|n| run(description_length, &"the ".repeat(n)).result);
        assert_eq!(verdicts, [Fail, Warn, Warn, Pass, Pass, Warn, Warn, Fail]);
    }

    #[test]
    fn says_when_it_cannot_judge_a_language() {
        for test in [specificity, description_length] {
            let skipped = run(test, "查询港口的潮汐时间和水位高度。");
            assert_eq!(skipped.result, Grade::Skipped);
            assert!(skipped.reason.contains("Chinese"));
        }
    }
}
