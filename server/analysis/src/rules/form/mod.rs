//! The form of the frontmatter and the file.

use super::Rule;

pub const RULES: &[&Rule] = &[];
