//! Predictions: which skill a request fires, and which skills fight over requests.
//!
//! A [`Profile`] holds what one listing says, and an [`Index`] sets the profiles of a library
//! against each other. Both predictions work in two steps: a cheap pass over the whole library
//! makes a shortlist, then fitted weights combine costlier signals for the shortlist alone.

mod bag;
mod explain;
mod index;
mod overlap;
mod pair;
mod profile;
mod query;
mod rarity;
mod route;
mod signs;
mod weights;
mod world;

pub use explain::{Explanation, Match};
pub use index::Index;
pub use pair::{Collision, Pair};
pub use profile::Profile;
pub use query::Query;
pub use route::Route;
