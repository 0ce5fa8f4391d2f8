use crate::base::severity::Severity;
use crate::hosts::discovery::{SKILL_FILE, is_skill_file};
use crate::library::paths;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const FILE_NAME: Self = Self("file-name");
}

pub static RULE: Rule = Rule {
    id: RuleId::FILE_NAME,
    summary: "The file isn't spelt `SKILL.md`",
    severity: "high",
    page: "\
Hosts look for `SKILL.md`, in capitals. `skill.md` works on macOS and Windows, whose disks ignore \
case, and then goes missing on Linux, in containers and in CI.

Rename it through Git, so that the change of case is recorded:

```sh
git mv skill.md SKILL.md
```",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::High),
        advice: "Put a readable SKILL.md where the host looks.",
    }),
    identity: Identity::Skill,
    needs_file: true,
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let name = paths::name(&cx.entry.path);
    if name == SKILL_FILE || !is_skill_file(name) {
        return Vec::new();
    }
    let host = cx.hosts().main();
    let was_run = host.table().version.is_some();
    let who = if was_run { format!("{host} won't") } else { "a host may not".to_owned() };
    let message = format!(
        "This file is called `{name}`, so {who} find it where case matters, as on Linux. \
         Rename it to `{SKILL_FILE}`."
    );
    vec![Finding::new(Severity::High, cx.skill.name_span(), message)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::rules::placement::placed;
    use crate::testing;

    #[test]
    fn any_other_case_is_reported() {
        let found = |path| testing::findings(&RULE, &placed(&[(path, "Tides.")], None, &[]));
        assert_eq!(found("tides/SKILL.md"), []);
        assert!(found("tides/SKILL.MD")[0].message.contains("`SKILL.MD`, so a host may not"));
        assert!(found(".claude/skills/tides/skill.md")[0].message.contains("Claude Code won't"));
    }
}
