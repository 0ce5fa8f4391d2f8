//! How users talk in a few common domains.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;

use crate::base::prose::{and_list, quote};
use crate::base::text::{self, Language};
use crate::syntax::skill::Skill;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Domain {
    name: String,
    signs: Vec<String>,
    says: BTreeMap<String, Vec<String>>,
    also: Vec<String>,
    over_fires: Option<String>,
}

static DOMAINS: LazyLock<Vec<Domain>> = LazyLock::new(|| {
    let tables: BTreeMap<String, Vec<Domain>> =
        toml::from_str(include_str!("../../data/debug/vocabulary.toml"))
            .expect("the bundled vocabulary is valid");
    tables.into_values().flatten().collect()
});

fn domains(skill: &Skill) -> impl Iterator<Item = &'static Domain> {
    let has = |word: &str| skill.stems.contains(&text::stem(word, Language::English));
    DOMAINS.iter().filter(move |domain| domain.signs.iter().all(|sign| sign.split(' ').any(has)))
}

/// A sentence on what users of the skill's domain say, and its description doesn't.
pub(crate) fn help_for_miss(skill: &Skill) -> Option<String> {
    let listing = format!(" {} ", text::normalise(&skill.listing));
    domains(skill).find_map(|domain| {
        let said = domain.says.values().flatten().chain(&domain.also).unique();
        let lacking =
            said.filter(|said| !listing.contains(&format!(" {} ", text::normalise(said))));
        let phrases = and_list(lacking.take(5).map(|said| quote(said)));
        (!phrases.is_empty()).then(|| {
            format!("In {}, users also say {phrases}. The description doesn't.", domain.name)
        })
    })
}

/// A sentence on the requests that skills of this one's domain tend to fire for by mistake.
pub(crate) fn help_for_misfire(skill: &Skill) -> Option<String> {
    let listing = text::normalise(&skill.listing);
    domains(skill).find_map(|domain| {
        let opening = domain.over_fires.as_ref()?;
        (!listing.contains(&text::normalise(opening))).then(|| {
            format!(
                "Skills for {} tend to fire on any \"{opening}\" question. If this one shouldn't, \
                 exclude the quick ones that a line or two would answer.",
                domain.name
            )
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_review_skill_learns_how_users_ask() {
        let skill = Skill::from_description("pr-review", "Reviews a pull request. Can scan it.");
        assert_eq!(DOMAINS.len(), 6);

        let help = help_for_miss(&skill).unwrap();
        assert!(help.contains("\"look at\"") && !help.contains("\"scan\""), "{help}");
        assert_eq!(help_for_misfire(&skill), None);
    }

    #[test]
    fn a_planning_skill_is_warned_of_how_do_i() {
        let skill = Skill::from_description("planner", "Plans a feature as ordered tasks.");
        assert!(help_for_misfire(&skill).unwrap().contains("\"how do I\""));
    }
}
