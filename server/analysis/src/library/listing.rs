//! What a host shows its model: the name and text of each entry, and what it leaves out or cuts.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::room::{self, Usage};
use super::{Entry, EntryKind, Library, Load, Scope, SkillId};
use crate::hosts::Host;
use crate::hosts::discovery::{NamedBy, Obstacle, Precedence};
use crate::hosts::listing::Limit;
use crate::hosts::settings::Switch;
use crate::syntax::reading::Refusal;

/// One host's list of skills.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    pub host: Host,
    /// In the order in which they get their room.
    pub entries: Vec<Listed>,
    pub left_out: Vec<(SkillId, Absence)>,
    /// `None` for a host with no known limit.
    pub usage: Option<Usage>,
    /// By its settings the host shows no text at all. `entries` are as with descriptions on.
    pub names_only: bool,
    /// The room that each entry asks for, whether or not it gets it.
    pub sizes: Vec<(SkillId, usize)>,
}

/// One entry, as the model sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listed {
    pub id: SkillId,
    /// With its plugin's prefix, where the host adds one.
    pub name: String,
    /// After any cut. For a built-in, it is this project's own account of what that does.
    pub text: String,
    pub cut: Option<Cut>,
}

/// Why the model sees less of a text than its author wrote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    /// It passes the host's limit for one entry.
    TooLong { limit: usize },
    /// The host found no description, and made one.
    FromBody,
    /// The host's settings show only its name.
    Setting,
    /// The whole list doesn't fit, so this text is shortened or dropped.
    NoRoom,
}

/// Why a host doesn't list an entry.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Absence {
    Elsewhere,
    /// It belongs to a project or a sample further down.
    Subproject,
    Obstacle(Obstacle),
    Refused(Refusal),
    ManualOnly,
    WaitsForPaths,
    TurnedOff,
    /// The entry at this path has its name.
    Replaced(String),
    NoRoom,
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong { limit } => write!(f, "cut at {limit} characters"),
            Self::FromBody => f.write_str("taken from the body, as the host finds no description"),
            Self::Setting => f.write_str("the host's settings show only its name"),
            Self::NoRoom => f.write_str("the list has no room for its whole text"),
        }
    }
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Elsewhere => "it isn't in a folder or a plugin that the host reads",
            Self::Subproject => {
                "it belongs to a project further down, and loads only for work there"
            }
            Self::Obstacle(obstacle) => return obstacle.fmt(f),
            Self::Refused(refusal) => return refusal.fmt(f),
            Self::ManualOnly => "it is manual-only",
            Self::WaitsForPaths => "it is listed only once a file matches its `paths`",
            Self::TurnedOff => "the host's settings turn it off",
            Self::Replaced(path) => return write!(f, "{path} has the same name"),
            Self::NoRoom => "the list has no room even for its name",
        })
    }
}

/// An entry that a host would list, before names and room are fought over.
pub(super) struct Offer<'a> {
    pub entry: &'a Entry,
    /// `None` for a built-in, and for a skill that is taken as installed.
    pub load: Option<&'a Load>,
    pub listed: Listed,
    /// The name that the file gives itself.
    pub own_name: String,
    pub waits_for_paths: bool,
}

impl Library {
    /// The host that a skill is scored for: [`Host::Spec`] when there is no clue.
    pub fn main_host(&self, id: SkillId) -> Host {
        self.entry(id).place.hosts.main()
    }

    /// The first configured host, or else the one that most of the skills are written for.
    pub fn commonest_host(&self) -> Host {
        let subjects = super::built_ins::subjects(self.ids().map(|id| self.entry(id)));
        let places = subjects.into_iter().map(|entry| &entry.place);
        let skills =
            places.filter(|place| !place.is_shelved() && place.kind != EntryKind::Manifest);
        let counts = skills.map(|place| place.hosts.main()).counts();
        let commonest = counts.into_iter().max_by_key(|&(host, count)| (count, Reverse(host)));
        let configured = self.config().hosts.first().copied();
        configured.or(commonest.map(|(host, _)| host)).unwrap_or(Host::Spec)
    }

    /// A skill as its main host lists it, before the room for the whole list is counted. A skill
    /// in a plain folder is taken as installed, and one with `paths` as matched.
    pub fn listed(&self, id: SkillId) -> Result<Listed, Absence> {
        let host = self.main_host(id);
        let entry = self.entry(id);
        let offer = offer(id, entry, host, entry.place.load(host))?;
        if entry.kind() == EntryKind::BuiltIn && self.installs().visibility(id).hosts.is_empty() {
            let mut namesakes = self.named(&entry.skill.name).iter().map(|&id| self.entry(id));
            if let Some(other) = namesakes.find(|other| other.kind() != EntryKind::BuiltIn) {
                return Err(Absence::Replaced(other.path.clone()));
            }
        }
        Ok(offer.listed)
    }

