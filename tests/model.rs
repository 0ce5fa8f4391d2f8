//! The embedding model and the `model` command.
