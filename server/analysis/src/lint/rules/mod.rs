//! The rules. Each is one file, with its page, check, fix and tests.

pub mod form;
pub mod heuristics;
mod loading;
pub mod pairs;
pub mod placement;
mod shelved;
pub mod wording;

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::base::severity::Severity;
use crate::library::EntryKind;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::risks::{Level, Mode};

/// A rule's id. Each rule's file adds its own constant, such as [`RuleId::OVERLAP`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct RuleId(&'static str);

impl RuleId {
    /// What a new finding has, until the rule that made it returns.
    pub(super) const UNSET: Self = Self("");

    pub fn as_str(self) -> &'static str {
        self.0
    }

    pub fn rule(self) -> &'static Rule {
        find(self.0).expect("every rule is in its group's list")
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

/// How a rule's findings show to the skill's user.
pub struct Failure {
    pub mode: Mode,
    /// The risk that a finding raises its mode to, if the finding is at least as loud as that.
    /// `None` where the risk is worked out from the scores.
    pub risk: Option<Level>,
    /// What to do, in one sentence.
    pub advice: &'static str,
}

/// What tells one of a rule's findings from its others, in a baseline or a later run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Identity {
    /// Only the skill that it is in.
    Skill,
    Rival,
    /// The text that it underlines.
    Phrase,
    /// The frontmatter field that it is in.
    Field,
    /// Nothing: it is about the library, and is put on whichever skill comes first.
    Library,
}

pub struct Rule {
    pub id: RuleId,
    /// What it finds, in one line with no full stop.
    pub summary: &'static str,
    /// Its default severity, in words: "high; low where the host doesn't care".
    pub severity: &'static str,
    /// Markdown with no headings: why it matters, an example, and what to do.
    pub page: &'static str,
    pub failure: Option<Failure>,
    pub identity: Identity,
    /// It says nothing of a skill that is known only from a list of names and descriptions.
    pub needs_file: bool,
    pub check: fn(&Context<'_>) -> Vec<Finding>,
    /// The fixes for one of its findings, best first.
    pub fix: fn(&Context<'_>, &Finding) -> Vec<Fix>,
}

/// The `fix` of a rule that has none.
pub fn no_fix(_: &Context<'_>, _: &Finding) -> Vec<Fix> {
    Vec::new()
}

/// The rules by subject, as the reference lists them.
pub static GROUPS: [(&str, &[&Rule]); 6] = [
    ("Skills that compete", pairs::RULES),
    ("The six trigger tests", heuristics::RULES),
    ("Wording", wording::RULES),
    ("Frontmatter and files", form::RULES),
    ("Where a skill lives", placement::RULES),
    ("When a skill is started", loading::RULES),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id.as_str() == id)
}

impl Rule {
    /// This rule's findings, after the config and suppression comments have had their say.
    pub fn findings(&self, cx: &Context<'_>) -> Vec<Finding> {
        let level = cx.analysis.config().rules.get(self.id.as_str()).map(|level| level.severity());
        if level == Some(None) || !self.applies_to(cx.entry.kind()) {
            return Vec::new();
        }
        let kept = shelved::temper(cx, (self.check)(cx))
            .into_iter()
            .filter(|finding| !cx.silences(self.id, finding.rival))
            .map(|finding| with_rival_explained(cx, finding));
        kept.map(|finding| Finding {
            rule: self.id,
            severity: level.flatten().unwrap_or(finding.severity),
            ..finding
        })
        .collect()
    }

    fn applies_to(&self, kind: EntryKind) -> bool {
        let rules = match kind {
            EntryKind::Skill => return true,
            EntryKind::Command if loading::RULES.iter().any(|rule| rule.id == self.id) => {
                return true;
            }
            EntryKind::Command => form::COMMAND_RULES,
            EntryKind::Manifest => placement::MANIFEST_RULES,
            EntryKind::BuiltIn => &[],
        };
        rules.iter().any(|rule| rule.id == self.id)
    }
}

/// Says that a finding's rival comes with a host. Such a rival has no file to point at. It is
/// scored by our own account of it, so the finding is never critical.
fn with_rival_explained(cx: &Context<'_>, mut finding: Finding) -> Finding {
    let is_built_in = |id| cx.analysis.entry(id).kind() == EntryKind::BuiltIn;
    finding.related.retain(|related| !is_built_in(related.skill));
    if let Some(rival) = finding.rival.filter(|&rival| is_built_in(rival)) {
        let host = cx.analysis.main_host(rival);
        finding.message += &format!(" `{}` comes with {host}.", cx.name_of(rival));
        finding.severity = finding.severity.min(Severity::High);
    }
    finding
}

impl Context<'_> {
    /// Every rule's findings, worst first.
    pub fn findings(&self) -> Vec<Finding> {
        self.findings_of(all())
    }

    /// Those of its [`findings`](Self::findings) that aren't the six tests' hints.
    pub fn findings_without_hints(&self) -> Vec<Finding> {
        let mut findings =
            self.findings_of(all().filter(|rule| !heuristics::can_only_hint(self, rule.id)));
        findings.retain(|finding| !heuristics::is_hint(finding));
        findings
    }

    fn findings_of(&self, rules: impl Iterator<Item = &'static Rule>) -> Vec<Finding> {
        let mut findings: Vec<Finding> = rules.flat_map(|rule| rule.findings(self)).collect();
        findings.sort_by_key(|finding| (Reverse(finding.severity), finding.span.start));
        findings
    }

    /// The fixes for a finding, best first, and last the one that silences it.
    pub fn fixes(&self, finding: &Finding) -> Vec<Fix> {
        let own = (finding.rule.rule().fix)(self, finding);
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

    #[test]
    fn a_description_on_a_page_can_be_copied_unless_a_comment_says_what_is_wrong() {
        let lines = all().flat_map(|rule| rule.page.lines());
        for line in lines.filter(|line| line.starts_with("description: ") && !line.contains(" # "))
        {
            assert!(serde_yaml::from_str::<serde_yaml::Value>(line).is_ok(), "{line}");
        }
    }
}
