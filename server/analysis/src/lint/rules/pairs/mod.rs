//! Skills that compete for the same requests.

pub mod duplicate_trigger;
pub mod no_boundary;
pub mod overlap;

use super::Rule;

pub const RULES: &[&Rule] = &[&overlap::RULE, &duplicate_trigger::RULE, &no_boundary::RULE];

/// What a message adds about two skills in different plugins.
const BOTH_PLUGINS: &str = " It takes both plugins installed.";
