//! The JSON records of a Codex rollout, and of `codex exec --json`.

use super::content::{text_of, texts, within};
use super::event::Event;
use super::json::{Json, Object};
use super::listing::Listing;
use super::shell;
use super::turns::Sign;

/// How a patch names a file that it changes.
const PATCH_HEADS: [&str; 2] = ["*** Update File: ", "*** Add File: "];

/// How the output of an older release's tool gives an exit code.
const EXIT_CODE_HEADS: [&str; 3] = ["Process exited with code ", "Exit code: ", "\"exit_code\":"];

#[derive(Default)]
pub struct Records {
    /// Newer releases record each finished item, beside the raw calls that older ones have alone.
    has_items: bool,
    /// A subagent has a rollout of its own, in which the "user" is another agent.
    is_subagent: bool,
    folder: String,
}

impl Records {
    /// Whether the record is one of Codex's.
    pub fn read(&mut self, record: &Object<'_>, events: &mut Vec<Event>) -> bool {
        let payload = record.object("payload");
        match record.text("type").as_deref() {
            Some("session_meta") => {
                self.is_subagent = payload.object("source").get("subagent").is_some();
                self.folder = payload.text("cwd").unwrap_or_default();
                events.push(Event::Start(payload.text("id")));
            }
            Some("event_msg") => self.event(&payload, events),
            Some("response_item") => self.response_item(&payload, events),
            Some("compacted") => {
                events.push(Event::Compaction);
                let history = payload.get("replacement_history").and_then(Json::list);
                for item in history.into_iter().flatten().filter_map(Json::object) {
                    events.extend(offer(&item));
                }
            }
            Some("thread.started") => events.push(Event::Start(record.text("thread_id"))),
            Some("item.completed") => self.item(&record.object("item"), events),
            Some("turn.completed") => events.push(Event::End),
            _ => return false,
        }
        true
    }

    fn event(&mut self, event: &Object<'_>, events: &mut Vec<Event>) {
        match event.text("type").as_deref() {
            Some("item_completed") => self.item(&event.object("item"), events),
            Some("user_message") if !self.has_items => {
                events.extend(self.request(event.text("message").unwrap_or_default(), None));
            }
            Some("agent_message") if !self.has_items => {
                events.extend(event.text("message").map(Event::Reply));
            }
            _ => {}
        }
    }

    fn item(&mut self, item: &Object<'_>, events: &mut Vec<Event>) {
        match item.text("type").as_deref() {
            Some("UserMessage") => {
                self.has_items = true;
                events.extend(self.request(text_of(item.get("content")), item.text("id")));
            }
            Some("AgentMessage") => events.push(Event::Reply(text_of(item.get("content")))),
            Some("agent_message") => events.extend(item.text("text").map(Event::Reply)),
            Some("CommandExecution" | "command_execution") => self.command(item, events),
            Some("FileChange") => {
                let paths = item.object("changes");
                events.extend(edits(paths.keys()));
            }
            Some("McpToolCall" | "mcp_tool_call" | "WebSearch" | "web_search" | "file_change") => {
                events.push(Event::Work);
            }
            _ => {}
        }
    }

    fn request(&self, text: String, id: Option<String>) -> Option<Event> {
        if self.is_subagent {
            return Some(Event::Relayed);
        }
        // An editor puts the open files before the user's words.
        let text = text.rsplit("## My request for Codex:").next()?.trim();
        (!text.is_empty()).then(|| Event::Request { text: text.to_owned(), id })
    }

    fn command(&self, item: &Object<'_>, events: &mut Vec<Event>) {
        // The user ran it, with `!`.
        if item.text("source").as_deref() == Some("user_shell") {
            return;
        }
        let call = item.text("id");
        let folder = item.text("cwd").unwrap_or_else(|| self.folder.clone());
        events.push(Event::Reply(String::new()));
        events.extend(shell::events(&script(item.get("command")), &folder, call.as_deref()));
        // Codex's own reading of the command knows more programs, but no compound commands.
        let parts = item.get("parsed_cmd").and_then(Json::list).into_iter().flatten();
        for part in parts.filter_map(Json::object) {
            if part.text("type").as_deref() == Some("read")
                && let Some(path) = part.text("path")
                && let Some(name) = shell::owner(&format!("{folder}/{path}"))
            {
                events.push(Event::Load { name, sign: Sign::Read, call: call.clone() });
            }
        }
        if let Some(call) = call
            && matches!(item.text("status").as_deref(), Some("failed" | "declined"))
        {
            let message = item.text("aggregated_output").unwrap_or_default();
            events.push(Event::Refusal { call, message });
        }
    }

