//! What one line of a transcript says, whatever its format.

use super::listing::Listing;
use super::turns::Sign;

pub enum Event {
    /// The user's words, which open a turn, and the id of their record.
    Request {
        text: String,
        id: Option<String>,
    },
    /// What the user typed while the agent was working.
    Queued {
        text: String,
        id: Option<String>,
    },
    /// A message from another agent. What follows it answers that agent, and not the user.
    Relayed,
    /// The host loaded this skill because the request names it.
    Typed(String),
    /// The host's id for the request that this record belongs to.
    Prompt(String),
    /// The agent handed work to the subagent with this id.
    Delegated(String),
    /// A later line of a pasted request.
    MoreRequest(String),
    Reply(String),
    /// The agent took up a skill.
    Load {
        name: String,
        sign: Sign,
        call: Option<String>,
    },
    /// The agent changed this skill's file.
    Edit(String),
    /// The agent used some other tool.
    Work,
    /// A tool's call failed.
    Refusal {
        call: String,
        message: String,
    },
    /// The skills on offer: all of them, or some more.
    Offer {
        listing: Listing,
        is_update: bool,
    },
    Compaction,
    /// The skills that the host put back after a compaction.
    Restored(Vec<String>),
    /// A run with this session id started.
    Start(Option<String>),
    /// A run gave its result.
    End,
}
