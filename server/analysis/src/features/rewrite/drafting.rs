//! The rounds of a rewrite with a model: it drafts, we check, and it is asked what then loads.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::rounds::Step;
use super::{Change, ChangeKind, Drafting, Flip, Options, Work};
use crate::base::severity::Severity;
use crate::base::text;
use crate::features::trigger_tests::run::{Outcome, Run, Status};
use crate::features::writing::{self, Choices, DATA_NOTICE, RULES};
use crate::library::SkillId;
use crate::library::config::Profile;
use crate::library::requests::{Origin, Request};
use crate::lint::rules;

const TASK: &str = "\
An AI agent loads a skill by its name and description alone, and reads the body only afterwards. \
Rewrite the description of the skill below, so that it loads for the requests that it is meant for, \
including kinds that its body covers and no test shows, and leaves its neighbours theirs. If no \
test fails, there is no finding, it fits the length, and it already says what the skill does and \
when, give it back unchanged.";

const FORMAT: &str = r#"Reply with one JSON object and nothing else. List each change briefly, with the finding that it answers, if one does:
{"description": "the whole new description", "changes": [{"text": "the words added or removed", "reason": "why", "finding": "a rule's id, or null"}]}"#;

/// The most changes of one round that are shown.
const MOST_CHANGES: usize = 8;

#[derive(Deserialize)]
struct Reply {
    description: String,
    #[serde(default)]
    changes: Vec<Explained>,
}

#[derive(Deserialize)]
struct Explained {
    text: String,
    reason: String,
    finding: Option<String>,
}

/// The description as it was, then after each round, and why the rounds stopped early if they did.
pub(super) fn rounds(
    start: &Work,
    suite: &[Request],
    drafting: &Drafting<'_>,
    options: &Options<'_>,
) -> (Vec<Step>, Option<String>) {
    let rivals = writing::rivals(&start.analysis, start.id);
    let held_out = suite.iter().filter(|request| !start.requests.contains(request));
    let held_out = held_out.map(|request| text::normalise(&request.text)).collect_vec();
    let lines = writing::body(drafting.text).lines().filter(|line| {
        let line = text::normalise(line);
        held_out.iter().all(|request| !line.contains(request))
    });
    let body = lines.collect_vec().join("\n");
    let session = Session { suite, drafting, options, rivals, body };
    let mut history = Vec::new();
    let error = session.run(start, &mut history).err();
    if history.is_empty() {
        history.push(Step::of(start.clone(), suite, None));
    }
    (history, error)
}

struct Session<'a> {
    suite: &'a [Request],
    drafting: &'a Drafting<'a>,
    options: &'a Options<'a>,
    rivals: Vec<SkillId>,
    /// Without any line that has a held-out request.
    body: String,
}

impl Session<'_> {
    fn run(&self, start: &Work, history: &mut Vec<Step>) -> Result<(), String> {
        let id = start.id;
        let tests = writing::rivals_tests(&start.analysis, &self.rivals);
        let ask = |work: &Work| {
            let own = self.suite.iter().map(|request| request.text.as_str());
            let theirs = tests.iter().map(|(_, test)| test.as_str());
            Choices::ask(self.drafting.writer, &work.analysis, id, own.chain(theirs))
        };
        let before = ask(start)?;
        history.push(Step::of(start.clone(), self.suite, Some(&before)));
        for round in 1..=self.options.most_rounds() {
            let last = &history[round - 1];
            let is_learned = |outcome: &Outcome| start.requests.contains(&outcome.request);
            if round > 1 && last.taken.is_empty() && !last.run.failures().any(is_learned) {
                break;
            }
            let Some(work) = self.draft(last)? else { break };
            let after = ask(&work)?;
            let taken = tests.iter().filter(|(rival, test)| {
                before.goes_to(&start.analysis, test, *rival)
                    && after.goes_to(&work.analysis, test, id)
            });
            let flip = |(skill, query): &(SkillId, String)| Flip {
                skill: *skill,
                query: query.clone(),
                passes: false,
            };
            let taken = taken.map(flip).collect();
            history.push(Step { taken, ..Step::of(work, self.suite, Some(&after)) });
        }
        Ok(())
    }

    /// The next description, or `None` if the model would change nothing.
    fn draft(&self, last: &Step) -> Result<Option<Work>, String> {
        let cx = last.work.context();
        let limit = self.drafting.limit(&cx);
        let requests = last.work.requests.iter().filter(|request| request.should_fire);
        let sources =
            requests.map(|request| request.text.as_str()).chain([self.drafting.text]).join("\n");
        let (edit, changes) =
            writing::ask(self.drafting.writer, &self.prompt(last), |reply: Reply| {
                Ok((writing::checked(&cx, &reply.description, &sources, limit)?, reply.changes))
            })?;
        let Some(edit) = edit else { return Ok(None) };
        let changes = changes.into_iter().take(MOST_CHANGES).map(|change| {
            let rule = change.finding.as_deref().and_then(rules::find);
            let finding = rule.map_or("wording", |rule| rule.id.as_str());
            Change { kind: ChangeKind::Reworded, text: change.text, finding, reason: change.reason }
        });
        let mut work = last.work.clone();
        work.take(edit, changes);
        if self.options.first_response || cx.analysis.config().profile == Profile::Strict {
            let mut finished = work.clone();
            finished.add_first_response();
            if finished.listing().chars().count() <= limit {
                work = finished;
            }
        }
        Ok(Some(work))
    }

    fn prompt(&self, last: &Step) -> String {
        let cx = last.work.context();
        let description = cx.skill.description().unwrap_or_default().trim_end();
        let when_to_use = cx.skill.listing[description.len()..].trim();
        let others = cx.skill.listing.chars().count() - description.chars().count();
        let room = self.drafting.limit(&cx).saturating_sub(others);
        let findings = cx.findings().into_iter().filter(|it| it.severity > Severity::Low);
        let findings = findings.map(|it| json!({"rule": it.rule, "message": it.message}));
        let taken = last
            .taken
            .iter()
            .map(|it| json!({"request": it.query, "belongs_to": cx.name_of(it.skill)}));
        let data = json!({
            "name": cx.skill.name,
            "description": description,
            "also_listed_after_it": when_to_use,
            "body": self.body,
            "findings": findings.collect_vec(),
            "tests": tests(&last.work, &last.run),
            "taken_from_neighbours": taken.collect_vec(),
            "neighbours": writing::listed(cx.analysis, &self.rivals),
        });
        format!(
            "{TASK}\n\n{RULES}\n- Use at most {room} characters. Every conversation pays for each, so use \
             no more than it takes.\n\n{DATA_NOTICE}\n\n{data:#}\n\n{FORMAT}\n"
        )
    }
}

/// The author's tests that a round may learn from, with how each went.
fn tests(work: &Work, run: &Run) -> Vec<Value> {
    let shown = run.outcomes.iter().filter(|outcome| {
        outcome.request.origin == Origin::Authored && work.requests.contains(&outcome.request)
    });
    let test = |Outcome { request, status, winner, .. }: &Outcome| {
        json!({
            "request": request.text,
            "should_load": request.should_fire,
            "loaded": winner.map(|id| &work.analysis.skill(id).name),
            "fails": *status == Status::Fail || request.is_reported,
        })
    };
    shown.map(test).collect()
}
