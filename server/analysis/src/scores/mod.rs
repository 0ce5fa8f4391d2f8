//! Predictions: which skill a request fires, and which skills fight over requests.
//!
//! A [`Profile`] holds what one listing says, and an [`Index`] sets the profiles of a library
//! against each other. Both predictions work in two steps: a cheap pass over the whole library
//! makes a shortlist, then fitted [`Weights`] combine costlier signals for the shortlist alone.

mod bag;
mod cues;
mod evidence;
mod explain;
mod fitness;
mod index;
mod keys;
mod overlap;
mod packed;
mod pair;
mod profile;
mod query;
mod route;
mod statistics;
mod vocabulary;
mod weights;
mod wording;
mod world;

pub use evidence::Evidence;
pub use explain::{Explanation, Match};
pub use fitness::Measure;
pub use index::Index;
pub use pair::{Collision, Pair};
pub use profile::Profile;
pub use query::Query;
pub use route::{Contest, Route};
pub use vocabulary::{rarity, rarity_table};
pub use weights::{FIRE, FIT, OVERLAP, Weights, dot};

#[cfg(test)]
mod tests;
