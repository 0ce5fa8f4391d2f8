use crate::context::Context;
use crate::finding::Finding;
use crate::hosts::Host;
use crate::hosts::discovery::{SKILL_FILE, is_skill_file};
use crate::install::paths;
use crate::rules::{Rule, no_fix};
use crate::severity::Severity;

pub static RULE: Rule = Rule {
    id: "file-name",
    summary: "The file isn't spelt `SKILL.md`",
    severity: "high",
    page: "\
Hosts look for `SKILL.md`, in capitals. `skill.md` works on macOS and Windows, whose disks ignore \
case, and then goes missing on Linux, in containers and in CI.

Rename it through Git, so that the change of case is recorded:

```sh
git mv skill.md SKILL.md
```",
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let name = paths::name(&cx.entry.path);
    if name == SKILL_FILE || !is_skill_file(name) {
        return Vec::new();
    }
    let hosts = cx.hosts();
    let who = if hosts.contains(Host::ClaudeCode) { "Claude Code won't" } else { "a host may not" };
    let message = format!(
        "This file is called `{name}`, so {who} find it where case matters, as on Linux. \
         Rename it to `{SKILL_FILE}`."
    );
    vec![Finding::new(Severity::High, cx.skill.name_span(), message)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{rules::placement::placed, testing};

    #[test]
    fn any_other_case_is_reported() {
        let found = |path| testing::findings(&RULE, &placed(&[(path, "Tides.")], None, &[]));
        assert_eq!(found("tides/SKILL.md"), []);
        assert!(found("tides/SKILL.MD")[0].message.contains("`SKILL.MD`, so a host may not"));
        assert!(found(".claude/skills/tides/skill.md")[0].message.contains("Claude Code won't"));
    }
}
