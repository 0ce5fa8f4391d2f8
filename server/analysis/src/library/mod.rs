//! A workspace's skills: where they live, and so which of them load together.
//!
//! A [`Layout`] turns each file's paths into a [`Place`]. [`Installs`] then compares the places:
//! which files are copies, which trees load alone, whose names clash, and what fits a listing.
//! Paths here are text, with `/` between folders.

mod budget;
mod built_ins;
pub mod config;
mod copies;
mod entry;
mod installs;
mod labels;
mod layout;
mod listing;
pub mod manifest;
mod meeting;
mod namesakes;
pub mod paths;
mod place;
mod plugins;
pub mod requests;
mod room;
mod signs;
mod skills;
mod suite_owners;
mod suite_shares;
#[cfg(test)]
mod tests;
mod visibility;

pub use budget::Budget;
pub use built_ins::{built_ins, hosts_in_use};
pub use entry::{Entry, EntryKind, SuiteFile};
pub use installs::Installs;
pub use layout::{FoundFile, FoundIn, Layout};
pub use listing::{Absence, Cut, Listed, Listing};
pub use manifest::{Manifest, ManifestKind, forbids_implicit_use};
pub use namesakes::{Clash, Outcome};
pub use place::{Apart, Load, Place, Reason, Scope, Setting};
pub use room::Usage;
pub use skills::Library;
pub use suite_owners::{SuiteOwners, may_hold_trigger_tests};
pub use suite_shares::Shares;
pub use visibility::{SkillId, Visibility};
