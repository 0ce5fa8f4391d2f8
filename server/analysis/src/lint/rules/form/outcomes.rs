//! Says what a skill's hosts will do about a flaw.

use itertools::Itertools;

use crate::base::prose::and_list;
use crate::base::severity::Severity;
use crate::hosts::parsing::{Flaw, Outcome};
use crate::hosts::{Host, HostSet};
use crate::lint::context::Context;

/// The hosts that a message speaks of when nothing says which one a skill is for.
const EXAMPLES: HostSet = HostSet::of(&[Host::Spec, Host::ClaudeCode, Host::Codex, Host::OpenCode]);

/// The hosts whose rules apply: the skill's own, or else the spec.
pub fn judges(cx: &Context<'_>) -> HostSet {
    if cx.hosts().is_empty() { HostSet::of(&[Host::Spec]) } else { cx.hosts() }
}

/// High if the flaw is known to harm on a host, medium if it may, and else low.
pub fn severity(cx: &Context<'_>, flaw: Flaw) -> Severity {
    let of = |outcome: Outcome| match outcome {
        Outcome::Accepts | Outcome::Unknown => Severity::Low,
        Outcome::MaySkip => Severity::Medium,
        _ => Severity::High,
    };
    judges(cx).iter().map(|host| of(flaw.outcome(host))).max().unwrap_or(Severity::Low)
}

/// A sentence on what the hosts will do, the worst first.
pub fn sentence(cx: &Context<'_>, flaw: Flaw) -> String {
    let hosts = if cx.hosts().is_empty() { EXAMPLES } else { cx.hosts() };
    let fares_badly = |host| !matches!(flaw.outcome(host), Outcome::Accepts | Outcome::Unknown);
    // Where the skill's own hosts cope, say who doesn't.
    let others =
        EXAMPLES.iter().filter(|&host| fares_badly(host) && !hosts.iter().any(fares_badly));
    let hosts = hosts.union(others.collect());
    let outcomes = hosts.iter().map(|host| flaw.outcome(host)).unique();
    let mut clauses =
        outcomes.sorted_by_key(|outcome| !outcome.is_harmful()).filter_map(|outcome| {
            let alike = hosts.iter().filter(|&host| flaw.outcome(host) == outcome).collect();
            Some(format!("{} {}", names(alike), action(outcome, flaw)?))
        });
    capitalised(&format!("{}.", clauses.join("; ")))
}

fn action(outcome: Outcome, flaw: Flaw) -> Option<&'static str> {
    Some(match (outcome, flaw) {
        (Outcome::Unknown, _) => return None,
        (Outcome::Accepts, Flaw::NoName) => "will use the folder's name",
        (Outcome::Accepts, Flaw::BadYaml) => "will keep only the name and description",
        (Outcome::Accepts, Flaw::OneLineColon | Flaw::OneLineOpening) => "will repair it",
        (Outcome::Accepts, _) => "will accept it",
        (Outcome::MaySkip, _) => "may skip the skill",
        (Outcome::LosesFields, Flaw::NoFrontmatter) | (Outcome::UsesBody, _) => {
            "will use the body's first paragraph instead"
        }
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
