//! Libraries written as strings, for unit tests.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::decode::Encoding;
use crate::hosts::{Host, HostSet};
use crate::library::config::Config;
use crate::library::{Entry, Place};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::rules::Rule;
use crate::predict::Analysis;
use crate::predict::embedding::NoModel;
use crate::syntax::skill::Skill;

pub fn skill_text(name: &str, description: &str) -> String {
    Skill::from_description(name, description).source.head().to_owned()
}

/// A file at `path`, judged by `hosts`.
pub fn entry(path: &str, text: &str, hosts: &[Host]) -> Entry {
    let folder = path.rsplit('/').nth(1).unwrap_or_default();
    Entry {
        path: path.to_owned(),
        file: PathBuf::from("/").join(path),
        skill: Arc::new(Skill::parse(folder, text, Encoding::default())),
        place: Arc::new(Place { hosts: HostSet::of(hosts), ..Place::default() }),
        suites: Vec::new(),
        missing: Vec::new(),
    }
}

pub fn analysis_of(entries: Vec<Entry>, config: Config) -> Analysis {
    Analysis::new(entries, config, Arc::new(NoModel))
}

/// A library of paths and texts, with no model and no clue about the host.
pub fn analysis(files: &[(&str, &str)]) -> Analysis {
    analysis_of(
        files.iter().map(|(path, text)| entry(path, text, &[])).collect(),
        Config::default(),
    )
}

/// A library of names and descriptions.
pub fn described(skills: &[(&str, &str)]) -> Analysis {
    let entry = |(name, description): &(&str, &str)| {
        entry(&format!("{name}/SKILL.md"), &skill_text(name, description), &[])
    };
    analysis_of(skills.iter().map(entry).collect(), Config::default())
}

/// A library of one file, in a folder called `demo`.
pub fn single(text: &str, hosts: &[Host]) -> Analysis {
    analysis_of(vec![entry("demo/SKILL.md", text, hosts)], Config::default())
}

/// A rule's findings on the library's first skill.
pub fn findings(rule: &Rule, analysis: &Analysis) -> Vec<Finding> {
    rule.findings(&Context::new(analysis, 0))
}

/// The text of the first skill that a finding underlines.
pub fn underlined<'a>(analysis: &'a Analysis, finding: &Finding) -> &'a str {
    let (start, lines) = analysis.skill(0).source.lines(&finding.span);
    &lines[finding.span.start - start..finding.span.end - start]
}

/// The fixes for a rule's first finding on the first skill, without the one that silences it.
pub fn fixes(rule: &Rule, analysis: &Analysis) -> Vec<Fix> {
    let finding = findings(rule, analysis).into_iter().next().expect("a finding to fix");
    let mut fixes = Context::new(analysis, 0).fixes(&finding);
    fixes.retain(|fix| fix.kind != FixKind::Silence);
    fixes
}
