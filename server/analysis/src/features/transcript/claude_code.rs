//! The JSON records of a Claude Code session file, and of its `stream-json` output.

use std::sync::LazyLock;

use regex::Regex;

use super::content::{blocks, text_of, within};
use super::event::Event;
use super::json::{Json, Object};
use super::listing::Listing;
use super::shell;
use super::turns::Sign;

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

#[derive(Default)]
pub struct Records {
    /// The id and the input so far of a `Skill` call that comes in pieces.
    partial: Option<(Option<String>, String)>,
}

impl Records {
    /// Whether the record is one of Claude Code's.
    pub fn read(&mut self, record: &Object<'_>, events: &mut Vec<Event>) -> bool {
        // Of a subagent, only the skills that it loads matter.
        let is_aside =
            record.flag("isSidechain") == Some(true) || record.get("parent_tool_use_id").is_some();
        let mut found = Vec::new();
        match record.text("type").as_deref() {
            Some("user") => user(record, &mut found),
            Some("assistant") => assistant(record, &mut found),
            Some("attachment") => found.extend(attachment(record)),
            Some("system") => system(record, &mut found),
            Some("stream_event") => {
                found.extend(self.piece(&record.object("event")).into_iter().flatten())
            }
            Some("result") => found.push(Event::End),
            _ => return false,
        }
        events.extend(found.into_iter().filter_map(|event| match event {
            Event::Load { .. } | Event::Refusal { .. } | Event::Edit(_) | Event::Prompt(_) => {
                Some(event)
            }
            Event::Reply(_) if is_aside => Some(Event::Reply(String::new())),
            _ => (!is_aside).then_some(event),
        }));
        true
    }

    fn piece(&mut self, event: &Object<'_>) -> Option<Vec<Event>> {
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
                Some(tool("Skill", &Json::parse(&input)?.object()?, call, ""))
            }
            _ => None,
        }
    }
}

fn user(record: &Object<'_>, events: &mut Vec<Event>) {
    events.extend(record.text("promptId").map(Event::Prompt));
    events.extend(record.object("toolUseResult").text("agentId").map(Event::Delegated));
    let content = record.object("message").get("content");
    let mut is_result = false;
    for (_, result) in blocks(content).filter(|(kind, _)| kind == "tool_result") {
        is_result = true;
        if let Some(call) = result.text("tool_use_id")
            && result.flag("is_error") == Some(true)
        {
            let message = text_of(result.get("content"));
            let message = within(&message, "tool_use_error").unwrap_or(&message).to_owned();
            events.push(Event::Refusal { call, message });
        }
    }
    if record.flag("isCompactSummary") == Some(true) {
        events.push(Event::Compaction);
    } else if !is_result {
        let id = record.text("uuid");
        events.extend(message(record, &text_of(content), |text| Event::Request { text, id }));
    }
}

/// The event for a message to the agent. `request` makes it if the user wrote the message.
fn message(
    record: &Object<'_>,
    text: &str,
    request: impl FnOnce(String) -> Event,
) -> Option<Event> {
    match record.object("origin").text("kind").as_deref() {
        None if text.trim_start().starts_with("<teammate-message") => Some(Event::Relayed),
        None | Some("human") => {
            let is_hosts = NOT_TYPED.iter().any(|flag| record.flag(flag) == Some(true));
            if is_hosts { None } else { typed(text).map(request) }
        }
        // The agent goes on with work that it began.
        Some("task-notification" | "auto-continuation") => None,
        Some(_) => Some(Event::Relayed),
    }
}

/// What the user typed of `text`. A command comes out as `/name arguments`.
fn typed(text: &str) -> Option<String> {
    let text = HOST_TAGS.replace_all(text, "");
    let text = text.trim();
    if text.starts_with("<command-")
        && let Some(name) = within(text, "command-name")
    {
        let arguments = within(text, "command-args").unwrap_or_default();
        return Some(format!("/{} {arguments}", name.trim().trim_start_matches('/')));
    }
    let is_hosts = HOST_OPENINGS.iter().any(|opening| text.starts_with(opening));
    (!text.is_empty() && !is_hosts).then(|| text.to_owned())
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
        let folder = record.text("cwd").unwrap_or_default();
        events.extend(tool(&name, &call.object("input"), call.text("id"), &folder));
    }
}

fn tool(tool: &str, input: &Object<'_>, call: Option<String>, folder: &str) -> Vec<Event> {
    let owner = || shell::owner(&input.text("file_path")?);
    let event = match tool {
        "Skill" => (input.text("skill").or_else(|| input.text("command")))
            .map(|name| Event::Load { name, sign: Sign::Call, call }),
        "Read" => owner().map(|name| Event::Load { name, sign: Sign::Read, call }),
        "Edit" | "MultiEdit" | "Write" => owner().map(Event::Edit),
        "Bash" | "PowerShell" => {
            let script = input.text("command").unwrap_or_default();
            return shell::events(&script, folder, call.as_deref());
        }
        _ => None,
    };
    vec![event.unwrap_or(Event::Work)]
}

fn attachment(record: &Object<'_>) -> Option<Event> {
    let attachment = record.object("attachment");
    match attachment.text("type")?.as_str() {
        "skill_listing" => {
            let content = attachment.text("content")?;
            let names = attachment.names("names");
            Some(Event::Offer {
                listing: Listing::parse(&content, names, attachment.number("skillCount")),
                is_update: attachment.flag("isInitial") == Some(false),
            })
        }
        "queued_command" if attachment.text("commandMode").is_none_or(|mode| mode == "prompt") => {
            let id = record.text("uuid");
            let text = text_of(attachment.get("prompt"));
            message(&attachment, &text, |text| Event::Queued { text, id })
        }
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
