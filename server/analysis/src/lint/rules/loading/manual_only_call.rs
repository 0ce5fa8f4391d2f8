use super::affected;
use crate::base::severity::Severity;
use crate::base::span::Phrase;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::rules::{Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const MANUAL_ONLY_CALL: Self = Self("manual-only-call");
}

pub static RULE: Rule = Rule {
    id: RuleId::MANUAL_ONLY_CALL,
    summary: "A step tells the model to start a skill that only the user can start",
    severity: "medium",
    page: "\
A host refuses the model's call of a skill that has `disable-model-invocation: true`, even when \
another skill asks for it. The work stops there, or goes on without that step.

```markdown
2. Run the /seed-order skill with that total.
```

Have the step ask the user to type the command, or take the field out of the other skill. The rule \
reads English steps such as \"run\", \"invoke\" or \"call\" and a name. It passes over code blocks, \
quotations, and steps that speak of the user.",
    failure: None,
    identity: Identity::Phrase,
    needs_file: false,
    check,
    fix: no_fix,
};

const FIELD: &str = "disable-model-invocation";

fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.skill.body.calls.iter().filter_map(|call| refused(cx, call)).collect()
}

fn refused(cx: &Context<'_>, call: &Phrase) -> Option<Finding> {
    let id = cx.analysis.resolve(cx.id, &call.text)?;
    let callee = cx.analysis.entry(id);
    let is_another_plugins = call.text.split_once(':').is_some_and(|(prefix, _)| {
        callee.place.plugin.is_some() && callee.place.plugins().all(|plugin| plugin != prefix)
    });
    if !callee.skill.manual_only() || callee.skill.name == cx.skill.name || is_another_plugins {
        return None;
    }
    let hosts = affected(cx, |host| host.reads(FIELD))?;
    let name = &call.text;
    let message = format!(
        "The model can't start `{name}`: it has `{FIELD}: true`, so {hosts} will refuse the call. \
         Have this step ask the user to type `/{name}`."
    );
    let field = callee.skill.frontmatter.field(FIELD)?.key_span.clone();
    let finding = Finding::new(Severity::Medium, call.span.clone(), message);
    Some(finding.related(id, field, "Only the user can start this skill"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::Host::{self, ClaudeCode, Codex};
    use crate::library::config::Config;
    use crate::testing::{analysis_of, entry, findings, underlined};

    fn found(body: &str, is_manual: bool, host: Host) -> Vec<String> {
        let caller = format!("---\ndescription: Totals rainfall.\n---\n{body}\n");
        let callee = format!("---\ndescription: Orders seeds.\n{FIELD}: {is_manual}\n---\n");
        let entries = vec![
            entry("rain/SKILL.md", &caller, &[host]),
            entry("seed-order/SKILL.md", &callee, &[host]),
        ];
        let analysis = analysis_of(entries, Config::default());
        findings(&RULE, &analysis).iter().map(|it| underlined(&analysis, it).to_owned()).collect()
    }

    #[test]
    fn finds_a_step_for_the_model() {
        for step in [
            "2. Run the /seed-order skill with that total.",
            "Total it, then invoke `/seed-order 12`.",
            "**Order:** Call the seed-order skill.\n\nRun `seed-order` again.",
            "Invoke `Skill(skill: \"seed-order\")`.",
        ] {
            assert_eq!(found(step, true, ClaudeCode), ["seed-order"], "{step}");
            assert!(
                found(step, false, ClaudeCode).is_empty() && found(step, true, Codex).is_empty()
            );
        }
    }

    #[test]
    fn passes_over_what_is_no_step_for_the_model() {
        for text in [
            "Ask the user to run /seed-order.",
            "Tell them:\n\n- Rest.\n- Run /seed-order.",
            "Never total it and\nrun /seed-order.",
            "End with \"Done. Run /seed-order next.\"",
            "> Run /seed-order.",
            "## Next steps\n\nRun /seed-order.",
            "```\nRun /seed-order.\n```",
            "Run /seed-order/plan.sh first.",
            "Seeds are the business of `seed-order`.",
        ] {
            assert!(found(text, true, ClaudeCode).is_empty(), "{text}");
        }
    }
}
