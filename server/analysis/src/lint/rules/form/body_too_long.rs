use crate::base::severity::Severity;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::Mode;
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const BODY_TOO_LONG: Self = Self("body-too-long");
}

pub static RULE: Rule = Rule {
    id: RuleId::BODY_TOO_LONG,
    summary: "The body is over 500 lines",
    severity: "low",
    page: "\
The whole body enters the model's context each time the skill loads, and Claude Code restores only \
its first 5,000 tokens after compacting a conversation. The Agent Skills spec advises under 500 \
lines.

Keep the steps and standing rules in `SKILL.md`. Move reference material into files beside it, and \
say when to read each:

```markdown
For the table of harbour codes, read references/harbours.md.
```",
    failure: Some(Failure {
        mode: Mode::F5,
        risk: None,
        advice: "Move reference material into bundled files.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

const MOST_LINES: usize = 500;

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let lines = cx.skill.body.lines;
    if lines <= MOST_LINES {
        return Vec::new();
    }
    let frontmatter = &cx.skill.frontmatter;
    let fence = frontmatter
        .block
        .as_ref()
        .map_or(0..0, |block| frontmatter.yaml.end.min(block.end)..block.end);
    let message = format!(
        "The body has {lines} lines, and all of them load with the skill. Keep it under {MOST_LINES}: move reference material into other files."
    );
    vec![Finding::new(Severity::Low, fence, message)]
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;

    #[test]
    fn the_limit_is_500_lines() {
        let text = |lines| format!("---\nname: demo\n{GOOD}\n---\n{}", "Step.\n".repeat(lines));
        assert_eq!(found(&text(500), &[]), "");
        assert_eq!(found(&text(501), &[]), "body-too-long low ---");
    }
}
