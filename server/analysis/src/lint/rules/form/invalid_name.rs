use super::{excerpt, names, outcomes};
use crate::base::severity::Severity;
use crate::hosts::parsing::Flaw;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::rules::{Identity, Rule, RuleId};

impl RuleId {
    pub const INVALID_NAME: Self = Self("invalid-name");
}

pub static RULE: Rule = Rule {
    id: RuleId::INVALID_NAME,
    summary: "The name breaks the rules for names",
    severity: "high; low where the host doesn't care",
    page: "\
A name has 1 to 64 lower-case letters, digits and hyphens, with no hyphen at either end and no two \
in a row. VS Code silently skips a skill with any other name, and an upload is refused. An upload \
also refuses a name that holds `claude` or `anthropic`.

```yaml
name: Tide Tables   # invalid
name: tide-tables   # valid
```

The fix uses the folder's name where that is valid. `check --fix` leaves it to you if a host knows \
the skill by its present name.",
    failure: None,
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let Some(name) = names::written(cx) else { return Vec::new() };
    let reserved = cx.hosts().iter().find_map(|host| {
        let words = host.table().upload.as_ref()?.reserved_words;
        Some((host, words.iter().find(|word| name.text.contains(**word))?))
    });
    let (severity, why) = match (names::fault(&name.text), reserved) {
        (Some(fault), _) => (
            outcomes::severity(cx, Flaw::BadName),
            format!("a name {fault}. {}", outcomes::sentence(cx, Flaw::BadName)),
        ),
        (None, Some((host, word))) => {
            (Severity::High, format!("{host} will reject a name that holds `{word}`."))
        }
        (None, None) => return Vec::new(),
    };
    vec![Finding::new(
        severity,
        name.span(),
        format!("`{}` is not a valid name: {why}", excerpt(&name.text)),
    )]
}

fn fix(cx: &Context<'_>, _: &Finding) -> Vec<Fix> {
    let name = &cx.skill.name;
    let folder = &cx.skill.folder;
    if names::fault(name).is_none() {
        return Vec::new();
    }
    let slug = names::slug(name);
    if names::fault(folder).is_some() || names::is_checkout(cx) {
        return slug.map_or_else(Vec::new, |slug| names::rename(cx, &slug, false));
    }
    let only_spelling = slug.is_some_and(|slug| names::same(&slug, folder));
    let never_loaded = !cx.hosts().is_empty()
        && cx.hosts().iter().all(|host| outcomes::of(cx, Flaw::BadName, host).is_harmful());
    names::rename(cx, folder, names::known_by_folder(cx) || (only_spelling && never_loaded))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::hosts::Host::{ClaudeAi, ClaudeCode, Codex};

    fn named(name: &str) -> String {
        file(&format!("name: {name}\n{GOOD}"))
    }

    #[test]
    fn each_broken_rule_gives_one_finding() {
        for name in ["Demo", "de mo", "de_mo", "-demo", "de--mo", &"a".repeat(65)] {
            assert_eq!(found(&named(name), &[]), format!("invalid-name high {name}"));
        }
        assert_eq!(found(&named("Demo"), &[ClaudeCode]), "invalid-name low Demo");
        assert_eq!(found(&named("claude-x"), &[ClaudeAi]), "invalid-name high claude-x");
    }

    #[test]
    fn letters_of_any_script_are_valid() {
        for name in ["潮汐", "mare\u{301}e-2"] {
            assert_eq!(names::fault(name), None);
        }
    }

    #[test]
    fn the_fix_is_safe_unless_a_host_uses_the_name() {
        assert_eq!(fixed(&RULE, &named("Demo"), &[ClaudeAi]), (named("demo"), true));
        assert_eq!(fixed(&RULE, &named("Demo"), &[]), (named("demo"), false));
        assert_eq!(fixed(&RULE, &named("My Tides"), &[ClaudeCode]), (named("demo"), true));
        assert_eq!(fixed(&RULE, &named("Demo"), &[Codex]), (named("demo"), false));
    }
}
