//! A review as a page.

use itertools::Itertools;
use skill_analysis::prose::count;
use skill_analysis::review::{Finding, Group, Prompt, Score};

use super::Report;
use crate::render::page::Page;

pub const BASIS: &str = "These scores come from signals in the text, not from running the skill. \
    † marks a rough guess. A dimension that is not judged is left out of the means.";

pub const JUDGED: &str = "A model wrote these scores, findings and scenarios from the text, without \
    running the skill. Each quote was found in the file.";
pub const BASELINE: &str = "Run each scenario with the skill and without it. If the agent passes \
    without it, that part of the skill may be redundant.";

/// How many files a page lists. JSON has them all.
const FILES_SHOWN: usize = 25;

impl Report<'_> {
    pub fn show(&self, page: fn(&str) -> Page) -> String {
        let mut page = page(&format!("Review of {} ({})", self.skill, self.path));
        self.summary(&mut page);
        self.scores(&mut page);
        if !self.review.strengths.is_empty() {
            page.heading("Strengths");
            page.list(&self.review.strengths);
        }
        page.heading("Findings");
        if self.review.dropped > 0 {
            let dropped = count(self.review.dropped, "item");
            page.paragraph(&format!(
                "Left out {dropped} of the model's, for a quote that isn't in the file."
            ));
        }
        if self.review.findings.is_empty() && self.review.is_judged {
            page.paragraph("None.");
        } else if self.review.findings.is_empty() {
            page.paragraph(
                "None that the text alone proves. It takes a model to find a contradiction, a gap \
 or an unclear step.",
            );
        }
        for (at, found) in self.review.findings.iter().enumerate() {
            finding(&mut page, at + 1, found);
        }
        self.tests(&mut page);
        page.heading("The most valuable change");
        page.paragraph(&match self.most_valuable_change {
            Some(Finding { dimension, line, problem, change, .. }) => {
                format!("{dimension}, line {line}: {problem}. {change}")
            }
            None => "Run the trigger plan and the scenarios.".into(),
        });
        page.finish_with(self.basis)
    }

    fn summary(&self, page: &mut Page) {
        let review = self.review;
        let class = &self.review.classification;
        let kind = match (class.is_given, class.alternative) {
            (true, Some(other)) => format!("{}, as given; its signals say {other}", class.kind),
            (true, None) => format!("{}, as given", class.kind),
            (false, Some(other)) => {
                format!("{}, unsure; {other} fits nearly as well", class.kind)
            }
            (false, None) => class.kind.to_string(),
        };
        let frontmatter = match review.frontmatter.len() {
            0 => "valid".into(),
            faults => count(faults, "problem"),
        };
        page.facts([
            ("Overall", out_of_five(review.overall)),
            ("Type", kind),
            ("Signals", class.signs.join("; ")),
            ("Frontmatter", frontmatter),
        ]);
        page.list(review.frontmatter.iter().map(|fault| {
            format!("Line {}, `{}` ({}): {}", fault.line, fault.rule, fault.severity, fault.message)
        }));

        page.heading("Files");
        let (skipped, read): (Vec<_>, Vec<_>) =
            review.files.iter().partition(|it| it.skipped.is_some());
        let rows = read.iter().take(FILES_SHOWN).chain(&skipped).map(|file| {
            let lines = file.lines.map_or_else(|| "skipped".into(), |lines| lines.to_string());
            let why = file.skipped.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
            [lines, format!("{}{why}", file.path)]
        });
        page.table(["Lines", "File"], rows);
        if read.len() > FILES_SHOWN {
            let more = count(read.len() - FILES_SHOWN, "more file");
            page.paragraph(&format!("And {more}."));
        }
    }

    fn scores(&self, page: &mut Page) {
        let review = self.review;
        let header = ["Dimension", "Score", "Evidence"];
        let (tone, technical): (Vec<_>, Vec<_>) =
            review.dimensions.iter().partition(|score| score.group == Group::Tone);
        page.heading(&format!("Technical scores: {}", out_of_five(review.technical)));
        page.table(header, technical.into_iter().map(row));
        page.heading(&format!("Tone scores: {}", out_of_five(review.tone)));
        if review.tone.is_some() {
            let task = review.profile;
            page.paragraph(&format!(
                "For {} work: aim for {}; avoid {}.",
                task.name, task.aim, task.avoid
            ));
        }
        page.table(header, tone.into_iter().map(row));
    }

    fn tests(&self, page: &mut Page) {
        let plan = &self.review.trigger_plan;
        page.heading("Trigger plan");
        let row = |fires: &str, prompt: &Prompt| {
            let set = if prompt.held_out { "held out" } else { "tuning" };
            [fires.into(), set.into(), prompt.origin.to_string(), prompt.query.clone()]
        };
        let firing = plan.should_trigger.iter().map(|prompt| row("yes", prompt));
        let rows =
            firing.chain(plan.should_not_trigger.iter().map(|it| row("no", it))).collect_vec();
        if !rows.is_empty() {
            page.paragraph(&format!(
                "Run each request {} times in a fresh conversation. Change the description by the \
                 tuning requests alone, and choose between descriptions by the 40% held out. A \
                 generated request quotes the description, so reword it as your users would.",
                plan.runs
            ));
        }
        page.table(["Fires", "Set", "Origin", "Request"], rows);
        page.list(&plan.needs);

        page.heading("Behaviour scenarios");
        page.paragraph(self.baseline);
        for (at, scenario) in self.review.scenarios.iter().enumerate() {
            page.subheading(&format!("{}. {}", at + 1, scenario.aim));
            page.facts([
                ("Prompt", scenario.prompt.clone()),
                ("Expected", scenario.expected.clone()),
                ("Sign of failure", scenario.failure.clone()),
            ]);
        }
    }
}

fn out_of_five(mean: Option<f64>) -> String {
    mean.map_or_else(|| "not judged".into(), |mean| format!("{mean:.1} of 5"))
}

fn row(score: &Score) -> [String; 3] {
    let name = format!("{}{}", score.name, if score.weak_proxy { " †" } else { "" });
    let Some(points) = score.score else {
        return [name, "not judged".into(), score.shortfalls.join("; ")];
    };
    let merits = score.merits.iter().take(usize::from(points).saturating_sub(2).min(2)).join("; ");
    let shortfalls = score.shortfalls.iter().take(if points == 5 { 0 } else { 2 }).join("; ");
    let evidence = [merits, shortfalls].into_iter().filter(|it| !it.is_empty()).join("; but ");
    if score.lines.is_empty() {
        return [name, points.to_string(), evidence];
    }
    let label = if score.lines.len() == 1 { "line" } else { "lines" };
    let cited = format!("{evidence} ({label} {})", score.lines.iter().join(", "));
    [name, points.to_string(), cited.trim_start().into()]
}

fn finding(page: &mut Page, number: usize, found: &Finding) {
    page.subheading(&format!(
        "{number}. {} ({} of 5): {}",
        found.dimension, found.score, found.problem
    ));
    let rewrite = found.rewrite.as_ref();
    page.facts([
        (&*format!("Line {}", found.line), found.quote.clone()),
        ("Criterion", found.criterion.into()),
        ("Change", found.change.clone()),
        ("Rewrite", rewrite.map(|it| it.sentence.clone()).unwrap_or_default()),
        ("Shift", rewrite.map(|it| it.shift.to_string()).unwrap_or_default()),
    ]);
}
