//! Trigger-test files.
