//! The rules. Each is one file, with its page, check, fix and tests.

pub mod form;
pub mod pairs;
pub mod placement;
mod shelved;
pub mod triggers;
pub mod wording;

use std::cmp::Reverse;

use itertools::Itertools;

use crate::context::Context;
use crate::finding::{Finding, Fix};

pub struct Rule {
    pub id: &'static str,
    /// What it finds, in one line with no full stop.
    pub summary: &'static str,
    /// Its default severity, in words: "high; low where the host doesn't care".
    pub severity: &'static str,
    /// Markdown with no headings: why it matters, an example, and what to do.
    pub page: &'static str,
    pub check: fn(&Context<'_>) -> Vec<Finding>,
    /// The fixes for one of its findings, best first.
    pub fix: fn(&Context<'_>, &Finding) -> Vec<Fix>,
}

/// The `fix` of a rule that has none.
pub fn no_fix(_: &Context<'_>, _: &Finding) -> Vec<Fix> {
    Vec::new()
}

/// The rules by subject, as the reference lists them.
pub static GROUPS: [(&str, &[&Rule]); 5] = [
    ("Skills that compete", pairs::RULES),
    ("The six trigger tests", triggers::RULES),
    ("Wording", wording::RULES),
    ("Frontmatter and files", form::RULES),
    ("Where a skill lives", placement::RULES),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}

impl Rule {
    /// This rule's findings, after the config and suppression comments have had their say.
    pub fn findings(&self, cx: &Context<'_>) -> Vec<Finding> {
        let level = cx.library.config().rules.get(self.id).map(|level| level.severity());
        if level == Some(None) {
            return Vec::new();
        }
        let kept = shelved::temper(cx, (self.check)(cx))
            .into_iter()
            .filter(|finding| !cx.silences(self.id, finding.rival));
        kept.map(|finding| Finding {
            rule: self.id,
            severity: level.flatten().unwrap_or(finding.severity),
            ..finding
        })
        .collect()
    }
}

impl Context<'_> {
    /// Every rule's findings, worst first.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = all().flat_map(|rule| rule.findings(self)).collect();
        findings.sort_by_key(|finding| (Reverse(finding.severity), finding.span.start));
        findings
    }

    /// The fixes for a finding, best first, and last the one that silences it.
    pub fn fixes(&self, finding: &Finding) -> Vec<Fix> {
        let own = find(finding.rule).map_or_else(Vec::new, |rule| (rule.fix)(self, finding));
        own.into_iter()
            .chain(self.silencing_fix(finding))
            .unique_by(|fix| fix.title.clone())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_has_its_own_id_and_a_page() {
        assert!(all().map(|rule| rule.id).all_unique());
        for rule in all() {
            assert!(!rule.summary.ends_with('.') && rule.page.len() > 100, "{}", rule.id);
        }
    }
}
