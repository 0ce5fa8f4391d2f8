//! The commands that change a file. They run one at a time.

use anyhow::{Context as _, Result, anyhow, ensure};
use serde_json::{Value, json};
use skill_analysis::SkillId;
use skill_analysis::rewrite::Rewrite;
use skill_analysis::trigger_tests::draft::Draft;
use skill_analysis::trigger_tests::saving;
use tower_lsp::lsp_types::MessageType;

use super::commands::Call;
use crate::io::files;
use crate::io::workspace::Workspace;
use crate::lsp::convert;
use crate::lsp::events::{DiskChange, Event};
use crate::lsp::snapshot::Snapshot;

pub fn rewrite(call: &Call) -> Result<Value> {
    let (snapshot, id) = call.skill()?;
    let rewrite = Rewrite::new(&snapshot.analysis, id);
    let fix = rewrite.fix();
    call.check_cancelled()?;
    if let Some(fix) = &fix {
        call.apply(snapshot.fix_edit(&fix.edits)?)?;
        if let Some(open) = snapshot.buffer(id) {
            call.await_change(open)?;
        }
    }
    let outcome = fix.as_ref().map_or("The description is left as it is", |fix| &fix.title);
    call.editor.tell(MessageType::INFO, &format!("{outcome}. {}", rewrite.needs.join(" ")));
    Ok(json!({"changed": fix.is_some()}))
}

/// Makes a quick fix's edit, for a client whose code actions can only be commands.
pub fn apply_fix(call: &Call) -> Result<Value> {
    let edit = call.arguments.first().context("the first argument is an edit")?;
    call.apply(serde_json::from_value(edit.clone())?)?;
    Ok(Value::Null)
}

pub fn save_test(call: &Call) -> Result<Value> {
    let (snapshot, id) = call.skill()?;
    let should_trigger = call.arguments.get(2).and_then(Value::as_bool).unwrap_or(true);
    save_tests(call, &snapshot, id, &[(call.query(1)?.to_owned(), should_trigger)])
}

pub fn draft_tests(call: &Call) -> Result<Value> {
    let (snapshot, id) = call.skill()?;
    let draft = Draft::new(&snapshot.analysis, id);
    ensure!(!draft.cases.is_empty(), "{}", draft.needs.join(" "));
    let saved = save_tests(call, &snapshot, id, &draft.labelled())?;
    let caution = "These tests were drawn from descriptions, so passing them proves little: put them in your users' words.";
    call.editor.tell(MessageType::INFO, &format!("{caution} {}", draft.needs.join(" ")));
    call.editor.show(serde_json::from_value(saved["uri"].clone())?);
    Ok(saved)
}

/// Adds cases to a skill's trigger tests: in the buffer if the file is open, else on disk.
fn save_tests(
    call: &Call,
    snapshot: &Snapshot,
    id: SkillId,
    cases: &[(String, bool)],
) -> Result<Value> {
    // The library may not have caught up with the last test that was saved.
    let mut workspace = Workspace::clone(&snapshot.workspace);
    workspace.rescan();
    let file = &snapshot.analysis.entry(id).file;
    let entry = workspace.entries().into_iter().find(|entry| entry.file == *file);
    let entry = entry.context("the skill is gone")?;
    let saved = saving::add_tests(&entry, cases).map_err(|error| anyhow!(error))?;
    let result = json!({"uri": convert::uri(&saved.file), "added": saved.added});
    if saved.added == 0 {
        return Ok(result);
    }
    snapshot.check_editable(&saved.file)?;
    if let Some(open) = snapshot.document_of_file(&saved.file) {
        ensure!(
            open.text.trim() == saved.old.trim(),
            "{} holds something other than trigger tests",
            saved.path
        );
        call.apply(snapshot.replacement(open, &saved.text)?)?;
        call.await_change(open)?;
    } else {
        call.check_cancelled()?;
        files::save_tests(&saved)?;
        call.events.send(Event::Disk(DiskChange::of(vec![saved.file])));
    }
    Ok(result)
}
