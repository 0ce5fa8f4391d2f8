//! The part of an audit that comes from a transcript.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use skill_analysis::prose::quote;
use skill_analysis::transcript::{Case, Evidence, Summary};
use skill_analysis::trigger_tests::saving;
use skill_analysis::{Analysis, Request, SkillId};

use crate::io::{files, output, transcripts};
use crate::render::transcript::Section;

#[derive(clap::Args)]
pub struct Flags {
    /// Go by what happened in a transcript of Claude Code or Codex, or a pasted conversation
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

impl Flags {
    /// Reads the transcript, if one is named.
    pub fn read(
        &self,
        analysis: &Analysis,
        id: SkillId,
        given: &[Request],
    ) -> Result<Option<Seen>> {
        let Some(file) = &self.transcript else { return Ok(None) };
        let mut evidence = Evidence::new(analysis, id, given.to_vec());
        let bar = transcripts::progress_bar([file]);
        let progress = |bytes| bar.inc(bytes as u64);
        let summary =
            transcripts::stream(file, progress, &mut |turn, list| evidence.add(turn, list))?;
        drop(bar);
        if let Some(fault) = transcripts::fault(file, &summary) {
            bail!(fault);
        }
        transcripts::warn_of_broken_lines(file, &summary);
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
        if !self.save_test {
            return Ok(());
        }
        let Case { analysis, audit, test, .. } = &self.case;
        let Some(Request { text, should_fire, .. }) = test else {
            output::note("no test was saved: no recorded request that was asked about went wrong");
            return Ok(());
        };
        let saved = saving::add_tests(analysis.entry(audit.id), &[(text.clone(), *should_fire)]);
        let saved = saved.map_err(|error| anyhow!(error))?;
        files::save_tests(&saved)?;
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
