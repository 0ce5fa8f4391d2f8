//! An upload to claude.ai or the Claude API, from its documents.

use super::Table;
use super::listing::{Limit, ListingRules};
use super::parsing::{Flaw, Outcome};
use super::table::Upload;

pub static TABLE: Table = Table {
    id: "claude-ai",
    name: "claude.ai",
    aliases: &["claude.ai", "upload"],
    fields: &["license", "compatibility", "metadata", "allowed-tools"],
    outcome: |flaw| match flaw {
        Flaw::NameMismatch => Outcome::Unknown,
        Flaw::UnindentedQuote | Flaw::DuplicateKey => Outcome::Accepts,
        _ => Outcome::Rejects,
    },
    validates: true,
    upload: Some(Upload { reserved_words: &["anthropic", "claude"] }),
    listing: ListingRules { per_skill: Some(Limit::SPEC), ..ListingRules::UNLIMITED },
    ..Table::UNKNOWN
};
