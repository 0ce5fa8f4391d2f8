//! The trigger phrases that more than one skill claims.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::base::severity::Severity;
use crate::library::SkillId;
use crate::lint::assessment::Assessment;
use crate::lint::rules::pairs::duplicate_trigger::RULE;
use crate::predict::Analysis;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DuplicateTrigger {
    /// As the first of the skills writes it.
    pub phrase: String,
    /// That of its worst finding.
    pub severity: Severity,
    pub skills: Vec<SkillId>,
}

/// Worst first, then the most claimed.
pub fn of(analysis: &Analysis, assessments: &[&Assessment]) -> Vec<DuplicateTrigger> {
    let claims = assessments.iter().flat_map(|&Assessment { id, findings, .. }| {
        let skill = analysis.skill(*id);
        findings.iter().filter(|finding| finding.rule == RULE.id).filter_map(move |finding| {
            let mut triggers = skill.parts.triggers.iter().zip(analysis.trigger_keys(*id));
            let (trigger, key) = triggers
                .find(|(trigger, _)| skill.file_span(trigger.span.clone()) == finding.span)?;
            Some((key, (*id, &trigger.text, finding)))
        })
    });
    let duplicates = claims.into_group_map().into_values().map(|claims| {
        let rivals = claims.iter().flat_map(|(.., finding)| &finding.related);
        let skills = claims.iter().map(|(id, ..)| *id).chain(rivals.map(|rival| rival.skill));
        DuplicateTrigger {
            phrase: claims[0].1.clone(),
            severity: claims.iter().fold(Severity::Low, |worst, claim| worst.max(claim.2.severity)),
            skills: skills.unique_by(|&id| analysis.standing_copy(id)).collect(),
        }
    });
    let rank = |found: &DuplicateTrigger| Reverse((found.severity, found.skills.len()));
    duplicates.sorted_by(|a, b| (rank(a), &a.phrase).cmp(&(rank(b), &b.phrase))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn a_phrase_comes_once_with_all_who_claim_it() {
        let analysis = testing::described(&[
            ("tides", "Looks up tide times. Use when user says: \"plan my trip\", \"low tide\"."),
            ("bread", "Suggests bread recipes. Use when user says: \"bake a loaf\"."),
            ("trains", "Books rail tickets. Trigger with \"Plan my trip!\" or \"next train\"."),
        ]);
        let assessments =
            analysis.assess_all(&[0, 1, 2], crate::lint::assessment::Depth::Findings, || ());
        let [found] = &of(&analysis, &assessments.iter().collect_vec())[..] else { panic!("one") };
        assert_eq!((found.phrase.as_str(), &found.skills[..]), ("plan my trip", &[0, 2][..]));
        assert!(found.severity >= Severity::High);
    }
}
