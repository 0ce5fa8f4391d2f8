//! Where a skill lives, and what a host makes of that.

mod duplicate_name;
mod file_name;
mod listing_budget;
mod not_discovered;
#[cfg(test)]
mod testing;

pub use duplicate_name::is_shadowed;

#[cfg(test)]
use self::testing::placed;
use super::Rule;

pub const RULES: &[&Rule] =
    &[&duplicate_name::RULE, &file_name::RULE, &not_discovered::RULE, &listing_budget::RULE];
