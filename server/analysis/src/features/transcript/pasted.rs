//! A conversation that was pasted as text, with `User:` and `Assistant:` turns.

use super::cues::CUES;
use super::event::Event;
use super::turns::Sign;
use crate::base::text::one_line;

#[derive(Default)]
pub struct Pasted {
    speaker: Option<Speaker>,
    in_code: bool,
}

#[derive(Clone, Copy)]
enum Speaker {
    User,
    Assistant,
}

impl Pasted {
    /// Reads one line. False until a line has named a speaker.
    pub fn read(&mut self, line: &str, events: &mut Vec<Event>) -> bool {
        let is_capital = line.starts_with(char::is_uppercase);
        let line = &one_line(&CUES.colour.replace_all(line, ""));
        if line.starts_with("```") {
            self.in_code = !self.in_code;
            return self.speaker.is_some();
        }
        // A code block may have a `user:` key, and may also hold the whole conversation.
        let label = if self.in_code && !is_capital { None } else { label(line) };
        let Some((speaker, text)) = label.or(self.speaker.map(|speaker| (speaker, line.as_str())))
        else {
            return false;
        };
        self.speaker = Some(speaker);
        match speaker {
            _ if CUES.compaction.is_match(text) => events.push(Event::Compaction),
            Speaker::User if label.is_some() => {
                events.push(Event::Request { text: text.to_owned(), id: None });
            }
            Speaker::User => events.push(Event::MoreRequest(text.to_owned())),
            Speaker::Assistant => {
                events.push(Event::Reply(text.to_owned()));
                events.extend(loads(text));
            }
        }
        true
    }
}

/// The speaker that a line opens with, and the rest of it.
fn label(line: &str) -> Option<(Speaker, &str)> {
    let found = CUES.label.captures(line).or_else(|| CUES.heading.captures(line))?;
    let speaker = if found.name("user").is_some() { Speaker::User } else { Speaker::Assistant };
    Some((speaker, &line[found.get(0)?.end()..]))
}

/// The skills that a line of the agent's says it loaded.
fn loads(line: &str) -> Vec<Event> {
    let calls = CUES.call.iter().map(|pattern| (pattern, Sign::Call));
    let mentions = CUES.mention.iter().map(|pattern| (pattern, Sign::Mention));
    let mut found = Vec::new();
    for (pattern, sign) in calls.chain(mentions) {
        for captures in pattern.captures_iter(line).take(8) {
            let (Some(whole), Some(names)) = (captures.get(0), captures.get(1)) else { continue };
            let clause = line[..whole.start()].rsplit(['.', '!', '?', ';', ',']).next();
            if sign == Sign::Call || !CUES.unreal.is_match(clause.unwrap_or_default()) {
                let names = names.as_str().split(',').flat_map(|names| names.split(" and "));
                let names = names.map(|name| name.trim().trim_start_matches("the "));
                let bare = names.map(|name| name.trim_matches(|c: char| !c.is_alphanumeric()));
                found.extend(bare.take(8).map(|name| (whole.start(), name, sign)));
            }
        }
    }
    found.sort_by_key(|(at, ..)| *at);
    let load =
        |(_, name, sign): (usize, &str, Sign)| Event::Load { name: name.into(), sign, call: None };
    found.into_iter().map(load).collect()
}
