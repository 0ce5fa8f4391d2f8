//! The `report` and `collisions` commands.
