use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::prose::{and_list, quote};
use crate::base::severity::Severity;
use crate::base::text;
use crate::library::SkillId;
use crate::lint::context::{Context, RIVALS_SHOWN};
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::fixes::ownership::fit;
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId};
use crate::predict::Shape;
use crate::predict::conflict::Band;
use crate::syntax::description::{Trigger, edit};
use crate::syntax::skill::Stems;

impl RuleId {
    pub const DUPLICATE_TRIGGER: Self = Self("duplicate-trigger");
}

pub static RULE: Rule = Rule {
    id: RuleId::DUPLICATE_TRIGGER,
    summary: "Two competing skills claim the same trigger phrase",
    severity: "high; critical above overlap 50; lower across plugins, or where something else tells the two apart",
    page: "\
When a user types a phrase that two descriptions list, the agent has nothing to choose by. Phrases \
are compared without regard to case, spacing, punctuation or quotes.

```yaml
# pr-review
description: \"Reviews a pull request. Use when user says: review my diff, check my code.\"
# style-check
description: \"Enforces the style guide. Use when user says: check my code, lint this.\"
```

Leave the phrase to one skill, or make each version say what is different: \"check my code's \
style\". A topic that two otherwise distinct skills list, such as \"access tokens\", is medium. A \
lone keyword or a situation is rarely a whole request, so it is only a hint.",
    failure: Some(Failure {
        mode: Mode::F3,
        risk: Some(Level::High),
        advice: "Leave the shared trigger to one of the two skills.",
    }),
    identity: Identity::Phrase,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    if !cx.is_offered() {
        return Vec::new();
    }
    let triggers = cx.skill.parts.triggers.iter().zip(cx.analysis.trigger_keys(cx.id));
    let mut overlaps = cx.rivals().iter().copied().collect();
    triggers
        .unique_by(|(_, key)| *key)
        .filter_map(|(trigger, key)| finding(cx, trigger, key, &mut overlaps))
        .collect()
}

/// `overlaps` has those that are known so far, since one rival often shares several triggers.
fn finding(
    cx: &Context<'_>,
    trigger: &Trigger,
    key: &str,
    overlaps: &mut FxHashMap<SkillId, u8>,
) -> Option<Finding> {
    let others = cx.analysis.claimants(cx.id, key).filter(|&other| !cx.excuses(RULE.id, other));
    let others: Vec<SkillId> = others.take(RIVALS_SHOWN + 1).collect();
    let rated = others.iter().take(RIVALS_SHOWN).map(|&other| {
        let measure = || cx.analysis.predictor().overlap(cx.id, other);
        (severity(cx, trigger, other, *overlaps.entry(other).or_insert_with(measure)), other)
    });
    let rated: Vec<(Severity, SkillId)> = rated.sorted_by(|a, b| b.0.cmp(&a.0)).collect();
    let &(severity, worst) = rated.first()?;

    let names = rated.iter().map(|&(_, other)| format!("`{}`", cx.label_of(other)));
    let names = and_list(names.chain((others.len() > RIVALS_SHOWN).then(|| "others".to_owned())));
    let plugins = if cx.analysis.installs().needs_both_plugins(cx.id, worst) {
        super::BOTH_PLUGINS
    } else {
        ""
    };
    let message = format!(
        "{} is also a trigger of {names}, so it can't decide between them.{plugins}",
        quote(&trigger.text)
    );
    let finding =
        Finding::new(severity, cx.skill.file_span(trigger.span.clone()), message).against(worst);
    Some(rated.iter().fold(finding, |finding, &(_, other)| {
        let skill = cx.analysis.skill(other);
        let theirs = skill
            .parts
            .triggers
            .iter()
            .zip(cx.analysis.trigger_keys(other))
            .find(|(_, own)| *own == key);
        let span = theirs
            .map_or_else(|| skill.anchor(), |(trigger, _)| skill.file_span(trigger.span.clone()));
        finding.related(other, span, format!("`{}` claims it here", cx.label_of(other)))
    }))
}

