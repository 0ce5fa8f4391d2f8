//! The JSON records of a Claude Code session file, and of its `stream-json` output.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::event::Event;
use super::json::{Json, Object};
use super::listing::Listing;
use super::turns::Sign;
use crate::hosts::discovery::is_skill_file;

/// The flags of a `user` record that the host wrote.
const NOT_TYPED: [&str; 3] = ["isMeta", "isSynthetic", "isVisibleInTranscriptOnly"];

/// How the host's own text opens, where no flag marks it.
const HOST_OPENINGS: [&str; 3] =
    ["Base directory for this skill:", "[Request interrupted", "Caveat: The messages below"];

/// The most bytes that are gathered of a call that comes in pieces.
const LONGEST_CALL: usize = 64 << 10;

/// What the host wraps around a request, or puts in its place.
static HOST_TAGS: LazyLock<Regex> = LazyLock::new(|| {
    let tag =
        r"(?:system-reminder|task-notification|(?:ide_|local-command-|bash-)[a-z_]+|[a-z-]+-hook)";
    Regex::new(&format!(r"(?s)<{tag}>.*?(?:</{tag}>|$)")).expect("a valid pattern")
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Record {
    Known,
    /// JSON of a type that says nothing here.
    Unknown,
    Broken,
}

#[derive(Default)]
pub struct Records {
    /// The id and the input so far of a `Skill` call that comes in pieces.
    partial: Option<(Option<String>, String)>,
}

impl Records {
    /// Reads one record, or a list of them as `--output-format json` prints.
    pub fn read(&mut self, line: &str, events: &mut Vec<Event>) -> Record {
        let Some(json) = Json::parse(line) else { return Record::Broken };
        let listed = json.list().into_iter().flatten().filter_map(Json::object);
        let mut found = Record::Unknown;
        for record in json.object().into_iter().chain(listed) {
            if self.record(&record, events) {
                found = Record::Known;
            }
        }
        found
    }

    fn record(&mut self, record: &Object<'_>, events: &mut Vec<Event>) -> bool {
        // Of a subagent, only the skills that it loads matter.
        let is_aside =
            record.flag("isSidechain") == Some(true) || record.get("parent_tool_use_id").is_some();
        let mut found = Vec::new();
        match record.text("type").as_deref() {
            Some("user") => user(record, &mut found),
            Some("assistant") => assistant(record, &mut found),
            Some("attachment") => found.extend(attachment(&record.object("attachment"))),
            Some("system") => system(record, &mut found),
            Some("stream_event") => found.extend(self.piece(&record.object("event"))),
            Some("result") => found.push(Event::End),
            _ => return false,
        }
        events.extend(found.into_iter().filter_map(|event| match event {
            Event::Load { .. } | Event::Refusal { .. } | Event::Edit(_) => Some(event),
            Event::Reply(_) if is_aside => Some(Event::Reply(String::new())),
            _ => (!is_aside).then_some(event),
        }));
        true
    }

    fn piece(&mut self, event: &Object<'_>) -> Option<Event> {
        match event.text("type")?.as_str() {
            "content_block_start" => {
                let block = event.object("content_block");
                let is_skill = block.text("name").as_deref() == Some("Skill");
                self.partial = is_skill.then(|| (block.text("id"), String::new()));
                None
            }
            "content_block_delta" => {
                let (_, input) = self.partial.as_mut().filter(|it| it.1.len() < LONGEST_CALL)?;
                input.push_str(&event.object("delta").text("partial_json")?);
                None
            }
            "content_block_stop" => {
                let (call, input) = self.partial.take()?;
                Some(tool("Skill", &Json::parse(&input)?.object()?, call))
            }
            _ => None,
        }
    }
}

/// The blocks of some content, each with its type.
fn blocks<'a>(content: Option<Json<'a>>) -> impl Iterator<Item = (String, Object<'a>)> {
    let blocks = content.and_then(Json::list).into_iter().flatten().filter_map(Json::object);
    blocks.filter_map(|block| Some((block.text("type")?, block)))
}

/// Content that is a string, or else its text blocks.
fn text_of(content: Option<Json<'_>>) -> String {
    content.and_then(Json::text).unwrap_or_else(|| {
        let texts = blocks(content).filter(|(kind, _)| kind == "text");
        texts.filter_map(|(_, block)| block.text("text")).join("\n")
    })
}

fn user(record: &Object<'_>, events: &mut Vec<Event>) {
    let content = record.object("message").get("content");
    let mut is_typed = !NOT_TYPED.iter().any(|flag| record.flag(flag) == Some(true));
    for (_, result) in blocks(content).filter(|(kind, _)| kind == "tool_result") {
        is_typed = false;
        let failed = result.text("tool_use_id").filter(|_| result.flag("is_error") == Some(true));
        events.extend(failed.map(|call| {
            let message = text_of(result.get("content"));
            let message = within(&message, "tool_use_error").unwrap_or(&message).to_owned();
            Event::Refusal { call, message }
        }));
    }
    if record.flag("isCompactSummary") == Some(true) {
        events.push(Event::Compaction);
    } else if is_typed {
        let text = typed(&text_of(content));
        events.extend(text.map(|text| Event::Request { text, id: record.text("uuid") }));
    }
}

/// What the user typed of `text`. A command comes out as `/name arguments`.
fn typed(text: &str) -> Option<String> {
    let text = HOST_TAGS.replace_all(text, "");
    let text = text.trim();
    if let Some(name) = within(text, "command-name").filter(|_| text.starts_with("<command-")) {
        let arguments = within(text, "command-args").unwrap_or_default();
        return Some(format!("/{} {arguments}", name.trim().trim_start_matches('/')));
    }
    let is_hosts = HOST_OPENINGS.iter().any(|opening| text.starts_with(opening));
    (!text.is_empty() && !is_hosts).then(|| text.to_owned())
}

fn within<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0)
}

