//! The flags of the commands that work on one skill.

use anyhow::{Context as _, Result, ensure};
use skill_analysis::trigger_tests::saving;
use skill_analysis::{
    Analysis, Context, Edit, Entry, EntryKind, Origin, Request, SkillId, authored_requests,
};

use crate::io::options::Common;
use crate::io::project::Project;
use crate::io::{files, output, workspace};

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
                texts.iter().map(move |text| Request {
                    is_reported: true,
                    ..Request::new(text.trim(), side, Origin::Authored)
                })
            })
            .collect();
        ensure!(given.iter().all(|request| !request.text.is_empty()), "a query is empty");
        if let Some(both) = self.query.iter().find(|text| self.not.contains(text)) {
            anyhow::bail!("\"{both}\" is given with both --query and --not");
        }
        let (project, ids) = Project::with_skills(common, &[&self.skill])?;
        for problem in saving::problems(project.analysis.entry(ids[0])) {
            output::error(format_args!("{problem}; its tests are left out"));
        }
        Ok((project, ids[0], given))
    }
}

/// A skill's whole file.
pub fn text(entry: &Entry) -> Result<String> {
    // A host's own skill has no file.
    if entry.kind() == EntryKind::BuiltIn {
        return Ok(entry.skill.source.head().to_owned());
    }
    let read = workspace::read_text(&entry.file);
    Ok(read.with_context(|| format!("cannot read {}", entry.path))?.0)
}

/// Makes an edit to a skill's frontmatter, unless that has changed since it was read.
pub fn write(Entry { file, path, skill, .. }: &Entry, edit: &Edit) -> Result<()> {
    ensure!(!output::erred(), "{path} is left alone until that error is put right");
    files::update(file, |text| {
        ensure!(text.starts_with(skill.source.head()), "{path} changed meanwhile; run again");
        Ok(edit.apply(text))
    })?;
    output::note(format_args!("rewrote the description in {path}"));
    Ok(())
}

/// A skill that is tried on `given` and on its trigger-test files.
pub fn context(analysis: &Analysis, id: SkillId, mut given: Vec<Request>) -> Context<'_> {
    let mut filed = authored_requests(analysis.entry(id));
    filed.retain(|request| given.iter().all(|other| other.text != request.text));
    given.extend(filed);
    Context::with_requests(analysis, id, given)
}
