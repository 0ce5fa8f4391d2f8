use itertools::Itertools;

use crate::base::prose::{and_list, count};
use crate::base::severity::Severity;
use crate::hosts::listing::Listing;
use crate::library::Budget;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::Mode;
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const LISTING_BUDGET: Self = Self("listing-budget");
}

pub static RULE: Rule = Rule {
    id: RuleId::LISTING_BUDGET,
    summary: "Together, the descriptions overflow the host's list of skills",
    severity: "medium, once for each install set",
    page: "\
A host gives all its skills' names and descriptions a fixed share of the model's context. Past \
that, some skills lose their descriptions, and then rarely fire, however well they are written.

| Host | Room, in characters | Past it |
|---|---|---|
| Claude Code | 8,000 with a 200,000-token context | The least used skills are listed by name alone |
| Codex | about 16,000 with a 200,000-token context | Every description is shortened, then skills are left out |
| VS Code | 15,000 | Later skills are listed by name alone |

An install set is a project's skill folders, or one plugin. The finding is on the set's first \
skill. Shorten the longest descriptions, split a plugin, or set `disable-model-invocation: true` \
on skills that you only start by hand.",
    failure: Some(Failure { mode: Mode::F1, risk: None, advice: "Shorten the longest descriptions, or install fewer skills together." }),
    identity: Identity::Library,
    needs_file: false,
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let budgets = cx.analysis.installs().budgets().iter();
    let mut over =
        budgets.filter(|budget| budget.anchor == cx.id && budget.overflows()).collect_vec();
    // One finding for a set that overflows in several hosts: the host where it is worst.
    over.sort_by(|a, b| (b.used * a.limit).cmp(&(a.used * b.limit)));
    over.into_iter()
        .unique_by(|budget| &budget.set)
        .filter_map(|budget| finding(cx, budget))
        .collect()
}

fn finding(cx: &Context<'_>, budget: &Budget) -> Option<Finding> {
    let Budget { host, set, .. } = budget;
    let total = Listing::of(*host).total?;
    let installed = match budget.installed {
        0 => String::new(),
        installed => format!(" and {}", count(installed, "installed skill")),
    };
    let longest = budget
        .largest
        .iter()
        .map(|&(id, size)| format!("`{}` ({})", cx.name_of(id), grouped(size)));
    let message = format!(
        "Listing the {} of {set}{installed} takes {} characters. {host} has room for about {} {}, and {}. \
         The longest descriptions: {}.",
        count(budget.skills - budget.installed, "skill"),
        grouped(budget.used),
        grouped(budget.limit),
        total.assumption,
        total.overflow,
        and_list(longest),
    );
    let finding = Finding::new(Severity::Medium, cx.skill.anchor(), message);
    Some(budget.largest.iter().fold(finding, |finding, &(id, size)| {
        finding.related(id, cx.analysis.skill(id).anchor(), format!("{} characters", grouped(size)))
    }))
}

/// 8609 as "8,609".
fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::rules::placement::placed;

    /// The findings on all of `skills` skills with descriptions of about 1,000 characters.
    fn found(folder: &str, skills: usize) -> Vec<String> {
        let file = |n| (format!("{folder}/s{n}/SKILL.md"), "é".repeat(980 + n));
        let files = (0..skills).map(file).collect_vec();
        let files = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect_vec();
        let analysis = placed(&files, None, &[]);
        let findings = analysis.ids().flat_map(|id| RULE.findings(&Context::new(&analysis, id)));
        findings.map(|finding| finding.message).collect()
    }

    #[test]
    fn an_overflow_is_reported_once_with_the_longest_descriptions() {
        assert_eq!(
            found(".claude/skills", 9),
            [
                "Listing the 9 skills of `.claude/skills` takes 8,919 characters. Claude Code has room \
              for about 8,000 with a 200,000-token context, and will list the least used skills by \
              name alone. The longest descriptions: `s8` (988), `s7` (987) and `s6` (986)."
            ]
        );
    }

    #[test]
    fn needs_a_host_with_a_limit_and_a_set_past_it() {
        assert!(found(".claude/skills", 8).is_empty());
        assert!(found(".gemini/skills", 20).is_empty());
        assert!(found("skills", 20).is_empty());
    }
}
