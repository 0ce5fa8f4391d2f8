//! Renaming a skill: its `name`, its folder, and every hand-off to it.

use anyhow::{Context as _, Result, bail};
use itertools::Itertools;
use skill_analysis::rules::form;
use skill_analysis::{Analysis, Edit, SkillId, Span};
use tower_lsp::lsp_types::{PrepareRenameResponse, RenameFile, WorkspaceEdit};

use super::{Cursor, navigation};
use crate::lsp::convert;

pub fn prepare(cursor: &Cursor) -> Option<PrepareRenameResponse> {
    let (target, span) = cursor.named_skill()?;
    let placeholder = cursor.snapshot.analysis.skill(target).name.clone();
    Some(PrepareRenameResponse::RangeWithPlaceholder {
        range: cursor.snapshot.range(cursor.id, &span),
        placeholder,
    })
}

/// Copies with the same name are renamed too. None of the workspace's own `folders` is moved.
pub fn rename(cursor: &Cursor, new: &str) -> Result<WorkspaceEdit> {
    let folders = &cursor.snapshot.settings.folders;
    let snapshot = &cursor.snapshot;
    let analysis = &cursor.snapshot.analysis;
    let (target, _) =
        cursor.named_skill().context("Put the cursor on a skill's name, or on a hand-off.")?;
    let old = &analysis.skill(target).name;
    if let Some(refusal) = refusal(cursor, target, new) {
        bail!(refusal);
    }
    let is_own = |id: &SkillId| !analysis.entry(*id).place.read_only;
    let copies = analysis.installs().copies(target).iter().copied().filter(is_own);
    let mut edits = Vec::new();
    let mut moves = Vec::new();
    for id in copies.filter(|&id| analysis.skill(id).name == *old) {
        let entry = analysis.entry(id);
        let skill = analysis.skill(id);
        let edit = skill.frontmatter.set_text(skill.source.head(), "name", new);
        edits.push((
            id,
            edit.with_context(|| format!("Mend the frontmatter of {} first.", entry.path))?,
        ));
        let greeting = skill.parts.first_response.as_ref();
        edits.extend(greeting.and_then(|line| renamed_in(analysis, id, &line.span, old, new)));

        let folder = entry
            .file
            .parent()
            .filter(|folder| !folders.iter().any(|root| root.starts_with(folder)));
        // A link to the folder would be left pointing at nothing.
        let can_move = snapshot.abilities.renames_folders
            && skill.folder == *old
            && entry.place.other_paths.is_empty();
        if let Some(folder) = folder.filter(|_| can_move && old != new) {
            if folder.with_file_name(new).exists() {
                bail!("{} exists already.", folder.with_file_name(new).display());
            }
            let uri = |folder| convert::uri(folder).context("A folder has no URI.");
            let (old_uri, new_uri) = (
                uri(folder)?,
                convert::uri(&folder.with_file_name(new)).context("A folder has no URI.")?,
            );
            moves.push(RenameFile { old_uri, new_uri, options: None, annotation_id: None });
        }
    }
    let handoffs =
        navigation::handoffs_to(analysis, target).into_iter().filter(|(id, _)| is_own(id));
    edits.extend(handoffs.filter_map(|(id, handoff)| {
        [old, &analysis.skill(target).folder]
            .into_iter()
            .find_map(|old| renamed_in(analysis, id, &handoff.span, old, new))
    }));
    let by_skill = edits.into_iter().into_group_map().into_iter().sorted_by_key(|(id, _)| *id);
    let documents = by_skill.map(|(id, edits)| snapshot.skill_edit(id, &edits));
    Ok(snapshot.workspace_edit(documents.try_collect()?, moves))
}

fn refusal(cursor: &Cursor, target: SkillId, new: &str) -> Option<String> {
    let analysis = &cursor.snapshot.analysis;
    let visibility = |id| analysis.installs().visibility(id);
    let namesake = analysis.named(new).iter().find(|&&id| {
        visibility(id).group != visibility(target).group
            && visibility(id).corpus == visibility(target).corpus
    });
    match (form::name_fault(new), namesake) {
        _ if !cursor.snapshot.indexed => Some("The workspace is still being indexed.".into()),
        _ if analysis.entry(target).place.read_only => {
            Some("An installed skill can't be renamed from here.".into())
        }
        _ if new.is_empty() => Some("A name can't be empty.".into()),
        (Some(fault), _) => Some(format!("A name {fault}.")),
        (None, Some(&other)) => {
            Some(format!("{} has that name already.", analysis.entry(other).path))
        }
        (None, None) => None,
    }
}

/// Replaces `old` within a span of a skill's listing. A valid name needs no escape in any style.
fn renamed_in(
    analysis: &Analysis,
    id: SkillId,
    span: &Span,
    old: &str,
    new: &str,
) -> Option<(SkillId, Edit)> {
    let skill = analysis.skill(id);
    let start = span.start
        + skill.listing[span.clone()].to_ascii_lowercase().rfind(&old.to_ascii_lowercase())?;
    Some((id, Edit::replace(skill.file_span(start..start + old.len()), new)))
}
