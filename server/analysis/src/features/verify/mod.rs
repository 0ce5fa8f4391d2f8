//! Putting questions to a real model: which are due, the prompts, and reading the replies.
//!
//! A [`Plan`] holds what is open or stale. Its [`Question`]s each turn a reply into verdicts.
//! Nothing here calls a model.

mod pairs;
mod plan;
mod question;
mod reply;
mod requests;
mod tally;

pub use self::plan::{Batching, Plan, RequestItem, without_orphans};
pub use self::question::{Answers, Question, Rejection};
pub use self::requests::{Shown, shown};
pub use self::tally::Tally;
