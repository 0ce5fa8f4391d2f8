//! The commands that change a file. They run one at a time.

use anyhow::{Context as _, Result, anyhow, ensure};
use serde_json::{Value, json};
use skill_analysis::prose::{count, quote};
use skill_analysis::rewrite::Rewrite;
use skill_analysis::suite::Case;
use skill_analysis::trigger_tests::draft::Draft;
use skill_analysis::trigger_tests::saving;
use skill_analysis::{Entry, SkillId, text};
use tower_lsp::lsp_types::request::ShowDocument;
use tower_lsp::lsp_types::{MessageType, ShowDocumentParams};

use super::commands::Call;
use crate::io::files;
use crate::io::output::plain;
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

/// Has the editor select a range of a file. Without the focus, the file opens beside the current one.
pub fn reveal(call: &Call) -> Result<Value> {
    let (uri, range, take_focus) = serde_json::from_value(json!(call.arguments))?;
    ensure!(convert::path(&uri).is_some(), "{uri} is not a file");
    let params = ShowDocumentParams { uri, external: None, take_focus, selection: Some(range) };
    call.editor.ask::<ShowDocument>(params)?;
    Ok(Value::Null)
}

pub fn save_test(call: &Call) -> Result<Value> {
    let (snapshot, id) = call.skill()?;
    let should_trigger = call.arguments.get(2).and_then(Value::as_bool).unwrap_or(true);
    let query = call.query(1)?;
    let entry = entry_now(&snapshot, id)?;
    let mut result = add_tests(call, &snapshot, &entry, &[(query.to_owned(), should_trigger)])?;

    let test = |should_trigger| {
        let should = if should_trigger { "should" } else { "should not" };
        format!("{} {should} trigger {}", quote(query), entry.skill.name)
    };
    let is_same = |case: &&Case| text::normalise(&case.query) == text::normalise(query);
    let known = entry
        .suites
        .iter()
        .find_map(|file| Some((file, file.suite.as_ref().ok()?.cases.iter().find(is_same)?)));
    let message = match known {
        Some((file, case)) => {
            result["uri"] = json!(convert::uri(&file.file));
            let said = format!("{} already says that {}.", file.path, test(case.should_trigger));
            if case.should_trigger == should_trigger {
                said
            } else {
                format!("Not saved: {said} Change it there.")
            }
        }
        None if result["unsaved"] == true => {
            format!(
                "Added to the open tests, which you have yet to save: {}.",
                test(should_trigger)
            )
        }
        None => format!("Saved: {}.", test(should_trigger)),
    };
    result["message"] = json!(plain(&message));
    Ok(result)
}

pub fn draft_tests(call: &Call) -> Result<Value> {
    let (snapshot, id) = call.skill()?;
    let draft = Draft::new(&snapshot.analysis, id);
    ensure!(!draft.cases.is_empty(), "{}", draft.needs.join(" "));
    let saved = save_tests(call, &snapshot, id, &draft.labelled())?;
    let caution = "Put them in your users' words, or passing proves little.";
    let drafted = count(draft.cases.len(), "test");
    call.editor.tell(
        MessageType::INFO,
        &format!("Drafted {drafted}. {caution} {}", draft.needs.join(" ")),
    );
    call.editor.show(serde_json::from_value(saved["uri"].clone())?);
    Ok(saved)
}

pub fn save_tests(
    call: &Call,
    snapshot: &Snapshot,
    id: SkillId,
    cases: &[(String, bool)],
) -> Result<Value> {
    add_tests(call, snapshot, &entry_now(snapshot, id)?, cases)
}

/// A skill read afresh: the library may not have caught up with the last test that was saved.
fn entry_now(snapshot: &Snapshot, id: SkillId) -> Result<Entry> {
    let mut workspace = Workspace::clone(&snapshot.workspace);
    workspace.rescan();
    let file = &snapshot.analysis.entry(id).file;
    let entry = workspace.entries().into_iter().find(|entry| entry.file == *file);
    entry.context("the skill is gone")
}

/// Adds cases to a skill's trigger tests: in the buffer if the file is open, else on disk.
fn add_tests(
    call: &Call,
    snapshot: &Snapshot,
    entry: &Entry,
    cases: &[(String, bool)],
) -> Result<Value> {
    let saved = saving::add_tests(entry, cases).map_err(|error| anyhow!(error))?;
    let mut result =
        json!({"uri": convert::uri(&saved.file), "added": saved.added, "unsaved": false});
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
        result["unsaved"] = json!(true);
    } else {
        call.check_cancelled()?;
        files::save_tests(&saved)?;
        call.events.send(Event::Disk(DiskChange::of(vec![saved.file])));
    }
    Ok(result)
}
