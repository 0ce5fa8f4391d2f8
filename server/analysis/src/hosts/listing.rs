//! How much of a description, and how many, each host lists.

use super::{Host, HostSet};

/// One host's list of skills, as the model sees it. Sizes are in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Listing {
    /// Where one description is cut or refused; `None` when no limit is known.
    pub per_skill: Option<usize>,
    /// `when_to_use` is listed too, and counts toward `per_skill`.
    pub lists_when_to_use: bool,
    pub total: Option<Total>,
}

/// The room for all skills together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Total {
    pub limit: usize,
    /// What `limit` assumes.
    pub assumption: &'static str,
    /// The markup around each skill.
    pub markup: usize,
    /// Each skill's path is listed too.
    pub lists_path: bool,
    /// What the host does past the limit; it follows the host's name.
    pub overflow: &'static str,
}

const SPEC_LIMIT: usize = 1024;

impl Listing {
    pub const fn of(host: Host) -> Self {
        let spec = Self { per_skill: Some(SPEC_LIMIT), lists_when_to_use: false, total: None };
        match host {
            Host::Spec | Host::ClaudeAi => spec,
            Host::GeminiCli | Host::Cursor | Host::OpenCode => Self { per_skill: None, ..spec },
            Host::ClaudeCode => Self {
                per_skill: Some(1536),
                lists_when_to_use: true,
                total: Some(Total {
                    limit: 8_000,
                    assumption: "with a 200,000-token context",
                    markup: 5,
                    lists_path: false,
                    overflow: "will list the least used skills by name alone",
                }),
            },
            Host::Codex => Self {
                total: Some(Total {
                    limit: 16_000,
                    assumption: "with a 200,000-token context",
                    markup: 14,
                    lists_path: true,
                    overflow: "will shorten every description, then leave skills out",
                }),
                ..spec
            },
            Host::VsCode => Self {
                total: Some(Total {
                    limit: 15_000,
                    assumption: "when its skill tool is on",
                    markup: 60,
                    lists_path: false,
                    overflow: "will list the later skills by name alone",
                }),
                ..spec
            },
        }
    }
}

/// The longest description, in characters, that suits all of `hosts`.
///
/// A host with no known limit, like no host at all, is held to the Agent Skills spec.
pub fn description_limit(hosts: HostSet) -> usize {
    let limit = |host| Listing::of(host).per_skill.unwrap_or(SPEC_LIMIT);
    hosts.iter().map(limit).min().unwrap_or(SPEC_LIMIT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_host_sets_the_limit() {
        assert_eq!(description_limit(HostSet::NONE), 1024);
        assert_eq!(description_limit(HostSet::of(&[Host::ClaudeCode])), 1536);
        assert_eq!(description_limit(HostSet::of(&[Host::ClaudeCode, Host::Codex])), 1024);
    }
}
