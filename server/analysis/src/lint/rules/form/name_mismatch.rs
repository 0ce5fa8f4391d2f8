use super::{excerpt, invalid_name, names, outcomes};
use crate::base::severity::Severity;
use crate::hosts::parsing::Flaw;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::rules::{Identity, Rule, RuleId};

impl RuleId {
    pub const NAME_MISMATCH: Self = Self("name-mismatch");
}

pub static RULE: Rule = Rule {
    id: RuleId::NAME_MISMATCH,
    summary: "The name differs from the folder's",
    severity: "high; low where the host doesn't care",
    page: "\
The Agent Skills spec requires `name` to equal the name of the skill's folder. Hosts disagree on \
which of the two counts: Claude Code uses the folder, while Codex, Gemini CLI, Copilot CLI \
and OpenCode use `name`. When they differ, one skill has two names, and a hand-off that works on \
one host fails on another.

```yaml
name: tides         # in tide-tables/SKILL.md: differs
name: tide-tables   # matches
```

Rename either one. `check --fix` changes `name` only where the skill's hosts go by the folder.",
    failure: None,
    identity: Identity::Skill,
    needs_file: true,
    check,
    fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let folder = &cx.skill.folder;
    let Some(name) =
        names::written(cx).filter(|name| !folder.is_empty() && !names::same(&name.text, folder))
    else {
        return Vec::new();
    };
    // A link may give the file a second folder, with the right name.
    let mut other_folders =
        cx.entry.place.other_paths.iter().filter_map(|path| path.rsplit('/').nth(1));
    if other_folders.any(|other| names::same(other, &name.text))
        || !(invalid_name::RULE.check)(cx).is_empty()
    {
        return Vec::new();
    }
    let severity = if names::is_checkout(cx) {
        Severity::Low
    } else {
        outcomes::severity(cx, Flaw::NameMismatch)
    };
    let shown = excerpt(&name.text);
    let folder = excerpt(folder);
    let effect = if severity == Severity::Low && names::known_by_folder(cx) {
        format!("{} will call the skill `{folder}`.", outcomes::names(cx.hosts()))
    } else {
        outcomes::sentence(cx, Flaw::NameMismatch)
    };
    let message = format!("The name `{shown}` differs from its folder, `{folder}`. {effect}");
    vec![Finding::new(severity, name.span(), message)]
}

fn fix(cx: &Context<'_>, _: &Finding) -> Vec<Fix> {
    match names::fault(&cx.skill.folder) {
        None => names::rename(
            cx,
            &cx.skill.folder,
            names::known_by_folder(cx) && !names::is_checkout(cx),
        ),
        Some(_) => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::hosts::Host::{ClaudeCode, Codex, Cursor};
    use crate::testing::{analysis, findings};

    #[test]
    fn the_host_sets_the_severity_and_the_safety() {
        let text = file(&format!("name: tides\n{GOOD}"));
        let mended = file(&format!("name: demo\n{GOOD}"));
        assert_eq!(found(&text, &[]), "name-mismatch high tides");
        assert_eq!(found(&text, &[Cursor]), "name-mismatch medium tides");
        assert_eq!(found(&text, &[ClaudeCode]), "name-mismatch low tides");
        assert!(
            message(&RULE, &text, &[ClaudeCode])
                .ends_with("Claude Code will call the skill `demo`.")
        );
        assert_eq!(fixed(&RULE, &text, &[ClaudeCode]), (mended.clone(), true));
        assert_eq!(fixed(&RULE, &text, &[Codex]), (mended, false));
    }

    #[test]
    fn accents_match_however_they_are_composed() {
        let text = file(&format!("name: marée\n{GOOD}"));
        assert_eq!(findings(&RULE, &analysis(&[("mare\u{301}e/SKILL.md", &text)])), []);
    }
}
