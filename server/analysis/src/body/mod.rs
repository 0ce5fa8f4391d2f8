//! What the engine keeps of a skill's body.
