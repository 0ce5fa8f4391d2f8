//! Installed skills that get in each other's way.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Survey;
use crate::base::severity::Severity;
use crate::library::{Absence, EntryKind, SkillId};
use crate::lint::context::Context;
use crate::lint::rules::pairs::duplicate_trigger;
use crate::lint::rules::wording::generic_trigger;
use crate::predict::conflict::{Class, Conflict};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Clash {
    pub a: SkillId,
    pub b: SkillId,
    pub kind: ClashKind,
    pub severity: Severity,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ClashKind {
    /// The two have one name, and the host lists only the first.
    Shadows,
    /// The two have one name, and the host lists both.
    SameName,
    /// One skill is listed twice.
    Copy,
    /// The two do the same job, with this overlap.
    Duplicate(u8),
    Overlap(u8),
    /// Both claim this phrase.
    Trigger(String),
    /// One skill, which stands for both sides, claims every request.
    ClaimsAll,
}

/// One for each pair. Two skills of one plugin are its author's business.
pub(super) fn find(survey: &Survey<'_>) -> Vec<Clash> {
    let analysis = survey.analysis;
    let listed = survey.listing.entries.iter().map(|listed| listed.id);
    let copies = listed.into_group_map_by(|&id| analysis.standing_copy(id));
    let mut clashes = shadowed(survey);
    for same in copies.values() {
        let others = same[1..].iter().map(|&b| (same[0], b));
        clashes.extend(others.map(|(a, b)| Clash {
            a,
            b,
            kind: ClashKind::Copy,
            severity: Severity::High,
        }));
    }
    for same in survey.listing.entries.iter().into_group_map_by(|listed| &listed.name).values() {
        let kind = ClashKind::SameName;
        let first = Clash { a: same[0].id, b: same[0].id, kind, severity: Severity::High };
        clashes.extend(same[1..].iter().map(|other| Clash { b: other.id, ..first.clone() }));
    }
    let entries = survey.listing.entries.par_iter();
    let own = entries.filter(|listed| analysis.entry(listed.id).kind() != EntryKind::BuiltIn);
    clashes.par_extend(own.flat_map_iter(|listed| contests(survey, listed.id, &copies)));

    clashes.retain(|Clash { a, b, .. }| a == b || survey.owners.get(a) != survey.owners.get(b));
    // The sort is stable, so of one pair's equally severe clashes the plainest is kept.
    clashes.sort_by_key(|clash| Reverse(clash.severity));
    let clashes = clashes.into_iter().unique_by(|Clash { a, b, .. }| (*a.min(b), *a.max(b)));
    let order = |clash: &Clash| {
        let overlap = match clash.kind {
            ClashKind::Duplicate(overlap) | ClashKind::Overlap(overlap) => overlap,
            ClashKind::Trigger(_) => 0,
            _ => u8::MAX,
        };
        (Reverse((clash.severity, overlap)), clash.a, clash.b)
    };
    clashes.sorted_by_key(order).collect()
}

fn shadowed(survey: &Survey<'_>) -> Vec<Clash> {
    let analysis = survey.analysis;
    let by_path: FxHashMap<&str, SkillId> =
        analysis.ids().map(|id| (analysis.entry(id).path.as_str(), id)).collect();
    let clash = |&(b, ref why): &(SkillId, Absence)| {
        let Absence::Replaced(path) = why else { return None };
        let a = *by_path.get(path.as_str())?;
        let [winner, loser] = [a, b].map(|id| analysis.entry(id));
        let is_one_plugin =
            loser.place.plugin.is_some() && winner.place.plugin == loser.place.plugin;
        if is_one_plugin || winner.skill.listing == loser.skill.listing {
            return None;
        }
        // Taking the name of a host's own skill is often meant.
        let is_built_in = loser.kind() == EntryKind::BuiltIn;
        let severity = if is_built_in { Severity::Medium } else { Severity::High };
        Some(Clash { a, b, kind: ClashKind::Shadows, severity })
    };
    survey.listing.left_out.iter().filter_map(clash).collect()
}

/// `copies` has the listed files of each skill, by its standing copy.
fn contests(
    survey: &Survey<'_>,
    a: SkillId,
    copies: &HashMap<SkillId, Vec<SkillId>>,
) -> Vec<Clash> {
    let analysis = survey.analysis;
    let listed = |rival| copies.get(&analysis.standing_copy(rival)).map(|same| same[0]);
    // A further copy has the same contests as the first.
    if listed(a) != Some(a) {
        return Vec::new();
    }
    let cx = Context::new(analysis, a);
    let mut clashes = Vec::new();
    // That rule is high only for a claim to every request.
    if generic_trigger::RULE.findings(&cx).iter().any(|it| it.severity >= Severity::High) {
        clashes.push(Clash { a, b: a, kind: ClashKind::ClaimsAll, severity: Severity::High });
    }
    for b in cx.contested().filter_map(listed) {
        if survey.owners.get(&a) == survey.owners.get(&b) {
            continue;
        }
        let conflict = Conflict::new(analysis, a, b);
        let kind = match conflict.class {
            Some(Class::Duplicate) => ClashKind::Duplicate(conflict.pair.overlap),
            Some(Class::Overlap) => ClashKind::Overlap(conflict.pair.overlap),
            // Rivals come worst first.
            None => break,
        };
        clashes.push(Clash { a, b, kind, severity: conflict.severity() });
    }
    for finding in duplicate_trigger::RULE.findings(&cx) {
        let mut triggers = cx.skill.parts.triggers.iter();
        let trigger = triggers.find(|it| cx.skill.file_span(it.span.clone()) == finding.span);
        if let (Some(b), Some(trigger)) = (finding.rival.and_then(listed), trigger)
            && finding.severity >= Severity::High
        {
            let kind = ClashKind::Trigger(trigger.text.clone());
            clashes.push(Clash { a, b, kind, severity: Severity::High });
        }
    }
    clashes
}
