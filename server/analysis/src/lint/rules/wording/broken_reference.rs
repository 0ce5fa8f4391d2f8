use crate::base::prose::count;
use crate::base::severity::Severity;
use crate::base::span::Phrase;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::rules::{Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const BROKEN_REFERENCE: Self = Self("broken-reference");
}

pub static RULE: Rule = Rule {
    id: RuleId::BROKEN_REFERENCE,
    summary: "The body points to a bundled file that isn't there",
    severity: "medium",
    page: "\
An agent that follows the path finds nothing, and goes on without what the file should have told it.

```markdown
Read [the knot table](references/knots.md) first.
```

Add the file to the skill's folder, or correct the path. The rule reads relative Markdown links, \
paths in backticks under `references/` or `${CLAUDE_SKILL_DIR}`, and paths under `scripts/`, \
`assets/` or `templates/` that head a list item or table row. It skips code blocks, placeholders, and \
paths that leave the skill's folder.",
    failure: None,
    identity: Identity::Phrase,
    needs_file: false,
    check,
    fix: no_fix,
};

/// More missing files than this are likely to have one cause, and get one finding.
const SEPARATE: usize = 2;

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let references = cx.skill.body.references.iter();
    let missing: Vec<&Phrase> =
        references.filter(|path| cx.entry.missing.contains(&path.text)).collect();
    let finding =
        |path: &Phrase, message| Finding::new(Severity::Medium, path.span.clone(), message);
    match &missing[..] {
        [first, others @ ..] if missing.len() > SEPARATE => {
            let message = format!(
                "`{}` and {} that the body points to are not in the skill's folder, so an agent can't read them.",
                first.text,
                count(others.len(), "more file")
            );
            vec![others.iter().fold(finding(first, message), |finding, path| {
                finding.related(cx.id, path.span.clone(), format!("`{}` is missing too", path.text))
            })]
        }
        few => few
            .iter()
            .map(|path| {
                finding(
                    path,
                    format!(
                        "`{}` is not in the skill's folder, so an agent can't read it.",
                        path.text
                    ),
                )
            })
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::config::Config;
    use crate::testing;

    /// What each finding underlines, and how many other places it gives.
    fn found(missing: &[&str]) -> Vec<(String, usize)> {
        let text = "---\ndescription: Ties knots.\n---\nSee [a](a.md), [b](./b.md) and `references/c.md`.\n";
        let mut entry = testing::entry("knots/SKILL.md", text, &[]);
        entry.missing = missing.iter().map(|path| path.to_string()).collect();
        let analysis = testing::analysis_of(vec![entry], Config::default());
        let findings = testing::findings(&RULE, &analysis);
        findings
            .iter()
            .map(|f| (testing::underlined(&analysis, f).to_owned(), f.related.len()))
            .collect()
    }

    #[test]
    fn underlines_the_missing_path() {
        assert_eq!(found(&[]), []);
        assert_eq!(found(&["b.md"]), [("./b.md".into(), 0)]);
    }

    #[test]
    fn many_missing_files_are_one_finding() {
        assert_eq!(found(&["a.md", "b.md", "references/c.md"]), [("a.md".into(), 2)]);
    }
}
