use super::outcomes;
use crate::base::severity::Severity;
use crate::hosts::listing::{Listing, description_limit};
use crate::hosts::{Host, HostSet, parsing};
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
The Agent Skills spec allows 1,024 characters, and an upload with more is refused. Codex and \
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

/// Hosts that refuse a long description, where the others cut it.
const REFUSING: HostSet = HostSet::of(&[Host::Spec, Host::ClaudeAi]);

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let description = cx.skill.description().unwrap_or_default();
    let listed = |host| {
        if Listing::of(host).lists_when_to_use { cx.skill.listing.as_str() } else { description }
    };
    let limit = |host| description_limit(HostSet::of(&[host]));
    let excess = |host| listed(host).char_indices().nth(limit(host)).map(|(at, _)| at);
    let switch =
        parsing::field("disable-model-invocation").map_or(HostSet::NONE, |field| field.read_by);
    let lists_it = |host| !(cx.skill.manual_only() && switch.contains(host));
    let passed =
        outcomes::judges(cx).iter().filter(|&host| lists_it(host) && excess(host).is_some());
    let Some(host) =
        passed.min_by_key(|&host| (Listing::of(host).per_skill.is_none(), limit(host)))
    else {
        return Vec::new();
    };

    let text = listed(host);
    let name = outcomes::capitalised(&outcomes::names(HostSet::of(&[host])));
    let (severity, effect) = match Listing::of(host).per_skill {
        None => (
            Severity::Low,
            format!("{name} has no known limit, but other hosts will cut or reject it"),
        ),
        Some(_) if REFUSING.contains(host) => {
            (Severity::High, format!("{name} will reject the skill"))
        }
        Some(_) => {
            (Severity::High, format!("{name} will cut it, and the model won't see the rest"))
        }
    };
    let what = if text.len() > description.len() {
        "The description and `when_to_use` have"
    } else {
        "The description has"
    };
    let message = format!(
        "{what} {} characters, and the limit is {}. {effect}.",
        text.chars().count(),
        limit(host)
    );
    let start = excess(host).unwrap_or_default();
    let span = cx.skill.file_span(start..text.len());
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
