//! An agent's own client as a reader of a prompt, and any other command.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{Failure, Limits, Model, Prompt, Reply, Source, process};

/// How one client is run with a prompt on its standard input, and with as few tools as it allows.
pub(super) struct Recipe {
    id: &'static str,
    title: &'static str,
    program: &'static str,
    arguments: &'static [&'static str],
}

impl Recipe {
    pub fn is_called(&self, name: &str) -> bool {
        name == self.id || name == self.program
    }
}

pub(super) const CLAUDE_CODE: Recipe = Recipe {
    id: "claude-code",
    title: "Claude Code",
    program: "claude",
    arguments: &[
        "-p",
        "--tools",
        "",
        "--strict-mcp-config",
        "--no-session-persistence",
        "--settings",
        r#"{"disableAllHooks":true}"#,
    ],
};

const CODEX: Recipe = Recipe {
    id: "codex",
    title: "Codex",
    program: "codex",
    arguments: &[
        "exec",
        "--sandbox",
        "read-only",
        "--skip-git-repo-check",
        "--ephemeral",
        "--disable",
        "shell_tool",
        "-c",
        "skills.include_instructions=false",
    ],
};

/// It keeps its tools for reading and searching, which find nothing in an empty folder.
const GEMINI_CLI: Recipe = Recipe {
    id: "gemini-cli",
    title: "Gemini CLI",
    program: "gemini",
    arguments: &["--skip-trust", "-p", "Answer the question above."],
};

pub(super) struct Client {
    recipe: &'static Recipe,
    program: PathBuf,
    model: Option<String>,
}

impl Client {
    pub fn named(id: &str, model: Option<&str>) -> Result<Option<Self>> {
        let recipes = [&CLAUDE_CODE, &CODEX, &GEMINI_CLI];
        let recipe = recipes.into_iter().find(|recipe| recipe.is_called(id));
        recipe.map(|recipe| Self::new(recipe, model)).transpose()
    }

    pub fn new(recipe: &'static Recipe, model: Option<&str>) -> Result<Self> {
        let Recipe { title, program, .. } = recipe;
        // Only absolute folders of PATH are searched, so a repository can't supply the program.
        let found = which::which_all_global(program).ok();
        let program = found
            .and_then(|mut all| all.find(|path| path.is_absolute()))
            .with_context(|| format!("{title} isn't installed: there is no `{program}` on PATH"))?;
        Ok(Self { recipe, program, model: model.map(str::to_owned) })
    }

    /// The client, to be run in `folder`. That is never the workspace, whose settings could choose
    /// another model or run a hook.
    pub fn command(&self, arguments: &[&str], folder: &TempDir) -> Command {
        let mut command = Command::new(&self.program);
        command.args(arguments).current_dir(folder).env("PWD", folder.path());
        if let Some(model) = &self.model {
            command.args(["--model", model]);
        }
        command
    }
}

impl Model for Client {
    fn source(&self) -> Source {
        let Recipe { id, title, .. } = self.recipe;
        Source {
            name: self.model.as_ref().map_or((*id).to_owned(), |model| format!("{id}:{model}")),
            destination: format!("the model that your {title} is signed in to"),
        }
    }

    fn ask(&self, prompt: Prompt<'_>, limits: Limits<'_>) -> Result<Reply, Failure> {
        let folder = empty_folder()?;
        let command = self.command(self.recipe.arguments, &folder);
        let finished = process::run(command, &without_mentions(&prompt.to_string()), limits)?;
        finished.output().map(Reply::from)
    }
}

pub(super) fn empty_folder() -> Result<TempDir, Failure> {
    let failure = |error| Failure::for_good(format!("has no temporary folder to run in: {error}"));
    tempfile::tempdir().map_err(failure)
}

/// A client sends the file that `@path` names along with the prompt. The full-width sign reads the
/// same to a model, and names nothing.
pub(super) fn without_mentions(text: &str) -> String {
    text.replace('@', "＠")
}

/// Any command that reads a prompt and prints a reply.
pub(super) struct UserCommand(Vec<String>);

impl UserCommand {
    pub fn new(line: &str) -> Result<Self> {
        process::words(line).map(Self).context("cannot read the model's command")
    }
}

impl Model for UserCommand {
    fn source(&self) -> Source {
        Source { name: "command".into(), destination: format!("the command `{}`", self.0[0]) }
    }

    fn ask(&self, prompt: Prompt<'_>, limits: Limits<'_>) -> Result<Reply, Failure> {
        let finished = process::run(process::command(&self.0), &prompt.to_string(), limits)?;
        finished.output().map(Reply::from)
    }
}
