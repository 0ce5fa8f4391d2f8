use crate::base::severity::Severity;
use crate::hosts::Host;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::rules::{Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const NAMES_ONLY: Self = Self("names-only");
}

pub static RULE: Rule = Rule {
    id: RuleId::NAMES_ONLY,
    summary: "The host shows its model no descriptions",
    severity: "medium, once for each library",
    page: "\
By default, Codex lists each skill's name and path, and nothing else. A skill still needs a \
description to load, but the model chooses by the name. `vague-name` reports the names that give \
it little to go on.

A user can bring the descriptions back in Codex's `config.toml`:

```toml
[features]
omit_skill_descriptions = false
```

The scores, and every finding about a description, are for that case. This finding goes when the \
project's `.codex/config.toml` has the setting, or with `--installed` when your own has.",
    failure: None,
    identity: Identity::Library,
    needs_file: false,
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let installs = cx.analysis.installs();
    let hosts = installs.hosts_in_use().filter(|host| installs.first_skill(host) == Some(cx.id));
    let settings = &cx.entry.place.settings;
    let finding = |host: Host| {
        let setting = host.table().listing.names_only_unless?;
        let message = format!(
            "By default, {host} shows its model only the names of skills, so each name has to say \
             what its skill does. Descriptions count for users who set {setting}."
        );
        Some(Finding::new(Severity::Medium, cx.skill.name_span(), message))
    };
    hosts.iter().filter(|&host| settings.lists_names_only(host)).filter_map(finding).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::rules::placement::placed;

    #[test]
    fn it_is_said_once_and_only_of_such_a_host() {
        let times = |folder: &str| {
            let files = ["a", "b"].map(|name| format!("{folder}/skills/{name}/SKILL.md"));
            let analysis = placed(&[(&files[0], "Tides."), (&files[1], "Bread.")], None, &[]);
            analysis.ids().flat_map(|id| RULE.findings(&Context::new(&analysis, id))).count()
        };
        assert_eq!([".agents", ".claude", "plain"].map(times), [1, 0, 0]);
    }
}
