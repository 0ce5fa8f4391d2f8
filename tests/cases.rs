//! The inputs of `fixtures/cases.json`.
