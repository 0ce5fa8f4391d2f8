//! A whole library summed up: health, clusters and advice. Copies of a skill count once.

pub mod advice;
pub mod clusters;
pub mod contests;
pub mod duplicates;
pub mod top_edits;

use itertools::Itertools;

use crate::library::SkillId;
use crate::lint::assessment::Assessment;
use crate::predict::Analysis;

/// A library's health: the mean of its skills'. There is none without skills.
pub fn health(
    analysis: &Analysis,
    skills: impl IntoIterator<Item = (SkillId, u32)>,
) -> Option<f64> {
    let skills = one_copy_each(analysis, skills, |&(id, _)| id);
    let total: f64 = skills.iter().map(|&(_, health)| f64::from(health)).sum();
    (!skills.is_empty()).then(|| total / skills.len() as f64)
}

/// The assessments that a report counts, in path order.
pub fn counted<'a>(analysis: &Analysis, assessments: &'a [Assessment]) -> Vec<&'a Assessment> {
    one_copy_each(analysis, assessments, |assessment| assessment.id)
}

/// Each skill's standing copy where that is among `items`, else its first.
pub fn one_copy_each<T>(
    analysis: &Analysis,
    items: impl IntoIterator<Item = T>,
    id: impl Fn(&T) -> SkillId,
) -> Vec<T> {
    let group = |item: &T| analysis.standing_copy(id(item));
    let standing_first =
        items.into_iter().sorted_by_key(|item| (group(item) != id(item), id(item)));
    let mut kept: Vec<T> = Vec::new();
    let mut seen = vec![false; analysis.len()];
    kept.extend(standing_first.filter(|item| !std::mem::replace(&mut seen[group(item)], true)));
    kept.sort_by_key(id);
    kept
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::library::config::Config;
    use crate::library::{Entry, Place};
    use crate::testing;

    #[test]
    fn health_counts_copies_once() {
        let entry = |(path, name): (&str, &str)| Entry {
            place: Arc::new(Place::of(path, &[])),
            ..testing::entry(path, &testing::skill_text(name, &format!("About {name}.")), &[])
        };
        let files = [
            (".claude/skills/tides/SKILL.md", "tides"),
            ("skills/bread/SKILL.md", "bread"),
            ("skills/tides/SKILL.md", "tides"),
        ];
        let analysis = testing::analysis_of(files.map(entry).into(), Config::default());
        assert_eq!(health(&analysis, [(0, 0), (1, 100), (2, 60)]), Some(80.0));
        assert_eq!(health(&analysis, [(0, 20), (1, 100)]), Some(60.0));
        assert_eq!(health(&analysis, []), None);
    }
}
