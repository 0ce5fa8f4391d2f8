//! What a change did to a library, as a short page and as JSON.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;
use skill_analysis::changes::{Change, Changes, StaleQuestion, TestChange};
use skill_analysis::prose::{count, quote};
use skill_analysis::trigger_tests::run::Status;
use skill_analysis::{Analysis, Assessment, Evidence, Host, SkillId};

use crate::io::git::Revision;
use crate::io::project::Project;
use crate::render::check::summary;
use crate::render::page::{Page, some_names};

/// How many requests are shown, unless all are asked for.
const REQUESTS_SHOWN: usize = 4;

/// The `since` field of the JSON of `check`.
#[derive(Serialize)]
pub struct Since<'a> {
    revision: &'a str,
    /// The commit that was read. Null before a repository's first.
    commit: Option<&'a str>,
    files: Vec<File<'a>>,
    requests: Vec<Request<'a>>,
    stale_verdicts: Vec<Stale<'a>>,
    pushed_out: Vec<PushedOut<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    name: &'a str,
    change: &'static str,
    /// Its earlier path and name, where they differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    former_path: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    former_name: Option<&'a str>,
}

/// A trigger test that goes another way than it did, or that is new and fails.
#[derive(Serialize)]
struct Request<'a> {
    /// The file whose change did it.
    path: &'a str,
    skill: &'a str,
    query: &'a str,
    should_trigger: bool,
    new: bool,
    former_winner: Option<&'a str>,
    winner: Option<&'a str>,
    result: Status,
    evidence: Evidence,
    verified: bool,
}

#[derive(Serialize)]
struct Stale<'a> {
    /// The file whose change did it.
    path: &'a str,
    skill: &'a str,
    /// Null for a verdict on the pair of `path` and `skill`.
    query: Option<&'a str>,
}

#[derive(Serialize)]
struct PushedOut<'a> {
    host: Host,
    skills: Vec<&'a str>,
}

impl<'a> Since<'a> {
    pub fn new(project: &'a Project, revision: &'a Revision, changes: &'a Changes<'a>) -> Self {
        let analysis = &project.analysis;
        let name = |id| analysis.skill(id).name.as_str();
        let changed = project.reported.iter().merge(&project.other_files).copied();
        let changed = changed.filter_map(|id| File::new(analysis, changes, id));
        let removed = changes.removed().map(|entry| File {
            path: &entry.path,
            name: if entry.skill.name.is_empty() { &entry.path } else { &entry.skill.name },
            change: "removed",
            former_path: None,
            former_name: None,
        });
        let tests = changes.tests.iter().filter(|test| test.before.is_some() || test.is_broken());
        let tests = tests.filter(|test| project.covers(test.cause) || project.covers(test.skill));
        let tests = tests.sorted_by_key(|test| {
            Reverse((test.is_broken(), test.after.status == Status::Fail, test.after.is_verified))
        });
        let stale = changes.stale.iter().filter(|stale| project.covers(stale.cause)).map(|stale| {
            let path = &analysis.entry(stale.cause).path;
            match &stale.question {
                StaleQuestion::Request { skill, text } => {
                    Stale { path, skill: name(*skill), query: Some(text) }
                }
                StaleQuestion::Pair(rival) => Stale { path, skill: name(*rival), query: None },
            }
        });
        let pushed_out = changes.pushed_out.iter().map(|set| PushedOut {
            host: set.host,
            skills: set.skills.iter().map(|&id| name(id)).collect(),
        });
        Self {
            revision: &revision.name,
            commit: revision.commit.as_deref(),
            files: changed.chain(removed).collect(),
            requests: tests.map(|test| Request::new(analysis, test)).collect(),
            stale_verdicts: stale.collect(),
            pushed_out: pushed_out.collect(),
        }
    }

