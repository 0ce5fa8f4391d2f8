//! The real models that a user can have us ask.
//!
//! Only a flag, the user's environment or their editor's personal settings name one. Nothing here
//! reads a workspace's files.

mod agent;
mod clients;
mod group;
mod http;
pub mod process;

use std::time::Duration;
use std::{env, fmt};

use anyhow::{Context, Result, bail};
use skill_analysis::verify::RequestItem;
use skill_analysis::{Analysis, Evidence, SkillId};

pub use self::agent::Agent;
use self::clients::{Client, UserCommand};
use self::http::{Endpoint, Protocol};

/// Names the model when no flag or setting does. It alone starts no call.
pub const VARIABLE: &str = "SKILL_ANALYZER_WITH";

/// The forms that a model's name can take, for messages.
pub const CHOICES: &str = "claude-code, codex or gemini-cli (each takes :MODEL), openai:MODEL, \
    anthropic:MODEL, or command:COMMAND";

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

/// A shorter value is a placeholder, such as the "ollama" that a local server takes for a key.
const SHORTEST_KEY: usize = 7;

/// Who answers, for messages and for the record.
#[derive(Debug, Clone)]
pub struct Source {
    /// It is committed with each verdict, so it holds no path, address or key.
    pub name: String,
    /// Where the text goes, to follow "to".
    pub destination: String,
}

/// A language model that answers a prompt with text.
pub trait Model: Send + Sync {
    fn source(&self) -> Source;

    fn ask(&self, prompt: Prompt<'_>, limits: Limits<'_>) -> Result<Reply, Failure>;
}

/// Something that is given one request at a time, and picks a skill or none.
pub trait Chooser: Send + Sync {
    fn source(&self) -> Source;

    fn evidence(&self) -> Evidence;

    /// Whether this request can be put to it at all.
    fn takes(&self, _: &RequestItem) -> bool {
        true
    }

    fn choose(
        &self,
        analysis: &Analysis,
        request: &RequestItem,
        limits: Limits<'_>,
    ) -> Result<Option<SkillId>, Failure>;
}

/// A prompt in two parts. Many prompts share the opening, which a service can cache.
#[derive(Clone, Copy)]
pub struct Prompt<'a> {
    pub opening: &'a str,
    pub closing: &'a str,
}

impl fmt::Display for Prompt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.opening, self.closing)
    }
}

#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// For one call.
    pub timeout: Duration,
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

pub struct Reply {
    pub text: String,
    /// In and out together, where the service counts them.
    pub tokens: Option<usize>,
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self { text, tokens: None }
    }
}

/// Why a call gave no answer.
#[derive(Debug, Clone)]
pub struct Failure {
    /// It reads on from the name of whoever was asked.
    pub cause: String,
    /// Further calls would fail in the same way.
    pub is_final: bool,
}

impl Failure {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), is_final: false }
    }

    pub fn for_good(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), is_final: true }
    }

    pub fn cancelled() -> Self {
        Self::for_good("was cancelled")
    }

    pub fn timed_out(timeout: Duration) -> Self {
        Self::new(format!("gave no answer in {} s, and was stopped", timeout.as_secs()))
    }
}

/// The name that the user gave, or else the one in their environment.
pub fn chosen(given: Option<&str>) -> Option<String> {
    let named = given.map(str::to_owned).or_else(|| env::var(VARIABLE).ok());
    named.filter(|name| !name.trim().is_empty())
}

/// The model that `name` stands for: one of [`CHOICES`]. Nothing is sent yet.
pub fn open(name: &str) -> Result<Box<dyn Model>> {
    let (kind, rest) = split(name);
    let model = || rest.with_context(|| format!("`{kind}` needs a model, as in `{kind}:MODEL`"));
    Ok(match kind {
        "openai" => Box::new(Endpoint::new(Protocol::OpenAi, model()?)?),
        "anthropic" => Box::new(Endpoint::new(Protocol::Anthropic, model()?)?),
        "command" => Box::new(UserCommand::new(rest.unwrap_or_default())?),
        _ => match Client::named(kind, rest)? {
            Some(client) => Box::new(client),
            None => bail!("no model is called `{kind}`; give {CHOICES}"),
        },
    })
}

/// `kind` or `kind:rest`. A model's own name may have colons, as in `openai:qwen3:32b`.
fn split(name: &str) -> (&str, Option<&str>) {
    match name.trim().split_once(':') {
        Some((kind, "")) => (kind, None),
        Some((kind, rest)) => (kind, Some(rest)),
        None => (name.trim(), None),
    }
}

/// `text` without any key of the user's environment, which a service may echo in an error.
fn redacted(text: &str) -> String {
    let mut text = text.to_owned();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy();
        let value = value.to_string_lossy();
        let is_key = name.ends_with("_KEY") || name.ends_with("_TOKEN");
        if is_key && value.trim().len() >= SHORTEST_KEY {
            text = text.replace(value.trim(), &format!("${name}"));
        }
    }
    text
}
