//! Fits a list into the room that its host has for it.

use itertools::Itertools;
use serde::Serialize;

use super::listing::{Cut, Offer};
use super::{EntryKind, SkillId};
use crate::hosts::Host;
use crate::hosts::listing::{BuiltIn, Overflow, Room, Unit};
use crate::hosts::settings::HostSettings;

/// How much of its room a list asks for, in the host's own unit: about a character.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Usage {
    /// With every text whole.
    pub used: usize,
    /// With no text at all.
    pub names: usize,
    /// The part of `used` that the host's own skills take.
    pub built_in: usize,
    pub limit: usize,
    /// The context that `limit` assumes, in tokens, if it depends on one.
    pub context_window: Option<usize>,
}

/// One entry, to be measured with more or less of its text.
struct Row<'a> {
    room: &'a Room,
    /// The size with no text.
    bare: usize,
    text: &'a str,
    /// A built-in is measured by the length of the host's own text.
    built_in: Option<&'static BuiltIn>,
    /// The characters in the text.
    length: usize,
}

impl<'a> Row<'a> {
    fn new(host: Host, room: &'a Room, offer: &'a Offer) -> Self {
        let name = &offer.listed.name;
        let text = &offer.listed.text;
        let mut bare = room.markup + room.unit.measure(name);
        if room.lists_path {
            let folder = offer.load.map_or(&offer.entry.skill.folder, |load| &load.below);
            bare += folder.len() + "/SKILL.md".len();
        }
        if room.lists_other_name && name.rsplit(':').next() != Some(&offer.own_name) {
            let prefix = offer.load.and_then(|load| load.prefix.as_ref());
            let prefix = prefix.map_or(0, |prefix| room.unit.measure(prefix) + 1);
            bare += prefix + room.unit.measure(&offer.own_name) + " ()".len();
        }
        let is_built_in = offer.entry.kind() == EntryKind::BuiltIn && !text.is_empty();
        let built_in = if is_built_in { host.table().listing.built_in(name) } else { None };
        let longest = offer.entry.place.settings.of(host).per_skill.unwrap_or(usize::MAX);
        let length = built_in.map_or_else(|| text.chars().count(), |it| it.length.min(longest));
        Self { room, bare, text, built_in, length }
    }

    /// The size with at most so many characters of the text.
    fn size(&self, characters: usize) -> usize {
        let text = match self.built_in {
            Some(_) => characters.min(self.length),
            None if characters >= self.length => self.room.unit.measure(self.text),
            None => self.room.unit.measure(Unit::Characters.prefix(self.text, characters)),
        };
        let size = self.bare + if text > 0 { text + self.room.text_markup } else { 0 };
        if self.room.unit == Unit::TokenBytes { size.next_multiple_of(4) } else { size }
    }

    fn whole(&self) -> usize {
        self.size(self.length)
    }
}

/// The room that each offer asks for. Where a host has no limit, that is its characters.
pub(super) fn sizes(host: Host, offers: &[Offer], names_only: bool) -> Vec<(SkillId, usize)> {
    let size = |offer: &Offer| match &host.table().listing.room {
        Some(room) if names_only => Row::new(host, room, offer).size(0),
        Some(room) => Row::new(host, room, offer).whole(),
        None => offer.listed.name.chars().count() + offer.listed.text.chars().count(),
    };
    offers.iter().map(|offer| (offer.listed.id, size(offer))).collect()
}

