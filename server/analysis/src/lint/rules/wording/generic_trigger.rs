use itertools::Itertools;

use crate::base::prose::quote;
use crate::base::severity::Severity;
use crate::base::text::word_count;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId};
use crate::syntax::description::phrases::is_generic;
use crate::syntax::description::{Trigger, TriggerKind, edit};
use crate::syntax::skill::{Skill, Stems};

impl RuleId {
    pub const GENERIC_TRIGGER: Self = Self("generic-trigger");
}

pub static RULE: Rule = Rule {
    id: RuleId::GENERIC_TRIGGER,
    summary: "A trigger phrase could be said in any conversation",
    severity: "medium; low for a longer phrase among specific ones",
    page: "\
People say \"help\" and \"tell me more\" about everything, so a skill that claims such a phrase \
loads in conversations that have nothing to do with it.

```yaml
# Loads for any update
description: Reports on the hives. Use when user says: give me an update, any news.
# Loads for its own
description: Reports on the hives. Use when user says: give me a hive update, any news on the bees.
```

Add a word that ties the phrase to the skill's subject, or remove it. A phrase that shares a word \
with the skill's name is left alone.",
    failure: Some(Failure {
        mode: Mode::F2,
        risk: Some(Level::Medium),
        advice: "Tie each everyday phrase to the skill's subject.",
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
    let skill = cx.skill;
    let generic: Vec<&Trigger> =
        skill.parts.triggers.iter().filter(|t| is_too_common(skill, t)).collect();
    let are_most = 2 * generic.len() >= skill.parts.triggers.len();
    let finding = |trigger: &&Trigger| {
        let is_bare = word_count(&trigger.text) <= 2;
        let message = format!(
            "{} comes up in conversations about anything, so it can load this skill by mistake. Add a word that ties it to the skill's subject.",
            quote(&trigger.text)
        );
        let severity = if are_most || is_bare { Severity::Medium } else { Severity::Low };
        Finding::new(severity, skill.file_span(trigger.span.clone()), message)
    };
    generic.iter().unique_by(|trigger| &trigger.text).map(finding).collect()
}

fn is_too_common(skill: &Skill, trigger: &Trigger) -> bool {
    // Unquoted words are surely a user's own only in a list after a colon.
    let is_said = || match trigger.kind {
        TriggerKind::Quoted => {
            !skill.listing[trigger.span.end..].starts_with("..") && !is_named_thing(skill, trigger)
        }
        TriggerKind::Listed => skill.parts.occasions.iter().any(|clause| {
            clause.contains(&trigger.span.start)
                && skill.listing[clause.start..trigger.span.start].contains([':', '：'])
        }),
        TriggerKind::Clause | TriggerKind::Command => false,
    };
    let stems = |text: &str| Stems::of(text, skill.language);
    is_generic(&trigger.text)
        && !trigger.text.ends_with('…')
        && is_said()
        && stems(&trigger.text).shared_with(&stems(&skill.name)) == 0
}

/// Is the quotation a term inside a sentence, as in `write an "about me"`?
fn is_named_thing(skill: &Skill, trigger: &Trigger) -> bool {
    let mut before = skill.listing[..trigger.span.start].split_whitespace().rev();
    let previous = before.nth(1).unwrap_or_default();
    let is_saying = matches!(previous, "saying" | "asking" | "typing" | "mentioning" | "including");
    matches!(previous, "a" | "an" | "the") || (previous.ends_with("ing") && !is_saying)
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let mut triggers = cx.skill.parts.triggers.iter();
    let trigger = triggers.find(|trigger| cx.skill.file_span(trigger.span.clone()) == finding.span);
    Vec::from_iter(trigger.and_then(|trigger| {
        let edit = cx.reword(&edit::remove_trigger(&cx.skill.listing, &trigger.span)?)?;
        Some(Fix::new(FixKind::Wording, format!("Remove {}", quote(&trigger.text)), cx.id, edit))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    fn found(name: &str, description: &str) -> Vec<(String, Severity)> {
        let analysis = testing::described(&[(name, description)]);
        let findings = testing::findings(&RULE, &analysis);
        findings
            .iter()
            .map(|f| (testing::underlined(&analysis, f).to_owned(), f.severity))
            .collect()
    }

    #[test]
    fn underlines_each_everyday_phrase() {
        let description = "Reports on hives. Use when user says: hive report, mite count, swarm \
                           check, help, tell me more.";
        assert_eq!(
            found("hives", description),
            [("help".into(), Severity::Medium), ("tell me more".into(), Severity::Low)]
        );
    }

    #[test]
    fn leaves_alone_the_skills_own_subject_and_openings() {
        assert_eq!(found("bios", "Use when asked to write an 'about me'."), []);
        assert_eq!(found("news-digest", "Sums up headlines. Use when asked 'any news'."), []);
        assert_eq!(
            found("hives", "Plans hives. Use when asked 'how should we...' about bees."),
            []
        );
    }

    #[test]
    fn the_fix_removes_the_phrase() {
        let analysis = testing::described(&[(
            "hives",
            "Reports on hives. Use when user says: help, mite count.",
        )]);
        let fix = &testing::fixes(&RULE, &analysis)[0];
        assert_eq!(
            analysis.with_edits(&fix.edits).skill(0).listing,
            "Reports on hives. Use when user says: mite count."
        );
    }
}
