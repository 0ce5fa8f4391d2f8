use itertools::Itertools;

use crate::base::prose::{count, quote};
use crate::base::severity::Severity;
use crate::base::text::{self, language, normalise};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId};
use crate::syntax::body::Example;
use crate::syntax::description::{edit, phrases};
use crate::syntax::skill::{Skill, Stems};

impl RuleId {
    pub const TRIGGERS_IN_BODY: Self = Self("triggers-in-body");
}

pub static RULE: Rule = Rule {
    id: RuleId::TRIGGERS_IN_BODY,
    summary: "The requests that should load the skill are listed only in its body",
    severity: "medium; low where a full description only lacks the occasions",
    page: "\
An agent reads a skill's body only after it has chosen the skill. Requests under \"When to use\" or \
\"Triggers\" there play no part in the choice.

```markdown
---
description: A framework for keeping shared costs fair.
---
## Triggers
- \"split the bill\"
- \"who owes what\"
```

Put them in the description: `Use when user says: split the bill, who owes what.` The rule speaks \
when the description gives no occasion and lacks most of those requests' words, or when most of the \
quoted requests share no word with it.",
    failure: Some(Failure { mode: Mode::F1, risk: Some(Level::Medium), advice: "Move the body's trigger phrases into the description." }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

/// The most phrases that the fix adds.
const MOST_ADDED: usize = 5;
/// A description with this many content words catches many requests without naming an occasion.
const FULL_DESCRIPTION: usize = 12;

/// The body's requests that the description would not catch, if they are most of them.
fn stranded(skill: &Skill) -> Vec<&Example> {
    let has_occasion = !skill.parts.occasions.is_empty();
    let judged: Vec<&Example> = (skill.body.examples.iter())
        .filter(|request| request.quoted || !has_occasion)
        .filter(|request| language(&request.text) == skill.language)
        .collect();
    let is_missed = |request: &&Example| {
        let stems = Stems::of(&request.text, skill.language);
        let shared = stems.shared_with(&skill.stems);
        // A situation is wordier than a request, and pairs of CJK characters match less often.
        let share = if skill.language.is_cjk() {
            6
        } else if request.quoted {
            2
        } else {
            4
        };
        !stems.is_empty() && if has_occasion { shared == 0 } else { share * shared < stems.len() }
    };
    let missed: Vec<&Example> = judged.iter().copied().filter(is_missed).collect();
    let fewest = if has_occasion { 3 } else { 2 };
    if missed.len() >= fewest && 2 * missed.len() > judged.len() { missed } else { Vec::new() }
}

fn check(cx: &Context<'_>) -> Vec<Finding> {
    if !cx.is_offered() || cx.skill.frontmatter.problem.is_some() {
        return Vec::new();
    }
    let missed = stranded(cx.skill);
    let Some(first) = missed.first() else { return Vec::new() };
    let message = format!(
        "Only the body lists {} and {}, and an agent reads the body after it has chosen a skill. Put them in the description.",
        quote(&first.text),
        count(missed.len() - 1, if first.quoted { "more request" } else { "more occasion" }),
    );
    let is_mild = !first.quoted && cx.skill.stems.len() >= FULL_DESCRIPTION;
    let severity = if is_mild { Severity::Low } else { Severity::Medium };
    let finding = Finding::new(severity, cx.skill.anchor(), message);
    vec![missed.iter().fold(finding, |finding, request| {
        finding.related(cx.id, request.span.clone(), "Not in the description")
    })]
}

fn fix(cx: &Context<'_>, _: &Finding) -> Vec<Fix> {
    let is_free =
        |phrase: &String| cx.analysis.claimants(cx.id, &normalise(phrase)).next().is_none();
    let missed = stranded(cx.skill);
    let are_requests = missed.first().is_some_and(|first| first.quoted);
    let alike = missed.into_iter().filter(|example| example.quoted == are_requests);
    let whole = alike.filter_map(|example| phrases::whole(&example.text)).filter(is_free);
    let added: Vec<String> = whole.unique_by(|phrase| normalise(phrase)).take(MOST_ADDED).collect();
    // As many as the host's limit has room for.
    let fix = (1..=added.len()).rev().find_map(|length| {
        let listing = &cx.skill.listing;
        let new = if are_requests {
            edit::add_triggers(listing, &added[..length])
        } else {
            let occasions = added[..length].iter().map(|it| mid_sentence(cx.skill, it)).join("; ");
            edit::add_occasion(listing, &format!("Use when: {occasions}."))
        };
        let edit = cx.reword(&new)?;
        let more = if length > 1 { format!(" and {} more", length - 1) } else { String::new() };
        let title = format!("Add {}{more} from the body{}", quote(&added[0]), cx.language_note());
        Some(Fix::new(FixKind::Wording, title, cx.id, edit))
    });
    Vec::from_iter(fix)
}

/// A list's item without the capital that it opened with, unless its first word may be a name.
fn mid_sentence(skill: &Skill, item: &str) -> String {
    let words = text::words(item, skill.language);
    let Some(first) = words.first() else { return item.to_owned() };
    let (opening, rest) = item.split_at(first.span.end);
    let is_common = first.stop || opening.ends_with("ing") || text::is_everyday(&first.stem);
    let is_capitalised = opening.len() > 1 && !opening.chars().skip(1).any(char::is_uppercase);
    if is_common && is_capitalised { opening.to_lowercase() + rest } else { item.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::predict::Analysis;
    use crate::testing;

    const QUOTED: &str = "## Triggers\n\n- \"split the bill\"\n- \"who owes what?\"\n";

    fn analysis(description: &str, body: &str) -> Analysis {
        testing::single(
            &format!("---\nname: demo\ndescription: \"{description}\"\n---\n{body}"),
            &[],
        )
    }

    fn fixed(analysis: &Analysis) -> String {
        let after = analysis.with_edits(&testing::fixes(&RULE, analysis)[0].edits);
        assert_eq!(testing::findings(&RULE, &after), []);
        after.skill(0).listing.clone()
    }

    #[test]
    fn moves_quoted_requests_into_the_description() {
        let analysis = analysis("A framework for keeping shared costs fair.", QUOTED);
        assert_eq!(testing::findings(&RULE, &analysis)[0].related.len(), 2);
        assert_eq!(
            fixed(&analysis),
            "A framework for keeping shared costs fair. Use when user says: \"split the bill\", \"who owes what?\"."
        );
    }

    #[test]
    fn copies_situations_whole() {
        let body = "## When to use\n\n- Splitting a restaurant bill\n- Settling up after a trip\n\
                    - Tracking rent between flatmates\n";
        assert_eq!(
            fixed(&analysis("A framework for keeping shared costs fair.", body)),
            "A framework for keeping shared costs fair. Use when: splitting a restaurant bill; \
             settling up after a trip; tracking rent between flatmates."
        );
    }

    #[test]
    fn is_quiet_when_the_description_has_the_words() {
        let analysis = analysis("Splits a bill, and says who owes whom.", QUOTED);
        assert_eq!(testing::findings(&RULE, &analysis), []);
    }
}
