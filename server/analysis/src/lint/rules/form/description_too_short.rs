use unicode_normalization::UnicodeNormalization;

use crate::base::severity::Severity;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const DESCRIPTION_TOO_SHORT: Self = Self("description-too-short");
}

pub static RULE: Rule = Rule {
    id: RuleId::DESCRIPTION_TOO_SHORT,
    summary: "The description is too short to choose the skill by",
    severity: "high",
    page: "\
Under 40 characters, a description can't say both what a skill does and when to use it, so the \
model has little but the name to go on. A Chinese, Japanese or Korean character counts as three. \
`when_to_use` counts too, and a manual-only skill is not checked.

```yaml
description: Tide helper   # too short
description: Looks up tide times for a harbour. Use when someone plans a launch.
```",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::Medium),
        advice: "Say what the skill does, and when to use it.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

const LEAST: usize = 40;

/// About how many characters `text` would take in English.
fn english_length(text: &str) -> usize {
    let dense = |c| matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}');
    text.nfc().take(LEAST).map(|c| if dense(c) { 3 } else { 1 }).sum()
}

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let frontmatter = &cx.skill.frontmatter;
    let short = cx.is_offered()
        && frontmatter.problem.is_none()
        && english_length(&cx.skill.listing) < LEAST;
    let Some(description) =
        frontmatter.text("description").filter(|it| short && !it.text.is_empty())
    else {
        return Vec::new();
    };
    let message = format!(
        "The description has only {} characters, and the model chooses by it. Say what the skill does and when to use it.",
        description.text.nfc().count()
    );
    vec![Finding::new(Severity::High, description.span(), message)]
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;

    #[test]
    fn length_is_judged_as_english() {
        assert_eq!(found(&described("Tide helper"), &[]), "description-too-short high Tide helper");
        assert_eq!(found(&described("潮汐工具"), &[]), "description-too-short high 潮汐工具");
        assert_eq!(found(&described("查询港口的潮汐时间，在计划出海时使用。"), &[]), "");
    }

    #[test]
    fn when_to_use_counts_and_a_manual_skill_is_exempt() {
        assert_eq!(
            found(&described("Tide helper\nwhen_to_use: Someone plans a launch or a swim."), &[]),
            ""
        );
        assert_eq!(found(&described("Tide helper\ndisable-model-invocation: true"), &[]), "");
    }
}
