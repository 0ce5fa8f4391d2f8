use super::{excerpt, offer, set};
use crate::base::severity::Severity;
use crate::base::span::Edit;
use crate::hosts::HostSet;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId};
use crate::syntax::frontmatter::{Field, Scalar};

impl RuleId {
    pub const TRUNCATED_VALUE: Self = Self("truncated-value");
}

pub static RULE: Rule = Rule {
    id: RuleId::TRUNCATED_VALUE,
    summary: "A `#` or a `---` silently cuts a value",
    severity: "high",
    page: "\
In YAML, a space and a `#` start a comment, even in the middle of a sentence. The file stays \
valid, so no host complains, and the model never sees the rest.

```yaml
description: Finds ticket #204 or any other.     # hosts read \"Finds ticket\"
description: \"Finds ticket #204 or any other.\"   # hosts read it all
```

The fix quotes the value. A comment is taken to be meant when it follows a finished sentence or \
two spaces, or opens with a word such as `TODO`.

Claude Code also ends the frontmatter at any `---`, even inside quotes, and loses the fields after \
it. Write a dash instead.",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::High),
        advice: "Mend the frontmatter.",
    }),
    identity: Identity::Field,
    needs_file: false,
    check,
    fix,
};

/// Each value that is cut, with the place of its `#`.
fn cut<'a>(cx: &Context<'a>) -> impl Iterator<Item = (&'a Field, &'a Scalar, usize)> {
    cx.skill.frontmatter.fields.iter().filter_map(|field| {
        let scalar = field.value.scalar()?;
        Some((field, scalar, scalar.truncated_at?))
    })
}

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let findings = cut(cx).map(|(field, scalar, hash)| {
        let kept = &scalar.text[..scalar.text_offset(hash).unwrap_or(0)];
        let effect = match kept.split_whitespace().next_back() {
            Some(word) => format!("hosts will read nothing after \"{}\"", excerpt(word)),
            None => "hosts will read it as empty".to_owned(),
        };
        let message =
            format!("`#` starts a comment in the unquoted `{}`, so {effect}.", excerpt(&field.key));
        Finding::new(Severity::High, hash..field.value_span.end, message)
    });
    findings.chain(early_fence(cx)).collect()
}

fn early_fence(cx: &Context<'_>) -> Option<Finding> {
    let hosts = if cx.hosts().is_empty() { HostSet::ALL } else { cx.hosts() };
    let (host, span) = hosts.iter().find_map(|host| Some((host, cx.skill.early_fence(host)?)))?;
    // Dashes in a last comment cost nothing.
    let mut fields = cx.skill.frontmatter.fields.iter();
    if cx.skill.frontmatter.problem.is_some() || !fields.any(|it| it.value_span.end > span.start) {
        return None;
    }
    let severity = if cx.hosts().is_empty() { Severity::Medium } else { Severity::High };
    let message =
        format!("{host} will end the frontmatter at this `---`, and read nothing after it.");
    Some(Finding::new(severity, span, message))
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let head = cx.skill.source.head();
    if head[finding.span.clone()] == *"---" {
        let dashes = head[finding.span.start..].bytes().take_while(|&byte| byte == b'-').count();
        let edit = Edit::replace(finding.span.start..finding.span.start + dashes, "—");
        return offer(cx, false, "Write a dash instead", Some(edit));
    }
    let Some((field, scalar, hash)) = cut(cx).find(|(.., hash)| *hash == finding.span.start) else {
        return Vec::new();
    };
    // `#204` is surely text; `# more words` or `#todo more` might be a comment after all.
    let cut = cx.skill.source.head()[hash..].to_lowercase();
    let safe = !["# ", "#todo", "#fixme", "#note"].iter().any(|start| cut.starts_with(start));
    offer(cx, safe, "Quote the value", set(cx, &field.key, &scalar.text))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn dashes_end_the_frontmatter_for_one_host() {
        use crate::hosts::Host::{ClaudeCode, Codex};
        let text = described("Looks up tide times --- high and low --- for any harbour.");
        assert_eq!(found(&text, &[ClaudeCode]), "truncated-value high ---");
        assert_eq!(found(&text, &[Codex]), "");
    }

    #[test]
    fn the_lost_text_is_underlined_and_quoted() {
        let value = "Finds ticket #204 or any other entry in the helpdesk.";
        let text = described(value);
        assert_eq!(
            found(&text, &[]),
            "truncated-value high #204 or any other entry in the helpdesk."
        );
        assert!(message(&RULE, &text, &[]).ends_with("nothing after \"ticket\"."));
        assert_eq!(fixed(&RULE, &text, &[]), (described(&format!("\"{value}\"")), true));
    }

    #[test]
    fn a_value_that_is_all_comment_waits_for_the_author() {
        let value = "# Counts shelf stock. Use when doing an inventory.";
        assert_eq!(found(&described(value), &[]), format!("truncated-value high {value}"));
        assert_eq!(
            fixed(&RULE, &described(value), &[]),
            (described(&format!("\"{value}\"")), false)
        );
    }

    #[test]
    fn a_colour_is_cut_but_a_comment_is_left_alone() {
        assert_eq!(found(&with("color: #ff8800"), &[]), "truncated-value high #ff8800");
        assert_eq!(found(&with("license: MIT # or Apache"), &[]), "");
    }
}
