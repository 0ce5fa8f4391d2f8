use super::{excerpt, offer, outcomes};
use crate::base::severity::Severity;
use crate::hosts::parsing::{Flaw, Outcome};
use crate::hosts::{Host, HostSet};
use crate::library::EntryKind;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId};
use crate::syntax::frontmatter::ProblemKind::{self, *};

impl RuleId {
    pub const INVALID_YAML: Self = Self("invalid-yaml");
}

pub static RULE: Rule = Rule {
    id: RuleId::INVALID_YAML,
    summary: "The frontmatter is not valid YAML",
    severity: "critical where one of the skill's hosts fails on it; lower where they repair it",
    page: "\
When frontmatter can't be parsed, Claude Code silently loads the skill with none of its fields, or \
in a plugin leaves it out of the list. Codex, OpenCode and Copilot CLI skip it, and an upload is \
refused. Each host but Copilot CLI first tries a repair of its own, and the finding says how each \
fares with this very file. The commonest cause is a colon and a space in an unquoted description.

```yaml
description: Services bicycles. Use for: brakes, gears.     # invalid
description: \"Services bicycles. Use for: brakes, gears.\"   # valid
```

Only the first mistake is reported, and the other rules read the fields as you meant them. The fix \
quotes or indents every broken value, and leaves its words alone.",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::High),
        advice: "Mend the frontmatter.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let Some(problem) = cx.skill.frontmatter.problem.as_ref().filter(|it| !it.is_refusal()) else {
        return Vec::new();
    };
    let flaw = problem.kind.flaw();
    let what = if flaw == Flaw::NoFrontmatter {
        "Hosts won't find the frontmatter"
    } else {
        "Invalid YAML"
    };
    let cause = match &problem.kind {
        DuplicateKey(key) => DuplicateKey(excerpt(key)).to_string(),
        kind => kind.to_string(),
    };
    let mut message = format!("{what}: {cause}. {}", outcomes::sentence(cx, flaw));
    let loses_fields = |host| outcomes::of(cx, flaw, host) == Outcome::LosesFields;
    if cx.skill.manual_only() && cx.hosts().iter().any(loses_fields) {
        message.push_str(" With `disable-model-invocation` lost, the model can start it.");
    }
    vec![Finding::new(severity(cx, flaw, problem.span.start), problem.span.clone(), message)]
}

/// `at` is the place of the mistake.
fn severity(cx: &Context<'_>, flaw: Flaw, at: usize) -> Severity {
    let outcome = |host| outcomes::of(cx, flaw, host);
    let harmed = |hosts: HostSet| hosts.iter().filter(|&host| outcome(host).is_harmful()).count();
    let run = HostSet::ALL.filter(|host| host.table().parser.is_some());
    let usual =
        if harmed(run) * 2 > run.iter().count() { Severity::Critical } else { Severity::High };
    let hosts = cx.hosts();
    // A field of one host's own is written the way that host shows it.
    let field = cx.skill.frontmatter.fields.iter().rfind(|field| field.key_span.start <= at);
    let is_hosts_own = field.is_some_and(|field| {
        !Host::Spec.reads(&field.key) && hosts.iter().any(|host| host.reads(&field.key))
    });
    let is_command = cx.entry.kind() == EntryKind::Command;
    if hosts.is_empty() {
        usual
    } else if harmed(hosts) > 0 {
        // A user can still type such a command.
        if is_command { Severity::High } else { Severity::Critical }
    } else if hosts.iter().all(|host| outcome(host) == Outcome::Unknown) {
        usual.lower()
    } else if is_hosts_own || is_command || flaw == Flaw::UnindentedQuote {
        Severity::Low
    } else {
        Severity::Medium
    }
}

fn fix(cx: &Context<'_>, _: &Finding) -> Vec<Fix> {
    let frontmatter = &cx.skill.frontmatter;
    let (Some(problem), Some(repair)) =
        (&frontmatter.problem, frontmatter.repair(cx.skill.source.head()))
    else {
        return Vec::new();
    };
    offer(cx, !repair.guessed, title(&problem.kind), Some(repair.edit))
}

fn title(kind: &ProblemKind) -> &'static str {
    match kind {
        LateFence => "Move the frontmatter to the top",
        BadFence => "Write the line as `---`",
        Unclosed => "Close the frontmatter",
        Unindented | UnindentedQuote => "Indent the line",
        OddIndent => "Indent with spaces",
        MisalignedKey => "Line up the key",
        KeySpacing => "Put `: ` after the key",
        UnclosedQuote => "Close the quote",
        BadEscape => "Escape the backslash",
        _ => "Quote the value",
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::hosts::Host::{ClaudeAi, ClaudeCode, Codex, Cursor};

    const COLON: &str = "Services bicycles in a workshop. Use for: brakes and gears.";

    #[test]
    fn a_colon_is_as_loud_as_its_effect_on_the_host() {
        let text = described(COLON);
        assert_eq!(found(&text, &[]), "invalid-yaml high :");
        assert_eq!(found(&text, &[ClaudeCode]), "invalid-yaml medium :");
        assert_eq!(found(&text, &[ClaudeAi]), "invalid-yaml critical :");
        assert_eq!(found(&text, &[Cursor]), "invalid-yaml medium :");
        assert_eq!(
            message(&RULE, &text, &[ClaudeCode]),
            "Invalid YAML: a colon in an unquoted value reads as the end of a key. \
             The Agent Skills validator will reject the skill; Copilot CLI will skip the skill; \
             Claude Code will repair it."
        );
        assert_eq!(fixed(&RULE, &text, &[]), (described(&format!("\"{COLON}\"")), true));
    }

    #[test]
    fn a_form_from_the_hosts_own_documents_is_a_hint_there() {
        let text = with("argument-hint: [from] [to]");
        assert_eq!(found(&text, &[ClaudeCode]), "invalid-yaml low [");
        assert_eq!(found(&text, &[Host::CopilotCli]), "invalid-yaml critical [");
    }

    #[test]
    fn a_lost_switch_is_named() {
        let text = with("Run it once a year.\ndisable-model-invocation: true");
        assert_eq!(found(&text, &[ClaudeCode]), "invalid-yaml critical Run it once a year.");
        let message = message(&RULE, &text, &[ClaudeCode]);
        assert!(
            message.contains("every field lost. With `disable-model-invocation` lost"),
            "{message}"
        );
        assert_eq!(fixed(&RULE, &text, &[]), (text.replace("Run", "  Run"), true));
    }

    #[test]
    fn a_quote_at_the_margin_breaks_only_claude_code() {
        let text = described("\"Services bicycles in a workshop, and\nmends them.\"");
        assert_eq!(found(&text, &[ClaudeCode]), "invalid-yaml critical mends them.\"");
        assert_eq!(found(&text, &[Codex]), "invalid-yaml low mends them.\"");
    }

    #[test]
    fn half_typed_frontmatter_gives_one_finding() {
        assert_eq!(found(&file("name: demo\ndescr"), &[]), "invalid-yaml critical descr");
        assert_eq!(found(&file("name: \"de"), &[]), "invalid-yaml critical \"");
        assert_eq!(found("---\n", &[]), "invalid-yaml critical ---");
    }

    #[test]
    fn closing_the_block_is_a_guess() {
        let whole = with("license: MIT");
        assert_eq!(fixed(&RULE, &whole.replace("MIT\n---", "MIT"), &[]), (whole, false));
    }
}
