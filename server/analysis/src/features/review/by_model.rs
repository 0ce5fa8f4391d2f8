//! Having a model score the rubric and write the findings. What it quotes must be in the file.

use itertools::Itertools;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::rubric::{Dimension, Group, RUBRIC};
use super::{Bundled, Finding, Review, Rewrite, STRENGTHS, Scenario, Score, mean, score};
use crate::base::prose::clip;
use crate::base::source::Position;
use crate::features::writing::{self, DATA_NOTICE, Writer};

const TASK: &str = "\
Review the agent skill below for its author. Its reader is an AI agent that follows it to do a task.

1. Score each dimension from 1 to 5 against its criterion, with a short reason.
2. List at most six findings, the most harmful first. A finding is something that would make an \
agent do the task wrongly, and that the author would want to change: instructions that contradict \
each other, a wrong or broken example, a step that can't be followed, a missing safeguard. Give \
fewer, or none, sooner than a matter of taste or advice that would fit any skill. Check each \
against the whole text, and don't guess at files that you aren't shown.
3. Quote the passage of `skill_md` that each finding is about, letter for letter and in at most \
200 characters. A finding whose quote isn't there is dropped. Give a change that can be made as it \
stands. For a finding of tone, also rewrite the sentence without changing what it asks.
4. Write three to five scenarios that would show whether the skill works once it has loaded. Each \
has a request as a user would type it, and quotes the instruction that it tries.";

const FORMAT: &str = r#"Reply with one JSON object and nothing else. `rewrite` is null except for tone, where `shift` is threat-to-aspiration, order-to-teamwork, flat-to-lively, pressure-to-permission, cold-to-warm or timid-to-bold:
{"scores": [{"dimension": "its name", "score": 4, "reason": "..."}],
 "strengths": ["..."],
 "findings": [{"dimension": "its name", "quote": "...", "problem": "...", "change": "...", "rewrite": {"sentence": "...", "shift": "..."}}],
 "scenarios": [{"aim": "...", "prompt": "...", "expected": "...", "failure": "the sign of failure", "quote": "..."}]}"#;

/// The most bytes of the main file in a prompt, and of all the bundled files together.
const LONGEST_TEXT: usize = 120_000;
const LONGEST_BUNDLE: usize = 40_000;

const MOST_FINDINGS: usize = 8;
const MOST_SCENARIOS: usize = 5;

/// The most characters of any one thing that the model writes.
const LONGEST: usize = 700;

#[derive(Deserialize)]
struct Reply {
    scores: Vec<Scored>,
    #[serde(default)]
    strengths: Vec<String>,
    findings: Vec<Found>,
    #[serde(default)]
    scenarios: Vec<Tried>,
}

#[derive(Deserialize)]
struct Scored {
    dimension: String,
    score: Option<u8>,
    #[serde(default)]
    reason: String,
}

#[derive(Deserialize)]
struct Found {
    dimension: String,
    quote: String,
    problem: String,
    change: String,
    #[serde(default)]
    rewrite: Value,
}

#[derive(Deserialize)]
struct Tried {
    aim: String,
    prompt: String,
    expected: String,
    failure: String,
    quote: String,
}

