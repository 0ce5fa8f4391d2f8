use crate::base::prose::{count, quote};
use crate::lint::context::{Context, RIVALS_SHOWN};
use crate::lint::finding::{Finding, Fix};
use crate::lint::fixes::ownership;
use crate::lint::risks::Mode;
use crate::lint::rules::{Failure, Identity, Rule, RuleId};
use crate::predict::conflict::{Band, Class, Conflict};
use crate::predict::{Evidence, Shape};

impl RuleId {
    pub const OVERLAP: Self = Self("overlap");
}

pub static RULE: Rule = Rule {
    id: RuleId::OVERLAP,
    summary: "A request can fit two skills, with nothing to say which wins",
    severity: "low above 20 (medium under `strict`), medium above 35, high above 50, critical above 80; low with no phrase to show; one lower across plugins",
    page: "\
An agent picks a skill by name and description alone. When two fit the same request, it loads \
either, or both. The overlap, from 0 to 100, predicts how likely such a request is. A finding shows \
a request that both claim, or the two phrases that clash. Skills are left alone when a product \
name, a file type or a direction tells them apart, or when one says that it only routes to others.

Give each skill the other's territory as an exclusion, with a hand-off:

```yaml
description: \"Reviews a pull request's diff. Do NOT activate for: auditing a whole repository (use repo-audit).\"
```

A hand-off settles only the requests that it describes. If both skills still list a request, \
take it out of one. Two skills that do the same job need a merge: no wording parts them. If the overlap is meant, list \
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
    if unshown > 0
        && let Some(last) = findings.last_mut()
    {
        let floor = if cx.contested().count() == cx.rivals().len() { "at least " } else { "" };
        last.message += &format!(" It also overlaps {floor}{}.", count(unshown, "more skill"));
    }
    findings
}

fn finding(cx: &Context<'_>, conflict: &Conflict) -> Finding {
    let name = cx.label_of(conflict.b);
    let pair = &conflict.pair;
    let clash = match (&pair.request, &pair.phrases) {
        (Some(request), _) if pair.evidence > Evidence::Predicted => {
            Some(format!("both claim \"{request}\""))
        }
        (Some(request), _) => Some(format!("both claim {}", quote(request))),
        (None, Some([own, theirs])) if own.text.eq_ignore_ascii_case(&theirs.text) => {
            Some(format!("both describe {}", quote(&own.text)))
        }
        (None, Some([own, theirs])) => {
            Some(format!("{} clashes with its {}", quote(&own.text), quote(&theirs.text)))
        }
        (None, None) => None,
    };
    let verdict = match (conflict.class, conflict.band) {
        _ if clash.is_none() => "Is close to",
        (Some(Class::Duplicate), _) => "Does the same job as",
        (_, Band::Warn) => "May compete with",
        _ => "Competes with",
    };
    let basis = match pair.evidence {
        Evidence::Predicted => format!("overlap {}", pair.overlap),
        evidence => evidence.to_string(),
    };
    let clash = clash.unwrap_or_else(|| "no two phrases clash, but they share a subject".into());
    let mut message = format!("{verdict} `{name}` ({basis}): {clash}.");
    match pair.shape {
        Some(Shape::Wrapper(wrapper)) => {
            message += &format!(
                " `{}` only runs the other, so give it `disable-model-invocation: true`.",
                cx.label_of(wrapper)
            );
        }
        Some(Shape::General(general)) if conflict.band >= Band::Fail => {
            message += &format!(" `{}` is the broader of the two.", cx.label_of(general));
        }
        _ => {}
    }
    if conflict.needs_both_plugins {
        message += super::BOTH_PLUGINS;
    }
    let span = |side: usize, id| {
        let skill = cx.analysis.skill(id);
        let phrase = pair.phrases.as_ref().map(|phrases| phrases[side].span.clone());
        phrase.map_or_else(|| skill.anchor(), |span| skill.file_span(span))
    };
    Finding::new(conflict.severity(), span(0, cx.id), message).against(conflict.b).related(
        conflict.b,
        span(1, conflict.b),
        format!("What `{name}` claims"),
    )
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
        assert!(finding.message.contains(testing::underlined(&analysis, finding)));
    }

    fn found(skills: &[(&str, &str)]) -> Vec<(Severity, String)> {
        let findings = testing::findings(&RULE, &testing::described(skills));
        findings.into_iter().map(|finding| (finding.severity, finding.message)).collect()
    }

    #[test]
    fn shows_a_request_that_both_claim_or_the_phrases_that_clash() {
        let own = ("tides", "Looks up tide times. Use when user says: \"when is low water\".");
        let same = ("sea", "Charts sea levels. Use when user says: \"When is low water?\".");
        let message = &found(&[own, same])[0].1;
        assert!(message.ends_with("both claim \"when is low water\"."), "{message}");
        let near = ("sea", "Charts tide times. Use when user says: \"low water today\".");
        let message = &found(&[own, near])[0].1;
        assert!(message.contains("\" clashes with its \""), "{message}");
    }

    #[test]
    fn with_nothing_to_show_it_is_a_hint() {
        let analysis = testing::described(&[("tides", TIDES), ("tide-times", TIDES)]);
        let mut pair = analysis.predictor().pair(0, 1);
        pair.request = None;
        pair.phrases = None;
        let conflict = Conflict::of(&analysis, 0, 1, pair);
        let finding = finding(&Context::new(&analysis, 0), &conflict);
        assert_eq!((conflict.band, finding.severity), (Band::Critical, Severity::Low));
        assert!(finding.message.starts_with("Is close to"), "{}", finding.message);
    }

    #[test]
    fn two_skills_of_one_name_are_told_apart() {
        let entries = [("north", TIDES.to_owned()), ("south", format!("{TIDES} Reads buoys."))]
            .map(|(folder, text)| {
                let mut entry = testing::entry(
                    &format!("{folder}/tides/SKILL.md"),
                    &skill_text("tides", &text),
                    &[],
                );
                std::sync::Arc::make_mut(&mut entry.place).plugin = Some(folder.into());
                entry
            });
        let analysis = testing::analysis_of(entries.into(), Config::default());
        let finding = finding(&Context::new(&analysis, 0), &Conflict::new(&analysis, 0, 1));
        assert!(finding.message.contains("`south/tides`"), "{}", finding.message);
    }

    #[test]
    fn a_wrapper_is_told_to_be_manual_only() {
        let wrapper =
            skill_text("tide-now", TIDES) + "Invoke the `tide-times` skill with $ARGUMENTS.\n";
        let analysis = testing::analysis(&[
            ("tide-now/SKILL.md", &wrapper),
            ("tide-times/SKILL.md", &skill_text("tide-times", TIDES)),
        ]);
        let finding = &testing::findings(&RULE, &analysis)[0];
        assert_eq!(finding.severity, Severity::Medium);
        assert!(finding.message.contains("`tide-now` only runs the other"), "{}", finding.message);
        let fixed = analysis.with_edits(&testing::fixes(&RULE, &analysis)[0].edits);
        assert!(fixed.entry(0).manual_only() && !fixed.entry(1).manual_only());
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
