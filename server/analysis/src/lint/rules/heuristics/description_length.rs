use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::heuristics::Measure;
use crate::lint::rules::{Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const DESCRIPTION_LENGTH: Self = Self("description-length");
}

pub static RULE: Rule = Rule {
    id: RuleId::DESCRIPTION_LENGTH,
    summary: "T6: the description is shorter than 100 words, or longer than 400",
    severity: super::HINT,
    page: "\
T6 counts words: 100 to 400 passes, 50 to 99 and 401 to 600 warn, and anything else fails. Chinese \
and Japanese are skipped.

The host's limit in characters comes first, so a description with no room for 100 words gets no \
finding. Length helps only when it adds requests or boundaries: every word also uses the listing \
that all skills share.",
    failure: Some(super::MISS),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let test = &cx.heuristics().description_length;
    let Some(Measure::Count(words)) = test.value else { return Vec::new() };
    let room = cx.limit().saturating_sub(cx.skill.listing.chars().count());
    let advice = match 100_usize.checked_sub(words) {
        // A word and its space take about six characters.
        Some(lacking) if lacking * 6 > room => return Vec::new(),
        Some(_) => format!(" Room for {room} more characters."),
        None => String::new(),
    };
    Vec::from_iter(super::hint(cx, test, || {
        format!("T6: it has {}; aim for 100 to 400.{advice}", test.reason)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn never_advises_more_than_the_host_lists() {
        let found = |description: &str| {
            testing::findings(&RULE, &testing::described(&[("tides", description)]))
        };
        assert!(found("Reads tides.")[0].message.ends_with("Room for 1012 more characters."));
        assert_eq!(found(&"Oceanographically ".repeat(55)), []);
    }
}
