//! The commands that debug one skill.
