//! What an agent really did, read from its transcripts.
//!
//! Bytes become lines, lines become events, and events become [`Turn`]s. [`Reader`] does that in
//! bounded memory, and [`read`] does it in one call. [`Evidence`] then finds how one skill
//! failed, and [`Tally`] counts how all of them fired.

mod claude_code;
mod codex;
mod content;
mod cues;
mod diagnosis;
mod event;
mod evidence;
mod json;
mod lines;
mod listing;
mod pasted;
mod rivals;
mod scene;
mod shell;
mod subagents;
mod tally;
#[cfg(test)]
mod tests;
mod turns;

use serde::Serialize;

use self::event::Event;
pub use self::evidence::{Case, Citation, Evidence};
use self::json::Json;
use self::lines::{Line, Lines};
pub use self::listing::Listing;
use self::pasted::Pasted;
use self::subagents::{Subagent, Subagents};
pub use self::tally::{Counts, Miss, Tally, Usage};
use self::turns::Conversation;
pub use self::turns::{Compaction, Load, Opener, Sign, Turn};

/// Takes each finished turn, with the skills that were on offer in it if the transcript says.
pub type Sink<'a> = dyn FnMut(Turn, Option<&Listing>) + 'a;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// A session file of Claude Code or Codex, or either's JSON output.
    JsonLines,
    /// Text with `User:` and `Assistant:` turns.
    Pasted,
}

/// What a whole transcript held.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Summary {
    pub format: Option<Format>,
    pub turns: usize,
    /// The turns in which the agent said or did something. With none, it is no conversation.
    pub answered: usize,
    /// The lines that were broken or cut off, and the number of the first.
    pub broken: usize,
    pub first_broken: Option<usize>,
    /// The number of the first line with an invalid byte.
    pub first_invalid: Option<usize>,
    /// The skills on offer at the end.
    pub listing: Option<Listing>,
}

/// Reads a whole transcript, in any of the formats. No input makes it fail.
pub fn read(bytes: &[u8]) -> (Vec<Turn>, Summary) {
    let mut reader = Reader::default();
    let mut turns = Vec::new();
    reader.feed(bytes, &mut |turn, _| turns.push(turn));
    let summary = reader.finish(&mut |turn, _| turns.push(turn));
    (turns, summary)
}

/// Reads a transcript that comes in pieces, which may end anywhere.
#[derive(Default)]
pub struct Reader {
    lines: Lines,
    parser: Parser,
}

#[derive(Default)]
struct Parser {
    claude_code: claude_code::Records,
    codex: codex::Records,
    subagents: Subagents,
    pasted: Pasted,
    conversation: Conversation,
    summary: Summary,
    last_line: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Record {
    Known,
    /// JSON of a type that says nothing here.
    Unknown,
    Broken,
}

impl Reader {
    /// Takes the loads of the subagent with this `id` from a reader that was fed its transcript.
    /// Call it before the session itself is fed.
    pub fn add_subagent(&mut self, id: &str, subagent: Reader) -> Summary {
        let prompt = subagent.parser.subagents.first_prompt.clone();
        let mut loads = Vec::new();
        let summary = subagent.finish(&mut |turn, _| loads.extend(turn.loads));
        self.parser.subagents.add(Subagent { id: id.to_owned(), prompt, loads });
        summary
    }

    pub fn feed(&mut self, bytes: &[u8], sink: &mut Sink<'_>) {
        self.lines.feed(bytes, &mut |line| self.parser.line(&line, sink));
    }

    pub fn finish(mut self, sink: &mut Sink<'_>) -> Summary {
        self.lines.finish(&mut |line| self.parser.line(&line, sink));
        self.parser.summary.first_invalid = self.lines.first_invalid;
        for event in self.parser.subagents.end_request() {
            self.parser.conversation.push(self.parser.last_line, event, sink);
        }
        self.parser.conversation.finish(self.parser.summary, sink)
    }
}

impl Parser {
    /// The first line that belongs to a format decides it.
    fn line(&mut self, line: &Line, sink: &mut Sink<'_>) {
        self.last_line = line.number;
        let mut events = Vec::new();
        let record = match self.summary.format {
            Some(Format::Pasted) => Record::Broken,
            _ => self.records(&line.text, &mut events),
        };
        let summary = &mut self.summary;
        if record == Record::Known {
            summary.format = Some(Format::JsonLines);
        } else if summary.format != Some(Format::JsonLines)
            && self.pasted.read(&line.text, &mut events)
        {
            // What stood before the first turn was a title.
            *summary = Summary { format: Some(Format::Pasted), ..Summary::default() };
            self.conversation.is_pasted = true;
        } else if record == Record::Broken {
            summary.broken += 1;
            summary.first_broken.get_or_insert(line.number);
        }
        for event in events.into_iter().flat_map(|event| self.subagents.expand(event)) {
            self.conversation.push(line.number, event, sink);
        }
    }

    /// Reads one record, or a list of them as `--output-format json` prints.
    fn records(&mut self, line: &str, events: &mut Vec<Event>) -> Record {
        let Some(json) = Json::parse(line) else { return Record::Broken };
        let listed = json.list().into_iter().flatten().filter_map(Json::object);
        let mut found = Record::Unknown;
        for record in json.object().into_iter().chain(listed) {
            if self.claude_code.read(&record, events) {
                found = Record::Known;
            } else if self.codex.read(&record, events) {
                found = Record::Known;
                self.conversation.loads_by_reading = true;
            }
        }
        found
    }
}
