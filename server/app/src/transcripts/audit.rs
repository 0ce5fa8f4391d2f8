//! The part of an audit that comes from a transcript.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::Serialize;
use skill_analysis::debug::saving;
use skill_analysis::install::SkillId;
use skill_analysis::library::Library;
use skill_analysis::prose::{and_list, count, quote};
use skill_analysis::queries::Request;
use skill_analysis::transcript::{Case, Citation, Evidence, Format, Summary};

use crate::commands::test;
use crate::output;
use crate::page::Page;

#[derive(clap::Args)]
pub struct Flags {
    /// Go by what happened in a Claude Code transcript, stream-json output or pasted conversation
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// Add the transcript's request that went wrong to the skill's trigger tests
    #[arg(long, requires = "transcript")]
    save_test: bool,
}

pub struct Seen {
    pub case: Case,
    file: PathBuf,
    summary: Summary,
    save_test: bool,
}

/// What a transcript showed, as it is reported.
#[derive(Serialize)]
pub struct Section<'a> {
    file: String,
    format: Option<Format>,
    turns: usize,
    broken_lines: usize,
    account: &'a str,
    cited: &'a [Citation],
    notes: &'a [String],
    #[serde(skip)]
    is_healthy: bool,
}

impl Flags {
    /// Reads the transcript, if one is named.
    pub fn read(&self, library: &Library, id: SkillId, given: &[Request]) -> Result<Option<Seen>> {
        let Some(file) = &self.transcript else { return Ok(None) };
        let mut evidence = Evidence::new(library, id, given.to_vec());
        let bar = super::progress_bar([file]);
        let progress = |bytes| bar.inc(bytes as u64);
        let summary = super::stream(file, progress, &mut |turn, list| evidence.add(turn, list))?;
        drop(bar);
        if let Some(fault) = super::fault(file, &summary) {
            bail!(fault);
        }
        super::warn_of_broken_lines(file, &summary);
        let case = evidence.conclude(&summary);
        Ok(Some(Seen { case, file: file.clone(), summary, save_test: self.save_test }))
    }
}

impl Seen {
    pub fn section(&self) -> Section<'_> {
        Section {
            file: self.file.display().to_string(),
            format: self.summary.format,
            turns: self.summary.turns,
            broken_lines: self.summary.broken,
            account: &self.case.account,
            cited: &self.case.citations,
            notes: &self.case.notes,
            is_healthy: self.case.audit.diagnosis.is_none(),
        }
    }

    /// Saves the request that went wrong, if that was asked for.
    pub fn save(&self) -> Result<()> {
        let Case { library, audit, test, .. } = &self.case;
        let Some(Request { text, should_fire, .. }) = test.as_ref().filter(|_| self.save_test)
        else {
            if self.save_test {
                output::note(
                    "no test was saved: no recorded request that was asked about went wrong",
                );
            }
            return Ok(());
        };
        let saved = saving::add_tests(library.entry(audit.id), &[(text.clone(), *should_fire)]);
        let saved = saved.map_err(|error| anyhow!(error))?;
        test::save(&saved)?;
        match saved.added {
            0 => output::note(format_args!("the skill's tests have {} already", quote(text))),
            _ => output::note(format_args!(
                "added \"{text}\" to {}, as a request that {} fire the skill",
                saved.path,
                if *should_fire { "should" } else { "shouldn't" }
            )),
        }
        Ok(())
    }
}

impl Section<'_> {
    pub fn show(&self, page: &mut Page) {
        let name = Path::new(&self.file).file_name().unwrap_or_default().display();
        page.heading(&format!("Seen in {name} ({})", count(self.turns, "turn")));
        if self.is_healthy {
            page.paragraph(self.account);
        }
        let row = |Citation { turn, line, request, loaded }: &Citation| {
            let loaded = if loaded.is_empty() { "-".into() } else { and_list(loaded) };
            let request =
                request.as_ref().map_or("(not recorded)".into(), |it| format!("\"{it}\""));
            [turn.to_string(), line.to_string(), loaded, request]
        };
        page.table(["Turn", "Line", "Loaded", "Request"], self.cited.iter().map(row));
        page.list(self.notes);
    }
}
