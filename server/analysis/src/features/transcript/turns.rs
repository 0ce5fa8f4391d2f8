//! Gathers events into turns: a request, and what the agent did about it.

use super::cues::CUES;
use super::event::Event;
use super::listing::{LONGEST_NAME, Listing};
use super::{Sink, Summary};
use crate::base::prose::clip;

/// In characters: what is kept of a request, and of the opening of its reply.
const LONGEST_REQUEST: usize = 1_000;
const LONGEST_REPLY: usize = 400;

const MOST_LOADS: usize = 16;

/// An agent that reads more skill files than this in one turn is surveying them.
const MOST_READS: usize = 2;

/// The same, where the host has no other way to load a skill.
const MOST_READS_AS_LOADS: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Turn {
    /// From 1, as `line` is.
    pub number: usize,
    pub line: usize,
    /// Counts the separate conversations in one file.
    pub session: usize,
    /// The host's id for the request, which a resumed session repeats.
    pub id: Option<String>,
    /// On one line. Empty when the transcript doesn't record it, as `stream-json` may not.
    pub request: String,
    pub opener: Opener,
    /// The skills that the user named in the request, for the host to load.
    pub named: Vec<String>,
    pub is_answered: bool,
    /// Pasted text shows a load only where it happens to say so.
    pub is_pasted: bool,
    /// How the agent's reply opens.
    pub reply: String,
    /// One for each skill, in order.
    pub loads: Vec<Load>,
    /// The last one before the reply.
    pub compaction: Option<Compaction>,
}

/// What opened a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Opener {
    #[default]
    Request,
    /// A request typed while the agent worked, so a load may still answer the one before.
    Queued,
    /// Another agent's message. The turn has no request.
    Agent,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Load {
    pub name: String,
    pub line: usize,
    pub sign: Sign,
    /// How many other tools the agent had called in the turn.
    pub after_calls: usize,
    /// The host's error, if it didn't load the skill.
    pub refusal: Option<String>,
    call: Option<String>,
}

/// What shows that a skill loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// A call of the `Skill` tool.
    Call,
    /// A read of its `SKILL.md`.
    Read,
    /// The agent's own words in pasted text, whose "name" may be an ordinary word.
    Mention,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Compaction {
    pub line: usize,
    /// The skills that the host put back, if it says.
    pub restored: Option<Vec<String>>,
}

impl Load {
    pub(super) fn mentioned(name: &str, line: usize) -> Self {
        Self {
            name: name.into(),
            line,
            sign: Sign::Mention,
            after_calls: 0,
            refusal: None,
            call: None,
        }
    }
}

impl Turn {
    /// The name in a typed `/command`.
    pub fn command(&self) -> Option<&str> {
        let name = self.request.strip_prefix('/')?.split(' ').next()?;
        (!name.is_empty() && !name.contains(['/', '.'])).then_some(name)
    }

    /// The skills that the user chose, as `/name` or `$name`.
    pub fn typed(&self) -> impl Iterator<Item = &str> {
        self.command().into_iter().chain(self.named.iter().map(String::as_str))
    }
}

#[derive(Default)]
pub(super) struct Conversation {
    pub is_pasted: bool,
    /// The host has no tool for skills, so its agent reads their files.
    pub loads_by_reading: bool,
    open: Option<Turn>,
    /// In the open turn: the calls of other tools, and the skills that were edited.
    calls: usize,
    edited: Vec<String>,
    /// Whether the last message to the agent was another agent's.
    is_relayed: bool,
    listing: Option<Listing>,
    /// A listing that came too late for the open turn.
    next_listing: Option<Listing>,
    compaction: Option<Compaction>,
    session: usize,
    session_id: Option<String>,
    turns: usize,
    answered: usize,
}

impl Conversation {
    pub fn push(&mut self, line: usize, event: Event, sink: &mut Sink<'_>) {
        match event {
            Event::Request { text, id } => self.request(line, &text, id, Opener::Request, sink),
            // The agent reads together all that it hasn't answered.
            Event::Queued { text, .. } if self.open.is_some() && !self.is_answered() => {
                append(&mut self.turn(line).request, &text, LONGEST_REQUEST)
            }
            Event::Queued { text, id } => self.request(line, &text, id, Opener::Queued, sink),
            Event::Relayed => self.is_relayed = self.open.is_none() || self.is_answered(),
            Event::Typed(name) => {
                let named = &mut self.turn(line).named;
                if named.len() < MOST_LOADS {
                    named.push(clip(&name, LONGEST_NAME));
                }
            }
            Event::Prompt(_) | Event::Delegated(_) => {}
            Event::MoreRequest(text) => {
                append(&mut self.turn(line).request, &text, LONGEST_REQUEST)
            }
            Event::Reply(text) => append(&mut self.answer(line).reply, &text, LONGEST_REPLY),
            Event::Load { name, sign, call } => {
                if self.is_relayed {
                    self.close(sink);
                    self.turn(line).opener = Opener::Agent;
                }
                self.load(line, &name, sign, call);
            }
            Event::Edit(name) => {
                self.calls += 1;
                if self.edited.len() < MOST_LOADS {
                    self.edited.push(clip(&name, LONGEST_NAME));
                }
            }
            Event::Work => self.calls += 1,
            Event::Refusal { call, message } => {
                let loads = self.open.iter_mut().flat_map(|turn| &mut turn.loads);
                for load in loads.filter(|load| load.call.as_ref() == Some(&call)) {
                    // A script may print the skill's file, and then fail at something else.
                    if load.sign != Sign::Read || !message.contains("description:") {
                        load.refusal = Some(clip(&message, LONGEST_NAME));
                    }
                }
            }
            Event::Offer { listing, is_update } => {
                self.offer(Listing { line, ..listing }, is_update)
            }
            Event::Compaction => self.compact(line),
            Event::Restored(names) => {
                let kept = names.iter().map(|name| clip(name, LONGEST_NAME));
                let restored = (names.len() <= MOST_LOADS).then(|| kept.collect());
                if let Some(compaction) = &mut self.compaction {
                    compaction.restored = restored;
                }
            }
            Event::Start(id) if id != self.session_id => {
                if self.is_answered() {
                    self.close(sink);
                }
                self.session += usize::from(self.answered > 0);
                self.session_id = id;
                self.compaction = None;
            }
            Event::Start(_) => {}
            Event::End => self.close(sink),
        }
    }

