//! What a description says.

use super::Rule;

pub const RULES: &[&Rule] = &[];
