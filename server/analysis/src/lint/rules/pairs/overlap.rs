use std::cmp::Reverse;

use itertools::Itertools;

use crate::base::prose::{and_list, count, quote};
use crate::base::span::Span;
use crate::lint::context::{Context, RIVALS_SHOWN};
use crate::lint::finding::{Finding, Fix};
use crate::lint::fixes::ownership;
use crate::lint::risks::Mode;
use crate::lint::rules::{Failure, Identity, Rule, RuleId};
use crate::predict::conflict::{Band, Class, Conflict};
use crate::syntax::skill::{Skill, Stems};

impl RuleId {
    pub const OVERLAP: Self = Self("overlap");
}

pub static RULE: Rule = Rule {
    id: RuleId::OVERLAP,
    summary: "A request can fit two skills, with nothing to say which wins",
    severity: "low above 20 (medium under `strict`), medium above 35, high above 50, critical above 80; one lower across plugins",
    page: "\
An agent picks a skill by name and description alone. When two fit the same request, it loads \
either, or both. The overlap, from 0 to 100, predicts how likely such a request is. It weighs \
meaning as well as words, and leaves alone skills that a product name, an action or a hand-off \
tells apart.

Give each skill the other's territory as an exclusion, with a hand-off:

```yaml
description: Reviews a pull request's diff. Do NOT activate for: auditing a whole repository (use repo-audit).
```

Two skills that do the same job need a merge: no wording parts them. If the overlap is meant, list \
the pair under `accepted-pairs`. A skill shows its five worst rivals; `skill-analyzer compare A B` \
explains one pair.",
    failure: Some(Failure { mode: Mode::F3, risk: None, advice: "Say which requests belong to each of the two skills." }),
    identity: Identity::Rival,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        cx.conflicts().iter().map(|conflict| finding(cx, conflict)).collect();
    let unshown = cx.contested().count().saturating_sub(RIVALS_SHOWN);
    if let Some(last) = findings.last_mut().filter(|_| unshown > 0) {
        let floor = if cx.contested().count() == cx.rivals().len() { "at least " } else { "" };
        last.message += &format!(" It also overlaps {floor}{}.", count(unshown, "more skill"));
    }
    findings
}

fn finding(cx: &Context<'_>, conflict: &Conflict) -> Finding {
    let name = cx.name_of(conflict.b);
    let pair = &conflict.pair;
    let verdict = match (conflict.class, conflict.band) {
        (Some(Class::Duplicate), _) => "Does the same job as",
        (_, Band::Warn) => "May compete with",
        _ => "Competes with",
    };
    let cause = match (pair.shared_triggers.as_slice(), pair.shared_keywords.as_slice()) {
        ([], []) => "they say much the same in other words".to_owned(),
        ([], keywords) => {
            format!("both are about {}", and_list(keywords.iter().take(4).map(|word| quote(word))))
        }
        (triggers, _) => format!(
            "both claim {}",
            and_list(triggers.iter().take(2).map(|trigger| quote(trigger)))
        ),
    };
    let plugins = if conflict.needs_both_plugins { super::BOTH_PLUGINS } else { "" };
    let judged = cx.analysis.pair_verdict(cx.id, conflict.b).fresh();
    let message = match judged.and_then(|judged| judged.both_claim.as_ref()) {
        Some(request) => format!("{verdict} `{name}` (judged): both claim \"{request}\".{plugins}"),
        None => format!("{verdict} `{name}` (overlap {}): {cause}.{plugins}", pair.overlap),
    };
    let rival = cx.analysis.skill(conflict.b);
    Finding::new(conflict.severity(), contested_part(cx.skill, rival), message)
        .against(conflict.b)
        .related(conflict.b, contested_part(rival, cx.skill), format!("What `{name}` claims"))
}

/// The trigger or opening sentence of `skill` that has most in common with `rival`.
fn contested_part(skill: &Skill, rival: &Skill) -> Span {
    let triggers = skill.parts.triggers.iter().map(|trigger| &trigger.span);
    let parts =
        skill.parts.statement.iter().chain(triggers).take(64).sorted_by_key(|span| span.start);
    let best = parts.min_by_key(|span| {
        let stems = Stems::of(&skill.listing[(*span).clone()], skill.language);
        let shared = stems.shared_with(&rival.stems);
        Reverse(shared * shared * 100 / (stems.len() + 1))
    });
    best.map_or_else(|| skill.anchor(), |span| skill.file_span(span.clone()))
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    finding.rival.map_or_else(Vec::new, |rival| ownership::fixes(cx, rival))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::severity::Severity;
    use crate::library::config::Config;
    use crate::testing::{self, skill_text};

    const TIDES: &str =
        "Looks up tide times for a harbour. Use when someone asks for high or low water.";

    #[test]
    fn names_the_rival_and_points_at_its_claim() {
        let analysis = testing::described(&[
            ("tides", TIDES),
            ("tide-times", TIDES),
            ("bread", "Suggests bread recipes."),
        ]);
        let [finding] = &testing::findings(&RULE, &analysis)[..] else { panic!("one finding") };
        assert!(finding.severity >= Severity::High);
        assert!(
            finding.message.starts_with("Does the same job as `tide-times`"),
            "{}",
            finding.message
        );
        assert_eq!((finding.rival, finding.related[0].skill), (Some(1), 1));
        assert!(testing::underlined(&analysis, finding).starts_with("Looks up tide times"));
    }

    #[test]
    fn twins_get_no_exclusion_of_their_own_job() {
        assert_eq!(
            testing::fixes(&RULE, &testing::described(&[("tides", TIDES), ("tide-times", TIDES)])),
            []
        );
    }

    #[test]
    fn an_accepted_pair_is_quiet() {
        let entries = ["tides", "tide-times"]
            .map(|name| testing::entry(&format!("{name}/SKILL.md"), &skill_text(name, TIDES), &[]));
        let config = Config::parse("accepted-pairs = [[\"tide-times\", \"tides\"]]").unwrap();
        assert_eq!(testing::findings(&RULE, &testing::analysis_of(entries.into(), config)), []);
    }

    #[test]
    fn shows_five_rivals_then_a_count() {
        let names: Vec<String> = (1..=8).map(|number| format!("tides-{number}")).collect();
        let skills: Vec<(&str, &str)> = names.iter().map(|name| (name.as_str(), TIDES)).collect();
        let findings = testing::findings(&RULE, &testing::described(&skills));
        assert_eq!(findings.len(), 5);
        assert!(findings[4].message.ends_with("2 more skills."), "{}", findings[4].message);
    }
}