    /// The list in which a skill competes: its main host's, with all that installs beside it.
    pub fn listing_around(&self, id: SkillId) -> Listing {
        let host = self.main_host(id);
        let own = self.installs().visibility(id);
        let rivals = self.ids().filter(|&other| {
            own.competes(self.installs().visibility(other)) && !self.seldom_meet(id, other)
        });
        let rivals = rivals.unique_by(|&other| self.standing_copy(other));
        let offers = rivals.chain([id]).map(|id| {
            let entry = self.entry(id);
            (id, offer(id, entry, host, entry.place.load(host)))
        });
        list(host, offers, self.config().context_window)
    }

    /// What `host` lists when it starts in the workspace, with the workspace's plugins installed.
    /// A host that has no folders of its own is given every skill.
    pub fn listing(&self, host: Host) -> Listing {
        let is_placed = !host.table().discovery.reads.is_empty();
        let offers = self.ids().filter_map(|id| {
            let entry = self.entry(id);
            let load = entry.place.load(host);
            let offer = || offer(id, entry, host, load);
            let result = match (entry.kind(), load) {
                (EntryKind::BuiltIn, _) if entry.place.hosts.contains(host) => offer(),
                (_, Some(load)) if self.is_further_down(id, load) => Err(Absence::Subproject),
                (_, Some(_)) => offer(),
                (EntryKind::Skill, None) if self.standing_copy(id) != id => return None,
                (EntryKind::Skill, None) if is_placed && !entry.place.read_only => {
                    Err(Absence::Elsewhere)
                }
                (EntryKind::Skill, None) if !is_placed => {
                    if self.installs().visibility(id).corpus != 0 {
                        return None;
                    }
                    offer()
                }
                _ => return None,
            };
            let waits = result.as_ref().is_ok_and(|offer| offer.waits_for_paths);
            Some((id, if waits { Err(Absence::WaitsForPaths) } else { result }))
        });
        let mut listing = list(host, offers, self.config().context_window);
        // A source that the host reaches through a mirror isn't missing.
        let listed = listing.entries.iter().map(|it| self.standing_copy(it.id)).counts();
        listing.left_out.retain(|(id, why)| *why != Absence::Elsewhere || !listed.contains_key(id));
        listing
    }

    /// Whether a load belongs to a nested project, or to a plugin among fixtures or backups.
    fn is_further_down(&self, id: SkillId, load: &Load) -> bool {
        let is_shelved =
            self.entry(id).place.is_shelved() && self.installs().visibility(id).corpus != 0;
        load.in_subproject || (is_shelved && load.plugin().is_some() && load.obstacle.is_none())
    }
}

/// The name by which `host` lists an entry, without a plugin's prefix. `field` is the name that
/// the file gives itself.
pub(super) fn bare_name(entry: &Entry, host: Host, load: Option<&Load>, field: &str) -> String {
    let named_by = load.map_or(host.table().discovery.identity, |load| load.named_by);
    match load {
        _ if named_by == NamedBy::Name => field.to_owned(),
        None => entry.skill.folder.clone(),
        Some(load) if entry.kind() == EntryKind::Command => load.below.replace('/', ":"),
        Some(load) if load.plugin().is_some() => {
            load.folder().replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-")
        }
        Some(load) => load.folder().to_owned(),
    }
}

/// What the host's settings say of an entry. They don't reach the skills of a plugin.
pub(super) fn switch(entry: &Entry, host: Host, load: Option<&Load>, field: &str) -> Switch {
    let settings = entry.place.settings.of(host);
    if entry.kind() == EntryKind::BuiltIn && settings.no_built_ins {
        return Switch::Off;
    }
    if settings.switches.is_empty() || load.is_some_and(|load| load.prefix.is_some()) {
        return Switch::On;
    }
    settings.switches.get(&bare_name(entry, host, load, field)).copied().unwrap_or(Switch::On)
}

/// How `host` would list an entry that it comes to by `load`.
pub(super) fn offer<'a>(
    id: SkillId,
    entry: &'a Entry,
    host: Host,
    load: Option<&'a Load>,
) -> Result<Offer<'a>, Absence> {
    if let Some(obstacle) = load.and_then(|load| load.obstacle) {
        return Err(Absence::Obstacle(obstacle));
    }
    let table = host.table();
    let mut reading = entry.skill.read_by(host).map_err(Absence::Refused)?;
    if entry.place.hosts.is_empty() && load.is_none() {
        // With no clue about the host, a field counts if any host reads it.
        let when_to_use = entry.skill.frontmatter.text("when_to_use");
        reading.when_to_use = when_to_use.map(|it| it.text.clone()).unwrap_or_default();
    }
    let in_plugin = load.is_some_and(|load| load.plugin().is_some());
    let is_described = !reading.from_body || !reading.when_to_use.is_empty();
    if in_plugin && table.plugins.needs_description && !is_described {
        return Err(Absence::Refused(Refusal::NoDescription));
    }
    // A host that loses the frontmatter loses its switch too.
    let is_switch_lost = table.parser.is_some() && !entry.place.manual_only && !reading.manual_only;
    if entry.is_manual_on(host) && !is_switch_lost {
        return Err(Absence::ManualOnly);
    }

    let mut text = reading.description;
    if !reading.when_to_use.is_empty() {
        text = format!("{text} - {}", reading.when_to_use);
    }
    let mut text = (table.listing.render)(&text);
    let mut cut = reading.from_body.then_some(Cut::FromBody);
    if let Some(mut limit) = table.listing.per_skill {
        limit.size = entry.place.settings.of(host).per_skill.unwrap_or(limit.size);
        if let Some(shorter) = shortened(&text, limit) {
            text = shorter;
            cut = Some(Cut::TooLong { limit: limit.size });
        }
    }
    match switch(entry, host, load, &reading.name) {
        Switch::Off => return Err(Absence::TurnedOff),
        Switch::NameOnly => {
            text.clear();
            cut = Some(Cut::Setting);
        }
        Switch::On => {}
    }
    let name = bare_name(entry, host, load, &reading.name);
    let name = match load.and_then(|load| load.prefix.as_ref()) {
        Some(prefix) => format!("{prefix}:{name}"),
        None => name,
    };
    let can_wait = entry.kind() == EntryKind::Skill && !in_plugin;
    Ok(Offer {
        entry,
        load,
        listed: Listed { id, name, text, cut },
        own_name: reading.name,
        waits_for_paths: reading.waits_for_paths && can_wait,
    })
}

