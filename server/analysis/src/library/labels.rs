//! What messages call a skill.

use std::borrow::Cow;

use super::{Library, SkillId};

/// With more namesakes than this, a path is quicker than comparing their plugins.
const MOST_COMPARED: usize = 64;

impl Library {
    /// A skill's name. If a different skill has that name too, its plugin and name, or its path.
    pub fn label(&self, id: SkillId) -> Cow<'_, str> {
        let entry = self.entry(id);
        let name = &entry.skill.name;
        let own = self.installs().visibility(id);
        let is_namesake = |&other: &SkillId| {
            let theirs = self.installs().visibility(other);
            theirs.group != own.group
                && theirs.corpus == own.corpus
                && self.skill(other).name == *name
        };
        let namesakes = self.named(name).iter().copied().filter(is_namesake);
        let namesakes: Vec<SkillId> = namesakes.take(MOST_COMPARED).collect();
        let is_alone_in_plugin = namesakes.len() < MOST_COMPARED
            && namesakes.iter().all(|&other| self.entry(other).place.plugin != entry.place.plugin);
        match &entry.place.plugin {
            _ if namesakes.is_empty() => name.into(),
            Some(plugin) if is_alone_in_plugin => format!("{plugin}/{name}").into(),
            _ => entry.path.as_str().into(),
        }
    }
}
