//! The `audit` command: why one skill goes wrong, and what to write instead.
//!
//! The other commands that debug a skill share its flags and its way of writing a page.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::Serialize;
use skill_analysis::context::Context;
use skill_analysis::debug::audit::{Audit, Cause};
use skill_analysis::debug::saving;
use skill_analysis::install::SkillId;
use skill_analysis::library::Library;
use skill_analysis::queries::{self, Origin, Request};
use skill_analysis::risks::{Mode, Risk};
use skill_analysis::trigger_tests::{NAMES, Tests};

use super::Status;
use super::common::Common;
use super::compare::Comparison;
use super::rewrite::Proposal;
use crate::output::{self, JSON_VERSION};
use crate::page::Page;
use crate::project::Project;
use crate::transcripts;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    transcript: transcripts::audit::Flags,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Json,
}

/// One skill, and the requests to try on it.
#[derive(clap::Args)]
pub struct Subject {
    /// A skill's name, folder or file
    skill: String,
    /// A request that should fire the skill; repeatable
    #[arg(long, value_name = "TEXT")]
    query: Vec<String>,
    /// A request that should not fire it; repeatable
    #[arg(long, value_name = "TEXT")]
    not: Vec<String>,
}

impl Subject {
    /// The workspace, the skill, and the requests of the flags.
    pub fn open(&self, common: &Common) -> Result<(Project, SkillId, Vec<Request>)> {
        let sides = [(&self.query, true), (&self.not, false)].into_iter();
        let given: Vec<Request> = sides
            .flat_map(|(texts, side)| {
                texts.iter().map(move |text| Request::new(text.trim(), side, Origin::Authored))
            })
            .collect();
        ensure!(given.iter().all(|request| !request.text.is_empty()), "a query is empty");
        if let Some(both) = self.query.iter().find(|text| self.not.contains(text)) {
            anyhow::bail!("\"{both}\" is given with both --query and --not");
        }
        let (project, ids) = Project::with_skills(common, &[&self.skill])?;
        for problem in saving::problems(project.library.entry(ids[0])) {
            output::error(format_args!("{problem}; its tests are left out"));
        }
        Ok((project, ids[0], given))
    }
}

/// A skill that is tried on `given` and on its trigger-test files.
pub fn context(library: &Library, id: SkillId, mut given: Vec<Request>) -> Context<'_> {
    let mut filed = queries::authored(library.entry(id));
    filed.retain(|request| given.iter().all(|other| other.text != request.text));
    given.extend(filed);
    Context::with_requests(library, id, given)
}

/// A JSON result, with the fields that all of them open with.
pub fn versioned(project: &Project, result: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        semantic: bool,
        #[serde(flatten)]
        result: T,
    }
    Versioned { version: JSON_VERSION, semantic: project.semantic(), result }
}

#[derive(Serialize)]
struct Report<'a> {
    skill: &'a str,
    path: &'a str,
    failure_mode: Option<Mode>,
    evidence: Option<&'a str>,
    root_cause: Option<&'a str>,
    explanation: Option<&'a str>,
    hint: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<transcripts::audit::Section<'a>>,
    secondary_causes: &'a [Cause],
    tests: &'a Tests,
    risks: &'a [Risk; 6],
    conflicts: Vec<Comparison<'a>>,
    rewrite: Proposal<'a>,
}

pub fn run(args: Args) -> Result<Status> {
    let (project, id, given) = args.subject.open(&args.common)?;
    let seen = args.transcript.read(&project.library, id, &given)?;
    let (library, audit) = match &seen {
        Some(seen) => (&seen.case.library, seen.case.audit.clone()),
        None => (&project.library, Audit::with(&project.library, id, given, None)),
    };
    let transcript = seen.as_ref().map(|seen| seen.section());
    let report = Report { transcript, ..Report::new(library, &audit) };
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &report.show(Page::text, project.semantic()))?,
        Format::Markdown => output::raw(out, &report.show(Page::markdown, project.semantic()))?,
        Format::Json => output::json(out, &versioned(&project, &report))?,
    }
    seen.as_ref().map_or(Ok(()), |seen| seen.save())?;
    Ok(Status::Success)
}

/// The audit of one skill, as a Markdown page.
pub fn markdown(library: &Library, id: SkillId) -> String {
    let audit = Audit::new(library, id);
    Report::new(library, &audit).show(Page::markdown, library.embedder().available())
}

impl<'a> Report<'a> {
    fn new(library: &'a Library, audit: &'a Audit) -> Self {
        let diagnosis = audit.diagnosis.as_ref();
        Self {
            skill: &library.skill(audit.id).name,
            path: &library.entry(audit.id).path,
            failure_mode: diagnosis.map(|found| found.mode),
            evidence: diagnosis.map(|found| found.evidence.as_str()),
            root_cause: diagnosis.map(|found| found.cause.id.as_str()),
            explanation: diagnosis.map(|found| found.cause.explanation.as_str()),
            hint: audit.hint.as_deref(),
            transcript: None,
            secondary_causes: &audit.secondary,
            tests: &audit.tests,
            risks: &audit.risks,
            conflicts: audit
                .conflicts
                .iter()
                .map(|found| Comparison::new(library, found))
                .collect(),
            rewrite: Proposal::new(library, &audit.rewrite),
        }
    }

    fn show(&self, page: fn(&str) -> Page, semantic: bool) -> String {
        let mut page = page(&format!("Audit of {} ({})", self.skill, self.path));
        let mode = self.failure_mode.map_or_else(
            || "no failure found".to_owned(),
            |mode| format!("{mode} {}: {}", mode.name(), mode.symptom()),
        );
        let cause =
            self.root_cause.zip(self.explanation).map(|(id, why)| format!("{}. {why}", named(id)));
        page.facts([
            ("Failure mode", mode),
            ("Evidence", self.evidence.unwrap_or_default().into()),
            ("Root cause", cause.unwrap_or_default()),
            ("Hint", self.hint.unwrap_or_default().into()),
        ]);
        self.transcript.iter().for_each(|section| section.show(&mut page));
        if !self.secondary_causes.is_empty() {
            page.heading(if self.root_cause.is_some() { "Secondary causes" } else { "Findings" });
            page.list(
                self.secondary_causes
                    .iter()
                    .map(|cause| format!("{}. {}", named(&cause.id), cause.explanation)),
            );
        }
        page.heading("The six tests");
        let results = NAMES.iter().zip(self.tests.all());
        page.table(
            ["Test", "Result", "Measure"],
            results
                .map(|((id, _), test)| [named(id), test.result.to_string(), test.reason.clone()]),
        );
        for conflict in &self.conflicts {
            page.heading(&format!("Conflict with {}", conflict.names[1]));
            conflict.show(&mut page);
        }
        page.heading("Rewrite");
        self.rewrite.show(&mut page);
        self.rewrite.show_suite(&mut page);
        page.finish(semantic)
    }
}

/// A test's number with its rule's id, or any other id as it is.
fn named(id: &str) -> String {
    let test = NAMES.iter().find(|(test, _)| *test == id);
    test.map_or_else(|| id.to_owned(), |(test, rule)| format!("{test} {rule}"))
}
