//! Renaming a skill. The engine says what changes; this finds the files, and builds the edit.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use skill_analysis::prose::count;
use skill_analysis::rename::{Changes, Move, Rename};
use skill_analysis::{CONFIG_FILE, EntryKind, MAX_SKILL_BYTES, Position};
use tower_lsp::lsp_types::*;

use super::{Cursor, pages};
use crate::io::workspace::{SKIPPED_FOLDERS, read_text, real_path};
use crate::lsp::convert;
use crate::lsp::documents::Open;
use crate::lsp::editor::Editor;
use crate::lsp::edits::text_edit;
use crate::lsp::snapshot::Snapshot;
use crate::render::markdown::markdown;

/// How many files a message names. With more, they are all on a page.
const FILES_TOLD: usize = 8;

pub fn prepare(cursor: &Cursor) -> Option<PrepareRenameResponse> {
    let (target, span) = cursor.named_skill()?;
    if cursor.snapshot.analysis.entry(target).kind() != EntryKind::Skill {
        return None;
    }
    let placeholder = cursor.snapshot.analysis.skill(target).name.clone();
    Some(PrepareRenameResponse::RangeWithPlaceholder {
        range: cursor.snapshot.range(cursor.id, &span),
        placeholder,
    })
}

/// A file that holds the old name.
struct Found<'a> {
    file: PathBuf,
    open: Option<&'a Open>,
    text: String,
    changes: Changes,
}

pub fn rename(cursor: &Cursor, new: &str, editor: &Editor) -> Result<WorkspaceEdit> {
    let snapshot = &cursor.snapshot;
    let (target, _) =
        cursor.named_skill().context("Put the cursor on a skill's name, or on a hand-off.")?;
    ensure!(snapshot.indexed, "The workspace is still being indexed.");
    ensure!(!snapshot.settings.has_broken_config, "Mend {CONFIG_FILE} first.");
    let rename = Rename::new(&snapshot.analysis, target, new, |path| why_it_stays(snapshot, path));
    let rename = rename.map_err(|error| anyhow!(error))?;
    if rename.old == new {
        return Ok(snapshot.workspace_edit(Vec::new(), Vec::new()));
    }
    for Move { to, .. } in &rename.moves {
        ensure!(to.symlink_metadata().is_err(), "{} exists already.", to.display());
    }
    let found =
        files_to_search(snapshot).into_par_iter().map(|file| search(snapshot, &rename, file));
    let found: Vec<Found<'_>> = found.filter_map(Result::transpose).collect::<Result<_>>()?;
    let edit = workspace_edit(snapshot, &rename, &found)?;
    if let Some(message) = what_is_left(snapshot, &rename, &found)? {
        editor.tell(MessageType::WARNING, &message);
    }
    Ok(edit)
}

/// Why a folder or file can't be moved, if it can't.
fn why_it_stays(snapshot: &Snapshot, path: &Path) -> Option<String> {
    if !snapshot.abilities.renames_folders {
        return Some("this editor can't move it".into());
    }
    if snapshot.settings.folders.iter().any(|folder| folder.starts_with(path)) {
        return Some("it is a folder of the workspace".into());
    }
    if snapshot.settings.leads_outside(path) {
        return Some("it is outside the workspace".into());
    }
    let real = real_path(path);
    let mut links = snapshot.workspace.links().iter().filter(|link| !link.starts_with(path));
    let link = links.find(|link| real_path(link).starts_with(&real))?;
    Some(format!(
        "{} links to it",
        link.strip_prefix(&snapshot.settings.root).unwrap_or(link).display()
    ))
}

/// The skills and their tests, the config, and every other file that Git doesn't ignore.
fn files_to_search(snapshot: &Snapshot) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in snapshot.analysis.own_ids().map(|id| snapshot.analysis.entry(id)) {
        files.push(entry.file.clone());
        files.push(entry.file.with_file_name("agents").join("openai.yaml"));
        files.extend(entry.suites.iter().map(|suite| suite.file.clone()));
    }
    files.extend(snapshot.settings.watched_files.iter().cloned());
    for folder in &snapshot.settings.folders {
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.hidden(false).require_git(false).max_filesize(Some(MAX_SKILL_BYTES as u64));
        walk.filter_entry(|found| SKIPPED_FOLDERS.iter().all(|name| found.file_name() != *name));
        let found = walk.build().flatten();
        let regular = found.filter(|found| found.file_type().is_some_and(|kind| kind.is_file()));
        files.extend(regular.map(ignore::DirEntry::into_path));
    }
    files.into_iter().unique_by(|file| real_path(file)).sorted().collect()
}