    /// `new_page` is [`Page::text`] or [`Page::markdown`].
    pub fn page(
        &self,
        project: &Project,
        assessments: &[Assessment],
        all: bool,
        new_page: fn(&str) -> Page,
    ) -> String {
        let is_hash = self.commit.is_some_and(|commit| commit == self.revision);
        let revision = if is_hash { &self.revision[..7] } else { self.revision };
        let mut page = new_page(&format!("Skills since {revision}"));
        page.paragraph(&self.overview());
        summary::findings(&mut page, project, assessments, all, "new finding");

        if !self.requests.is_empty() {
            page.heading(&format!("Trigger tests that changed: {}", self.requests.len()));
            let shown = if all { usize::MAX } else { REQUESTS_SHOWN };
            page.table(["Result", "Request"], self.requests.iter().take(shown).map(Request::row));
        }
        let mut notes = Vec::new();
        if !self.stale_verdicts.is_empty() {
            let causes = self.stale_verdicts.iter().map(|stale| stale.path).unique();
            notes.push(format!(
                "{} went stale, through {}. `verify` asks again.",
                count(self.stale_verdicts.len(), "verdict"),
                some_names(causes, 3)
            ));
        }
        for PushedOut { host, skills } in &self.pushed_out {
            let names = some_names(skills, 5);
            notes.push(format!("{host}'s list no longer has room for the whole text of {names}."));
        }
        page.list(notes);
        if self.requests.iter().any(|request| request.result == Status::Fail && !request.verified) {
            return page.finish_with("An unverified result is a prediction, and fails no check.");
        }
        page.finish(project.semantic())
    }

    fn overview(&self) -> String {
        if self.files.is_empty() {
            return "No skill's frontmatter or tests changed.".to_owned();
        }
        let kinds = ["added", "reworded", "renamed", "moved", "edited", "removed"];
        let parts = kinds.into_iter().filter_map(|kind| {
            let files = self.files.iter().filter(|file| file.change == kind);
            let names = some_names(files.map(|file| file.name).unique(), 3);
            (!names.is_empty()).then(|| format!("{kind} {names}"))
        });
        format!("The change {}.", parts.format("; "))
    }
}

impl<'a> File<'a> {
    fn new(analysis: &'a Analysis, changes: &Changes<'a>, id: SkillId) -> Option<Self> {
        let entry = analysis.entry(id);
        let earlier = changes.earlier(id);
        let former_path = earlier.map(|it| it.path.as_str()).filter(|path| *path != entry.path);
        let former_name = earlier.map(|it| &*it.skill.name).filter(|it| *it != entry.skill.name);
        let change = match changes.change(id) {
            Change::None => return None,
            Change::Added => "added",
            Change::Reworded => "reworded",
            Change::Edited if former_name.is_some() => "renamed",
            Change::Edited if former_path.is_some() => "moved",
            Change::Edited => "edited",
        };
        let name = if entry.skill.name.is_empty() { &entry.path } else { &entry.skill.name };
        Some(Self { path: &entry.path, name, change, former_path, former_name })
    }
}

impl<'a> Request<'a> {
    fn new(analysis: &'a Analysis, test: &'a TestChange) -> Self {
        let TestChange { skill, cause, before, after } = test;
        Self {
            path: &analysis.entry(*cause).path,
            skill: &analysis.skill(*skill).name,
            query: &after.request.text,
            should_trigger: after.request.should_fire,
            new: before.is_none(),
            former_winner: before.as_ref().and_then(|before| before.winner.as_deref()),
            winner: after.winner.map(|id| analysis.skill(id).name.as_str()),
            result: after.status,
            evidence: after.evidence,
            verified: after.is_verified,
        }
    }

    fn row(&self) -> [String; 2] {
        let named = |winner: Option<&str>| winner.map_or("no skill".into(), |it| format!("`{it}`"));
        let is_hint = self.result == Status::Fail && !self.verified;
        let result = if is_hint { "unverified".to_owned() } else { self.result.to_string() };
        let from = if self.new { "new".to_owned() } else { named(self.former_winner) };
        let request = format!(
            "{}\n{from} → {} ({}; a test of `{}`)",
            quote(self.query),
            named(self.winner),
            self.evidence,
            self.skill
        );
        [result, request]
    }
}
