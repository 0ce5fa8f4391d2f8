//! Says what a skill's hosts will do about a flaw.

use itertools::Itertools;

use crate::base::prose::and_list;
use crate::base::severity::Severity;
use crate::hosts::parsing::{Flaw, Outcome};
use crate::hosts::{Host, HostSet};
use crate::library::EntryKind;
use crate::lint::context::Context;

/// The hosts that a message speaks of when nothing says which one a skill is for: the spec, and
/// those that were run.
fn examples() -> HostSet {
    HostSet::ALL.filter(|host| host == Host::Spec || host.table().version.is_some())
}

/// What `host` does about a flaw in this skill. Its own parser decides, where that is known.
pub fn of(cx: &Context<'_>, flaw: Flaw, host: Host) -> Outcome {
    let table = host.table();
    let parsed =
        if cx.skill.frontmatter.problem.is_some() { cx.skill.parse_outcome(host) } else { None };
    let outcome = match flaw {
        Flaw::NoFrontmatter if parsed == Some(Outcome::LosesFields) => Outcome::UsesBody,
        Flaw::NoFrontmatter | Flaw::BadYaml | Flaw::UnindentedQuote | Flaw::DuplicateKey => {
            parsed.unwrap_or(flaw.outcome(host))
        }
        Flaw::BadName | Flaw::NoName => {
            let name = cx.skill.frontmatter.text("name").map(|name| name.text.as_str());
            let is_refused =
                table.parser.is_some_and(|it| (it.name)(name, &cx.skill.folder).is_none());
            if is_refused { Outcome::Skips } else { flaw.outcome(host) }
        }
        _ => flaw.outcome(host),
    };
    let in_plugin = cx.entry.place.load(host).is_some_and(|load| load.plugin().is_some());
    let has_no_description = matches!(outcome, Outcome::UsesBody | Outcome::LosesFields);
    if in_plugin && table.plugins.needs_description && has_no_description {
        return Outcome::Hides;
    }
    outcome
}

/// The hosts whose rules apply: the skill's own, or else the spec.
pub fn judges(cx: &Context<'_>) -> HostSet {
    if cx.hosts().is_empty() { HostSet::of(&[Host::Spec]) } else { cx.hosts() }
}

/// High if the flaw is known to harm on a host, medium if it may, and else low.
pub fn severity(cx: &Context<'_>, flaw: Flaw) -> Severity {
    let loudness = |outcome: Outcome| match outcome {
        Outcome::Accepts | Outcome::Repairs | Outcome::Unknown => Severity::Low,
        Outcome::MaySkip => Severity::Medium,
        _ => Severity::High,
    };
    judges(cx).iter().map(|host| loudness(of(cx, flaw, host))).max().unwrap_or(Severity::Low)
}

/// A sentence on what the hosts will do, the worst first.
pub fn sentence(cx: &Context<'_>, flaw: Flaw) -> String {
    let outcome = |host| of(cx, flaw, host);
    let fares_badly = |host| outcome(host).is_harmful() || outcome(host) == Outcome::MaySkip;
    let mut hosts = if cx.hosts().is_empty() { examples() } else { cx.hosts() };
    // Where the skill's own hosts cope, say who doesn't.
    if !hosts.iter().any(fares_badly) && cx.entry.kind() == EntryKind::Skill {
        hosts = hosts.union(examples().filter(fares_badly));
    }
    let outcomes = hosts.iter().map(outcome).unique().sorted_by_key(|it| !it.is_harmful());
    let mut clauses = outcomes.filter_map(|it| {
        Some(format!("{} {}", names(hosts.filter(|host| outcome(host) == it)), action(it, flaw)?))
    });
    let sentence = capitalised(&format!("{}.", clauses.join("; ")));
    if cx.entry.kind() == EntryKind::Command {
        sentence.replace("the skill", "the command")
    } else {
        sentence
    }
}

fn action(outcome: Outcome, flaw: Flaw) -> Option<&'static str> {
    Some(match (outcome, flaw) {
        (Outcome::Unknown, _) => return None,
        (Outcome::Accepts, Flaw::NoName) => "will use the folder's name",
        (Outcome::Repairs, _) => "will repair it",
        (Outcome::Accepts, _) => "will accept it",
        (Outcome::MaySkip, _) => "may skip the skill",
        (Outcome::UsesBody, _) => "will use the start of the body instead",
        (Outcome::LosesFields, _) => "will load the skill with every field lost",
        (Outcome::Hides, _) => "will not offer the skill to the model",
        (Outcome::Skips, _) => "will skip the skill",
        (Outcome::Rejects, _) => "will reject the skill",
    })
}

/// The hosts as the subject of a clause: "Codex, Cursor and OpenCode".
pub fn names(hosts: HostSet) -> String {
    let name = |host| match host {
        Host::Spec => "the Agent Skills validator".to_owned(),
        other => other.to_string(),
    };
    and_list(hosts.iter().map(name))
}

/// `clause` fit to open a sentence. A name such as claude.ai keeps its own spelling.
pub fn capitalised(clause: &str) -> String {
    clause.strip_prefix("the ").map_or_else(|| clause.to_owned(), |rest| format!("The {rest}"))
}
