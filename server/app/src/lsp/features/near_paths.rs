//! "Did you mean", for a path in a skill's body that leads nowhere.

use itertools::Itertools;
use skill_analysis::prose::edit_distance;
use skill_analysis::{Context, Edit, Finding, Fix, FixKind, RuleId};

use super::Cursor;

/// The most files that are looked at: a skill's folder can be a whole repository.
const FILES: usize = 2000;
/// The most letters that a slip changes.
const SLIP: usize = 2;

/// The fix that points a broken reference at the one file that it most likely means.
pub fn fix(cursor: &Cursor, cx: &Context<'_>, finding: &Finding) -> Option<Fix> {
    if finding.rule != RuleId::BROKEN_REFERENCE {
        return None;
    }
    let references = &cx.skill.body.references;
    let broken = references.iter().find(|reference| reference.span == finding.span)?;
    let start =
        broken.span.start + cursor.open.text.get(broken.span.clone())?.find(&broken.text)?;

    let mut files = bundled_files(cx)?;
    // A file that the body already points to is a sibling, such as the next chapter.
    files.retain(|file| references.iter().all(|reference| reference.text != *file));
    let path = broken.text.to_lowercase();
    let is_near = |file: &&String| {
        let file = file.to_lowercase();
        let has_same_name = file.rsplit('/').next() == path.rsplit('/').next();
        has_same_name || edit_distance(&file, &path, SLIP).is_some()
    };
    let meant = files.iter().filter(is_near).exactly_one().ok()?;
    let edit = Edit { span: start..start + broken.text.len(), text: meant.clone() };
    Some(Fix::new(FixKind::Wording, format!("Did you mean `{meant}`?"), cx.id, edit))
}

/// The paths of the files in the skill's folder, from that folder.
fn bundled_files(cx: &Context<'_>) -> Option<Vec<String>> {
    let folder = cx.entry.file.parent()?;
    let mut paths = Vec::new();
    for found in ignore::Walk::new(folder).flatten().take(FILES) {
        let path = found.path().strip_prefix(folder).ok()?.iter();
        let path = path.map(|part| part.to_string_lossy()).join("/");
        // A space would end a link.
        if found.path().is_file() && found.path() != cx.entry.file && !path.contains(' ') {
            paths.push(path);
        }
    }
    Some(paths)
}
