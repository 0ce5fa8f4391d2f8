//! The skill files that a shell command reads or writes.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::event::Event;
use super::turns::Sign;
use crate::hosts::discovery::is_skill_file;

/// The programs that print a file, in a Unix shell or in PowerShell.
const PRINTERS: [&str; 11] =
    ["cat", "sed", "head", "tail", "nl", "less", "more", "bat", "type", "get-content", "gc"];

/// An operator, or a word with its quoted parts.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[;&|\n()]|>+|(?:"[^"]*"|'[^']*'|[^\s;&|()>])+"#).expect("a valid pattern")
});

/// What running `script` in `folder` does: loads, edits, or else other work.
pub fn events(script: &str, folder: &str, call: Option<&str>) -> Vec<Event> {
    let mut events = Vec::new();
    let mut folder = folder.to_owned();
    let tokens = TOKEN.find_iter(before_here_document(script)).map(|it| it.as_str()).collect_vec();
    for command in tokens.split(|token| token.starts_with([';', '&', '|', '\n', '(', ')'])) {
        let words = command.iter().map(|word| word.replace(['"', '\''], "")).collect_vec();
        let Some(program) = words.first().map(|word| word.to_lowercase()) else { continue };
        if program == "cd" {
            folder = words.get(1).cloned().unwrap_or_default();
            continue;
        }
        let is_in_place = program == "sed" && words.iter().any(|word| word.starts_with("-i"));
        for (before, word) in words.iter().tuple_windows() {
            let Some(name) = owner(&format!("{folder}/{word}")) else { continue };
            if is_in_place || before.starts_with('>') {
                events.push(Event::Edit(name));
            } else if PRINTERS.contains(&program.as_str()) {
                events.push(Event::Load { name, sign: Sign::Read, call: call.map(str::to_owned) });
            }
        }
    }
    if events.is_empty() {
        events.push(Event::Work);
    }
    events
}

/// The name of the folder that holds `path`, if that is one skill's file.
pub fn owner(path: &str) -> Option<String> {
    let mut parts = path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    if !is_skill_file(parts.next()?) {
        return None;
    }
    let folder = parts.next()?;
    (folder != ".." && !folder.contains(['*', '?', '$', '{'])).then(|| folder.to_owned())
}

/// The lines of a here-document are text, not commands.
fn before_here_document(script: &str) -> &str {
    let Some(start) = script.find("<<") else { return script };
    script[start..].find('\n').map_or(script, |end| &script[..start + end])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(script: &str) -> String {
        let show = |event| match event {
            Event::Load { name, .. } => format!("read {name}"),
            Event::Edit(name) => format!("edit {name}"),
            _ => "work".to_owned(),
        };
        events(script, "/boat/knots", None).into_iter().map(show).join(", ")
    }

    #[test]
    fn tells_a_read_from_an_edit_and_from_other_work() {
        for (script, expected) in [
            ("cat 'my skills/tides/SKILL.md' 2>/dev/null", "read tides"),
            ("pwd && sed -n '1,9p;q' a/SKILL.md b/SKILL.md | head", "read a, read b"),
            (r"Get-Content -Raw C:\skills\tides\SKILL.md", "read tides"),
            ("cat ./SKILL.md", "read knots"),
            ("cd skills/tides; cat SKILL.md", "read tides"),
            ("sed -i s/a/b/ tides/SKILL.md", "edit tides"),
            ("cat <<END >tides/SKILL.md\ncat knots/SKILL.md\nEND", "edit tides"),
            ("cat skills/*/SKILL.md", "work"),
            ("git add tides/SKILL.md; echo 'cat tides/SKILL.md'", "work"),
        ] {
            assert_eq!(outline(script), expected, "{script}");
        }
    }
}
