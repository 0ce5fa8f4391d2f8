use crate::base::prose::and_list;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::rules::{Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const SPECIFICITY: Self = Self("specificity");
}

pub static RULE: Rule = Rule {
    id: RuleId::SPECIFICITY,
    summary: "T2: the description gives little to match on",
    severity: super::HINT,
    page: "\
T2 gives two points each for nouns of the skill's domain, five or more trigger phrases and a First \
response line, and one each for three or more sentences and a verb that names the job. Seven \
passes, four warns, and less fails. Only English is judged.

Most descriptions that work fall short of seven, so read it as a list of what could be added.",
    failure: Some(super::MISS),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let test = &cx.heuristics().specificity;
    Vec::from_iter(super::hint(cx, test, || {
        format!(
            "T2: {} for detail; aim for 7. It would gain from having {}.",
            test.reason,
            and_list(&test.lacks)
        )
    }))
}
