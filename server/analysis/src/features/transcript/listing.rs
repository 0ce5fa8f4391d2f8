//! The skills that a transcript says were on offer, and whose name is whose.

use std::collections::BTreeMap;

use crate::base::prose::clip;
use crate::library::{Entry, SkillId};
use crate::predict::Analysis;

const MOST_SKILLS: usize = 2_000;

/// In characters.
pub const LONGEST_NAME: usize = 200;
const LONGEST_DESCRIPTION: usize = 1_536;

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Listing {
    /// The line that last changed it.
    pub line: usize,
    /// Descriptions by name. A skill that was listed by name alone has an empty one.
    pub skills: BTreeMap<String, String>,
    /// Whether a skill that it lacks was surely not on offer.
    pub is_whole: bool,
    /// `stream-json` gives names alone, and only of skills that a user can type.
    pub is_names_only: bool,
}

impl Listing {
    /// Reads `- name: description` lines, of which there should be `expected`.
    pub(super) fn parse(content: &str, expected: Option<usize>) -> Self {
        let mut items: Vec<(&str, String)> = Vec::new();
        for line in content.lines() {
            let item = line.strip_prefix("- ").map(|it| it.split_once(": ").unwrap_or((it, "")));
            match item.filter(|(name, _)| !name.trim_end().contains(' ')) {
                Some((name, text)) => items.push((name.trim_end_matches([' ', ':']), text.into())),
                None => items.last_mut().into_iter().for_each(|it| it.1.extend([" ", line])),
            }
        }
        let is_whole = expected.map_or(!items.is_empty(), |expected| items.len() >= expected);
        let mut listing = Self { is_whole, ..Self::default() };
        listing.extend(items);
        listing
    }

    pub(super) fn of_names(names: Vec<String>) -> Self {
        let mut listing = Self { is_whole: true, is_names_only: true, ..Self::default() };
        listing.extend(names.into_iter().map(|name| (name, String::new())));
        listing
    }

    pub(super) fn extend(&mut self, skills: impl IntoIterator<Item = (impl AsRef<str>, String)>) {
        for (name, description) in skills {
            if self.skills.len() == MOST_SKILLS {
                self.is_whole = false;
                break;
            }
            let name = clip(name.as_ref(), LONGEST_NAME);
            self.skills.insert(name, clip(&description, LONGEST_DESCRIPTION));
        }
    }

    /// The description under which a skill was listed.
    pub(super) fn description(&self, entry: &Entry) -> Option<&str> {
        let own = self.skills.iter().find(|(name, _)| is_named(entry, name, Some(self)));
        own.map(|(_, description)| description.as_str())
    }

    /// Whether the list shows that a skill was not on offer.
    pub(super) fn lacks(&self, entry: &Entry) -> bool {
        self.is_whole && !self.never_shows(entry) && self.description(entry).is_none()
    }

    /// Whether the list would leave a skill out even if it was on offer.
    pub(super) fn never_shows(&self, entry: &Entry) -> bool {
        self.is_names_only && entry.skill.frontmatter.flag("user-invocable") == Some(false)
    }
}

/// Whether an agent means this skill by `name`, which may be `plugin:name`.
pub(super) fn is_named(entry: &Entry, name: &str, listing: Option<&Listing>) -> bool {
    let (prefix, bare) = name.rsplit_once(':').map_or((None, name), |(a, b)| (Some(a), b));
    let is_own = |own: &str| own.eq_ignore_ascii_case(bare);
    let is_own_prefix = |prefix: &str| match entry.place.plugin {
        Some(_) => entry.place.plugins().any(|plugin| plugin == prefix),
        // A skill may have been installed as a plugin from elsewhere, unless it is listed bare.
        None => listing.is_none_or(|listing| !listing.skills.contains_key(bare)),
    };
    (is_own(&entry.skill.name) || is_own(&entry.skill.folder)) && prefix.is_none_or(is_own_prefix)
}

/// The skill that an agent means by `name`, as the copy that stands for it.
pub(super) fn find(analysis: &Analysis, name: &str, listing: Option<&Listing>) -> Option<SkillId> {
    let namesakes = analysis.named(name.rsplit(':').next()?).iter().copied();
    let named = namesakes.filter(|&id| is_named(analysis.entry(id), name, listing));
    let distance = |&id: &SkillId| {
        let in_plugin = analysis.entry(id).place.plugin.is_some();
        (in_plugin != name.contains(':'), analysis.installs().visibility(id).corpus)
    };
    named.min_by_key(distance).map(|id| analysis.standing_copy(id))
}
