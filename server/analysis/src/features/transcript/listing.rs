//! The skills that a transcript says were on offer, and whose name is whose.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::prose::clip;
use crate::base::text;
use crate::library::{Entry, SkillId};
use crate::predict::Analysis;

const MOST_SKILLS: usize = 2_000;

/// In characters.
pub const LONGEST_NAME: usize = 200;
const LONGEST_DESCRIPTION: usize = 1_536;

/// How many characters at the start of a listed description identify its skill.
const OPENING: usize = 40;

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
    /// The skills that a compaction took from the agent's view, and that weren't listed again.
    pub forgotten: BTreeSet<String>,
}

impl Listing {
    /// Reads `- name: description` lines. The host may say which `names`, or how many, it listed.
    pub(super) fn parse(content: &str, names: Option<Vec<String>>, count: Option<usize>) -> Self {
        let names: Option<BTreeSet<String>> = names.map(BTreeSet::from_iter);
        let is_name = |name: &str| match &names {
            Some(names) => names.contains(name),
            None => !name.contains(' '),
        };
        let mut items: Vec<(&str, String)> = Vec::new();
        for line in content.lines() {
            if let Some((name, description)) = item(line, is_name) {
                items.push((name, description.to_owned()));
            } else if let Some((_, description)) = items.last_mut() {
                description.extend([" ", line]);
            }
        }
        let count = names.as_ref().map(BTreeSet::len).or(count);
        let is_whole = count.map_or(!items.is_empty(), |count| items.len() >= count);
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
            self.forgotten.remove(&name);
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

    /// Whether the skill was on offer until a compaction.
    pub(super) fn has_forgotten(&self, entry: &Entry) -> bool {
        self.forgotten.iter().any(|name| is_named(entry, name, Some(self)))
    }

    /// Whether the list would leave a skill out even if it was on offer.
    pub(super) fn never_shows(&self, entry: &Entry) -> bool {
        self.is_names_only && entry.skill.frontmatter.flag("user-invocable") == Some(false)
    }
}

/// The name and description in `- name: description` or `- name (other name): description`.
/// Either may lack its description.
fn item(line: &str, is_name: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    let line = line.strip_prefix("- ")?.trim_end();
    let ends = line.match_indices([':', ' ']).map(|(at, _)| at).chain([line.len()]);
    ends.take_while(|&at| at <= 4 * LONGEST_NAME).find_map(|at| {
        let (name, rest) = line.split_at(at);
        let description = match rest {
            "" | ":" => "",
            _ if rest.starts_with(": ") => &rest[2..],
            _ if !rest.starts_with(" (") => return None,
            _ => rest.split_once("): ").map(|it| it.1).or(rest.ends_with(')').then_some(""))?,
        };
        is_name(name).then_some((name, description))
    })
}

/// Whether an agent means this skill by `name`, which may be `plugin:name` or `folder:name`.
pub(super) fn is_named(entry: &Entry, name: &str, listing: Option<&Listing>) -> bool {
    let is_own = |name: &str| {
        [&entry.skill.name, &entry.skill.folder].iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    if is_own(name) {
        return true;
    }
    let Some((prefix, bare)) = name.rsplit_once(':') else { return false };
    if !is_own(bare) {
        return false;
    }
    if entry.place.plugin.is_some() {
        return entry.place.plugins().any(|plugin| prefix.split(':').next() == Some(plugin));
    }
    let folders = format!("/{}/", prefix.replace(':', "/"));
    format!("/{}", entry.path).contains(&folders)
        || listing.is_some_and(|listing| is_installed_as(entry, name, bare, listing))
}

/// A skill with no manifest may have been installed as a plugin. Its description shows that.
fn is_installed_as(entry: &Entry, name: &str, bare: &str, listing: &Listing) -> bool {
    let opening = |text: &str| String::from_iter(text::normalise(text).chars().take(OPENING));
    let is_own = |listed: &String| opening(listed) == opening(&entry.skill.listing);
    !listing.skills.contains_key(bare) && listing.skills.get(name).is_some_and(is_own)
}

/// The skill that an agent means by `name`, as the copy that stands for it.
pub(super) fn find(analysis: &Analysis, name: &str, listing: Option<&Listing>) -> Option<SkillId> {
    let namesakes =
        analysis.named(name.rsplit(':').next()?).iter().chain(analysis.named(name)).copied();
    let named = namesakes.filter(|&id| is_named(analysis.entry(id), name, listing));
    let distance = |&id: &SkillId| {
        let in_plugin = analysis.entry(id).place.plugin.is_some();
        (in_plugin != name.contains(':'), analysis.installs().visibility(id).corpus)
    };
    named.min_by_key(distance).map(|id| analysis.standing_copy(id))
}
