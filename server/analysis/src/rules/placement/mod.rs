//! Where a skill lives, and what a host makes of that.

use super::Rule;

pub const RULES: &[&Rule] = &[];
