//! Go to definition, references and workspace symbols.

use itertools::Itertools;
use skill_analysis::description::Handoff;
use skill_analysis::{Analysis, EntryKind, SkillId};
use tower_lsp::lsp_types::{Location, Range, SymbolInformation, SymbolKind};

use super::Cursor;
use crate::io::output::plain;
use crate::lsp::convert::{self, touches};
use crate::lsp::snapshot::Snapshot;

/// The most symbols in one answer. The client asks again as the user types.
const MAX_SYMBOLS: usize = 256;

/// From a hand-off to its skill, from a path to its bundled file, and from tests to their skill.
pub fn definition(cursor: &Cursor) -> Option<Location> {
    let name_of =
        |id| cursor.snapshot.location(id, &cursor.snapshot.analysis.skill(id).name_span());
    let Some(skill) = cursor.skill() else { return name_of(cursor.id) };
    if let Some((target, _)) = cursor.named_skill() {
        return name_of(target);
    }
    let reference =
        skill.body.references.iter().find(|reference| touches(&reference.span, cursor.offset));
    let path = reference
        .map_or_else(|| path_at(&cursor.open.text, cursor.offset), |reference| &reference.text);
    let file = dunce::canonicalize(cursor.open.file.parent()?.join(path))
        .ok()
        .filter(|file| file.is_file())?;
    Some(Location::new(convert::uri(&file)?, Range::default()))
}

/// The run of path characters around `offset`, for a mention that isn't surely of a bundled file.
fn path_at(text: &str, offset: usize) -> &str {
    let in_path = |character: char| character.is_alphanumeric() || "/._-".contains(character);
    let start = text[..offset].trim_end_matches(in_path).len();
    let rest = text[offset..].trim_start_matches(in_path);
    text[start..text.len() - rest.len()].trim_start_matches('/').trim_end_matches('.')
}

/// Every hand-off to a skill, or to one of its copies.
fn handoffs_to(analysis: &Analysis, target: SkillId) -> Vec<(SkillId, &Handoff)> {
    let all = analysis
        .ids()
        .flat_map(|id| analysis.skill(id).parts.handoffs.iter().map(move |handoff| (id, handoff)));
    let group = |id| analysis.standing_copy(id);
    all.filter(|(id, handoff)| {
        analysis.resolve(*id, &handoff.target).map(group) == Some(group(target))
    })
    .collect()
}

/// The hand-offs to the skill that is named under the cursor, or else to this one.
pub fn references(cursor: &Cursor, with_name: bool) -> Option<Vec<Location>> {
    let snapshot = &cursor.snapshot;
    let analysis = &cursor.snapshot.analysis;
    let target = cursor.named_skill().map_or(cursor.id, |(target, _)| target);
    let name = with_name.then(|| (target, analysis.skill(target).name_span()));
    let handoffs = handoffs_to(analysis, target)
        .into_iter()
        .map(|(id, handoff)| (id, analysis.skill(id).file_span(handoff.span.clone())));
    name.into_iter().chain(handoffs).map(|(id, span)| snapshot.location(id, &span)).collect()
}

/// The skills whose names hold the query's characters in order, closest first.
pub fn symbols(snapshot: &Snapshot, query: &str) -> Vec<SymbolInformation> {
    let analysis = &snapshot.analysis;
    let query = query.to_lowercase();
    let has_name =
        |&id: &SkillId| matches!(analysis.entry(id).kind(), EntryKind::Skill | EntryKind::Command);
    let names =
        analysis.ids().filter(has_name).map(|id| (analysis.skill(id).name.to_lowercase(), id));
    let matches = names.filter(|(name, _)| {
        let mut rest = name.chars();
        query.chars().filter(|character| *character != ' ').all(|wanted| rest.contains(&wanted))
    });
    let best = matches.sorted_by_key(|(name, id)| {
        (!name.contains(&query), analysis.standing_copy(*id) != *id, name.len())
    });
    let symbol = |(_, id): (String, SkillId)| {
        let entry = analysis.entry(id);
        #[expect(deprecated, reason = "the struct has no other constructor")]
        Some(SymbolInformation {
            name: plain(&entry.skill.name),
            kind: SymbolKind::MODULE,
            location: snapshot.location(id, &entry.skill.name_span())?,
            container_name: entry.place.plugin.as_deref().map(plain),
            tags: None,
            deprecated: None,
        })
    };
    best.take(MAX_SYMBOLS).filter_map(symbol).collect()
}
