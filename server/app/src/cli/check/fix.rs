//! `check --fix` and `--diff`: the fixes that change form and no meaning.

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use skill_analysis::prose::count;
use skill_analysis::rules::form;
use skill_analysis::{Analysis, Context, Encoding, Entry, Fix, FixKind, NoModel, Skill, SkillId};

use crate::io::project::Sources;
use crate::io::{files, output, workspace};

/// One fix can uncover another, but never this many.
const MAX_ROUNDS: usize = 32;

/// One file, before and after its safe fixes.
pub struct Change {
    id: SkillId,
    fixed: Entry,
    encoding: Encoding,
    old: String,
    new: String,
    titles: Vec<String>,
}

pub fn plan(sources: &Sources) -> Vec<Change> {
    let analysis =
        Analysis::new(sources.entries.clone(), sources.config.clone(), Arc::new(NoModel));
    let fixable = analysis
        .ids()
        .filter(|&id| sources.covers(analysis.entry(id)) && safe_fix(&analysis, id).is_some());
    fixable
        .filter_map(|id| {
            change(&analysis, id).inspect_err(|error| output::error(format_args!("{error:#}"))).ok()
        })
        .collect()
}

fn change(analysis: &Analysis, id: SkillId) -> Result<Change> {
    let mut fixed = analysis.entry(id).clone();
    let (old, encoding) =
        workspace::read_text(&fixed.file).with_context(|| format!("cannot read {}", fixed.path))?;
    let (mut new, mut titles) = (old.clone(), Vec::new());
    for _ in 0..MAX_ROUNDS {
        fixed.skill = Arc::new(Skill::parse(&fixed.skill.folder, &new, encoding));
        let Some(fix) = safe_fix(&analysis.with([(id, fixed.clone())]), id) else { break };
        new = fix.edits.iter().fold(new, |text, (_, edit)| edit.apply(&text));
        titles.push(fix.title);
    }
    Ok(Change { id, fixed, encoding, old, new, titles })
}

fn safe_fix(analysis: &Analysis, id: SkillId) -> Option<Fix> {
    let cx = Context::new(analysis, id);
    let findings = form::RULES.iter().flat_map(|rule| rule.findings(&cx));
    findings.flat_map(|finding| cx.fixes(&finding)).find(|fix| fix.kind == FixKind::Safe)
}

/// Writes each change, and puts its result in `sources`. One that fails doesn't stop the others.
pub fn apply(changes: Vec<Change>, sources: &mut Sources) {
    let mut written = 0;
    for change in changes {
        match write(&change) {
            Ok(()) => {
                output::note(format_args!(
                    "fixed {}: {}",
                    change.fixed.path,
                    change.titles.join("; ")
                ));
                sources.entries[change.id] = change.fixed;
                written += 1;
            }
            Err(error) => output::error(format_args!("{error:#}")),
        }
    }
    output::note(format_args!("{} changed", count(written, "file")));
}

fn write(change: &Change) -> Result<()> {
    let Entry { file, path, .. } = &change.fixed;
    let (now, _) = workspace::read_text(file).with_context(|| format!("cannot read {path}"))?;
    ensure!(now == change.old, "{path} changed while it was being fixed; run again");
    files::write_text(file, &change.new, change.encoding)
}

/// A unified diff of the changes, which `git apply` takes.
pub fn diff(changes: &[Change]) -> String {
    let each = changes.iter().map(|Change { fixed, old, new, .. }| {
        let [before, after] = ["a", "b"].map(|side| format!("{side}/{}", fixed.path));
        similar::TextDiff::from_lines(old, new).unified_diff().header(&before, &after).to_string()
    });
    let diff: String = each.collect();
    if std::io::stdout().is_terminal() {
        diff.lines().map(|line| output::plain(line) + "\n").collect()
    } else {
        diff
    }
}
