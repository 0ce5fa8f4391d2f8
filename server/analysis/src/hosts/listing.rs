//! How much of a description, and how many, a host lists.

use unicode_width::UnicodeWidthStr;

use super::HostSet;

/// The most characters that the Agent Skills spec allows in a description.
pub const SPEC_LIMIT: usize = 1024;

/// How one host writes its list of skills.
#[derive(Debug, Clone, Copy)]
pub struct ListingRules {
    /// Turns an author's text into what the model sees.
    pub render: fn(&str) -> String,
    /// The limit on one entry's text; `None` when none is known.
    pub per_skill: Option<Limit>,
    /// The limit on all entries together.
    pub room: Option<Room>,
    /// The setting that turns descriptions on, for a host that otherwise lists names only.
    pub names_only_unless: Option<&'static str>,
    /// The skills that come with it, in the order that it lists them.
    pub built_ins: &'static [BuiltIn],
    /// More skills that come with it, which a user can type and the model isn't told of.
    pub unlisted_built_ins: &'static [&'static str],
}

impl ListingRules {
    pub(super) const UNLIMITED: Self = Self {
        render: str::to_owned,
        per_skill: None,
        room: None,
        names_only_unless: None,
        built_ins: &[],
        unlisted_built_ins: &[],
    };

    /// Whether a skill of this name comes with the host.
    pub fn has_built_in(&self, name: &str) -> bool {
        self.built_in(name).is_some() || self.unlisted_built_ins.contains(&name)
    }

    pub fn built_in(&self, name: &str) -> Option<&'static BuiltIn> {
        self.built_ins.iter().find(|built_in| built_in.name == name)
    }
}

/// A skill that comes with a host.
#[derive(Debug, Clone, Copy)]
pub struct BuiltIn {
    pub name: &'static str,
    /// The length of the host's own text for it.
    pub length: usize,
    /// The requests that it takes, in this project's words. Scores use this for the host's text.
    pub ground: &'static str,
    /// It keeps its text however full the list is.
    pub keeps_text: bool,
}

impl BuiltIn {
    pub(super) const fn new(name: &'static str, length: usize, ground: &'static str) -> Self {
        Self { name, length, ground, keeps_text: false }
    }

    pub(super) const fn kept(self) -> Self {
        Self { keeps_text: true, ..self }
    }
}

/// What a host counts a text in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Characters,
    /// An emoji counts as two.
    Utf16,
    /// Columns on a terminal: a Chinese character counts as two.
    Columns,
    /// Bytes, with each entry rounded up to whole tokens of four.
    TokenBytes,
}

impl Unit {
    pub fn measure(self, text: &str) -> usize {
        match self {
            Self::Characters => text.chars().count(),
            Self::Utf16 => text.encode_utf16().count(),
            Self::Columns => text.width(),
            Self::TokenBytes => text.len(),
        }
    }

    /// The longest start of `text` that measures at most `size`.
    pub fn prefix(self, text: &str, size: usize) -> &str {
        let mut used = 0;
        for (at, character) in text.char_indices() {
            used += self.measure(character.encode_utf8(&mut [0; 4]));
            if used > size {
                return &text[..at];
            }
        }
        text
    }
}

/// The limit on one entry's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limit {
    pub size: usize,
    pub unit: Unit,
    /// What ends a text that was cut. `None` when the host refuses the skill instead.
    pub cut_mark: Option<&'static str>,
}

impl Limit {
    pub const SPEC: Self = Self { size: SPEC_LIMIT, unit: Unit::Characters, cut_mark: None };
}

/// The room for all entries together.
#[derive(Debug, Clone, Copy)]
pub struct Room {
    /// The context of its default model, in tokens. `None` when the room doesn't depend on that.
    pub default_window: Option<usize>,
    /// The room with a context of so many tokens.
    pub size: fn(usize) -> usize,
    pub unit: Unit,
    /// The markup around an entry's name.
    pub markup: usize,
    /// The further markup that comes with a text.
    pub text_markup: usize,
    /// An entry has its file's path too.
    pub lists_path: bool,
    /// An entry has its `name` field too, in brackets, where that isn't its listed name.
    pub lists_other_name: bool,
    pub overflow: Overflow,
}

/// What a host does when its list doesn't fit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overflow {
    /// Every name stays, and each text in turn is kept if it still fits.
    DropsTexts,
    /// All texts are cut to about one length. If the names alone don't fit, the last are left out.
    ShortensTexts,
    /// From the first entry that doesn't fit, there are only names, in this much further room.
    NamesTheRest { room: usize },
}

/// The longest description, in characters, that suits all of `hosts`.
///
/// A host with no known limit, like no host at all, is held to the Agent Skills spec.
pub fn description_limit(hosts: HostSet) -> usize {
    let limits = hosts.iter().map(|host| host.table().listing.per_skill.unwrap_or(Limit::SPEC));
    limits.map(|limit| limit.size).min().unwrap_or(SPEC_LIMIT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::Host;

    #[test]
    fn the_tightest_host_sets_the_limit() {
        assert_eq!(description_limit(HostSet::NONE), 1024);
        assert_eq!(description_limit(HostSet::of(&[Host::ClaudeCode])), 1536);
        assert_eq!(description_limit(HostSet::of(&[Host::ClaudeCode, Host::Codex])), 1024);
    }

    #[test]
    fn each_unit_counts_its_own_way() {
        let units = [Unit::Characters, Unit::Utf16, Unit::Columns, Unit::TokenBytes];
        assert_eq!(units.map(|unit| unit.measure("a潮😀")), [3, 4, 5, 8]);
        assert_eq!(Unit::Utf16.prefix("a😀b", 2), "a");
    }
}
