//! A skill's standing in the contest for a request.

use crate::hosts::HostSet;

/// A skill file's position in its library.
pub type SkillId = usize;

/// Says, in a few bytes, whom a skill competes with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Visibility {
    /// Copies of one skill share a group. It is the id of the copy that stands for them all.
    pub group: SkillId,
    /// 0 for the main library. A translation, backup or other tree that loads alone has its own.
    pub corpus: u32,
    /// The hosts that can offer this file to a model: none for a manual-only skill.
    pub hosts: HostSet,
}

impl Visibility {
    /// Whether one host can offer both skills at once, and they aren't copies.
    pub fn competes(self, other: Self) -> bool {
        self.group != other.group
            && self.corpus == other.corpus
            && self.hosts.intersects(other.hosts)
    }
}