fn severity(cx: &Context<'_>, trigger: &Trigger, other: SkillId, overlap: u8) -> Severity {
    use crate::syntax::description::TriggerKind::{Command, Listed, Quoted};
    let analysis = cx.analysis;
    let band = Band::of(overlap, &analysis.config().bands);
    // A typed command loads the skill of that name, whoever else mentions it.
    if trigger.kind == Command && analysis.resolve(cx.id, &trigger.text).is_some() {
        return Severity::Low;
    }
    let words = text::words(&trigger.text, cx.skill.language);
    let sounds_spoken = words.iter().any(|word| word.stop)
        || words.first().is_some_and(|word| text::is_action_verb(&word.stem));
    let is_phrase = trigger.kind == Listed && words.len() > 1;
    let is_request = match trigger.kind {
        Command => true,
        // Between unrelated skills, one quoted noun is a word with two uses.
        Quoted => words.len() > 1 || sounds_spoken || band > Band::Pass,
        _ => is_phrase && sounds_spoken,
    };
    let is_told_apart = band == Band::Pass
        && analysis.predictor().pair(cx.id, other).shape.is_some_and(Shape::tells_apart);
    if is_told_apart {
        return Severity::Low;
    }
    let severity = match band {
        Band::Fail | Band::Critical if is_request || is_phrase => Severity::Critical,
        _ if is_request && !excludes(cx, trigger, other) => Severity::High,
        Band::Fail | Band::Critical => Severity::Medium,
        _ if is_request || is_phrase || trigger.kind == Quoted => Severity::Medium,
        _ => Severity::Low,
    };
    if analysis.installs().needs_both_plugins(cx.id, other) { severity.lower() } else { severity }
}

/// Whether an exclusion of either skill speaks of the trigger, and so says which of them takes it.
fn excludes(cx: &Context<'_>, trigger: &Trigger, other: SkillId) -> bool {
    let asked = Stems::of(&trigger.text, cx.skill.language);
    let mut exclusions =
        cx.skill.parts.exclusions.iter().chain(&cx.analysis.skill(other).parts.exclusions);
    exclusions.any(|exclusion| {
        let excluded = Stems::of(&exclusion.text, cx.skill.language);
        let shared = asked.shared_with(&excluded);
        shared > 0 && shared == asked.len().min(excluded.len())
    })
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let mut triggers = cx.skill.parts.triggers.iter();
    let trigger = triggers.find(|trigger| cx.skill.file_span(trigger.span.clone()) == finding.span);
    let removal = trigger.zip(finding.rival).and_then(|(trigger, rival)| {
        // The skill that the phrase fits better keeps it.
        if fit(cx.skill, &trigger.text) > fit(cx.analysis.skill(rival), &trigger.text) {
            return None;
        }
        let edit = cx.reword(&edit::remove_trigger(&cx.skill.listing, &trigger.span)?)?;

        let title =
            format!("Remove {}, leaving it to {}", quote(&trigger.text), cx.label_of(rival));
        Some(Fix::new(FixKind::Wording, title, cx.id, edit))
    });
    Vec::from_iter(removal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::predict::Analysis;
    use crate::testing;

    fn analysis(other: &str) -> Analysis {
        testing::described(&[
            ("tides", "Looks up tide times. Use when user says: low tide, plan my trip, harbour."),
            ("trains", other),
        ])
    }

    #[test]
    fn matches_across_case_quotes_and_punctuation() {
        let analysis =
            analysis("Books rail tickets. Trigger with \"Plan  my trip!\" or \"next train\".");
        let [finding] = &testing::findings(&RULE, &analysis)[..] else { panic!("one finding") };
        assert!(finding.severity >= Severity::High && finding.message.contains("`trains`"));
        assert_eq!(testing::underlined(&analysis, finding), "plan my trip");

        let fixed = analysis.with_edits(&testing::fixes(&RULE, &analysis)[0].edits);
        assert_eq!(
            fixed.skill(0).listing,
            "Looks up tide times. Use when user says: low tide, harbour."
        );
        assert_eq!(testing::findings(&RULE, &fixed), []);
    }

    #[test]
    fn no_fix_gives_away_the_skills_own_subject() {
        let analysis = analysis("Books rail tickets. Trigger with \"low tide\" or \"next train\".");
        let finding = &testing::findings(&RULE, &analysis)[0];
        assert_eq!(fix(&Context::new(&analysis, 0), finding), []);
    }

    #[test]
    fn an_exclusion_is_no_claim() {
        assert_eq!(
            testing::findings(
                &RULE,
                &analysis("Books rail tickets. Do NOT activate for: low tide.")
            ),
            []
        );
    }

    #[test]
    fn a_hand_off_softens_only_the_trigger_that_it_covers() {
        let severity = |case: &str| {
            let other = format!(
                "Books rail tickets. Trigger with \"plan my trip\". Not for {case} (use tides)."
            );
            testing::findings(&RULE, &analysis(&other))[0].severity
        };
        assert!(severity("peeling bananas") >= Severity::High);
        assert_eq!(severity("planning a trip by boat"), Severity::Medium);
    }

    #[test]
    fn a_lone_keyword_is_a_hint() {
        let findings = testing::findings(
            &RULE,
            &analysis("Books rail tickets. Keywords: railway, platform, harbour."),
        );
        assert_eq!(findings.iter().map(|finding| finding.severity).collect_vec(), [Severity::Low]);
    }
}