/// What changes in one file, by its text at this moment. `None` if nothing does, or may.
fn search<'a>(
    snapshot: &'a Snapshot,
    rename: &Rename<'_>,
    file: PathBuf,
) -> Result<Option<Found<'a>>> {
    let id = snapshot.ids.get(&file).copied();
    let is_renamed = id.is_some_and(|id| rename.copies.contains(&id));
    let open = id.map_or_else(|| snapshot.document_of_file(&file), |id| snapshot.buffer(id));
    let text = match open {
        Some(open) => open.text.to_string(),
        None => read_text(&file).map(|(text, _)| text).unwrap_or_default(),
    };
    if id.is_none() && (!text.contains(rename.old) || text.contains('\0')) {
        return Ok(None);
    }
    let mut changes = rename.changes(&file, &text).map_err(|error| anyhow!(error))?;
    if changes == Changes::default() {
        return Ok(None);
    }
    match snapshot.check_editable(open.map_or(&file, |open| &open.file)) {
        Ok(_) => {}
        Err(error) if is_renamed => return Err(error),
        Err(_) => changes.left.extend(changes.edits.drain(..).map(|edit| edit.span)),
    }
    Ok(Some(Found { file, open, text, changes }))
}

/// The moves go first where they can. An editor's undo history belongs to a path, so edits made
/// before a move can't be undone after it, and they stay unsaved.
fn workspace_edit(
    snapshot: &Snapshot,
    rename: &Rename<'_>,
    found: &[Found<'_>],
) -> Result<WorkspaceEdit> {
    let uri = |file: &Path| convert::uri(file).context("A file has no URI.");
    let edited = found.iter().filter(|found| !found.changes.edits.is_empty()).collect_vec();
    let is_moved = |found: &Found<'_>| rename.moved(&found.file) != found.file;
    let is_saved =
        |found: &Found<'_>| read_text(&found.file).is_ok_and(|(text, _)| text == found.text);
    let moves_first = snapshot.abilities.moves_buffers
        || edited.iter().all(|found| !is_moved(found) || is_saved(found));

    let mut documents = Vec::new();
    for found in edited {
        let (uri, version) = match found.open {
            _ if moves_first && is_moved(found) => (uri(&rename.moved(&found.file))?, None),
            Some(open) => (open.uri.clone(), Some(open.version)),
            None => (uri(&found.file)?, None),
        };
        documents.push(text_edit(uri, version, &found.text, &found.changes.edits));
    }
    let mut moves = Vec::new();
    for Move { from, to } in &rename.moves {
        let old_uri = uri(from)?;
        moves.push(RenameFile { old_uri, new_uri: uri(to)?, options: None, annotation_id: None });
    }
    let move_count = moves.len();
    let mut edit = snapshot.workspace_edit(documents, moves);
    if moves_first && let Some(DocumentChanges::Operations(steps)) = &mut edit.document_changes {
        steps.rotate_right(move_count);
    }
    Ok(edit)
}

/// The message that says where the old name stays, if it does anywhere.
fn what_is_left(
    snapshot: &Snapshot,
    rename: &Rename<'_>,
    found: &[Found<'_>],
) -> Result<Option<String>> {
    let mut places = Vec::new();
    for Found { file, text, changes, .. } in found.iter().filter(|it| !it.changes.left.is_empty()) {
        let file = rename.moved(file);
        let path = file.strip_prefix(&snapshot.settings.root).unwrap_or(&file);
        let lines = changes.left.iter().map(|span| Position::of(text, span.start).line + 1);
        places.push(format!("{}:{}", path.display(), lines.sorted().dedup().join(",")));
    }
    let mut sentences = rename.notes.clone();
    if !places.is_empty() {
        let files = count(places.len(), "file");
        let lead = format!("`{}` is left in {files}, where it may mean something else", rename.old);
        let mut sentence = format!("{lead}: {}", places.iter().take(FILES_TOLD).join("; "));
        if places.len() > FILES_TOLD {
            let list = places.iter().map(|place| format!("- {}\n", markdown(place))).join("");
            let page =
                pages::write(rename.new, "rename", &format!("{}:\n\n{list}", markdown(&lead)))?;
            sentence += &format!(". All are listed in {page}");
        }
        sentences.push(sentence);
    }
    Ok((!sentences.is_empty()).then(|| sentences.join(" ")))
}
