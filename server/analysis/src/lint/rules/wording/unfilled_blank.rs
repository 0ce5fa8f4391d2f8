use crate::base::severity::Severity;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::rules::{Identity, Rule, RuleId, no_fix};
use crate::syntax::description::phrases::BLANK;

impl RuleId {
    pub const UNFILLED_BLANK: Self = Self("unfilled-blank");
}

pub static RULE: Rule = Rule {
    id: RuleId::UNFILLED_BLANK,
    summary: "A blank that a quick fix left in the description is still there",
    severity: "high",
    page: "\
A quick fix only quotes what you or your users wrote. Where it has no whole phrase to quote, it adds \
the line and leaves a blank. An agent reads the blank as it stands, so replace it with a few words:

```yaml
description: >-
  Sends invoices. Do NOT activate for: [FILL-IN] (use bill-pay).
```",
    failure: None,
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let Some(start) = cx.skill.listing.find(BLANK) else { return Vec::new() };
    let span = cx.skill.file_span(start..start + BLANK.len());
    let message = "Replace this blank with the requests that you mean, in a few words.";
    vec![Finding::new(Severity::High, span, message)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn underlines_the_blank_until_it_is_filled() {
        let text = "Looks up tides. Do NOT activate for: [FILL-IN] (use swell).";
        let analysis = testing::described(&[("tides", text)]);
        assert_eq!(testing::underlined(&analysis, &testing::findings(&RULE, &analysis)[0]), BLANK);
        let filled = testing::described(&[("tides", &text.replace(BLANK, "wave heights"))]);
        assert_eq!(testing::findings(&RULE, &filled), []);
    }
}
