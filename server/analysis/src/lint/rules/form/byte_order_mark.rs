use super::{offer, outcomes};
use crate::base::decode::Encoding;
use crate::base::severity::Severity;
use crate::base::span::Edit;
use crate::hosts::{Host, HostSet};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::rules::{Identity, Rule, RuleId};
use crate::syntax::frontmatter::mark_length;

impl RuleId {
    pub const BYTE_ORDER_MARK: Self = Self("byte-order-mark");
}

pub static RULE: Rule = Rule {
    id: RuleId::BYTE_ORDER_MARK,
    summary: "An invisible byte order mark opens the file",
    severity: "medium; high where the skill's host skips it",
    page: "\
Some Windows editors and PowerShell put three invisible bytes at the start of a UTF-8 file. A host \
that expects `---` first then finds no frontmatter. The Agent Skills validator rejects the file, \
Codex skips it, and Claude Code did before 2.1.239.

The fix removes the mark. In an editor that hides it, save the file as UTF-8 without BOM.",
    failure: None,
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    // Decoding takes a file's mark off, but an editor's buffer may hold one.
    let length = mark_length(cx.skill.source.head());
    if length == 0 && cx.skill.encoding != Encoding::Utf8WithMark {
        return Vec::new();
    }
    let skips = |host: Host| host.table().parser.is_some_and(|parser| parser.plain_utf8_only);
    let severity = if cx.hosts().iter().any(skips) { Severity::High } else { Severity::Medium };
    let message = format!(
        "The file starts with an invisible byte order mark. {} will skip such a skill, and older \
         hosts may.",
        outcomes::names(HostSet::ALL.filter(skips))
    );
    vec![Finding::new(severity, 0..length, message)]
}

/// For a mark that decoding took off the edit is empty, and whoever saves the file leaves it off.
fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    offer(cx, true, "Remove the byte order mark", Some(Edit::delete(finding.span.clone())))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn the_mark_is_the_only_finding_and_is_removed() {
        let text = format!("\u{feff}{}", file(&format!("name: demo\n{GOOD}")));
        assert_eq!(found(&text, &[]), "byte-order-mark medium \u{feff}");
        assert_eq!(fixed(&RULE, &text, &[]), (text[3..].to_owned(), true));
    }
}