    fn response_item(&self, item: &Object<'_>, events: &mut Vec<Event>) {
        match item.text("type").as_deref() {
            Some("message") => {
                events.extend(offer(item));
                events.extend(typed_skill(item));
            }
            Some("function_call" | "custom_tool_call") if !self.has_items => {
                events.push(Event::Reply(String::new()));
                events.extend(self.raw_call(item));
            }
            Some("function_call_output") if !self.has_items => events.extend(failure(item)),
            _ => {}
        }
    }

    fn raw_call(&self, call: &Object<'_>) -> Vec<Event> {
        if let Some(patch) = call.text("input") {
            let path = |line| PATCH_HEADS.iter().find_map(|head| str::strip_prefix(line, head));
            return edits(patch.lines().filter_map(path));
        }
        let arguments = call.text("arguments").unwrap_or_default();
        let arguments = Json::parse(&arguments).and_then(Json::object).unwrap_or_default();
        let folder = arguments.text("workdir").unwrap_or_else(|| self.folder.clone());
        let command = arguments.get("cmd").or(arguments.get("command"));
        shell::events(&script(command), &folder, call.text("call_id").as_deref())
    }
}

/// The script in a command, which may be a list of words, and may wrap it as `bash -lc SCRIPT`.
fn script(command: Option<Json<'_>>) -> String {
    let words = command.and_then(Json::list).into_iter().flatten().filter_map(Json::text);
    let line = command.and_then(Json::text).unwrap_or_else(|| Vec::from_iter(words).join(" "));
    let wrapped = line.split_once(' ').and_then(|(_, flags)| {
        let flags = flags.trim_start_matches("-NoProfile ");
        ["-lc ", "-c ", "-Command "].iter().find_map(|flag| flags.strip_prefix(flag))
    });
    let Some(script) = wrapped else { return line };
    let unquoted = ['\'', '"'].iter().find_map(|&it| script.strip_prefix(it)?.strip_suffix(it));
    unquoted.unwrap_or(script).to_owned()
}

fn edits<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<Event> {
    let edits: Vec<Event> = paths.filter_map(shell::owner).map(Event::Edit).collect();
    if edits.is_empty() { vec![Event::Work] } else { edits }
}

fn failure(output: &Object<'_>) -> Option<Event> {
    let message = output.text("output")?;
    let (_, code) = EXIT_CODE_HEADS.iter().find_map(|head| message.split_once(head))?;
    if code.starts_with('0') {
        return None;
    }
    Some(Event::Refusal { call: output.text("call_id")?, message })
}

/// The list of skills in a message of the host's.
fn offer(message: &Object<'_>) -> Option<Event> {
    let openings = ["<skills_instructions>", "# AGENTS.md instructions"];
    let is_hosts = |text: &String| openings.iter().any(|opening| text.starts_with(opening));
    let listing = texts(message.get("content")).filter(is_hosts).find_map(|text| {
        let (_, list) = text.split_once("### Available skills\n")?;
        let list = list.split("\n###").next()?.split("\n</").next()?;
        let entries = list.lines().map(|line| line.rsplit_once("(file: ").map_or(line, |it| it.0));
        Some(Listing::parse(&Vec::from_iter(entries).join("\n"), None, None))
    })?;
    Some(Event::Offer { listing, is_update: false })
}

/// The skill whose text the host adds when the user types `$name`.
fn typed_skill(message: &Object<'_>) -> Option<Event> {
    if message.text("role")? != "user" {
        return None;
    }
    let text = texts(message.get("content")).find(|text| text.starts_with("<skill>"))?;
    Some(Event::Typed(within(&text, "name")?.to_owned()))
}
