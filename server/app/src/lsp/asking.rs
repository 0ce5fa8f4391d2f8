//! Which real model a command asks: one that the user named, or the editor's own.
//!
//! The server's settings never name one, as an editor may take those from the repository.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use tower_lsp::lsp_types::request::Request;

use super::editor::Editor;
use super::features::commands::Call;
use crate::io::ask::{self, Failure, Limits, Model, Prompt, Reply, Source};

/// Has the editor say which model its user wants. Null means that they backed out.
enum ChooseModel {}

impl Request for ChooseModel {
    type Params = ();
    type Result = Option<Choice>;
    const METHOD: &'static str = "skill-analyzer/chooseModel";
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Choice {
    /// A name that `verify --with` takes.
    With(String),
    /// One of the editor's own models.
    Editor { id: String, name: String },
}

/// Puts a prompt to one of the editor's own models.
enum AskModel {}

impl Request for AskModel {
    type Params = Question;
    type Result = Answer;
    const METHOD: &'static str = "skill-analyzer/askModel";
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Question {
    id: String,
    prompt: String,
    timeout_seconds: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Answer {
    Text(String),
    /// This call failed.
    Error(String),
    /// The user hasn't allowed it, or the model is gone.
    Refused(String),
}

impl Call {
    /// The user's model. Nothing is sent to it yet.
    pub fn model(&self) -> Result<Box<dyn Model>> {
        if let Some(name) = ask::chosen(self.model_name.as_deref()) {
            return ask::open(&name);
        }
        if !self.editor.abilities.chooses_models {
            bail!(
                "no model is named, so nothing was sent. Set {}, or start the server with \
                 `lsp --with NAME`. NAME is {}",
                ask::VARIABLE,
                ask::CHOICES
            );
        }
        match self.editor.ask::<ChooseModel>(())?.context("no model was chosen")? {
            Choice::With(name) => ask::open(&name),
            Choice::Editor { id, name } => {
                let editor = self.editor.clone();
                Ok(Box::new(EditorModel { editor, id, name, cancel: self.cancel.clone() }))
            }
        }
    }
}

struct EditorModel {
    editor: Editor,
    id: String,
    name: String,
    cancel: CancellationToken,
}

impl Model for EditorModel {
    fn source(&self) -> Source {
        Source {
            name: format!("editor:{}", self.id),
            destination: format!("the editor's model {}", self.name),
        }
    }

    fn ask(&self, prompt: Prompt<'_>, limits: Limits<'_>) -> Result<Reply, Failure> {
        let question = Question {
            id: self.id.clone(),
            prompt: prompt.to_string(),
            timeout_seconds: limits.timeout.as_secs(),
        };
        let answer = self.editor.client.send_request::<AskModel>(question);
        match self.editor.runtime.block_on(self.cancel.run_until_cancelled(answer)) {
            Some(Ok(Answer::Text(text))) => Ok(text.into()),
            Some(Ok(Answer::Error(cause))) => Err(Failure::new(format!("failed: {cause}"))),
            Some(Ok(Answer::Refused(cause))) => Err(Failure::for_good(format!("refused: {cause}"))),
            Some(Err(error)) => {
                Err(Failure::for_good(format!("can't be asked: {}", error.message)))
            }
            None => Err(Failure::cancelled()),
        }
    }
}
