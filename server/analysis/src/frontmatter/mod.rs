//! The YAML block at the top of a skill, with the place of every character.
