use crate::context::Context;
use crate::finding::{Finding, Fix};
use crate::fixes::exclusion;
use crate::rules::Rule;
use crate::severity::Severity;

pub static RULE: Rule = Rule {
    id: "no-boundary",
    summary: "A skill has a close rival, and never says what it is not for",
    severity: "low",
    page: "\
A description that only lists what it covers leaves the edges to chance. Where another skill is \
close, one sentence settles the requests between them:

```yaml
description: Sends invoices to customers. Do NOT activate for: paying supplier bills (use bill-pay).
```",
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let closest = cx.contested().next().filter(|_| cx.skill.parts.negative.is_empty());
    Vec::from_iter(closest.map(|rival| {
        let message = format!("No exclusions, and `{}` is close.", cx.name_of(rival));
        Finding::new(Severity::Low, cx.skill.anchor(), message).against(rival)
    }))
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    finding.rival.map_or_else(Vec::new, |rival| exclusion::against_rival(cx, rival))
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
