use crate::base::prose::and_list;
use crate::base::severity::Severity;
use crate::hosts::Host;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::Mode;
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const INVOCATION_MISMATCH: Self = Self("invocation-mismatch");
}

pub static RULE: Rule = Rule {
    id: RuleId::INVOCATION_MISMATCH,
    summary: "A skill is meant to be manual-only, and one of its hosts can still start it",
    severity: "medium; low where only Codex's switch is set",
    page: "\
Hosts have no common switch for a skill that only a user may start. Claude Code, Copilot CLI, \
VS Code and Cursor read `disable-model-invocation: true`. Gemini CLI and OpenCode have no such \
field. Codex reads `agents/openai.yaml`, in the skill's folder:

```yaml
policy:
  allow_implicit_invocation: false
```

Set both switches for a skill that ships to both kinds of host. If the difference is meant, \
silence the finding.",
    failure: Some(Failure {
        mode: Mode::F2,
        risk: None,
        advice: "Set each host's own switch for a manual-only skill.",
    }),
    identity: Identity::Skill,
    needs_file: true,
    check,
    fix: no_fix,
};

const FIELD: &str = "disable-model-invocation";

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let starters =
        cx.hosts().filter(|host| !cx.entry.is_manual_on(host) && !host.table().validates);
    if starters.is_empty() || !cx.entry.is_manual_on(Host::Spec) {
        return Vec::new();
    }
    let names = and_list(starters.iter());
    let field = if cx.skill.manual_only() { cx.skill.frontmatter.field(FIELD) } else { None };
    let Some(field) = field else {
        // A side file that none of the skill's own hosts reads says nothing about them.
        let heeders = cx.hosts().filter(|host| cx.entry.is_manual_on(host));
        if heeders.is_empty() || !starters.iter().any(|host| host.reads(FIELD)) {
            return Vec::new();
        }
        let message = format!(
            "This skill is manual-only in {}, but {names} can start it unasked. Add `{FIELD}: true` \
             if that isn't meant.",
            and_list(heeders.iter())
        );
        return vec![Finding::new(Severity::Low, cx.skill.name_span(), message)];
    };
    let switches = starters.iter().filter_map(|host| {
        let switch = host.table().manual_switch.as_ref()?;
        Some(format!(
            " {host}'s switch is `{}` in `{}`, beside this file.",
            switch.setting, switch.file
        ))
    });
    let message = format!(
        "{names} will ignore `{FIELD}`, and can start this skill unasked.{}",
        switches.collect::<String>()
    );
    vec![Finding::new(Severity::Medium, field.key_span.clone(), message)]
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::hosts::Host::{ClaudeCode, Codex};
    use crate::library::Place;
    use crate::testing;

    fn found(field: bool, side_file: bool, hosts: &[Host]) -> Option<Severity> {
        let text = format!("---\nname: demo\ndescription: Tides.\n{FIELD}: {field}\n---\n");
        let mut entry = testing::entry("demo/SKILL.md", &text, hosts);
        entry.place = Arc::new(Place { manual_only: side_file, ..(*entry.place).clone() });
        let analysis = testing::analysis_of(vec![entry], Default::default());
        testing::findings(&RULE, &analysis).first().map(|finding| finding.severity)
    }

    #[test]
    fn each_of_the_skills_hosts_needs_its_own_switch() {
        assert_eq!(found(true, false, &[Codex]), Some(Severity::Medium));
        assert_eq!(found(true, false, &[ClaudeCode, Codex]), Some(Severity::Medium));
        assert_eq!(found(false, true, &[ClaudeCode, Codex]), Some(Severity::Low));
        assert_eq!(found(true, true, &[ClaudeCode, Codex]), None);
        assert_eq!(found(true, false, &[ClaudeCode]), None);
        assert_eq!(found(false, true, &[ClaudeCode]), None);
        assert_eq!(found(true, false, &[]), None);
    }
}
