use super::outcomes;
use crate::base::severity::Severity;
use crate::hosts::listing::Limit;
use crate::hosts::{Host, HostSet};
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const DESCRIPTION_TOO_LONG: Self = Self("description-too-long");
}

pub static RULE: Rule = Rule {
    id: RuleId::DESCRIPTION_TOO_LONG,
    summary: "The description passes the host's limit",
    severity: "high; low where the host has no known limit",
    page: "\
The Agent Skills spec allows 1,024 characters, and Copilot CLI and an upload refuse more. \
Codex and \
VS Code cut the description there. Claude Code cuts `description` and `when_to_use` together at \
1,536. Whatever is cut, often the exclusions, never reaches the model. Characters are counted, \
not bytes.

The text past the limit is underlined. Keep what the skill does, when to use it and when not to; \
move how it works into the body.",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::Medium),
        advice: "Shorten the description, with its triggers first.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let description = cx.skill.description().unwrap_or_default();
    let listed =
        |host: Host| if host.reads("when_to_use") { &*cx.skill.listing } else { description };
    let known_limit = |host: Host| host.table().listing.per_skill;
    let limit = |host| {
        let limit = known_limit(host).unwrap_or(Limit::SPEC);
        Limit { size: cx.entry.place.settings.of(host).per_skill.unwrap_or(limit.size), ..limit }
    };
    let shown = |host| limit(host).unit.prefix(listed(host), limit(host).size).len();
    let refuses = |host| known_limit(host).is_some_and(|limit| limit.cut_mark.is_none());
    let matters = |host| refuses(host) || !cx.entry.is_manual_on(host);
    let passed =
        outcomes::judges(cx).filter(|host| matters(host) && shown(host) < listed(host).len());
    let worst = |&host: &Host| (known_limit(host).is_none(), !refuses(host), limit(host).size);
    let Some(host) = passed.iter().min_by_key(worst) else { return Vec::new() };

    let text = listed(host);
    let name = outcomes::capitalised(&outcomes::names(HostSet::of(&[host])));
    let (severity, effect) = if known_limit(host).is_none() {
        (Severity::Low, format!("{name} has no known limit, but other hosts will cut or reject it"))
    } else if refuses(host) {
        (Severity::High, format!("{name} will reject the skill"))
    } else {
        (Severity::High, format!("{name} will cut it, and the model won't see the rest"))
    };
    let what = if text.len() > description.len() {
        "The description and `when_to_use` have"
    } else {
        "The description has"
    };
    let message = format!(
        "{what} {} characters, and the limit is {}. {effect}.",
        limit(host).unit.measure(text),
        limit(host).size
    );
    let span = cx.skill.file_span(shown(host)..text.len());
    vec![Finding::new(severity, span, message)]
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::hosts::Host::{ClaudeCode, Codex, GeminiCli};

    #[test]
    fn characters_past_the_hosts_limit_are_underlined() {
        assert_eq!(found(&described(&"潮".repeat(1024)), &[]), "");
        let text = described(&format!("{}end", "潮".repeat(1024)));
        assert_eq!(found(&text, &[]), "description-too-long high end");
        assert_eq!(found(&text, &[ClaudeCode]), "");
        assert_eq!(found(&text, &[GeminiCli]), "description-too-long low end");
        assert_eq!(
            message(&RULE, &text, &[ClaudeCode, Codex]),
            "The description has 1027 characters, and the limit is 1024. \
             Codex will cut it, and the model won't see the rest."
        );
    }

    #[test]
    fn claude_code_counts_when_to_use_unless_it_lists_nothing() {
        let value = format!("{}\nwhen_to_use: {}end", "a".repeat(1000), "b".repeat(535));
        assert_eq!(found(&described(&value), &[ClaudeCode]), "description-too-long high end");
        assert_eq!(found(&described(&value), &[]), "");
        assert_eq!(
            found(&described(&format!("{value}\ndisable-model-invocation: true")), &[ClaudeCode]),
            ""
        );
    }
}
