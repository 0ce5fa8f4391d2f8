//! Where a skill lives, and what a host makes of that.

mod duplicate_name;
mod file_name;
mod invalid_manifest;
mod invocation_mismatch;
mod listing_budget;
mod names_only;
mod not_discovered;
#[cfg(test)]
mod testing;
mod vague_name;

pub use duplicate_name::is_shadowed;

#[cfg(test)]
use self::testing::placed;
use super::Rule;

pub const RULES: &[&Rule] = &[
    &duplicate_name::RULE,
    &file_name::RULE,
    &not_discovered::RULE,
    &invalid_manifest::RULE,
    &invocation_mismatch::RULE,
    &listing_budget::RULE,
    &names_only::RULE,
    &vague_name::RULE,
];

/// The rules that a manifest is held to.
pub const MANIFEST_RULES: &[&Rule] = &[&invalid_manifest::RULE, &super::form::unreadable::RULE];
