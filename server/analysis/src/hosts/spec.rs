//! The Agent Skills specification, as its reference validator applies it.

use super::Table;
use super::listing::{Limit, ListingRules};
use super::parsing::{Flaw, Outcome};

pub static TABLE: Table = Table {
    id: "spec",
    name: "the Agent Skills spec",
    aliases: &["agent-skills", "agentskills"],
    fields: &["license", "compatibility", "metadata", "allowed-tools"],
    outcome: |flaw| match flaw {
        Flaw::UnknownField => Outcome::Accepts,
        Flaw::UnindentedQuote => Outcome::Unknown,
        _ => Outcome::Rejects,
    },
    validates: true,
    listing: ListingRules { per_skill: Some(Limit::SPEC), ..ListingRules::UNLIMITED },
    ..Table::UNKNOWN
};
