//! What `verify` prints: how the tests and pairs stand with the verdicts.

use itertools::Itertools;
use serde::Serialize;
use skill_analysis::prose::{count, quote};
use skill_analysis::verify::{Plan, Tally};
use skill_analysis::{Analysis, Evidence, SkillId, VERDICTS_FILE, authored_requests};

use crate::io::verify::Outcome;
use crate::render::page::Page;

/// The most failures, and the most pairs, that the text lists.
const SHOWN: usize = 15;

#[derive(Serialize)]
pub struct Report<'a> {
    calls: usize,
    tokens: usize,
    recorded: usize,
    pub tests: Tally,
    failures: Vec<FailedTest<'a>>,
    /// The tests whose answer contradicts their label, and has no majority yet.
    to_ask_again: usize,
    /// The skills that have a stale verdict on a test.
    stale_skills: Vec<&'a str>,
    pairs: Pairs<'a>,
}

#[derive(Serialize)]
struct FailedTest<'a> {
    skill: &'a str,
    path: &'a str,
    query: String,
    should_trigger: bool,
    winner: Option<&'a str>,
    evidence: Evidence,
    /// How many of its answers were this one, and how many there were.
    votes: [usize; 2],
}

#[derive(Serialize)]
struct Pairs<'a> {
    confirmed: Vec<ConfirmedPair<'a>>,
    dismissed: usize,
    stale: usize,
    unverified: usize,
}

#[derive(Serialize)]
struct ConfirmedPair<'a> {
    a: &'a str,
    b: &'a str,
    names: [&'a str; 2],
    request: &'a str,
}

impl<'a> Report<'a> {
    pub fn new(analysis: &'a Analysis, skills: &[SkillId], outcome: &Outcome) -> Self {
        let plan = Plan::new(analysis, skills, Evidence::Judged);
        // A copy's tests are counted where they are written, once.
        let tested = skills.iter().copied().filter(|&id| analysis.stamp(id).is_some());
        let suites =
            |&id: &SkillId| (analysis.standing_copy(id), authored_requests(analysis.entry(id)));
        let tested = tested.unique_by(suites).collect_vec();
        let stale = tested.iter().filter(|&&id| Tally::of(analysis, [id]).stale > 0);
        Self {
            calls: outcome.calls,
            tokens: outcome.tokens,
            recorded: outcome.answers,
            tests: Tally::of(analysis, tested.iter().copied()),
            failures: tested.iter().flat_map(|&id| failed_tests(analysis, id)).collect(),
            to_ask_again: plan.requests.iter().filter(|item| item.is_repeat()).count(),
            stale_skills: stale.map(|&id| analysis.skill(id).name.as_str()).collect(),
            pairs: Pairs::new(analysis, skills, &plan),
        }
    }

    pub fn is_stale(&self) -> bool {
        self.tests.stale + self.pairs.stale > 0
    }

    pub fn show(&self) -> String {
        let mut page = Page::text("Verdicts");
        let more = |all: usize| (all > SHOWN).then(|| format!("and {} more", all - SHOWN));
        if !self.failures.is_empty() {
            page.heading("Failing tests");
            let lines = self.failures.iter().take(SHOWN).map(FailedTest::line);
            page.list(lines.chain(more(self.failures.len())));
        }
        let confirmed = &self.pairs.confirmed;
        if !confirmed.is_empty() {
            page.heading("Confirmed overlaps");
            let line = |ConfirmedPair { names: [a, b], request, .. }: &ConfirmedPair<'_>| {
                format!("`{a}` and `{b}` both claim \"{request}\"")
            };
            page.list(confirmed.iter().take(SHOWN).map(line).chain(more(confirmed.len())));
        }
        let stale = self.stale_skills.iter().take(SHOWN).map(|name| format!("`{name}`"));
        let again = match self.to_ask_again {
            0 => String::new(),
            tests => format!("{}, whose answer contradicts its label", count(tests, "test")),
        };
        page.facts([
            ("Tests", self.tests.to_string()),
            ("Pairs", self.pairs.summary()),
            ("Stale in", stale.chain(more(self.stale_skills.len())).join(", ")),
            ("To ask again", again),
            ("This run", self.cost()),
        ]);
        page.finish_with(&if self.recorded > 0 {
            format!("Commit {VERDICTS_FILE}, so that editors and CI have these answers too.")
        } else {
            "A saved answer counts until one of the descriptions behind it changes.".to_owned()
        })
    }

    fn cost(&self) -> String {
        let parts = [(self.recorded, "answer"), (self.calls, "call"), (self.tokens, "token")];
        parts.iter().filter(|(number, _)| *number > 0).map(|&(n, noun)| count(n, noun)).join(", ")
    }
}

fn failed_tests(analysis: &Analysis, id: SkillId) -> Vec<FailedTest<'_>> {
    let mut failed = Vec::new();
    for test in authored_requests(analysis.entry(id)) {
        let Some(verdict) = analysis.verdict(&test.text, Some(id)).fresh() else { continue };
        if (verdict.answer() == analysis.stamp(id)) != test.should_fire {
            failed.push(FailedTest {
                skill: &analysis.skill(id).name,
                path: &analysis.entry(id).path,
                query: test.text,
                should_trigger: test.should_fire,
                winner: verdict.answer().map(|stamp| stamp.name()),
                evidence: verdict.evidence,
                votes: [verdict.votes(verdict.answer()), verdict.answers.len()],
            });
        }
    }
    failed
}

impl FailedTest<'_> {
    fn line(&self) -> String {
        let Self { skill, evidence, votes: [same, all], .. } = self;
        let query = quote(&self.query);
        let what = match self.winner {
            _ if !self.should_trigger => format!("fires on {query}, and shouldn't"),
            Some(winner) => format!("loses {query} to `{winner}`"),
            None => format!("misses {query}: no skill loads"),
        };
        format!("`{skill}` {what} ({evidence}, {same} of {all})")
    }
}

impl<'a> Pairs<'a> {
    fn new(analysis: &'a Analysis, skills: &[SkillId], plan: &Plan) -> Self {
        let judged = skills.iter().flat_map(|&id| {
            let id = analysis.standing_copy(id);
            let rivals = analysis.judged_rivals(id);
            rivals.map(move |(rival, verdict)| ([id.min(rival), id.max(rival)], verdict))
        });
        let judged =
            judged.sorted_by_key(|(pair, _)| *pair).unique_by(|(pair, _)| *pair).collect_vec();
        let confirmed = judged.iter().filter_map(|&([a, b], verdict)| {
            Some(ConfirmedPair {
                a: &analysis.entry(a).path,
                b: &analysis.entry(b).path,
                names: [analysis.stamp(a)?.name(), analysis.stamp(b)?.name()],
                request: verdict.both_claim.as_deref()?,
            })
        });
        let confirmed = confirmed.collect_vec();
        let stale = plan.pairs.iter().filter(|item| item.is_stale).count();
        Self {
            dismissed: judged.len() - confirmed.len(),
            confirmed,
            stale,
            unverified: plan.pairs.len() - stale,
        }
    }

    fn summary(&self) -> String {
        let counts = [
            (self.confirmed.len(), "confirmed"),
            (self.dismissed, "dismissed"),
            (self.stale, "stale"),
            (self.unverified, "unverified"),
        ];
        let counts = counts.iter().filter(|(number, _)| *number > 0);
        counts.map(|(number, label)| format!("{number} {label}")).join(", ")
    }
}
