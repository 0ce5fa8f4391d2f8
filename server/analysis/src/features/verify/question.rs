//! One prompt with many numbered items, and the verdicts that a reply to it gives.

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::plan::{PairItem, RequestItem};
use super::requests::{self, Shown};
use super::{pairs, reply};
use crate::base::prose::quote;
use crate::library::SkillId;
use crate::predict::Analysis;
use crate::syntax::verdicts::VerdictFile;

/// Near enough for English and for the languages that take more bytes and more tokens.
const BYTES_PER_TOKEN: usize = 4;

pub struct Question {
    /// Says which items it holds, so that a later run can match a reply to them with nothing stored.
    pub id: String,
    /// The start of the prompt. Questions about one list share it, so a service can cache it.
    pub opening: String,
    /// The rest of the prompt.
    pub closing: String,
    pub(super) items: Items,
}

pub(super) enum Items {
    Route { shown: Vec<Shown>, slots: Vec<Slot<RequestItem, requests::Control>> },
    Pair { slots: Vec<Slot<PairItem, pairs::Control>> },
}

/// One numbered item of a prompt.
pub(super) enum Slot<Real, Control> {
    Real(Real),
    Control(Control),
}

#[derive(Debug, Default)]
pub struct Answers {
    pub verdicts: VerdictFile,
    /// For each item that stays open, why.
    pub left_open: Vec<String>,
}

/// Why nothing in a reply can be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("the reply is empty")]
    Empty,
    #[error("the reply holds no whole JSON object of answers: {}", quote(.0))]
    Unreadable(String),
    #[error("the model got plain control questions wrong, so its answers can't be trusted")]
    TooWeak,
}

impl Question {
    pub(super) fn id_of(keys: &[u32]) -> String {
        let digest = xxh3_64(keys.iter().join(" ").as_bytes()) as u32;
        format!("{:08x}-{}-{digest:08x}", keys[0], keys.len())
    }

    /// The key of the first item that an id stands for, and how many items there are.
    pub(super) fn span_of(id: &str) -> Option<(u32, usize)> {
        let [first, count, _] = id.split('-').collect_array()?;
        let count = count.parse().ok().filter(|&count| count > 0)?;
        Some((u32::from_str_radix(first, 16).ok()?, count))
    }

    pub fn prompt(&self) -> String {
        format!("{}{}", self.opening, self.closing)
    }

    /// A rough count of the prompt's tokens.
    pub fn tokens(&self) -> usize {
        (self.opening.len() + self.closing.len()) / BYTES_PER_TOKEN
    }

    /// The names that an answer may give, and the requests in order. `None` when it is about pairs.
    pub fn requests(&self) -> Option<(Vec<&str>, Vec<&str>)> {
        let Items::Route { shown, slots } = &self.items else { return None };
        let names = shown.iter().map(|skill| skill.name.as_str()).collect();
        Some((names, real(slots).map(|item| item.text.as_str()).collect()))
    }

    pub fn pairs(&self) -> Vec<[SkillId; 2]> {
        match &self.items {
            Items::Pair { slots } => real(slots).map(|item| item.skills).collect(),
            Items::Route { .. } => Vec::new(),
        }
    }

    /// The verdicts in a model's reply. An unknown name or a missing number leaves its item open.
    pub fn read(&self, analysis: &Analysis, reply: &str, by: &str) -> Result<Answers, Rejection> {
        let reply = reply::Reply::find(reply)?;
        match &self.items {
            Items::Route { shown, slots } => requests::read(analysis, shown, slots, &reply, by),
            Items::Pair { slots } => pairs::read(slots, &reply, by),
        }
    }
}

fn real<Real, Control>(slots: &[Slot<Real, Control>]) -> impl Iterator<Item = &Real> {
    slots.iter().filter_map(|slot| match slot {
        Slot::Real(item) => Some(item),
        Slot::Control(_) => None,
    })
}

/// The items with the controls spread among them, the last control at the very end.
pub(super) fn mixed<Real: Clone, Control>(
    items: &[Real],
    controls: Vec<Control>,
) -> Vec<Slot<Real, Control>> {
    let mut slots = items.iter().cloned().map(Slot::Real).collect_vec();
    let count = controls.len();
    for (number, control) in controls.into_iter().enumerate() {
        slots.insert(items.len() * (number + 1) / count + number, Slot::Control(control));
    }
    slots
}
