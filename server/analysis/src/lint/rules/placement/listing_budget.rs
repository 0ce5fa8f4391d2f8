use itertools::Itertools;

use crate::base::prose::{and_list, count, grouped};
use crate::base::severity::Severity;
use crate::hosts::listing::Overflow;
use crate::library::{Budget, SkillId};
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
    severity: "medium, once for each project or plugin",
    page: "\
A host gives all its skills' names and descriptions a fixed share of the model's context. Past \
that, some skills lose their descriptions, and then rarely fire, however well they are written.

| Host | Room, in characters | Past it |
|---|---|---|
| Claude Code | 30,000 on its default model, and 8,000 with a 200,000-token context; its own skills take 6,450 | The least used skills are listed by name alone |
| Codex | 21,760 bytes on its default model | Every description is shortened, then skills are left out |
| Copilot CLI, VS Code | 15,000 | Later skills are listed by name alone, then left out |

Set `context-window` to your model's tokens. Commands take room too, and the host's own settings \
count. `skill-analyzer listing` shows the whole list.

A project's skill folders are counted together, and so is each plugin. The finding is on the first \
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
    let overflow = host.table().listing.room?.overflow;
    let installed = match budget.installed {
        0 => String::new(),
        installed => format!(" and {}", count(installed, "installed skill")),
    };
    let longest = budget
        .largest
        .iter()
        .map(|&(id, size)| format!("`{}` ({})", cx.label_of(id), grouped(size)));
    let own = match budget.built_in {
        0 => String::new(),
        size => format!(", with {} for the host's own", grouped(size)),
    };
    let assumption = match budget.context_window {
        Some(tokens) => format!(" with a {}-token context", grouped(tokens)),
        None => String::new(),
    };
    let losers = names(cx, &budget.losers);
    let effect = match overflow {
        _ if budget.losers.is_empty() => "Some of its own skills lose their text".to_owned(),
        _ if budget.names_only => format!("It will leave out {losers}"),
        Overflow::DropsTexts => {
            format!("It lists the least used by name alone: at first, {losers}")
        }
        Overflow::ShortensTexts => format!("It will shorten or leave out {losers}"),
        Overflow::NamesTheRest { .. } => format!("It will list no description for {losers}"),
    };
    let mut message = format!(
        "Listing the {} of {set}{installed} takes {} characters{own}. {host} has room for about \
         {}{assumption}. {effect}.",
        count(budget.skills - budget.installed, "skill"),
        grouped(budget.used),
        grouped(budget.limit),
    );
    if budget.names_only {
        return Some(Finding::new(Severity::Medium, cx.skill.anchor(), message));
    }
    message += &format!(" The longest descriptions: {}.", and_list(longest));
    let finding = Finding::new(Severity::Medium, cx.skill.anchor(), message);
    Some(budget.largest.iter().fold(finding, |finding, &(id, size)| {
        finding.related(id, cx.analysis.skill(id).anchor(), format!("{} characters", grouped(size)))
    }))
}

/// The first few names, and how many more there are.
fn names(cx: &Context<'_>, ids: &[SkillId]) -> String {
    const NAMED: usize = 5;
    let named = ids.iter().take(NAMED).map(|&id| format!("`{}`", cx.label_of(id)));
    let more = (ids.len() > NAMED).then(|| format!("{} more", grouped(ids.len() - NAMED)));
    and_list(named.chain(more))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::rules::placement::placed;

    /// The findings on all of `skills` skills with descriptions of about 1,000 characters.
    fn found(folder: &str, skills: usize) -> Vec<String> {
        let file = |n| (format!("{folder}/s{n:02}/SKILL.md"), "é".repeat(980 + n));
        let files = (0..skills).map(file).collect_vec();
        let files = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect_vec();
        let analysis = placed(&files, None, &[]);
        let findings = analysis.ids().flat_map(|id| RULE.findings(&Context::new(&analysis, id)));
        findings.map(|finding| finding.message).collect()
    }

    #[test]
    fn an_overflow_is_reported_once_with_the_longest_descriptions() {
        assert_eq!(
            found(".claude/skills", 31),
            ["Listing the 31 skills of `.claude/skills` takes 31,093 characters. Claude Code has \
                 room for about 30,000 with a 1,000,000-token context. It lists the least used by \
                 name alone: at first, `s29` and `s30`. The longest descriptions: `s30` (1,010), \
                 `s29` (1,009) and `s28` (1,008)."]
        );
    }

    #[test]
    fn needs_a_host_with_a_limit_and_a_set_past_it() {
        assert!(found(".claude/skills", 29).is_empty());
        assert!(found(".gemini/skills", 20).is_empty());
        assert!(found("skills", 20).is_empty());
    }
}
