use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::rules::{Identity, Rule, RuleId};
use crate::syntax::description::edit;

impl RuleId {
    pub const FIRST_RESPONSE: Self = Self("first-response");
}

pub static RULE: Rule = Rule {
    id: RuleId::FIRST_RESPONSE,
    summary: "T4: no First response line names the skill",
    severity: super::HINT,
    page: "\
A First response line asks the agent to open by naming the skill, so that you can see when it has \
loaded. T4 passes when the line names the skill, warns when it doesn't, and fails without one. No \
host requires the line.

```yaml
description: 'Reviews a pull request. First response: \"Using pr-review.\"'
```",
    failure: None,
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let test = &cx.heuristics().first_response;
    Vec::from_iter(super::hint(cx, test, || match cx.skill.parts.first_response {
        Some(_) => format!("T4: the First response line doesn't name `{}`.", cx.skill.name),
        None => {
            "T4: no First response line, which asks the agent to announce the skill.".to_owned()
        }
    }))
}

fn fix(cx: &Context<'_>, _: &Finding) -> Vec<Fix> {
    let new = edit::add_first_response(&cx.skill.listing, &cx.skill.name);
    Vec::from_iter(cx.wording_fix("Add a First response line", &new))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn the_fix_passes_the_test() {
        let analysis = testing::described(&[("tide-tables", "Looks up tide times for a harbour.")]);
        let fixed = analysis.with_edits(&testing::fixes(&RULE, &analysis)[0].edits);
        assert_eq!(testing::findings(&RULE, &fixed), []);
    }

    #[test]
    fn no_fix_passes_the_hosts_limit() {
        assert_eq!(
            testing::fixes(&RULE, &testing::described(&[("tides", &"Tide data. ".repeat(92))])),
            []
        );
    }

    #[test]
    fn the_title_owns_up_to_english() {
        let analysis = testing::described(&[("tides", "查询港口的潮汐时间和水位高度。")]);
        assert_eq!(
            testing::fixes(&RULE, &analysis)[0].title,
            "Add a First response line (adds English text)"
        );
    }
}
