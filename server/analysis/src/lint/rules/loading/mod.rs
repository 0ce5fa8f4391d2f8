//! What goes wrong when someone starts a skill.

mod accidental_command;
mod argument_substitution;
mod manual_only_call;
mod unreachable;

use super::Rule;
use crate::base::prose::and_list;
use crate::hosts::{Host, HostSet};
use crate::lint::context::Context;

pub const RULES: &[&Rule] = &[
    &unreachable::RULE,
    &manual_only_call::RULE,
    &accidental_command::RULE,
    &argument_substitution::RULE,
];

/// The skill's hosts that pass a test, in words. With no clue about its hosts, it is for all.
fn affected(cx: &Context<'_>, test: impl Fn(Host) -> bool) -> Option<String> {
    let hosts = if cx.hosts().is_empty() { HostSet::ALL } else { cx.hosts() }.filter(test);
    (!hosts.is_empty()).then(|| and_list(hosts.iter().map(|host| host.to_string())))
}
