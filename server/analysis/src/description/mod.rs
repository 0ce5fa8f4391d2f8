//! The parts of a description.
