use super::affected;
use crate::base::severity::Severity;
use crate::base::span::Edit;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId};

impl RuleId {
    pub const ACCIDENTAL_COMMAND: Self = Self("accidental-command");
}

pub static RULE: Rule = Rule {
    id: RuleId::ACCIDENTAL_COMMAND,
    summary: "Code or an example in the body reads as a shell command to run",
    severity: "high; medium with no clue about the host",
    page: "\
As it loads a skill, Claude Code runs each ``!`command` `` that follows white space, in code blocks \
too. If the command fails or isn't allowed, the skill doesn't load.

```markdown
Mark a strong move as `Nf3 !` and a weak one as `Nf3 ?`.
```

Claude Code 2.1.100 runs \"and a weak one as\". 2.1.358 passes over inline code like this, unless it \
spans two lines or follows double backticks on its line. Both run an example of a command that is \
shown in double backticks, or in a code block that holds a sample skill.

The fix puts a space after the `!` that ends some code. Move an example to a bundled file, which is \
read as it is. A command anywhere else is taken to be meant.",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::Medium),
        advice: "Keep `!` apart from the backtick after it.",
    }),
    identity: Identity::Phrase,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let commands = &cx.skill.body.expansions.commands;
    if commands.is_empty() {
        return Vec::new();
    }
    let Some(hosts) = affected(cx, |host| host.table().runs_commands) else { return Vec::new() };
    let severity = if cx.hosts().is_empty() { Severity::Medium } else { Severity::High };
    let findings = commands.iter().map(|command| {
        let message = if command.closes_code {
            format!(
                "This code ends in a space and `!`, so some releases of {hosts} run the text up to \
                 the next backtick as a shell command, and the skill fails to load."
            )
        } else {
            format!(
                "{hosts} will run this example as it loads the skill, and won't load the skill if \
                 the command fails or isn't allowed. Move the example to a bundled file."
            )
        };
        Finding::new(severity, command.span.clone(), message)
    });
    findings.collect()
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let mut commands = cx.skill.body.expansions.commands.iter();
    if !commands.any(|command| command.span == finding.span && command.closes_code) {
        return Vec::new();
    }
    let edit = Edit::insert(finding.span.start + 1, " ");
    vec![Fix::new(FixKind::Wording, "Put a space after the `!`", cx.id, edit)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::Host::{ClaudeCode, Codex};
    use crate::testing::{findings, fixes, single};

    fn file(body: &str) -> String {
        format!("---\ndescription: Pairs players.\n---\n{body}\n")
    }

    #[test]
    fn code_that_ends_in_a_bang_gets_a_space() {
        for body in ["Mark `Nf3 !` or `Nf3 ?`.", "```js\nsay(`Mate !`, `${who}`)\n```"] {
            let text = file(body);
            let analysis = single(&text, &[ClaudeCode]);
            assert_eq!(findings(&RULE, &analysis)[0].severity, Severity::High);
            let fixed = fixes(&RULE, &analysis)[0].edits[0].1.apply(&text);
            assert_eq!(fixed, text.replace(" !`", " ! `"));
            assert_eq!(findings(&RULE, &single(&fixed, &[ClaudeCode])), []);
            assert_eq!(findings(&RULE, &single(&text, &[Codex])), []);
        }
    }

    #[test]
    fn an_example_is_run_too() {
        for body in [
            "Write `` !`date` `` for the date.",
            "```markdown\n---\nname: today\n---\nIt is !`date`.\n```",
            "````md\n---\nname: today\n---\n```!\ndate\n```\n````",
        ] {
            let analysis = single(&file(body), &[ClaudeCode]);
            assert!(findings(&RULE, &analysis)[0].message.contains("this example"), "{body}");
            assert_eq!(fixes(&RULE, &analysis), []);
        }
    }

    #[test]
    fn a_meant_command_and_plain_code_are_left_alone() {
        for body in [
            "Today is !`date +%F`, and `Nf3!` is strong, as is `Qh7!!`.",
            "```diff\n!`git diff`\n```",
            "```!\ndate\n```",
            "The last is `Nf3 !`.",
        ] {
            assert_eq!(findings(&RULE, &single(&file(body), &[ClaudeCode])), [], "{body}");
        }
    }
}
