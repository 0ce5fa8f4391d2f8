//! Comments that silence a finding: `# skill-analyzer: allow RULE [rival]`.

use crate::library::{EntryKind, SkillId};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::rules::RuleId;
use crate::lint::rules::heuristics::is_hint;

const PREFIX: &str = "skill-analyzer:";

impl Context<'_> {
    /// Whether a comment in the frontmatter silences this rule's finding about `rival`.
    pub fn silences(&self, rule: RuleId, rival: Option<SkillId>) -> bool {
        let allowed =
            self.skill.frontmatter.comments.iter().filter_map(|comment| parse(&comment.text));
        allowed.filter(|(allowed, _)| *allowed == rule.as_str()).any(|(_, named)| {
            named.is_empty()
                || rival.is_some_and(|rival| self.name_of(rival).eq_ignore_ascii_case(named))
        })
    }

    pub fn silencing_fix(&self, finding: &Finding) -> Option<Fix> {
        if self.entry.kind() == EntryKind::Manifest {
            return None;
        }
        let rule = finding.rule;
        let (title, comment) = match finding.rival.map(|rival| self.name_of(rival)) {
            Some(name) if !name.contains(char::is_control) => {
                (format!("Silence {rule} with {name}"), format!("{PREFIX} allow {rule} {name}"))
            }
            _ => (format!("Silence {rule} in this skill"), format!("{PREFIX} allow {rule}")),
        };
        let edit = self.skill.frontmatter.add_comment(self.skill.source.head(), &comment)?;
        Some(Fix::new(FixKind::Silence, title, self.id, edit))
    }

    /// One fix that silences each of the six tests' hints among `findings`.
    pub fn silencing_hints(&self, findings: &[Finding]) -> Option<Fix> {
        let hints = findings.iter().filter(|finding| is_hint(finding));
        let mut edits = hints.filter_map(|hint| self.silencing_fix(hint)?.edits.pop());
        // Each inserts a line at the same place.
        let (id, mut edit) = edits.next()?;
        edit.text.extend(edits.map(|(_, next)| next.text));
        Some(Fix::new(FixKind::Silence, "Silence these hints in this skill", id, edit))
    }
}

/// The rule and the rival, which may be empty, that a comment allows.
pub(crate) fn parse(comment: &str) -> Option<(&str, &str)> {
    let rest = comment.strip_prefix(PREFIX)?.trim_start().strip_prefix("allow")?.trim();
    let (rule, rival) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some((rule, rival.trim().trim_matches(['[', ']', '`'])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{self, skill_text};

    #[test]
    fn a_comment_silences_its_rule_and_rival_only() {
        let text = "---\n# skill-analyzer: allow overlap B\n#skill-analyzer:  allow specificity\nname: a\n---\n";
        let [b, c] = ["b", "c"].map(|name| skill_text(name, "Does a job."));
        let analysis =
            testing::analysis(&[("a/SKILL.md", text), ("b/SKILL.md", &b), ("c/SKILL.md", &c)]);
        let cx = Context::new(&analysis, 0);
        assert!(cx.silences(RuleId::OVERLAP, Some(1)) && cx.silences(RuleId::SPECIFICITY, None));
        assert!(
            !cx.silences(RuleId::OVERLAP, Some(2))
                && !cx.silences(RuleId::DUPLICATE_TRIGGER, Some(1))
        );
    }
}
