use itertools::Itertools;

use crate::base::prose::quote;
use crate::base::severity::Severity;
use crate::base::text::{Language, is_action_verb, word_count, words};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId};
use crate::predict::rarity;
use crate::syntax::description::phrases::is_generic;
use crate::syntax::description::{Trigger, TriggerKind, edit};
use crate::syntax::skill::{Skill, Stems};

impl RuleId {
    pub const GENERIC_TRIGGER: Self = Self("generic-trigger");
}

pub static RULE: Rule = Rule {
    id: RuleId::GENERIC_TRIGGER,
    summary: "A trigger phrase could be said in any conversation",
    severity: "medium; low for a longer phrase among specific ones; high for a claim to every request",
    page: "\
People say \"help\" and \"tell me more\" about everything, so a skill that claims such a phrase \
loads in conversations that have nothing to do with it.

```yaml
# Loads for any update
description: \"Reports on the hives. Use when user says: give me an update, any news.\"
# Loads for its own
description: \"Reports on the hives. Use when user says: give me a hive update, any news on the bees.\"
```

Add a word that ties the phrase to the skill's subject, or remove it. A phrase that shares a word \
with the skill's name is left alone.

A description that asks to load \"for any task\" takes requests from every other skill. Rules that \
always apply belong in the project's instructions, such as `CLAUDE.md` or `AGENTS.md`.",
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

/// The rarity up to which a verb is in descriptions of every kind.
const COMMON_VERB: f32 = 0.4;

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
    let phrases = generic.iter().unique_by(|trigger| &trigger.text).map(finding);
    claim_to_everything(cx).into_iter().chain(phrases).collect()
}

/// A router is meant to load first, and a skill with no rival takes nothing from another.
fn claim_to_everything(cx: &Context<'_>) -> Option<Finding> {
    let skill = cx.skill;
    let span = skill.parts.claim_to_everything.clone()?;
    let is_harmful = !skill.parts.is_router && !cx.rivals().is_empty();
    let message = format!(
        "{} claims every request, so this skill competes with all the others. Say what it is for, \
         or move it to the project's instructions.",
        quote(&skill.listing[span.clone()])
    );
    let severity = if is_harmful { Severity::High } else { Severity::Low };
    Some(Finding::new(severity, skill.file_span(span), message))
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
    is_said()
        && !trigger.text.ends_with('…')
        && (is_generic(&trigger.text) || (is_bare_verb(trigger) && has_bare_verbs(skill)))
        && stems(&trigger.text).shared_with(&stems(&skill.name)) == 0
}

/// A verb of everyday work with no object, such as "fix".
fn is_bare_verb(trigger: &Trigger) -> bool {
    let [word] = &words(&trigger.text, Language::English)[..] else { return false };
    is_action_verb(&word.stem) && rarity(&word.stem) <= COMMON_VERB
}

/// One such verb is often the skill's own job. Several claim work of any kind.
fn has_bare_verbs(skill: &Skill) -> bool {
    skill.parts.triggers.iter().filter(|trigger| is_bare_verb(trigger)).count() > 2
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
    fn a_claim_to_every_request_is_high_among_rivals() {
        let greedy = ("manners", "Sets the tone. Always use this skill for any request.");
        let analysis = testing::described(&[greedy, ("hives", "Reports on hives.")]);
        let finding = &testing::findings(&RULE, &analysis)[0];
        assert_eq!(
            (testing::underlined(&analysis, finding), finding.severity),
            ("any request", Severity::High)
        );
        assert_eq!(found(greedy.0, greedy.1), [("any request".into(), Severity::Low)]);
    }

    #[test]
    fn several_bare_verbs_claim_any_work() {
        let found = |verbs: &str| {
            found("hives", &format!("Reports on hives. Triggers: {verbs}, mite count.")).len()
        };
        assert_eq!([found("review"), found("review, build, write")], [0, 3]);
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