/// `text` as a host cuts it, if it does.
fn shortened(text: &str, limit: Limit) -> Option<String> {
    let mark = limit.cut_mark?;
    if limit.unit.measure(text) <= limit.size {
        return None;
    }
    let size = limit.size.saturating_sub(limit.unit.measure(mark));
    let kept = limit.unit.prefix(text, size);
    // A host that counts in UTF-16 can cut an emoji in half.
    let half = if limit.unit.measure(kept) < size { "\u{fffd}" } else { "" };
    Some(format!("{kept}{half}{mark}"))
}

/// An entry's place in a host's list. Of two with one name, the lower is kept.
pub(super) fn order(entry: &Entry, host: Host, load: Option<&Load>) -> (u8, usize, usize) {
    let table = host.table();
    let is_command = entry.kind() == EntryKind::Command;
    let scope = load.map(|load| &load.scope);
    let group = match scope {
        _ if entry.kind() == EntryKind::BuiltIn => 4,
        Some(Scope::Plugin(_)) if is_command == table.plugins.command_wins => 2,
        Some(Scope::Plugin(_)) => 3,
        _ => u8::from(is_command),
    };
    let personal_first = table.discovery.precedence == Precedence::PersonalFirst;
    let is_later = (scope == Some(&Scope::Personal)) != personal_first;
    let folder = load.map_or(0, |load| load.rank);
    if table.discovery.precedence == Precedence::Unpredictable {
        // This is only its usual choice.
        return (group, folder, usize::from(is_later));
    }
    (group, usize::from(is_later), folder)
}

/// Settles the names and the room among `offers`.
pub(super) fn list<'a>(
    host: Host,
    offers: impl Iterator<Item = (SkillId, Result<Offer<'a>, Absence>)>,
    context_window: Option<usize>,
) -> Listing {
    let (mut offers, mut left_out): (Vec<Offer>, Vec<_>) =
        offers.map(|(id, offer)| offer.map_err(|why| (id, why))).partition_result();
    let rules = &host.table().listing;
    offers.sort_by_cached_key(|offer| {
        let name = &offer.listed.name;
        let among_built_ins = rules.built_ins.iter().position(|it| it.name == name);
        let among_built_ins =
            if offer.entry.kind() == EntryKind::BuiltIn { among_built_ins } else { None };
        // A plugin that the settings don't name yet is added after the others.
        let plugin = offer.load.and_then(Load::plugin);
        let mut plugins = offer.entry.place.settings.of(host).plugin_order.iter();
        let among_plugins = plugins.position(|it| Some(it.as_str()) == plugin);
        let among_plugins = among_plugins.unwrap_or(usize::MAX);
        (order(offer.entry, host, offer.load), among_built_ins, among_plugins, name.clone())
    });
    let keeps_both = host.table().discovery.precedence == Precedence::KeepsBoth;
    let mut holders: FxHashMap<String, &Entry> = FxHashMap::default();
    offers.retain(|offer| {
        let holder = *holders.entry(offer.listed.name.clone()).or_insert(offer.entry);
        // Skills that are only taken as installed may never be installed together.
        let is_unplaced = offer.load.is_none() && offer.entry.kind() == EntryKind::Skill;
        let is_kept = std::ptr::eq(holder, offer.entry) || keeps_both || is_unplaced;
        if !is_kept {
            left_out.push((offer.listed.id, Absence::Replaced(holder.path.clone())));
        }
        is_kept
    });

    let settings =
        offers.first().map(|offer| offer.entry.place.settings.clone()).unwrap_or_default();
    let names_only = settings.lists_names_only(host);
    let sizes = room::sizes(host, &offers, names_only);
    let (usage, dropped) = room::fit(host, &mut offers, context_window, settings.of(host));
    left_out.extend(dropped.into_iter().map(|id| (id, Absence::NoRoom)));
    left_out.sort_by_key(|(id, _)| *id);
    let entries = offers.into_iter().map(|offer| offer.listed).collect();
    Listing { host, entries, left_out, usage, names_only, sizes }
}
