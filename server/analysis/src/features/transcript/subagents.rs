//! The loads of a session's subagents, which Claude Code writes to files of their own.

use super::event::Event;
use super::turns::Load;

pub struct Subagent {
    pub id: String,
    /// The host's id for the request during which it started.
    pub prompt: Option<String>,
    pub loads: Vec<Load>,
}

/// Puts each subagent's loads where the session names it, or else at the end of its request.
#[derive(Default)]
pub struct Subagents {
    waiting: Vec<Subagent>,
    /// The host's ids for the first request, and for the one that is being read.
    pub first_prompt: Option<String>,
    prompt: Option<String>,
}

impl Subagents {
    pub fn add(&mut self, subagent: Subagent) {
        self.waiting.push(subagent);
    }

    /// The events that `event` stands for.
    pub fn expand(&mut self, event: Event) -> Vec<Event> {
        match event {
            Event::Delegated(id) => self.take(|subagent| subagent.id == id),
            Event::Prompt(id) if self.prompt.as_ref() == Some(&id) => Vec::new(),
            Event::Prompt(id) => {
                let events = self.end_request();
                self.first_prompt.get_or_insert_with(|| id.clone());
                self.prompt = Some(id);
                events
            }
            event => vec![event],
        }
    }

    /// The loads of the request's subagents that the session hasn't named, such as nested ones.
    pub fn end_request(&mut self) -> Vec<Event> {
        let prompt = self.prompt.take();
        self.take(|subagent| prompt.is_some() && subagent.prompt == prompt)
    }

    fn take(&mut self, is_due: impl Fn(&Subagent) -> bool) -> Vec<Event> {
        let due = self.waiting.extract_if(.., |subagent| is_due(subagent));
        due.flat_map(|subagent| subagent.loads).flat_map(events).collect()
    }
}

fn events(load: Load) -> impl Iterator<Item = Event> {
    let call = format!("subagent's {}", load.name);
    let refusal = load.refusal.map(|message| Event::Refusal { call: call.clone(), message });
    [Event::Load { name: load.name, sign: load.sign, call: Some(call) }].into_iter().chain(refusal)
}
