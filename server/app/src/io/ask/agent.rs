//! The real Claude Code, given one request and stopped as soon as it chooses.
//!
//! It runs in a temporary project of stand-in skills, which have the real names and descriptions
//! and no body, hook or script.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use skill_analysis::prose::{clip, quote};
use skill_analysis::verify::{self, RequestItem, Shown};
use skill_analysis::{Analysis, EntryKind, Evidence, Host, SkillId};

use super::clients::{CLAUDE_CODE, Client, empty_folder, without_mentions};
use super::{Chooser, Failure, Limits, Model, Source, process};

/// The `ask` rule is what stops a load: with no one to ask, the call is refused and recorded.
const ARGUMENTS: [&str; 14] = [
    "-p",
    "--output-format",
    "stream-json",
    "--verbose",
    "--strict-mcp-config",
    "--no-session-persistence",
    "--tools",
    "Skill",
    "--max-turns",
    "1",
    "--permission-mode",
    "dontAsk",
    "--settings",
    r#"{"permissions":{"ask":["Skill"]},"disableAllHooks":true,"disableSkillShellExecution":true}"#,
];

pub struct Agent(Client);

/// The last line that Claude Code prints.
#[derive(Deserialize)]
struct Summary {
    is_error: bool,
    result: Option<String>,
    permission_denials: Vec<Denial>,
}

#[derive(Deserialize)]
struct Denial {
    tool_input: Value,
}

impl Agent {
    /// `name` is the user's choice of model, if they made one.
    pub fn new(name: Option<&str>) -> Result<Self> {
        let Some((kind, model)) = name.map(super::split) else {
            return Client::new(&CLAUDE_CODE, None).map(Self);
        };
        ensure!(
            CLAUDE_CODE.is_called(kind),
            "only Claude Code shows its choice with nothing run, so `{kind}` can't be the agent"
        );
        Client::new(&CLAUDE_CODE, model).map(Self)
    }
}

impl Chooser for Agent {
    fn source(&self) -> Source {
        self.0.source()
    }

    fn evidence(&self) -> Evidence {
        Evidence::Observed
    }

    /// A typed command is run with no choice made.
    fn takes(&self, request: &RequestItem) -> bool {
        [Host::ClaudeCode, Host::Spec].contains(&request.host) && !request.text.starts_with('/')
    }

    fn choose(
        &self,
        analysis: &Analysis,
        request: &RequestItem,
        limits: Limits<'_>,
    ) -> Result<Option<SkillId>, Failure> {
        let list = verify::shown(analysis, std::slice::from_ref(request));
        let folder = empty_folder()?;
        let plugins = lay_out(analysis, &list, folder.path())
            .map_err(|error| Failure::for_good(format!("has no project to run in: {error}")))?;
        let mut command = self.0.command(&ARGUMENTS, &folder);
        for plugin in plugins {
            command.arg("--plugin-dir").arg(plugin);
        }
        let finished = process::run(command, &without_mentions(&request.text), limits)?;
        let last = finished.stdout.lines().next_back().unwrap_or_default();
        let summary: Summary = serde_json::from_str(last).map_err(|_| finished.failure())?;
        let chosen =
            summary.permission_denials.iter().find_map(|it| it.tool_input["skill"].as_str());
        match chosen {
            Some(name) => match find(&list, name) {
                Some(id) => Ok(Some(id)),
                None => Err(Failure::new(format!(
                    "chose {}, which is none of this library's skills; if it is one of Claude \
                     Code's own, set `hosts = [\"claude-code\"]`",
                    quote(name)
                ))),
            },
            None if summary.is_error => {
                let cause =
                    summary.result.unwrap_or_else(|| "it named no skill that exists".into());
                Err(Failure::new(format!("failed: {}", clip(&cause, 200))))
            }
            None => Ok(None),
        }
    }
}

/// A listed name's plugin and its folder, each safe as one part of a path.
fn parts(name: &str) -> (Option<String>, String) {
    let safe = |part: &str| part.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
    match name.split_once(':') {
        Some((plugin, name)) => (Some(safe(plugin)), safe(name)),
        None => (None, safe(name)),
    }
}

/// The agent may leave out a plugin's prefix, or write a slash before the name.
fn find(list: &[Shown], name: &str) -> Option<SkillId> {
    let wanted = parts(name.trim_start_matches('/'));
    let exact = list.iter().find(|skill| parts(&skill.name) == wanted);
    let unprefixed = || list.iter().find(|skill| (None, parts(&skill.name).1) == wanted);
    exact.or_else(unprefixed).map(|skill| skill.id)
}

/// Writes the stand-in skills, and gives the folders of their plugins.
fn lay_out(analysis: &Analysis, list: &[Shown], project: &Path) -> io::Result<Vec<PathBuf>> {
    let write = |file: PathBuf, text: String| {
        fs::create_dir_all(file.parent().unwrap_or(project))?;
        fs::write(file, text)
    };
    // A repository's root ends the search for skills in the folders above.
    fs::create_dir_all(project.join(".git"))?;
    let mut plugins = Vec::new();
    for skill in list.iter().filter(|it| analysis.entry(it.id).kind() != EntryKind::BuiltIn) {
        let (plugin, name) = parts(&skill.name);
        let mut base = project.join(".claude");
        if let Some(plugin) = plugin {
            base = project.join("plugins").join(&plugin);
            if !plugins.contains(&base) {
                write(
                    base.join(".claude-plugin/plugin.json"),
                    json!({"name": plugin}).to_string(),
                )?;
                plugins.push(base.clone());
            }
        }
        // Claude Code ends the frontmatter at `---`, even inside a line.
        let description = Value::from(skill.text.as_str()).to_string().replace("---", r"\x2d--");
        let text = format!("---\ndescription: {description}\n---\n");
        write(base.join("skills").join(name).join("SKILL.md"), text)?;
    }
    Ok(plugins)
}
