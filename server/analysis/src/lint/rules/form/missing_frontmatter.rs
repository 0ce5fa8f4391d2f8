use super::{names, offer, outcomes, set};
use crate::base::severity::Severity;
use crate::base::span::Edit;
use crate::hosts::parsing::{self, Flaw};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId};
use crate::syntax::frontmatter::lines::{Line, line_at, line_end};

impl RuleId {
    pub const MISSING_FRONTMATTER: Self = Self("missing-frontmatter");
}

pub static RULE: Rule = Rule {
    id: RuleId::MISSING_FRONTMATTER,
    summary: "The file doesn't open with a frontmatter block",
    severity: "critical",
    page: "\
Hosts learn a skill's name and purpose from the YAML between two `---` lines at the very top of \
the file. Without it, most skip the skill and an upload is refused. Claude Code loads it, but \
describes it to the model by the first line of its body.

```yaml
---
name: tide-tables
description: Looks up tide times for a harbour. Use when someone plans a launch.
---
```

The fix inserts a block with the folder's name. The description is yours to write.",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::High),
        advice: "Mend the frontmatter.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

/// The first line, without a byte order mark.
fn first_line<'a>(cx: &Context<'a>) -> Line<'a> {
    let line = line_at(cx.skill.source.head(), 0);
    let start = cx.skill.frontmatter.body_start;
    Line { text: &line.text[start..], start, ..line }
}

/// Whether the file opens with a field, so that only the fence is missing.
fn opens_with_field(cx: &Context<'_>) -> bool {
    first_line(cx)
        .key()
        .is_some_and(|(key, _)| parsing::field(&cx.skill.source.head()[key]).is_some())
}

fn check(cx: &Context<'_>) -> Vec<Finding> {
    if cx.skill.frontmatter.block.is_some() || cx.skill.refusal.is_some() {
        return Vec::new();
    }
    let cause = if opens_with_field(cx) {
        "The frontmatter needs a `---` line above it."
    } else if first_line(cx).is_blank() && cx.skill.body.lines == 0 {
        "The file is empty: it needs frontmatter with a name and a description."
    } else {
        "The file doesn't open with frontmatter, so the skill has no description."
    };
    let message = format!("{cause} {}", outcomes::sentence(cx, Flaw::NoFrontmatter));
    vec![Finding::new(Severity::Critical, first_line(cx).content(), message)]
}

fn fix(cx: &Context<'_>, _: &Finding) -> Vec<Fix> {
    let line = first_line(cx);
    if opens_with_field(cx) {
        let fence = format!("---{}", line_end(cx.skill.source.head()));
        return offer(cx, false, "Insert the opening `---`", Some(Edit::insert(line.start, fence)));
    }
    let Some(name) = names::slug(&cx.skill.folder) else { return Vec::new() };
    // A file pasted with its code fence may have frontmatter inside.
    let safe = names::same(&name, &cx.skill.folder)
        && !names::is_checkout(cx)
        && !line.text.starts_with("```");
    let head = cx.skill.source.head();
    let eol = line_end(head);
    let edit = set(cx, "name", &name).map(|edit| {
        let described = format!("{eol}description:{eol}---");
        Edit::between(head, &edit.apply(head).replacen(&format!("{eol}---"), &described, 1))
    });
    offer(cx, safe, format!("Insert frontmatter named `{name}`"), edit)
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn it_is_the_only_finding_and_the_fix_names_the_folder() {
        assert_eq!(found("# Demo\n", &[]), "missing-frontmatter critical # Demo");
        assert_eq!(
            fixed(&RULE, "# Demo\n", &[]),
            ("---\nname: demo\ndescription:\n---\n# Demo\n".into(), true)
        );
        assert!(message(&RULE, "", &[]).starts_with("The file is empty"));
    }

    #[test]
    fn a_new_block_has_the_files_line_ends() {
        assert_eq!(
            fixed(&RULE, "# Demo\r\n", &[]).0,
            "---\r\nname: demo\r\ndescription:\r\n---\r\n# Demo\r\n"
        );
    }

    #[test]
    fn fields_without_an_opening_fence_get_only_the_fence() {
        let whole = with("license: MIT");
        assert_eq!(fixed(&RULE, &whole[4..], &[]), (whole, false));
    }
}
