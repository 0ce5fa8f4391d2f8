//! Reads one file: a `SKILL.md` or a trigger-test file. Half-typed text is ordinary input.

pub mod body;
pub mod description;
pub mod frontmatter;
pub mod reading;
pub mod skill;
pub mod suite;
pub mod verdicts;