    pub fn finish(mut self, summary: Summary, sink: &mut Sink<'_>) -> Summary {
        self.close(sink);
        Summary { turns: self.turns, answered: self.answered, listing: self.listing, ..summary }
    }

    fn request(
        &mut self,
        line: usize,
        text: &str,
        id: Option<String>,
        opener: Opener,
        sink: &mut Sink<'_>,
    ) {
        self.close(sink);
        let turn = self.turn(line);
        turn.request = clip(text, LONGEST_REQUEST);
        turn.id = id.map(|id| clip(&id, LONGEST_NAME));
        turn.opener = opener;
    }

    /// A transcript that records the list also records what the host puts back.
    fn compact(&mut self, line: usize) {
        let latest = self.next_listing.as_ref().or(self.listing.as_ref());
        let recorded = latest.filter(|listing| !listing.is_names_only).cloned();
        let restored = recorded.is_some().then(Vec::new);
        self.compaction = Some(Compaction { line, restored });
        if let Some(mut listing) = recorded {
            listing.forgotten = listing.skills.keys().cloned().collect();
            self.offer(listing, false);
        }
    }

    fn is_answered(&self) -> bool {
        self.open.as_ref().is_some_and(|turn| turn.is_answered)
    }

    /// The open turn, or a new one with no request.
    fn turn(&mut self, line: usize) -> &mut Turn {
        let number = self.turns + 1;
        self.open.get_or_insert_with(|| Turn { number, line, ..Turn::default() })
    }

    fn answer(&mut self, line: usize) -> &mut Turn {
        if !self.is_answered() {
            let compaction = self.compaction.clone();
            let turn = self.turn(line);
            turn.is_answered = true;
            turn.compaction = compaction;
        }
        self.turn(line)
    }

    fn load(&mut self, line: usize, name: &str, sign: Sign, call: Option<String>) {
        let name = clip(name.trim().trim_start_matches('/'), LONGEST_NAME);
        let after_calls = self.calls;
        let call = call.filter(|call| call.len() < LONGEST_NAME);
        let loads = &mut self.answer(line).loads;
        // A second try replaces one that failed, and a call replaces a weaker sign. To read the
        // file doesn't make up for a call that was refused.
        let is_outdone = |it: &Load| match (it.sign, sign) {
            (Sign::Call, Sign::Call) | (Sign::Read, Sign::Read) => it.refusal.is_some(),
            (_, new) => new == Sign::Call,
        };
        loads.retain(|load| load.name != name || !is_outdone(load));
        if !name.is_empty() && loads.len() < MOST_LOADS && loads.iter().all(|it| it.name != name) {
            loads.push(Load { name, line, sign, after_calls, refusal: None, call });
        }
    }

    fn offer(&mut self, mut listing: Listing, is_update: bool) {
        if is_update {
            let earlier = self.next_listing.take().or_else(|| self.listing.clone());
            let mut merged = Listing { line: listing.line, ..earlier.unwrap_or_default() };
            merged.extend(listing.skills);
            listing = merged;
        }
        let place = if self.is_answered() { &mut self.next_listing } else { &mut self.listing };
        *place = Some(listing);
    }

    fn close(&mut self, sink: &mut Sink<'_>) {
        if let Some(mut turn) = self.open.take() {
            turn.loads.retain(|load| {
                let is_no_load = load.refusal.is_some() || self.edited.contains(&load.name);
                load.sign != Sign::Read || !is_no_load
            });
            let reads = turn.loads.iter().filter(|load| load.sign == Sign::Read).count();
            let most = if self.loads_by_reading { MOST_READS_AS_LOADS } else { MOST_READS };
            if reads > most || (reads > 0 && CUES.authoring.is_match(&turn.request)) {
                turn.loads.retain(|load| load.sign != Sign::Read);
            }
            turn.session = self.session;
            turn.is_pasted = self.is_pasted;
            self.turns += 1;
            self.answered += usize::from(turn.is_answered);
            sink(turn, self.listing.as_ref());
        }
        self.listing = self.next_listing.take().or(self.listing.take());
        self.calls = 0;
        self.edited.clear();
        self.is_relayed = false;
    }
}

fn append(text: &mut String, more: &str, limit: usize) {
    if !text.ends_with('…') || text.chars().count() < limit / 2 {
        *text = clip(&format!("{text} {}", clip(more, limit)), limit);
    }
}
