use super::{lacks, names, outcomes};
use crate::hosts::parsing::Flaw;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::rules::{Identity, Rule, RuleId};

impl RuleId {
    pub const MISSING_NAME: Self = Self("missing-name");
}

pub static RULE: Rule = Rule {
    id: RuleId::MISSING_NAME,
    summary: "The name is absent or empty",
    severity: "high; low where the host doesn't care",
    page: "\
The Agent Skills spec requires a `name`. Gemini CLI, VS Code, Cursor and OpenCode need one, and an \
upload is refused without it. Claude Code, Codex and Copilot CLI use the folder's name instead.

```yaml
name: tide-tables   # in tide-tables/SKILL.md
```

The fix adds the folder's name, which is what the skill was already called wherever it loaded.",
    failure: None,
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let Some(span) = lacks(cx, "name") else { return Vec::new() };
    let message = format!("The skill has no name. {}", outcomes::sentence(cx, Flaw::NoName));
    vec![Finding::new(outcomes::severity(cx, Flaw::NoName), span, message)]
}

fn fix(cx: &Context<'_>, _: &Finding) -> Vec<Fix> {
    let folder = &cx.skill.folder;
    let Some(name) = names::slug(folder) else { return Vec::new() };
    names::rename(cx, &name, names::same(&name, folder) && !names::is_checkout(cx))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::hosts::Host::{ClaudeCode, Codex, GeminiCli};

    #[test]
    fn it_is_loud_only_where_a_name_is_needed() {
        let text = file(GOOD);
        assert_eq!(found(&text, &[]), "missing-name high ---");
        assert_eq!(found(&text, &[Codex, GeminiCli]), "missing-name high ---");
        assert_eq!(found(&text, &[ClaudeCode]), "missing-name low ---");
        assert_eq!(fixed(&RULE, &text, &[]), (file(&format!("name: demo\n{GOOD}")), true));
    }
}
