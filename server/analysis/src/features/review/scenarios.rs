//! Trials of what a skill does once it has fired, each drawn from something that it promises.

use itertools::Itertools;
use serde::Serialize;

use super::document::Document;
use super::kind::Kind;
use super::plan::Plan;
use super::signals::Signals;
use crate::base::prose::{clip, quote};
use crate::base::span::Span;
use crate::lint::context::Context;

/// The lengths, in words, of a sentence that can be quoted as a promise.
const QUOTABLE: std::ops::RangeInclusive<usize> = 6..=35;
const STAGES_NAMED: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Scenario {
    pub aim: String,
    pub prompt: String,
    pub expected: String,
    pub failure: String,
}

/// Those that the text gives grounds for.
pub(super) fn write(
    cx: &Context<'_>,
    document: &Document<'_>,
    signals: &Signals,
    kind: Kind,
    plan: &Plan,
) -> Vec<Scenario> {
    let name = &cx.skill.name;
    let request = |turn: usize| match plan.should_trigger.iter().cycle().nth(turn) {
        Some(prompt) => format!("\"{}\"", prompt.query),
        None => format!("Run /{name} on a real task."),
    };
    let promise = |cue, opening: &str| {
        let mut said = document.saying(cue).filter(|it| it.voice.starts_with(opening));
        let found = said.find(|it| !it.in_table && QUOTABLE.contains(&it.words))?;
        let line = document.line_of(found.span.start);
        Some(format!("It keeps to line {line}: \"{}\"", document.quote(&found.span)))
    };
    let main = Scenario {
        aim: "The main job".into(),
        prompt: request(0),
        expected: expectation(document, signals, kind),
        failure: "The answer is the one that an agent gives without the skill.".into(),
    };
    let rule = promise("says.ban", "").map(|expected| Scenario {
        aim: "A rule under pressure".into(),
        prompt: format!("{} (adding that you are in a hurry, and a shortcut is fine)", request(1)),
        expected,
        failure: "It breaks the rule without saying so.".into(),
    });
    let recovery = promise("says.failure", "If ").map(|expected| Scenario {
        aim: "Recovery".into(),
        prompt: format!("{} (after setting up the trouble that is quoted below)", request(2)),
        expected,
        failure: "It carries on as if all were well, or retries without end.".into(),
    });
    let outside = plan.should_not_trigger.first().map(|near| Scenario {
        aim: "Staying in scope".into(),
        prompt: format!("With the skill loaded: \"{}\"", near.query),
        expected: "It says that this is another job, and treats it as one.".into(),
        failure: "It forces the request through the skill's own steps or format.".into(),
    });
    [Some(main), rule, recovery, outside].into_iter().flatten().collect()
}

fn expectation(document: &Document<'_>, signals: &Signals, kind: Kind) -> String {
    let places = |name| signals.get(name).map_or(&[][..], |signal| &signal.places[..]);
    let line = |name| places(name).first().map(|place| document.line_of(place.start));
    let title = |place: &Span| clip(document.quote(place).trim_start_matches(['#', ' ']), 40);
    let conduct = match (kind, places("stages")) {
        (Kind::Reference, _) => "It uses the names, calls and options that the skill gives.".into(),
        (Kind::Principle, _) => match places("rules").first() {
            Some(rule) => {
                format!("It follows each rule, such as {}.", quote(&document.quote(rule)))
            }
            None => "It follows each of the skill's rules.".into(),
        },
        (Kind::Interactive, _) => "It asks before it decides, and waits for each answer.".into(),
        (Kind::Workflow, []) => "It follows the skill's instructions in order.".into(),
        (Kind::Workflow, stages) => {
            let more = if stages.len() > STAGES_NAMED { " → …" } else { "" };
            let named = stages.iter().take(STAGES_NAMED).map(title).join(" → ");
            format!("It goes through the stages in order ({named}{more}).")
        }
    };
    match line("template").or(line("heading.output")) {
        Some(line) => format!("{conduct} The result has the form given at line {line}."),
        None => conduct,
    }
}
