//! The model that writes for a command: one that we call, or one that answers through files.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use skill_analysis::prose::count;
use skill_analysis::writing::Writer;
use xxhash_rust::xxh3::xxh3_64;

use super::ask::{self, Limits, Model, Prompt};
use super::options::result_file;
use super::{output, workspace};

/// The format of the files of questions and answers.
pub const VERSION: u32 = 1;

#[derive(clap::Args)]
#[group(id = "writer")]
pub struct Flags {
    /// Have a model write: claude-code, codex or gemini-cli (each takes :MODEL), openai:MODEL,
    /// anthropic:MODEL, or command:COMMAND [default: $SKILL_ANALYZER_WITH]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["questions", "answers"])]
    with: Option<Option<String>>,
    /// Write the prompts that have no answer yet to this file, and ask no one
    #[arg(long, value_name = "FILE", value_parser = result_file())]
    questions: Option<PathBuf>,
    /// Take the model's replies from this file
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Stop a call of the model after this long
    #[arg(long, value_name = "SECONDS", requires = "with",
          default_value_t = ask::DEFAULT_TIMEOUT.as_secs(),
          value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
}

impl Flags {
    /// The writer, if one is asked for. Nothing is sent yet.
    pub fn open(&self) -> Result<Option<CommandWriter>> {
        if let Some(given) = &self.with {
            let name = ask::chosen(given.as_deref());
            let name = name.with_context(|| format!("--with needs one of {}", ask::CHOICES))?;
            let timeout = Duration::from_secs(self.timeout);
            return Ok(Some(CommandWriter::Model {
                model: ask::open(&name)?,
                timeout,
                calls: Cell::new(0),
            }));
        }
        if self.questions.is_none() && self.answers.is_none() {
            return Ok(None);
        }
        let mut replies = BTreeMap::new();
        // The first run comes before there is any answer.
        if let Some(file) = &self.answers
            && (file.exists() || self.questions.is_none())
        {
            let answers = AnswersFile::read(file)?.answers;
            replies.extend(answers.iter().map(|answer| (answer.id.clone(), answer.text())));
        }
        let questions = self.questions.clone();
        Ok(Some(CommandWriter::Files { replies, questions, open: RefCell::default() }))
    }
}

pub enum CommandWriter {
    Model {
        model: Box<dyn Model>,
        timeout: Duration,
        calls: Cell<usize>,
    },
    /// Replays `replies` by the hash of their prompts, and collects the prompts that have none.
    Files {
        replies: BTreeMap<String, String>,
        questions: Option<PathBuf>,
        open: RefCell<BTreeMap<String, String>>,
    },
}

impl Writer for CommandWriter {
    fn write(&self, prompt: &str) -> Result<String, String> {
        match self {
            Self::Model { model, timeout, calls } => {
                calls.set(calls.get() + 1);
                let destination = model.source().destination;
                match calls.get() {
                    1 => output::note(format_args!(
                        "the skill's text and tests, and other skills' descriptions, go to {destination}"
                    )),
                    number => output::note(format_args!("call {number} of the model")),
                }
                call(&**model, prompt, Limits { timeout: *timeout, is_cancelled: &|| false })
            }
            Self::Files { replies, open, .. } => {
                let id = format!("{:016x}", xxh3_64(prompt.as_bytes()));
                replies.get(&id).cloned().ok_or_else(|| {
                    open.borrow_mut().insert(id, prompt.to_owned());
                    "a question has no answer yet".to_owned()
                })
            }
        }
    }
}

impl CommandWriter {
    /// Writes out the open questions, and says whether there are any. If so, there is no result yet.
    pub fn is_waiting(&self) -> Result<bool> {
        let Self::Files { questions, open, .. } = self else { return Ok(false) };
        let open = open.borrow();
        let due = count(open.len(), "question");
        let Some(file) = questions else {
            ensure!(open.is_empty(), "{due} still to answer; write them out with --questions FILE");
            return Ok(false);
        };
        let all =
            open.iter().map(|(id, prompt)| json!({"id": id, "kind": "write", "prompt": prompt}));
        output::json(Some(file), &json!({"version": VERSION, "questions": Value::from_iter(all)}))?;
        if !open.is_empty() {
            output::note(format_args!(
                "{due} in {}. Add the replies to the file of answers, keeping those that it has, \
                 and run this again with --answers",
                file.display()
            ));
        }
        Ok(!open.is_empty())
    }
}

/// Puts one prompt to a model. The error names the model.
pub fn call(model: &dyn Model, prompt: &str, limits: Limits<'_>) -> Result<String, String> {
    match model.ask(Prompt { opening: prompt, closing: "Give the JSON object now." }, limits) {
        Ok(reply) => Ok(reply.text),
        Err(failure) => Err(format!("`{}` {}", model.source().name, failure.cause)),
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a list of `answers`")]
pub struct AnswersFile {
    version: Option<u32>,
    /// Who answered, for the record.
    pub model: Option<String>,
    pub answers: Vec<Answer>,
}

#[derive(Deserialize)]
pub struct Answer {
    pub id: String,
    /// The model's text. An agent that writes this file may as well give the object itself.
    reply: Value,
}

impl AnswersFile {
    pub fn read(file: &Path) -> Result<Self> {
        let name = file.display();
        let read: Self = serde_json::from_str(&workspace::read_input(file)?)
            .with_context(|| format!("{name} is not a file of answers"))?;
        let version = read.version.unwrap_or(VERSION);
        ensure!(
            version <= VERSION,
            "{name} has format version {version}, and this release reads version {VERSION}"
        );
        Ok(read)
    }
}

impl Answer {
    pub fn text(&self) -> String {
        self.reply.as_str().map_or_else(|| self.reply.to_string(), str::to_owned)
    }
}
