//! What each host makes of a skill's frontmatter.
