//! Puts each new finding on the file whose change caused it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::FindingKey;
use super::past::{Change, Past};
use crate::base::severity::Severity;
use crate::base::text;
use crate::library::SkillId;
use crate::lint::assessment::Assessment;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::rules::{Identity, RuleId};
use crate::predict::Analysis;

/// The other skills that a finding is about.
pub(super) fn others(finding: &Finding) -> impl Iterator<Item = SkillId> {
    finding.rival.into_iter().chain(finding.related.iter().map(|related| related.skill))
}

/// A finding stays where it is when its cause is no file, or isn't among `assessments`.
pub(super) fn move_to_causes(analysis: &Analysis, pasts: &[Past], assessments: &mut [Assessment]) {
    let positions: FxHashMap<SkillId, usize> =
        assessments.iter().enumerate().map(|(at, assessment)| (assessment.id, at)).collect();
    let mut moving = Vec::new();
    for Assessment { id, findings, .. } in assessments.iter_mut() {
        for finding in std::mem::take(findings) {
            match cause(analysis, pasts, *id, &finding).and_then(|cause| positions.get(&cause)) {
                Some(&at) => moving.push((*id, finding, at)),
                None => findings.push(finding),
            }
        }
    }
    for (from, finding, at) in moving {
        let Assessment { id, findings, .. } = &mut assessments[at];
        let is_from = |other| analysis.standing_copy(other) == analysis.standing_copy(from);
        let is_reported = findings.iter().any(|own| {
            own.rule == finding.rule && own.severity >= finding.severity && others(own).any(is_from)
        });
        let is_silenced = Context::new(analysis, *id).silences(finding.rule, Some(from));
        // A hint is advice for its own file, and says nothing about the change.
        if !is_reported && !is_silenced && finding.severity > Severity::Low {
            findings.push(moved(analysis, from, *id, finding));
            findings.sort_by_key(|finding| Reverse(finding.severity));
        }
    }
}

/// The skill that the finding is about and that changed most, if that isn't the one it is on.
fn cause(analysis: &Analysis, pasts: &[Past], id: SkillId, finding: &Finding) -> Option<SkillId> {
    if finding.rule.rule().identity == Identity::Library {
        let plugin = &analysis.entry(id).place.plugin;
        let changed = analysis.ids().filter(|&other| pasts[other].change >= Change::Reworded);
        let beside = changed.filter(|&other| analysis.entry(other).place.plugin == *plugin);
        let longest = beside.max_by_key(|&other| analysis.skill(other).listing.len());
        return longest.filter(|&longest| longest != id);
    }
    let mut suspects: Vec<SkillId> = others(finding).collect();
    if finding.rule == RuleId::UNKNOWN_HANDOFF {
        let target = FindingKey::of(analysis, id, finding).subject;
        let is_target = |name: &String| text::normalise(name) == target;
        suspects.extend(analysis.ids().find(|&it| pasts[it].former_name.iter().any(is_target)));
    }
    suspects.retain(|&other| pasts[other].change > pasts[id].change);
    suspects.into_iter().min_by_key(|&other| Reverse(pasts[other].change))
}

fn moved(analysis: &Analysis, from: SkillId, to: SkillId, finding: Finding) -> Finding {
    let span = analysis.skill(to).anchor();
    if finding.rule.rule().identity == Identity::Library {
        return Finding { span, ..finding };
    }
    let name = &analysis.skill(from).name;
    let message = format!("This change affects `{name}`: {}", finding.message);
    let moved = Finding::new(finding.severity, span, message).against(from);
    Finding { rule: finding.rule, ..moved }.related(from, finding.span, "It shows here")
}
