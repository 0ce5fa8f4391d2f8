use itertools::Itertools;

use crate::base::prose::clip;
use crate::base::severity::Severity;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::Mode;
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const VAGUE_NAME: Self = Self("vague-name");
}

pub static RULE: Rule = Rule {
    id: RuleId::VAGUE_NAME,
    summary: "The host lists only the name, and the name doesn't say what the skill does",
    severity: "medium",
    page: "\
A default Codex shows its model no descriptions, so the name is all that a request is matched \
with. Name the job and its object, in words that a user would type.

```yaml
name: helper              # could be anything
name: wf2                 # means something only to its author
name: tide-times-lookup   # says what it does
```

The rule reports a name that has only filler words, or only one or two letters in each. It leaves \
alone a name that the description uses as a term, a manual-only skill, and any other host.",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: None,
        advice: "Put the skill's job in its name.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

/// Words that could be in any skill's name.
const FILLER: &str = "agent assistant base basic common core custom default general helper helpers \
    main misc my new skill skills stuff tool toolkit tools util utilities utils";

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let hosts = cx.hosts().filter(|host| cx.entry.place.settings.lists_names_only(host));
    let Some(host) = hosts.iter().find(|&host| !cx.entry.is_manual_on(host)) else {
        return Vec::new();
    };
    let name = cx.skill.name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).collect_vec();
    let says_nothing = |word: &&str| word.len() <= 2 || FILLER.split(' ').contains(word);
    let listing = cx.skill.listing.to_lowercase();
    let described = listing.split(|c: char| !c.is_alphabetic()).collect_vec();
    // `ui` or `agent-skills` may be the very subject. One filler word never is.
    let may_be_term = words.len() > 1 || words.first().is_some_and(|word| word.len() <= 2);
    let is_term = may_be_term && described.windows(words.len()).any(|run| run == words);
    if is_term || !words.iter().all(says_nothing) {
        return Vec::new();
    }
    let message = format!(
        "`{}` doesn't say what the skill does, and by default it is all that {host} shows its \
         model. Put the skill's job in its name.",
        clip(&cx.skill.name, 70)
    );
    vec![Finding::new(Severity::Medium, cx.skill.name_span(), message)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::rules::placement::placed;
    use crate::testing;

    #[test]
    fn a_name_is_judged_only_where_it_stands_alone() {
        let found = |folder: &str, name| {
            let file = format!("{folder}/skills/{name}/SKILL.md");
            let analysis = placed(&[(&file, "Looks up the tide times for a harbour.")], None, &[]);
            testing::findings(&RULE, &analysis).first().map(|finding| finding.severity)
        };
        assert_eq!(found(".agents", "my-helper-v2"), Some(Severity::Medium));
        assert_eq!(found(".agents", "wf2"), Some(Severity::Medium));
        assert_eq!(found(".agents", "up"), None);
        assert_eq!(found(".agents", "tides-helper"), None);
        assert_eq!(found(".claude", "helper"), None);
    }
}
