use super::affected;
use crate::base::severity::Severity;
use crate::base::span::Edit;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId};

impl RuleId {
    pub const UNREACHABLE: Self = Self("unreachable");
}

pub static RULE: Rule = Rule {
    id: RuleId::UNREACHABLE,
    summary: "Neither the model nor the user can start the skill",
    severity: "high",
    page: "\
One field keeps the model from starting a skill, and another keeps the user from it. With both, the \
host refuses each of them.

```yaml
disable-model-invocation: true
user-invocable: false
```

Keep one of the two. If other skills only read this one's text, make it a file in their folders.",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::High),
        advice: "Let the model or the user start the skill.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

const MODEL: &str = "disable-model-invocation";
const USER: &str = "user-invocable";

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let frontmatter = &cx.skill.frontmatter;
    if frontmatter.flag(MODEL) == Some(true)
        && frontmatter.flag(USER) == Some(false)
        && let Some(field) = frontmatter.field(USER)
        && let Some(hosts) = affected(cx, |host| host.reads(MODEL) && host.reads(USER))
    {
        let message = format!(
            "Nobody can start this skill in {hosts}: `{MODEL}: true` rules out the model, and \
             `{USER}: false` the user."
        );
        return vec![Finding::new(Severity::High, field.key_span.clone(), message)];
    }
    Vec::new()
}

fn fix(cx: &Context<'_>, _: &Finding) -> Vec<Fix> {
    let choices =
        [("Let the user start it", USER, "true"), ("Let the model start it", MODEL, "false")];
    let fixes = choices.into_iter().filter_map(|(title, key, value)| {
        let edit = Edit::replace(cx.skill.frontmatter.field(key)?.value_span.clone(), value);
        Some(Fix::new(FixKind::Wording, title, cx.id, edit))
    });
    fixes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::Host::{ClaudeCode, Codex};
    use crate::testing::{findings, fixes, single};

    const BOTH: &str = "---\ndescription: Ties knots.\ndisable-model-invocation: yes\nuser-invocable: false\n---\n";

    #[test]
    fn matters_where_both_fields_are_read() {
        assert_eq!(
            findings(&RULE, &single(BOTH, &[ClaudeCode, Codex]))[0].severity,
            Severity::High
        );
        assert_eq!(findings(&RULE, &single(BOTH, &[])).len(), 1);
        assert_eq!(findings(&RULE, &single(BOTH, &[Codex])), []);
    }

    #[test]
    fn either_fix_is_enough() {
        let fixes = fixes(&RULE, &single(BOTH, &[ClaudeCode]));
        assert_eq!(fixes.len(), 2);
        for fix in fixes {
            assert_eq!(findings(&RULE, &single(&fix.edits[0].1.apply(BOTH), &[ClaudeCode])), []);
        }
    }
}
