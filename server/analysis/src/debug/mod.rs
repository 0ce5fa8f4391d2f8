//! Debugging one skill: its audit, its tests and a better description.