impl Review {
    /// This review with the model's scores, strengths, findings and scenarios in place of its own.
    pub fn by_model(
        self,
        text: &str,
        files: &[Bundled],
        writer: &dyn Writer,
    ) -> Result<Self, String> {
        let kind = self.classification.kind;
        let rubric = RUBRIC.dimensions.iter().filter(|it| it.kind.is_none_or(|of| of == kind));
        let rubric = rubric.collect_vec();
        let reply = writing::ask(writer, &self.prompt(&rubric, text, files), |reply: Reply| {
            if rubric.iter().all(|dimension| points(&reply, dimension).is_none()) {
                return Err("it scores none of the dimensions by its name".into());
            }
            Ok(reply)
        })?;
        let findings = reply.findings.iter().zip(0..).filter_map(|(found, place)| {
            let dimension = rubric.iter().find(|it| is_named(it, &found.dimension))?;
            Some(Finding {
                dimension: &dimension.name,
                score: points(&reply, dimension)?.0,
                line: line_of(text, &found.quote)?,
                quote: clip(&found.quote, LONGEST),
                problem: clip(found.problem.trim_end_matches('.'), LONGEST),
                criterion: &dimension.criterion,
                change: clip(&found.change, LONGEST),
                rewrite: Rewrite::deserialize(&found.rewrite).ok(),
                worth: -f64::from(place),
            })
        });
        let mut findings = findings.collect_vec();
        let scenarios = reply.scenarios.iter().filter_map(|tried| {
            Some(Scenario {
                aim: clip(&tried.aim, LONGEST),
                prompt: clip(&tried.prompt, LONGEST),
                expected: format!(
                    "{} (line {})",
                    clip(&tried.expected, LONGEST),
                    line_of(text, &tried.quote)?
                ),
                failure: clip(&tried.failure, LONGEST),
            })
        });
        let mut scenarios = scenarios.collect_vec();
        let dropped =
            reply.findings.len() + reply.scenarios.len() - findings.len() - scenarios.len();
        findings.truncate(MOST_FINDINGS);
        scenarios.truncate(MOST_SCENARIOS);
        let dimensions = rubric.iter().map(|it| scored(&reply, it, &findings)).collect_vec();
        let is_tone = |score: &&Score| score.group == Group::Tone;
        Ok(Self {
            overall: mean(dimensions.iter()),
            technical: mean(dimensions.iter().filter(|score| !is_tone(score))),
            tone: mean(dimensions.iter().filter(is_tone)),
            strengths: reply.strengths.iter().take(STRENGTHS).map(|it| clip(it, LONGEST)).collect(),
            dimensions,
            findings,
            scenarios,
            is_judged: true,
            dropped,
            ..self
        })
    }

    fn prompt(&self, rubric: &[&Dimension], text: &str, files: &[Bundled]) -> String {
        let mut room = LONGEST_BUNDLE;
        let bundled = files.iter().map(|file| {
            let shown = file
                .text()
                .filter(|text| text.len() <= room && text.contains(char::is_alphanumeric));
            room -= shown.map_or(0, str::len);
            json!({"path": file.path, "text": shown.unwrap_or("(not shown)")})
        });
        let data = json!({
            "skill_md": text[..text.floor_char_boundary(LONGEST_TEXT)],
            "bundled_files": bundled.collect_vec(),
        });
        let dimensions =
            rubric.iter().map(|it| format!("- {}: {}", it.name, it.criterion)).join("\n");
        let tone = self.profile;
        format!(
            "{TASK}\n\nIt is scored as a {} skill. Its tone should aim for {}, and avoid {}. The \
             dimensions, each with what earns a 5:\n{dimensions}\n\n{DATA_NOTICE}\n\n{data:#}\n\n{FORMAT}\n",
            self.classification.kind, tone.aim, tone.avoid,
        )
    }
}

fn is_named(dimension: &Dimension, name: &str) -> bool {
    dimension.name.eq_ignore_ascii_case(name.trim())
}

/// A dimension's score and the reason, if the reply gives one from 1 to 5.
fn points<'a>(reply: &'a Reply, dimension: &Dimension) -> Option<(u8, &'a str)> {
    let scored = reply.scores.iter().find(|it| is_named(dimension, &it.dimension))?;
    Some((scored.score.filter(|score| (1..=5).contains(score))?, &scored.reason))
}

fn scored(reply: &Reply, dimension: &'static Dimension, findings: &[Finding]) -> Score {
    let own = findings.iter().filter(|finding| finding.dimension == dimension.name);
    let given = points(reply, dimension);
    let reason = given.map_or("the model gave no score", |(_, reason)| reason);
    let reason = vec![clip(reason.trim_end_matches('.'), LONGEST)];
    let score = given.map(|(score, _)| score);
    let is_good = score >= Some(score::GOOD);
    Score {
        name: &dimension.name,
        group: dimension.group,
        score,
        weak_proxy: false,
        lines: own.map(|finding| finding.line).sorted().dedup().collect(),
        merits: if is_good { reason.clone() } else { Vec::new() },
        shortfalls: if is_good { Vec::new() } else { reason },
    }
}

/// The line, from 1, on which `quote` starts. Only its spacing may differ from the file's.
fn line_of(text: &str, quote: &str) -> Option<usize> {
    if !quote.contains(char::is_alphanumeric) {
        return None;
    }
    let pattern = quote.split_whitespace().map(regex::escape).join("[ \t\r\n]+");
    let found = Regex::new(&pattern).ok()?.find(text)?;
    Some(Position::of(text, found.start()).line + 1)
}
