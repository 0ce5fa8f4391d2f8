use crate::base::severity::Severity;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::fixes::ownership;
use crate::lint::risks::Mode;
use crate::lint::rules::{Failure, Identity, Rule, RuleId};

impl RuleId {
    pub const NO_BOUNDARY: Self = Self("no-boundary");
}

pub static RULE: Rule = Rule {
    id: RuleId::NO_BOUNDARY,
    summary: "A skill has a close rival, and never says what it is not for",
    severity: "low",
    page: "\
A description that only lists what it covers leaves the edges to chance. Where another skill is \
close, one sentence settles the requests between them:

```yaml
description: \"Sends invoices to customers. Do NOT activate for: paying supplier bills (use bill-pay).\"
```",
    failure: Some(Failure {
        mode: Mode::F3,
        risk: None,
        advice: "Say which requests belong to each of the two skills.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    if !cx.skill.parts.negative.is_empty() {
        return Vec::new();
    }
    let closest = cx.contested().next();
    Vec::from_iter(closest.map(|rival| {
        let message =
            format!("It never says when not to use it, and `{}` is similar.", cx.label_of(rival));
        Finding::new(Severity::Low, cx.skill.anchor(), message).against(rival)
    }))
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    finding.rival.map_or_else(Vec::new, |rival| ownership::fixes(cx, rival))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn needs_a_close_rival_and_no_exclusion() {
        let tides =
            "Looks up tide times for a harbour. Use when someone asks for high or low water.";
        let found = |own: &str, other| {
            testing::findings(&RULE, &testing::described(&[("tides", own), other])).len()
        };
        assert_eq!(found(tides, ("tide-times", tides)), 1);
        assert_eq!(found(&format!("{tides} Not for weather."), ("tide-times", tides)), 0);
        assert_eq!(found(tides, ("bread", "Suggests bread recipes by flour type.")), 0);
    }
}
