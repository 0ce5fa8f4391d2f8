use super::affected;
use crate::base::prose::count;
use crate::base::severity::Severity;
use crate::base::span::Edit;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::rules::{Identity, Rule, RuleId};
use crate::syntax::body::{Dollar, Meaning};

impl RuleId {
    pub const ARGUMENT_SUBSTITUTION: Self = Self("argument-substitution");
}

pub static RULE: Rule = Rule {
    id: RuleId::ARGUMENT_SUBSTITUTION,
    summary: "A price or some code in the body will be replaced by the skill's arguments",
    severity: "medium if the skill asks for arguments; else low",
    page: "\
Claude Code puts a skill's first argument in place of `$0`, its second in place of `$1`, and so on \
to `$9`, in code too. The user or the model can give arguments to any skill.

```sh
awk '{ mm += $2 } END { print mm }' rain.csv   # \"/rain last wet week\" gives mm += week
```

The fix writes `$(2)` in awk and `${2}` in a shell script, and elsewhere `\\$2`, whose backslash \
Claude Code removes. It has none for other code that a second host reads too: move that to a bundled \
file. The host leaves `$2.50`, `$1,000`, `$2k`, `US$2` and `awk '{print $2}'` as they are. The rule \
reports only what is plainly a price, an awk field, a parameter of a script or a query, or the like.",
    failure: None,
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

fn asks_for_arguments(cx: &Context<'_>) -> bool {
    let has = |key| cx.skill.frontmatter.field(key).is_some();
    cx.skill.body.expansions.takes_arguments || has("argument-hint") || has("arguments")
}

/// In a skill that asks for arguments, code may be a template for them.
fn accidents<'a>(cx: &Context<'a>) -> Vec<&'a Dollar> {
    let dollars = cx.skill.body.expansions.dollars.iter();
    dollars.filter(|dollar| dollar.meaning != Meaning::Code || !asks_for_arguments(cx)).collect()
}

fn digit<'a>(cx: &Context<'a>, dollar: &Dollar) -> &'a str {
    let (start, line) = cx.skill.source.lines(&dollar.span);
    line.get(dollar.span.start + 1 - start..dollar.span.end - start).unwrap_or_default()
}

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let accidents = accidents(cx);
    let Some((first, others)) = accidents.split_first() else { return Vec::new() };
    let Some(hosts) = affected(cx, |host| host.table().fills_in_arguments) else {
        return Vec::new();
    };
    let severity = match (asks_for_arguments(cx), cx.hosts().is_empty()) {
        (true, _) => Severity::Medium,
        (false, false) => Severity::Low,
        (false, true) => return Vec::new(),
    };
    let what = match first.meaning {
        Meaning::Price => "a price",
        Meaning::AwkField => "an awk field",
        Meaning::ShellParameter => "a script's parameter",
        Meaning::SqlParameter => "a query's parameter",
        Meaning::Group => "a pattern's group",
        Meaning::Code => "part of the code",
    };
    let digit = digit(cx, first);
    let number = digit.parse().unwrap_or(0) + 1;
    let mut message = format!(
        "`${digit}` is {what} here, but {hosts} will replace it whenever the skill is started with \
         {} or more.",
        count(number, "word")
    );
    if !others.is_empty() {
        message += &format!(" The body has {} like it.", count(others.len(), "more place"));
    }
    let finding = Finding::new(severity, first.span.clone(), message);
    let related = |finding: Finding, other: &&Dollar| {
        finding.related(cx.id, other.span.clone(), "An argument can replace this too")
    };
    vec![others.iter().fold(finding, related)]
}

fn fix(cx: &Context<'_>, _: &Finding) -> Vec<Fix> {
    // Any other host would show a backslash in code.
    let can_escape = cx.hosts().iter().all(|host| host.table().fills_in_arguments);
    let edits = accidents(cx).into_iter().rev().filter_map(|dollar| {
        let digit = digit(cx, dollar);
        let text = match dollar.meaning {
            Meaning::AwkField => format!("$({digit})"),
            Meaning::ShellParameter => format!("${{{digit}}}"),
            meaning if can_escape || meaning == Meaning::Price => format!("\\${digit}"),
            _ => return None,
        };
        Some((cx.id, Edit::replace(dollar.span.clone(), text)))
    });
    let edits: Vec<_> = edits.collect();
    if edits.is_empty() {
        return Vec::new();
    }
    vec![Fix { title: "Keep arguments out of this text".into(), edits, kind: FixKind::Wording }]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::Host::{self, ClaudeCode, Codex};
    use crate::testing::{findings, fixes, single};

    const HINT: &str = "argument-hint: \"[from] [to]\"\n";
    const AWK: &str = "Sail from $0 to $1.\n\n```sh\nawk '{ mm += $2 }' rain.csv\n```";

    fn file(fields: &str, body: &str) -> String {
        format!("---\ndescription: Totals rainfall.\n{fields}---\n{body}\n")
    }

    fn severity(fields: &str, body: &str, hosts: &[Host]) -> Option<Severity> {
        findings(&RULE, &single(&file(fields, body), hosts)).first().map(|it| it.severity)
    }

    #[test]
    fn is_louder_where_arguments_are_asked_for() {
        assert_eq!(severity(HINT, AWK, &[ClaudeCode]), Some(Severity::Medium));
        assert_eq!(severity("", AWK, &[ClaudeCode]), Some(Severity::Low));
        assert_eq!(severity(HINT, AWK, &[Codex]), None);
        assert_eq!(severity("", AWK, &[]), None);
        assert_eq!(severity(HINT, "```ts\nexport function $0() {}\n```", &[ClaudeCode]), None);
    }

    #[test]
    fn the_fix_suits_each_language_and_every_host() {
        let text = file(HINT, &format!("It is $5/day.\n\n{AWK}\n\n`SELECT a WHERE id = $1`"));
        let fixed = |hosts| {
            let fix = fixes(&RULE, &single(&text, hosts)).remove(0);
            fix.edits.iter().fold(text.clone(), |text, (_, edit)| edit.apply(&text))
        };
        let portable = text.replace("$5", "\\$5").replace("$2", "$(2)");
        assert_eq!(fixed(&[ClaudeCode, Codex]), portable);
        assert_eq!(fixed(&[ClaudeCode]), portable.replace("= $1", "= \\$1"));
        assert_eq!(findings(&RULE, &single(&fixed(&[ClaudeCode]), &[ClaudeCode])), []);
    }
}
