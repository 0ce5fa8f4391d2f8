use itertools::Itertools;

use crate::base::severity::Severity;
use crate::base::span::Edit;
use crate::base::text::lexicon::{entries, word_file};
use crate::hosts::HostSet;
use crate::library::{EntryKind, SkillId};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::rules::{Identity, Rule, RuleId};
use crate::syntax::description::Handoff;

impl RuleId {
    pub const UNKNOWN_HANDOFF: Self = Self("unknown-handoff");
}

pub static RULE: Rule = Rule {
    id: RuleId::UNKNOWN_HANDOFF,
    summary: "A description hands requests to a skill that isn't there",
    severity: "medium",
    page: "\
A hand-off turns a request away and names the skill that should take it. If that skill was renamed \
or removed, or its name is misspelt, nothing takes the request.

```yaml
description: \"Sends invoices. Do NOT activate for: paying suppliers (use bil-pay).\"
```

Correct the name, or drop the hand-off. If the skill is one of your personal or plugin skills, \
`--installed` finds it. The rule leaves alone a name that may be a program's or a plain word, \
another plugin's skill, and a skill that is checked with no others.",
    failure: None,
    identity: Identity::Phrase,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    if cx.analysis.ids().filter(|&id| is_written(cx, id)).nth(1).is_none() {
        return Vec::new();
    }
    let hosts = if cx.hosts().is_empty() { HostSet::ALL } else { cx.hosts() };
    let handoffs = cx.skill.parts.handoffs.iter().unique_by(|handoff| &handoff.target);
    let unknown = handoffs.filter(|handoff| {
        cx.analysis.resolve(cx.id, &handoff.target).is_none()
            && !hosts.iter().any(|host| host.table().listing.has_built_in(&handoff.target))
    });
    let finding = |handoff: &Handoff| {
        let advice = match meant(cx, handoff) {
            Some(name) => format!(" Did you mean `{name}`?"),
            None => names_a_skill(cx, handoff).then(String::new)?,
        };
        let message = format!(
            "There is no skill called `{}` here, so nothing takes the requests handed to it.{advice}",
            handoff.target
        );
        Some(Finding::new(Severity::Medium, cx.skill.file_span(handoff.span.clone()), message))
    };
    unknown.take(MOST).filter_map(finding).collect()
}

/// Whether an entry is a skill or a command that someone wrote.
fn is_written(cx: &Context<'_>, id: SkillId) -> bool {
    matches!(cx.analysis.entry(id).kind(), EntryKind::Skill | EntryKind::Command)
}

/// Each unknown name is compared with every skill's.
const MOST: usize = 20;

/// Is this surely the name of a skill that should be in the library?
fn names_a_skill(cx: &Context<'_>, handoff: &Handoff) -> bool {
    let listing = &cx.skill.listing;
    let name = &*handoff.target;
    let is_called_skill =
        listing[handoff.span.end..].trim_start_matches(['`', ' ']).starts_with("skill");
    let is_elsewhere = listing[..handoff.span.start].ends_with([':', '/']);
    let is_program =
        name.contains('_') || entries(word_file!("tools.txt")).any(|tool| tool == name);
    handoff.certain && !is_elsewhere && (is_called_skill || (name.contains('-') && !is_program))
}

/// The skill whose name this is a slip for: a letter or two out, or short of a prefix or suffix.
fn meant<'a>(cx: &Context<'a>, handoff: &Handoff) -> Option<&'a str> {
    let target = &*handoff.target;
    if !handoff.certain && !target.contains('-') {
        return None;
    }
    let typos = if target.len() >= 10 { 2 } else { 1 };
    let is_sure = names_a_skill(cx, handoff);
    let distance = |name: &str| {
        let is_part = |whole: &str, part: &str| {
            whole.strip_prefix(part).is_some_and(|rest| rest.starts_with('-'))
                || whole.strip_suffix(part).is_some_and(|rest| rest.ends_with('-'))
        };
        if name.len().abs_diff(target.len()) <= typos {
            crate::base::prose::edit_distance(name, target, typos)
        } else {
            (is_sure && is_part(name, target)).then_some(typos + 1)
        }
    };
    let names = cx
        .analysis
        .maybe_named(target, typos)
        .filter(|&id| is_written(cx, id))
        .map(|id| cx.name_of(id))
        .filter(|name| *name != cx.skill.name);
    names.filter_map(|name| Some((distance(name)?, name))).min().map(|(_, name)| name)
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let mut handoffs = cx.skill.parts.handoffs.iter();
    let handoff = handoffs.find(|handoff| cx.skill.file_span(handoff.span.clone()) == finding.span);
    Vec::from_iter(handoff.and_then(|handoff| {
        let name = meant(cx, handoff)?;
        let edit =
            cx.reword(&Edit::replace(handoff.span.clone(), name).apply(&cx.skill.listing))?;
        Some(Fix::new(FixKind::Wording, format!("Change to {name}"), cx.id, edit))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::predict::Analysis;
    use crate::testing;

    fn analysis(clause: &str) -> Analysis {
        let description = format!("Sends invoices. {clause}");
        testing::described(&[("invoice-send", &description), ("bill-pay", "Pays suppliers.")])
    }

    fn found(clause: &str) -> Vec<String> {
        let analysis = analysis(clause);
        let findings = testing::findings(&RULE, &analysis);
        findings.iter().map(|finding| testing::underlined(&analysis, finding).to_owned()).collect()
    }

    #[test]
    fn finds_a_skill_that_is_not_there() {
        assert_eq!(found("For wages, see pay-run."), ["pay-run"]);
        assert_eq!(found("Not for wages (use the payroll skill)."), ["payroll"]);
        assert_eq!(found("Not for bills (bill-pays)."), ["bill-pays"]);
    }

    #[test]
    fn leaves_alone_what_may_be_no_skill() {
        for clause in [
            "Not for bills; use bill-pay.",
            "For scans, use `tesseract`.",
            "Not for containers (use docker-compose).",
            "Not for refunds (one-off).",
            "For wages, see payroll:pay-run.",
        ] {
            assert_eq!(found(clause), [""; 0], "{clause}");
        }
    }

    #[test]
    fn guesses_the_name_from_two_swaps_or_from_a_part() {
        for slip in ["recnocile-bnak-feeds", "reconcile-bank", "bank-feeds"] {
            let description = format!("Sends invoices. Not for statements (use the {slip} skill).");
            let skills = [("invoice-send", &*description), ("reconcile-bank-feeds", "Matches.")];
            let findings = testing::findings(&RULE, &testing::described(&skills));
            assert!(findings[0].message.ends_with("mean `reconcile-bank-feeds`?"), "{slip}");
        }
    }

    #[test]
    fn the_fix_corrects_a_slip() {
        let analysis = analysis("For bills, use bil-pay.");
        let fix = &testing::fixes(&RULE, &analysis)[0];
        assert_eq!(fix.title, "Change to bill-pay");
        assert_eq!(
            analysis.with_edits(&fix.edits).skill(0).listing,
            "Sends invoices. For bills, use bill-pay."
        );
    }
}
