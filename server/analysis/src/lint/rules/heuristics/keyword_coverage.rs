use itertools::Itertools;

use crate::base::prose::{and_list, quote};
use crate::base::text;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::heuristics::{Detail, QueryResult};
use crate::lint::rules::{Identity, Rule, RuleId};
use crate::predict::rarity;
use crate::syntax::skill::Stems;

impl RuleId {
    pub const KEYWORD_COVERAGE: Self = Self("keyword-coverage");
}

pub static RULE: Rule = Rule {
    id: RuleId::KEYWORD_COVERAGE,
    summary: "T1: requests use words that the description lacks",
    severity: super::HINT_OR_LOUDER,
    page: "\
T1 is the share of a request's content words, stemmed, that the name and description have. With \
several requests it is their median: 60% passes, 30% warns, and less fails.

Many requests that work fail this test, because an agent also matches by meaning. So it is a hint \
until a verdict confirms that a request misses. Then add a short phrase in the words of that \
request:

```yaml
description: \"Reviews a pull request. Use when user says: scan my diff, look over this change.\"
```",
    failure: Some(super::MISS),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: super::add_trigger,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let test = &cx.heuristics().keyword_coverage;
    super::on_queries(
        cx,
        test,
        |_, shortfall| shortfall.is_some(),
        |_, shortfall| shortfall.map_or_else(String::new, |query| lacks(cx, query)),
        |worst| format!("T1: it has {}; aim for 60%.{}", test.reason, lacks(cx, worst)),
    )
}

/// A sentence on the rarest words of a query that the description lacks.
fn lacks(cx: &Context<'_>, query: &QueryResult) -> String {
    let Detail::Missing(words) = &query.detail else { return String::new() };
    // Text without spaces is cut into pairs of characters, which aren't words to show.
    let is_word =
        |word: &&String| word.starts_with(char::is_alphabetic) && !text::language(word).is_cjk();
    // A word that stands only in an exclusion doesn't count for the skill, but isn't lacking.
    let written = Stems::of(&cx.skill.listing, cx.skill.language);
    let rated = words.iter().filter(is_word).filter_map(|word| {
        let stem = text::content_stems(word, cx.skill.language)
            .pop()
            .filter(|stem| !text::is_filler(stem) && !written.contains(stem))?;
        Some((rarity(&stem), word))
    });
    let rarest =
        and_list(rated.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(3).map(|(_, word)| quote(word)));
    if rarest.is_empty() { rarest } else { format!(" The description lacks {rarest}.") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::requests::{Origin, Request};
    use crate::testing;

    #[test]
    fn an_excluded_word_is_not_called_lacking() {
        let analysis = testing::described(&[("tides", "Looks up tide times. Not for ferries.")]);
        let request = Request::new("ferries to Mull", true, Origin::Authored);
        let message = &check(&Context::with_requests(&analysis, 0, vec![request]))[0].message;
        assert!(message.contains("lacks \"Mull\"."), "{message}");
    }

    #[test]
    fn the_fix_makes_a_missed_request_fire() {
        let analysis = testing::described(&[
            ("tides", "Looks up tide times for a harbour."),
            ("bread", "Suggests bread recipes."),
        ]);
        let requests =
            || vec![Request::new("Can you check the water depth?", true, Origin::Authored)];
        let cx = Context::with_requests(&analysis, 0, requests());
        let finding = &RULE.findings(&cx)[0];
        assert!(
            finding.message.contains("may fire no skill") && finding.message.contains("\"depth\""),
            "{}",
            finding.message
        );

        let fixed = analysis.with_edits(&cx.fixes(finding)[0].edits);
        assert!(fixed.skill(0).listing.contains("Use when user says:"));
        assert!(Context::with_requests(&fixed, 0, requests()).trials()[0].fires());
    }
}
