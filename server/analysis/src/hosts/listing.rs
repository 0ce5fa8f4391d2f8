//! How much of a description, and how many, each host lists.
