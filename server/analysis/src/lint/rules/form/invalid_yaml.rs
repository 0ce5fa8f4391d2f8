use super::{excerpt, offer, outcomes};
use crate::base::severity::Severity;
use crate::hosts::Host;
use crate::hosts::parsing::{Flaw, Outcome};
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
    severity: "critical; high where most hosts repair it",
    page: "\
When frontmatter can't be parsed, Claude Code silently loads the skill with none of its fields, \
Codex and OpenCode skip it, and an upload is refused. The commonest cause is a colon and a space \
in an unquoted description. Those three hosts repair that one when it is on a single line; strict \
parsers don't.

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
    let loses_fields = |host| flaw.outcome(host) == Outcome::LosesFields;
    if cx.skill.manual_only() && cx.hosts().iter().any(loses_fields) {
        message.push_str(" With `disable-model-invocation` lost, the model can start it.");
    }
    vec![Finding::new(severity(cx, flaw), problem.span.clone(), message)]
}

fn severity(cx: &Context<'_>, flaw: Flaw) -> Severity {
    let harms = |host| flaw.outcome(host).is_harmful();
    let usual = if Host::all().filter(|&host| harms(host)).count() > 2 {
        Severity::Critical
    } else {
        Severity::High
    };
    let hosts = cx.hosts();
    if hosts.is_empty() {
        usual
    } else if hosts.iter().any(harms) {
        Severity::Critical
    } else if flaw == Flaw::UnindentedQuote {
        Severity::Low
    } else if hosts.iter().all(|host| flaw.outcome(host) == Outcome::Unknown) {
        usual.lower()
    } else {
        Severity::High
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
        assert_eq!(found(&text, &[ClaudeCode]), "invalid-yaml high :");
        assert_eq!(found(&text, &[ClaudeAi]), "invalid-yaml critical :");
        assert_eq!(found(&text, &[Cursor]), "invalid-yaml medium :");
        assert_eq!(
            message(&RULE, &text, &[ClaudeCode]),
            "Invalid YAML: a colon in an unquoted value reads as the end of a key. \
             The Agent Skills validator will reject the skill; Claude Code will repair it."
        );
        assert_eq!(fixed(&RULE, &text, &[]), (described(&format!("\"{COLON}\"")), true));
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
