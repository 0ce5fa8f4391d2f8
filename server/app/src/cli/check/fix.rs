//! `check --fix` and `--diff`: the fixes that change form and no meaning.

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use skill_analysis::prose::count;
use skill_analysis::rules::{form, placement};
use skill_analysis::{
    Analysis, Context, Encoding, Entry, EntryKind, Fix, FixKind, NoModel, RuleId, SkillId,
};

use crate::io::files::Content;
use crate::io::project::Sources;
use crate::io::{files, output, workspace};

/// One fix can uncover another, but never this many.
const MAX_ROUNDS: usize = 32;

/// One file, before and after its safe fixes.
pub struct Change {
    id: SkillId,
    fixed: Entry,
    old: Content,
    new: Content,
    titles: Vec<String>,
}

impl Change {
    pub fn is_to_manifest(&self) -> bool {
        self.fixed.kind() == EntryKind::Manifest
    }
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
    let (text, encoding) =
        workspace::read_text(&fixed.file).with_context(|| format!("cannot read {}", fixed.path))?;
    let old = Content { text, encoding };
    let mut new = old.clone();
    let mut titles = Vec::new();
    for _ in 0..MAX_ROUNDS {
        fixed.skill = Arc::new(fixed.skill.reparsed(&new.text, new.encoding));
        let Some((rule, fix)) = safe_fix(&analysis.with([(id, fixed.clone())]), id) else { break };
        for (_, edit) in &fix.edits {
            new.text = edit.apply(&new.text);
        }
        if rule == RuleId::BYTE_ORDER_MARK && new.encoding == Encoding::Utf8WithMark {
            new.encoding = Encoding::Utf8;
        }
        titles.push(fix.title);
    }
    Ok(Change { id, fixed, old, new, titles })
}

/// The first safe fix for a skill, with the rule that offers it.
fn safe_fix(analysis: &Analysis, id: SkillId) -> Option<(RuleId, Fix)> {
    let cx = Context::new(analysis, id);
    form::RULES
        .iter()
        .chain(placement::MANIFEST_RULES)
        .flat_map(|rule| rule.findings(&cx))
        .find_map(|finding| {
            let fix = cx.fixes(&finding).into_iter().find(|fix| fix.kind == FixKind::Safe)?;
            Some((finding.rule, fix))
        })
}

/// Writes each change, and puts its result in `sources`. One that fails doesn't stop the others.
pub fn apply(changes: Vec<Change>, sources: &mut Sources) {
    let mut written = 0;
    for change in changes {
        match files::replace(&change.fixed.file, &change.old, &change.new) {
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

/// A unified diff of the changes, which `git apply` takes.
pub fn diff(changes: &[Change]) -> String {
    let each = changes.iter().map(|Change { fixed, old, new, .. }| {
        let [before, after] = ["a", "b"].map(|side| format!("{side}/{}", fixed.path));
        let [old, new] = [old, new].map(|content| match content.encoding {
            Encoding::Utf8WithMark => format!("\u{feff}{}", content.text),
            _ => content.text.clone(),
        });
        similar::TextDiff::from_lines(&old, &new).unified_diff().header(&before, &after).to_string()
    });
    let diff: String = each.collect();
    if std::io::stdout().is_terminal() {
        diff.lines().map(|line| output::plain(line) + "\n").collect()
    } else {
        diff
    }
}