/// Cuts the texts of `offers` as `host` does. Those with no room at all are taken out and returned.
pub(super) fn fit(
    host: Host,
    offers: &mut Vec<Offer>,
    context_window: Option<usize>,
    settings: &HostSettings,
) -> (Option<Usage>, Vec<SkillId>) {
    let Some(room) = &host.table().listing.room else { return (None, Vec::new()) };
    let rows = offers.iter().map(|offer| Row::new(host, room, offer)).collect_vec();
    let chosen = context_window.or(settings.context_window);
    let window = room.default_window.map(|default| chosen.unwrap_or(default));
    let usual = (room.size)(window.unwrap_or_default());
    let limit = usual.saturating_mul(settings.room_percent.unwrap_or(100)) / 100;
    let usage = Usage {
        used: rows.iter().map(Row::whole).sum(),
        names: rows.iter().map(|row| row.size(0)).sum(),
        built_in: rows.iter().filter(|row| row.built_in.is_some()).map(Row::whole).sum(),
        limit: settings.room.unwrap_or(limit),
        context_window: if settings.room.is_some() { None } else { window },
    };
    if usage.used <= usage.limit {
        return (Some(usage), Vec::new());
    }
    let kept = match room.overflow {
        Overflow::DropsTexts => drop_texts(&rows, usage.limit),
        Overflow::ShortensTexts if usage.names > usage.limit => drop_names(&rows, usage.limit),
        Overflow::ShortensTexts => shorten_texts(&rows, usage.limit),
        Overflow::NamesTheRest { room } => name_the_rest(&rows, offers, usage.limit, room),
    };
    let lengths = rows.iter().map(|row| row.length).collect_vec();
    let mut decisions = kept.into_iter().zip(lengths);
    let mut dropped = Vec::new();
    offers.retain_mut(|Offer { listed, .. }| {
        let Some((Some(kept), length)) = decisions.next() else {
            dropped.push(listed.id);
            return false;
        };
        if kept < length {
            listed.text = Unit::Characters.prefix(&listed.text, kept).to_owned();
            listed.cut = Some(Cut::NoRoom);
        }
        true
    });
    (Some(usage), dropped)
}

/// For each row, how many characters of its text stay. `None` leaves the row out.
type Kept = Vec<Option<usize>>;

fn drop_texts(rows: &[Row], limit: usize) -> Kept {
    let least =
        |row: &Row| if row.built_in.is_some_and(|it| it.keeps_text) { row.length } else { 0 };
    let mut left = limit.saturating_sub(rows.iter().map(|row| row.size(least(row))).sum());
    let keep = |row: &Row| match left.checked_sub(row.whole() - row.size(least(row))) {
        Some(rest) => {
            left = rest;
            Some(row.length)
        }
        None => Some(0),
    };
    rows.iter().map(keep).collect()
}

fn drop_names(rows: &[Row], limit: usize) -> Kept {
    let mut left = limit;
    let keep = |row: &Row| {
        left = left.checked_sub(row.size(0))?;
        Some(0)
    };
    rows.iter().map(keep).collect()
}

/// Every text gets the most characters that all can have, and then one more each, in turn.
fn shorten_texts(rows: &[Row], limit: usize) -> Kept {
    let total = |characters: usize| rows.iter().map(|row| row.size(characters)).sum::<usize>();
    let shares = (0..=rows.iter().map(|row| row.length).max().unwrap_or(0)).collect_vec();
    let share = shares.partition_point(|&share| total(share) <= limit).saturating_sub(1);
    let mut left = limit - total(share);
    let mut kept = rows.iter().map(|row| share.min(row.length)).collect_vec();
    let mut grew = true;
    while std::mem::take(&mut grew) {
        for (row, kept) in rows.iter().zip(&mut kept).filter(|(row, kept)| **kept < row.length) {
            if let Some(rest) = left.checked_sub(row.size(*kept + 1) - row.size(*kept)) {
                left = rest;
                *kept += 1;
                grew = true;
            }
        }
    }
    kept.into_iter().map(Some).collect()
}

fn name_the_rest(rows: &[Row], offers: &[Offer], limit: usize, room_for_names: usize) -> Kept {
    let mut used = 0;
    let mut left = room_for_names;
    let keep = |(row, offer): (&Row, &Offer)| {
        used += row.whole();
        if used <= limit {
            return Some(row.length);
        }
        left = left.checked_sub(offer.listed.name.len() + ", ".len())?;
        Some(0)
    };
    rows.iter().zip(offers).map(keep).collect()
}
