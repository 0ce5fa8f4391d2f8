//! The quality of one skill's instructions and bundled files.
