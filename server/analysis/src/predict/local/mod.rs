//! Predictions: which skill a request fires, and which skills fight over requests.
//!
//! A [`Fingerprint`] holds what one listing says, and an [`Index`] sets those of a library
//! against each other. Both predictions work in two steps: a cheap pass over the whole library
//! makes a shortlist, then fitted [`Weights`] combine costlier signals for the shortlist alone.

mod bag;
mod claim;
mod clash;
mod corpus;
mod cues;
mod explain;
mod field;
mod fingerprint;
mod fitness;
mod index;
mod keys;
mod overlap;
mod packed;
mod pair;
mod pair_signals;
mod query;
mod route;
mod shape;
mod shortlist;
mod side;
mod statistics;
mod vocabulary;
mod weights;
mod wording;

pub use explain::Explanation;
pub use fingerprint::Fingerprint;
pub use index::Index;
pub use pair::{Collision, Pair};
pub use pair_signals::{OverlapSignals, PairMeasure};
pub use query::Query;
pub use route::{Contest, FireSignals, Route};
pub use shape::Shape;
pub use vocabulary::{rarity, rarity_table};
pub use weights::{Signals, Weights};

#[cfg(test)]
mod tests;
