//! What the server says to the editor, and asks of it, from any thread.

use anyhow::{Context, Result};
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::lsp_types::request::Request;
use tower_lsp::lsp_types::{MessageType, ShowDocumentParams, Url};

use super::capabilities::Abilities;
use crate::io::output::plain;

#[derive(Clone)]
pub struct Editor {
    pub client: Client,
    pub runtime: Handle,
    pub abilities: Abilities,
}

impl Editor {
    /// Shows the user a message.
    pub fn tell(&self, kind: MessageType, message: &str) {
        let client = self.client.clone();
        let message = format!("skill-analyzer: {}", plain(message));
        self.runtime.spawn(async move { client.show_message(kind, message).await });
    }

    /// Sends a request and blocks until its answer, so it is for a request's own thread.
    pub fn ask<R: Request>(&self, params: R::Params) -> Result<R::Result> {
        let answer = self.runtime.block_on(self.client.send_request::<R>(params));
        answer.with_context(|| format!("the editor refused `{}`", R::METHOD))
    }

    /// Has the editor open a file, or else tells the user where it is.
    pub fn show(&self, uri: Url) {
        if !self.abilities.shows_documents {
            return self.tell(MessageType::INFO, &format!("see {uri}"));
        }
        let client = self.client.clone();
        let params =
            ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
        self.runtime.spawn(async move { client.show_document(params).await });
    }

    pub fn refresh_code_lenses(&self) {
        if self.abilities.refreshes_code_lens {
            let client = self.client.clone();
            self.runtime.spawn(async move { client.code_lens_refresh().await });
        }
    }
}
