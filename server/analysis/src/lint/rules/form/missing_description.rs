use super::{lacks, outcomes};
use crate::base::severity::Severity;
use crate::hosts::parsing::{Flaw, Outcome};
use crate::library::EntryKind;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const MISSING_DESCRIPTION: Self = Self("missing-description");
}

pub static RULE: Rule = Rule {
    id: RuleId::MISSING_DESCRIPTION,
    summary: "The description is absent or empty",
    severity: "critical; low where the host can do without it",
    page: "\
An agent chooses a skill by its name and description, and reads the body only afterwards. Most \
hosts skip a skill that has no description. Claude Code shows the model the body's first \
line instead, which seldom says when to use the skill; that matters little if the skill is \
manual-only or has `when_to_use`, or for a command. It leaves a plugin's skill out of the list.

Say what the skill does, then when to use it:

```yaml
description: Looks up tide times for a harbour. Use when someone plans a launch.
```",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::High),
        advice: "Mend the frontmatter.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let Some(span) = lacks(cx, "description") else { return Vec::new() };
    let loads =
        outcomes::judges(cx).iter().all(|it| Flaw::NoDescription.outcome(it) == Outcome::UsesBody);
    let is_command = cx.entry.kind() == EntryKind::Command;
    let needless =
        is_command || (loads && (cx.entry.manual_only() || !cx.skill.listing.trim().is_empty()));
    let severity = if needless { Severity::Low } else { Severity::Critical };
    let what = if is_command { "command" } else { "skill" };
    let effect = outcomes::sentence(cx, Flaw::NoDescription);
    let message = format!("The {what} has no description. {effect}");
    vec![Finding::new(severity, span, message)]
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::hosts::Host::{ClaudeCode, Codex};

    #[test]
    fn absent_and_empty_are_alike() {
        assert_eq!(found(&file("name: demo"), &[]), "missing-description critical ---");
        for empty in ["", "''", ">", "~", "# TODO"] {
            assert_eq!(found(&described(empty), &[]), "missing-description critical description");
        }
        assert_eq!(
            message(&RULE, &file("name: demo"), &[Codex]),
            "The skill has no description. Codex will skip the skill."
        );
    }

    #[test]
    fn claude_code_needs_none_for_a_manual_skill() {
        let text = file("name: demo\ndisable-model-invocation: true");
        assert_eq!(found(&text, &[ClaudeCode]), "missing-description low ---");
        assert_eq!(found(&text, &[]), "missing-description critical ---");
    }
}
