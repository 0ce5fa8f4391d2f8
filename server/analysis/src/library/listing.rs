//! What a host shows its model: the name and text of each entry, and what it leaves out or cuts.

use std::fmt;

use itertools::Itertools;

use super::{Library, SkillId};
use crate::hosts::discovery::{Discovery, NamedBy, Obstacle};
use crate::hosts::{self, Host};

/// One host's list of skills.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    pub host: Host,
    pub entries: Vec<Listed>,
    pub left_out: Vec<(SkillId, Absence)>,
}

/// One entry, as the model sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listed {
    pub id: SkillId,
    /// With its plugin's prefix, where the host adds one.
    pub name: String,
    /// After any cut, and without the host's escapes.
    pub text: String,
    pub cut: Option<Cut>,
}

/// Why the model sees less of a text than its author wrote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    /// It passes the host's limit for one entry.
    TooLong { limit: usize },
}

/// Why a host doesn't list an entry.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Absence {
    Unreadable,
    Elsewhere,
    Obstacle(Obstacle),
    ManualOnly,
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unreadable => "the file can't be read",
            Self::Elsewhere => "it isn't in a folder that the host reads",
            Self::Obstacle(_) => "the host passes over its folder",
            Self::ManualOnly => "it is manual-only",
        })
    }
}

impl Library {
    /// The host that a skill is scored for: [`Host::Spec`] when there is no clue.
    pub fn main_host(&self, id: SkillId) -> Host {
        self.entry(id).place.hosts.iter().next().unwrap_or(Host::Spec)
    }

    /// A skill as its main host lists it, before the room for the whole list is counted. A skill
    /// in a plain folder is taken as installed.
    pub fn listed(&self, id: SkillId) -> Result<Listed, Absence> {
        self.listed_by(id, self.main_host(id))
    }

    /// The list in which a skill competes: its main host's, with all that installs beside it.
    pub fn listing_around(&self, id: SkillId) -> Listing {
        let own = self.installs().visibility(id);
        let rivals = self.ids().filter(|&other| own.competes(self.installs().visibility(other)));
        let rivals = rivals.unique_by(|&other| self.standing_copy(other));
        self.list(self.main_host(id), rivals.chain([id]).sorted())
    }

    /// What `host` lists when it is started in the workspace's root.
    pub fn listing(&self, host: Host) -> Listing {
        self.list(host, self.ids().filter(|&id| self.standing_copy(id) == id))
    }

    fn list(&self, host: Host, ids: impl Iterator<Item = SkillId>) -> Listing {
        let (entries, left_out) =
            ids.map(|id| self.listed_by(id, host).map_err(|why| (id, why))).partition_result();
        Listing { host, entries, left_out }
    }

    fn listed_by(&self, id: SkillId, host: Host) -> Result<Listed, Absence> {
        let entry = self.entry(id);
        let skill = &entry.skill;
        let loads = entry.place.loads.iter().filter(|load| load.host == host);
        let load = loads.min_by_key(|load| load.obstacle.is_some());
        if skill.refusal.is_some() {
            return Err(Absence::Unreadable);
        }
        if let Some(obstacle) = load.and_then(|load| load.obstacle) {
            return Err(Absence::Obstacle(obstacle));
        }
        if load.is_none() && !entry.place.loads.is_empty() && host != Host::Spec {
            return Err(Absence::Elsewhere);
        }
        if entry.manual_only() {
            return Err(Absence::ManualOnly);
        }
        let discovery = Discovery::of(host);
        let name = if discovery.identity == NamedBy::Folder { &skill.folder } else { &skill.name };
        let name = match load.and_then(|load| load.plugin()) {
            Some(plugin) if discovery.prefixes_plugins => format!("{plugin}:{name}"),
            _ => name.clone(),
        };
        let rules = hosts::listing::Listing::of(host);
        let text = if rules.lists_when_to_use || host == Host::Spec {
            &skill.listing
        } else {
            skill.description().unwrap_or_default()
        };
        let limit = rules.per_skill.filter(|&limit| text.chars().count() > limit);
        let text = text.chars().take(limit.unwrap_or(usize::MAX)).collect();
        Ok(Listed { id, name, text, cut: limit.map(|limit| Cut::TooLong { limit }) })
    }
}
