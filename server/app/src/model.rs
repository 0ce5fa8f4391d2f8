//! The embedding model, as the engine and the commands use it.