fn assistant(record: &Object<'_>, events: &mut Vec<Event>) {
    // The model never saw the request.
    if record.flag("isApiErrorMessage") == Some(true) || record.get("error").is_some() {
        return;
    }
    let content = record.object("message").get("content");
    events.push(Event::Reply(text_of(content)));
    for (_, call) in blocks(content).filter(|(kind, _)| kind == "tool_use") {
        let name = call.text("name").unwrap_or_default();
        events.push(tool(&name, &call.object("input"), call.text("id")));
    }
}

fn tool(tool: &str, input: &Object<'_>, call: Option<String>) -> Event {
    let owner = || {
        let path = input.text("file_path")?;
        let mut parts = path.rsplit(['/', '\\']);
        parts.next().filter(|file| is_skill_file(file)).and(parts.next()).map(str::to_owned)
    };
    let event = match tool {
        "Skill" => (input.text("skill").or_else(|| input.text("command")))
            .map(|name| Event::Load { name, sign: Sign::Call, call }),
        "Read" => owner().map(|name| Event::Load { name, sign: Sign::Read, call }),
        "Edit" | "MultiEdit" | "Write" => owner().map(Event::Edit),
        _ => None,
    };
    event.unwrap_or(Event::Work)
}

fn attachment(attachment: &Object<'_>) -> Option<Event> {
    match attachment.text("type")?.as_str() {
        "skill_listing" => Some(Event::Offer {
            listing: Listing::parse(&attachment.text("content")?, attachment.number("skillCount")),
            is_update: attachment.flag("isInitial") == Some(false),
        }),
        "invoked_skills" => attachment.names("skills").map(Event::Restored),
        _ => None,
    }
}

fn system(record: &Object<'_>, events: &mut Vec<Event>) {
    match record.text("subtype").as_deref() {
        Some("init") => {
            events.push(Event::Start(record.text("session_id")));
            let listing = record.names("skills").map(Listing::of_names);
            events.extend(listing.map(|listing| Event::Offer { listing, is_update: false }));
        }
        Some("compact_boundary") => events.push(Event::Compaction),
        _ => {}
    }
}
