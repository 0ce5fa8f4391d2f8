//! Whether two skills that compete should become one, or be told apart.

use std::fmt;

use serde::Serialize;

use crate::base::prose::{and_list, percent, quote};
use crate::library::SkillId;
use crate::lint::risks::{Level, UMBRELLA};
use crate::predict::conflict::{Band, Class, Conflict};
use crate::predict::{Analysis, Shape};

/// The share of each one's keywords in the other from which words back up a duplicate.
const MOSTLY: f32 = 0.5;

/// The share from which one skill's keywords are all but wholly inside the other's.
const WHOLLY: f32 = 0.9;

/// How many phrases a merge is told to keep.
const NAMED: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Advice {
    pub action: Action,
    pub confidence: Level,
    /// For a merge or an absorption, the skill that stays and the one that goes.
    pub fate: Option<Fate>,
    /// A sentence that stands alone.
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Action {
    Merge,
    Absorb,
    Disambiguate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fate {
    pub stays: SkillId,
    pub goes: SkillId,
}

impl Advice {
    pub fn new(analysis: &Analysis, conflict: &Conflict) -> Self {
        let &Conflict { a, b, band, class, ref pair, .. } = conflict;
        let [first, second] = pair.contained;
        let least = first.min(second);
        let most = first.max(second);
        let name = |id| analysis.label(id);
        let confidence = |signs: [bool; 2]| match signs {
            [true, true] => Level::High,
            [false, false] => Level::Low,
            _ => Level::Medium,
        };
        // An author who wrote a hand-off means to keep both.
        let is_meant = analysis.hands_off(a, b) || analysis.hands_off(b, a);
        let to_unite = |words_agree: bool| confidence([band == Band::Critical, words_agree]);
        let unshared = |id| &pair.unshared[usize::from(id == b)];

        let (inner, outer) = if first > second { (a, b) } else { (b, a) };
        let is_inside = most >= UMBRELLA && least < UMBRELLA && unshared(inner).is_empty();
        let is_one_job = matches!(pair.shape, Some(Shape::Duplicate | Shape::General(_)));
        let can_go = !analysis.entry(inner).place.read_only;
        // In the warn band, shared words are as often a template as a shared job.
        if class.is_some() && is_inside && is_one_job && can_go && !is_meant {
            return Self {
                action: Action::Absorb,
                confidence: to_unite(most >= WHOLLY),
                fate: Some(Fate { stays: outer, goes: inner }),
                reason: format!(
                    "`{}` has {} of the keywords of `{}`, and more besides.",
                    name(outer),
                    percent(most),
                    name(inner)
                ),
            };
        }
        if class == Some(Class::Duplicate) && !is_meant {
            let weight = |id| (analysis.entry(id).place.read_only, analysis.skill(id).body.tokens);
            let (stays, goes) = if weight(a) >= weight(b) { (a, b) } else { (b, a) };
            let mut reason = format!("`{}` and `{}` describe the same job.", name(a), name(b));
            if !unshared(goes).is_empty() {
                let phrases = and_list(unshared(goes).iter().take(NAMED).map(|text| quote(text)));
                reason += &format!(" Keep what only `{}` has, such as {phrases}.", name(goes));
            }
            return Self {
                action: Action::Merge,
                confidence: to_unite(least >= MOSTLY),
                fate: Some(Fate { stays, goes }),
                reason,
            };
        }
        let verb = if class.is_some() { "fit" } else { "may fit" };
        let why_both = match pair.shape {
            Some(Shape::Wrapper(_)) => "one only runs the other",
            Some(Shape::Duplicate) if is_meant => "a hand-off says that they differ",
            Some(Shape::Duplicate) => "other words may part them",
            _ => "their jobs differ",
        };
        Self {
            action: Action::Disambiguate,
            confidence: confidence([
                class.is_some() || !pair.shared_triggers.is_empty(),
                class.is_some() && most < MOSTLY,
            ]),
            fate: None,
            reason: format!(
                "Some requests {verb} both `{}` and `{}`, though {why_both}.",
                name(a),
                name(b)
            ),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["MERGE", "ABSORB", "DISAMBIGUATE"][*self as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    fn advice(band: Band, class: Option<Class>, contained: [f32; 2]) -> Advice {
        let analysis = testing::described(&[("tides", "Tides."), ("sea", "The sea.")]);
        let mut conflict = Conflict { band, class, ..Conflict::new(&analysis, 0, 1) };
        conflict.pair.contained = contained;
        conflict.pair.shape = Some(Shape::General(1));
        conflict.pair.unshared = Default::default();
        Advice::new(&analysis, &conflict)
    }

    fn advice_on(skills: &[(&str, &str)]) -> Advice {
        let analysis = testing::described(skills);
        Advice::new(&analysis, &Conflict::new(&analysis, 0, 1))
    }

    #[test]
    fn nothing_that_a_skill_does_is_lost() {
        let tides =
            "Looks up tide times for a harbour, plots tide curves, and warns of spring tides";
        let found = advice_on(&[
            ("tides", &format!("{tides}.")),
            ("tide-times", &format!("{tides}, with moonrise.")),
        ]);
        assert_eq!(found.action, Action::Merge);
        assert!(
            found.reason.ends_with("only `tide-times` has, such as \"moonrise\"."),
            "{found:?}"
        );
    }

    #[test]
    fn skills_for_other_file_types_or_stages_are_never_merged() {
        let text = "Checks the tables, headings and links of a report, and lists each fault.";
        for [a, b] in [["check-pdf", "check-docx"], ["pre-print", "post-print"]] {
            assert_eq!(advice_on(&[(a, text), (b, text)]).action, Action::Disambiguate, "{a}");
        }
    }

    #[test]
    fn the_skill_inside_the_other_goes() {
        let found = advice(Band::Fail, Some(Class::Overlap), [0.8, 0.3]);
        assert_eq!((found.action, found.confidence), (Action::Absorb, Level::Low));
        assert_eq!(found.fate, Some(Fate { stays: 1, goes: 0 }));
        assert_eq!(found.reason, "`sea` has 80% of the keywords of `tides`, and more besides.");
    }

    #[test]
    fn duplicates_of_equal_scope_merge() {
        let found = advice(Band::Critical, Some(Class::Duplicate), [0.8, 0.9]);
        assert_eq!((found.action, found.confidence), (Action::Merge, Level::High));
    }

    #[test]
    fn a_hand_off_rules_out_a_merge() {
        let tides = "Reads tide tables. Do NOT activate for: currents (use sea-state).";
        let analysis = testing::described(&[("tides", tides), ("sea-state", "Reads tide tables.")]);
        let band = Band::Critical;
        let class = Some(Class::Duplicate);
        let conflict = Conflict { band, class, ..Conflict::new(&analysis, 0, 1) };
        assert_eq!(Advice::new(&analysis, &conflict).action, Action::Disambiguate);
    }

    #[test]
    fn a_pair_that_only_warns_keeps_both_skills() {
        let found = advice(Band::Warn, None, [0.9, 0.3]);
        assert_eq!((found.action, found.fate), (Action::Disambiguate, None));
    }
}
